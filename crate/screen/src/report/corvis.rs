//! What the keratoconus models made of an eye's exams.

use std::collections::BTreeSet;

use super::finding::{Finding, FindingKind, Tone, Value, capitalised};
use super::{ExamOutcome, ReportRequest};
use crate::case::{ALIAS, CaseExam, PatientCase};
use crate::corvis::worklist::{Side, identify};
use crate::corvis::{Basis, Field, Keratoconus, KeratoconusVerdict, Qualifier};
use crate::exam::Eye;

pub fn findings(request: &ReportRequest, eye: Option<Eye>) -> Vec<Finding> {
    let exams = || request.case.exams.iter().zip(&request.exams);
    // The worklist pairs eyes only by their files' names.
    let fellow_is_suspect = exams().any(|(exam, outcome)| {
        let verdict = outcome.found.as_ref().map(|it| it.verdict);
        Eye::differ(eye, Some(exam.eye)) && verdict == Some(KeratoconusVerdict::Suspect)
    });
    let own = exams().filter(|(exam, _)| Some(exam.eye) == eye);
    let finding = |(number, (exam, outcome)): (usize, (&CaseExam, &ExamOutcome))| {
        let source = match exam.files[..] {
            [] => "typed values".into(),
            _ => request.label(format!("exam {number}"), &exam.name),
        };
        let finding = Finding {
            source: Some(source),
            file: exam.files.first().copied(),
            date: (identify(&exam.name).map(|it| it.date))
                .filter(|it| it.parse::<chrono::NaiveDate>().is_ok()),
            demonstration: exam.simulated,
            ..Finding::new(FindingKind::Keratoconus)
        };
        match &outcome.found {
            Some(found) => assessed(finding, found, fellow_is_suspect),
            None => finding.undecided(outcome.refusal.as_ref()),
        }
    };
    (1..).zip(own).map(finding).collect()
}

/// Where the exams' own names contradict the case that they were put in.
pub fn warnings(case: &PatientCase) -> Vec<&'static str> {
    let named = || (case.exams.iter()).filter_map(|it| Some((it.eye, identify(&it.name)?)));
    let names_several = |are_aliases: bool| {
        let patients = named().map(|it| it.1.patient);
        let alike = patients.filter(|it| it.starts_with(ALIAS) == are_aliases);
        BTreeSet::from_iter(alike.map(|it| it.to_lowercase())).len() > 1
    };
    let mut warnings = Vec::new();
    if names_several(true) || names_several(false) {
        warnings.push("The exams' file names give different patients. Check whose they are.");
    }
    if named().any(|(eye, it)| (eye == Eye::Right) != (it.side == Side::Right)) {
        warnings.push("An exam was given the opposite eye to the one in its file's name.");
    }
    warnings
}

pub fn headline(verdict: KeratoconusVerdict) -> (Tone, &'static str) {
    match verdict {
        KeratoconusVerdict::Suspect => (Tone::Alert, "Suspect: confirm with tomography"),
        KeratoconusVerdict::Borderline => (Tone::Caution, "Borderline: decide by tomography"),
        KeratoconusVerdict::NotSuspect => (
            Tone::Neutral,
            "Not suspect, which clears no eye for surgery without tomography",
        ),
    }
}

fn assessed(finding: Finding, found: &Keratoconus, fellow_is_suspect: bool) -> Finding {
    let mut values = vec![
        Value::probability("Probability", [found.probability; 2]),
        Value::probability("Could be", found.range),
    ];
    values.extend(
        found
            .placements
            .iter()
            .map(|it| measured(it.field, it.value)),
    );

    let mut qualifiers = found.qualifiers.clone();
    let is_suspect = found.verdict == KeratoconusVerdict::Suspect;
    if fellow_is_suspect && !is_suspect && !qualifiers.contains(&Qualifier::FellowEye) {
        qualifiers.push(Qualifier::FellowEye);
    }
    let mut cautions: Vec<String> = qualifiers
        .into_iter()
        .map(|it| caution(it).into())
        .collect();
    if found.basis == Basis::AssumedScale {
        cautions.push("The video's scale is assumed.".into());
    }
    if found.verdict == KeratoconusVerdict::NotSuspect {
        let ([missed, of], [missed_earliest, of_earliest]) =
            (found.missed.subclinical, found.missed.forme_fruste);
        cautions.push(format!(
            "In testing, {missed} of {of} subclinical and {missed_earliest} of {of_earliest} forme \
             fruste eyes got this answer."
        ));
    }
    Finding {
        values,
        cautions,
        ..finding.decided(found.verdict, headline(found.verdict), &found.evidence)
    }
}

fn measured(field: Field, value: f64) -> Value {
    let (decimals, ucum) = match field {
        Field::A1TimeMs => (2, "ms"),
        Field::HcAmplitudeMm | Field::HcRadiusMm => (2, "mm"),
        Field::CctUm => (0, "um"),
        Field::MaxInverseRadius => (3, "/mm"),
        Field::IntegratedRadius => (1, "/mm"),
        Field::DaRatio1mm | Field::DaRatio2mm => (2, "1"),
        Field::Arth => (0, "1"),
        Field::SpA1 => (0, "mm[Hg]/mm"),
        Field::A1Velocity => (2, "m/s"),
    };
    let unit = field.unit().replace("1/", "/");
    let shown = format!("{value:.decimals$} {unit}").trim_end().into();
    Value::number(&capitalised(field.name()), shown, [value; 2], ucum)
}

pub fn caution(qualifier: Qualifier) -> &'static str {
    match qualifier {
        Qualifier::PriorSurgery => "After corneal surgery this verdict does not apply.",
        Qualifier::CrossLinking => "After cross-linking this verdict does not apply.",
        Qualifier::ContactLenses => "Recent lens wear changes the cornea.",
        Qualifier::LowPressure => "Low pressure can cause a false alarm.",
        Qualifier::HighPressure => "High pressure can hide keratoconus.",
        Qualifier::FellowEye => "The fellow eye is suspect, so treat this eye as at risk.",
        Qualifier::BeyondTraining => "A value lies beyond nearly all of the training eyes.",
        Qualifier::CoarseVideo => "The video is compressed or noisy, so its values are rough.",
    }
}
