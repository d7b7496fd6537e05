//! Two visits of one eye: whether they can be compared, what changed, and what was treated.

pub mod model;
mod occlusion;

use chrono::NaiveDate;
use kerascreen_formats::Picture;
use serde::Serialize;

use self::model::FollowUpCause;
use crate::exam::{DAYS, Entry, Eye, Sizes};
use crate::medication::{self, Corrections, DrugClass, Medication};
use crate::{Refusal, RefusalCode};

pub const SAME_PHOTO: &str = "Both visits have the same photo. Replace one of them.";

const THUMBNAIL_SIDE: usize = 48;
/// In grey levels. Saving or scaling a photo again moves its thumbnail by less.
const SAME_PHOTO_WITHIN: f64 = 1.5;

/// Enough of a photo to know it again in another size or format.
pub struct Fingerprint(Picture);

impl Fingerprint {
    pub fn of(picture: &Picture) -> Self {
        Self(picture.resized(THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    }

    pub fn matches(&self, other: &Self) -> bool {
        let (own, other) = (self.0.rgb(), other.0.rgb());
        let total: u32 = own
            .iter()
            .zip(other)
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum();
        f64::from(total) < SAME_PHOTO_WITHIN * own.len() as f64
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Visit {
    pub date: Option<NaiveDate>,
    pub eye: Option<Eye>,
    pub sizes: Sizes,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct FollowUp {
    /// Bacterial against fungal. Only [`model::assess`] gives it, from a follow-up pack.
    pub cause: Option<FollowUpCause>,
    pub days: Option<f64>,
    /// The sizes that were recorded at both visits. Empty if the visits cannot be compared.
    pub changes: Vec<SizeChange>,
    pub coverage: Vec<Coverage>,
    pub mismatches: Vec<Mismatch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SizeChange {
    pub of: Measure,
    pub first_mm: f64,
    pub second_mm: f64,
    pub change_mm: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Infiltrate,
    Defect,
    Hypopyon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Organism {
    Bacteria,
    Fungi,
    Herpes,
    Acanthamoeba,
}

/// By class alone: it says nothing of dose, penetration or resistance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Coverage {
    pub organism: Organism,
    /// The current medicines for this eye. Empty where there is none.
    pub by: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Mismatch {
    pub kind: MismatchKind,
    pub message: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum MismatchKind {
    SamePhoto,
    ReversedDates,
    DifferentEyes,
}

/// The answer to two photos and the prescription between them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "typescript",
    derive(tsify::Tsify),
    tsify(missing_as_null, hashmap_as_object)
)]
pub struct FollowUpFinding {
    #[serde(flatten)]
    pub follow_up: FollowUp,
    pub medication: Medication,
}

impl Organism {
    pub fn treated_by(self) -> DrugClass {
        match self {
            Self::Bacteria => DrugClass::Antibacterial,
            Self::Fungi => DrugClass::Antifungal,
            Self::Herpes => DrugClass::Antiviral,
            Self::Acanthamoeba => DrugClass::Antiamoebic,
        }
    }
}

pub fn compare([first, second]: [Visit; 2], same_photo: bool, medication: &Medication) -> FollowUp {
    let days = (first.date.zip(second.date)).map(|(from, to)| (to - from).num_days() as f64);
    let (is_reversed, eyes_differ) = (
        days.is_some_and(|it| it < 0.0),
        Eye::differ(first.eye, second.eye),
    );
    let mismatches = [
        (same_photo, MismatchKind::SamePhoto, SAME_PHOTO),
        (
            is_reversed,
            MismatchKind::ReversedDates,
            "The second visit is dated before the first. Check the dates.",
        ),
        (
            eyes_differ,
            MismatchKind::DifferentEyes,
            "The visits are of different eyes, so they are not compared.",
        ),
    ];
    let is_comparable = !is_reversed && !eyes_differ;
    let sizes = [
        (
            Measure::Infiltrate,
            first.sizes.infiltrate,
            second.sizes.infiltrate,
        ),
        (Measure::Defect, first.sizes.defect, second.sizes.defect),
        (
            Measure::Hypopyon,
            first.sizes.hypopyon,
            second.sizes.hypopyon,
        ),
    ];
    let changes = sizes
        .into_iter()
        .filter(|_| is_comparable)
        .filter_map(|(of, from, to)| {
            let (first_mm, second_mm) = from.zip(to)?;
            let change_mm = ((second_mm - first_mm) * 100.0).round() / 100.0;
            Some(SizeChange {
                of,
                first_mm,
                second_mm,
                change_mm,
            })
        });
    let coverage = |organism: Organism| Coverage {
        organism,
        by: medication.current(organism.treated_by(), first.eye.or(second.eye)),
    };
    use Organism::{Acanthamoeba, Bacteria, Fungi, Herpes};
    FollowUp {
        cause: None,
        days: days.filter(|_| is_comparable),
        changes: changes.collect(),
        coverage: [Bacteria, Fungi, Herpes, Acanthamoeba].map(coverage).into(),
        mismatches: (mismatches.into_iter().filter(|it| it.0))
            .map(|(_, kind, message)| Mismatch { kind, message })
            .collect(),
    }
}

pub fn analyze(
    same_photo: bool,
    prescription: &str,
    days: f64,
    corrections: &Corrections,
) -> Result<FollowUpFinding, Refusal> {
    let days = Entry::Number(days).read(&DAYS).map_err(|advice| {
        let message = format!("The second visit must not come before the first. {advice}");
        Refusal::new(RefusalCode::BadInput, message)
    })?;
    let medication = medication::parse(prescription, corrections)?;
    let follow_up = FollowUp {
        days,
        ..compare(Default::default(), same_photo, &medication)
    };
    Ok(FollowUpFinding {
        follow_up,
        medication,
    })
}
