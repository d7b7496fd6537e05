//! Shares a lesson's patients among training, validation and testing, for training elsewhere.

use std::collections::BTreeSet;
use std::path::Path;

use kerascreen_formats::table;
use kerascreen_screen::Refusal;

use super::folds::by_patient;
use super::{Choices, Lesson, PhotoTask};

/// One fold tests and one validates: near enough to DeepIK's 70, 15 and 15 in a hundred.
const FOLDS: usize = 7;
const COLUMNS: &str = "file label patient site medication visit days normalised";

pub struct Part {
    pub name: &'static str,
    /// Each file's index among the lesson's paths, and its new name, which names no patient.
    pub files: Vec<(usize, String)>,
    /// A CSV table that Teach reads, with each prescription as the model reads it too.
    pub table: String,
    /// Each class's patients.
    pub patients: Vec<(&'static str, usize)>,
}

impl Lesson {
    pub fn split(&self, choices: &Choices) -> Result<[Part; 3], Refusal> {
        let mut cohort = self.cohort(choices)?;
        cohort.check_size()?;
        let mut visits = vec![<[String; 3]>::default(); cohort.photos.len()];
        if self.task == PhotoTask::FollowUp {
            cohort = cohort.paired()?;
            let cases = cohort.prescriptions()?.into_iter().zip(cohort.intervals());
            visits = (cases.flat_map(|(prescription, days)| {
                let days = days.map(|it| it.to_string()).unwrap_or_default();
                ["1", "2"]
                    .map(|visit| [visit.into(), days.clone(), prescription.normalised.clone()])
            }))
            .collect();
        }
        let photos: Vec<usize> = (0..cohort.photos.len()).collect();
        let folds = by_patient(&cohort.units, &photos, FOLDS, choices.seed.into()).folds;

        let part = |(name, photos): (&'static str, Vec<usize>)| {
            let mut rows = vec![COLUMNS.split(' ').map(String::from).collect()];
            let mut files = Vec::new();
            for &index in &photos {
                let (photo, unit) = (&cohort.photos[index], cohort.units[index]);
                let ending = Path::new(photo.path).extension().unwrap_or_default();
                let file = format!("{index:05}.{}", ending.display());
                // An id is not made up where there was none, so the card can still warn of that.
                let patient = photo
                    .entry
                    .patient
                    .as_ref()
                    .map(|_| unit.patient.to_string());
                let cells = [
                    file.clone(),
                    cohort.classes[unit.class].into(),
                    patient.unwrap_or_default(),
                    format!("Site {}", unit.site + 1),
                    photo.entry.medication.clone().unwrap_or_default(),
                ];
                rows.push([&cells[..], &visits[index]].concat());
                files.push((photo.entry.file, file));
            }
            let patients = |(class, &name)| {
                let of_class = photos
                    .iter()
                    .map(|&it| cohort.units[it])
                    .filter(|it| it.class == class);
                (
                    name,
                    BTreeSet::from_iter(of_class.map(|it| it.patient)).len(),
                )
            };
            Part {
                name,
                files,
                table: table::write(rows),
                patients: cohort.classes.iter().enumerate().map(patients).collect(),
            }
        };
        let parts = [
            ("train", folds[2..].concat()),
            ("validation", folds[1].clone()),
            ("test", folds[0].clone()),
        ];
        Ok(parts.map(part))
    }
}
