//! Which classes have earned a place in front of a clinician.

use super::{Prediction, numbered_patients, patients};
use crate::stats::{Estimate, Ranking, bootstrap, quantile};

/// Needed in a class, and in the others together.
pub const MIN_PATIENTS: usize = 10;

const CHANCE: f64 = 0.5;
const LOWER_TAIL: f64 = 0.025;
/// Fixed, so that no one can try seeds until a class passes.
const SEED: u64 = 1;

/// How one class fared against the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub patients: usize,
    pub rows: usize,
    /// With a bootstrap interval over patients. It needs rows on both sides.
    pub auc: Option<Estimate>,
    /// The interval's lower end after Bonferroni's correction for the number of classes.
    pub corrected_low: Option<f64>,
    pub reported: bool,
}

/// The reporting rule, for each class. It reads the probabilities and not the answers.
pub fn standings(classes: usize, rows: &[Prediction]) -> Vec<Standing> {
    let (units, count) = numbered_patients(rows);
    let ranking = |class| {
        Ranking::new((units.iter().zip(rows)).map(|(&unit, row)| (unit, row.scored(class))))
    };
    let rankings: Vec<_> = (0..classes).map(ranking).collect();
    let resampled = bootstrap(&rankings, count, SEED);
    let standing = |class: usize| {
        let (own, others): (Vec<_>, Vec<_>) = rows.iter().partition(|it| it.truth == class);
        let (rows, [own, others]) = (own.len(), [own, others].map(patients));
        let corrected_low = quantile(&resampled[class], LOWER_TAIL / classes as f64);
        Standing {
            patients: own,
            rows,
            auc: (rankings[class].auc(&vec![1; count]))
                .and_then(|value| Estimate::around(value, &resampled[class])),
            corrected_low,
            reported: own.min(others) >= MIN_PATIENTS
                && corrected_low.is_some_and(|low| low > CHANCE),
        }
    };
    (0..classes).map(standing).collect()
}
