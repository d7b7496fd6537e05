//! One view of a case: each finding on its own, and what a cornea specialist would want noticed.
//!
//! It never combines findings into one probability, and never prescribes or doses.

mod cards;
mod case;
mod prompts;
mod sources;

use serde::Serialize;

pub use self::cards::card;
pub use self::case::{Case, Impression, LabResult, Problem, Response, SameDaySign};
pub use self::prompts::{Prompt, PromptKind, Urgency};
use crate::Refusal;
use crate::exam::Eye;
use crate::follow_up::{self, FollowUp};
use crate::medication::{self, Medication};
use crate::severity::{self, Observed, Severity};
use crate::signs::{self, Score, Sign, SignsFinding};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct CaseSummary {
    /// The most urgent first. An empty list is no clearance.
    pub prompts: Vec<Prompt>,
    pub signs: SignsFinding,
    pub severity: Severity,
    pub medication: Medication,
    pub follow_up: FollowUp,
    pub days_since_onset: Option<f64>,
    pub problems: Vec<Problem>,
}

/// With the published signs score.
pub fn summarize(case: &Case) -> Result<CaseSummary, Refusal> {
    summarize_with(&Score::default(), case)
}

/// One bad entry costs only itself, and is listed among the problems.
pub fn summarize_with(score: &Score, case: &Case) -> Result<CaseSummary, Refusal> {
    let (numbers, mut problems) = case.numbers();
    let read = |text| medication::parse(text, &case.corrections);
    let medication = read(case.medication.as_deref().unwrap_or_default()).or_else(|refusal| {
        problems.push(Problem {
            field: "medication",
            message: refusal.message,
        });
        read("")
    })?;

    // A criterion that either visit of this eye met stays met.
    let [first, second] = numbers.visits;
    let later = if Eye::differ(first.eye, second.eye) {
        Default::default()
    } else {
        second.sizes
    };
    let largest = |sizes: [Option<f64>; 2]| sizes.into_iter().flatten().reduce(f64::max);
    let hypopyon_mm = largest([first.sizes.hypopyon, later.hypopyon]);
    let severity = severity::grade(Observed {
        cells: case.cells,
        hypopyon: case.signs.has(Sign::Hypopyon) || hypopyon_mm.is_some_and(|it| it > 0.0),
        infiltrate_mm: largest([first.sizes.infiltrate, later.infiltrate]),
        adjacent_lesions: case.adjacent_lesions,
        satellites: case.signs.has(Sign::SatelliteLesions),
        near_centre: case.near_centre,
    });

    let mut summary = CaseSummary {
        prompts: Vec::new(),
        signs: signs::score_with(score, &case.signs, numbers.local_fungal_percent),
        severity,
        follow_up: follow_up::compare(numbers.visits, case.same_photo, &medication),
        medication,
        days_since_onset: numbers.days_since_onset,
        problems,
    };
    summary.prompts = prompts::raise(case, &numbers, &summary);
    Ok(summary)
}
