//! What the clinician entered about an eye, and what the rules made of it.

use super::finding::{Finding, FindingKind, Tone, Value, capitalised, span, words};
use super::{EyeReport, photo};
use crate::Refusal;
use crate::cause::Cause;
use crate::exam::Eye;
use crate::follow_up::{FollowUp, Measure};
use crate::medication::{MedicationItem, Status};
use crate::severity::{Severity, SeverityVerdict};
use crate::signs::{Guard, Score, Sign, SignsFinding, SignsVerdict};
use crate::summary::{self, Case, CaseSummary};

/// A pasted record may name thousands. The prompts take account of them all.
const MOST_MEDICINES: usize = 40;
const LONGEST_QUOTE: usize = 200;

/// Adds only the findings that rest on something entered: an untouched form has no verdict.
pub fn add(report: &mut EyeReport, score: &Score, case: &Case) -> Result<(), Refusal> {
    let summary = summary::summarize_with(score, case)?;
    let cause = |kind, found: &Option<Cause>, applies: Option<bool>| {
        (found.as_ref().filter(|_| applies == Some(true))).map(|it| photo::cause(kind, it))
    };
    let findings = [
        examination(case),
        severity(case, &summary.severity),
        signs(case, &summary.signs),
        cause(FindingKind::Cause, &case.photo_cause, case.active_keratitis),
        medication(case, &summary),
        follow_up(case, &summary.follow_up),
        cause(
            FindingKind::FollowUpCause,
            &case.follow_up_cause,
            case.exclusions_confirmed,
        ),
    ];
    report.findings.extend(findings.into_iter().flatten());
    report.prompts = summary.prompts;
    Ok(())
}

/// A list of entries, if there are any.
fn record(kind: FindingKind, values: impl IntoIterator<Item = Option<Value>>) -> Option<Finding> {
    let values: Vec<Value> = values.into_iter().flatten().collect();
    (!values.is_empty()).then(|| Finding {
        values,
        ..Finding::new(kind)
    })
}

fn examination(case: &Case) -> Option<Finding> {
    let (numbers, _) = case.numbers();
    let first = numbers.visits[0];
    let size = |of: Measure, mm: Option<f64>| mm.map(|mm| Value::millimetres(size_name(of), mm));
    let history = [
        ("injury with plant or soil", case.plant_injury),
        ("contact lenses", case.contact_lenses),
        ("water exposure", case.water_exposure),
        ("earlier steroid", case.earlier_steroid),
        ("traditional remedy", case.traditional_remedy),
    ];
    let answered = |name: &str, answer: bool| {
        let matching = history.iter().filter(|it| it.1 == Some(answer));
        Value::text(name, &Vec::from_iter(matching.map(|it| it.0)).join(", "))
    };
    let values = [
        Value::quote("Acuity", case.acuity.as_deref().unwrap_or_default()),
        size(Measure::Infiltrate, first.sizes.infiltrate),
        size(Measure::Defect, first.sizes.defect),
        size(Measure::Hypopyon, first.sizes.hypopyon),
        (numbers.days_since_onset).map(|it| Value::days("Days since onset", it)),
        answered("History of", true),
        answered("No history of", false),
        (case.impression.and_then(|it| it.class()))
            .and_then(|it| Value::text("Clinician's impression", it)),
        Value::text("Smear", &words(case.smear)),
        Value::text("Culture or PCR", &words(case.culture)),
    ];
    Some(Finding {
        date: first.date.map(|it| it.to_string()),
        ..record(FindingKind::Examination, values)?
    })
}

fn size_name(of: Measure) -> &'static str {
    match of {
        Measure::Infiltrate => "Infiltrate",
        Measure::Defect => "Epithelial defect",
        Measure::Hypopyon => "Hypopyon height",
    }
}

fn severity(case: &Case, severity: &Severity) -> Option<Finding> {
    let tone = match severity.verdict {
        SeverityVerdict::SightThreatening => Tone::Alert,
        SeverityVerdict::Incomplete => Tone::Caution,
        SeverityVerdict::NotMet => Tone::Neutral,
    };
    let answers = [case.cells, case.adjacent_lesions, case.near_centre];
    let is_begun = answers.iter().any(Option::is_some) || case.infiltrate_mm.is_some();
    let values = [
        Value::text("Because of", &severity.reasons.join(", ")),
        Value::text("Not assessed", &severity.not_assessed.join(", ")),
    ];
    (is_begun || tone == Tone::Alert).then(|| Finding {
        values: values.into_iter().flatten().collect(),
        ..Finding::new(FindingKind::Severity).decided(
            severity.verdict,
            (tone, severity.headline),
            &severity.evidence,
        )
    })
}

fn signs(case: &Case, finding: &SignsFinding) -> Option<Finding> {
    case.signs.0.values().flatten().next()?;
    let tone = match finding.verdict {
        SignsVerdict::Suspect if !finding.guards.contains(&Guard::NonSpecific) => Tone::Alert,
        SignsVerdict::NotSuspect if finding.guards.is_empty() => Tone::Neutral,
        _ => Tone::Caution,
    };
    let score = |name: &str, range: [f64; 2]| {
        let shown = range.map(|it| match it {
            ..0.001 => "<0.001".into(),
            ..=0.999 => format!("{it:.3}"),
            _ => ">0.999".into(),
        });
        Some(Value::number(name, span(shown), range, "1"))
    };
    let list = |name: &str, signs: Vec<Sign>| {
        Value::text(name, &Vec::from_iter(signs.iter().map(words)).join(", "))
    };
    let answered = |answer: bool| {
        let matching = case.signs.0.iter().filter(|it| *it.1 == Some(answer));
        matching.map(|it| *it.0).collect()
    };
    let unassessed = finding
        .contributions
        .iter()
        .filter(|it| it.present.is_none());
    let values = [
        score("Score", finding.range),
        score("Cut-off", [finding.cut_off; 2]),
        (finding.local).and_then(|it| {
            score(
                &format!("Score at a fungal share of {}%", it.percent),
                it.range,
            )
        }),
        list("Present", answered(true)),
        list("Absent", answered(false)),
        list("Not assessed", unassessed.map(|it| it.sign).collect()),
    ];
    let headline = (tone, finding.headline.as_str());
    Some(record(FindingKind::FungalSigns, values)?.decided(
        finding.verdict,
        headline,
        &finding.evidence,
    ))
}

fn medication(case: &Case, summary: &CaseSummary) -> Option<Finding> {
    let read = &summary.medication;
    let named = read.items.iter().chain(&read.excluded).map(medicine);
    let unread = read.unrecognised.iter().map(|written| {
        let quote: String = written.chars().take(LONGEST_QUOTE).collect();
        Value::quote("Not read", &quote)
    });
    let days = (case.numbers().0.days_treated).map(|it| Value::days("Days on this treatment", it));
    let response = Value::text("Response, as judged", &words(case.response));
    let values = named.chain(unread).take(MOST_MEDICINES);

    let count = read.items.len() + read.excluded.len() + read.unrecognised.len();
    let left_out = (count > MOST_MEDICINES)
        .then(|| format!("Only the first {MOST_MEDICINES} of {count} entries are listed."));
    Some(Finding {
        cautions: Vec::from_iter(left_out),
        evidence: (count > 0).then(|| read.evidence.clone()),
        ..record(FindingKind::Medication, values.chain([days, response]))?
    })
}

fn medicine(item: &MedicationItem) -> Option<Value> {
    let names: Vec<&str> = item.ingredients.iter().map(|it| it.name).collect();
    let mut classes: Vec<String> = item.ingredients.iter().map(|it| words(it.class)).collect();
    classes.dedup();
    let details = [
        (item.status != Status::Current).then(|| words(item.status).to_uppercase()),
        Some(classes.join(" and ")),
        item.fortified.then(|| "fortified".into()),
        item.strength.clone(),
        item.form.map(words),
        item.route.map(words),
        item.eye.map(|eye| match eye {
            Eye::Both => "both eyes".into(),
            one => format!("{} eye", words(one)),
        }),
        item.frequency.clone(),
    ];
    let guesses = (item.spellings.iter()).map(|it| format!("written “{}”", it.written));
    let details: Vec<String> = details.into_iter().flatten().chain(guesses).collect();
    Value::text(&capitalised(&names.join(" + ")), &details.join(", "))
}

fn follow_up(case: &Case, follow_up: &FollowUp) -> Option<Finding> {
    let second = case.numbers().0.visits[1];
    let sizes = [
        (Measure::Infiltrate, second.sizes.infiltrate),
        (Measure::Defect, second.sizes.defect),
        (Measure::Hypopyon, second.sizes.hypopyon),
    ];
    let is_same_eye = !Eye::differ(case.eye, case.second_eye);
    let sizes = sizes.into_iter().map(|(of, mm)| {
        let Some(change) = follow_up.changes.iter().find(|it| it.of == of) else {
            let name = format!("{} at the second visit", size_name(of));
            return mm
                .filter(|_| is_same_eye)
                .map(|mm| Value::millimetres(&name, mm));
        };
        let (from, to, by) = (change.first_mm, change.second_mm, change.change_mm);
        let shown = if by == 0.0 {
            format!("none, at {to} mm")
        } else {
            format!("{by:+} mm, from {from} to {to} mm")
        };
        let name = format!("{}, change", size_name(of));
        Some(Value::number(&name, shown, [by; 2], "mm"))
    });
    let days = follow_up.days.map(|it| Value::days("Days apart", it));
    let finding = Finding {
        date: second.date.map(|it| it.to_string()),
        values: [days].into_iter().chain(sizes).flatten().collect(),
        cautions: Vec::from_iter(follow_up.mismatches.iter().map(|it| it.message.into())),
        ..Finding::new(FindingKind::FollowUp)
    };
    (finding.values.len() + finding.cautions.len() > 0).then_some(finding)
}
