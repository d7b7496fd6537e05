//! The paper's decision tree and random forest, against which the logistic score is judged.
//!
//! A regression tree on 0 and 1 splits by Gini impurity, and its leaves are probabilities.

use kerascreen_screen::signs::Sign;
use smartcore::ensemble::random_forest_regressor::{
    RandomForestRegressor, RandomForestRegressorParameters,
};
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::tree::decision_tree_regressor::{
    DecisionTreeRegressor, DecisionTreeRegressorParameters,
};

use super::fitting::Course;

pub const DEPTH: u16 = 4;

/// The paper's thousand for a small table. Many rows steady a forest as many trees do.
pub fn trees(rows: usize) -> usize {
    (200_000 / rows).clamp(20, 1000)
}

impl Course<'_> {
    /// The tree's and the forest's probabilities for `test`, from `signs` in `training`.
    pub fn rivals(
        &self,
        signs: &[Sign],
        training: &[usize],
        test: &[usize],
    ) -> Option<[Vec<f32>; 2]> {
        let fungal: Vec<f64> = training
            .iter()
            .map(|&it| self.units[it].class as f64)
            .collect();
        if signs.is_empty() {
            let share = fungal.iter().sum::<f64>() / fungal.len() as f64;
            return Some([0, 1].map(|_| vec![share as f32; test.len()]));
        }
        let matrix = |rows: &[usize]| {
            let values = signs.iter().flat_map(|&sign| {
                rows.iter()
                    .map(move |&row| f64::from(self.eyes[row].has(sign)))
            });
            DenseMatrix::new(rows.len(), signs.len(), values.collect(), true).ok()
        };
        let (training, test) = (matrix(training)?, matrix(test)?);
        let tree = DecisionTreeRegressorParameters::default().with_max_depth(DEPTH);
        let forest = RandomForestRegressorParameters::default()
            .with_n_trees(trees(self.eyes.len()))
            .with_seed(self.seed);
        let scores = [
            DecisionTreeRegressor::fit(&training, &fungal, tree)
                .and_then(|it| it.predict(&test))
                .ok()?,
            RandomForestRegressor::fit(&training, &fungal, forest)
                .and_then(|it| it.predict(&test))
                .ok()?,
        ];
        Some(scores.map(|it| it.into_iter().map(|score| score as f32).collect()))
    }
}
