//! The figures on a card.

use crate::random::Random;

const BOOTSTRAP_ROUNDS: usize = 2000;

/// The normal quantile for a 95% interval.
pub const Z: f64 = 1.959_964;

/// A figure with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// A score, and whether the truth was positive.
pub type Scored = (f32, bool);

/// The area under the ROC curve, with ties counted as half. It needs both classes.
pub fn auc(rows: &[Scored]) -> Option<f64> {
    let mut rows = rows.to_vec();
    rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut wins, mut positives, mut negatives) = (0.0, 0.0, 0.0);
    for tied in rows.chunk_by(|a, b| a.0 == b.0) {
        let tied_positives = tied.iter().filter(|row| row.1).count() as f64;
        let tied_negatives = tied.len() as f64 - tied_positives;
        wins += tied_positives * (negatives + tied_negatives / 2.0);
        positives += tied_positives;
        negatives += tied_negatives;
    }
    (positives > 0.0 && negatives > 0.0).then(|| wins / (positives * negatives))
}

/// The AUC with a percentile bootstrap interval. Each unit, such as a patient's photos, is
/// resampled whole.
pub fn auc_estimate(units: &[Vec<Scored>], seed: u64) -> Option<Estimate> {
    let rows = (units.iter().enumerate())
        .flat_map(|(unit, rows)| rows.iter().map(move |&row| (unit, row)));
    let resampled = bootstrap(&[Ranking::new(rows)], units.len(), seed).pop()?;
    Estimate::around(auc(&units.concat())?, &resampled)
}

impl Estimate {
    /// With the percentile interval of its resampled values.
    pub fn around(value: f64, resampled: &[f64]) -> Option<Self> {
        Some(Self {
            value,
            low: quantile(resampled, 0.025)?,
            high: quantile(resampled, 0.975)?,
        })
    }
}

/// Scores sorted once, so that each resampled AUC takes a single pass.
pub struct Ranking {
    /// Each one's unit, from the lowest score up.
    negatives: Vec<u32>,
    /// Each one's unit, and how many negatives score lower and no higher.
    positives: Vec<[u32; 3]>,
}

impl Ranking {
    /// Each row comes with its unit, counted from 0.
    pub fn new(rows: impl Iterator<Item = (usize, Scored)>) -> Self {
        let mut rows: Vec<_> = rows.collect();
        rows.sort_unstable_by(|a, b| a.1.0.total_cmp(&b.1.0));
        let (mut negatives, mut positives) = (Vec::new(), Vec::new());
        for tied in rows.chunk_by(|a, b| a.1.0 == b.1.0) {
            let units =
                |side: bool| (tied.iter().filter(move |it| it.1.1 == side)).map(|it| it.0 as u32);
            let lower = negatives.len() as u32;
            negatives.extend(units(false));
            positives.extend(units(true).map(|unit| [unit, lower, negatives.len() as u32]));
        }
        Self {
            negatives,
            positives,
        }
    }

    /// The AUC when each unit counts as often as it was drawn.
    pub fn auc(&self, draws: &[u32]) -> Option<f64> {
        let (mut negatives, mut positives, mut half_wins) = (0, 0, 0);
        let mut below = vec![0; self.negatives.len() + 1];
        for (sum, &unit) in below[1..].iter_mut().zip(&self.negatives) {
            negatives += draws[unit as usize];
            *sum = negatives;
        }
        for &[unit, lower, no_higher] in &self.positives {
            let count = draws[unit as usize];
            positives += count;
            half_wins +=
                u64::from(count) * u64::from(below[lower as usize] + below[no_higher as usize]);
        }
        let pairs = f64::from(positives) * f64::from(negatives);
        (pairs > 0.0).then(|| half_wins as f64 / 2.0 / pairs)
    }
}

/// Each ranking's AUCs over resamples of whole units. A resample that lacks a side is skipped.
pub fn bootstrap(rankings: &[Ranking], units: usize, seed: u64) -> Vec<Vec<f64>> {
    let mut random = Random::new(seed, 0);
    let mut resampled = vec![Vec::new(); rankings.len()];
    for _ in 0..BOOTSTRAP_ROUNDS {
        let mut draws = vec![0; units];
        (0..units).for_each(|_| draws[random.below(units)] += 1);
        for (ranking, aucs) in rankings.iter().zip(&mut resampled) {
            aucs.extend(ranking.auc(&draws));
        }
    }
    resampled
}

/// A proportion with its Wilson score interval.
pub fn proportion(count: usize, of: usize) -> Option<Estimate> {
    let (value, total) = (count as f64 / of as f64, of as f64);
    let centre = value + Z * Z / (2.0 * total);
    let reach = Z * (value * (1.0 - value) / total + (Z / (2.0 * total)).powi(2)).sqrt();
    let bound = |edge: f64| (edge / (1.0 + Z * Z / total)).clamp(0.0, 1.0);
    (of > 0).then(|| Estimate {
        value,
        low: bound(centre - reach),
        high: bound(centre + reach),
    })
}

/// Interpolates between neighbours, as NumPy does by default.
pub fn quantile(values: &[f64], share: f64) -> Option<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    let position = share * values.len().checked_sub(1)? as f64;
    let (below, above) = (
        values[position.floor() as usize],
        values[position.ceil() as usize],
    );
    Some(below + (above - below) * position.fract())
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub const ROWS: [Scored; 10] = [
        (0.1, false),
        (0.4, false),
        (0.35, true),
        (0.8, true),
        (0.4, true),
        (0.7, false),
        (0.2, false),
        (0.9, true),
        (0.55, false),
        (0.6, true),
    ];

    pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
        assert!(
            (actual - expected).abs() <= tolerance,
            "{actual} is not {expected}"
        );
    }

    #[test]
    fn auc_with_a_tie_matches_scikit_learn() {
        assert_near(auc(&ROWS).unwrap(), 0.74, 1e-12);
        assert_eq!(auc(&ROWS[..2]), None);
    }

    #[test]
    fn wilson_intervals_match_scipy() {
        let cases = [
            (8, 10, 0.490_162, 0.943_318),
            (0, 20, 0.0, 0.161_125),
            (39, 40, 0.871_186, 0.995_573),
        ];
        for (count, of, low, high) in cases {
            let estimate = proportion(count, of).unwrap();
            assert_near(estimate.low, low, 1e-6);
            assert_near(estimate.high, high, 1e-6);
        }
        assert_eq!(proportion(0, 0), None);
    }

    #[test]
    fn quantiles_match_numpy() {
        let values = ROWS.map(|row| f64::from(row.0));
        for (share, expected) in [(0.025, 0.1225), (0.5, 0.475), (0.9, 0.81)] {
            assert_near(quantile(&values, share).unwrap(), expected, 1e-6);
        }
    }

    #[test]
    fn the_bootstrap_matches_scipy_however_many_rows_repeat_a_unit() {
        let positives = (0..40).map(|it| (1.01 + 0.1 * it as f32, true));
        let rows = positives.chain((0..60).map(|it| (0.05 * it as f32, false)));
        for repeats in [1, 4] {
            let units: Vec<_> = rows.clone().map(|row| vec![row; repeats]).collect();
            let estimate = auc_estimate(&units, 1).unwrap();
            assert_near(estimate.value, 0.833_333, 1e-6);
            assert_near(estimate.low, 0.747, 0.012);
            assert_near(estimate.high, 0.906, 0.012);
        }
    }
}
