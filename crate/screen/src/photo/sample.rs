//! What teaching keeps of a photo, so that each is decoded once: its features in a few views,
//! and enough of its pixels to know it again.

use std::f32::consts::TAU;
use std::sync::Arc;

use kerascreen_formats::Picture;
use serde::{Deserialize, Serialize};

use super::analysis::read;
use super::cornea::centres;
use super::crop::{Crop, Reading};
use super::input::{input_tensor, interpolate, luminance};
use super::lesion::{CROP_NETWORK, Lesion};
use crate::Refusal;
use crate::model::{holds, pool};
use crate::pack::Pack;

/// The photo as it is, and then altered ones.
pub const VIEWS: usize = 2;
pub const THUMBNAIL_SIDE: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// Pooled features. The first is of the photo as it is, and only that one is ever scored.
    pub views: Vec<Vec<f32>>,
    /// The whole photo in RGB, [`THUMBNAIL_SIDE`] pixels square.
    #[serde(with = "serde_bytes")]
    pub thumbnail: Vec<u8>,
    /// What the lesion pack that served as the gate made of it.
    pub lesion: Lesion,
}

impl Sample {
    /// To pass between workers.
    pub fn to_bytes(&self) -> Vec<u8> {
        crate::pack::encode(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        ciborium::from_reader(bytes).map_err(|_| Refusal::wrong_numbers())
    }
}

/// A sample in the making. While there is an [`Self::input`], run the lesion pack's crop network
/// on it.
pub struct Sampling {
    sample: Sample,
    waiting: Vec<View>,
}

struct View {
    input: Vec<f32>,
    cell_weights: Vec<f32>,
}

/// DeepIK's augmentation: crop, rotation, flip, brightness and contrast.
struct Alteration {
    turn: f32,
    flip: f32,
    zoom: f32,
    shift: [f32; 2],
    brightness: f32,
    contrast: f32,
}

/// Takes a sample in one go, for callers whose networks answer at once.
pub fn take(
    gate: &Arc<Pack>,
    picture: Picture,
    seed: u64,
    run: impl Fn(usize, &[f32]) -> Result<Vec<Vec<f32>>, Refusal>,
) -> Result<Sample, Refusal> {
    let mut sampling = Sampling::begin(&read(gate, picture, &run)?, seed);
    while let Some(input) = sampling.input() {
        sampling.resume(&run(CROP_NETWORK, input)?)?;
    }
    Ok(sampling.sample)
}

impl Sampling {
    /// `seed` should follow from the file, so that every driver draws the same views.
    pub fn begin(reading: &Reading, seed: u64) -> Self {
        let thumbnail = reading.picture.resized(THUMBNAIL_SIDE, THUMBNAIL_SIDE);
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            sample: Sample {
                views: vec![reading.crop.pooled()],
                thumbnail: thumbnail.rgb().to_vec(),
                lesion: reading.finding.lesion,
            },
            waiting: (1..VIEWS)
                .map(|_| Alteration::draw(&mut random).view(&reading.crop))
                .collect(),
        }
    }

    pub fn input(&self) -> Option<&[f32]> {
        self.waiting.last().map(|view| &view.input[..])
    }

    pub fn resume(&mut self, outputs: &[Vec<f32>]) -> Result<(), Refusal> {
        let pooled = match (self.waiting.pop(), outputs) {
            (Some(view), [features]) => pool(features, &view.cell_weights),
            _ => Vec::new(),
        };
        if !holds(&pooled, self.sample.views[0].len()) {
            return Err(Refusal::wrong_numbers());
        }
        self.sample.views.push(pooled);
        Ok(())
    }

    /// It is whole once there is no input.
    pub fn sample(&self) -> &Sample {
        &self.sample
    }
}

impl Alteration {
    fn draw(random: &mut fastrand::Rng) -> Self {
        let mut within = |reach: f32| reach * (2.0 * random.f32() - 1.0);
        Self {
            // A hypopyon lies at the bottom, so the eye is only tilted.
            turn: within(TAU / 12.0),
            flip: within(1.0).signum(),
            zoom: within(0.1).exp(),
            shift: [within(0.04), within(0.04)],
            brightness: within(0.2).exp(),
            contrast: within(0.2).exp(),
        }
    }

    fn view(&self, crop: &Crop) -> View {
        let (sin, cos) = self.turn.sin_cos();
        let source = |[x, y]: [f32; 2]| {
            let (x, y) = (self.flip * self.zoom * (x - 0.5), self.zoom * (y - 0.5));
            [
                0.5 + self.shift[0] + x * cos - y * sin,
                0.5 + self.shift[1] + x * sin + y * cos,
            ]
        };
        let side = crop.pixels.len().isqrt();
        let grey = crop.pixels.iter().copied().map(luminance).sum::<f32>() / (side * side) as f32;
        let level =
            |it: f32| (self.brightness * (grey + self.contrast * (it - grey))).clamp(0.0, 1.0);
        let pixels: Vec<[f32; 3]> = centres(side)
            .map(|at| interpolate([side; 2], source(at), |index| crop.pixels[index]).map(level))
            .collect();
        View {
            input: input_tensor(&pixels),
            cell_weights: centres(crop.side)
                .map(|at| crop.cornea.weight(source(at)))
                .collect(),
        }
    }
}
