//! The device's values for many eyes, one to a row.

use kerascreen_formats::FormatError;
use kerascreen_formats::table::{self, Row};
use serde::{Deserialize, Serialize};

use super::bad_input;
use super::classify::{History, KeratoconusVerdict, Models};
use super::values::{DeviceValues, Field};
use crate::Refusal;

const MAX_ROWS: usize = 20_000;
/// How many title rows may come before the header.
const MAX_TITLE_ROWS: usize = 20;

/// Each field's headings as [`key`] reduces them, best first.
const HEADINGS: [(Field, &[&str]); 11] = [
    (
        Field::A1TimeMs,
        &["a1time", "a1timems", "a1t", "at1", "firstapplanationtime"],
    ),
    (
        Field::HcAmplitudeMm,
        &[
            "hcamplitude",
            "hcamplitudemm",
            "defampmax",
            "hcdeformationamp",
            "deformationamplitude",
            "da",
            "hcda",
        ],
    ),
    (
        Field::CctUm,
        &["cct", "cctum", "pachy", "pachymetry", "pentacamcct"],
    ),
    (
        Field::HcRadiusMm,
        &["hcradius", "hcradiusmm", "radius", "hcr"],
    ),
    (
        Field::MaxInverseRadius,
        &["maxinverseradius", "maximuminverseradius", "maxir"],
    ),
    (
        Field::DaRatio1mm,
        &["daratio1mm", "daratioat1mm", "daratiomax1mm", "dar1"],
    ),
    (
        Field::DaRatio2mm,
        &[
            "daratio2mm",
            "daratioat2mm",
            "daratiomax2mm",
            "dar2",
            "daratio",
        ],
    ),
    (
        Field::IntegratedRadius,
        &["integratedradius", "integrradius", "ir"],
    ),
    (Field::Arth, &["arth"]),
    (Field::SpA1, &["spa1"]),
    (Field::A1Velocity, &["a1velocity", "a1v", "av1"]),
];
const NAMING_HEADINGS: [&str; 11] = [
    "id",
    "patient",
    "patientid",
    "patid",
    "name",
    "lastname",
    "firstname",
    "surname",
    "eye",
    "side",
    "examdate",
];

pub struct Sheet {
    header: Vec<String>,
    columns: Vec<(Field, usize)>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TableRow {
    pub line: usize,
    /// The cells that name the patient and the eye.
    pub label: String,
    pub values: Vec<(Field, f64)>,
    #[cfg_attr(
        feature = "typescript",
        tsify(type = "{ Ok: RowFinding } | { Err: Refusal }")
    )]
    pub outcome: Result<RowFinding, Refusal>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RowFinding {
    pub verdict: KeratoconusVerdict,
    pub probability: f32,
    pub evidence: crate::Evidence,
}

impl Sheet {
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        table::check_table_size(bytes.len() as u64)?;
        let mut rows = table::rows(bytes);
        let names_fields = |row: &Row| {
            row.cells
                .iter()
                .filter(|cell| HEADINGS.iter().any(|it| it.1.contains(&key(cell).as_str())))
                .count()
                > 1
        };
        let header = rows
            .by_ref()
            .take(MAX_TITLE_ROWS)
            .find(names_fields)
            .ok_or_else(|| {
                bad_input(
                    "No Corvis ST columns were found. Save the table as CSV in UTF-8, with the \
                 headings A1 Time, Def. Amp. Max, CCT and Radius.",
                )
            })?;
        let rows: Vec<Row> = rows.take(MAX_ROWS + 1).collect();
        if rows.len() > MAX_ROWS {
            return Err(FormatError::OverLimit(format!("{MAX_ROWS} rows")).into());
        }
        let mut sheet = Self {
            header: header.cells.iter().map(|it| key(it)).collect(),
            columns: Vec::new(),
            rows,
        };
        for (field, headings) in HEADINGS {
            let Some(column) = headings.iter().find_map(|it| sheet.column(it)) else {
                continue;
            };
            if sheet.header[column + 1..].contains(&sheet.header[column]) {
                return Err(bad_input(format!(
                    "Two columns are headed \"{}\". Remove or rename one.",
                    header.cells[column]
                )));
            }
            sheet.columns.push((field, column));
        }
        Ok(sheet)
    }

    /// Either radius serves for the other.
    pub fn require(&self, fields: &[Field]) -> Result<(), Refusal> {
        const RADII: [Field; 2] = [Field::HcRadiusMm, Field::MaxInverseRadius];

        let has = |field: &Field| self.columns.iter().any(|it| it.0 == *field);
        let lacks =
            |field: &&Field| !(has(field) || RADII.contains(field) && RADII.iter().any(has));
        fields.iter().find(lacks).map_or(Ok(()), |field| {
            Err(bad_input(format!(
                "The table has no column for {0}. Add one headed \"{0}\".",
                field.name()
            )))
        })
    }

    /// The cell under a heading, which is given in lower case without spaces or units.
    pub fn cell<'a>(&self, row: &'a Row, heading: &str) -> Option<&'a str> {
        row.cells.get(self.column(heading)?).map(String::as_str)
    }

    pub fn values(&self, row: &Row) -> Result<DeviceValues, Refusal> {
        if row
            .cells
            .iter()
            .skip(self.header.len())
            .any(|it| !it.is_empty())
        {
            return Err(bad_input(
                "This row has more cells than the header. Check it for a stray separator \
                 or a decimal comma.",
            ));
        }
        let is_blank = |cell: &str| {
            ["", "-", "na", "n/a"]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(cell))
        };
        let filled = (self.columns.iter()).filter_map(|&(field, column)| {
            Some((field, row.cells.get(column).filter(|it| !is_blank(it))?))
        });
        let numbers = filled.map(|(field, cell)| match table::number(cell) {
            Some(value) => Ok((field, value)),
            None => Err(bad_input(format!(
                "The {} is \"{cell}\". Give a plain number.",
                field.name()
            ))),
        });
        DeviceValues::new(numbers.collect::<Result<Vec<_>, _>>()?)
    }

    fn column(&self, heading: &str) -> Option<usize> {
        self.header.iter().position(|it| it == heading)
    }

    fn label(&self, row: &Row) -> String {
        let naming = (self.header.iter().zip(&row.cells)).filter(|(heading, cell)| {
            NAMING_HEADINGS.contains(&heading.as_str()) && !cell.is_empty()
        });
        naming.map(|it| it.1.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl Models {
    /// A bad row gets its own refusal and stops no other.
    pub fn classify_table(&self, bytes: &[u8]) -> Result<Vec<TableRow>, Refusal> {
        let sheet = Sheet::read(bytes)?;
        sheet.require(&super::Parameters::FIELDS)?;
        if sheet.rows.is_empty() {
            return Err(bad_input(
                "The table has a header and no eyes. Add one row for each.",
            ));
        }
        let classify = |row: &Row| {
            let values = sheet.values(row);
            let outcome = values
                .clone()
                .and_then(|it| self.classify(&it, History::default()));
            TableRow {
                line: row.line,
                label: sheet.label(row),
                values: values.unwrap_or_default().iter().collect(),
                outcome: outcome.map(|it| RowFinding {
                    verdict: it.verdict,
                    probability: it.probability,
                    evidence: it.evidence,
                }),
            }
        };
        Ok(sheet.rows.iter().map(classify).collect())
    }
}

/// A heading's letters and digits in lower case, without what is in brackets unless that is the
/// distance of a ratio.
fn key(heading: &str) -> String {
    let parts = heading.split(['[', ']', '(', ')']).map(|part| {
        let letters = part.chars().map(|it| {
            if "µμ".contains(it) {
                'u'
            } else {
                it.to_ascii_lowercase()
            }
        });
        letters
            .filter(char::is_ascii_alphanumeric)
            .collect::<String>()
    });
    parts
        .enumerate()
        .filter(|(index, part)| index % 2 == 0 || part == "1mm" || part == "2mm")
        .map(|it| it.1)
        .collect()
}
