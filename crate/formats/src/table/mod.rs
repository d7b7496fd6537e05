//! Delimited text, as spreadsheets and devices save it.

mod header;

use std::collections::BTreeMap;

pub use header::{Table, folded, key};

use crate::FormatError;

const MAX_TABLE_BYTES: u64 = 50_000_000;

/// Later ones win a tie, since a comma may be a decimal mark.
const DELIMITERS: [u8; 4] = *b",|;\t";
const SAMPLED_ROWS: usize = 50;

#[derive(Debug, PartialEq, Eq)]
pub struct Row {
    /// Counted from 1, as an editor does.
    pub line: usize,
    pub cells: Vec<String>,
}

/// Lets a caller refuse a huge file before reading it.
pub fn check_table_size(bytes: u64) -> Result<(), FormatError> {
    if bytes > MAX_TABLE_BYTES {
        return Err(FormatError::OverLimit(format!(
            "{} MB for a table",
            MAX_TABLE_BYTES / 1_000_000
        )));
    }
    Ok(())
}

/// Every row that holds something, titles and headers included, with its cells trimmed.
pub fn rows(bytes: &[u8]) -> impl Iterator<Item = Row> {
    split(bytes, best_delimiter(bytes).0)
}

/// Reads a point or a comma as the decimal mark. With both, the first groups thousands.
pub fn number(cell: &str) -> Option<f64> {
    let as_ascii = |letter| match letter {
        '！'..='～' => char::from_u32(u32::from(letter) - 0xfee0),
        '−' => Some('-'),
        // Spreadsheets group thousands with these. Nobody types one between two numbers.
        '\u{a0}' | '\u{202f}' | '’' => None,
        _ => Some(letter),
    };
    let cell: String = cell.chars().filter_map(as_ascii).collect();
    let plain = match (cell.find(','), cell.find('.')) {
        (Some(comma), Some(point)) if comma < point => cell.replace(',', ""),
        (Some(_), _) => cell.replace('.', "").replace(',', "."),
        _ => cell,
    };
    plain.parse().ok().filter(|it: &f64| it.is_finite())
}

/// A [`number`], which may be followed by its own `unit` and by no other.
pub fn quantity(cell: &str, unit: &str) -> Option<f64> {
    let (value, written) = cell.split_at(cell.find(char::is_alphabetic).unwrap_or(cell.len()));
    number(cell).or_else(|| number(value.trim_end()).filter(|_| key(written) == key(unit)))
}

/// Whether [`rows`] can read a file as it is. The `kerascreen-rare` crate makes other tables so.
pub fn is_plain(bytes: &[u8]) -> bool {
    !bytes.contains(&0) && str::from_utf8(bytes).is_ok()
}

/// CSV that a spreadsheet opens as UTF-8, and in which no text runs as a formula.
pub fn write(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let as_text = |cell: String| {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula && cell.parse::<f64>().is_err() {
            format!("'{cell}")
        } else {
            cell
        }
    };
    let mut writer = (csv::WriterBuilder::new().terminator(csv::Terminator::CRLF))
        .flexible(true)
        .from_writer(Vec::from("\u{feff}"));
    for row in rows {
        (writer.write_record(row.into_iter().map(as_text))).expect("memory takes any record");
    }
    let bytes = writer.into_inner().expect("memory can be flushed");
    String::from_utf8(bytes).expect("every cell was text")
}

pub(crate) fn looks_like_table(head: &[u8]) -> bool {
    // UTF-16, which is what Excel means by Unicode text.
    if head.starts_with(&[0xff, 0xfe]) || head.starts_with(&[0xfe, 0xff]) {
        return true;
    }
    let (delimiter, alike) = best_delimiter(head);
    let rows = split(head, delimiter).take(SAMPLED_ROWS).count();
    let controls = head
        .iter()
        .filter(|&&it| it < b' ' && !it.is_ascii_whitespace());
    let is_text = controls.count() <= head.len() / 50;
    is_text && alike >= rows.clamp(1, 2) && 2 * alike >= rows
}

/// The delimiter that gives the most rows of one width, and how many it gives.
fn best_delimiter(bytes: &[u8]) -> (u8, usize) {
    let alike = |delimiter, least_cells| {
        let mut widths = BTreeMap::new();
        for row in split(bytes, delimiter)
            .take(SAMPLED_ROWS)
            .filter(|it| it.cells.len() >= least_cells)
        {
            *widths.entry(row.cells.len()).or_insert(0) += 1;
        }
        widths.into_values().max().unwrap_or(0)
    };
    // Two cells may be a decimal comma or plain prose, so they count only where nothing gives more.
    let rank = |delimiter| {
        let wide = alike(delimiter, 3);
        (
            delimiter,
            wide,
            if wide < 2 { alike(delimiter, 2) } else { 0 },
        )
    };
    let best = (DELIMITERS.map(rank).into_iter())
        .max_by_key(|&(_, wide, narrow)| (wide >= 2, narrow.max(wide)));
    best.map(|it| (it.0, it.1)).expect("there are delimiters")
}

fn split(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = (csv::ReaderBuilder::new().delimiter(delimiter))
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    let row = |record: csv::ByteRecord| {
        // A record's position is where the last one stopped, before any line endings between them.
        let (line, start) = record
            .position()
            .map_or((0, 0), |it| (it.line() as usize, it.byte() as usize));
        let skipped = bytes[start..].iter().take_while(|it| b"\r\n".contains(it));
        Row {
            line: line + skipped.filter(|&&it| it == b'\n').count(),
            cells: record
                .iter()
                .map(|it| String::from_utf8_lossy(it).trim().to_owned())
                .collect(),
        }
    };
    // Flexible byte records read from memory cannot fail.
    (reader.into_byte_records().flatten().map(row))
        .filter(|it| it.cells.iter().any(|cell| !cell.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_european_spreadsheet_keeps_its_cells_and_line_numbers() {
        let rows: Vec<_> = rows("\u{feff}a;b;c\r\n\r\n;;\r\n1,5; 2,5 ;3\r\n".as_bytes()).collect();
        let row = |line, cells: [&str; 3]| Row {
            line,
            cells: cells.map(String::from).to_vec(),
        };
        assert_eq!(rows, [row(1, ["a", "b", "c"]), row(4, ["1,5", "2,5", "3"])]);
    }

    #[test]
    fn numbers_take_either_decimal_mark() {
        for cell in [
            "1001.5",
            "1001,5",
            "1,001.5",
            "1.001,5",
            "1\u{a0}001,5",
            "１００１．５",
        ] {
            assert_eq!(number(cell), Some(1001.5));
        }
        assert_eq!(["NaN", "1,2,3", ""].map(number), [None; 3]);
        let thickness = |cell| quantity(cell, "µm");
        assert_eq!(
            ["540", "540 um", "540µm", "5.4e2"].map(thickness),
            [Some(540.0); 4]
        );
        assert_eq!(
            ["0.54 mm", "540 µm or so", "5 40"].map(thickness),
            [None; 3]
        );
    }

    #[test]
    fn written_formulas_stay_text_and_numbers_stay_numbers() {
        let cells = ["=1+1", " @a", "-2.5", "-A1", "a,b"]
            .map(String::from)
            .into();
        assert_eq!(write([cells]), "\u{feff}'=1+1,' @a,-2.5,'-A1,\"a,b\"\r\n");
    }

    #[test]
    fn prose_is_no_table() {
        assert!(looks_like_table(b"Title\na,b,c\n1,2,3\n"));
        assert!(!looks_like_table(
            b"Dear colleague,\nThank you.\nRed, sore, wet\nYours\n"
        ));
    }
}
