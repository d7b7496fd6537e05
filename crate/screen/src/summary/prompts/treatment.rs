//! Prompts about what was given, what was not, and how the eye answered.

use super::{PromptKind, Review, Urgency, listed, organisms};
use crate::follow_up::Organism;
use crate::medication::{DrugClass, Form, MedicationItem, Question, Route, names};
use crate::signs::Sign;
use crate::summary::{Response, sources};

const RESPONSE_DUE_DAYS: f64 = 2.0;

impl Review<'_> {
    /// Any steroid counts, by any route and for either eye, whatever the scores say.
    pub(super) fn steroid(&mut self) {
        let items = &self.summary.medication.items;
        let mut uses = Vec::new();
        for (stopped, label) in [(false, "Current"), (true, "Stopped")] {
            let found = names(
                items.iter().filter(|it| it.stopped == stopped),
                DrugClass::Steroid,
            );
            if !found.is_empty() {
                uses.push(format!("{label}: {}.", listed(&found)));
            }
        }
        if self.case.earlier_steroid == Some(true) {
            uses.push("The history records an earlier steroid.".into());
        }
        if uses.is_empty() {
            return;
        }
        let (urgency, title, risk, source) = match self.confirmed[..] {
            [] => (
                Urgency::Alert,
                "Steroid on an ulcer of unconfirmed cause".to_string(),
                "A steroid can mask and worsen fungal, Acanthamoeba and epithelial herpes keratitis, whatever the scores say.",
                sources::STEROIDS,
            ),
            [Organism::Bacteria] => (
                Urgency::Caution,
                "Steroid on a bacterial ulcer".into(),
                "Its place is debated, and Nocardia is an exception. Finding bacteria does not exclude a second organism.",
                sources::STEROIDS_IN_BACTERIAL,
            ),
            _ => (
                Urgency::Alert,
                format!("Steroid on an ulcer with {}", organisms(&self.confirmed)),
                "A steroid can worsen fungal, Acanthamoeba and epithelial herpes keratitis.",
                sources::STEROIDS,
            ),
        };
        self.add(
            PromptKind::Steroid,
            urgency,
            &title,
            &format!("{} {risk}", uses.join(" ")),
            source,
        );
    }

    pub(super) fn unread_steroid(&mut self) {
        let medication = &self.summary.medication;
        let is_doubted = |item: &MedicationItem| item.questions.contains(&Question::Given);
        let was_refused = self
            .summary
            .problems
            .iter()
            .any(|it| it.field == "medication");
        let is_blank = medication.items.is_empty() && medication.excluded.is_empty();
        let (urgency, detail) = if !medication.unrecognised.is_empty() || was_refused {
            (
                Urgency::Caution,
                "Part of the medication text was not read, and combinations hide steroids. Check the bottle.",
            )
        } else if medication.excluded.iter().any(is_doubted) {
            (
                Urgency::Caution,
                "The medication text names a steroid, and may or may not say that it was given.",
            )
        } else if is_blank && self.case.earlier_steroid.is_none() {
            (
                Urgency::Note,
                "No medication or steroid history is recorded. Ask about any drops already used.",
            )
        } else {
            return;
        };
        self.add(
            PromptKind::SteroidNotRuledOut,
            urgency,
            "Steroid not ruled out",
            detail,
            sources::STEROIDS,
        );
    }

    pub(super) fn anaesthetic(&mut self) {
        let is_topical = |item: &&MedicationItem| {
            item.form != Some(Form::Injection) && matches!(item.route, None | Some(Route::Topical))
        };
        let found = names(
            self.summary.medication.items.iter().filter(is_topical),
            DrugClass::Anaesthetic,
        );
        if !found.is_empty() {
            let detail = format!(
                "Listed: {}. Repeated use stops healing, and can cause a ring infiltrate that mimics Acanthamoeba. Ask whether the patient has a bottle.",
                listed(&found)
            );
            self.add(
                PromptKind::Anaesthetic,
                Urgency::Alert,
                "Topical anaesthetic",
                &detail,
                sources::ANAESTHETIC,
            );
        }
    }

    pub(super) fn fungus(&mut self) {
        let (signs, score) = (&self.case.signs, &self.summary.signs);
        let has_antifungal = !(self
            .summary
            .medication
            .current(DrugClass::Antifungal, self.case.eye))
        .is_empty();
        if has_antifungal || self.confirmed.contains(&Organism::Fungi) {
            return;
        }
        if score.suspect_fungal == Some(true) && signs.has_specific() {
            let urgency = if self.confirmed.is_empty() {
                Urgency::Alert
            } else {
                Urgency::Caution
            };
            let detail = "The score is positive on signs that are specific to fungus, and no current antifungal is listed for this eye.";
            self.add(
                PromptKind::NoAntifungal,
                urgency,
                "Fungal signs with no antifungal",
                detail,
                sources::SIGNS_PAPER,
            );
        } else if signs.has_specific() || signs.has(Sign::EndothelialPlaque) {
            let detail = "A sign that points to fungus is present, whatever the score, and no current antifungal is listed for this eye.";
            self.add(
                PromptKind::FungusNotExcluded,
                Urgency::Caution,
                "Fungus is not excluded",
                detail,
                sources::SIGNS_PAPER,
            );
        }
    }

    pub(super) fn response(&mut self) {
        let is_worse = match self.case.response {
            Some(Response::Worse) => true,
            Some(Response::Unchanged) => false,
            Some(Response::Improving) | None => return,
        };
        let is_antibacterial =
            |it: &MedicationItem| it.has(DrugClass::Antibacterial) && it.reaches(self.case.eye);
        let had_antibacterial = self.summary.medication.items.iter().any(is_antibacterial);
        let days = [self.numbers.days_treated, self.summary.follow_up.days];
        let (urgency, title, detail) = match days.into_iter().flatten().reduce(f64::max) {
            Some(RESPONSE_DUE_DAYS..) if had_antibacterial => (
                Urgency::Alert,
                "No improvement after 48 h of antibacterial treatment",
                "Reconsider the diagnosis and the treatment. A poor response does not itself name a cause.",
            ),
            Some(..RESPONSE_DUE_DAYS) if !is_worse => return,
            None if had_antibacterial => (
                Urgency::Caution,
                "No improvement on antibacterial treatment",
                "Enter the days of treatment. After 48 h, the diagnosis and the treatment need reconsidering.",
            ),
            _ => (
                Urgency::Caution,
                if is_worse {
                    "The ulcer is worse"
                } else {
                    "No improvement"
                },
                "Check that all treatment is listed and is being used. A poor response does not itself name a cause.",
            ),
        };
        self.add(
            PromptKind::NoImprovement,
            urgency,
            title,
            detail,
            sources::FORTY_EIGHT_HOURS,
        );
    }
}
