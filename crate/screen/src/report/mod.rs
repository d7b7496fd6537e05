//! A case's findings in one form, from which come the printed page, the note and the FHIR bundle.
//!
//! All its text is plain: a view must not treat it as markup.

pub mod batch;
mod bedside;
mod corvis;
mod fhir;
mod finding;
mod note;
mod photo;
mod reopened;

use chrono::{DateTime, NaiveDate};
use serde::{Deserialize, Serialize};

pub use self::finding::{Finding, FindingKind, Tone, Value};
pub use self::reopened::{Reopened, SavedFindings};
use crate::case::{FileId, PatientCase};
use crate::corvis::Keratoconus;
use crate::exam::Eye;
use crate::photo::Lesion;
use crate::signs::Score;
use crate::summary::Prompt;
use crate::{Evidence, Refusal, RefusalCode};

pub const DISCLAIMER: &str =
    "KeraScreen is decision support for research. It is not a certified medical device.";
const SOFTWARE_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReportRequest {
    pub case: PatientCase,
    /// A photo that is not here is still being analysed.
    pub photos: Vec<PhotoOutcome>,
    /// In the order of the case's exams.
    pub exams: Vec<ExamOutcome>,
    /// Whether a cause that the clinician asked for is still being worked out.
    #[serde(default)]
    pub awaits_cause: bool,
    /// A taught signs score, as `Score::to_json` writes it. Without one, the published score.
    #[serde(default)]
    pub signs_score: Option<String>,
    /// What the case's file held, if it came from one.
    pub saved: Option<SavedFindings>,
    /// The local time, as 2027-01-31T09:30:00+05:30.
    pub now: String,
    pub with_names: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct PhotoOutcome {
    pub file: FileId,
    pub found: Option<(Lesion, Evidence)>,
    pub refusal: Option<Refusal>,
}

/// With neither, the exam is still being measured.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct ExamOutcome {
    pub found: Option<Keratoconus>,
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub issued: String,
    pub date: String,
    pub reference: String,
    /// Doubts about whose inputs these are, or whether the report is whole.
    pub warnings: Vec<&'static str>,
    /// Says that part of it is simulated, if any is.
    pub demonstration: Option<&'static str>,
    pub reopened: Option<Reopened>,
    pub eyes: Vec<EyeReport>,
    /// Each model and rule behind a finding, once.
    pub models: Vec<Evidence>,
    pub software_version: &'static str,
    pub disclaimer: &'static str,
    /// All of it as short plain text, for notes or a referral.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct EyeReport {
    pub eye: Option<Eye>,
    pub title: &'static str,
    /// The most urgent first. An empty list is no clearance.
    pub prompts: Vec<Prompt>,
    pub findings: Vec<Finding>,
}

impl Report {
    pub fn new(request: &ReportRequest) -> Result<Self, Refusal> {
        let score = match &request.signs_score {
            Some(json) => serde_json::from_str(json).map_err(|_| {
                let message = "The signs score could not be read. Install its pack again.";
                Refusal::new(RefusalCode::BadPack, message)
            })?,
            None => Score::default(),
        };
        let mut eyes = Vec::new();
        for eye in [Some(Eye::Right), Some(Eye::Left), None] {
            let mut report = EyeReport {
                eye,
                title: match eye {
                    Some(Eye::Right) => "Right eye",
                    Some(Eye::Left) => "Left eye",
                    _ => "Eye not stated",
                },
                prompts: Vec::new(),
                findings: photo::findings(request, eye),
            };
            for work_up in (request.case.work_ups.iter()).filter(|it| it.entered.eye == eye) {
                bedside::add(&mut report, &score, &work_up.entered)?;
            }
            report.findings.extend(corvis::findings(request, eye));
            report.findings.sort_by_key(|it| it.kind);
            eyes.push(report);
        }
        eyes.retain(|it| !(it.findings.is_empty() && it.prompts.is_empty()));

        let findings = || eyes.iter().flat_map(|it| &it.findings);
        let mut models = Vec::new();
        for evidence in findings().filter_map(|it| it.evidence.as_ref()) {
            if !models.contains(evidence) {
                models.push(evidence.clone());
            }
        }
        let mut warnings = corvis::warnings(&request.case);
        let is_waiting = request.awaits_cause || findings().any(|it| it.tone == Tone::Pending);
        if is_waiting {
            warnings.push("This report is incomplete: some inputs have not been analysed yet.");
        }
        let mut report = Self {
            issued: request.now.clone(),
            date: day_of(&request.now)?.to_string(),
            reference: finding::one_line(&request.case.reference),
            warnings,
            demonstration: (findings().any(|it| it.demonstration))
                .then_some("Demonstration: made from simulated inputs, and not for patient care."),
            reopened: (request.saved.as_ref()).map(|saved| saved.compare(&eyes, is_waiting)),
            eyes,
            models,
            software_version: SOFTWARE_VERSION,
            disclaimer: DISCLAIMER,
            note: String::new(),
        };
        report.note = note::write(&report);
        Ok(report)
    }
}

impl ReportRequest {
    /// Names an input, with its file's name only if that was asked for.
    fn label(&self, input: String, name: &str) -> String {
        match finding::one_line(name) {
            name if self.with_names && !name.is_empty() => format!("{input}, {name}"),
            _ => input,
        }
    }
}

/// The local date of a time such as 2027-01-31T09:30:00+05:30.
pub(crate) fn day_of(now: &str) -> Result<NaiveDate, Refusal> {
    let message = "Give the time with its offset, as 2027-01-31T09:30:00+05:30.";
    (DateTime::parse_from_rfc3339(now).map(|it| it.date_naive()))
        .map_err(|_| Refusal::new(RefusalCode::BadInput, message))
}
