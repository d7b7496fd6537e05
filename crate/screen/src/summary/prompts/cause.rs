//! The cause models' answers, set against everything else that is known of the eye.

use super::{PromptKind, Review, Urgency, listed, organisms};
use crate::cause::{AMEBIC, BACTERIAL, Cause, FUNGAL, UNSURE, VIRAL};
use crate::follow_up::Organism;
use crate::medication::DrugClass;
use crate::summary::{Impression, SameDaySign, sources};

impl Review<'_> {
    pub(super) fn causes(&mut self) {
        let case = self.case;
        let photos = counted(case.photo_cause.as_ref(), case.active_keratitis);
        let visits = counted(case.follow_up_cause.as_ref(), case.exclusions_confirmed)
            .filter(|_| self.summary.follow_up.mismatches.is_empty());
        if visits.is_some() {
            self.exclusions();
        }
        let answers: Vec<_> = [("photo model", photos), ("two-visit model", visits)]
            .into_iter()
            .filter_map(|(model, cause)| Some((model, cause?.verdict.as_str())))
            .filter(|(_, verdict)| *verdict != UNSURE)
            .collect();
        for &(model, verdict) in &answers {
            self.against_the_case(model, verdict);
        }
        if let [(_, one), (_, other)] = answers[..]
            && one != other
        {
            self.disagree(
                "The two cause models disagree",
                &format!("The photo model favours {one}, and the two-visit model {other}. Rely on neither."),
            );
        }
        let invites_steroid = |it: &(_, &str)| ![BACTERIAL, FUNGAL, AMEBIC].contains(&it.1);
        if answers.iter().any(invites_steroid) {
            self.no_licence();
        }
    }

    fn against_the_case(&mut self, model: &str, verdict: &str) {
        let favours = format!("The {model} favours {verdict}");
        let organism = organism_of(verdict);
        // Once the laboratory has spoken, how the model stands to lesser evidence is noise.
        if !self.confirmed.is_empty() {
            if !organism.is_some_and(|it| self.confirmed.contains(&it)) {
                let found = organisms(&self.confirmed);
                self.disagree(
                    "The laboratory outranks the model",
                    &format!("{favours}, but the laboratory found {found}. Trust the laboratory."),
                );
            }
            return;
        }

        let signs = match (self.summary.signs.suspect_fungal, verdict == FUNGAL) {
            (Some(true), false) => Some("suggests fungus"),
            (Some(false), true) => Some("is below its cut-off"),
            _ => None,
        };
        if let Some(signs) = signs {
            self.disagree(
                "The model and the signs disagree",
                &format!("{favours}, but the signs score {signs}. Fungus is not excluded: a smear is needed."),
            );
        }
        let impression = self.case.impression.and_then(Impression::class);
        if let Some(impression) = impression.filter(|it| *it != verdict) {
            self.disagree(
                "The model disagrees with your impression",
                &format!("{favours}, and you judged {impression}. Look again, but do not change your mind on the model alone."),
            );
        }
        let coverage = &self.summary.follow_up.coverage;
        if let Some(organism) = organism
            && coverage.iter().any(|it| !it.by.is_empty())
            && (coverage.iter()).any(|it| it.organism == organism && it.by.is_empty())
        {
            let uncovered = organisms(&[organism]);
            self.disagree(
                "The model and the treatment disagree",
                &format!("{favours}, and no current medicine listed for this eye covers {uncovered}. Seek a laboratory result."),
            );
        }
    }

    /// Entries that contradict the exclusions that the clinician confirmed.
    fn exclusions(&mut self) {
        use Impression::{Amebic, NonInfectious, Viral};
        let is_one_of_two = matches!(
            self.confirmed[..],
            [] | [Organism::Bacteria | Organism::Fungi]
        );
        let reasons = [
            (!is_one_of_two, "the laboratory result"),
            (
                matches!(self.case.impression, Some(Viral | Amebic | NonInfectious)),
                "your impression",
            ),
            (
                self.case.same_day_signs.contains(&SameDaySign::Thinning),
                "the thinning or perforation",
            ),
        ];
        let reasons: Vec<_> = reasons.iter().filter(|it| it.0).map(|it| it.1).collect();
        if !reasons.is_empty() {
            let detail = format!(
                "It is only for an unperforated eye with bacteria or fungi alone. Check that against {}.",
                listed(&reasons)
            );
            self.disagree("The two-visit model may not apply", &detail);
        }
    }

    fn no_licence(&mut self) {
        let has_steroid = (self.summary.medication.items.iter())
            .any(|it| !it.stopped && it.has(DrugClass::Steroid));
        let urgency = if has_steroid {
            Urgency::Alert
        } else {
            Urgency::Caution
        };
        self.add(
            PromptKind::NoSteroidLicence,
            urgency,
            "The model's answer is no reason to give a steroid",
            "Fungal and Acanthamoeba keratitis can look viral or sterile. A steroid can worsen them, and epithelial herpes too.",
            sources::STEROIDS,
        );
    }

    fn disagree(&mut self, title: &str, detail: &str) {
        self.add(
            PromptKind::CauseDisagreement,
            Urgency::Caution,
            title,
            detail,
            sources::ENTRIES,
        );
    }
}

/// A finding counts only for an eye that the clinician says it applies to, and never if it comes
/// from a demonstration.
fn counted(cause: Option<&Cause>, confirmed: Option<bool>) -> Option<&Cause> {
    cause.filter(|it| confirmed == Some(true) && !it.demonstration)
}

fn organism_of(class: &str) -> Option<Organism> {
    match class {
        BACTERIAL => Some(Organism::Bacteria),
        FUNGAL => Some(Organism::Fungi),
        VIRAL => Some(Organism::Herpes),
        AMEBIC => Some(Organism::Acanthamoeba),
        _ => None,
    }
}
