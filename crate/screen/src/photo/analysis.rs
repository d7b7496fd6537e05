//! The order of the steps, with a pause wherever a network must run.

use std::sync::Arc;

use kerascreen_formats::Picture;

use super::cornea::{Ellipse, Region};
use super::crop::{Crop, Reading};
use super::gate::Fault;
use super::input::{Mirror, colours, input_tensor};
use super::lesion::{CROP_NETWORK, LesionModel, PhotoFinding, Stage};
use super::quality::check_quality;
use super::survey::Survey;
use crate::Refusal;
use crate::model::{KnownInputs, sigmoid};
use crate::pack::Pack;

/// A cornea with a smaller radius, as a share of the window, spans too few cells to outline. The
/// locator then looks again from closer.
const SMALL_RADIUS: f32 = 0.24;
const CLOSER_RADII: f32 = 1.8;
const MAX_CLOSER_LOOKS: usize = 2;

/// Up to this multiple of the strangeness limit, a picture may be an eye that is badly lit or out
/// of focus, and gets that advice.
const SPOILED_EYE: f32 = 1.15;

/// The multiple of the limit for a disc on black, which is more often a fundus than a cornea.
const DISC_ON_BLACK: f32 = 0.92;

/// A photo's analysis, waiting for [`Self::network`] to be run on [`Self::input`].
pub struct Analysis {
    pack: Arc<Pack>,
    picture: Picture,
    survey: Survey,
    mirror: Mirror,
    /// The part of the photo that `input` shows.
    window: Region,
    pixels: Vec<[f32; 3]>,
    input: Vec<f32>,
    phase: Phase,
}

#[derive(Clone, Copy)]
enum Phase {
    Locating {
        closer_looks: usize,
    },
    Reading {
        cornea: Ellipse,
        locator_strangeness: f32,
    },
}

pub enum Step {
    Run(Box<Analysis>),
    Done(Box<Reading>),
}

/// As [`read`], for callers that want only the lesion model's finding.
pub fn analyze<E: From<Refusal>>(
    pack: &Arc<Pack>,
    picture: Picture,
    run: impl FnMut(usize, &[f32]) -> Result<Vec<Vec<f32>>, E>,
) -> Result<PhotoFinding, E> {
    Ok(read(pack, picture, run)?.finding)
}

/// Takes a photo through every step, for callers whose networks answer at once.
pub fn read<E: From<Refusal>>(
    pack: &Arc<Pack>,
    picture: Picture,
    mut run: impl FnMut(usize, &[f32]) -> Result<Vec<Vec<f32>>, E>,
) -> Result<Reading, E> {
    let mut analysis = Analysis::begin(pack.clone(), picture)?;
    loop {
        let outputs = run(analysis.network(), analysis.input())?;
        match analysis.resume(&outputs)? {
            Step::Run(next) => analysis = *next,
            Step::Done(reading) => return Ok(*reading),
        }
    }
}

impl Analysis {
    pub fn begin(pack: Arc<Pack>, picture: Picture) -> Result<Self, Refusal> {
        pack.validate()?;
        pack.lesion_model()?;
        pack.check_picture(&picture)?;
        let side = pack.networks[0].cut.input_size[0];
        let survey = Survey::of(&picture, side)?;
        let mirror = Mirror::of(&survey.thumbnail);
        Ok(Self {
            input: mirror.apply(input_tensor(&colours(&survey.thumbnail)), side),
            window: survey.content,
            pixels: Vec::new(),
            phase: Phase::Locating { closer_looks: 0 },
            pack,
            picture,
            survey,
            mirror,
        })
    }

    /// An index into the pack's networks.
    pub fn network(&self) -> usize {
        match self.phase {
            Phase::Locating { .. } => 0,
            Phase::Reading { .. } => CROP_NETWORK,
        }
    }

    pub fn input(&self) -> &[f32] {
        &self.input
    }

    pub fn resume(self, outputs: &[Vec<f32>]) -> Result<Step, Refusal> {
        match self.phase {
            Phase::Locating { closer_looks } => {
                let (logits, strangeness) = self.apply(&self.model().locator, outputs)?;
                let next = self.locate(&logits, strangeness, closer_looks)?;
                Ok(Step::Run(Box::new(next)))
            }
            Phase::Reading {
                cornea,
                locator_strangeness,
            } => {
                let (logits, strangeness) = self.apply(&self.model().reader, outputs)?;
                if strangeness.midpoint(locator_strangeness) >= self.strange_from(cornea) {
                    return Err(Fault::NotAnEye.into());
                }
                let reading = self.finish(&logits, cornea, outputs.concat());
                Ok(Step::Done(Box::new(reading)))
            }
        }
    }

    fn locate(
        mut self,
        logits: &[f32],
        strangeness: f32,
        closer_looks: usize,
    ) -> Result<Self, Fault> {
        if self.survey.lacks_red {
            let may_be_an_eye = strangeness < SPOILED_EYE * self.model().strange_from;
            return Err(if may_be_an_eye {
                Fault::Fluorescein
            } else {
                Fault::NotAnEye
            });
        }
        let coverage: Vec<f32> = logits.iter().copied().map(sigmoid).collect();
        let found = Ellipse::fit(&coverage, self.model().locator.side).ok_or(Fault::NotAnEye)?;
        let cornea = found.placed_in(self.window);

        if found.radius_x.max(found.radius_y) < SMALL_RADIUS && closer_looks < MAX_CLOSER_LOOKS {
            self.phase = Phase::Locating {
                closer_looks: closer_looks + 1,
            };
            self.look_at(cornea.surroundings(CLOSER_RADII, self.survey.content));
            return Ok(self);
        }

        self.phase = Phase::Reading {
            cornea,
            locator_strangeness: strangeness,
        };
        self.look_at(cornea.crop(self.survey.content));
        let pixels_across = self.window.pixels_across(&self.picture);
        match check_quality(&self.pixels, cornea.relative_to(self.window), pixels_across) {
            Ok(()) => Ok(self),
            Err(fault) if strangeness < SPOILED_EYE * self.strange_from(cornea) => Err(fault),
            Err(_) => Err(Fault::NotAnEye),
        }
    }

    fn strange_from(&self, cornea: Ellipse) -> f32 {
        let is_on_black = self.survey.is_black_around(cornea);
        self.model().strange_from * if is_on_black { DISC_ON_BLACK } else { 1.0 }
    }

    fn finish(mut self, logits: &[f32], cornea: Ellipse, features: Vec<f32>) -> Reading {
        let side = self.model().reader.side;
        let crop = Crop {
            window: self.window,
            cornea: cornea.relative_to(self.window),
            pixels: std::mem::take(&mut self.pixels),
            side,
            features: self.mirror.apply(features, side),
            network: self.pack.crop_network(CROP_NETWORK),
        };
        let (model, weights) = (self.model(), crop.weights());
        let finding = PhotoFinding {
            lesion: model.lesion(logits, &weights),
            heat_map: model.heat_map(logits, &weights, self.window),
            evidence: self.pack.evidence.clone(),
        };
        Reading {
            finding,
            crop,
            picture: self.picture,
        }
    }

    /// Makes `window` the next network's input.
    fn look_at(&mut self, window: Region) {
        let side = self.pack.networks[self.network()].cut.input_size[0];
        self.pixels = window.sample(&self.picture, side);
        self.input = self.mirror.apply(input_tensor(&self.pixels), side);
        self.window = window;
    }

    /// Each cell's logit, the photo's way round, and the window's strangeness.
    fn apply(&self, stage: &Stage, outputs: &[Vec<f32>]) -> Result<(Vec<f32>, f32), Refusal> {
        let finite = |values: &[f32]| values.iter().fold(true, |all, it| all & it.is_finite());
        if let [features] = outputs
            && features.len() == stage.channels() * stage.cells()
            && finite(features)
        {
            let logits = stage.head.logits(features, stage.cells());
            let strangeness =
                (stage.known).strangeness(&KnownInputs::profile(features, stage.cells()));
            if finite(&logits) && strangeness.is_finite() {
                return Ok((self.mirror.apply(logits, stage.side), strangeness));
            }
        }
        Err(Refusal::wrong_numbers())
    }

    fn model(&self) -> &LesionModel {
        (self.pack.lesion_model()).expect("the task was checked at the beginning")
    }
}
