//! One patient's inputs, and the file that keeps them between visits.

mod file;

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use kerascreen_formats::video::series_of;
use serde::{Deserialize, Serialize};

pub use self::file::{FORMAT_VERSION, MAX_CASE_BYTES, OpenedCase, open, save};
use crate::corvis::worklist::{Identity, identify};
use crate::corvis::{Field, History, Scale};
use crate::exam::Eye;
use crate::summary::Case;

/// What stands for a patient's name in the name of an exam.
pub(crate) const ALIAS: &str = "Unnamed_";

/// Names a file for as long as it is part of the case, through any number of saves.
#[cfg_attr(feature = "typescript", tsify::declare)]
pub type FileId = u32;

/// Everything that was entered or brought, and nothing that is derived from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
#[serde(rename_all = "camelCase")]
pub struct PatientCase {
    /// What the clinician or the host calls the patient. It may be empty.
    pub reference: String,
    pub work_ups: Vec<WorkUp>,
    /// Newest first.
    pub photos: Vec<CasePhoto>,
    pub exams: Vec<CaseExam>,
    pub files: Vec<CaseFileName>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WorkUp {
    pub entered: Case,
    /// The one of the case's `photos` that the prompts take account of.
    pub photo: Option<FileId>,
    pub first_photo: Option<FileId>,
    pub second_photo: Option<FileId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CasePhoto {
    pub file: FileId,
    pub eye: Option<Eye>,
}

/// A Corvis ST exam: its video or stills, or else the values that the device printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CaseExam {
    pub eye: Eye,
    pub name: String,
    pub files: Vec<FileId>,
    #[cfg_attr(
        feature = "typescript",
        tsify(type = "Partial<Record<Field, number | null>>")
    )]
    pub values: BTreeMap<Field, Option<f64>>,
    pub scale: Option<Scale>,
    pub history: History,
    pub simulated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CaseFileName {
    pub id: FileId,
    pub name: String,
}

impl PatientCase {
    pub fn name_of(&self, file: FileId) -> &str {
        (self.files.iter().find(|it| it.id == file)).map_or("", |it| &it.name)
    }

    /// Whether every file that is used is listed once, and no eye has two work-ups.
    fn is_sound(&self) -> bool {
        let in_work_ups =
            (self.work_ups.iter()).flat_map(|it| [it.photo, it.first_photo, it.second_photo]);
        let mut used = (in_work_ups.flatten())
            .chain(self.photos.iter().map(|it| it.file))
            .chain(self.exams.iter().flat_map(|it| it.files.iter().copied()));
        let listed: BTreeSet<FileId> = self.files.iter().map(|it| it.id).collect();
        let eyes: Vec<_> = self.work_ups.iter().map(|it| it.entered.eye).collect();
        let mut stated = (eyes.iter().flatten().copied())
            .chain(self.photos.iter().filter_map(|it| it.eye))
            .chain(self.exams.iter().map(|it| it.eye));
        listed.len() == self.files.len()
            && used.all(|id| listed.contains(&id))
            && stated.all(|eye| eye != Eye::Both)
            && match eyes[..] {
                [] | [_] => true,
                [one, other] => Eye::differ(one, other),
                _ => false,
            }
    }

    /// Keeps of each name only what a finding depends on: the order of stills, and what pairs exams.
    fn forget_names(&mut self) {
        let mut names = BTreeMap::new();
        let mut patients = Vec::new();
        for (number, exam) in (1..).zip(&mut self.exams) {
            exam.name = match identify(&exam.name) {
                Some(identity) => {
                    let patient = identity.patient.to_lowercase();
                    let known = patients.iter().position(|it| *it == patient);
                    let place = known.unwrap_or(patients.len());
                    patients.extend(known.is_none().then_some(patient));
                    let patient = format!("{ALIAS}{}", place + 1);
                    Identity {
                        patient,
                        ..identity
                    }
                    .file_stem()
                }
                None => format!("Exam {number}"),
            };
            names.extend(exam.files.iter().map(|&id| (id, number)));
        }
        let mut photos = 0;
        for file in &mut self.files {
            file.name = match names.get(&file.id) {
                Some(exam) => format!("exam-{exam}-{}", series_of(&file.name).1.unwrap_or(0)),
                None => {
                    photos += 1;
                    format!("Photo {photos}")
                }
            };
        }
    }

    /// Makes what was saved the first visit and, on a later day, today the second.
    fn resume(&mut self, saved_on: NaiveDate, today: NaiveDate) {
        let has_unstated = self.work_ups.iter().any(|it| it.entered.eye.is_none());
        for &CasePhoto { file, eye } in self.photos.iter().filter(|it| it.eye.is_some()) {
            if !has_unstated && self.work_ups.iter().all(|it| it.entered.eye != eye) {
                let entered = Case {
                    eye,
                    ..Case::default()
                };
                self.work_ups.push(WorkUp {
                    entered,
                    photo: Some(file),
                    ..WorkUp::default()
                });
            }
        }
        for work_up in &mut self.work_ups {
            let entered = &mut work_up.entered;
            let newest = self.photos.iter().find(|it| it.eye == entered.eye);
            if work_up.second_photo.is_none() {
                work_up.first_photo =
                    (work_up.first_photo.or(work_up.photo)).or(newest.map(|it| it.file));
            }
            let has_second_visit = work_up.second_photo.is_some()
                || entered.second_infiltrate_mm.is_some()
                || entered.second_defect_mm.is_some()
                || entered.second_hypopyon_mm.is_some();
            // Of two undated visits, neither is known to be the day of saving or today.
            if !has_second_visit {
                let first = entered.first_date.get_or_insert(saved_on.to_string());
                let is_later = first.parse().is_ok_and(|first: NaiveDate| first < today);
                entered.second_date = is_later.then(|| today.to_string());
            }
        }
    }
}
