//! KTBMC: bacterial against fungal, from two photos and the first prescription.

use kerascreen_engine::probe::seeded_input;
use kerascreen_formats::Picture;
use serde::{Deserialize, Serialize};

use super::Fingerprint;
use super::occlusion::{self, Cells};
use crate::cause::{BACTERIAL, Cause, FUNGAL, HeatMethod};
use crate::model::{LinearHead, dot, holds, softmax};
use crate::own::{KnownPhotos, OwnInput, Photo, map_side};
use crate::pack::{Pack, Task, picture_id, sha256_hex};
use crate::photo::{HeatMap, Reading};
use crate::{Refusal, RefusalCode};

pub const CLASSES: [&str; 2] = [BACTERIAL, FUNGAL];

/// The small BERT that the build writes, which every taught pack shares.
pub const ENCODER_SHA256: &str = "6742cdb3273583d95229595449420f043bb5b57e67f9d88381653675264766bb";
const TOKEN_WIDTH: usize = 128;
/// The pooler's output, and the mean state of the text.
const ENCODED_WIDTH: usize = 2 * TOKEN_WIDTH;
/// Brings a picture's token to about the size of a word's.
const TOKEN_SCALE: f32 = 0.1;

/// Runs BERT on one text with each of so many rows of two picture tokens, and returns as many
/// rows.
pub type Encode<'a> = &'a dyn Fn(&str, &[f32], usize) -> Result<Vec<f32>, Refusal>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FollowUpModel {
    pub networks: Networks,
    /// Over what [`Networks::rows`] gives. Its logits are calibrated.
    pub head: LinearHead,
    pub photos: KnownPhotos,
    /// The mean of the pooled features that it learned from, for the heat maps.
    pub typical: Vec<f32>,
    pub unsure_below: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Networks {
    /// The lesion model's features and the small BERT.
    Shared { encoder_sha256: String },
    /// The pack's CNN gives a map of `channels`, and `fusion` goes on from there to two logits.
    Own {
        input: OwnInput,
        channels: usize,
        #[serde(with = "serde_bytes")]
        fusion: Vec<u8>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "typescript",
    derive(tsify::Tsify),
    tsify(missing_as_null, hashmap_as_object)
)]
#[serde(rename_all = "camelCase")]
pub struct FollowUpCause {
    #[serde(flatten)]
    pub cause: Cause,
    /// How far the answer moves, either way, when what is unusual in each part is hidden.
    pub visit_heat_maps: Option<[HeatMap; 2]>,
}

/// f1, then f1 - f2.
pub fn pair(first: &[f32], second: &[f32]) -> Vec<f32> {
    let change = first.iter().zip(second).map(|(a, b)| a - b);
    first.iter().copied().chain(change).collect()
}

/// What a demonstration pack must list to accept these inputs, in this order.
pub fn case_id(pictures: [&Picture; 2], text: &str) -> String {
    sha256_hex((pictures.map(picture_id).concat() + text).as_bytes())
}

impl Networks {
    pub fn shared() -> Self {
        let encoder_sha256 = ENCODER_SHA256.into();
        Self::Shared { encoder_sha256 }
    }

    /// The encoder's file, unless it is the shared one.
    pub fn own_encoder(&self) -> Option<&[u8]> {
        match self {
            Self::Shared { .. } => None,
            Self::Own { fusion, .. } => Some(fusion),
        }
    }

    /// What the last layer sees of `text` with each [`pair`].
    ///
    /// A frozen encoder of 128 numbers loses most of a picture, so the shared one's output is
    /// followed by the pair itself.
    pub fn rows(
        &self,
        encode: Encode,
        text: &str,
        pairs: &[Vec<f32>],
    ) -> Result<Vec<Vec<f32>>, Refusal> {
        let (tokens, width, is_shared) = match self {
            Self::Shared { .. } => (project(pairs), ENCODED_WIDTH, true),
            Self::Own { .. } => (pairs.concat(), CLASSES.len(), false),
        };
        let encoded = encode(text, &tokens, pairs.len())?;
        if !holds(&encoded, pairs.len() * width) {
            return Err(Refusal::wrong_numbers());
        }
        let row = |(encoded, pair): (&[f32], &Vec<f32>)| {
            [encoded, if is_shared { pair } else { &[] }].concat()
        };
        Ok(encoded.chunks_exact(width).zip(pairs).map(row).collect())
    }

    fn cells<'a>(&self, (Reading { crop, .. }, outputs): Photo<'a>) -> Option<Cells<'a>> {
        let (features, weights, region) = match self {
            Self::Shared { .. } => (&crop.features, crop.weights(), crop.window),
            Self::Own {
                input, channels, ..
            } => {
                let side = map_side(outputs.first()?, *channels)?;
                (&outputs[0], vec![1.0; side * side], input.region())
            }
        };
        Some(Cells {
            features,
            weights,
            region,
        })
    }
}

/// Each half of each pair through one random matrix. As in the paper it never learns, so it
/// cannot see a test fold.
fn project(pairs: &[Vec<f32>]) -> Vec<f32> {
    let channels = pairs[0].len() / 2;
    let matrix = seeded_input(0, TOKEN_WIDTH * channels);
    let scale = TOKEN_SCALE / (channels as f32).sqrt();
    (pairs.iter().flat_map(|it| it.chunks_exact(channels)))
        .flat_map(|half| (matrix.chunks_exact(channels)).map(move |row| scale * dot(row, half)))
        .collect()
}

/// `text` is the first prescription, normalised. Nothing if both visits have the same photo.
pub fn assess(
    pack: &Pack,
    photos: [Photo; 2],
    text: &str,
    encode: Encode,
) -> Result<Option<FollowUpCause>, Refusal> {
    let (model, [first, second]) = (pack.follow_up_model()?, photos.map(|it| it.0));
    pack.check_example(|| case_id([&first.picture, &second.picture], text))?;
    if Fingerprint::of(&first.picture).matches(&Fingerprint::of(&second.picture)) {
        return Ok(None);
    }
    let is_familiar = model.photos.include(&first.crop)? && model.photos.include(&second.crop)?;
    let [Some(before), Some(after)] = photos.map(|it| model.networks.cells(it)) else {
        return Err(Refusal::wrong_numbers());
    };
    let logits = |pairs: &[Vec<f32>]| -> Result<Vec<Vec<f32>>, Refusal> {
        let rows = model.networks.rows(encode, text, pairs)?;
        Ok(rows.iter().map(|it| model.head.logits(it)).collect())
    };
    let whole = logits(&[pair(&before.pooled(), &after.pooled())])?.concat();
    let mut cause = Cause::new(pack, &softmax(&whole), model.unsure_below)?;
    if !is_familiar {
        cause = cause.unfamiliar();
    }
    let log_odds = |pairs: &[Vec<f32>]| Ok(logits(pairs)?.iter().map(|it| it[1] - it[0]).collect());
    let are_crops = matches!(model.networks, Networks::Shared { .. });
    let visit_heat_maps = (!cause.probabilities.is_empty())
        .then(|| occlusion::heat_maps([before, after], are_crops, &model.typical, log_odds))
        .transpose()?;
    cause.heat_method = visit_heat_maps.is_some().then_some(HeatMethod::Occlusion);
    Ok(Some(FollowUpCause {
        cause,
        visit_heat_maps,
    }))
}

impl FollowUpModel {
    pub(crate) fn is_sound(&self, pack: &Pack) -> bool {
        let (channels, width, networks_fit) = match &self.networks {
            Networks::Shared { encoder_sha256 } => (
                self.photos.known.mean.len(),
                ENCODED_WIDTH + 2 * self.photos.known.mean.len(),
                encoder_sha256 == ENCODER_SHA256,
            ),
            Networks::Own {
                input, channels, ..
            } => (*channels, CLASSES.len(), input.fits(pack, 1)),
        };
        networks_fit
            && pack.classes == CLASSES
            && self.head.is_sound(CLASSES.len(), width)
            && holds(&self.typical, channels)
            && self.photos.is_sound()
            && (0.5..=1.0).contains(&self.unsure_below)
    }
}

impl Pack {
    pub fn follow_up_model(&self) -> Result<&FollowUpModel, Refusal> {
        match &self.task {
            Task::FollowUp(model) => Ok(model),
            _ => Err(Refusal::new(
                RefusalCode::BadPack,
                "This pack does not compare two visits. Choose a follow-up pack.",
            )),
        }
    }
}
