//! The fitted parts that packs are made of.
//!
//! Features are a network's output as it comes: channel by channel, each a square of cells.

use serde::{Deserialize, Serialize};

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Rises smoothly from 0 where `value` is `from` to 1 where it is `to`, in either direction.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The logarithm of the cells' weighted mean odds, so that one small lesion can carry a photo.
pub fn pool_odds(logits: &[f32], weights: &[f32]) -> f32 {
    let counted = || (logits.iter().zip(weights)).filter(|(_, weight)| **weight > 0.0);
    let peak = counted().fold(f32::MIN, |peak, (logit, _)| logit.max(peak));
    let odds: f32 = counted()
        .map(|(it, weight)| weight * (it - peak).exp())
        .sum();
    peak + (odds / weights.iter().sum::<f32>()).ln()
}

/// Each channel's weighted mean over the cells.
pub fn pool(features: &[f32], weights: &[f32]) -> Vec<f32> {
    let total: f32 = weights.iter().sum();
    (features.chunks_exact(weights.len()))
        .map(|channel| dot(channel, weights) / total)
        .collect()
}

/// Summed in separate lanes, which lets the compiler use vector instructions.
pub fn dot(first: &[f32], second: &[f32]) -> f32 {
    const LANES: usize = 16;
    let ((first, first_rest), (second, second_rest)) =
        (first.as_chunks::<LANES>(), second.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in first.iter().zip(second) {
        for lane in 0..LANES {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let rest = first_rest.iter().zip(second_rest).map(|(a, b)| a * b);
    lanes.into_iter().chain(rest).sum()
}

pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let peak = logits.iter().copied().fold(f32::MIN, f32::max);
    let mut odds: Vec<f32> = logits.iter().map(|it| (it - peak).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.iter_mut().for_each(|it| *it /= total);
    odds
}

/// A logit for each class from a row of features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinearHead {
    /// By class, then by feature.
    pub weights: Vec<Vec<f32>>,
    pub biases: Vec<f32>,
}

impl LinearHead {
    pub fn logits(&self, row: &[f32]) -> Vec<f32> {
        (self.weights.iter().zip(&self.biases))
            .map(|(weights, bias)| dot(weights, row) + bias)
            .collect()
    }

    /// By class, the logit of each cell of a feature map. Pooled, they are [`Self::logits`] of the
    /// pooled features.
    pub fn cell_logits(&self, features: &[f32], cells: usize) -> Vec<Vec<f32>> {
        (self.weights.iter().zip(&self.biases))
            .map(|(weights, &bias)| weigh_cells(weights, bias, features, cells))
            .collect()
    }

    pub fn is_sound(&self, classes: usize, width: usize) -> bool {
        holds(&self.biases, classes)
            && self.weights.len() == classes
            && self.weights.iter().all(|it| holds(it, width))
    }
}

fn weigh_cells(weights: &[f32], bias: f32, features: &[f32], cells: usize) -> Vec<f32> {
    let mut sums = vec![bias; cells];
    for (weight, channel) in weights.iter().zip(features.chunks_exact(cells)) {
        (sums.iter_mut().zip(channel)).for_each(|(sum, value)| *sum += weight * value);
    }
    sums
}

/// A network of one hidden layer that gives each cell a logit from that cell's features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellHead {
    pub units: Vec<HiddenUnit>,
    pub bias: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HiddenUnit {
    /// One for each channel.
    pub weights: Vec<f32>,
    pub bias: f32,
    /// What the unit's rectified sum adds to the logit.
    pub gain: f32,
}

impl CellHead {
    /// A linear function, as its positive part less its negative part.
    pub fn linear(weights: &[f32], bias: f32) -> Self {
        let unit = |sign: f32| HiddenUnit {
            weights: weights.iter().map(|it| sign * it).collect(),
            bias: sign * bias,
            gain: sign,
        };
        Self {
            units: vec![unit(1.0), unit(-1.0)],
            bias: 0.0,
        }
    }

    pub fn logits(&self, features: &[f32], cells: usize) -> Vec<f32> {
        let mut logits = vec![self.bias; cells];
        for unit in &self.units {
            let sums = weigh_cells(&unit.weights, unit.bias, features, cells);
            (logits.iter_mut().zip(sums)).for_each(|(it, sum)| *it += unit.gain * sum.max(0.0));
        }
        logits
    }

    pub(crate) fn is_sound(&self, channels: usize) -> bool {
        self.bias.is_finite()
            && !self.units.is_empty()
            && (self.units.iter())
                .all(|it| holds(&it.weights, channels) && holds(&[it.bias, it.gain], 2))
    }
}

/// The inputs that a model learned from, as the mean and main directions of their profiles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownInputs {
    pub mean: Vec<f32>,
    /// Each channel's spread, scaled so that a typical known input has a strangeness of 1.
    pub spread: Vec<f32>,
    /// Orthonormal.
    pub directions: Vec<Vec<f32>>,
}

impl KnownInputs {
    /// What a picture holds, wherever it lies. The root keeps rare channels from dominating.
    pub fn profile(features: &[f32], cells: usize) -> Vec<f32> {
        (features.chunks_exact(cells))
            .map(|channel| (channel.iter().sum::<f32>() / cells as f32).max(0.0).sqrt())
            .collect()
    }

    /// How much of a profile the known inputs' directions leave unexplained.
    pub fn strangeness(&self, profile: &[f32]) -> f32 {
        let offset: Vec<f32> = (profile.iter().zip(&self.mean).zip(&self.spread))
            .map(|((value, mean), spread)| (value - mean) / spread)
            .collect();
        let along = |other: &[f32]| -> f32 { offset.iter().zip(other).map(|(a, b)| a * b).sum() };
        let explained: f32 = self.directions.iter().map(|it| along(it).powi(2)).sum();
        ((along(&offset) - explained).abs() / offset.len() as f32).sqrt()
    }

    pub(crate) fn is_sound(&self, channels: usize) -> bool {
        let mut rows = [&self.mean, &self.spread]
            .into_iter()
            .chain(&self.directions);
        rows.all(|row| holds(row, channels)) && self.spread.iter().all(|&it| it > 0.0)
    }
}

/// Platt scaling: a logistic curve from a score to a probability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub slope: f32,
    pub intercept: f32,
}

impl Calibration {
    pub fn probability(&self, score: f32) -> f32 {
        sigmoid(self.slope * score + self.intercept)
    }

    /// Undoes [`Self::probability`].
    pub fn score(&self, probability: f32) -> f32 {
        ((probability / (1.0 - probability)).ln() - self.intercept) / self.slope
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.slope > 0.0 && holds(&[self.slope, self.intercept], 2)
    }
}

pub(crate) fn holds(values: &[f32], len: usize) -> bool {
    values.len() == len && values.iter().all(|it| it.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pooling_matches_scipy_and_skips_unweighted_cells() {
        // scipy.special.logsumexp([-2, 0, 5], b=[0.4, 0.4, 0.2])
        let pooled = pool_odds(&[-2.0, 0.0, 5.0, 900.0], &[1.0, 1.0, 0.5, 0.0]);
        assert!((pooled - 3.405_746).abs() < 1e-5, "{pooled}");
    }

    #[test]
    fn a_head_rectifies_each_unit() {
        let unit = |weights: [f32; 2], gain| HiddenUnit {
            weights: weights.to_vec(),
            bias: -1.0,
            gain,
        };
        let units = vec![unit([1.0, 0.0], 2.0), unit([0.0, 1.0], -1.0)];
        let head = CellHead { units, bias: 0.5 };
        assert_eq!(head.logits(&[3.0, 0.0, 0.0, 4.0], 2), [4.5, -2.5]);
    }
}
