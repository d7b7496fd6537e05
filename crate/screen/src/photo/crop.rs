//! The cornea as the backbone saw it. Every model of a photo starts from this one pass.

use kerascreen_formats::Picture;

use super::cornea::{Ellipse, Region, centres};
use super::lesion::PhotoFinding;
use crate::model::pool;

/// A photo that passed the gate.
pub struct Reading {
    pub finding: PhotoFinding,
    pub crop: Crop,
    pub picture: Picture,
}

pub struct Crop {
    /// The part of the upright photo that it shows.
    pub window: Region,
    /// In fractions of `window`.
    pub cornea: Ellipse,
    /// A square, row by row.
    pub pixels: Vec<[f32; 3]>,
    /// Cells along each side of `features`.
    pub side: usize,
    /// Channel by channel, the photo's way round.
    pub features: Vec<f32>,
    /// Which network gave `features`, as [`crate::pack::Pack::crop_network`] names it.
    pub network: String,
}

impl Crop {
    /// How much each cell counts as cornea.
    pub fn weights(&self) -> Vec<f32> {
        centres(self.side)
            .map(|at| self.cornea.weight(at))
            .collect()
    }

    /// Each channel's mean over the cornea.
    pub fn pooled(&self) -> Vec<f32> {
        pool(&self.features, &self.weights())
    }
}
