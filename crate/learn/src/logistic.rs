//! Logistic regression with a ridge or a Lasso penalty, by Newton's method.

use nalgebra::{DMatrix, DVector, DVectorView};

const MAX_STEPS: usize = 100;
const SETTLED: f64 = 1e-8;

pub struct Row {
    pub features: Vec<f64>,
    pub positive: bool,
    pub weight: f64,
}

pub struct Logistic {
    pub coefficients: Vec<f64>,
    pub intercept: f64,
}

/// Minimises the weighted sum of log losses plus `penalty / 2` times the coefficients' squared
/// length. There is no minimum without both classes.
pub fn fit(rows: &[Row], penalty: f64) -> Option<Logistic> {
    let design = design(rows)?;
    let width = design.ncols() - 1;
    let penalties = DVector::from_fn(
        width + 1,
        |index, _| if index < width { penalty } else { 0.0 },
    );
    let mut solution = DVector::<f64>::zeros(width + 1);

    for _ in 0..MAX_STEPS {
        let (gradient, hessian) = slopes(rows, &design, &solution);
        let gradient = gradient + penalties.component_mul(&solution);
        let hessian = hessian + DMatrix::from_diagonal(&penalties);
        let step = hessian.cholesky()?.solve(&gradient);
        solution -= &step;
        if step.amax() < SETTLED {
            return Some(Logistic::from(&solution));
        }
    }
    None
}

/// glmnet's Lasso: the mean log loss plus `strength` times the absolute coefficients, each scaled
/// by its feature's standard deviation. Each Newton step is solved by coordinate descent.
pub fn lasso(rows: &[Row], strength: f64) -> Option<Logistic> {
    const NEAR_ENOUGH: f64 = 1e-6;
    const MAX_SWEEPS: usize = 200;

    let design = design(rows)?;
    let weights = DVector::from_iterator(rows.len(), rows.iter().map(|it| it.weight));
    let total = weights.sum();
    // The intercept's column is constant, so it has no penalty.
    let penalty = |column: DVectorView<f64>| {
        let centred = column.add_scalar(-column.dot(&weights) / total);
        strength * (centred.component_mul(&centred).dot(&weights) * total).sqrt()
    };
    let penalties: Vec<f64> = design.column_iter().map(penalty).collect();
    let (width, mut solution) = (design.ncols() - 1, DVector::zeros(design.ncols()));

    for _ in 0..MAX_STEPS {
        let (mut gradient, hessian) = slopes(rows, &design, &solution);
        let before = solution.clone();
        for _ in 0..MAX_SWEEPS {
            let mut largest: f64 = 0.0;
            for index in (0..=width).filter(|&it| it == width || penalties[it] > NEAR_ENOUGH) {
                let curvature = hessian[(index, index)];
                let pull = curvature * solution[index] - gradient[index];
                let value = pull.signum() * (pull.abs() - penalties[index]).max(0.0) / curvature;
                let change = value - std::mem::replace(&mut solution[index], value);
                gradient.axpy(change, &hessian.column(index), 1.0);
                largest = largest.max(change.abs());
            }
            if largest < NEAR_ENOUGH {
                break;
            }
        }
        if (before - &solution).iter().all(|it| it.abs() < NEAR_ENOUGH) {
            return Some(Logistic::from(&solution));
        }
    }
    None
}

/// The features, and a last column of ones.
fn design(rows: &[Row]) -> Option<DMatrix<f64>> {
    let width = rows.first()?.features.len();
    Some(DMatrix::from_fn(rows.len(), width + 1, |row, column| {
        rows[row].features.get(column).copied().unwrap_or(1.0)
    }))
}

/// The gradient and the Hessian of the weighted sum of log losses.
fn slopes(
    rows: &[Row],
    design: &DMatrix<f64>,
    solution: &DVector<f64>,
) -> (DVector<f64>, DMatrix<f64>) {
    let logits = design * solution;
    let (mut gradient, mut curved) = (DVector::zeros(solution.len()), design.transpose());
    for ((row, logit), mut column) in rows.iter().zip(&logits).zip(curved.column_iter_mut()) {
        let probability = 1.0 / (1.0 + (-logit).exp());
        gradient.axpy(
            row.weight * (probability - f64::from(row.positive)),
            &column,
            1.0,
        );
        column *= row.weight * probability * (1.0 - probability);
    }
    (gradient, curved * design)
}

impl Logistic {
    fn from(solution: &DVector<f64>) -> Self {
        let width = solution.len() - 1;
        Self {
            coefficients: solution.as_slice()[..width].to_vec(),
            intercept: solution[width],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::tests::{ROWS, assert_near};

    fn rows() -> Vec<Row> {
        let second = [1.0, 0.0, 0.0, 1.0, 2.0, 1.0, 0.0, 0.0, 2.0, 1.0];
        let weights = [1.0, 2.0, 1.0, 1.0, 1.0, 1.0, 3.0, 1.0, 1.0, 1.0];
        (ROWS.into_iter().zip(second).zip(weights))
            .map(|(((first, positive), second), weight)| Row {
                features: vec![first.into(), second],
                positive,
                weight,
            })
            .collect()
    }

    #[test]
    fn a_weighted_fit_matches_scikit_learn() {
        // LogisticRegression(C=2).fit(X, y, sample_weight)
        let fitted = fit(&rows(), 0.5).unwrap();
        assert_near(fitted.coefficients[0], 1.149_894, 1e-5);
        assert_near(fitted.coefficients[1], 0.361_133, 1e-5);
        assert_near(fitted.intercept, -1.225_465, 1e-5);
    }

    #[test]
    fn lasso_matches_scikit_learn_and_drops_a_weak_feature() {
        // LogisticRegression(l1_ratio=1, C=1 / (strength * weights.sum())) on X / its deviations
        let cases = [
            (0.02, [4.900_972, 0.117_322, -2.848_557]),
            (0.15, [2.023_323, 0.0, -1.396_259]),
        ];
        for (strength, [first, second, intercept]) in cases {
            let fitted = lasso(&rows(), strength).unwrap();
            assert_near(fitted.coefficients[0], first, 1e-4);
            assert_near(fitted.coefficients[1], second, second / 1e3);
            assert_near(fitted.intercept, intercept, 1e-4);
        }
    }

    #[test]
    fn one_class_has_no_fit() {
        assert!(fit(&rows()[..2], 0.5).is_none());
    }
}
