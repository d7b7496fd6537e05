//! A table under its header row. Every reader of users' tables starts here.

use unicode_normalization::UnicodeNormalization;

use super::{Row, check_table_size, rows};
use crate::FormatError;

/// Titles and notes may stand above the header.
const HEADER_WITHIN: usize = 20;
/// What people and programs write for a value that they lack. A dash may mean "no", so it is left
/// to each reader.
const BLANKS: [&str; 9] = [
    "",
    "?",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "nan",
    "null",
    "not assessed",
];

/// As keys.
const UNITS: &str = "ms s um mm 1mm mm1 mmhg mmhgmm day days hours weeks years 天";
const SUMMARIES: &str = "total totals sum mean average median sd 合计 总计 平均 平均值";

pub struct Table {
    headings: Vec<String>,
    keys: Vec<String>,
    /// Without a row of units, repeats of the header, or totals and means at the end.
    pub rows: Vec<Row>,
}

impl Table {
    /// The header is the first row of several cells whose [`heading_key`]s pass `is_header`. There
    /// is no table without one.
    pub fn read(
        bytes: &[u8],
        max_rows: usize,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Option<Self>, FormatError> {
        check_table_size(bytes.len() as u64)?;
        let mut rows = rows(bytes);
        let header = rows.by_ref().take(HEADER_WITHIN).find_map(|row| {
            let keys: Vec<String> = row.cells.iter().map(|it| heading_key(it)).collect();
            let filled = row.cells.iter().filter(|it| !it.is_empty()).count();
            (filled > 1 && is_header(&keys)).then_some((row.cells, keys))
        });
        let Some((headings, keys)) = header else {
            return Ok(None);
        };
        let mut rows: Vec<Row> =
            (rows.filter(|it| it.cells != headings).take(max_rows + 1)).collect();
        if rows.len() > max_rows {
            return Err(FormatError::OverLimit(format!("{max_rows} rows")));
        }
        let mut headings = headings;
        if rows.first().is_some_and(holds_units) {
            for (heading, unit) in headings.iter_mut().zip(rows.remove(0).cells) {
                if !unit.is_empty() {
                    *heading = format!("{heading} ({unit})");
                }
            }
        }
        while rows.pop_if(|it| is_summary(it)).is_some() {}
        Ok(Some(Self {
            headings,
            keys,
            rows,
        }))
    }

    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    pub fn heading(&self, column: usize) -> &str {
        &self.headings[column]
    }

    /// `keys` has spaces between them, and the best comes first.
    pub fn column(&self, keys: &str) -> Result<Option<usize>, FormatError> {
        let first = |key| self.keys.iter().position(|it| it == key);
        match keys.split(' ').find_map(first) {
            Some(column) if self.keys[column + 1..].contains(&self.keys[column]) => {
                Err(FormatError::RepeatedHeading(self.headings[column].clone()))
            }
            found => Ok(found),
        }
    }

    /// There is none where the value is missing.
    pub fn cell<'a>(&self, row: &'a Row, column: Option<usize>) -> Option<&'a str> {
        let cell = row.cells.get(column?)?;
        (!BLANKS.iter().any(|it| it.eq_ignore_ascii_case(cell))).then_some(cell)
    }

    /// A cell past the header's end means that others are under the wrong headings.
    pub fn check_width(&self, row: &Row) -> Result<(), FormatError> {
        if row
            .cells
            .iter()
            .skip(self.headings.len())
            .any(|it| !it.is_empty())
        {
            return Err(FormatError::LongRow(row.line));
        }
        Ok(())
    }

    pub fn check_widths(&self) -> Result<(), FormatError> {
        self.rows.iter().try_for_each(|it| self.check_width(it))
    }
}

fn filled(row: &Row) -> impl Iterator<Item = String> {
    row.cells
        .iter()
        .map(|it| key(it))
        .filter(|it| !it.is_empty())
}

fn holds_units(row: &Row) -> bool {
    filled(row).all(|cell| UNITS.split(' ').any(|it| it == cell))
}

/// A mean of eyes looks like an eye, and would get a verdict.
fn is_summary(row: &Row) -> bool {
    (filled(row).next()).is_some_and(|cell| SUMMARIES.split(' ').any(|it| it == cell))
}

/// One spelling for names that differ only in case, in width, or in how accents are stored.
pub fn folded(text: &str) -> String {
    text.nfkc().collect::<String>().to_lowercase()
}

/// The letters and digits of [`folded`] text.
pub fn key(text: &str) -> String {
    let plain = |letter| if letter == 'μ' { 'u' } else { letter };
    (folded(text)
        .chars()
        .filter(|it| it.is_alphanumeric())
        .map(plain))
    .collect()
}

/// A heading's [`key`], without the units or codings in brackets. A distance in brackets stays,
/// because it tells "DA ratio (1 mm)" from "DA ratio (2 mm)".
fn heading_key(heading: &str) -> String {
    let is_distance = |part: &str| ["1mm", "2mm"].contains(&&*part.replace([' ', ')', ']'], ""));
    let (mut depth, mut kept) = (0_usize, String::new());
    for part in heading.split_inclusive(['(', '[', '（', ')', ']', '）']) {
        if depth == 0 || is_distance(part) {
            kept += &key(part);
        }
        depth = if part.ends_with(['(', '[', '（']) {
            depth + 1
        } else {
            depth.saturating_sub(1)
        };
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(text: &str) -> Table {
        Table::read(text.as_bytes(), 10, |keys| {
            keys.iter().any(|it| it == "cct")
        })
        .unwrap()
        .unwrap()
    }

    #[test]
    fn a_header_is_found_under_titles_in_any_case_and_with_units() {
        let header = "ID;CCT [µm (mean)];DA Ratio (1 mm) [ ];诊断（培养）";
        let table = table(&format!(
            "CCT\nExport;today\n\n{header}\n1;N/A;2;x\n{header}\n2;500;3;y\n"
        ));
        assert_eq!(table.keys(), ["id", "cct", "daratio1mm", "诊断"]);
        let column = table.column("pachy cct").unwrap();
        let cells: Vec<_> = table
            .rows
            .iter()
            .map(|it| (it.line, table.cell(it, column)))
            .collect();
        assert_eq!(cells, [(5, None), (7, Some("500"))]);
    }

    #[test]
    fn units_and_means_are_not_rows() {
        let table = table("ID,CCT,A1T\n,[µm],ms\nMean,500,7\nb,540,8\nMean:,520,7.5\nSD,28,0.7\n");
        assert_eq!(
            table.rows.iter().map(|it| it.line).collect::<Vec<_>>(),
            [3, 4]
        );
        assert_eq!(table.heading(2), "A1T (ms)");
    }

    #[test]
    fn what_is_ambiguous_is_named() {
        let table = table("id,CCT,cct (mm)\n1,540,5,0.54\n");
        assert!(
            table
                .column("cct")
                .unwrap_err()
                .to_string()
                .contains("\"CCT\"")
        );
        assert!(
            table
                .check_widths()
                .unwrap_err()
                .to_string()
                .starts_with("Line 2")
        );
    }

    #[test]
    fn too_many_rows_are_refused() {
        let text = format!("id,cct\n{}", "1,2\n".repeat(11));
        assert!(matches!(
            Table::read(text.as_bytes(), 10, |_| true),
            Err(FormatError::OverLimit(_))
        ));
    }
}
