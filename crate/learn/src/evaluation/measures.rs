//! Single figures of merit.

use super::Prediction;
use crate::stats::Scored;

/// Counts by true class and then by answer, with "unsure" last.
pub struct Confusion(pub Vec<Vec<usize>>);

impl Confusion {
    pub fn new(classes: usize, answers: impl Iterator<Item = (usize, Option<usize>)>) -> Self {
        let mut counts = vec![vec![0; classes + 1]; classes];
        answers.for_each(|(truth, answer)| counts[truth][answer.unwrap_or(classes)] += 1);
        Self(counts)
    }

    /// How many of a class got an answer.
    fn answered_of(&self, class: usize) -> usize {
        self.0[class][..self.0.len()].iter().sum()
    }

    pub fn called(&self, class: usize) -> usize {
        self.0.iter().map(|row| row[class]).sum()
    }

    pub fn answered(&self) -> usize {
        self.sum(|class| self.called(class))
    }

    pub fn right(&self) -> usize {
        self.sum(|class| self.0[class][class])
    }

    /// The mean sensitivity of the classes that got any answer.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        mean((0..self.0.len()).filter_map(|it| ratio(self.0[it][it], self.answered_of(it))))
    }

    /// Cohen's, unweighted.
    pub fn kappa(&self) -> Option<f64> {
        let observed = ratio(self.right(), self.answered())?;
        let share = |count: usize| count as f64 / self.answered() as f64;
        let by_chance: f64 = (0..self.0.len())
            .map(|class| share(self.answered_of(class)) * share(self.called(class)))
            .sum();
        (by_chance < 1.0).then(|| (observed - by_chance) / (1.0 - by_chance))
    }

    /// DeepIK's penalty per answer: 2 for an infection called non-infectious, and 1 for any other
    /// error.
    pub fn weighted_error(&self, non_infectious: usize) -> Option<f64> {
        let missed = self.called(non_infectious) - self.0[non_infectious][non_infectious];
        ratio(self.answered() - self.right() + missed, self.answered())
    }

    fn sum(&self, count: impl Fn(usize) -> usize) -> usize {
        (0..self.0.len()).map(count).sum()
    }
}

/// The precision at each threshold, weighted by the recall that it adds.
pub fn average_precision(rows: &[Scored]) -> Option<f64> {
    let mut rows = rows.to_vec();
    rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let (mut found, mut called, mut sum) = (0, 0, 0.0);
    for tied in rows.chunk_by(|a, b| a.0 == b.0) {
        let gained = tied.iter().filter(|it| it.1).count();
        (found, called) = (found + gained, called + tied.len());
        sum += gained as f64 * found as f64 / called as f64;
    }
    (found > 0).then(|| sum / found as f64)
}

/// The mean squared error of one class's probability.
pub fn brier(rows: &[Scored]) -> Option<f64> {
    mean((rows.iter()).map(|&(score, truth)| (f64::from(score) - f64::from(truth)).powi(2)))
}

pub fn against_rest<'a>(
    rows: impl IntoIterator<Item = &'a Prediction>,
    class: usize,
) -> Vec<Scored> {
    rows.into_iter().map(|it| it.scored(class)).collect()
}

pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), it| (sum + it, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

pub fn ratio(count: usize, of: usize) -> Option<f64> {
    (of > 0).then(|| count as f64 / of as f64)
}
