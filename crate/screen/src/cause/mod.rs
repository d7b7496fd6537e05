//! The cause of an active keratitis, from a pack that a clinic taught or installed.

mod finding;
mod model;

pub use finding::{Cause, Doubt, HeatMethod, Infection, UNSURE, answer, combine};
pub use model::{CauseModel, CropHead, Source, assess, assess_pooled, class_heat_maps};

pub const BACTERIAL: &str = "bacterial";
pub const FUNGAL: &str = "fungal";
pub const VIRAL: &str = "viral";
pub const AMEBIC: &str = "amebic";
pub const NON_INFECTIOUS: &str = "non-infectious";
/// Corneal disease of any other kind. Public sets have it, and it is not DeepIK's non-infectious
/// keratitis.
pub const OTHER: &str = "other";

pub const INFECTIONS: [&str; 4] = [BACTERIAL, FUNGAL, VIRAL, AMEBIC];
/// DeepIK's five.
pub const CAUSES: [&str; 5] = [BACTERIAL, FUNGAL, VIRAL, AMEBIC, NON_INFECTIOUS];
/// Every class that a cause pack may have.
pub const CLASSES: [&str; 6] = [BACTERIAL, FUNGAL, VIRAL, AMEBIC, NON_INFECTIOUS, OTHER];
