//! From a photo to a finding: check it, find the cornea, and look for a lesion there.
//!
//! The caller runs the networks, so that the same steps serve a GPU, a worker and a command line.

mod analysis;
mod cornea;
mod crop;
mod gate;
mod input;
mod lesion;
mod quality;
pub mod sample;
mod survey;

pub use analysis::{Analysis, Step, analyze, read};
pub use cornea::{Ellipse, Region, centres};
pub use crop::{Crop, Reading};
pub use gate::Fault;
pub use input::{PREPROCESSING, colours, input_tensor, interpolate, luminance, mix};
pub use lesion::{
    CROP_NETWORK, HeatMap, Lesion, LesionModel, PhotoFinding, Pooling, Stage, Thresholds, Verdict,
};
pub use quality::{blurred, check_quality};
