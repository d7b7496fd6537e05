//! The findings that a case was saved with, against those that its inputs give now.

use serde::{Deserialize, Serialize};

use super::finding::{Finding, FindingKind, Tone, code};
use super::{EyeReport, Report};

/// Engines differ from each other by less.
const SAME_PROBABILITY_WITHIN: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SavedFindings {
    /// As 2027-01-31.
    pub on: String,
    pub findings: Vec<SavedFinding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SavedFinding {
    /// Its kind, and then its file's id or else its eye.
    pub key: String,
    pub label: String,
    pub verdict: String,
    /// The verdict and its first figure, as they were shown.
    pub shown: String,
    pub figure: Option<f64>,
    /// The pack and its version.
    pub model: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Reopened {
    /// When it was saved, and whether anything differs.
    pub headline: String,
    pub changes: Vec<String>,
}

impl SavedFinding {
    fn of(eye: &EyeReport, finding: &Finding) -> Option<Self> {
        let (evidence, headline) = finding.evidence.as_ref().zip(finding.headline.as_ref())?;
        let figure = finding.values.first().filter(|it| it.amount.is_some());
        Some(Self {
            key: key(eye, finding),
            label: format!("{}: {}", eye.title, finding.label()),
            verdict: finding.verdict.clone()?,
            shown: figure.map_or(headline.clone(), |it| format!("{headline}, {}", it.shown)),
            figure: figure.and_then(|it| it.amount).map(|it| it.range[0]),
            model: format!("{} {}", evidence.pack, evidence.version),
        })
    }

    fn change(&self, eyes: &[EyeReport], is_waiting: bool) -> Option<String> {
        let Self {
            label,
            shown,
            model,
            ..
        } = self;
        let mut findings =
            (eyes.iter()).flat_map(|eye| eye.findings.iter().map(move |it| (eye, it)));
        let Some((eye, finding)) = findings.find(|(eye, it)| key(eye, it) == self.key) else {
            // Any other finding is missing only because the user removed its input.
            let causes = [FindingKind::Cause, FindingKind::FollowUpCause];
            let is_cause = causes.iter().any(|it| self.key.starts_with(&code(it)));
            return (is_cause && !is_waiting)
                .then(|| format!("{label} was “{shown}” ({model}), and is not shown now."));
        };
        let Some(now) = Self::of(eye, finding) else {
            return (finding.tone == Tone::Refused)
                .then(|| format!("{label} was “{shown}” ({model}), and cannot be assessed now."));
        };
        if now.model != *model {
            return Some(format!(
                "{label}: the model has changed. It was “{shown}” ({model}), and is now “{}” ({}).",
                now.shown, now.model
            ));
        }
        let has_moved = (self.figure.zip(now.figure))
            .is_some_and(|(then, now)| (then - now).abs() > SAME_PROBABILITY_WITHIN);
        // A finding that has no file follows what is typed, and changes when the user means it to.
        (finding.file.is_some() && (has_moved || now.verdict != self.verdict)).then(|| {
            format!(
                "{label} was “{shown}”, and is now “{}” by the same model. Its scale or \
                 calibration may differ.",
                now.shown
            )
        })
    }
}

fn key(eye: &EyeReport, finding: &Finding) -> String {
    let input = finding.file.map_or(code(eye.eye), |it| it.to_string());
    format!("{}/{input}", code(finding.kind))
}

impl SavedFindings {
    pub(super) fn compare(&self, eyes: &[EyeReport], is_waiting: bool) -> Reopened {
        let changes: Vec<String> = (self
            .findings
            .iter()
            .filter_map(|it| it.change(eyes, is_waiting)))
        .collect();
        let state = if !changes.is_empty() {
            "Some findings differ from the saved ones."
        } else if is_waiting {
            "Its inputs are being analysed again."
        } else {
            "The models are the same, and its photos and exams give the same findings."
        };
        Reopened {
            headline: format!("This case was saved on {}. {state}", self.on),
            changes,
        }
    }
}

impl Report {
    pub(crate) fn to_saved(&self) -> SavedFindings {
        let of_eye = |eye: &EyeReport| -> Vec<SavedFinding> {
            (eye.findings
                .iter()
                .filter_map(|it| SavedFinding::of(eye, it)))
            .collect()
        };
        SavedFindings {
            on: self.date.clone(),
            findings: self.eyes.iter().flat_map(of_eye).collect(),
        }
    }
}
