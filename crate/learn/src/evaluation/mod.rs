//! From predictions on rows that a model has not seen to a card's results, for any task.

pub mod compare;
mod details;
mod figures;
mod measures;
mod rule;
mod sections;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use kerascreen_screen::card::{ClassResult, Section};
use serde::{Deserialize, Serialize};

use crate::stats::Scored;
pub use details::{Details, Mistake, Predictions};
pub use rule::{MIN_PATIENTS, Standing, standings};

/// No point of a figure and no site's result rests on fewer patients, so none is one patient's.
const SMALLEST_GROUP: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// Any number that is the same for all of a patient's rows.
    pub patient: usize,
    pub site: usize,
    pub truth: usize,
    /// One for each class.
    pub probabilities: Vec<f32>,
    /// `None` is "unsure".
    pub answer: Option<usize>,
}

/// What one row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Photos,
    Eyes,
    Cases,
}

/// A model's predictions, each made without that patient among what it learned from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub classes: Vec<String>,
    /// May be empty where the sites are not known.
    pub sites: Vec<String>,
    pub unit: Unit,
    pub rows: Vec<Prediction>,
}

/// A trial with what may be shown to the person who ran it, and never goes into a pack.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub trial: Trial,
    /// Each row's file, or its line in a table.
    pub names: Vec<String>,
    /// Each row's features, or none at all.
    pub features: Vec<Vec<f32>>,
}

pub struct Evaluation {
    /// One for each class.
    pub standings: Vec<Standing>,
    /// The classes that have an AUC.
    pub classes: Vec<ClassResult>,
    pub sections: Vec<Section>,
}

impl Trial {
    pub fn evaluate(&self) -> Evaluation {
        let standings = standings(self.classes.len(), &self.rows);
        let result = |(name, standing): (&String, &Standing)| {
            Some(ClassResult {
                name: name.clone(),
                auc: standing.auc?.value,
                reported: standing.reported,
            })
        };
        Evaluation {
            classes: (self.classes.iter().zip(&standings).filter_map(result)).collect(),
            sections: self.sections(&standings),
            standings,
        }
    }
}

impl Prediction {
    /// The most probable class, and the first of any that tie.
    pub fn top(&self) -> usize {
        let classes = self.probabilities.iter().enumerate().rev();
        classes
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map_or(0, |it| it.0)
    }

    /// One class against the rest.
    fn scored(&self, class: usize) -> Scored {
        (self.probabilities[class], self.truth == class)
    }
}

impl Unit {
    fn heading(self) -> &'static str {
        ["Photos", "Eyes", "Cases"][self as usize]
    }

    pub fn plural(self) -> String {
        self.heading().to_lowercase()
    }
}

fn patients<'a>(rows: impl IntoIterator<Item = &'a Prediction>) -> usize {
    let patients: BTreeSet<_> = rows.into_iter().map(|it| it.patient).collect();
    patients.len()
}

/// Each row's patient counted from 0, and how many there are.
fn numbered_patients(rows: &[Prediction]) -> (Vec<usize>, usize) {
    let mut ids: Vec<_> = rows.iter().map(|it| it.patient).collect();
    ids.sort_unstable();
    ids.dedup();
    let number = |row: &Prediction| ids.partition_point(|&it| it < row.patient);
    (rows.iter().map(number).collect(), ids.len())
}
