//! Fits and evaluates models: rows in, pack and card out. Nothing here does I/O, and every
//! random choice comes from a seed.
//!
//! [`lesion`] and [`keratoconus`] are the recipes of the built-in packs, and [`teach`] holds those
//! for a clinic's own photos. The other modules know no particular task.

pub mod augment;
pub mod calibration;
pub mod cell_head;
pub mod drawn;
pub mod evaluation;
pub mod keratoconus;
pub mod known_inputs;
pub mod lesion;
pub mod logistic;
mod minimise;
pub mod random;
pub mod signs;
pub mod softmax;
pub mod stats;
pub mod tables;
pub mod teach;
pub mod testing;
pub mod validation;
mod wording;

use kerascreen_screen::{Refusal, RefusalCode};

fn too_little_data(message: impl Into<String>) -> Refusal {
    Refusal::new(RefusalCode::TooLittleData, message)
}

/// Rounds to half precision, which a pack stores in three bytes instead of five.
fn compact(value: f32) -> f32 {
    half::f16::from_f32(value).to_f32()
}

/// Standard deviations with a floor, so that a nearly constant channel is not magnified.
fn spreads(variances: impl Iterator<Item = f32>) -> Vec<f32> {
    let deviations: Vec<f32> = variances.map(|it| it.max(0.0).sqrt()).collect();
    let floor = (0.1 * deviations.iter().sum::<f32>() / deviations.len() as f32).max(1e-3);
    deviations.iter().map(|it| it + floor).collect()
}
