//! The paper's steps: Lasso picks the signs, and logistic regression weighs them.

use std::collections::BTreeMap;

use kerascreen_screen::signs::{Sign, Signs, SignsModel};

use crate::logistic::{self, Row};
use crate::teach::folds::{Unit, by_patient};

/// Lasso's strengths, on glmnet's scale. The stronger wins a tie.
const STRENGTHS: [f64; 9] = [0.2, 0.12, 0.07, 0.04, 0.025, 0.015, 0.008, 0.004, 0.002];
pub const INNER_FOLDS: usize = 5;
/// scikit-learn's default. It keeps the weight of a sign that only one class shows finite.
pub const RIDGE: f64 = 1.0;

pub struct Course<'a> {
    pub signs: &'a [Sign],
    pub eyes: &'a [Signs],
    pub units: &'a [Unit],
    pub seed: u64,
}

impl Course<'_> {
    /// Chooses the Lasso's strength and the cut-off by cross-validation within `rows`, and reads
    /// no other row.
    pub fn tune(&self, rows: &[usize]) -> Option<SignsModel> {
        let split = by_patient(self.units, rows, INNER_FOLDS, self.seed);
        let mut validations = vec![Vec::new(); STRENGTHS.len()];
        for (fold, held_out) in split.folds.iter().enumerate() {
            let patterns = self.patterns(&split.rest(fold));
            for (strength, scores) in STRENGTHS.into_iter().zip(&mut validations) {
                let model = self.fit(&patterns, strength)?;
                scores.extend(
                    held_out
                        .iter()
                        .map(|&row| (self.probability(&model, row), self.units[row].class == 1)),
                );
            }
        }
        let (strength, scores) = (STRENGTHS.into_iter().zip(validations))
            .min_by(|a, b| deviance(&a.1).total_cmp(&deviance(&b.1)))?;
        Some(SignsModel {
            cut_off: youden(scores),
            ..self.fit(&self.patterns(rows), strength)?
        })
    }

    pub fn probability(&self, model: &SignsModel, row: usize) -> f64 {
        model.range(&self.eyes[row])[0]
    }

    /// Eyes with the same signs and class become one weighted row, so size costs little.
    fn patterns(&self, rows: &[usize]) -> Vec<Row> {
        let mut counts = BTreeMap::new();
        for &row in rows {
            let present: Vec<bool> = self
                .signs
                .iter()
                .map(|&it| self.eyes[row].has(it))
                .collect();
            *counts
                .entry((present, self.units[row].class == 1))
                .or_insert(0.0) += 1.0;
        }
        let row = |((present, positive), weight): ((Vec<bool>, bool), f64)| Row {
            features: present.into_iter().map(f64::from).collect(),
            positive,
            weight,
        };
        counts.into_iter().map(row).collect()
    }

    fn fit(&self, patterns: &[Row], strength: f64) -> Option<SignsModel> {
        let coefficients = logistic::lasso(patterns, strength)?.coefficients;
        let kept: Vec<usize> = (0..self.signs.len())
            .filter(|&it| coefficients[it] != 0.0)
            .collect();
        let narrowed = patterns.iter().map(|row| Row {
            features: kept.iter().map(|&it| row.features[it]).collect(),
            ..*row
        });
        let fitted = logistic::fit(&narrowed.collect::<Vec<_>>(), RIDGE)?;
        let eyes = |only_fungal: bool| -> f64 {
            (patterns
                .iter()
                .filter(|it| it.positive || !only_fungal)
                .map(|it| it.weight))
            .sum()
        };
        // Rounded as the card prints them, so that the score can be checked by hand.
        let round = |it: f64| (1000.0 * it).round() / 1000.0;
        Some(SignsModel {
            intercept: round(fitted.intercept),
            weights: (kept.iter().zip(fitted.coefficients))
                .map(|(&sign, weight)| (self.signs[sign], round(weight)))
                .collect(),
            cut_off: 0.5,
            fungal_share: eyes(true) / eyes(false),
        })
    }
}

fn deviance(scores: &[(f64, bool)]) -> f64 {
    let loss =
        |&(score, positive): &(f64, bool)| -(if positive { score } else { 1.0 - score }).ln();
    2.0 * scores.iter().map(loss).sum::<f64>()
}

/// The cut-off, in thousandths, with the greatest sensitivity plus specificity. Where a run of
/// them ties, its middle.
fn youden(scores: Vec<(f64, bool)>) -> f64 {
    let positives = scores.iter().filter(|it| it.1).count() as i64;
    let negatives = scores.len() as i64 - positives;
    let mut gains = [0; 1001];
    for (score, positive) in scores {
        gains[(1000.0 * score).ceil() as usize] += if positive { -negatives } else { positives };
    }
    (1..gains.len()).for_each(|it| gains[it] += gains[it - 1]);
    let best = gains[1..1000].iter().max();
    let tied: Vec<usize> = (1..1000).filter(|&it| Some(&gains[it]) == best).collect();
    tied[tied.len() / 2] as f64 / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::tests::ROWS;

    #[test]
    fn the_cut_off_lies_in_the_gap_that_scikit_learn_finds() {
        // roc_curve's greatest tpr - fpr is 0.4, reached at 0.8, 0.6 and 0.35.
        let cut_off = youden(ROWS.map(|it| (it.0.into(), it.1)).into());
        let called = |side| {
            ROWS.iter()
                .filter(|it| it.1 == side && f64::from(it.0) > cut_off)
                .count()
        };
        assert_eq!(called(true) - called(false), 2);
        assert_eq!(youden(vec![(0.2, false), (0.6, true)]), 0.4);
    }
}
