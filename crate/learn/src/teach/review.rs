//! What a lesson has found, for the user to check before anything is fitted.

use std::collections::BTreeMap;

use kerascreen_screen::{Refusal, RefusalCode};
use serde::Serialize;

use super::cohort::{Omission, shortfall};
use super::{Choices, LabelNote, Layout, Lesson, PatientSource, Skipped};

/// Files are given by their index among the lesson's paths.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub layout: Layout,
    /// What a label may be mapped to.
    pub classes: Vec<&'static str>,
    pub labels: Vec<LabelCount>,
    /// Of the photos that are usable, as far as is known.
    pub counts: Vec<ClassCount>,
    pub sites: Vec<SiteCount>,
    pub patient_source: PatientSource,
    pub patients: Vec<PatientFiles>,
    pub photos_without_patient: usize,
    pub unread: usize,
    pub skipped: Vec<Skipped>,
    /// A message for each row of the table that has no photo.
    pub missing: Vec<String>,
    pub refused: Vec<RefusedFile>,
    /// Copies of one picture. One of each set is used.
    pub duplicates: Vec<Vec<usize>>,
    /// Copies of one picture in different classes. None is used.
    pub conflicts: Vec<Vec<usize>>,
    /// All are used, as one patient's unless the table gives their patients.
    pub near_duplicates: Vec<Vec<usize>>,
    /// Why fitting would be refused.
    pub shortfall: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct LabelCount {
    pub label: String,
    pub photos: usize,
    pub class: Option<&'static str>,
    pub note: Option<LabelNote>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ClassCount {
    pub class: &'static str,
    pub photos: usize,
    pub patients: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SiteCount {
    pub name: String,
    pub photos: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PatientFiles {
    pub name: String,
    pub files: Vec<usize>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RefusedFile {
    pub file: usize,
    pub code: RefusalCode,
    pub message: String,
}

impl Lesson {
    pub fn review(&self, choices: &Choices) -> Result<Review, Refusal> {
        let (entries, selection) = (&self.intake.entries, self.select(choices)?);
        let (mut labels, mut sites) = (BTreeMap::new(), BTreeMap::new());
        let mut patients: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for entry in entries {
            *labels.entry(&entry.label).or_default() += 1;
            if !entry.site.is_empty() {
                *sites.entry(entry.site.clone()).or_default() += 1;
            }
            if let Some(patient) = &entry.patient {
                let name = format!("{}/{patient}", entry.site);
                let name = name.trim_start_matches('/').into();
                patients.entry(name).or_default().push(entry.file);
            }
        }
        let label_count = |(label, photos): (&String, usize)| {
            Ok(LabelCount {
                label: label.clone(),
                photos,
                class: self.class_of(label, choices)?,
                note: self.task.guess(label).err(),
            })
        };
        let class_count = |&class: &&'static str| {
            let (photos, patients) = selection.count(class);
            (photos > 0).then_some(ClassCount {
                class,
                photos,
                patients,
            })
        };
        let counts: Vec<_> = self.task.classes().iter().filter_map(class_count).collect();
        let omitted = |why| selection.fates.iter().filter(|it| **it == Err(why)).count();
        let files = |groups: &[Vec<usize>]| -> Vec<Vec<usize>> {
            let of_group = |group: &Vec<usize>| group.iter().map(|&it| entries[it].file).collect();
            groups.iter().map(of_group).collect()
        };

        Ok(Review {
            layout: self.intake.layout,
            classes: self.task.classes().into(),
            labels: (labels.into_iter().map(label_count)).collect::<Result<_, Refusal>>()?,
            shortfall: shortfall(
                counts.iter().map(|it| (it.class, it.patients)),
                omitted(Omission::Refused),
                omitted(Omission::Unmapped),
            )
            .or_else(|| self.pairing_fault(&selection)),
            counts,
            sites: (sites.into_iter())
                .map(|(name, photos)| SiteCount { name, photos })
                .collect(),
            patient_source: self.intake.patient_source,
            patients: (patients.into_iter())
                .map(|(name, files)| PatientFiles { name, files })
                .collect(),
            photos_without_patient: entries.iter().filter(|it| it.patient.is_none()).count(),
            unread: self.unread().len(),
            skipped: self.intake.skipped.clone(),
            missing: self.intake.missing.clone(),
            refused: self.refused(),
            duplicates: files(&self.likeness().copies),
            conflicts: files(&selection.conflicts),
            near_duplicates: files(&self.likeness().near),
        })
    }

    fn refused(&self) -> Vec<RefusedFile> {
        let refused = self.samples.iter().filter_map(|(&file, sample)| {
            let Refusal { code, message } = sample.as_ref().err()?.clone();
            Some(RefusedFile {
                file,
                code,
                message,
            })
        });
        refused.collect()
    }
}
