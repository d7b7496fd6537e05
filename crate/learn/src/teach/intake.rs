//! Which files are photos to learn from, and what their paths or a table say of each.

use kerascreen_formats::is_litter;
use kerascreen_screen::{Refusal, RefusalCode};
use serde::Serialize;

use super::{folders, sheet};

pub const MAX_PHOTOS: usize = 50_000;

const TABLE_ENDINGS: [&str; 3] = ["csv", "tsv", "xlsx"];
/// Files that travel with photos. Anything else is tried as one, whatever its name.
const COMPANION_ENDINGS: [&str; 12] = [
    "txt", "md", "pdf", "json", "xml", "xmp", "doc", "docx", "xls", "ods", "zip", "kspack",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// An index into the paths.
    pub file: usize,
    pub label: String,
    /// Two entries are one patient's if this and `site` are the same.
    pub patient: Option<String>,
    pub site: String,
    /// By a table, or by a public set. A folder may be named after anyone.
    pub is_site_stated: bool,
    pub visit: Option<String>,
    pub medication: Option<String>,
    pub days: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Folders,
    Figshare,
    Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum PatientSource {
    Table,
    Folders,
    Names,
    None,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Skipped {
    pub file: usize,
    pub reason: String,
}

pub struct Intake {
    pub layout: Layout,
    pub patient_source: PatientSource,
    /// In order of path, so that the order in which files were listed changes nothing.
    pub entries: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    /// A message for each row of the table that has no photo.
    pub missing: Vec<String>,
}

/// A path in parts, whichever system wrote it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Located<'a> {
    pub folders: Vec<&'a str>,
    pub name: &'a str,
    pub file: usize,
}

impl<'a> Located<'a> {
    pub fn new(file: usize, path: &'a str) -> Self {
        let mut folders: Vec<&str> = (path.split(['/', '\\']))
            .filter(|it| !["", ".", ".."].contains(it))
            .collect();
        let name = folders.pop().unwrap_or_default();
        Self {
            folders,
            name,
            file,
        }
    }

    pub fn stem(&self) -> &'a str {
        self.name.rsplit_once('.').map_or(self.name, |it| it.0)
    }

    fn ends_as(&self, endings: &[&str]) -> bool {
        (self.name.rsplit_once('.'))
            .is_some_and(|(_, own)| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
    }
}

fn locate(paths: &[String]) -> impl Iterator<Item = Located<'_>> {
    (paths.iter().enumerate())
        .filter(|(_, path)| !is_litter(path))
        .map(|(file, path)| Located::new(file, path))
}

/// The files whose bytes [`Intake::new`] wants.
pub fn tables_among(paths: &[String]) -> Vec<usize> {
    (locate(paths).filter(|it| it.ends_as(&TABLE_ENDINGS)))
        .map(|it| it.file)
        .collect()
}

impl Intake {
    pub fn new(paths: &[String], tables: &[(usize, Vec<u8>)]) -> Result<Self, Refusal> {
        let (companions, mut photos): (Vec<_>, Vec<_>) = locate(paths)
            .filter(|it| !it.ends_as(&TABLE_ENDINGS))
            .partition(|it| it.ends_as(&COMPANION_ENDINGS));
        check_count(photos.len(), &companions)?;
        photos.sort_unstable();

        let mut intake = folders::read(&photos);
        if !tables.is_empty() {
            intake = sheet::read(paths, &photos, tables, intake)?;
        }
        if intake.entries.is_empty() {
            return Err(bad_input(
                "No photo has a label. Put the photos in a folder for each class and choose the \
                 folder that holds those, or add a table with the columns file and label.",
            ));
        }
        for companion in companions {
            let reason = if companion.ends_as(&["xls", "ods"]) {
                "This kind of spreadsheet is not read. If it holds the labels, save it as XLSX or CSV."
            } else {
                "This is not a photo."
            };
            intake.skip(companion.file, reason);
        }
        Ok(intake)
    }

    pub(super) fn skip(&mut self, file: usize, reason: impl Into<String>) {
        let reason = reason.into();
        self.skipped.push(Skipped { file, reason });
    }
}

fn check_count(photos: usize, companions: &[Located]) -> Result<(), Refusal> {
    if photos > MAX_PHOTOS {
        let message = format!(
            "There are {photos} photos, and Teach takes up to {MAX_PHOTOS}. Choose fewer, keeping \
             each patient's photos together."
        );
        return Err(Refusal::new(RefusalCode::TooLarge, message));
    }
    match photos {
        0 if companions.iter().any(|it| it.ends_as(&["zip"])) => Err(bad_input(
            "Unzip the archive first, and choose the folder that comes out.",
        )),
        0 => Err(crate::too_little_data(
            "There are no photos here. Choose the folder that holds them, with its table if it has \
             one.",
        )),
        _ => Ok(()),
    }
}

pub(super) fn bad_input(message: impl Into<String>) -> Refusal {
    Refusal::new(RefusalCode::BadInput, message)
}
