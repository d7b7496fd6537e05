//! Tests, calibrates and packs a network that was trained elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use kerascreen_engine::probe::{Reference, agree, seeded_input};
use kerascreen_engine::{Cut, Graph};
use kerascreen_formats::Picture;
use kerascreen_screen::Refusal;
use kerascreen_screen::cause::{CauseModel, Source};
use kerascreen_screen::follow_up::model::{CLASSES, Networks};
use kerascreen_screen::model::{LinearHead, pool, softmax};
use kerascreen_screen::own::{OwnClassifier, OwnInput, Preparation, map_side};
use kerascreen_screen::pack::{Network, Pack, Task, check_pack_size, sha256_hex};
use serde::Deserialize;

use super::card::{self, Account};
use super::cause::{describe_threshold, held_out, known_photos, limits, threshold};
use super::cohort::Omission;
use super::folds::by_patient;
use super::follow_up::{self, Encoding};
use super::intake::bad_input;
use super::linear::{Crossed, Recipe, Tuned};
use super::{Choices, Cohort, Lesson, PhotoTask, Taught};

const FOLDS: usize = 5;
/// KTBMC's four CNNs all end in a map of 7 by 7.
const MAP_CELLS: usize = 49;

/// What a network's makers declare. docs/fine-tuning.md explains each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Description {
    pub classes: Vec<String>,
    pub input: Preparation,
    /// The file of a two-visit model's second half.
    pub fusion: Option<String>,
    pub training: Option<String>,
    /// The SHA-256 of each photo's file.
    #[serde(default)]
    pub trained_on: BTreeSet<String>,
}

/// Runs a graph on one input.
pub type Run<'a> = &'a (dyn Fn(&[f32]) -> Result<Vec<Vec<f32>>, Refusal> + Sync);

pub struct OwnNetwork {
    description: Description,
    classes: Vec<&'static str>,
    input: OwnInput,
    cut: Cut,
    activation: Option<LinearHead>,
    /// Of the map that a two-visit model pools.
    channels: usize,
}

impl Description {
    pub fn task(&self) -> PhotoTask {
        match self.fusion {
            Some(_) => PhotoTask::FollowUp,
            None => PhotoTask::Cause,
        }
    }
}

impl OwnNetwork {
    /// `load` makes a cut of `graph` runnable. Returns the network, and its cut as loaded.
    pub fn new<Runner: Fn(&[f32]) -> Result<Vec<Vec<f32>>, Refusal>>(
        graph: &Graph,
        description: Description,
        load: impl Fn(&Cut) -> Result<Runner, Refusal>,
    ) -> Result<(Self, Runner), Refusal> {
        let shape = graph.input_shape();
        let input = OwnInput::new(description.input, shape).ok_or_else(|| {
            bad_input(format!(
                "The network's input is {shape:?}, and must be one colour picture of 32 to 1024 \
                 pixels a side. Each deviation must be over 0, and centre from 0.5 to 1."
            ))
        })?;
        let mut network = Self {
            classes: classes(&description)?,
            description,
            input,
            cut: Cut {
                input_size: [shape[2], shape[3]],
                outputs: vec![graph.logits().into()],
            },
            activation: None,
            channels: 0,
        };
        if let Some(end) = graph
            .linear_end()
            .filter(|_| network.description.fusion.is_none())
        {
            let mut cut = network.cut.clone();
            cut.outputs.push(end.map);
            let layer = LinearHead {
                biases: vec![0.0; end.weights.len()],
                weights: end.weights,
            };
            let runner = load(&cut)?;
            if is_last_layer(&layer, graph.input_len(), &runner)? {
                (network.cut, network.activation) = (cut, Some(layer));
                return network.checked(runner);
            }
        }
        let runner = load(&network.cut)?;
        network.checked(runner)
    }

    fn checked<Runner: Fn(&[f32]) -> Result<Vec<Vec<f32>>, Refusal>>(
        mut self,
        runner: Runner,
    ) -> Result<(Self, Runner), Refusal> {
        let outputs = runner(&vec![0.0; self.input_len()])?[0].len();
        if self.description.fusion.is_some() {
            self.channels = outputs / MAP_CELLS;
        } else if outputs != self.classes.len() {
            return Err(bad_input(format!(
                "The network gives {outputs} numbers, and {} classes are named. Name a class for \
                 each, in the network's order.",
                self.classes.len()
            )));
        }
        Ok((self, runner))
    }

    fn input_len(&self) -> usize {
        3 * self.input.size[0] * self.input.size[1]
    }

    pub fn was_trained_on(&self, file: impl Fn() -> Vec<u8>) -> bool {
        let hashes = &self.description.trained_on;
        !hashes.is_empty() && hashes.contains(&sha256_hex(&file()))
    }

    /// What testing needs of a photo: its logits, or for a two-visit model its pooled features.
    pub fn read(&self, picture: &Picture, run: Run) -> Result<Vec<f32>, Refusal> {
        let output = run(&self.input.tensor(picture))?.swap_remove(0);
        if !output.iter().all(|it| it.is_finite()) {
            return Err(Refusal::wrong_numbers());
        }
        Ok(match self.description.fusion {
            Some(_) => pool(&output, &[1.0; MAP_CELLS]),
            None => output,
        })
    }

    fn method(&self) -> Vec<String> {
        let Description {
            training,
            trained_on,
            ..
        } = &self.description;
        let training = training
            .as_deref()
            .unwrap_or("Its makers did not say how it was trained.");
        let overlap = match trained_on.is_empty() {
            true => {
                "KeraScreen could not check that it had not learned from these photos or patients. \
                 If it had, the results are inflated."
            }
            false => "None of these files is among those that it learned from.",
        };
        vec![
            format!("The pack brings its own network. As declared with it: {training}"),
            overlap.into(),
            format!(
                "Only a calibration and a threshold were fitted here. Each of {FOLDS} folds of \
                 whole patients was tested with those from the other folds, and the pack has those \
                 from all."
            ),
        ]
    }
}

fn classes(description: &Description) -> Result<Vec<&'static str>, Refusal> {
    let task = description.task();
    let classes: Vec<&str> = (description
        .classes
        .iter()
        .filter_map(|it| task.guess(it).ok()))
    .collect();
    let is_sound = match task {
        PhotoTask::FollowUp => classes == CLASSES,
        _ => classes.len() >= 2,
    };
    if is_sound && BTreeSet::from_iter(&classes).len() == description.classes.len() {
        return Ok(classes);
    }
    Err(bad_input(format!(
        "Name the network's classes in its order, each once, from these: {}.",
        task.classes().join(", ")
    )))
}

/// Whether the logits move from one input to another as `layer` on the pooled map does.
fn is_last_layer(
    layer: &LinearHead,
    input_len: usize,
    run: &impl Fn(&[f32]) -> Result<Vec<Vec<f32>>, Refusal>,
) -> Result<bool, Refusal> {
    let mut both = Vec::new();
    for level in [0.0, 1.0] {
        let input = seeded_input(0, input_len);
        let outputs = run(&input.iter().map(|it| it * level).collect::<Vec<_>>())?;
        let channels = layer.weights.first().map_or(0, Vec::len);
        let Some(side) = map_side(&outputs[1], channels) else {
            return Ok(false);
        };
        let ours = layer.logits(&pool(&outputs[1], &vec![1.0; side * side]));
        both.push([ours, outputs[0].clone()]);
    }
    let change = |of: usize| {
        vec![
            (both[0][of].iter().zip(&both[1][of]))
                .map(|(a, b)| a - b)
                .collect(),
        ]
    };
    Ok(agree(&change(0), &change(1)))
}

impl Recipe<'_> {
    /// As [`Self::cross`], for rows that are logits already and need only calibrating.
    pub(super) fn cross_calibrate(&self) -> Crossed {
        let classes = self.class_weights.len();
        let calibrate = |rows: &[usize]| {
            let logits: Vec<_> = rows
                .iter()
                .map(|&it| (it, self.views[it][0].clone()))
                .collect();
            let unit = |class| (0..classes).map(|it| f32::from(it == class)).collect();
            let head = self.scaling(&logits).folded_into(LinearHead {
                weights: (0..classes).map(unit).collect(),
                biases: vec![0.0; classes],
            });
            Tuned {
                validation: (logits
                    .iter()
                    .map(|(row, raw)| (*row, softmax(&head.logits(raw)))))
                .collect(),
                head,
            }
        };
        let rows: Vec<usize> = (0..self.units.len()).collect();
        let split = by_patient(self.units, &rows, FOLDS, self.seed);
        Crossed {
            without_fold: (0..split.folds.len())
                .map(|fold| calibrate(&split.rest(fold)))
                .collect(),
            with_all: calibrate(&rows),
            split,
        }
    }
}

/// A network's files, and what [`OwnNetwork::read`] gave for each of a lesson's files.
pub struct Tried {
    pub onnx: Vec<u8>,
    pub fusion: Option<Vec<u8>>,
    pub outputs: BTreeMap<usize, Vec<f32>>,
}

impl Lesson {
    /// For a two-visit model, the lesson's encoder must be the network's own.
    pub fn pack_own(
        &self,
        network: &OwnNetwork,
        tried: Tried,
        run: Run,
        choices: &Choices,
        gate: &Pack,
    ) -> Result<Taught, Refusal> {
        let cohort = self.cohort(choices)?;
        let views = |cohort: &Cohort| -> Vec<&[Vec<f32>]> {
            let output =
                |photo: &super::Photo| std::slice::from_ref(&tried.outputs[&photo.entry.file]);
            cohort.photos.iter().map(output).collect()
        };
        let mut taught = match tried.fusion {
            Some(fusion) => {
                let (cohort, input, channels) = (cohort.paired()?, network.input, network.channels);
                let encoding = Encoding {
                    networks: Networks::Own {
                        input,
                        channels,
                        fusion,
                    },
                    encode: self.encoder()?,
                    views: views(&cohort),
                    method: network.method(),
                };
                follow_up::fit(&cohort, encoding, gate, &|_| ())?
            }
            None => {
                let cohort = in_classes(cohort, &network.classes);
                cohort.check_size()?;
                pack_classifier(network, &cohort, views(&cohort), gate)
            }
        };
        taught.pack.networks = vec![Network {
            cut: network.cut.clone(),
            reference: Reference::record(network.input_len(), run)?,
        }];
        taught.pack.onnx = Some(tried.onnx);
        check_pack_size(taught.pack.to_bytes().len() as u64)?;
        Ok(taught)
    }
}

/// Numbers the classes as the network does, and leaves out photos of any that it lacks.
fn in_classes<'a>(cohort: Cohort<'a>, classes: &[&'static str]) -> Cohort<'a> {
    let places: Vec<_> = (cohort.classes.iter())
        .map(|class| classes.iter().position(|it| it == class))
        .collect();
    let kept: Vec<usize> = (0..cohort.units.len())
        .filter(|&it| places[cohort.units[it].class].is_some())
        .collect();
    let mut cohort = cohort.keeping(&kept, Omission::Unmapped);
    (cohort.units.iter_mut()).for_each(|it| it.class = places[it.class].expect("it was kept"));
    cohort.classes = classes.into();
    cohort
}

fn pack_classifier(
    network: &OwnNetwork,
    cohort: &Cohort,
    views: Vec<&[Vec<f32>]>,
    gate: &Pack,
) -> Taught {
    let recipe = Recipe {
        views,
        units: &cohort.units,
        class_weights: vec![1.0; cohort.classes.len()],
        equal_priors: false,
        seed: cohort.choices.seed.into(),
    };
    let crossed = recipe.cross_calibrate();
    let outcome = cohort.outcome(held_out(&recipe, &crossed, &cohort.classes));
    let unsure_below = threshold(&cohort.units, &crossed.with_all.validation);
    let heat = match network.activation {
        Some(_) => "Heat maps are Grad-CAM at the network's last feature map.",
        None => {
            "It gives no heat map, since the network does not end in a mean and a linear layer."
        }
    };
    let account = Account {
        task: "cause",
        title: "Cause of keratitis",
        method: [
            network.method(),
            vec![describe_threshold(unsure_below), heat.into()],
        ]
        .concat(),
        limits: limits(&cohort.classes),
        split: &crossed.split,
        results: Vec::new(),
        is_brought: true,
    };
    let source = Source::Own(OwnClassifier {
        input: network.input,
        calibration: crossed.with_all.head,
        activation: network.activation.clone(),
        photos: known_photos(cohort, gate),
    });
    let task = Task::Cause(CauseModel {
        source,
        unsure_below,
    });
    card::finish(cohort, outcome, account, task, gate, &[])
}
