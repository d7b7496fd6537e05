//! The paper's tenfold cross-validation: eight folds train, one validates and one tests.

use kerascreen_screen::corvis::model::KeratoconusModel;
use kerascreen_screen::corvis::{Basis, Field, KeratoconusVerdict};
use rayon::prelude::*;

use super::training::{train, tune};
use super::{Eye, Stage};
use crate::logistic::{self, Row};
use crate::random::Random;

pub const FOLDS: usize = 10;

/// Changes an eye's values, as a wrong scale would.
pub type Offset<'a> = &'a (dyn Fn(&mut [f64]) + Sync);

pub struct Crossed<'a> {
    pub eyes: &'a [Eye],
    fields: &'a [Field],
    seed: u64,
    folds: Vec<usize>,
    /// For each test fold, the epochs that its validation fold chose, and that model.
    models: Vec<(usize, KeratoconusModel)>,
}

impl<'a> Crossed<'a> {
    pub fn new(eyes: &'a [Eye], fields: &'a [Field], seed: u64) -> Self {
        let mut order: Vec<usize> = (0..eyes.len()).collect();
        Random::new(seed, 0).shuffle(&mut order);
        order.sort_by_key(|&it| eyes[it].stage);
        let mut folds = vec![0; eyes.len()];
        order
            .into_iter()
            .enumerate()
            .for_each(|(place, eye)| folds[eye] = place % FOLDS);

        let mut crossed = Self {
            eyes,
            fields,
            seed,
            folds,
            models: Vec::new(),
        };
        crossed.models = (0..FOLDS)
            .into_par_iter()
            .map(|test| crossed.tune(test))
            .collect();
        crossed
    }

    /// The median of the folds' choices.
    pub fn epochs(&self) -> usize {
        let mut chosen: Vec<usize> = self.models.iter().map(|it| it.0).collect();
        *chosen.select_nth_unstable(FOLDS / 2).1
    }

    pub fn fit_all(&self) -> KeratoconusModel {
        train(
            &self.within(|_| true),
            self.fields,
            self.epochs(),
            Random::new(self.seed, 1),
        )
    }

    /// Each eye's probability from the network that never saw it.
    pub fn scores(&self, offset: Offset) -> Vec<f32> {
        (0..self.eyes.len())
            .map(|eye| self.model_for(eye).probability(&self.values(eye, offset)))
            .collect()
    }

    /// How many eyes of a stage get `verdict` from the network that never saw them.
    pub fn count(
        &self,
        stage: Stage,
        basis: Basis,
        verdict: KeratoconusVerdict,
        offset: Offset,
    ) -> usize {
        let of_stage = (0..self.eyes.len()).filter(|&it| self.eyes[it].stage == stage);
        of_stage
            .filter(|&eye| {
                self.model_for(eye)
                    .verdict_on(&self.values(eye, offset), basis)
                    == verdict
            })
            .count()
    }

    /// Logistic regression on the same inputs and test folds. Having nothing to tune, it learns
    /// from all nine other folds.
    pub fn logistic_scores(&self) -> Option<Vec<f32>> {
        const PENALTY: f64 = 1.0;

        let features = |test: usize, eye: &Eye| -> Vec<f64> {
            let inputs = self.models[test].1.inputs.iter().zip(&eye.values);
            inputs
                .map(|(input, &value)| input.scaled(value).into())
                .collect()
        };
        let fit = |test: usize| {
            let row = |eye: &Eye| Row {
                features: features(test, eye),
                positive: eye.is_diseased(),
                weight: 1.0,
            };
            logistic::fit(
                &self
                    .within(|fold| fold != test)
                    .into_iter()
                    .map(row)
                    .collect::<Vec<_>>(),
                PENALTY,
            )
        };
        let fits: Vec<_> = (0..FOLDS).map(fit).collect::<Option<_>>()?;
        let score = |(eye, &test): (&Eye, &usize)| {
            let terms = fits[test]
                .coefficients
                .iter()
                .zip(features(test, eye))
                .map(|(a, b)| a * b);
            (fits[test].intercept + terms.sum::<f64>()) as f32
        };
        Some(self.eyes.iter().zip(&self.folds).map(score).collect())
    }

    fn tune(&self, test: usize) -> (usize, KeratoconusModel) {
        let validation = (test + 1) % FOLDS;
        let training = self.within(|fold| fold != test && fold != validation);
        let validation = self.within(|fold| fold == validation);
        tune(&training, &validation, self.fields, self.seed, 2 + test)
    }

    fn within(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<&'a Eye> {
        self.eyes
            .iter()
            .zip(&self.folds)
            .filter(|it| is_wanted(*it.1))
            .map(|it| it.0)
            .collect()
    }

    fn model_for(&self, eye: usize) -> &KeratoconusModel {
        &self.models[self.folds[eye]].1
    }

    fn values(&self, eye: usize, offset: Offset) -> Vec<f64> {
        let mut values = self.eyes[eye].values[..self.fields.len()].to_vec();
        offset(&mut values);
        values
    }
}
