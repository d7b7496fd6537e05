//! Fits the paper's network by back-propagation of squared error.

use kerascreen_screen::corvis::Field;
use kerascreen_screen::corvis::model::{Input, KeratoconusModel, Layer, Missed, Perceptron};

use super::{Eye, Stage};
use crate::random::Random;
use crate::stats::quantile;

pub const HIDDEN: [usize; 3] = [20, 20, 20];
/// The numbers of epochs among which a validation fold chooses.
pub const EPOCHS: [usize; 3] = [40, 80, 120];
/// The standard deviations of the offsets drawn for every eye in every epoch: in ms, as a share,
/// in µm, and as a share.
pub const OFFSETS: [f32; 4] = [0.5, 0.06, 10.0, 0.09];
/// The share of normal training eyes that the threshold leaves below it.
pub const SPECIFICITY: f64 = 0.9;
pub const DECAY: f32 = 0.002;

/// An epoch draws at most this many eyes, so that a large table takes no longer than a small one.
const EPOCH_EYES: usize = 640;
const BATCH: usize = 32;
const RATE: f32 = 0.25;
const MOMENTUM: f32 = 0.9;

/// The number of epochs with the least error on `validation`, and that model.
pub fn tune(
    training: &[&Eye],
    validation: &[&Eye],
    fields: &[Field],
    seed: u64,
    stream: usize,
) -> (usize, KeratoconusModel) {
    let error = |model: &KeratoconusModel| -> f32 {
        let miss = |eye: &&Eye| model.probability(&eye.values) - f32::from(eye.is_diseased());
        validation.iter().map(|it| miss(it).powi(2)).sum()
    };
    let candidates = EPOCHS.map(|epochs| {
        (
            epochs,
            train(training, fields, epochs, Random::new(seed, stream)),
        )
    });
    (candidates
        .into_iter()
        .min_by(|a, b| error(&a.1).total_cmp(&error(&b.1))))
    .expect("there are candidates")
}

pub fn train(
    eyes: &[&Eye],
    fields: &[Field],
    epochs: usize,
    mut random: Random,
) -> KeratoconusModel {
    let inputs: Vec<Input> = fields
        .iter()
        .enumerate()
        .map(|(index, &field)| summarise(eyes, index, field))
        .collect();
    let widths: Vec<usize> = [fields.len()]
        .into_iter()
        .chain(HIDDEN)
        .chain([1])
        .collect();
    let mut network = layers(&widths, |fan_in| {
        random.normal((fan_in as f32).sqrt().recip())
    });
    let mut velocity = layers(&widths, |_| 0.0);

    let mut order = eyes.to_vec();
    for epoch in 0..epochs {
        let rate = RATE * (1.0 - epoch as f32 / epochs as f32);
        random.shuffle(&mut order);
        for batch in order[..eyes.len().min(EPOCH_EYES)].chunks(BATCH) {
            let mut gradient = layers(&widths, |_| 0.0);
            for eye in batch {
                let values = offset(&eye.values, &mut random);
                let scaled = inputs
                    .iter()
                    .zip(values)
                    .map(|(input, value)| input.scaled(value));
                add_gradient(&network, scaled.collect(), eye.is_diseased(), &mut gradient);
            }
            for ((layer, velocity), gradient) in
                network.0.iter_mut().zip(&mut velocity.0).zip(&gradient.0)
            {
                descend(
                    &mut layer.weights,
                    &mut velocity.weights,
                    &gradient.weights,
                    DECAY,
                    rate,
                );
                descend(
                    &mut layer.biases,
                    &mut velocity.biases,
                    &gradient.biases,
                    0.0,
                    rate,
                );
            }
        }
    }

    let mut model = KeratoconusModel {
        inputs,
        network,
        threshold: 0.5,
        missed: Missed::default(),
    };
    let normal: Vec<f64> = eyes
        .iter()
        .filter(|it| !it.is_diseased())
        .map(|it| model.probability(&it.values).into())
        .collect();
    model.threshold = quantile(&normal, SPECIFICITY).expect("there are normal eyes") as f32;
    model
}

fn summarise(eyes: &[&Eye], index: usize, field: Field) -> Input {
    /// The interquartile range of a normal distribution, in standard deviations.
    const QUARTILES_APART: f32 = 1.349;

    let percentiles = |stage: Option<Stage>, share: f64| {
        let values: Vec<f64> = eyes
            .iter()
            .filter(|it| stage.is_none_or(|stage| it.stage == stage))
            .map(|it| it.values[index])
            .collect();
        // Rounded, so that a percentile is no one eye's value.
        let exact = quantile(&values, share).expect("every stage has eyes");
        format!("{exact:.2e}")
            .parse::<f32>()
            .expect("it was just printed")
    };
    let group = |stage| [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| percentiles(Some(stage), share));
    let [least, low, centre, high, most] =
        [0.005, 0.25, 0.5, 0.75, 0.995].map(|share| percentiles(None, share));
    Input {
        field,
        centre,
        spread: ((high - low) / QUARTILES_APART).max(0.01 * centre),
        normal: group(Stage::Normal),
        keratoconus: group(Stage::Keratoconus),
        known: [least, most],
    }
}

fn offset(values: &[f64], random: &mut Random) -> Vec<f64> {
    let [time, amplitude, thickness, radius] = OFFSETS.map(|it| f64::from(random.normal(it)));
    let mut values = values.to_vec();
    values[0] += time;
    values[1] *= 1.0 + amplitude;
    values[2] += thickness;
    values[3] *= 1.0 + radius;
    values
}

fn layers(widths: &[usize], mut weight: impl FnMut(usize) -> f32) -> Perceptron {
    let layer = |pair: &[usize]| Layer {
        weights: (0..pair[0] * pair[1]).map(|_| weight(pair[0])).collect(),
        biases: vec![0.0; pair[1]],
    };
    Perceptron(widths.windows(2).map(layer).collect())
}

/// Of half the squared error of one eye.
fn add_gradient(
    network: &Perceptron,
    input: Vec<f32>,
    is_diseased: bool,
    gradient: &mut Perceptron,
) {
    let activations = network.activations(input);
    let output = activations[network.0.len()][0];
    let mut errors = vec![(output - f32::from(is_diseased)) * output * (1.0 - output)];
    for ((layer, gradient), before) in network
        .0
        .iter()
        .zip(&mut gradient.0)
        .zip(&activations[..network.0.len()])
        .rev()
    {
        let mut earlier = vec![0.0; before.len()];
        for (unit, error) in errors.iter().enumerate() {
            gradient.biases[unit] += error;
            for (index, activation) in before.iter().enumerate() {
                gradient.weights[unit * before.len() + index] += error * activation;
                earlier[index] += error
                    * layer.weights[unit * before.len() + index]
                    * (1.0 - activation * activation);
            }
        }
        errors = earlier;
    }
}

fn descend(values: &mut [f32], velocities: &mut [f32], gradient: &[f32], decay: f32, rate: f32) {
    for ((value, velocity), slope) in values.iter_mut().zip(velocities).zip(gradient) {
        *velocity = MOMENTUM * *velocity + slope / BATCH as f32 + decay * *value;
        *value -= rate * *velocity;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (widths, input) = ([2, 3, 3, 1], vec![0.7, -1.2]);
        let mut random = Random::new(1, 0);
        let network = layers(&widths, |_| random.normal(0.8));
        let mut gradient = layers(&widths, |_| 0.0);
        add_gradient(&network, input.clone(), true, &mut gradient);
        for (depth, layer) in gradient.0.iter().enumerate() {
            for (index, slope) in layer.weights.iter().enumerate() {
                let loss = |change: f32| {
                    let mut moved = network.clone();
                    moved.0[depth].weights[index] += change;
                    (moved.activations(input.clone())[3][0] - 1.0).powi(2) / 2.0
                };
                assert!(((loss(0.01) - loss(-0.01)) / 0.02 - slope).abs() < 1e-4);
            }
        }
    }
}
