//! What the models made of an eye's photos.

use super::finding::{Finding, FindingKind, Tone, Value, capitalised, percent};
use super::{PhotoOutcome, ReportRequest};
use crate::case::FileId;
use crate::cause::{Cause, Doubt, NON_INFECTIOUS, OTHER, UNSURE};
use crate::exam::Eye;
use crate::photo::Verdict;

/// The visits' photos first. One that is also on the Photo tab is given once.
pub fn findings(request: &ReportRequest, eye: Option<Eye>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for work_up in &request.case.work_ups {
        let entered = &work_up.entered;
        let first = (work_up.first_photo, entered.eye, &entered.first_date);
        let second_eye = entered.second_eye.or(entered.eye);
        let second = (work_up.second_photo, second_eye, &entered.second_date);
        for (name, (file, own_eye, date)) in [("first visit", first), ("second visit", second)] {
            if let Some(file) = file.filter(|_| own_eye == eye) {
                findings.push(Finding {
                    date: date
                        .clone()
                        .filter(|it| it.parse::<chrono::NaiveDate>().is_ok()),
                    ..lesion(request, file, name.into())
                });
            }
        }
    }
    let listed = request.case.photos.iter().filter(|it| it.eye == eye);
    for (number, photo) in (1..).zip(listed) {
        if findings.iter().all(|it| it.file != Some(photo.file)) {
            findings.push(lesion(request, photo.file, format!("photo {number}")));
        }
    }
    findings
}

pub fn outcome(request: &ReportRequest, file: FileId) -> Option<&PhotoOutcome> {
    request.photos.iter().find(|it| it.file == file)
}

fn lesion(request: &ReportRequest, file: FileId, input: String) -> Finding {
    let finding = Finding {
        source: Some(request.label(input, request.case.name_of(file))),
        file: Some(file),
        ..Finding::new(FindingKind::Lesion)
    };
    let outcome = outcome(request, file);
    let Some((lesion, evidence)) = outcome.and_then(|it| it.found.as_ref()) else {
        return finding.undecided(outcome.and_then(|it| it.refusal.as_ref()));
    };
    let probability = Value::probability("Probability of a lesion", [lesion.probability; 2]);
    Finding {
        values: vec![probability],
        ..finding.decided(lesion.verdict, lesion_headline(lesion.verdict), evidence)
    }
}

pub fn lesion_headline(verdict: Verdict) -> (Tone, &'static str) {
    match verdict {
        Verdict::Seen => (Tone::Alert, "Lesion seen: examine the eye to tell its kind"),
        Verdict::Unsure => (Tone::Caution, "Unsure: examine the eye"),
        Verdict::NotSeen => (Tone::Neutral, "None seen, which does not rule out disease"),
    }
}

pub fn cause(kind: FindingKind, cause: &Cause) -> Finding {
    let (tone, headline) = match cause.verdict.as_str() {
        UNSURE => (Tone::Caution, "Unsure of the cause".into()),
        OTHER => (
            Tone::Caution,
            "Looks like another corneal disease, which does not rule out infection".into(),
        ),
        NON_INFECTIOUS => (
            Tone::Caution,
            "Looks non-infectious, which does not rule out infection".into(),
        ),
        class => (Tone::Alert, format!("Looks {class} to the model")),
    };
    let mut classes: Vec<(&String, &f32)> = cause.probabilities.iter().collect();
    classes.sort_by(|a, b| b.1.total_cmp(a.1));
    let any = (cause.infection).map(|it| Value::probability("Any infection", [it.infectious; 2]));
    let each = (classes.into_iter())
        .map(|(class, &probability)| Value::probability(&capitalised(class), [probability; 2]));

    let doubt = cause.doubt.map(|doubt| match doubt {
        Doubt::BelowThreshold => format!(
            "No cause reaches this model's threshold of {}.",
            percent(cause.unsure_below)
        ),
        Doubt::FungalUnseen => "A model that cannot see fungus never answers bacterial.".into(),
        Doubt::Unfamiliar => "The input is unlike those that the model learned from.".into(),
        Doubt::PhotosDisagree => "The photos give different causes.".into(),
    });
    let unseen = (!cause.cannot_see.is_empty())
        .then(|| format!("This model cannot see: {}.", cause.cannot_see.join(", ")));
    let laboratory = "A laboratory result outranks it.".to_owned();
    Finding {
        values: any.into_iter().chain(each).collect(),
        cautions: [doubt, unseen, Some(laboratory)]
            .into_iter()
            .flatten()
            .collect(),
        demonstration: cause.demonstration,
        ..Finding::new(kind).decided(&cause.verdict, (tone, &headline), &cause.evidence)
    }
}
