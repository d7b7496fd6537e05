//! What a model learned from and how it tested, in a form that any view can show.

use serde::{Deserialize, Serialize};

use crate::figure::Figure;

/// The one line that goes with every finding, and the pack whose card says more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Evidence {
    pub pack: String,
    pub version: String,
    pub line: String,
}

/// All its text is plain: a view must not treat it as markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Card {
    pub title: String,
    pub summary: String,
    pub classes: Vec<ClassResult>,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ClassResult {
    pub name: String,
    pub auc: f64,
    /// Whether the evidence is enough for the class to be shown to a clinician.
    pub reported: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Section {
    pub heading: String,
    pub paragraphs: Vec<String>,
    pub table: Option<Table>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Card {
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.sections.iter().flat_map(|it| &it.figures)
    }

    pub fn to_markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", self.title), self.summary.clone()];
        for section in &self.sections {
            blocks.push(format!("## {}", section.heading));
            blocks.extend(section.paragraphs.iter().cloned());
            blocks.extend(section.table.as_ref().map(Table::to_markdown));
            let counts = section.figures.iter().filter_map(Figure::to_table);
            blocks.extend(counts.map(|it| it.to_markdown()));
        }
        blocks.join("\n\n") + "\n"
    }
}

impl Table {
    fn to_markdown(&self) -> String {
        let line = |cells: &Vec<String>| {
            let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
            format!("| {} |", cells.join(" | "))
        };
        let mut lines = vec![line(&self.columns), "|---".repeat(self.columns.len()) + "|"];
        lines.extend(self.rows.iter().map(line));
        lines.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_a_bar_inside_its_cell() {
        let card = Card {
            title: "Model".into(),
            summary: "A pilot.".into(),
            classes: Vec::new(),
            sections: vec![Section {
                heading: "Sites".into(),
                paragraphs: vec!["One site.".into()],
                table: Some(Table {
                    columns: vec!["Site".into(), "Photos".into()],
                    rows: vec![vec!["north|south".into(), "12".into()]],
                }),
                figures: Vec::new(),
            }],
        };
        assert_eq!(
            card.to_markdown(),
            "# Model\n\nA pilot.\n\n## Sites\n\nOne site.\n\n\
             | Site | Photos |\n|---|---|\n| north\\|south | 12 |\n"
        );
    }
}
