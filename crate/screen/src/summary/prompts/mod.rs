//! What a cornea specialist would want noticed.

mod cause;
mod disagreement;
mod treatment;

use serde::Serialize;

use super::case::{Case, Numbers, SameDaySign};
use super::{CaseSummary, sources};
use crate::follow_up::Organism;
use crate::severity::SeverityVerdict;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Prompt {
    pub kind: PromptKind,
    pub urgency: Urgency,
    pub title: String,
    pub detail: String,
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Urgency {
    SameDay,
    Alert,
    Caution,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum PromptKind {
    SameDay,
    SightThreatening,
    Laboratory,
    Steroid,
    SteroidNotRuledOut,
    Anaesthetic,
    NoAntifungal,
    FungusNotExcluded,
    NoImprovement,
    LensAndWater,
    PlantInjury,
    TraditionalRemedy,
    Disagreement,
    CauseDisagreement,
    NoSteroidLicence,
    UnreadEntry,
}

struct Review<'a> {
    case: &'a Case,
    numbers: &'a Numbers,
    summary: &'a CaseSummary,
    confirmed: Vec<Organism>,
    prompts: Vec<Prompt>,
}

pub fn raise(case: &Case, numbers: &Numbers, summary: &CaseSummary) -> Vec<Prompt> {
    let mut review = Review {
        case,
        numbers,
        summary,
        confirmed: case.confirmed(),
        prompts: Vec::new(),
    };
    review.same_day();
    review.severity();
    review.laboratory();
    review.steroid();
    review.unread_steroid();
    review.anaesthetic();
    review.fungus();
    review.response();
    review.exposures();
    review.causes();
    review.disagreements();
    review.prompts.sort_by_key(|prompt| prompt.urgency);
    review.prompts
}

impl Review<'_> {
    fn add(&mut self, kind: PromptKind, urgency: Urgency, title: &str, detail: &str, source: &str) {
        let (title, detail, source) = (title.into(), detail.into(), source.into());
        self.prompts.push(Prompt {
            kind,
            urgency,
            title,
            detail,
            source,
        });
    }

    fn same_day(&mut self) {
        use SameDaySign::{Child, Graft, IntraocularSpread, OnlyEye, ScleralSpread, Thinning};
        let all = [
            (Thinning, "thinning or perforation", sources::RED_FLAGS),
            (Graft, "a corneal graft", sources::GRAFT),
            (ScleralSpread, "spread to the sclera", sources::OWN_CAUTION),
            (
                IntraocularSpread,
                "suspected endophthalmitis",
                sources::OWN_CAUTION,
            ),
            (OnlyEye, "an only seeing eye", sources::OWN_CAUTION),
            (Child, "a child", sources::OWN_CAUTION),
        ];
        let present = all
            .iter()
            .filter(|it| self.case.same_day_signs.contains(&it.0));
        let (reasons, mut cited): (Vec<_>, Vec<_>) = present.map(|it| (it.1, it.2)).unzip();
        cited.dedup();
        if !reasons.is_empty() {
            let detail = format!(
                "Because of {}. This comes before every score.",
                listed(&reasons)
            );
            let title = "Needs a cornea specialist today";
            self.add(
                PromptKind::SameDay,
                Urgency::SameDay,
                title,
                &detail,
                &cited.join(" "),
            );
        }
    }

    fn severity(&mut self) {
        let severity = &self.summary.severity;
        if severity.verdict == SeverityVerdict::SightThreatening {
            let detail = format!(
                "The eye has {}. The rule calls for a corneal culture.",
                listed(&severity.reasons)
            );
            let title = "Sight-threatening criteria met";
            self.add(
                PromptKind::SightThreatening,
                Urgency::Alert,
                title,
                &detail,
                sources::ONE_TWO_THREE,
            );
        }
        if !self.summary.problems.is_empty() {
            let detail =
                "It counts as not assessed until it is corrected. The field says what it takes.";
            self.add(
                PromptKind::UnreadEntry,
                Urgency::Caution,
                "An entry could not be read",
                detail,
                sources::ENTRIES,
            );
        }
    }

    fn laboratory(&mut self) {
        if self.confirmed.is_empty() {
            return;
        }
        let coverage = self.summary.follow_up.coverage.iter();
        let uncovered: Vec<_> = coverage
            .filter(|it| it.by.is_empty() && self.confirmed.contains(&it.organism))
            .map(|it| it.organism)
            .collect();
        let title = format!("The laboratory found {}", organisms(&self.confirmed));
        let mut detail = String::from("This outranks every score and model here.");
        let mut urgency = Urgency::Caution;
        if !uncovered.is_empty() {
            detail += &format!(
                " No current medicine listed for this eye covers {}.",
                organisms(&uncovered)
            );
            urgency = Urgency::Alert;
        }
        self.add(
            PromptKind::Laboratory,
            urgency,
            &title,
            &detail,
            sources::ENTRIES,
        );
    }

    fn exposures(&mut self) {
        let Case {
            contact_lenses,
            water_exposure,
            plant_injury,
            traditional_remedy,
            ..
        } = *self.case;
        let exposure = match (contact_lenses == Some(true), water_exposure == Some(true)) {
            (true, true) => Some((Urgency::Alert, "Contact lenses and water")),
            (true, false) => Some((Urgency::Note, "Contact lens wear")),
            (false, true) => Some((Urgency::Note, "Water in the eye")),
            (false, false) => None,
        };
        if let Some((urgency, title)) = exposure {
            let detail = "Think of Acanthamoeba, which no score here can see. Any lenses and their case can be cultured.";
            self.add(
                PromptKind::LensAndWater,
                urgency,
                title,
                detail,
                sources::WATER,
            );
        }
        if plant_injury == Some(true) {
            let detail = "A risk for fungus that the score does not count. In the paper, 48.5% of fungal and 16.2% of other ulcers followed an injury of any kind.";
            self.add(
                PromptKind::PlantInjury,
                Urgency::Note,
                "Injury with plant or soil",
                detail,
                sources::SIGNS_PAPER,
            );
        }
        if traditional_remedy == Some(true) {
            let detail = "Such remedies are often contaminated, and what they hold is unknown.";
            self.add(
                PromptKind::TraditionalRemedy,
                Urgency::Note,
                "Traditional remedy",
                detail,
                sources::REMEDIES,
            );
        }
    }
}

fn organisms(found: &[Organism]) -> String {
    let name = |organism: &Organism| match organism {
        Organism::Bacteria => "bacteria",
        Organism::Fungi => "fungi",
        Organism::Herpes => "herpes virus",
        Organism::Acanthamoeba => "Acanthamoeba",
    };
    listed(&found.iter().map(name).collect::<Vec<_>>())
}

/// "a, b and c"
fn listed<T: std::borrow::Borrow<str>>(items: &[T]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => {
            format!("{} and {}", rest.join(", "), last.borrow())
        }
        _ => items.concat(),
    }
}
