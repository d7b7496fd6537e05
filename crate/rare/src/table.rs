//! Workbooks, and text in other encodings than UTF-8.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use kerascreen_formats::FormatError;
use kerascreen_formats::photo::corrupt;
use kerascreen_formats::table::{check_table_size, is_plain};
use zip::ZipArchive;

use crate::{Result, guarded};

const MAX_UNPACKED_BYTES: u64 = 250_000_000;
/// Excel's own limits.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;
/// The container of XLS workbooks, and of any workbook with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// A table of any format, as text that `kerascreen_formats::table` reads.
pub fn plain_table(bytes: Vec<u8>) -> Result<Vec<u8>> {
    check_table_size(bytes.len() as u64)?;
    if is_plain(&bytes) {
        return Ok(bytes);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return guarded(|| from_workbook(&bytes));
    }
    if bytes.starts_with(COMPOUND_FILE) {
        let what = "an XLS workbook, or a workbook with a password";
        return Err(FormatError::UnsupportedTable(what.into()));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // A byte-order mark overrules the guess.
    let text = detector.guess(None, Utf8Detection::Allow).decode(&bytes).0;
    // Fixed-width exports pad with these.
    Ok(text.replace('\0', "").into_bytes())
}

fn from_workbook(bytes: &[u8]) -> Result<Vec<u8>> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(corrupt)?;
    let names: Vec<String> = (workbook.sheets_metadata().iter())
        .filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible)
        .map(|it| it.name.clone())
        .collect();
    let (mut tables, mut written) = (Vec::new(), 0);
    for name in names {
        let (text, wide_rows) = sheet_as_text(&mut workbook, &name)?;
        written += text.len() as u64;
        check_table_size(written)?;
        tables.push((name, text, wide_rows > 1));
    }
    // Empty sheets and sheets of notes do not count, unless there is no other.
    if tables.iter().any(|it| it.2) {
        tables.retain(|it| it.2);
        if tables.len() > 1 {
            let names: Vec<_> = tables.into_iter().map(|it| it.0).collect();
            return Err(FormatError::SeveralSheets(names.join(", ")));
        }
    }
    Ok(tables.into_iter().next().unwrap_or_default().1.into_bytes())
}

fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(corrupt)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        return Err(FormatError::UnsupportedTable(
            "an ODS or XLSB workbook, or another zip".into(),
        ));
    }
    if archive
        .decompressed_size()
        .is_none_or(|it| it > MAX_UNPACKED_BYTES.into())
    {
        let limit = format!(
            "{} MB for a workbook once unpacked",
            MAX_UNPACKED_BYTES / 1_000_000
        );
        return Err(FormatError::OverLimit(limit));
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(corrupt)?;
        let stated = part.size();
        if io::copy(&mut part.take(stated + 1), &mut io::sink()).map_err(corrupt)? != stated {
            return Err(corrupt("a part is not of its stated size"));
        }
    }
    Ok(())
}

/// Tab-separated, with a line for each row so that messages count as the spreadsheet does. Also
/// counts the rows that have several cells. Cells are streamed, because one stray cell in a far
/// corner would make a grid of them enormous.
fn sheet_as_text(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<(String, usize)> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(corrupt)?;
    let (mut rows, mut len) = (Vec::<(String, u32, usize)>::new(), 0);
    while let Some(cell) = cells.next_cell().map_err(corrupt)? {
        let ((y, x), text) = (cell.get_position(), cell_text(cell.get_value()));
        if text.is_empty() {
            continue;
        }
        if y >= MAX_ROWS || x >= MAX_COLUMNS {
            return Err(corrupt("a cell lies outside its sheet"));
        }
        rows.resize(rows.len().max(y as usize + 1), Default::default());
        let (line, tabs, filled) = &mut rows[y as usize];
        if *filled > 0 && x <= *tabs {
            return Err(corrupt("its cells are out of order"));
        }
        let field = format!(
            "{}\"{}\"",
            "\t".repeat((x - *tabs) as usize),
            text.replace('"', "\"\"").replace('\0', "")
        );
        len += field.len() as u64;
        check_table_size(len)?;
        line.push_str(&field);
        (*tabs, *filled) = (x, *filled + 1);
    }
    let wide_rows = rows.iter().filter(|it| it.2 > 1).count();
    let lines: Vec<String> = rows.into_iter().map(|it| it.0).collect();
    Ok((lines.join("\n"), wide_rows))
}

fn cell_text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(it) => it.to_string(),
        DataRef::Float(it) => it.to_string(),
        DataRef::Bool(it) => it.to_string(),
        DataRef::Error(it) => it.to_string(),
        DataRef::SharedString(it) => (*it).into(),
        DataRef::String(it) | DataRef::DateTimeIso(it) | DataRef::DurationIso(it) => it.clone(),
        DataRef::DateTime(it) => match it.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
        },
    }
}
