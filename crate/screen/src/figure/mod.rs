//! A card's figures, as data. They hold aggregates only, and all their text is plain.

mod svg;

use serde::{Deserialize, Serialize};

use crate::card::Table;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Figure {
    pub title: String,
    /// How to read it.
    pub caption: String,
    /// What runs across, and what runs up or down.
    pub axes: [String; 2],
    pub drawing: Drawing,
}

/// Points lie in the unit square.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Drawing {
    Curves {
        series: Vec<Series>,
        /// The ends of a line to judge the curves against.
        guide: Option<[[f32; 2]; 2]>,
        /// Whether each point is a measurement of its own, and gets a marker.
        marked: bool,
    },
    /// Its axes have no scale.
    Scatter { series: Vec<Series> },
    Counts {
        rows: Vec<String>,
        columns: Vec<String>,
        counts: Vec<Vec<u32>>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Series {
    pub name: String,
    /// Picks the colour, dashes and marker, so that a class looks the same in every figure.
    pub style: usize,
    pub points: Vec<[f32; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Drawn {
    pub file_name: String,
    pub svg: String,
}

impl Figure {
    pub fn draw(&self) -> Drawn {
        Drawn {
            file_name: self.file_name(),
            svg: self.to_svg(),
        }
    }

    /// A safe name to save it under, whatever a pack put in the title.
    fn file_name(&self) -> String {
        let words = self.title.split(|it: char| !it.is_alphanumeric());
        let words: Vec<_> = words.filter(|it| !it.is_empty()).take(8).collect();
        format!("{}.svg", words.join("-").to_lowercase())
    }

    /// Counts can also be read without the picture.
    pub(crate) fn to_table(&self) -> Option<Table> {
        let Drawing::Counts {
            rows,
            columns,
            counts,
        } = &self.drawing
        else {
            return None;
        };
        let row = |(name, counts): (&String, &Vec<u32>)| {
            let cells = counts.iter().map(u32::to_string);
            [name.clone()].into_iter().chain(cells).collect()
        };
        Some(Table {
            columns: [&self.axes[1..], columns].concat(),
            rows: rows.iter().zip(counts).map(row).collect(),
        })
    }
}
