//! The device's values for many eyes, one to a row.

use kerascreen_formats::table::{self, Row, Table};
use serde::{Deserialize, Serialize};

use super::bad_input;
use super::classify::{History, KeratoconusVerdict, Models};
use super::values::{DeviceValues, Field};
use crate::Refusal;

const MAX_ROWS: usize = 20_000;

/// Each field's headings as keys, best first.
const HEADINGS: [(Field, &str); 11] = [
    (
        Field::A1TimeMs,
        "a1time a1timems a1t at1 firstapplanationtime",
    ),
    (
        Field::HcAmplitudeMm,
        "hcamplitude hcamplitudemm defampmax hcdeformationamp deformationamplitude da hcda",
    ),
    (Field::CctUm, "cct cctum pachy pachymetry pentacamcct"),
    (Field::HcRadiusMm, "hcradius hcradiusmm radius hcr"),
    (
        Field::MaxInverseRadius,
        "maxinverseradius maximuminverseradius maxir",
    ),
    (
        Field::DaRatio1mm,
        "daratio1mm daratioat1mm daratiomax1mm dar1",
    ),
    (
        Field::DaRatio2mm,
        "daratio2mm daratioat2mm daratiomax2mm dar2 daratio",
    ),
    (Field::IntegratedRadius, "integratedradius integrradius ir"),
    (Field::Arth, "arth"),
    (Field::SpA1, "spa1"),
    (Field::A1Velocity, "a1velocity a1v av1"),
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
    pub table: Table,
    columns: Vec<(Field, usize)>,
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
        let is_field = |key: &&String| {
            HEADINGS
                .iter()
                .any(|it| it.1.split(' ').any(|it| it == *key))
        };
        let table = Table::read(bytes, MAX_ROWS, |keys| {
            keys.iter().filter(is_field).count() > 1
        })?;
        let table = table.ok_or_else(|| {
            bad_input(
                "No Corvis ST columns were found. The table needs the headings A1 Time, Def. Amp. \
                 Max, CCT and Radius.",
            )
        })?;
        let mut columns = Vec::new();
        for (field, headings) in HEADINGS {
            columns.extend(table.column(headings)?.map(|it| (field, it)));
        }
        Ok(Self { table, columns })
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

    pub fn values(&self, row: &Row) -> Result<DeviceValues, Refusal> {
        self.table.check_width(row)?;
        let filled = self.columns.iter().filter_map(|&(field, column)| {
            Some((
                field,
                self.table.cell(row, Some(column)).filter(|&it| it != "-")?,
            ))
        });
        let numbers = filled.map(|(field, cell)| match table::quantity(cell, field.unit()) {
            Some(value) => Ok((field, value)),
            None => Err(bad_input(format!(
                "The {} is \"{cell}\". Give a plain number.",
                field.name()
            ))),
        });
        DeviceValues::new(numbers.collect::<Result<Vec<_>, _>>()?)
    }

    fn label(&self, row: &Row) -> String {
        let naming = (self.table.keys().iter().zip(&row.cells)).filter(|(heading, cell)| {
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
        if sheet.table.rows.is_empty() {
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
        Ok(sheet.table.rows.iter().map(classify).collect())
    }
}
