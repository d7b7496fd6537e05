//! The medicine: what a photo must be like to be read, what is found in it, and the evidence
//! behind each finding. Nothing here does I/O or runs a network.

pub mod card;
pub mod case;
pub mod cause;
pub mod corvis;
pub mod exam;
pub mod figure;
pub mod follow_up;
pub mod library;
pub mod medication;
pub mod model;
pub mod own;
pub mod pack;
pub mod photo;
mod refusal;
pub mod report;
pub mod severity;
pub mod signs;
pub mod summary;

pub use card::Evidence;
pub use refusal::{Refusal, RefusalCode};
