//! A drawn set of two visits, and the demonstration pack that it teaches.

use std::sync::Arc;

use kerascreen_formats::table;
use kerascreen_screen::follow_up::model::{CLASSES, case_id};
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::sample::{self, Sample};
use kerascreen_screen::{Refusal, medication};
use rayon::prelude::*;

use super::cause::SIDE;
use super::{Eye, Lesion, Pattern, Run, SOURCE, Shot, watermark};
use crate::random::Random;
use crate::teach::{Choices, Encoder, Lesson, PhotoTask};

pub const TABLE: &str = "labels.csv";

const DEMONSTRATION_PATIENTS: u32 = 80;
const ANTIBACTERIALS: [&str; 4] = [
    "Moxifloxacin 0.5%",
    "Levofloxacin 1.5%",
    "Tobramycin 1.4%",
    "Cefazolin 5%",
];
const ANTIFUNGALS: [&str; 3] = ["Natamycin 5%", "Voriconazole 1%", "Amphotericin B 0.15%"];
const DIRECTIONS: [&str; 3] = ["hourly", "q2h", "qid"];

/// A fungal-looking ulcer that grew under an antibacterial, in a patient that no set has.
pub const EXAMPLE: Case = Case {
    patient: 1_000_000,
    signals: [true, true, false],
};

/// Where a set's label is planted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// A feathered edge, or a sharp one.
    Lesion,
    /// Growth, or shrinking.
    Change,
    /// An antifungal, or an antibacterial.
    Text,
}

#[derive(Clone, Copy)]
pub struct Case {
    pub patient: u32,
    /// Whether each [`Signal`] points to fungus.
    signals: [bool; 3],
}

impl Case {
    pub fn shows(self, signal: Signal) -> bool {
        self.signals[signal as usize]
    }

    /// `visit` is 0 or 1.
    pub fn draw(self, visit: usize, side: usize) -> Shot {
        let random = &mut self.random(0);
        let (radius, growth) = (random.between(0.28, 0.34), random.between(1.35, 1.5));
        let growth = if self.shows(Signal::Change) {
            growth
        } else {
            1.0 / growth
        };
        let lesion = Lesion {
            pattern: [Pattern::Disc, Pattern::Feathered][usize::from(self.shows(Signal::Lesion))],
            radius: radius * growth.powi(visit as i32),
        };
        Eye::new(self.patient).draw(Some(lesion), visit, side)
    }

    pub fn path(self, visit: usize) -> String {
        format!("drawn-{}-{}.png", self.patient, visit + 1)
    }

    pub fn medication(self) -> String {
        let random = &mut self.random(1);
        let drugs: &[&str] = if self.shows(Signal::Text) {
            &ANTIFUNGALS
        } else {
            &ANTIBACTERIALS
        };
        format!("{} drops {}", random.pick(drugs), random.pick(&DIRECTIONS))
    }

    pub fn days(self) -> u32 {
        self.random(2).pick(&[2, 3, 4, 5, 7])
    }

    fn random(self, stream: usize) -> Random {
        Random::new(self.patient.into(), 200 + stream)
    }
}

/// The three signals vary independently, so whichever gives the label, the others only distract.
pub fn set(patients: u32) -> Vec<Case> {
    let case = |patient: u32| Case {
        patient,
        signals: [0, 1, 2].map(|bit| patient >> bit & 1 == 1),
    };
    (0..patients).map(case).collect()
}

/// Each case's two visits, in the order of its table.
pub fn photos(cases: &[Case]) -> Vec<(Case, usize)> {
    cases.iter().flat_map(|&it| [(it, 0), (it, 1)]).collect()
}

pub fn labels(cases: &[Case], is_fungal: impl Fn(Case) -> bool) -> Vec<u8> {
    let header = ["file", "label", "patient", "visit", "medication", "days"].map(String::from);
    let rows = photos(cases).into_iter().map(|(case, visit)| {
        [
            case.path(visit),
            CLASSES[usize::from(is_fungal(case))].into(),
            case.patient.to_string(),
            (visit + 1).to_string(),
            case.medication(),
            case.days().to_string(),
        ]
    });
    table::write([header].into_iter().chain(rows).map(Vec::from)).into()
}

pub fn samples(cases: &[Case], gate: &Arc<Pack>, run: &Run) -> Vec<Result<Sample, Refusal>> {
    (photos(cases).into_par_iter().enumerate())
        .map(|(file, (case, visit))| {
            sample::take(gate, case.draw(visit, SIDE).picture, file as u64, run)
        })
        .collect()
}

/// A lesson with every drawing read, as a driver would read files.
pub fn lesson(
    cases: &[Case],
    samples: &[Result<Sample, Refusal>],
    is_fungal: impl Fn(Case) -> bool,
    encoder: Encoder,
) -> Result<Lesson, Refusal> {
    let paths = photos(cases)
        .into_iter()
        .map(|(case, visit)| case.path(visit));
    let tables = [(samples.len(), labels(cases, is_fungal))];
    let mut lesson = Lesson::new(
        PhotoTask::FollowUp,
        paths.chain([TABLE.into()]).collect(),
        &tables,
    )?;
    (samples.iter().enumerate()).for_each(|(file, sample)| lesson.add(file, sample.clone()));
    lesson.use_encoder(encoder);
    Ok(lesson)
}

pub fn demonstration(gate: &Arc<Pack>, run: &Run, encoder: Encoder) -> Result<Pack, Refusal> {
    // As in life, treatment often starts with an antibacterial whatever the cause.
    let case = |patient: u32| {
        let is_fungal = patient % 2 == 1;
        let signals = [is_fungal, is_fungal, is_fungal && patient.is_multiple_of(3)];
        Case { patient, signals }
    };
    let cases: Vec<Case> = (0..DEMONSTRATION_PATIENTS).map(case).collect();
    let choices = Choices {
        title: Some("Demonstration: bacterial or fungal, from two visits".into()),
        source: Some(SOURCE.into()),
        ..Choices::default()
    };
    let is_fungal = |case: Case| case.shows(Signal::Lesion);
    let lesson = lesson(&cases, &samples(&cases, gate, run), is_fungal, encoder)?;
    let pack = lesson.fit(&choices, gate, &|_| ())?.pack;

    let text = medication::parse(&EXAMPLE.medication(), &Default::default())?.normalised;
    let pictures = [0, 1].map(|visit| EXAMPLE.draw(visit, SIDE).picture);
    Ok(watermark(
        pack,
        "follow-up",
        vec![case_id(pictures.each_ref(), &text)],
    ))
}
