//! Many exams, grouped by the patient and the eye that their file names give.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::calibration::ClinicCalibration;
use super::classify::{History, Keratoconus, KeratoconusVerdict, Models};
use super::fit::mean;
use super::measure::{Conditions, Parameters};
use crate::Refusal;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WorklistEntry {
    pub name: String,
    /// Missing while the exam is being measured, or if it was refused.
    #[serde(default)]
    pub measured: Option<Parameters>,
    #[serde(default)]
    pub conditions: Conditions,
    #[serde(default)]
    pub history: History,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Right,
    Left,
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PatientRow {
    /// The file's whole name if it names no patient.
    pub patient: String,
    pub eyes: Vec<EyeSummary>,
    /// Right minus left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Parameters>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct EyeSummary {
    pub side: Side,
    /// Newest first.
    pub exams: Vec<ListedExam>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ListedExam {
    /// Its index among the entries given.
    pub entry: usize,
    /// As `YYYY-MM-DD` and `HH:MM:SS`, or empty.
    pub date: String,
    pub time: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Parameters>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keratoconus: Option<Keratoconus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
}

/// An eye's assessed exams of its latest day.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Repeats {
    pub count: usize,
    /// The most worrying of them speaks for the eye: its entry, verdict and probability.
    pub entry: usize,
    pub verdict: KeratoconusVerdict,
    pub probability: f32,
    pub agree: bool,
    pub mean: Parameters,
    /// Highest minus lowest.
    pub spread: Parameters,
}

pub(crate) struct Identity {
    /// Surname and given names, still joined as the file has them.
    pub patient: String,
    pub side: Side,
    pub date: String,
    pub time: String,
}

impl Identity {
    /// A name that [`identify`] reads as this.
    pub fn file_stem(&self) -> String {
        let (date, time) = (self.date.replace('-', ""), self.time.replace(':', ""));
        format!("{}_{:?}_{date}_{time}", self.patient, self.side)
    }
}

/// Reads `<Surname>_<Given>_<Left|Right>_<YYYYMMDD>_<HHMMSS>`, whatever follows it.
pub(crate) fn identify(name: &str) -> Option<Identity> {
    let parts: Vec<&str> = name.rsplit(['/', '\\']).next()?.split('_').collect();
    let digits = |part: &str, len: usize| {
        part.get(..len)
            .filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()))
            .map(str::to_owned)
    };
    parts
        .windows(3)
        .enumerate()
        .skip(1)
        .rev()
        .find_map(|(index, it)| {
            let side = match it[0].to_ascii_lowercase().as_str() {
                "right" | "od" => Side::Right,
                "left" | "os" => Side::Left,
                _ => return None,
            };
            let (date, time) = (digits(it[1], 8)?, digits(it[2], 6)?);
            let patient = parts[..index].join("_");
            // Files with the name left out could be anyone's.
            patient
                .chars()
                .any(char::is_alphanumeric)
                .then(|| Identity {
                    patient,
                    side,
                    date: format!("{}-{}-{}", &date[..4], &date[4..6], &date[6..]),
                    time: format!("{}:{}:{}", &time[..2], &time[2..4], &time[4..]),
                })
        })
}

impl Models {
    /// One row for each patient, in order of name, and one for each file that names none.
    pub fn worklist(
        &self,
        entries: &[WorklistEntry],
        clinic: Option<&ClinicCalibration>,
    ) -> Vec<PatientRow> {
        let mut patients: BTreeMap<_, (String, BTreeMap<Side, Vec<ListedExam>>)> = BTreeMap::new();
        for (entry, WorklistEntry { name, .. }) in entries.iter().enumerate() {
            let (key, shown, side, date, time) = match identify(name) {
                Some(Identity {
                    patient,
                    side,
                    date,
                    time,
                }) => (
                    (patient.to_lowercase(), None),
                    patient
                        .trim_matches('_')
                        .replacen('_', ", ", 1)
                        .replace('_', " "),
                    side,
                    date,
                    time,
                ),
                None => (
                    (name.to_lowercase(), Some(entry)),
                    name.clone(),
                    Side::Unknown,
                    String::new(),
                    String::new(),
                ),
            };
            let exam = ListedExam {
                entry,
                date,
                time,
                parameters: None,
                keratoconus: None,
                refusal: None,
            };
            patients
                .entry(key)
                .or_insert((shown, BTreeMap::new()))
                .1
                .entry(side)
                .or_default()
                .push(exam);
        }

        let assess = |eye: &mut EyeSummary, fellow_eye_suspect: bool| {
            for exam in &mut eye.exams {
                let WorklistEntry {
                    measured: Some(measured),
                    conditions,
                    mut history,
                    ..
                } = entries[exam.entry]
                else {
                    continue;
                };
                history.fellow_eye_suspect |= fellow_eye_suspect;
                match self.assess(measured, conditions, clinic, history) {
                    Ok((parameters, finding)) => {
                        (exam.parameters, exam.keratoconus) = (Some(parameters), Some(finding))
                    }
                    Err(refusal) => exam.refusal = Some(refusal),
                }
            }
            eye.repeats = repeats(&eye.exams);
        };
        let row = |(patient, eyes): (String, BTreeMap<Side, Vec<ListedExam>>)| {
            let mut eyes: Vec<_> = eyes
                .into_iter()
                .map(|(side, exams)| EyeSummary {
                    side,
                    exams,
                    repeats: None,
                })
                .collect();
            for eye in &mut eyes {
                eye.exams
                    .sort_by(|a, b| (&b.date, &b.time).cmp(&(&a.date, &a.time)));
                assess(eye, false);
            }
            let mut difference = None;
            if let [right, left] = &mut eyes[..] {
                let is_suspect = |eye: &EyeSummary| {
                    (eye.exams.iter().flat_map(|it| &it.keratoconus))
                        .any(|it| it.verdict == KeratoconusVerdict::Suspect)
                };
                let suspects = [is_suspect(left), is_suspect(right)];
                ([&mut *right, &mut *left]
                    .into_iter()
                    .zip(suspects)
                    .filter(|it| it.1))
                .for_each(|(eye, _)| assess(eye, true));
                difference =
                    (right.repeats.as_ref().zip(left.repeats.as_ref())).map(|(right, left)| {
                        each(|index| right.mean.to_array()[index] - left.mean.to_array()[index])
                    });
            }
            PatientRow {
                patient,
                eyes,
                difference,
            }
        };
        patients.into_values().map(row).collect()
    }
}

fn repeats(newest_first: &[ListedExam]) -> Option<Repeats> {
    let assessed: Vec<_> = (newest_first.iter())
        .filter_map(|it| Some((it, it.parameters?, it.keratoconus.as_ref()?)))
        .collect();
    let latest = assessed.chunk_by(|a, b| a.0.date == b.0.date).next()?;
    let &(exam, _, worst) = (latest.iter()).max_by(|a, b| {
        a.2.verdict
            .cmp(&b.2.verdict)
            .then(a.2.probability.total_cmp(&b.2.probability))
    })?;
    let values = |index: usize| latest.iter().map(move |it| it.1.to_array()[index]);
    Some(Repeats {
        count: latest.len(),
        entry: exam.entry,
        verdict: worst.verdict,
        probability: worst.probability,
        agree: latest.iter().all(|it| it.2.verdict == worst.verdict),
        mean: each(|index| mean(values(index))),
        spread: each(|index| {
            values(index).fold(f64::MIN, f64::max) - values(index).fold(f64::MAX, f64::min)
        }),
    })
}

fn each(value: impl Fn(usize) -> f64) -> Parameters {
    Parameters::from_array(std::array::from_fn(value))
}
