//! A clinic's table of labelled eyes: who each row is, and how to split them for testing.

mod card;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};

use kerascreen_formats::table::{Row, folded};
use kerascreen_screen::Refusal;
use serde::Deserialize;

use crate::evaluation::{self, MIN_PATIENTS, Outcome, Prediction, Trial};
use crate::teach::folds::{self, Split, Unit};
use crate::teach::{Choices, Taught};
use crate::{keratoconus, signs, too_little_data};
pub(crate) use card::Account;
pub(crate) use kerascreen_formats::table::{Table, key};
pub(crate) use sheet::{at_line, bad_input, read_table, yes_or_no};

const PATIENT: &str =
    "patient patientid patid patientno patientnumber subject subjectid mrn 患者 患者编号";
const ROW_ID: &str = "id case caseid eyeid 编号";
const SITE: &str = "site centre center hospital clinic 医院 中心";

/// The labelled rows of a table, with what a task read from each.
pub struct Register<T> {
    pub rows: Vec<T>,
    pub units: Vec<Unit>,
    /// Each row's id where all are different, and else its line.
    names: Vec<String>,
    sites: Vec<String>,
    has_patients: bool,
    /// Why rows were left out, and how many.
    left_out: BTreeMap<&'static str, usize>,
}

/// The probability of class 1, and whether that is the answer unless it is unsure.
pub(crate) type Judged = (f32, Option<bool>);

/// A row's class and content, or why it is left out.
pub(crate) type Reading<T> = Result<(usize, T), &'static str>;

impl<T> Register<T> {
    pub(crate) fn new(
        sheet: &Table,
        read: impl Fn(&Row) -> Result<Reading<T>, Refusal>,
    ) -> Result<Self, Refusal> {
        let (id, site) = (sheet.column(ROW_ID)?, sheet.column(SITE)?);
        let patient = sheet.column(PATIENT)?;
        let mut register = Self {
            rows: Vec::new(),
            units: Vec::new(),
            names: Vec::new(),
            sites: Vec::new(),
            has_patients: patient.is_some(),
            left_out: BTreeMap::new(),
        };
        let (mut sites, mut patients, mut ids) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for row in &sheet.rows {
            let (class, content) = match read(row).map_err(|it| at_line(row.line, &it.message))? {
                Ok(reading) => reading,
                Err(reason) => {
                    *register.left_out.entry(reason).or_default() += 1;
                    continue;
                }
            };
            let name = sheet.cell(row, site).unwrap_or("Not given");
            let site = *sites.entry(key(name)).or_insert_with(|| {
                register.sites.push(name.into());
                register.sites.len() - 1
            });
            // Sites number their own patients, and a row with no id stands alone.
            let who = sheet.cell(row, patient.or(id)).map(folded);
            let next = patients.len();
            let unit = Unit {
                class,
                patient: *patients.entry((site, who.ok_or(row.line))).or_insert(next),
                site,
            };
            ids.extend(sheet.cell(row, id.or(patient)).map(String::from));
            register.rows.push(content);
            register.units.push(unit);
            register.names.push(row.line.to_string());
        }
        if ids.iter().collect::<BTreeSet<_>>().len() == register.names.len() {
            register.names = ids;
        }
        Ok(register)
    }

    /// How many patients have a row among `rows` that `is_wanted`.
    pub(crate) fn patients(&self, rows: &[usize], is_wanted: impl Fn(usize) -> bool) -> usize {
        let units = rows.iter().map(|&it| self.units[it]);
        let patients = units.filter(|it| is_wanted(it.class)).map(|it| it.patient);
        patients.collect::<BTreeSet<_>>().len()
    }

    pub(crate) fn all(&self) -> Vec<usize> {
        (0..self.rows.len()).collect()
    }

    /// By site where every other site together can still teach classes 0 and 1, which are
    /// `needed`, and else by patient.
    pub(crate) fn split(
        &self,
        needed: [&str; 2],
        count: usize,
        seed: u64,
    ) -> Result<Split, Refusal> {
        let sizes = |rows: &[usize]| [0, 1].map(|class| self.patients(rows, |it| it == class));
        let [first, second] = sizes(&self.all());
        if first.min(second) < MIN_PATIENTS {
            let left_out =
                (self.left_out.iter()).map(|(reason, rows)| format!(" Left out: {rows} {reason}."));
            return Err(too_little_data(format!(
                "The table has {first} {} and {second} {} patients. It needs {MIN_PATIENTS} or \
                 more of each, and a hundred of each give a far steadier model.{}",
                needed[0],
                needed[1],
                left_out.collect::<String>()
            )));
        }
        let split = folds::split(&self.units, &self.all(), count, seed);
        let can_teach = |fold| {
            sizes(&split.rest(fold))
                .iter()
                .all(|&it| it >= MIN_PATIENTS / 2)
        };
        if (0..split.folds.len()).all(can_teach) {
            return Ok(split);
        }
        Ok(folds::by_patient(&self.units, &self.all(), count, seed))
    }

    /// Class 0 against all the others.
    pub(crate) fn outcome(&self, classes: [&str; 2], results: &[Judged]) -> Outcome {
        let row = |(unit, &(probability, answer)): (&Unit, &Judged)| Prediction {
            patient: unit.patient,
            site: unit.site,
            truth: unit.class.min(1),
            probabilities: vec![1.0 - probability, probability],
            answer: answer.map(usize::from),
        };
        Outcome {
            trial: Trial {
                classes: classes.map(String::from).into(),
                sites: self.sites.clone(),
                unit: evaluation::Unit::Eyes,
                rows: self.units.iter().zip(results).map(row).collect(),
            },
            names: self.names.clone(),
            features: Vec::new(),
        }
    }
}

/// The tasks that learn from a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum TableTask {
    Signs,
    Keratoconus,
}

impl TableTask {
    /// `progress` hears the share done.
    pub fn teach(
        self,
        table: &[u8],
        choices: &Choices,
        progress: &dyn Fn(f32),
    ) -> Result<Taught, Refusal> {
        if !choices.mapping.is_empty() {
            return Err(bad_input(
                "A table takes no mapping. Change the labels in the table itself.",
            ));
        }
        match self {
            Self::Signs => signs::teach(table, choices, progress),
            Self::Keratoconus => keratoconus::teach(table, choices, progress),
        }
    }
}
