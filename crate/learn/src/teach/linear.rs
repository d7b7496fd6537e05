//! A calibrated linear head, tested by nested cross-validation.

use std::collections::BTreeSet;

use kerascreen_screen::model::{LinearHead, softmax};
use rayon::prelude::*;

use super::folds::{Split, Unit, by_patient, split};
use crate::softmax::{Example, Path, Scaling};

const TEST_FOLDS: usize = 5;
const VALIDATION_FOLDS: usize = 3;

/// Strongest first. Each is divided by the number of patients, since more of them need less.
const PENALTIES: [f32; 3] = [300.0, 30.0, 3.0];
/// A still weaker penalty takes many more steps, so that time would grow faster than the rows.
const MOST_DIVISOR: usize = 400;
/// A weaker penalty is taken only if it lowers the validation loss by this much.
const WORTHWHILE_GAIN: f64 = 0.002;
const TOLERANCE: f32 = 1e-3;

pub struct Recipe<'a> {
    /// By row. The first view is the row as it is, and the others only teach.
    pub views: Vec<&'a [Vec<f32>]>,
    pub units: &'a [Unit],
    pub class_weights: Vec<f32>,
    /// Whether probabilities take the classes as equally common, or as common as in the rows.
    pub equal_priors: bool,
    pub seed: u64,
}

pub struct Tuned {
    /// Its logits are calibrated.
    pub head: LinearHead,
    /// Each training row's probabilities from a fit that left it out, to set thresholds with.
    pub validation: Vec<(usize, Vec<f32>)>,
}

pub struct Crossed {
    pub split: Split,
    /// By fold. Nothing in an entry depends on that fold's rows.
    pub without_fold: Vec<Tuned>,
    pub with_all: Tuned,
}

impl Recipe<'_> {
    /// `progress` hears the share that is done.
    pub fn cross(&self, progress: &dyn Fn(f32)) -> Crossed {
        let rows: Vec<usize> = (0..self.units.len()).collect();
        let split = split(self.units, &rows, TEST_FOLDS, self.seed);
        let count = split.folds.len();
        let without = |fold: usize| {
            progress(fold as f32 / (count + 1) as f32);
            self.tune(&split.rest(fold))
        };
        let without_fold = (0..count).map(without).collect();
        progress(count as f32 / (count + 1) as f32);
        Crossed {
            with_all: self.tune(&rows),
            without_fold,
            split,
        }
    }

    /// Chooses the penalty, fits and calibrates, from `rows` alone.
    pub fn tune(&self, rows: &[usize]) -> Tuned {
        let split = self.validation_split(rows);
        let patients: BTreeSet<_> = rows.iter().map(|&it| self.units[it].patient).collect();
        let penalties = PENALTIES.map(|it| it / patients.len().min(MOST_DIVISOR) as f32);
        let fit_each = |rows: &[usize], penalties: &[f32]| -> Vec<LinearHead> {
            let examples = self.examples(rows);
            let mut path = Path::new(&examples, self.class_weights.len());
            (penalties.iter().map(|&it| path.fit(it, TOLERANCE))).collect()
        };
        let by_fold: Vec<_> = (0..split.folds.len())
            .into_par_iter()
            .map(|fold| fit_each(&split.rest(fold), &penalties))
            .collect();

        let validate = |choice: usize| {
            let logits: Vec<(usize, Vec<f32>)> = (split.folds.iter().zip(&by_fold))
                .flat_map(|(fold, heads)| {
                    (fold.iter()).map(move |&row| (row, heads[choice].logits(&self.views[row][0])))
                })
                .collect();
            (choice, self.scaling(&logits), logits)
        };
        let (choice, scaling, logits) = ((0..penalties.len()).map(validate))
            .reduce(|best, next| {
                let is_better = next.1.loss < best.1.loss - WORTHWHILE_GAIN;
                if is_better { next } else { best }
            })
            .expect("there is a penalty");
        let head = fit_each(rows, &penalties[choice..=choice]).remove(0);
        Tuned {
            head: scaling.folded_into(head),
            validation: (logits.into_iter())
                .map(|(row, raw)| (row, softmax(&scaling.logits(&raw))))
                .collect(),
        }
    }

    /// By site only if every class is still there to learn with any fold left out.
    fn validation_split(&self, rows: &[usize]) -> Split {
        let classes = |rows: &[usize]| -> BTreeSet<usize> {
            rows.iter().map(|&it| self.units[it].class).collect()
        };
        let mut split = split(self.units, rows, VALIDATION_FOLDS, self.seed);
        if (0..split.folds.len()).any(|fold| classes(&split.rest(fold)) != classes(rows)) {
            split = by_patient(self.units, rows, VALIDATION_FOLDS, self.seed);
        }
        split
    }

    fn examples(&self, rows: &[usize]) -> Vec<Example<'_>> {
        let of_row = |&row: &usize| {
            let class = self.units[row].class;
            self.views[row].iter().map(move |features| Example {
                features,
                class,
                weight: self.class_weights[class],
            })
        };
        rows.iter().flat_map(of_row).collect()
    }

    pub(super) fn scaling(&self, logits: &[(usize, Vec<f32>)]) -> Scaling {
        let mut counts = vec![0.0; self.class_weights.len()];
        (logits.iter()).for_each(|(row, _)| counts[self.units[*row].class] += 1.0);
        let examples: Vec<_> = (logits.iter())
            .map(|(row, features)| {
                let class = self.units[*row].class;
                let weight = if self.equal_priors {
                    1.0 / counts[class]
                } else {
                    1.0
                };
                Example {
                    features,
                    class,
                    weight,
                }
            })
            .collect();
        Scaling::fit(&examples)
    }
}

impl Crossed {
    /// For each row in order, the fold that held it out.
    pub fn fold_of_each_row(&self) -> Vec<usize> {
        let mut folds = vec![0; self.split.folds.iter().map(Vec::len).sum()];
        for (fold, rows) in self.split.folds.iter().enumerate() {
            rows.iter().for_each(|&row| folds[row] = fold);
        }
        folds
    }
}
