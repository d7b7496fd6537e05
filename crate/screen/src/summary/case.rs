//! Everything that the clinician entered about one eye.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::cause::{self, Cause};
use crate::exam::{DAYS, Entry, Eye, MILLIMETRES, PERCENT, Scale, Sizes};
use crate::follow_up::{Organism, Visit};
use crate::medication::Corrections;
use crate::photo::Verdict;
use crate::signs::Signs;

/// Every field is optional, and one that is left out was not assessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Case {
    pub eye: Option<Eye>,
    pub same_day_signs: Vec<SameDaySign>,
    pub signs: Signs,
    pub local_fungal_percent: Option<Entry>,
    /// The lesion model's verdict on this eye's photo.
    pub photo: Option<Verdict>,

    /// The cause model's finding on this eye's photos. It counts only with `active_keratitis`.
    pub photo_cause: Option<Cause>,
    pub active_keratitis: Option<bool>,
    /// The two-visit model's finding. It counts only with `exclusions_confirmed`.
    pub follow_up_cause: Option<Cause>,
    /// The ulcer is not viral, amebic, mixed or perforated.
    pub exclusions_confirmed: Option<bool>,
    pub impression: Option<Impression>,

    pub days_since_onset: Option<Entry>,
    pub plant_injury: Option<bool>,
    pub contact_lenses: Option<bool>,
    pub water_exposure: Option<bool>,
    pub earlier_steroid: Option<bool>,
    pub traditional_remedy: Option<bool>,

    /// In any notation. It is recorded, and no rule reads it.
    pub acuity: Option<String>,
    pub infiltrate_mm: Option<Entry>,
    pub defect_mm: Option<Entry>,
    pub hypopyon_mm: Option<Entry>,
    /// 1+ or more in the anterior chamber.
    pub cells: Option<bool>,
    pub adjacent_lesions: Option<bool>,
    /// The infiltrate's edge is within 3 mm of the corneal centre.
    pub near_centre: Option<bool>,
    pub smear: Option<LabResult>,
    /// Or PCR.
    pub culture: Option<LabResult>,

    pub medication: Option<String>,
    pub corrections: Corrections,
    pub days_treated: Option<Entry>,
    /// As the clinician judges it.
    pub response: Option<Response>,

    /// As 2027-01-31.
    pub first_date: Option<String>,
    pub second_date: Option<String>,
    pub second_eye: Option<Eye>,
    pub second_infiltrate_mm: Option<Entry>,
    pub second_defect_mm: Option<Entry>,
    pub second_hypopyon_mm: Option<Entry>,
    pub same_photo: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum SameDaySign {
    Thinning,
    ScleralSpread,
    IntraocularSpread,
    OnlyEye,
    Child,
    Graft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum LabResult {
    Pending,
    Negative,
    Bacteria,
    Fungi,
    BacteriaAndFungi,
    Acanthamoeba,
    Herpes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Response {
    Improving,
    Unchanged,
    Worse,
}

/// The cause as the clinician judges it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Impression {
    Bacterial,
    Fungal,
    Viral,
    Amebic,
    NonInfectious,
    /// They went on to the model's answer without giving one.
    Skipped,
}

/// An entry that could not be read, and so counts as not assessed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Problem {
    #[cfg_attr(feature = "typescript", tsify(type = "keyof Case"))]
    pub field: &'static str,
    pub message: String,
}

/// The case's typed entries as numbers.
pub struct Numbers {
    pub visits: [Visit; 2],
    pub days_since_onset: Option<f64>,
    pub days_treated: Option<f64>,
    pub local_fungal_percent: Option<f64>,
}

impl Impression {
    pub fn class(self) -> Option<&'static str> {
        match self {
            Self::Bacterial => Some(cause::BACTERIAL),
            Self::Fungal => Some(cause::FUNGAL),
            Self::Viral => Some(cause::VIRAL),
            Self::Amebic => Some(cause::AMEBIC),
            Self::NonInfectious => Some(cause::NON_INFECTIOUS),
            Self::Skipped => None,
        }
    }
}

impl LabResult {
    pub fn organisms(self) -> &'static [Organism] {
        match self {
            Self::Pending | Self::Negative => &[],
            Self::Bacteria => &[Organism::Bacteria],
            Self::Fungi => &[Organism::Fungi],
            Self::BacteriaAndFungi => &[Organism::Bacteria, Organism::Fungi],
            Self::Acanthamoeba => &[Organism::Acanthamoeba],
            Self::Herpes => &[Organism::Herpes],
        }
    }
}

impl Case {
    /// Without the clinic's settings, and without what was derived from photos.
    pub fn entries(self) -> Self {
        Self {
            local_fungal_percent: None,
            photo: None,
            photo_cause: None,
            follow_up_cause: None,
            same_photo: false,
            ..self
        }
    }

    /// What the smear or the culture found.
    pub fn confirmed(&self) -> Vec<Organism> {
        let mut found = Vec::new();
        for organism in [self.smear, self.culture]
            .into_iter()
            .flatten()
            .flat_map(LabResult::organisms)
        {
            if !found.contains(organism) {
                found.push(*organism);
            }
        }
        found
    }

    pub(crate) fn numbers(&self) -> (Numbers, Vec<Problem>) {
        let mut read = Reading(Vec::new());
        let first = Visit {
            date: read.date("firstDate", &self.first_date),
            eye: self.eye,
            sizes: Sizes {
                infiltrate: read.number("infiltrateMm", &self.infiltrate_mm, &MILLIMETRES),
                defect: read.number("defectMm", &self.defect_mm, &MILLIMETRES),
                hypopyon: read.number("hypopyonMm", &self.hypopyon_mm, &MILLIMETRES),
            },
        };
        let second = Visit {
            date: read.date("secondDate", &self.second_date),
            eye: self.second_eye,
            sizes: Sizes {
                infiltrate: read.number(
                    "secondInfiltrateMm",
                    &self.second_infiltrate_mm,
                    &MILLIMETRES,
                ),
                defect: read.number("secondDefectMm", &self.second_defect_mm, &MILLIMETRES),
                hypopyon: read.number("secondHypopyonMm", &self.second_hypopyon_mm, &MILLIMETRES),
            },
        };
        let numbers = Numbers {
            visits: [first, second],
            days_since_onset: read.number("daysSinceOnset", &self.days_since_onset, &DAYS),
            days_treated: read.number("daysTreated", &self.days_treated, &DAYS),
            local_fungal_percent: read.number(
                "localFungalPercent",
                &self.local_fungal_percent,
                &PERCENT,
            ),
        };
        (numbers, read.0)
    }
}

struct Reading(Vec<Problem>);

impl Reading {
    fn number(&mut self, field: &'static str, entry: &Option<Entry>, scale: &Scale) -> Option<f64> {
        self.keep(field, entry.as_ref()?.read(scale))?
    }

    fn date(&mut self, field: &'static str, text: &Option<String>) -> Option<NaiveDate> {
        let text = text.as_ref().filter(|it| !it.is_empty())?;
        self.keep(
            field,
            text.parse()
                .map_err(|_| "Enter the date as year-month-day, such as 2027-01-31."),
        )
    }

    fn keep<T>(&mut self, field: &'static str, result: Result<T, &str>) -> Option<T> {
        result
            .map_err(|advice| {
                self.0.push(Problem {
                    field,
                    message: advice.into(),
                })
            })
            .ok()
    }
}
