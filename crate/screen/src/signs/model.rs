//! A logistic score over signs: the paper's, or one that a clinic taught.

use serde::{Deserialize, Serialize};

use super::{COHORT_SHARE, CUT_OFF, INTERCEPT, Sign, Signs, WEIGHTS, probability};

/// The version of the signs' meanings.
pub const PREPROCESSING: u32 = 1;
/// Far beyond any fit, and small enough for every sum to stay finite.
const LARGEST_WEIGHT: f64 = 50.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SignsModel {
    pub intercept: f64,
    /// What each adds to the log-odds when present, in the order of [`Sign::ALL`].
    pub weights: Vec<(Sign, f64)>,
    /// Fungus is suspected above this probability.
    pub cut_off: f64,
    /// Of the eyes that it was fitted on.
    pub fungal_share: f64,
}

impl SignsModel {
    pub fn published() -> Self {
        Self {
            intercept: INTERCEPT,
            weights: WEIGHTS.into(),
            cut_off: CUT_OFF,
            fungal_share: COHORT_SHARE,
        }
    }

    pub fn weight(&self, sign: Sign) -> Option<f64> {
        self.weights.iter().find(|it| it.0 == sign).map(|it| it.1)
    }

    /// The lowest and highest probability that the unassessed signs allow.
    pub fn range(&self, signs: &Signs) -> [f64; 2] {
        self.log_odds(signs).map(probability)
    }

    /// Given when the whole range is on one side of the cut-off.
    pub fn suspects(&self, [low, high]: [f64; 2]) -> Option<bool> {
        (low > self.cut_off || high <= self.cut_off).then_some(low > self.cut_off)
    }

    pub(super) fn log_odds(&self, signs: &Signs) -> [f64; 2] {
        let add = |[low, high]: [f64; 2], &(sign, weight): &(Sign, f64)| match signs.get(sign) {
            Some(true) => [low + weight, high + weight],
            Some(false) => [low, high],
            None => [low + weight.min(0.0), high + weight.max(0.0)],
        };
        self.weights.iter().fold([self.intercept; 2], add)
    }

    pub(crate) fn is_sound(&self) -> bool {
        let mut terms = self.weights.iter().map(|it| it.1).chain([self.intercept]);
        terms.all(|it| it.abs() < LARGEST_WEIGHT)
            && self.weights.is_sorted_by(|a, b| a.0 < b.0)
            && [self.cut_off, self.fungal_share]
                .iter()
                .all(|&it| 0.0 < it && it < 1.0)
    }
}
