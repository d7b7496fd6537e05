//! Teaches a model from a clinic's labelled photos. docs/teach.md explains it.
//!
//! A driver opens a [`Lesson`] on the files' paths, hands it a sample of each photo, shows its
//! [`Review`], and fits.

pub mod card;
pub mod cause;
mod cohort;
mod folders;
pub mod folds;
pub mod follow_up;
mod intake;
mod labels;
pub mod lesion;
mod likeness;
pub mod linear;
pub mod own;
mod review;
mod sheet;
mod split;
#[cfg(test)]
mod tests;
mod visits;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use kerascreen_screen::Refusal;
use kerascreen_screen::follow_up::model::Encode;
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::sample::Sample;
use serde::Deserialize;

use crate::evaluation::Outcome;
pub use cohort::{Cohort, Photo};
pub use intake::{Entry, Layout, MAX_PHOTOS, PatientSource, Skipped, tables_among};
use intake::{Intake, bad_input};
pub use labels::{LabelNote, PhotoTask};
use likeness::Likeness;
pub use review::Review;

/// What the user may decide. None of it makes a photo be read again.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
#[serde(default, rename_all = "camelCase")]
pub struct Choices {
    /// A class for a label, or null to leave it out. Labels not named here keep the guess.
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string | null>"))]
    pub mapping: BTreeMap<String, Option<String>>,
    pub title: Option<String>,
    /// Whose data it is, and under what terms. It goes on the card.
    pub source: Option<String>,
    pub seed: u32,
    /// For keratoconus: the network of all ten values, and not the paper's four.
    pub all_values: bool,
}

pub struct Taught {
    pub pack: Pack,
    pub outcome: Outcome,
}

/// An [`Encode`] that a lesson can keep.
pub type Encoder = Box<dyn Fn(&str, &[f32], usize) -> Result<Vec<f32>, Refusal>>;

pub struct Lesson {
    task: PhotoTask,
    paths: Vec<String>,
    intake: Intake,
    /// By file.
    samples: BTreeMap<usize, Result<Sample, Refusal>>,
    /// Of the entries, worked out when first needed.
    likeness: OnceCell<Likeness>,
    encoder: Option<Encoder>,
}

impl Lesson {
    /// `tables` holds the bytes of each file that [`tables_among`] names.
    pub fn new(
        task: PhotoTask,
        paths: Vec<String>,
        tables: &[(usize, Vec<u8>)],
    ) -> Result<Self, Refusal> {
        Ok(Self {
            task,
            intake: Intake::new(&paths, tables)?,
            paths,
            samples: BTreeMap::new(),
            likeness: OnceCell::new(),
            encoder: None,
        })
    }

    /// The photos that still need a sample. Those with a label that is left out are among them,
    /// so that the mapping can change afterwards.
    pub fn unread(&self) -> Vec<usize> {
        let files: BTreeSet<usize> = self.intake.entries.iter().map(|it| it.file).collect();
        (files
            .into_iter()
            .filter(|it| !self.samples.contains_key(it)))
        .collect()
    }

    pub fn add(&mut self, file: usize, sample: Result<Sample, Refusal>) {
        self.samples.insert(file, sample);
        self.likeness.take();
    }

    /// A follow-up lesson needs one before it is fitted.
    pub fn use_encoder(&mut self, encoder: Encoder) {
        self.encoder = Some(encoder);
    }

    pub fn encoder(&self) -> Result<Encode<'_>, Refusal> {
        (self.encoder.as_deref())
            .ok_or_else(|| bad_input("A follow-up model needs the text encoder."))
    }

    /// `gate` is the lesion pack that the samples were taken with. `progress` hears the share done.
    pub fn fit(
        &self,
        choices: &Choices,
        gate: &Pack,
        progress: &dyn Fn(f32),
    ) -> Result<Taught, Refusal> {
        let cohort = self.cohort(choices)?;
        cohort.check_size()?;
        match self.task {
            PhotoTask::Lesion => lesion::fit(&cohort, gate, progress),
            PhotoTask::Cause => cause::fit(&cohort, gate, progress),
            PhotoTask::FollowUp => follow_up::teach(cohort, gate, self.encoder()?, progress),
        }
    }

    fn sample(&self, entry: &Entry) -> Option<&Sample> {
        self.samples.get(&entry.file)?.as_ref().ok()
    }

    fn likeness(&self) -> &Likeness {
        self.likeness.get_or_init(|| {
            let thumbnail = |entry| Some(&self.sample(entry)?.thumbnail[..]);
            likeness::find(
                &self
                    .intake
                    .entries
                    .iter()
                    .map(thumbnail)
                    .collect::<Vec<_>>(),
            )
        })
    }
}
