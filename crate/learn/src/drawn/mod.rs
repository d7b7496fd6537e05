//! Drawings of eyes with a lesion planted at a known place. They test teaching and feed the
//! demonstrations, and say nothing about real disease.

pub mod cause;
mod eye;
pub mod follow_up;

use kerascreen_screen::Refusal;
use kerascreen_screen::pack::Pack;

pub use eye::{Eye, Lesion, PATTERNS, Pattern, Shot};

/// Runs one of the lesion pack's networks.
pub type Run<'a> = dyn Fn(usize, &[f32]) -> Result<Vec<Vec<f32>>, Refusal> + Sync + 'a;

/// What a demonstration's card gives as its source.
pub const SOURCE: &str = "KeraScreen's own drawings. No patient's photo was used.";

/// Marks a pack that learned from drawings, and makes it refuse every input but those with these ids.
pub fn watermark(mut pack: Pack, name: &str, examples: Vec<String>) -> Pack {
    pack.demonstration = Some(examples);
    pack.evidence.pack = format!("demonstration-{name}");
    pack.evidence.line =
        "Demonstration: taught on drawings, so its numbers say nothing about real \
                          eyes."
            .into();
    pack.card.summary = format!(
        "{} It reads only its own examples. Every photo and patient below is a drawing.",
        pack.evidence.line
    );
    pack
}
