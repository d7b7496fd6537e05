//! What the readers of the table models' rows share.

use kerascreen_formats::table::{self, Table};
use kerascreen_screen::{Refusal, RefusalCode};

const MAX_ROWS: usize = 20_000;

/// The header is the first row with one of `headings`. `advice` says what is needed if there is none.
pub fn read_table(bytes: &[u8], headings: &str, advice: &str) -> Result<Table, Refusal> {
    let is_header = |keys: &[String]| {
        headings
            .split(' ')
            .any(|it| keys.iter().any(|key| key == it))
    };
    let table = Table::read(bytes, MAX_ROWS, is_header)?.ok_or_else(|| bad_input(advice))?;
    table.check_widths()?;
    Ok(table)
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
