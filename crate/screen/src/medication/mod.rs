//! Reads prescriptions as they are typed in the US, the UK, India and China.
//!
//! The text is cut into tokens (`lexer`), numbers become strengths and frequencies (`quantity`),
//! instructions find their medicine (`scope`), and sentences become items (`phrase`, `reader`).
//! Every step looks a bounded distance, so time grows with the length of the text and no faster.

mod item;
mod lexer;
mod lexicon;
mod phrase;
mod quantity;
mod reader;
mod scope;
mod spelling;
mod token;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::item::{ItemCorrection, MedicationItem, Question, Spelling, Status};
use crate::exam::Eye;
use crate::{Evidence, Refusal, RefusalCode};

pub const MAX_TEXT_BYTES: usize = 500_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Medication {
    /// What is being given, or was until it was stopped.
    pub items: Vec<MedicationItem>,
    /// What is named but is not treatment: allergies, and what was avoided or only considered.
    pub excluded: Vec<MedicationItem>,
    pub unrecognised: Vec<String>,
    /// The current treatment of the infection in one fixed form, for the two-visit model.
    pub normalised: String,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Ingredient {
    /// The INN in lower case, or "unspecified steroid" and the like where only a class is named.
    pub name: &'static str,
    pub class: DrugClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum DrugClass {
    Antibacterial,
    Antifungal,
    Antiviral,
    Antiamoebic,
    Steroid,
    Anaesthetic,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Drops,
    Ointment,
    Gel,
    Tablet,
    Capsule,
    Injection,
    Cream,
    Spray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Route {
    /// On the eye.
    Topical,
    Oral,
    Intravenous,
    Intramuscular,
    Subconjunctival,
    Intrastromal,
    Intracameral,
    Intravitreal,
    /// On the skin, or in the nose, ear or lungs.
    Elsewhere,
}

/// What the clinician changed in the reading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
#[serde(default, rename_all = "camelCase")]
pub struct Corrections {
    /// By each item's `key`.
    pub items: BTreeMap<String, ItemCorrection>,
    /// Unrecognised text that they confirmed is no medicine.
    pub not_medicines: Vec<String>,
}

impl Form {
    fn route(self) -> Option<Route> {
        match self {
            Self::Drops | Self::Ointment | Self::Gel => Some(Route::Topical),
            Self::Tablet | Self::Capsule => Some(Route::Oral),
            Self::Cream | Self::Spray => Some(Route::Elsewhere),
            Self::Injection => None,
        }
    }
}

impl Route {
    fn is_ocular(self) -> bool {
        !matches!(
            self,
            Self::Oral | Self::Intravenous | Self::Intramuscular | Self::Elsewhere
        )
    }
}

pub fn parse(text: &str, corrections: &Corrections) -> Result<Medication, Refusal> {
    if text.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES / 1000;
        let message =
            format!("The medication text is over {limit} kB. Paste only the list of medicines.");
        return Err(Refusal::new(RefusalCode::TooLarge, message));
    }
    let text = lexer::clean(text);
    let reader = reader::read(&text);

    let mut repeats = BTreeMap::new();
    let all = reader.drafts.into_iter().map(|draft| {
        let mut item = MedicationItem::of(draft, &text);
        let repeat = repeats.entry(item.written.clone()).or_insert(0);
        *repeat += 1;
        item.key = format!("{repeat}:{}", item.written);
        if let Some(correction) = corrections.items.get(&item.key) {
            item.correct(correction);
        }
        item
    });
    let (items, excluded): (Vec<_>, _) = all.partition(|item| item.status.is_treatment());

    let mut seen: BTreeSet<&str> = corrections
        .not_medicines
        .iter()
        .map(String::as_str)
        .collect();
    let unread = reader.unread.into_iter().map(|span| &text[span]);
    Ok(Medication {
        normalised: normalised(&items),
        unrecognised: unread
            .filter(|it| seen.insert(it))
            .map(String::from)
            .collect(),
        items,
        excluded,
        evidence: Evidence {
            pack: "medication-reader".into(),
            version: "1".into(),
            line: "Read by fixed rules from a table of medicines, and not tested on real records. \
                   Check it against the prescription."
                .into(),
        },
    })
}

impl Medication {
    /// The current medicines of a class that can act on `eye`.
    pub fn current(&self, class: DrugClass, eye: Option<Eye>) -> Vec<&'static str> {
        names(
            self.items
                .iter()
                .filter(|it| !it.stopped && it.reaches(eye)),
            class,
        )
    }
}

/// The ingredients of one class among `items`, each once.
pub fn names<'a>(
    items: impl Iterator<Item = &'a MedicationItem>,
    class: DrugClass,
) -> Vec<&'static str> {
    let mut seen = BTreeSet::new();
    (items.flat_map(|item| &item.ingredients))
        .filter(|it| it.class == class && seen.insert(it.name))
        .map(|it| it.name)
        .collect()
}

/// As in the KTBMC paper: proper names in lower case, one format for doses, and no unrelated
/// medicine. The paper does not print its format, so this one is ours.
fn normalised(items: &[MedicationItem]) -> String {
    let is_related =
        |it: &&Ingredient| !matches!(it.class, DrugClass::Other | DrugClass::Anaesthetic);
    let lines = items
        .iter()
        .filter(|it| !it.stopped && it.reaches(None))
        .filter_map(|item| {
            let mut words: Vec<String> = item
                .ingredients
                .iter()
                .filter(is_related)
                .map(|it| it.name.into())
                .collect();
            if words.is_empty() {
                return None;
            }
            words.extend(item.strength.clone());
            words.extend(item.route.map(|route| format!("{route:?}").to_lowercase()));
            words.extend(item.doses_per_day.map(|doses| format!("{doses} daily")));
            Some(words.join(" "))
        });
    lines.collect::<Vec<_>>().join("; ")
}
