//! The findings of many inputs, of any number of patients, as a table.

use kerascreen_formats::table;
use serde::Deserialize;

use super::finding::{FindingKind, code};
use super::{DISCLAIMER, ExamOutcome, PhotoOutcome, corvis, photo};
use crate::Evidence;
use crate::cause::Cause;
use crate::corvis::Field;
use crate::corvis::table::RowFinding;
use crate::corvis::worklist::identify;
use crate::exam::Eye;

const FIELDS: [Field; 5] = [
    Field::A1TimeMs,
    Field::HcAmplitudeMm,
    Field::CctUm,
    Field::HcRadiusMm,
    Field::MaxInverseRadius,
];

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct BatchInput {
    /// Tells it from the others without naming anyone, as "photo-3".
    pub input: String,
    pub name: String,
    pub eye: Option<Eye>,
    pub simulated: bool,
    pub photo: Option<PhotoOutcome>,
    /// A photo's cause is an input of its own, after the photo's.
    pub cause: Option<Cause>,
    pub exam: Option<ExamOutcome>,
    /// One row of a table of device values. If it was refused, `exam` says why.
    pub row: Option<RowFinding>,
    pub values: Vec<(Field, f64)>,
}

#[derive(Default)]
struct Cells<'a> {
    verdict: String,
    meaning: String,
    probability: Option<f32>,
    cautions: Vec<String>,
    evidence: Option<&'a Evidence>,
}

/// A row for every input, whether it has a finding or not.
pub fn to_csv(inputs: &[BatchInput], with_names: bool) -> String {
    let mut header = vec!["input".to_owned()];
    header.extend(with_names.then(|| "name".into()));
    header.extend(
        [
            "eye",
            "eye_from",
            "finding",
            "verdict",
            "meaning",
            "probability",
        ]
        .map(Into::into),
    );
    header.extend(FIELDS.map(code));
    header.extend(["cautions", "model", "version", "evidence", "notice"].map(Into::into));
    let rows = inputs.iter().map(|it| row(it, with_names));
    table::write([header].into_iter().chain(rows))
}

fn row(input: &BatchInput, with_names: bool) -> Vec<String> {
    let exam = input.exam.as_ref().and_then(|it| it.found.as_ref());
    let named_side = identify(&input.name).filter(|_| input.exam.is_some());
    let (eye, eye_from) = match (input.eye, named_side) {
        (Some(eye), _) => (code(eye), "stated"),
        (None, Some(named)) => (code(named.side), "file name"),
        (None, None) => Default::default(),
    };
    let kind = match input.photo {
        Some(_) => FindingKind::Lesion,
        None if input.cause.is_some() => FindingKind::Cause,
        None => FindingKind::Keratoconus,
    };
    let mut cells = cells(input);
    cells
        .cautions
        .extend(input.simulated.then(|| "Simulated: not a real eye.".into()));
    let number = |it: Option<f64>| it.map_or(String::new(), |it| format!("{it:.4}"));
    let placed = exam
        .iter()
        .flat_map(|it| &it.placements)
        .map(|it| (it.field, it.value));
    let values: Vec<(Field, f64)> = placed.chain(input.values.iter().copied()).collect();
    let evidence = cells
        .evidence
        .map(|it| [&it.pack, &it.version, &it.line].map(String::clone));

    let mut row = vec![input.input.clone()];
    row.extend(with_names.then(|| input.name.clone()));
    row.extend([
        eye,
        eye_from.into(),
        code(kind),
        cells.verdict,
        cells.meaning,
    ]);
    row.push(number(cells.probability.map(f64::from)));
    row.extend(FIELDS.map(|field| number(values.iter().find(|it| it.0 == field).map(|it| it.1))));
    row.push(cells.cautions.join(" "));
    row.extend(evidence.unwrap_or_default());
    row.push(DISCLAIMER.into());
    row
}

fn cells(input: &BatchInput) -> Cells<'_> {
    let (photo, exam) = (input.photo.as_ref(), input.exam.as_ref());
    if let Some((lesion, evidence)) = photo.and_then(|it| it.found.as_ref()) {
        return Cells {
            verdict: code(lesion.verdict),
            meaning: photo::lesion_headline(lesion.verdict).1.into(),
            probability: Some(lesion.probability),
            cautions: Vec::new(),
            evidence: Some(evidence),
        };
    }
    if let Some(cause) = &input.cause {
        let finding = photo::cause(FindingKind::Cause, cause);
        let classes = (finding.values.iter()).map(|it| format!("{}: {}.", it.name, it.shown));
        return Cells {
            verdict: cause.verdict.clone(),
            probability: cause.probabilities.get(&cause.verdict).copied(),
            cautions: classes.chain(finding.cautions).collect(),
            meaning: finding.headline.unwrap_or_default(),
            evidence: Some(&cause.evidence),
        };
    }
    let found = exam.and_then(|it| it.found.as_ref());
    let assessed = (found.map(|it| (it.verdict, it.probability, &it.evidence)))
        .or((input.row.as_ref()).map(|it| (it.verdict, it.probability, &it.evidence)));
    if let Some((verdict, probability, evidence)) = assessed {
        let qualifiers = found.iter().flat_map(|it| &it.qualifiers);
        return Cells {
            verdict: code(verdict),
            meaning: corvis::headline(verdict).1.into(),
            probability: Some(probability),
            cautions: qualifiers.map(|it| corvis::caution(*it).into()).collect(),
            evidence: Some(evidence),
        };
    }
    let refusal =
        (photo.and_then(|it| it.refusal.as_ref())).or(exam.and_then(|it| it.refusal.as_ref()));
    match refusal {
        Some(refusal) => Cells {
            verdict: code(refusal.code),
            meaning: "Cannot assess".into(),
            cautions: vec![refusal.message.clone()],
            ..Cells::default()
        },
        None => Cells {
            verdict: "pending".into(),
            meaning: "Not analysed yet".into(),
            ..Cells::default()
        },
    }
}
