//! The photos that a lesson will learn from, each with its class, patient and site.

use std::collections::{BTreeMap, BTreeSet};

use kerascreen_formats::table::folded;
use kerascreen_screen::Refusal;
use kerascreen_screen::photo::sample::Sample;

use super::folds::Unit;
use super::intake::bad_input;
use super::likeness::Groups;
use super::{Choices, Entry, Layout, Lesson, PatientSource};
use crate::evaluation::{MIN_PATIENTS, Outcome, Prediction, Trial};
use crate::too_little_data;

/// A class with fewer patients cannot be in every training set, so it is left out.
const LEAST_TO_FIT: usize = 3;

#[derive(Clone, Copy)]
pub struct Photo<'a> {
    pub entry: &'a Entry,
    pub path: &'a str,
    pub sample: &'a Sample,
}

pub struct Cohort<'a> {
    pub classes: Vec<&'static str>,
    /// As the card may name them.
    pub sites: Vec<String>,
    pub photos: Vec<Photo<'a>>,
    /// One for each photo.
    pub units: Vec<Unit>,
    pub choices: &'a Choices,
    pub layout: Layout,
    pub patient_source: PatientSource,
    /// How many photos are left out for each reason.
    pub left_out: BTreeMap<Omission, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Unmapped,
    Refused,
    Copy,
    Conflict,
    RareClass,
    Unpaired,
}

/// What becomes of each entry. Photos that are not read yet are taken to be usable.
pub(super) struct Selection {
    pub fates: Vec<Result<&'static str, Omission>>,
    /// For each entry, the first entry of its patient.
    pub patients: Vec<usize>,
    /// Copies of one picture with different classes.
    pub conflicts: Vec<Vec<usize>>,
}

impl Lesson {
    pub(super) fn class_of(
        &self,
        label: &str,
        choices: &Choices,
    ) -> Result<Option<&'static str>, Refusal> {
        let classes = self.task.classes();
        match choices.mapping.get(label) {
            None => Ok(self.task.guess(label).ok()),
            Some(None) => Ok(None),
            Some(Some(chosen)) => match classes.iter().find(|it| **it == chosen) {
                Some(class) => Ok(Some(class)),
                None => Err(bad_input(format!(
                    "\"{chosen}\" is not a class of this task. Use one of: {}.",
                    classes.join(", ")
                ))),
            },
        }
    }

    pub(super) fn select(&self, choices: &Choices) -> Result<Selection, Refusal> {
        let entries = &self.intake.entries;
        let labels: BTreeSet<&str> = entries.iter().map(|it| &*it.label).collect();
        if let Some(stray) = choices.mapping.keys().find(|it| !labels.contains(&***it)) {
            return Err(bad_input(format!(
                "No photo has the label \"{stray}\". Spell it as the review does."
            )));
        }
        let classes: BTreeMap<&str, _> = (labels.into_iter())
            .map(|label| Ok((label, self.class_of(label, choices)?)))
            .collect::<Result<_, Refusal>>()?;
        let fate = |entry: &Entry| match self.samples.get(&entry.file) {
            Some(Err(_)) => Err(Omission::Refused),
            _ => classes[&*entry.label].ok_or(Omission::Unmapped),
        };
        let mut fates: Vec<_> = entries.iter().map(fate).collect();

        let mut conflicts = Vec::new();
        for copies in &self.likeness().copies {
            let usable: Vec<usize> =
                (copies.iter().copied().filter(|&it| fates[it].is_ok())).collect();
            if usable.iter().any(|&it| fates[it] != fates[usable[0]]) {
                (usable.iter()).for_each(|&it| fates[it] = Err(Omission::Conflict));
                conflicts.push(usable);
            } else {
                (usable.iter().skip(1)).for_each(|&it| fates[it] = Err(Omission::Copy));
            }
        }
        Ok(Selection {
            fates,
            patients: self.patients(),
            conflicts,
        })
    }

    /// Photos are one patient's if their ids say so, or if they are the same picture. Near copies
    /// count too, unless a table gives both their patients.
    fn patients(&self) -> Vec<usize> {
        let entries = &self.intake.entries;
        let (mut groups, mut first_of) = (Groups::new(entries.len()), BTreeMap::new());
        for (index, entry) in entries.iter().enumerate() {
            if let Some(patient) = &entry.patient {
                let id = (folded(&entry.site), folded(patient));
                groups.join(*first_of.entry(id).or_insert(index), index);
            }
        }
        let is_stated = |&index: &usize| {
            self.intake.patient_source == PatientSource::Table && entries[index].patient.is_some()
        };
        let likeness = self.likeness();
        let near = likeness.near.iter().filter(|it| !it.iter().all(is_stated));
        for alike in likeness.copies.iter().chain(near) {
            alike.iter().for_each(|&it| groups.join(alike[0], it));
        }
        (0..entries.len()).map(|it| groups.first(it)).collect()
    }

    /// Every usable photo, however few.
    pub fn cohort<'a>(&'a self, choices: &'a Choices) -> Result<Cohort<'a>, Refusal> {
        if !self.unread().is_empty() {
            return Err(bad_input(
                "Some photos have not been read. Read them first.",
            ));
        }
        let (entries, selection) = (&self.intake.entries, self.select(choices)?);
        let classes: Vec<&str> = (self.task.classes().iter().copied())
            .filter(|class| selection.count(class).1 >= LEAST_TO_FIT)
            .collect();
        let mut cohort = Cohort {
            classes,
            sites: Vec::new(),
            photos: Vec::new(),
            units: Vec::new(),
            choices,
            layout: self.intake.layout,
            patient_source: self.intake.patient_source,
            left_out: BTreeMap::new(),
        };
        let mut site_numbers = BTreeMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let usable = selection.fates[index].and_then(|name| {
                let class = cohort.classes.iter().position(|it| *it == name);
                let sample = self.sample(entry).ok_or(Omission::Refused)?;
                Ok((class.ok_or(Omission::RareClass)?, sample))
            });
            let (class, sample) = match usable {
                Ok(usable) => usable,
                Err(omission) => {
                    *cohort.left_out.entry(omission).or_default() += 1;
                    continue;
                }
            };
            let patient = selection.patients[index];
            let first = &entries[patient];
            let site = *site_numbers.entry(folded(&first.site)).or_insert_with(|| {
                let unnamed = format!("Site {}", cohort.sites.len() + 1);
                let is_named = first.is_site_stated && !first.site.is_empty();
                (cohort.sites).push(if is_named {
                    first.site.clone()
                } else {
                    unnamed
                });
                cohort.sites.len() - 1
            });
            cohort.units.push(Unit {
                class,
                patient,
                site,
            });
            cohort.photos.push(Photo {
                entry,
                path: &self.paths[entry.file],
                sample,
            });
        }
        Ok(cohort)
    }
}

impl Selection {
    /// A class's usable photos, and its patients.
    pub fn count(&self, class: &str) -> (usize, usize) {
        let patients = (self.fates.iter().zip(&self.patients))
            .filter(|(fate, _)| fate.is_ok_and(|it| it == class))
            .map(|it| *it.1);
        let distinct: BTreeSet<usize> = patients.clone().collect();
        (patients.count(), distinct.len())
    }
}

impl Cohort<'_> {
    pub fn patients_of(&self, class: usize) -> usize {
        let of_class = self.units.iter().filter(|it| it.class == class);
        of_class.map(|it| it.patient).collect::<BTreeSet<_>>().len()
    }

    pub fn check_size(&self) -> Result<(), Refusal> {
        let counts = (0..self.classes.len()).map(|it| (self.classes[it], self.patients_of(it)));
        let refused = self.left_out.get(&Omission::Refused).copied();
        let unmapped = self.left_out.get(&Omission::Unmapped).copied();
        shortfall(counts, refused.unwrap_or(0), unmapped.unwrap_or(0))
            .map_or(Ok(()), |it| Err(too_little_data(it)))
    }

    /// Only these photos, in this order.
    pub(super) fn keeping(mut self, photos: &[usize], others: Omission) -> Self {
        if photos.len() < self.photos.len() {
            *self.left_out.entry(others).or_default() += self.photos.len() - photos.len();
        }
        self.units = photos.iter().map(|&it| self.units[it]).collect();
        self.photos = photos.iter().map(|&it| self.photos[it]).collect();
        self
    }

    pub fn views(&self) -> Vec<&[Vec<f32>]> {
        self.photos.iter().map(|it| &it.sample.views[..]).collect()
    }

    /// A photo's prediction, with no answer yet.
    pub fn prediction(&self, photo: usize, probabilities: Vec<f32>) -> Prediction {
        self.units[photo].prediction(probabilities)
    }

    /// From a prediction for each photo.
    pub fn outcome(&self, rows: Vec<Prediction>) -> Outcome {
        Outcome {
            trial: Trial {
                classes: self.classes.iter().map(|&it| it.into()).collect(),
                sites: self.sites.clone(),
                unit: crate::evaluation::Unit::Photos,
                rows,
            },
            names: self.photos.iter().map(|it| it.path.into()).collect(),
            features: self.views().iter().map(|it| it[0].clone()).collect(),
        }
    }
}

impl Unit {
    pub(super) fn prediction(self, probabilities: Vec<f32>) -> Prediction {
        Prediction {
            patient: self.patient,
            site: self.site,
            truth: self.class,
            probabilities,
            answer: None,
        }
    }
}

/// Says how much is needed, given each class's patients, unless there is enough.
pub(super) fn shortfall(
    patients: impl Iterator<Item = (&'static str, usize)>,
    refused: usize,
    unmapped: usize,
) -> Option<String> {
    let patients: Vec<_> = patients.filter(|it| it.1 > 0).collect();
    if patients.iter().filter(|it| it.1 >= MIN_PATIENTS).count() >= 2 {
        return None;
    }
    let mut message = format!(
        "Teaching needs two classes with at least {MIN_PATIENTS} patients each, and 50 or more \
         each to give a useful model."
    );
    for (class, count) in patients {
        message += &format!(" Patients in \"{class}\": {count}.");
    }
    if refused > 0 {
        message += &format!(" Photos that were refused: {refused}.");
    }
    if unmapped > 0 {
        message += &format!(" Photos whose label has no class: {unmapped}. Check the mapping.");
    }
    Some(message)
}
