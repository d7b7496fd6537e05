//! A cause pack's parameters, applied to a photo that has passed the gate.

use serde::{Deserialize, Serialize};

use super::CLASSES;
use super::finding::{Cause, HeatMethod};
use crate::model::{KnownInputs, LinearHead, softmax};
use crate::own::OwnClassifier;
use crate::pack::Pack;
use crate::photo::{HeatMap, Reading, Region};
use crate::{Refusal, RefusalCode};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CauseModel {
    pub source: Source,
    /// At least a half, so that an unreported class can never be the likeliest behind a verdict.
    pub unsure_below: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Crop(CropHead),
    Own(OwnClassifier),
}

/// Reads the features that the lesion model has already computed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CropHead {
    /// Its logits are calibrated.
    pub head: LinearHead,
    pub known: KnownInputs,
    pub strange_from: f32,
}

pub fn assess(pack: &Pack, Reading { crop, picture, .. }: &Reading) -> Result<Cause, Refusal> {
    pack.check_picture(picture)?;
    let (model, pooled) = (pack.cause_model()?.crop_head()?, crop.pooled());
    if pack.crop_network(0) != crop.network || pooled.len() != model.known.mean.len() {
        return Err(Refusal::new(
            RefusalCode::BadPack,
            "This cause pack was fitted on other features than the lesion pack in use gives. \
             Teach it again with this version of KeraScreen.",
        ));
    }
    let cause = assess_pooled(pack, &pooled)?;
    if cause.probabilities.is_empty() {
        return Ok(cause);
    }
    let logits = model
        .head
        .cell_logits(&crop.features, crop.side * crop.side);
    let maps = class_heat_maps(&logits, &crop.weights(), crop.window);
    Ok(cause.with_heat_maps(pack, maps, HeatMethod::ClassActivation))
}

/// The finding without its heat maps, from a crop's pooled features.
pub fn assess_pooled(pack: &Pack, pooled: &[f32]) -> Result<Cause, Refusal> {
    let cause_model = pack.cause_model()?;
    let (model, unsure_below) = (cause_model.crop_head()?, cause_model.unsure_below);
    let cause = Cause::new(pack, &softmax(&model.head.logits(pooled)), unsure_below)?;
    let strangeness = model.known.strangeness(&KnownInputs::profile(pooled, 1));
    Ok(if strangeness < model.strange_from {
        cause
    } else {
        cause.unfamiliar()
    })
}

/// What each cell of a square grid adds to each class over the mean of the classes, which is all
/// that a softmax sees. The strongest cell of any class gets 1.
pub fn class_heat_maps(logits: &[Vec<f32>], weights: &[f32], region: Region) -> Vec<HeatMap> {
    let mean = |cell: usize| logits.iter().map(|it| it[cell]).sum::<f32>() / logits.len() as f32;
    let heat = |class: &[f32], cell: usize| weights[cell] * (class[cell] - mean(cell)).max(0.0);
    let cells = || 0..weights.len();
    let peak = (logits.iter())
        .flat_map(|class| cells().map(|cell| heat(class, cell)))
        .fold(f32::MIN_POSITIVE, f32::max);
    let side = weights.len().isqrt();
    let map = |class: &Vec<f32>| HeatMap {
        width: side,
        height: side,
        values: cells().map(|cell| heat(class, cell) / peak).collect(),
        region,
    };
    logits.iter().map(map).collect()
}

impl CauseModel {
    fn crop_head(&self) -> Result<&CropHead, Refusal> {
        match &self.source {
            Source::Crop(head) => Ok(head),
            Source::Own(_) => Err(Refusal::new(
                RefusalCode::BadPack,
                "This pack brings its own network, which is not run here. Test that network with \
                 the command kerascreen pack onnx.",
            )),
        }
    }

    pub(crate) fn is_sound(&self, pack: &Pack) -> bool {
        let classes = &pack.classes;
        let named = CLASSES.iter().filter(|it| classes.iter().any(|c| c == *it));
        let source_is_sound = match &self.source {
            Source::Crop(model) => {
                let width = model.known.mean.len();
                pack.backbone_sha256.is_some()
                    && pack.networks.len() == 1
                    && model.head.is_sound(classes.len(), width)
                    && model.known.is_sound(width)
                    && model.strange_from > 0.0
            }
            Source::Own(model) => model.is_sound(pack),
        };
        source_is_sound
            && classes.len() >= 2
            && named.count() == classes.len()
            && (0.5..=1.0).contains(&self.unsure_below)
    }
}
