//! The Beijing Tongren score for fungal keratitis, as published or as a clinic taught it, with
//! guards on its blind spots.

mod model;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::pack::{Pack, Task};
use crate::{Evidence, Refusal, RefusalCode};
pub use model::{PREPROCESSING, SignsModel};

/// What the published score gives as its pack.
pub const PUBLISHED: &str = "fungal-signs";
pub const INTERCEPT: f64 = 0.482;
pub const CUT_OFF: f64 = 0.772;
/// The fungal share of the eyes that the score was fitted on.
pub const COHORT_SHARE: f64 = 713.0 / 1047.0;

/// The paper's twelve signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Sign {
    DenseInfiltrate,
    Multifocal,
    FeatheryMargin,
    RaisedSlough,
    DryTexture,
    Neovascularization,
    Hypopyon,
    EndothelialPlaque,
    SatelliteLesions,
    CollarButton,
    Pigment,
    ImmuneRing,
}

impl Sign {
    pub const ALL: [Self; 12] = [
        Self::DenseInfiltrate,
        Self::Multifocal,
        Self::FeatheryMargin,
        Self::RaisedSlough,
        Self::DryTexture,
        Self::Neovascularization,
        Self::Hypopyon,
        Self::EndothelialPlaque,
        Self::SatelliteLesions,
        Self::CollarButton,
        Self::Pigment,
        Self::ImmuneRing,
    ];

    pub fn name(self) -> &'static str {
        [
            "Dense infiltrate",
            "Multifocal lesion",
            "Feathery margin",
            "Raised slough",
            "Dry texture",
            "Neovascularization",
            "Hypopyon",
            "Endothelial plaque",
            "Satellite lesions",
            "Collar button",
            "Pigment",
            "Immune ring",
        ][self as usize]
    }
}

/// The printed formula. It has no term for endothelial plaque, and none is invented here.
pub const WEIGHTS: [(Sign, f64); 7] = [
    (Sign::DenseInfiltrate, 1.035),
    (Sign::Multifocal, 1.015),
    (Sign::FeatheryMargin, 2.526),
    (Sign::RaisedSlough, 1.294),
    (Sign::DryTexture, 2.690),
    (Sign::Neovascularization, -4.130),
    (Sign::Hypopyon, 0.332),
];

/// The weighted signs that bacterial ulcers seldom show.
const SPECIFIC: [Sign; 3] = [Sign::FeatheryMargin, Sign::DryTexture, Sign::RaisedSlough];

/// A sign that is missing or null was not assessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(transparent)]
pub struct Signs(
    #[cfg_attr(
        feature = "typescript",
        tsify(type = "Partial<Record<Sign, boolean | null>>")
    )]
    pub BTreeMap<Sign, Option<bool>>,
);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct SignsFinding {
    /// The lowest and highest score that the unassessed signs allow.
    pub range: [f64; 2],
    /// Given once all the weighted signs are assessed.
    pub probability: Option<f64>,
    /// Given when the whole range is on one side of the cut-off.
    pub suspect_fungal: Option<bool>,
    pub verdict: SignsVerdict,
    /// The verdict with its guards. Show this, never the number alone.
    pub headline: String,
    pub guards: Vec<Guard>,
    pub cut_off: f64,
    pub intercept: f64,
    pub contributions: Vec<Contribution>,
    pub local: Option<LocalScore>,
    /// Whether a pack took the place of the published formula.
    pub taught: bool,
    pub evidence: Evidence,
}

/// A score with its evidence. The default is the published one.
#[derive(Serialize, Deserialize)]
pub struct Score {
    pub model: SignsModel,
    pub evidence: Evidence,
}

impl Score {
    /// For a report, which another wasm module makes.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data can always be written to memory")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SignsVerdict {
    Suspect,
    Undetermined,
    NotSuspect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Guard {
    /// Positive without any sign that is specific to fungus.
    NonSpecific,
    /// Negative only because of the vessels.
    Vessels,
    /// Endothelial plaque is present, and the formula cannot count it.
    Plaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Contribution {
    pub sign: Sign,
    /// What it adds to the log-odds when present.
    pub weight: f64,
    pub present: Option<bool>,
}

/// The score with its prior moved to a clinic's own share of fungal cases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LocalScore {
    pub percent: f64,
    pub range: [f64; 2],
}

impl Signs {
    pub fn get(&self, sign: Sign) -> Option<bool> {
        self.0.get(&sign).copied().flatten()
    }

    pub fn has(&self, sign: Sign) -> bool {
        self.get(sign) == Some(true)
    }

    pub fn has_specific(&self) -> bool {
        SPECIFIC.iter().any(|&sign| self.has(sign))
    }
}

impl Default for Score {
    fn default() -> Self {
        Self {
            model: SignsModel::published(),
            evidence: Evidence {
                pack: PUBLISHED.into(),
                version: "1".into(),
                line: "The paper's figures, not ours: sensitivity 0.907 and specificity 0.899 in \
                       420 patients with infectious keratitis, rated by cornea specialists."
                    .into(),
            },
        }
    }
}

impl TryFrom<&Pack> for Score {
    type Error = Refusal;

    fn try_from(pack: &Pack) -> Result<Self, Refusal> {
        match &pack.task {
            Task::Signs(model) => Ok(Self {
                model: model.clone(),
                evidence: pack.evidence.clone(),
            }),
            _ => Err(Refusal::new(
                RefusalCode::BadPack,
                "This pack does not score signs. Choose one that does.",
            )),
        }
    }
}

fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn log_odds(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}

/// By the published formula.
pub fn score(signs: &Signs, local_percent: Option<f64>) -> SignsFinding {
    score_with(&Score::default(), signs, local_percent)
}

/// `local_percent` is the clinic's share of fungal cases, which never changes the verdict.
pub fn score_with(
    Score { model, evidence }: &Score,
    signs: &Signs,
    local_percent: Option<f64>,
) -> SignsFinding {
    let bounds = model.log_odds(signs);
    let range @ [low, high] = bounds.map(probability);
    let suspect_fungal = model.suspects(range);

    let mut without_vessels = signs.clone();
    (without_vessels.0).insert(Sign::Neovascularization, Some(false));
    let is_high_without_vessels = model.range(&without_vessels)[1] > model.cut_off;
    let guards = [
        (
            Guard::NonSpecific,
            suspect_fungal == Some(true) && !signs.has_specific(),
        ),
        (
            Guard::Vessels,
            suspect_fungal == Some(false) && is_high_without_vessels,
        ),
        (
            Guard::Plaque,
            signs.has(Sign::EndothelialPlaque) && model.weight(Sign::EndothelialPlaque).is_none(),
        ),
    ];
    let guards: Vec<_> = guards.iter().filter(|it| it.1).map(|it| it.0).collect();

    let verdict = match suspect_fungal {
        Some(true) => SignsVerdict::Suspect,
        Some(false) => SignsVerdict::NotSuspect,
        None => SignsVerdict::Undetermined,
    };
    let contribution = |&(sign, weight): &(Sign, f64)| Contribution {
        sign,
        weight,
        present: signs.get(sign),
    };
    SignsFinding {
        range,
        probability: (low == high).then_some(low),
        suspect_fungal,
        verdict,
        headline: headline(verdict, &guards),
        guards,
        cut_off: model.cut_off,
        intercept: model.intercept,
        contributions: model.weights.iter().map(contribution).collect(),
        local: local_percent.map(|percent| {
            let shift = log_odds(percent / 100.0) - log_odds(model.fungal_share);
            let range = bounds.map(|bound| probability(bound + shift));
            LocalScore { percent, range }
        }),
        taught: evidence.pack != PUBLISHED,
        evidence: evidence.clone(),
    }
}

fn headline(verdict: SignsVerdict, guards: &[Guard]) -> String {
    let mut headline = String::from(match (verdict, guards.first()) {
        (_, Some(Guard::NonSpecific)) => {
            "Above the cut-off, but early bacterial ulcers score the same: a smear is needed."
        }
        (_, Some(Guard::Vessels)) => {
            "Below the cut-off only because of the vessels: fungus is not excluded."
        }
        (SignsVerdict::Suspect, _) => "Suspect fungal keratitis.",
        (SignsVerdict::NotSuspect, _) => {
            "Below the cut-off. That does not rule out fungus or any other infection."
        }
        (SignsVerdict::Undetermined, _) => {
            "No verdict: the signs not assessed could tip it either way."
        }
    });
    if guards.contains(&Guard::Plaque) {
        headline += " With an endothelial plaque, the score may understate.";
    }
    headline
}
