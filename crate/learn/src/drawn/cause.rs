//! A drawn set of the five causes, and the demonstration pack that it teaches.

use std::sync::Arc;

use kerascreen_screen::Refusal;
use kerascreen_screen::cause::CAUSES;
use kerascreen_screen::pack::{Pack, picture_id};
use kerascreen_screen::photo::sample;
use rayon::prelude::*;

use super::{Eye, Lesion, PATTERNS, Run, SOURCE, Shot, watermark};
use crate::random::Random;
use crate::teach::{Choices, Lesson, PhotoTask};

pub const SIDE: usize = 320;

const SHOTS: usize = 2;
const DEMONSTRATION_PATIENTS: u32 = 24;
/// The examples are of patients that no set has.
const FIRST_EXAMPLE_PATIENT: u32 = 1_000_000;

pub struct Drawing {
    pub path: String,
    /// An index into [`CAUSES`].
    pub class: usize,
    patient: u32,
    shot: usize,
}

impl Drawing {
    pub fn draw(&self, side: usize) -> Shot {
        let lesion = Lesion {
            pattern: PATTERNS[self.class],
            radius: Random::new(self.patient.into(), 100).between(0.28, 0.4),
        };
        Eye::new(self.patient).draw(Some(lesion), self.shot, side)
    }
}

/// A folder for each cause, and in it two photos of each of `patients`.
pub fn set(patients: u32) -> Vec<Drawing> {
    let shots = |patient: u32| {
        let class = patient as usize % CAUSES.len();
        (0..SHOTS).map(move |shot| Drawing {
            path: format!("{}/drawn-{patient}-{shot}.png", CAUSES[class]),
            class,
            patient,
            shot,
        })
    };
    (0..patients * CAUSES.len() as u32)
        .flat_map(shots)
        .collect()
}

/// One of each cause.
pub fn examples() -> Vec<Drawing> {
    let example = |(class, name)| Drawing {
        path: format!("cause-{name}.png"),
        class,
        patient: FIRST_EXAMPLE_PATIENT + class as u32,
        shot: 0,
    };
    CAUSES.into_iter().enumerate().map(example).collect()
}

/// A lesson with every drawing read, as a driver would read files.
pub fn lesson(drawings: &[Drawing], gate: &Arc<Pack>, run: &Run) -> Result<Lesson, Refusal> {
    let paths = drawings.iter().map(|it| it.path.clone()).collect();
    let mut lesson = Lesson::new(PhotoTask::Cause, paths, &[])?;
    let samples: Vec<_> = (drawings.par_iter().enumerate())
        .map(|(file, it)| sample::take(gate, it.draw(SIDE).picture, file as u64, run))
        .collect();
    (samples.into_iter().enumerate()).for_each(|(file, sample)| lesson.add(file, sample));
    Ok(lesson)
}

pub fn demonstration(gate: &Arc<Pack>, run: &Run) -> Result<Pack, Refusal> {
    let choices = Choices {
        title: Some("Demonstration: cause of keratitis".into()),
        source: Some(SOURCE.into()),
        ..Choices::default()
    };
    let taught = lesson(&set(DEMONSTRATION_PATIENTS), gate, run)?.fit(&choices, gate, &|_| ())?;
    let ids = examples()
        .into_iter()
        .map(|it| picture_id(&it.draw(SIDE).picture));
    Ok(watermark(taught.pack, "cause", ids.collect()))
}
