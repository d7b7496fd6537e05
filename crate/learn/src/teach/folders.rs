//! Labels, sites and patients, as the names of folders and files imply them.

use std::collections::{BTreeMap, BTreeSet};

use super::intake::{Entry, Intake, Layout, Located, PatientSource};
use super::labels::{is_diagnosis, words};

/// Somebody's earlier split. Ours is made afresh, by patient.
const SPLIT_WORDS: [&str; 8] = [
    "train",
    "training",
    "test",
    "testing",
    "val",
    "valid",
    "validation",
    "dev",
];
const CAMERA_WORDS: [&str; 6] = ["img", "dsc", "dscn", "pxl", "photo", "screenshot"];
const PATIENT_WORDS: [&str; 8] = ["p", "pt", "pat", "patient", "case", "id", "mrn", "subject"];
const FIGSHARE_LABELS: [&str; 4] = ["BK", "FK", "HSK", "other_corneal_abnormalities"];

/// Groups larger than this on average are cameras, dates or batches, and no patients.
const MOST_PHOTOS_OF_A_PATIENT: usize = 30;

pub(super) fn read(photos: &[Located]) -> Intake {
    let depth = label_depth(photos);
    let below = |photo: &Located| depth.map_or(0, |it| photo.folders.len().saturating_sub(it + 1));
    let is_figshare = (photos.iter()).all(|photo| match photo.folders[..] {
        [.., label, "1" | "2" | "3"] => FIGSHARE_LABELS.contains(&label),
        _ => below(photo) == 0 && photo.folders.len() <= depth.unwrap_or(0),
    }) && photos.iter().any(|it| below(it) == 1);

    let mut intake = Intake {
        layout: if is_figshare {
            Layout::Figshare
        } else {
            Layout::Folders
        },
        patient_source: PatientSource::None,
        entries: Vec::new(),
        skipped: Vec::new(),
        missing: Vec::new(),
    };
    let (mut by_folder, mut by_name) = (Vec::new(), Vec::new());
    let shared = shared_depth(photos);
    for photo in photos {
        let Some(depth) = depth.filter(|&it| it < photo.folders.len()) else {
            intake.skip(photo.file, "It is not in a class's folder.");
            continue;
        };
        let label = photo.folders[depth];
        let sites = (photo.folders[shared.min(depth)..depth].iter())
            .filter(|it| !words(it).iter().any(|word| SPLIT_WORDS.contains(&&**word)));
        intake.entries.push(Entry {
            file: photo.file,
            label: label.into(),
            site: sites.copied().collect::<Vec<_>>().join("/"),
            is_site_stated: is_figshare,
            ..Entry::default()
        });
        // Numbers often start again in each class's folder.
        let folder = photo.folders.get(depth + 1).filter(|_| !is_figshare);
        by_folder.push(folder.map(|it| format!("{label}/{it}")));
        by_name.push(patient_in_name(photo).map(|it| format!("{label}/{it}")));
    }
    // Folders above the classes that each hold a photo or two are patients, and no sites.
    let above: Vec<_> = (intake.entries.iter())
        .map(|it| Some(it.site.clone()).filter(|it| !it.is_empty()))
        .collect();
    let is_patient_above = could_be_patients(&above) && count(&above) >= 20;
    if is_patient_above {
        intake.entries.iter_mut().for_each(|it| it.site.clear());
        by_folder = above;
    }
    intake.assign_patients(PatientSource::Folders, by_folder);
    intake.assign_patients(PatientSource::Names, by_name);
    intake
}

impl Intake {
    /// Takes `patients`, one for each entry, unless there are some already or these are implausible.
    pub(super) fn assign_patients(&mut self, source: PatientSource, patients: Vec<Option<String>>) {
        if self.patient_source == PatientSource::None && could_be_patients(&patients) {
            self.patient_source = source;
            (self.entries.iter_mut().zip(patients)).for_each(|(entry, it)| entry.patient = it);
        }
    }
}

fn count(patients: &[Option<String>]) -> usize {
    patients.iter().flatten().collect::<BTreeSet<_>>().len()
}

fn could_be_patients(patients: &[Option<String>]) -> bool {
    let named = patients.iter().flatten().count();
    2 * named > patients.len() && named <= MOST_PHOTOS_OF_A_PATIENT * count(patients)
}

/// How many leading folders every photo has in common.
fn shared_depth(photos: &[Located]) -> usize {
    let in_common = |photo: &Located| {
        let pairs = photo.folders.iter().zip(&photos[0].folders);
        pairs.take_while(|(a, b)| a == b).count()
    };
    photos.iter().map(in_common).min().unwrap_or(0)
}

/// The level of folders that most photos have a diagnosis at, else the first that varies.
fn label_depth(photos: &[Located]) -> Option<usize> {
    let mut levels: BTreeMap<usize, BTreeMap<&str, usize>> = BTreeMap::new();
    for (depth, &name) in photos.iter().flat_map(|it| it.folders.iter().enumerate()) {
        *levels.entry(depth).or_default().entry(name).or_default() += 1;
    }
    let merit = |(_, names): &(&usize, &BTreeMap<&str, usize>)| {
        let diagnosed = names.iter().filter(|(name, _)| is_diagnosis(name));
        let photos: usize = diagnosed.map(|(_, count)| count).sum();
        (names.len() > 1, photos)
    };
    // Reversed, because the last of equals wins.
    let (&depth, names) = levels.iter().rev().max_by_key(merit)?;
    (names.len() > 1 || names.keys().any(|it| is_diagnosis(it))).then_some(depth)
}

/// The name up to its first number, if more follows that number or a word marks it as a patient's.
/// A lone number, as in `ulcer-07.jpg`, counts photos.
pub(super) fn patient_in_name(photo: &Located) -> Option<String> {
    let words = words(photo.stem());
    let is_digit = |it: char| it.is_ascii_digit();
    let number = words.iter().position(|it| it.contains(is_digit))?;
    let mark = match words[number].split(is_digit).next() {
        Some("") => number.checked_sub(1).map_or("", |it| &words[it]),
        letters => letters.unwrap_or_default(),
    };
    let is_followed = number + 1 < words.len() && !CAMERA_WORDS.contains(&mark);
    (is_followed || PATIENT_WORDS.contains(&mark)).then(|| words[..=number].join(" "))
}
