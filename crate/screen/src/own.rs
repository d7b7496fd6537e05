//! Packs that bring a network of their own, which reads the whole photo once the gate has passed it.

use kerascreen_formats::Picture;
use serde::{Deserialize, Serialize};

use crate::cause::{self, Cause, CauseModel, HeatMethod, Source};
use crate::follow_up::model::{FollowUpModel, Networks};
use crate::model::{KnownInputs, LinearHead, holds, softmax};
use crate::pack::{Pack, Task};
use crate::photo::{Crop, HeatMap, Reading, Region, colours};
use crate::{Refusal, RefusalCode};

/// How a photo became the network's input when it was trained, as its makers declare it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preparation {
    /// Of levels from 0 to 1, in the order of the network's channels.
    pub mean: [f32; 3],
    pub deviation: [f32; 3],
    /// The share of the photo's width and height that is kept.
    #[serde(default = "whole")]
    pub centre: f32,
    #[serde(default)]
    pub bgr: bool,
}

fn whole() -> f32 {
    1.0
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OwnInput {
    pub preparation: Preparation,
    /// Height, then width.
    pub size: [usize; 2],
    pub channels_last: bool,
}

/// The photos that a pack was calibrated on, as the gate's network saw them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KnownPhotos {
    /// As [`Pack::crop_network`] names it.
    pub network: String,
    pub known: KnownInputs,
    pub strange_from: f32,
}

/// The network's outputs are its logits and, with `activation`, its last feature map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnClassifier {
    pub input: OwnInput,
    /// From the network's logits to calibrated ones.
    pub calibration: LinearHead,
    /// The network's last layer without its biases, where that reads the mean of a feature map.
    pub activation: Option<LinearHead>,
    pub photos: KnownPhotos,
}

impl OwnInput {
    /// For a network whose input has this shape, if that is one colour picture.
    pub fn new(preparation: Preparation, shape: &[usize]) -> Option<Self> {
        let (size, channels_last) = match *shape {
            [1, 3, height, width] => ([height, width], false),
            [1, height, width, 3] => ([height, width], true),
            _ => return None,
        };
        let input = Self {
            preparation,
            size,
            channels_last,
        };
        input.is_sound().then_some(input)
    }

    pub fn region(&self) -> Region {
        let (side, margin) = (
            self.preparation.centre,
            (1.0 - self.preparation.centre) / 2.0,
        );
        Region {
            x: margin,
            y: margin,
            width: side,
            height: side,
        }
    }

    pub fn tensor(&self, picture: &Picture) -> Vec<f32> {
        let (
            Preparation {
                mean,
                deviation,
                bgr,
                ..
            },
            [height, width],
        ) = (self.preparation, self.size);
        let pixels =
            colours(&picture.crop_resized(self.region().in_pixels(picture), width, height));
        let value = |index: usize| {
            let (pixel, channel) = match self.channels_last {
                true => (index / 3, index % 3),
                false => (index % pixels.len(), index / pixels.len()),
            };
            let level = pixels[pixel][if bgr { 2 - channel } else { channel }];
            (level - mean[channel]) / deviation[channel]
        };
        (0..3 * pixels.len()).map(value).collect()
    }

    fn is_sound(&self) -> bool {
        let Preparation {
            mean,
            deviation,
            centre,
            ..
        } = self.preparation;
        holds(&[mean, deviation].concat(), 6)
            && deviation.iter().all(|&it| it > 0.0)
            && (0.5..=1.0).contains(&centre)
            && self.size.iter().all(|it| (32..=1024).contains(it))
    }

    pub(crate) fn fits(&self, pack: &Pack, outputs: usize) -> bool {
        self.is_sound()
            && pack.onnx.is_some()
            && matches!(&pack.networks[..], [only] if only.cut.outputs.len() == outputs)
    }
}

impl KnownPhotos {
    pub fn include(&self, crop: &Crop) -> Result<bool, Refusal> {
        let pooled = crop.pooled();
        if self.network != crop.network || pooled.len() != self.known.mean.len() {
            return Err(Refusal::new(
                RefusalCode::BadPack,
                "This pack was fitted on other features than the lesion pack in use gives. Make \
                 it again with this version of KeraScreen.",
            ));
        }
        Ok(self.include_pooled(&pooled))
    }

    pub fn include_pooled(&self, pooled: &[f32]) -> bool {
        self.known.strangeness(&KnownInputs::profile(pooled, 1)) < self.strange_from
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.known.is_sound(self.known.mean.len()) && self.strange_from > 0.0
    }
}

/// The side of a square map with this many channels, if `map` is one.
pub fn map_side(map: &[f32], channels: usize) -> Option<usize> {
    let side = map.len().checked_div(channels)?.isqrt();
    (side > 1 && holds(map, side * side * channels)).then_some(side)
}

impl Pack {
    /// How to prepare a photo for the pack's own network, if it has one.
    pub fn own_input(&self) -> Option<&OwnInput> {
        match &self.task {
            Task::Cause(CauseModel {
                source: Source::Own(OwnClassifier { input, .. }),
                ..
            })
            | Task::FollowUp(FollowUpModel {
                networks: Networks::Own { input, .. },
                ..
            }) => Some(input),
            _ => None,
        }
    }
}

/// A photo that passed the gate, and what the pack's own network, if any, gave for
/// [`OwnInput::tensor`] of its picture.
pub type Photo<'a> = (&'a Reading, &'a [Vec<f32>]);

/// The finding of a cause pack of either kind.
pub fn assess(pack: &Pack, (reading, outputs): Photo) -> Result<Cause, Refusal> {
    match &pack.cause_model()?.source {
        Source::Crop(_) => cause::assess(pack, reading),
        Source::Own(model) => model.assess(pack, reading, outputs),
    }
}

impl OwnClassifier {
    fn assess(
        &self,
        pack: &Pack,
        reading: &Reading,
        outputs: &[Vec<f32>],
    ) -> Result<Cause, Refusal> {
        pack.check_picture(&reading.picture)?;
        let logits = (outputs.first())
            .filter(|it| holds(it, pack.classes.len()))
            .ok_or_else(Refusal::wrong_numbers)?;
        let probabilities = softmax(&self.calibration.logits(logits));
        let cause = Cause::new(pack, &probabilities, pack.cause_model()?.unsure_below)?;
        if !self.photos.include(&reading.crop)? {
            return Ok(cause.unfamiliar());
        }
        let Some(layer) = self
            .activation
            .as_ref()
            .filter(|_| !cause.probabilities.is_empty())
        else {
            return Ok(cause);
        };
        let maps = (outputs.get(1))
            .and_then(|map| grad_cam(layer, map, self.input.region()))
            .ok_or_else(Refusal::wrong_numbers)?;
        Ok(cause.with_heat_maps(pack, maps, HeatMethod::ClassActivation))
    }

    pub(crate) fn is_sound(&self, pack: &Pack) -> bool {
        let classes = pack.classes.len();
        let is_whole =
            |it: &LinearHead| it.is_sound(classes, it.weights.first().map_or(0, Vec::len));
        self.input
            .fits(pack, 1 + usize::from(self.activation.is_some()))
            && self.calibration.is_sound(classes, classes)
            && self.activation.as_ref().is_none_or(is_whole)
            && self.photos.is_sound()
    }
}

/// A logit's gradient is the same in every cell of a pooled map: the layer's weights. The
/// strongest cell of any class gets 1.
fn grad_cam(layer: &LinearHead, map: &[f32], region: Region) -> Option<Vec<HeatMap>> {
    let side = map_side(map, layer.weights.first()?.len())?;
    let sums = layer.cell_logits(map, side * side);
    let peak = sums
        .iter()
        .flatten()
        .fold(f32::MIN_POSITIVE, |peak, it| it.max(peak));
    let heat_map = |class: &Vec<f32>| HeatMap {
        width: side,
        height: side,
        values: class.iter().map(|it| it.max(0.0) / peak).collect(),
        region,
    };
    Some(sums.iter().map(heat_map).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALVES: Preparation = Preparation {
        mean: [0.5, 0.0, 0.0],
        deviation: [0.5, 1.0, 2.0],
        centre: 0.5,
        bgr: false,
    };

    #[test]
    fn a_tensor_follows_the_declared_crop_order_and_layout() {
        let is_inside = |index: usize| {
            [index % 64, index / 64]
                .iter()
                .all(|it| (8..56).contains(it))
        };
        let rgb = (0..64 * 64).flat_map(|it| if is_inside(it) { [255, 51, 0] } else { [9; 3] });
        let picture = Picture::from_rgb(64, 64, rgb.collect()).unwrap();
        let tensor = |preparation, shape: [usize; 4]| {
            OwnInput::new(preparation, &shape).unwrap().tensor(&picture)
        };
        let planes = [1.0, 0.2, 0.0].map(|it| [it; 32 * 40]).concat();
        assert_eq!(tensor(HALVES, [1, 3, 32, 40]), planes);
        let bgr = Preparation {
            bgr: true,
            ..HALVES
        };
        assert_eq!(
            tensor(bgr, [1, 32, 40, 3]),
            [-1.0, 0.2, 0.5].repeat(32 * 40)
        );
        assert_eq!(OwnInput::new(HALVES, &[1, 1, 32, 32]), None);
    }
}
