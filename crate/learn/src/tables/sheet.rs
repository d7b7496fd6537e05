//! A table under its header row.

use kerascreen_formats::FormatError;
use kerascreen_formats::table::{self, Row};
use kerascreen_screen::{Refusal, RefusalCode};

const MAX_ROWS: usize = 20_000;
/// Titles and notes may stand above the header.
const HEADER_WITHIN: usize = 20;
/// What people write for a value that they lack.
const BLANKS: [&str; 8] = ["", "?", "na", "n/a", "#n/a", "nan", "null", "not assessed"];

pub struct Sheet {
    headings: Vec<String>,
    pub rows: Vec<Row>,
}

impl Sheet {
    /// The header is the first row of several cells with one of `headings`. `advice` says what is
    /// needed if there is none.
    pub fn read(bytes: &[u8], headings: &str, advice: &str) -> Result<Self, Refusal> {
        table::check_table_size(bytes.len() as u64)?;
        let mut rows = table::rows(bytes);
        let is_header = |row: &Row| {
            let filled = row.cells.iter().filter(|it| !it.is_empty()).count();
            filled > 1
                && (row.cells.iter())
                    .any(|cell| headings.split(' ').any(|it| it == heading_key(cell)))
        };
        let header = (rows.by_ref().take(HEADER_WITHIN).find(is_header))
            .ok_or_else(|| bad_input(format!("{advice} Save it as CSV UTF-8.")))?;
        let rows: Vec<Row> = rows.take(MAX_ROWS + 1).collect();
        if rows.len() > MAX_ROWS {
            return Err(FormatError::OverLimit(format!("{MAX_ROWS} rows")).into());
        }
        let overflows =
            |row: &&Row| (row.cells.iter().skip(header.cells.len())).any(|it| !it.is_empty());
        if let Some(row) = rows.iter().find(overflows) {
            return Err(at_line(
                row.line,
                "It has more cells than the header. Check it for a stray separator.",
            ));
        }
        Ok(Self {
            headings: header.cells,
            rows,
        })
    }

    /// `headings` are keys with spaces between them, the best first.
    pub fn column(&self, headings: &str) -> Result<Option<usize>, Refusal> {
        for wanted in headings.split(' ') {
            let mut found =
                (0..self.headings.len()).filter(|&it| heading_key(&self.headings[it]) == wanted);
            match (found.next(), found.next()) {
                (Some(column), Some(_)) => {
                    return Err(bad_input(format!(
                        "Two columns are headed \"{}\". Remove or rename one.",
                        self.headings[column]
                    )));
                }
                (Some(column), None) => return Ok(Some(column)),
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn heading(&self, column: usize) -> &str {
        &self.headings[column]
    }

    pub fn cell<'a>(&self, row: &'a Row, column: Option<usize>) -> Option<&'a str> {
        let cell = row.cells.get(column?)?;
        (!BLANKS.iter().any(|it| it.eq_ignore_ascii_case(cell))).then_some(cell)
    }
}

/// Letters and digits in lower case.
pub fn key(text: &str) -> String {
    text.to_lowercase()
        .replace(|it: char| !it.is_alphanumeric(), "")
}

/// Without any unit or coding in brackets.
fn heading_key(heading: &str) -> String {
    key(heading.split(['(', '[', '（']).next().unwrap_or_default())
}

pub fn yes_or_no(cell: &str) -> Option<bool> {
    match (&*cell.to_lowercase(), table::number(cell)) {
        (_, Some(1.0)) | ("yes" | "y" | "true" | "present" | "positive" | "+" | "是" | "有", _) => {
            Some(true)
        }
        (_, Some(0.0)) | ("no" | "n" | "false" | "absent" | "negative" | "否" | "无", _) => {
            Some(false)
        }
        _ => None,
    }
}

pub fn bad_input(message: impl Into<String>) -> Refusal {
    Refusal::new(RefusalCode::BadInput, message)
}

pub fn at_line(line: usize, problem: &str) -> Refusal {
    bad_input(format!("Line {line}: {problem}"))
}
