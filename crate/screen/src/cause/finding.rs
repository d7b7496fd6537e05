//! From a model's probabilities to what a clinician may be told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{BACTERIAL, CAUSES, FUNGAL, INFECTIONS, NON_INFECTIOUS};
use crate::pack::Pack;
use crate::photo::HeatMap;
use crate::{Evidence, Refusal, RefusalCode};

pub const UNSURE: &str = "unsure";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "typescript",
    derive(tsify::Tsify),
    tsify(missing_as_null, hashmap_as_object)
)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    /// A class, or "unsure".
    pub verdict: String,
    /// Why the verdict is "unsure".
    pub doubt: Option<Doubt>,
    /// Only the classes that passed testing. What they lack of 1 went to those that did not.
    pub probabilities: BTreeMap<String, f32>,
    /// Sums of `probabilities`, where the pack can see both kinds.
    pub infection: Option<Infection>,
    /// DeepIK's causes that the pack lacks, or that did not pass testing.
    pub cannot_see: Vec<String>,
    pub unsure_below: f32,
    /// By class, on one scale for this photo. A combined answer has none.
    pub heat_maps: BTreeMap<String, HeatMap>,
    pub heat_method: Option<HeatMethod>,
    pub evidence: Evidence,
    /// From a pack that learned from drawings. Every view of it must say so.
    pub demonstration: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Infection {
    pub infectious: f32,
    pub non_infectious: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    BelowThreshold,
    /// It looks bacterial to a pack that cannot see fungus.
    FungalUnseen,
    /// Unlike the photos that the pack learned from, so it gets no probabilities.
    Unfamiliar,
    PhotosDisagree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum HeatMethod {
    /// With pooling and a linear head, this is also Grad-CAM.
    ClassActivation,
    FiniteDifferences,
    Occlusion,
}

/// The verdict, given the probability of each reported class. Testing uses the same rule.
pub fn answer<'a>(
    reported: impl Iterator<Item = (&'a str, f32)> + Clone,
    unsure_below: f32,
) -> Result<&'a str, Doubt> {
    let sees_fungal = reported.clone().any(|(class, _)| class == FUNGAL);
    match reported.max_by(|a, b| a.1.total_cmp(&b.1)) {
        // A pack that was never reliable has a threshold of 1, which rounding can reach.
        Some((class, probability)) if probability >= unsure_below && unsure_below < 1.0 => {
            if class == BACTERIAL && !sees_fungal {
                Err(Doubt::FungalUnseen)
            } else {
                Ok(class)
            }
        }
        _ => Err(Doubt::BelowThreshold),
    }
}

impl Cause {
    /// `probabilities` are calibrated, one for each of the pack's classes.
    pub fn new(pack: &Pack, probabilities: &[f32], unsure_below: f32) -> Result<Self, Refusal> {
        if !crate::model::holds(probabilities, pack.classes.len()) {
            return Err(Refusal::wrong_numbers());
        }
        let reported = (pack.classes.iter().zip(probabilities))
            .filter(|(class, _)| pack.reports(class))
            .map(|(class, &probability)| (class.clone(), probability));
        let undecided = Self {
            verdict: UNSURE.into(),
            doubt: None,
            probabilities: reported.collect(),
            infection: None,
            cannot_see: (CAUSES.into_iter().filter(|it| !pack.reports(it)))
                .map(String::from)
                .collect(),
            unsure_below,
            heat_maps: BTreeMap::new(),
            heat_method: None,
            evidence: pack.evidence.clone(),
            demonstration: pack.demonstration.is_some(),
        };
        Ok(undecided.decided())
    }

    /// Takes a map for each of the pack's classes, and keeps those of the reported ones.
    pub fn with_heat_maps(mut self, pack: &Pack, maps: Vec<HeatMap>, method: HeatMethod) -> Self {
        self.heat_maps = (pack.classes.iter().cloned().zip(maps))
            .filter(|(class, _)| self.probabilities.contains_key(class))
            .collect();
        self.heat_method = Some(method);
        self
    }

    /// Withdraws every number, since the pack's calibration says nothing of such a photo.
    pub fn unfamiliar(self) -> Self {
        Self {
            probabilities: BTreeMap::new(),
            infection: None,
            heat_maps: BTreeMap::new(),
            heat_method: None,
            ..self.doubted(Doubt::Unfamiliar)
        }
    }

    fn doubted(self, doubt: Doubt) -> Self {
        Self {
            verdict: UNSURE.into(),
            doubt: Some(doubt),
            ..self
        }
    }

    fn decided(mut self) -> Self {
        let of = |class: &str| self.probabilities.get(class).copied();
        let infectious = INFECTIONS.into_iter().filter_map(of).reduce(|a, b| a + b);
        self.infection =
            (infectious.zip(of(NON_INFECTIOUS))).map(|(infectious, non_infectious)| Infection {
                infectious,
                non_infectious,
            });
        let reported = (self.probabilities.iter()).map(|(class, &it)| (class.as_str(), it));
        match answer(reported, self.unsure_below).map(String::from) {
            Ok(verdict) => Self {
                verdict,
                doubt: None,
                ..self
            },
            Err(doubt) => self.doubted(doubt),
        }
    }
}

/// One answer from several photos of an eye. Their errors go together, so the probabilities are
/// averaged and never multiplied: more photos cannot make the answer surer than the surest.
pub fn combine(causes: &[Cause]) -> Result<Cause, Refusal> {
    let first = (causes.first())
        .filter(|first| causes.iter().all(|it| it.evidence == first.evidence))
        .ok_or_else(|| {
            Refusal::new(
                RefusalCode::BadInput,
                "Give the findings of one or more photos, all from the same pack.",
            )
        })?;
    let familiar: Vec<&Cause> = (causes.iter())
        .filter(|it| it.doubt != Some(Doubt::Unfamiliar))
        .collect();
    let mut probabilities = BTreeMap::new();
    for (class, probability) in familiar.iter().flat_map(|it| &it.probabilities) {
        *probabilities.entry(class.clone()).or_default() += probability / familiar.len() as f32;
    }
    let combined = Cause {
        probabilities,
        heat_maps: BTreeMap::new(),
        heat_method: None,
        ..first.clone()
    }
    .decided();

    let mut verdicts = (causes.iter().map(|it| &it.verdict)).filter(|it| *it != UNSURE);
    let disagree = (verdicts.next()).is_some_and(|one| verdicts.any(|other| other != one));
    Ok(if familiar.is_empty() {
        combined.unfamiliar()
    } else if disagree {
        combined.doubted(Doubt::PhotosDisagree)
    } else {
        combined
    })
}
