//! Draws a figure for the page, for export and for the command line alike.
//!
//! It uses presentation attributes only: a strict content security policy allows them, and the
//! page's style sheet outranks them, which is how the same drawing follows the dark theme.

use super::{Drawing, Figure, Series};

const WIDTH: f32 = 340.0;
const LEFT: f32 = 50.0;
const TOP: f32 = 34.0;
const SIDE: f32 = 274.0;
const BOTTOM: f32 = TOP + SIDE;
const LINE_HEIGHT: f32 = 18.0;

/// A colour, a dash pattern and a marker. Each of the three tells the series apart by itself.
const STYLES: [(&str, &str, &str); 6] = [
    (
        "#0b6673",
        "none",
        "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    ),
    ("#c24e00", "7 3", "m-3-3h6v6h-6z"),
    ("#6a3fb5", "2 3", "m0-4.5 4 7.5h-8z"),
    ("#8a6d00", "9 3 2 3", "m0-4.5 4.5 4.5-4.5 4.5-4.5-4.5z"),
    ("#b0266f", "14 4", "m0 4.5 4-7.5h-8z"),
    (
        "#51636b",
        "4 4",
        "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
    ),
];

impl Figure {
    /// A whole SVG document, in which every piece of the figure's text is escaped.
    pub(super) fn to_svg(&self) -> String {
        let (body, height) = match &self.drawing {
            Drawing::Curves {
                series,
                guide,
                marked,
            } => {
                let guide = guide.map(|ends| rule(&path(&ends), 0.55));
                let under = scale() + &guide.unwrap_or_default();
                self.plot(&under, series, true, *marked)
            }
            Drawing::Scatter { series } => self.plot("", series, false, true),
            Drawing::Counts {
                rows,
                columns,
                counts,
            } => self.grid(rows, columns, counts),
        };
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" \
             role=\"img\" color=\"#16242a\" fill=\"currentColor\" font-size=\"12\" \
             font-family=\"system-ui, sans-serif\"><title>{}</title><desc>{}</desc>\
             <rect class=\"paper\" width=\"{WIDTH}\" height=\"{height}\" fill=\"#fff\"/>\
             <g font-size=\"14\" font-weight=\"600\">{}</g>{body}</svg>",
            escape(&self.title),
            escape(&self.description()),
            text([2.0, 18.0], "start", 0, &self.title),
        )
    }

    /// What a screen reader says of it.
    fn description(&self) -> String {
        let mut sentences = vec![self.caption.clone()];
        if let Some(table) = self.to_table() {
            sentences.extend(table.rows.iter().map(|row| {
                let cells = table.columns.iter().zip(row);
                let cells: Vec<_> = cells.map(|(name, cell)| format!("{name} {cell}")).collect();
                cells.join(", ") + "."
            }));
        }
        sentences.join(" ")
    }

    fn plot(&self, under: &str, series: &[Series], joined: bool, marked: bool) -> (String, f32) {
        let mut body = rule(&format!("M{LEFT} {TOP}h{SIDE}v{SIDE}h-{SIDE}z"), 0.4) + under;
        let gap = if joined { 34.0 } else { 18.0 };
        body += &text(
            [LEFT + SIDE / 2.0, BOTTOM + gap],
            "middle",
            0,
            &self.axes[0],
        );
        body += &text(
            [LEFT - gap - 2.0, TOP + SIDE / 2.0],
            "middle",
            -90,
            &self.axes[1],
        );

        let mut baseline = BOTTOM + gap + 6.0;
        for Series {
            name,
            style,
            points,
        } in series
        {
            baseline += LINE_HEIGHT;
            let (style, key) = (style % STYLES.len(), baseline - 4.0);
            let (colour, dashes, marker) = STYLES[style];
            body += &format!("<g class=\"series-{style}\" color=\"{colour}\">");
            if joined {
                body += &format!(
                    "<path d=\"{}M{LEFT} {key}h32\" fill=\"none\" stroke=\"currentColor\" \
                     stroke-width=\"2\" stroke-linejoin=\"round\" stroke-dasharray=\"{dashes}\"/>",
                    path(points)
                );
            }
            if marked {
                let places = points.iter().map(place).chain([[LEFT + 16.0, key]]);
                let markers = places.map(|[x, y]| format!("M{x:.1} {y:.1}{marker}"));
                body += &format!(
                    "<path d=\"{}\" fill=\"currentColor\" fill-opacity=\"0.8\"/>",
                    markers.collect::<String>()
                );
            }
            body += "</g>";
            body += &text([LEFT + 40.0, baseline], "start", 0, &shorten(name, 42));
        }
        (body, baseline + 8.0)
    }

    /// Each cell is shaded by its share of its row.
    fn grid(&self, rows: &[String], columns: &[String], counts: &[Vec<u32>]) -> (String, f32) {
        const NAMES: f32 = 116.0;
        const CELL_HEIGHT: f32 = 36.0;

        let width = (WIDTH - NAMES - 2.0) / columns.len().max(1) as f32;
        let bottom = TOP + CELL_HEIGHT * rows.len() as f32;
        let mut body = text([12.0, (TOP + bottom) / 2.0], "middle", -90, &self.axes[1]);
        for (row, (name, counts)) in rows.iter().zip(counts).enumerate() {
            let top = TOP + CELL_HEIGHT * row as f32;
            let baseline = top + CELL_HEIGHT / 2.0 + 4.0;
            body += &text([NAMES - 6.0, baseline], "end", 0, &shorten(name, 15));
            let total: f32 = counts.iter().map(|&it| it as f32).sum();
            for (column, &count) in counts.iter().enumerate() {
                let left = NAMES + width * column as f32;
                body += &format!(
                    "<rect class=\"series-0\" color=\"{}\" fill=\"currentColor\" \
                     fill-opacity=\"{:.2}\" x=\"{left:.1}\" y=\"{top}\" width=\"{:.1}\" \
                     height=\"{}\" rx=\"3\"/>",
                    STYLES[0].0,
                    0.05 + 0.4 * count as f32 / total.max(1.0),
                    width - 2.0,
                    CELL_HEIGHT - 2.0,
                );
                let centre = left + width / 2.0 - 1.0;
                body += &text([centre, baseline], "middle", 0, &count.to_string());
            }
        }
        for (column, name) in columns.iter().enumerate() {
            let centre = NAMES + width * (column as f32 + 0.5);
            body += &text([centre, bottom + 12.0], "end", -40, &shorten(name, 15));
        }
        let baseline = bottom + 88.0;
        body += &text(
            [(NAMES + WIDTH) / 2.0, baseline],
            "middle",
            0,
            &self.axes[0],
        );
        (body, baseline + 8.0)
    }
}

fn scale() -> String {
    let tick = |step: u8| {
        let value = f32::from(step) / 5.0;
        let ([x, y], label) = (place(&[value; 2]), format!("{value:.1}"));
        rule(&format!("M{x:.1} {TOP}v{SIDE}M{LEFT} {y:.1}h{SIDE}"), 0.1)
            + &text([x, BOTTOM + 16.0], "middle", 0, &label)
            + &text([LEFT - 6.0, y + 4.0], "end", 0, &label)
    };
    (0..=5).map(tick).collect()
}

fn place(&[x, y]: &[f32; 2]) -> [f32; 2] {
    [
        LEFT + SIDE * x.clamp(0.0, 1.0),
        BOTTOM - SIDE * y.clamp(0.0, 1.0),
    ]
}

fn path(points: &[[f32; 2]]) -> String {
    (points.iter().map(place).enumerate())
        .map(|(index, [x, y])| format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' }))
        .collect()
}

fn rule(path: &str, opacity: f32) -> String {
    format!("<path d=\"{path}\" fill=\"none\" stroke=\"currentColor\" opacity=\"{opacity}\"/>")
}

fn text([x, y]: [f32; 2], anchor: &str, degrees: i32, words: &str) -> String {
    format!(
        "<text transform=\"translate({x:.1} {y:.1}) rotate({degrees})\" \
         text-anchor=\"{anchor}\">{}</text>",
        escape(words)
    )
}

fn shorten(words: &str, most: usize) -> String {
    if words.chars().count() <= most {
        return words.to_owned();
    }
    words.chars().take(most - 1).chain(['…']).collect()
}

/// For an element's content. No text of a figure goes into an attribute.
fn escape(words: &str) -> String {
    (words.replace(char::is_control, " ").replace('&', "&amp;"))
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARKUP: &str = "<b>&\u{1}";

    fn figure(drawing: Drawing) -> Figure {
        Figure {
            title: format!("../{MARKUP} curve"),
            caption: MARKUP.into(),
            axes: [MARKUP.into(), MARKUP.into()],
            drawing,
        }
    }

    #[test]
    fn names_stay_text_and_points_land_on_the_axes() {
        let series = vec![Series {
            name: MARKUP.into(),
            style: 7,
            points: vec![[0.0, 0.0], [0.5, 9.0]],
        }];
        let figure = figure(Drawing::Curves {
            series,
            guide: None,
            marked: true,
        });
        let svg = figure.to_svg();
        assert!(!svg.contains("<b>") && !svg.contains('\u{1}') && !svg.contains("style"));
        assert_eq!(svg.matches("&lt;b&gt;&amp;").count(), 6);
        assert!(svg.contains("M50.0 308.0L187.0 34.0"), "{svg}");
        assert_eq!(figure.file_name(), "b-curve.svg");
    }

    #[test]
    fn counts_are_also_spoken() {
        let figure = figure(Drawing::Counts {
            rows: vec!["fungal".into()],
            columns: vec!["fungal".into(), "unsure".into()],
            counts: vec![vec![12, 3]],
        });
        assert!(
            figure
                .to_svg()
                .contains("fungal, fungal 12, unsure 3.</desc>")
        );
    }
}
