//! A pack's findings on a lesson's photos, exactly as a clinician would get them.

use std::collections::BTreeMap;

use kerascreen_screen::Refusal;
use kerascreen_screen::cause::{self, Cause};
use kerascreen_screen::library::PackRole;
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::sample::Sample;
use kerascreen_screen::photo::{CROP_NETWORK, Lesion};
use serde::Deserialize;

use super::Tested;
use crate::evaluation::Outcome;
use crate::tables::bad_input;
use crate::teach::lesion::lesion_answer;
use crate::teach::{Choices, Cohort, Lesson, Photo, PhotoTask, card, follow_up};

/// By file, the findings on the photos that [`to_analyse`] names.
pub type Analysed = BTreeMap<usize, Result<PackFinding, Refusal>>;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum PackFinding {
    Lesion(Lesion),
    Cause(Box<Cause>),
}

/// None for a pack that reads a table.
pub fn photo_task(role: PackRole) -> Option<PhotoTask> {
    match role {
        PackRole::Lesion => Some(PhotoTask::Lesion),
        PackRole::Cause => Some(PhotoTask::Cause),
        PackRole::FollowUp => Some(PhotoTask::FollowUp),
        PackRole::Signs | PackRole::Keratoconus | PackRole::KeratoconusExtended => None,
    }
}

/// The files that the driver must analyse with the pack, because the samples that `gate` took do
/// not hold all that it reads.
pub fn to_analyse(pack: &Pack, gate: &Pack, cohort: &Cohort) -> Vec<usize> {
    let photos = cohort
        .photos
        .iter()
        .filter(|_| pack.role() != PackRole::FollowUp);
    (photos.filter(|it| from_sample(pack, gate, it.sample).is_none()))
        .map(|it| it.entry.file)
        .collect()
}

fn from_sample(pack: &Pack, gate: &Pack, sample: &Sample) -> Option<PackFinding> {
    if pack.role() == PackRole::Lesion {
        return (pack.task == gate.task).then_some(PackFinding::Lesion(sample.lesion));
    }
    let shares_features = pack.crop_network(0) == gate.crop_network(CROP_NETWORK);
    let cause = (shares_features && pack.demonstration.is_none())
        .then(|| cause::assess_pooled(pack, &sample.views[0]));
    Some(PackFinding::Cause(Box::new(cause?.ok()?)))
}

impl Tested {
    pub fn on_photos(
        pack: &Pack,
        gate: &Pack,
        lesson: &Lesson,
        choices: &Choices,
        analysed: &Analysed,
    ) -> Result<Self, Refusal> {
        let (mut cohort, has_visits) = (lesson.cohort(choices)?, pack.role() == PackRole::FollowUp);
        if has_visits {
            cohort = cohort.paired()?;
        }
        let mut data = card::counts(&cohort);
        let outcome = if has_visits {
            follow_up::assess(&cohort, pack, lesson.encoder()?)?
        } else {
            let finding = |photo: &Photo| match from_sample(pack, gate, photo.sample) {
                Some(finding) => Ok(finding),
                None => analysed[&photo.entry.file].clone(),
            };
            let findings: Vec<_> = cohort.photos.iter().map(finding).collect();
            outcome(pack, &cohort, &findings, &mut data.paragraphs)?
        };
        let tested = Self {
            outcome,
            role: pack.role(),
            name: pack.card.title.clone(),
            evidence: Some(pack.evidence.clone()),
            data,
        };
        tested.checked()
    }
}

/// From a finding or a refusal for each photo. What a reader of the card must know joins `notes`.
fn outcome(
    pack: &Pack,
    cohort: &Cohort,
    findings: &[Result<PackFinding, Refusal>],
    notes: &mut Vec<String>,
) -> Result<Outcome, Refusal> {
    if let Some(Err(refusal)) = findings
        .first()
        .filter(|_| findings.iter().all(Result::is_err))
    {
        return Err(refusal.clone());
    }
    let task = photo_task(pack.role()).ok_or_else(|| bad_input("This pack reads a table."))?;
    let is_known = |class: &str| task == PhotoTask::Lesion || pack.reports(class);
    let classes: Vec<&str> = (task.classes().iter().copied())
        .filter(|it| is_known(it) || cohort.classes.contains(it))
        .collect();
    let index = |name: &str| classes.iter().position(|it| *it == name);

    let mut unscored = 0;
    let predict = |(photo, finding): (usize, &Result<PackFinding, Refusal>)| {
        let (probabilities, answer) = match finding {
            Ok(PackFinding::Lesion(it)) => (
                vec![1.0 - it.probability, it.probability],
                lesion_answer(it.verdict),
            ),
            Ok(PackFinding::Cause(it)) if !it.probabilities.is_empty() => {
                let of = |class: &&str| it.probabilities.get(*class).copied().unwrap_or(0.0);
                (classes.iter().map(of).collect(), index(&it.verdict))
            }
            _ => {
                unscored += 1;
                let even = 1.0 / classes.iter().filter(|it| is_known(it)).count().max(1) as f32;
                (
                    classes
                        .iter()
                        .map(|it| even * f32::from(is_known(it)))
                        .collect(),
                    None,
                )
            }
        };
        let mut row = cohort.prediction(photo, probabilities);
        row.truth = index(cohort.classes[row.truth]).expect("the cohort's classes were kept");
        row.answer = answer;
        row
    };
    let mut outcome = cohort.outcome(findings.iter().enumerate().map(predict).collect());
    outcome.trial.classes = classes.iter().map(|&it| it.into()).collect();

    if unscored > 0 {
        notes.push(format!(
            "Photos that the pack refused or found unfamiliar: {unscored}. They count as \
                 unsure, with its classes equally likely."
        ));
    }
    notes.extend(classes.iter().filter(|it| !is_known(it)).map(|class| {
        format!("The pack cannot see \"{class}\", so any answer for such a photo is wrong.")
    }));
    Ok(outcome)
}
