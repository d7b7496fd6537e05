//! Multinomial logistic regression on wide rows, and its calibration.

use kerascreen_screen::model::{LinearHead, softmax};

use crate::minimise::{add_scaled, minimise};
use crate::spreads;

/// Keeps the bias of a class finite when no row has it.
const BIAS_PENALTY: f32 = 1e-4;
/// A scale that would turn the model's order of classes round is never learned.
const LEAST_SCALE: f32 = 1e-3;

#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub features: &'a [f32],
    pub class: usize,
    pub weight: f32,
}

/// Fits at one ridge penalty after another, each from where the last ended. The penalty applies
/// to standardised features, and the heads take them as they come.
pub struct Path<'a> {
    examples: &'a [Example<'a>],
    mean: Vec<f32>,
    spread: Vec<f32>,
    /// For each class, its weights and then its bias.
    solution: Vec<f32>,
}

impl<'a> Path<'a> {
    pub fn new(examples: &'a [Example<'a>], classes: usize) -> Self {
        let (width, share) = (examples[0].features.len(), 1.0 / examples.len() as f32);
        let (mut mean, mut variance) = (vec![0.0; width], vec![0.0; width]);
        for example in examples {
            add_scaled(&mut mean, share, example.features);
        }
        for example in examples {
            for ((sum, value), mean) in variance.iter_mut().zip(example.features).zip(&mean) {
                *sum += share * (value - mean) * (value - mean);
            }
        }
        Self {
            examples,
            mean,
            spread: spreads(variance.into_iter()),
            solution: vec![0.0; classes * (width + 1)],
        }
    }

    /// Minimises the weighted mean log loss plus `penalty / 2` times the weights' squared length.
    pub fn fit(&mut self, penalty: f32, tolerance: f32) -> LinearHead {
        self.solution = minimise(self.solution.clone(), tolerance, |it| {
            self.loss(it, penalty)
        });
        self.head(&self.solution)
    }

    fn head(&self, solution: &[f32]) -> LinearHead {
        let unscaled = |class: &[f32]| {
            let weights: Vec<f32> = class.iter().zip(&self.spread).map(|(a, b)| a / b).collect();
            let centre: f32 = weights.iter().zip(&self.mean).map(|(a, b)| a * b).sum();
            (weights, class[self.mean.len()] - centre)
        };
        let classes = solution.chunks_exact(self.mean.len() + 1);
        let (weights, biases) = classes.map(unscaled).unzip();
        LinearHead { weights, biases }
    }

    fn loss(&self, solution: &[f32], penalty: f32) -> (f64, Vec<f32>) {
        let (head, width) = (self.head(solution), self.mean.len());
        let total: f32 = self.examples.iter().map(|it| it.weight).sum();
        let (mut loss, mut gradient) = (0.0, vec![0.0; solution.len()]);
        for example in self.examples {
            let mut errors = softmax(&head.logits(example.features));
            let share = example.weight / total;
            loss += f64::from(share) * surprise(errors[example.class]);
            errors[example.class] -= 1.0;
            for (slopes, error) in gradient.chunks_exact_mut(width + 1).zip(errors) {
                add_scaled(slopes, share * error, example.features);
                slopes[width] += share * error;
            }
        }
        let classes = gradient.chunks_exact_mut(width + 1);
        for (slopes, class) in classes.zip(solution.chunks_exact(width + 1)) {
            for index in 0..width {
                let centred = slopes[index] - self.mean[index] * slopes[width];
                slopes[index] = centred / self.spread[index] + penalty * class[index];
                loss += f64::from(0.5 * penalty * class[index] * class[index]);
            }
            slopes[width] += BIAS_PENALTY * class[width];
            loss += f64::from(0.5 * BIAS_PENALTY * class[width] * class[width]);
        }
        (loss, gradient)
    }
}

fn surprise(probability: f32) -> f64 {
    -f64::from(probability.max(f32::MIN_POSITIVE)).ln()
}

/// One scale for all logits, and a shift for each class, which undoes the class weights.
pub struct Scaling {
    scale: f32,
    shifts: Vec<f32>,
    /// The mean log loss that it reached.
    pub loss: f64,
}

impl Scaling {
    /// Each example's features are the logits from a fit that had not seen it. As in Platt's
    /// method the targets stop short of certainty, by as much as the sample's size leaves open.
    pub fn fit(examples: &[Example]) -> Self {
        let classes = examples[0].features.len();
        let total: f32 = examples.iter().map(|it| it.weight).sum();
        let doubt = 1.0 / (examples.len() + classes) as f32;
        // The shifts, then the scale.
        let loss = |solution: &[f32], scale: f32| {
            let (mut loss, mut gradient) = (0.0, vec![0.0; classes + 1]);
            for example in examples {
                let mut logits = solution[..classes].to_vec();
                add_scaled(&mut logits, scale, example.features);
                for (class, probability) in softmax(&logits).into_iter().enumerate() {
                    let is_true = f32::from(class == example.class);
                    let target = is_true * (1.0 - classes as f32 * doubt) + doubt;
                    let share = example.weight / total;
                    loss += f64::from(share * target) * surprise(probability);
                    gradient[class] += share * (probability - target);
                    gradient[classes] += share * (probability - target) * example.features[class];
                }
            }
            (loss, gradient)
        };
        let mut solution = minimise(vec![0.0; classes + 1], 1e-5, |it| loss(it, it[classes]));
        if solution[classes] < LEAST_SCALE {
            solution = minimise(vec![0.0; classes + 1], 1e-5, |it| {
                let (value, mut gradient) = loss(it, LEAST_SCALE);
                gradient[classes] = 0.0;
                (value, gradient)
            });
        }
        let scale = solution[classes].max(LEAST_SCALE);
        Self {
            scale,
            shifts: solution[..classes].to_vec(),
            loss: loss(&solution, scale).0,
        }
    }

    pub fn logits(&self, raw: &[f32]) -> Vec<f32> {
        let mut logits = self.shifts.clone();
        add_scaled(&mut logits, self.scale, raw);
        logits
    }

    pub fn folded_into(&self, mut head: LinearHead) -> LinearHead {
        (head.weights.iter_mut().flatten()).for_each(|it| *it *= self.scale);
        head.biases = self.logits(&head.biases);
        head
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::stats::tests::assert_near;

    #[test]
    fn a_weighted_fit_matches_scikit_learn() {
        let rows: Vec<[f32; 2]> = (0..30)
            .map(|it| {
                [
                    (it % 3) as f32 + (it % 7) as f32 / 3.0,
                    (it * it % 11) as f32,
                ]
            })
            .collect();
        let examples: Vec<_> = (rows.iter().enumerate())
            .map(|(index, features)| Example {
                features,
                class: index % 3,
                weight: [3.0, 5.0, 1.0][index % 3],
            })
            .collect();
        let head = Path::new(&examples, 3).fit(0.1, 1e-6);
        // LogisticRegression(C=1 / (0.1 * 90)) on the columns divided by their floored spreads.
        let expected = [0.266_186, 0.612_384, 0.121_430];
        for (actual, expected) in softmax(&head.logits(&[2.0, 4.0])).into_iter().zip(expected) {
            assert_near(actual.into(), expected, 1e-3);
        }
    }

    /// Two classes, one in ten of them the second, with true log odds of `2 x - ln 9`.
    fn scaling_of(score: impl Fn(f32) -> f32) -> Scaling {
        let mut random = Random::new(1, 0);
        let class = |index: usize| usize::from(index.is_multiple_of(10));
        let rows: Vec<[f32; 2]> = (0..20_000)
            .map(|index| [0.0, score(random.normal(1.0) + [-1.0, 1.0][class(index)])])
            .collect();
        let example = |index: usize| Example {
            features: &rows[index],
            class: class(index),
            weight: 1.0,
        };
        Scaling::fit(&(0..rows.len()).map(example).collect::<Vec<_>>())
    }

    #[test]
    fn scaling_undoes_overconfidence_and_class_weights() {
        let logits = scaling_of(|it| 8.0 * it + 3.0).logits(&[0.0, 11.0]);
        assert_near((logits[1] - logits[0]).into(), 2.0 - 9_f64.ln(), 0.08);
    }

    #[test]
    fn scores_that_point_the_wrong_way_leave_only_the_prevalence() {
        let logits = scaling_of(|it| -it).logits(&[0.0, 3.0]);
        assert_near(softmax(&logits)[1].into(), 0.1, 0.005);
    }
}
