//! The lesion model's parameters, and the finding that they give.

use serde::{Deserialize, Serialize};

use super::cornea::Region;
use crate::Evidence;
use crate::model::{Calibration, CellHead, KnownInputs, pool, pool_odds};
use crate::pack::Network;

/// The index of the lesion pack's network that reads the cornea's crop.
pub const CROP_NETWORK: usize = 1;

/// A cell's heat is the probability that the photo would get from this share of the cornea
/// looking like that cell, and the rest adding nothing.
const HEAT_SHARE: f32 = 0.1;
/// In a mean no cell adds nothing, so there the rest stands for a cornea with this probability.
const CLEAR_PROBABILITY: f32 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PhotoFinding {
    pub lesion: Lesion,
    pub heat_map: HeatMap,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Lesion {
    pub verdict: Verdict,
    pub probability: f32,
    pub not_seen_below: f32,
    pub seen_from: f32,
}

/// `NotSeen` says that the model saw no lesion, never that the eye is healthy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Seen,
    Unsure,
    NotSeen,
}

/// A class activation map: the very cell scores that were pooled into the probability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct HeatMap {
    pub width: usize,
    pub height: usize,
    /// Row by row, from 0 to 1 on one scale for all photos.
    pub values: Vec<f32>,
    /// The part of the upright photo that the cells tile.
    pub region: Region,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LesionModel {
    /// Says how much of each cell is cornea, from the pack's first network.
    pub locator: Stage,
    /// Scores each cell of the cornea's crop, from the pack's second network.
    pub reader: Stage,
    /// The mean strangeness of the two stages from which a picture is not taken for an eye.
    pub strange_from: f32,
    pub calibration: Calibration,
    pub thresholds: Thresholds,
    #[serde(default, skip_serializing_if = "Pooling::is_odds")]
    pub pooling: Pooling,
}

/// How the cells' logits become the photo's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pooling {
    /// For a head that learned from outlined lesions.
    #[default]
    Odds,
    /// For a linear head that learned from whole photos' labels.
    Mean,
}

impl Pooling {
    fn is_odds(&self) -> bool {
        *self == Self::Odds
    }
}

/// What is applied to one network's output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    /// Cells along each side of the feature map.
    pub side: usize,
    pub head: CellHead,
    pub known: KnownInputs,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Thresholds {
    pub not_seen_below: f32,
    pub seen_from: f32,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Seen => "lesion seen",
            Self::Unsure => "unsure",
            Self::NotSeen => "none seen",
        })
    }
}

impl LesionModel {
    pub(super) fn lesion(&self, logits: &[f32], weights: &[f32]) -> Lesion {
        let score = match self.pooling {
            Pooling::Odds => pool_odds(logits, weights),
            Pooling::Mean => pool(logits, weights)[0],
        };
        self.thresholds.judge(self.calibration.probability(score))
    }

    pub(super) fn heat_map(&self, logits: &[f32], weights: &[f32], region: Region) -> HeatMap {
        let clear_score = self.calibration.score(CLEAR_PROBABILITY);
        let heat = |(logit, weight): (&f32, &f32)| {
            let score = match self.pooling {
                Pooling::Odds => logit + HEAT_SHARE.ln(),
                Pooling::Mean => HEAT_SHARE * logit + (1.0 - HEAT_SHARE) * clear_score,
            };
            weight * self.calibration.probability(score)
        };
        let values = logits.iter().zip(weights).map(heat).collect();
        HeatMap {
            width: self.reader.side,
            height: self.reader.side,
            values,
            region,
        }
    }

    pub(crate) fn is_sound(&self, networks: &[Network]) -> bool {
        let Thresholds {
            not_seen_below,
            seen_from,
        } = self.thresholds;
        let [first, second] = networks else {
            return false;
        };
        self.locator.is_sound(first)
            && self.reader.is_sound(second)
            && self.strange_from > 0.0
            && self.calibration.is_sound()
            && [0.0, not_seen_below, seen_from, 1.0].is_sorted()
    }
}

impl Thresholds {
    pub fn judge(self, probability: f32) -> Lesion {
        let Thresholds {
            not_seen_below,
            seen_from,
        } = self;
        let verdict = if probability >= seen_from {
            Verdict::Seen
        } else if probability < not_seen_below {
            Verdict::NotSeen
        } else {
            Verdict::Unsure
        };
        Lesion {
            verdict,
            probability,
            not_seen_below,
            seen_from,
        }
    }
}

impl Stage {
    pub(super) fn cells(&self) -> usize {
        self.side * self.side
    }

    pub(super) fn channels(&self) -> usize {
        self.known.mean.len()
    }

    fn is_sound(&self, network: &Network) -> bool {
        let [height, width] = network.cut.input_size;
        height == width
            && (64..=512).contains(&width)
            && network.cut.outputs.len() == 1
            && (4..=32).contains(&self.side)
            && (1..=4096).contains(&self.channels())
            && self.head.is_sound(self.channels())
            && self.known.is_sound(self.channels())
    }
}
