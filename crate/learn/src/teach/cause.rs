//! The recipe of a taught cause pack: DeepIK's five-class head, on a frozen backbone.

use kerascreen_screen::Refusal;
use kerascreen_screen::cause::{
    AMEBIC, BACTERIAL, CAUSES, CauseModel, CropHead, FUNGAL, Source, answer,
};
use kerascreen_screen::model::{KnownInputs, softmax};
use kerascreen_screen::own::KnownPhotos;
use kerascreen_screen::pack::{Pack, Task};
use kerascreen_screen::photo::CROP_NETWORK;

use super::card::{self, Account};
use super::folds::{Unit, by_patient};
use super::linear::{Crossed, Recipe, Tuned};
use super::{Cohort, Taught};
use crate::evaluation::{Prediction, standings};
use crate::known_inputs::summarise;
use crate::random::Random;
use crate::stats::{proportion, quantile};

/// DeepIK's. Every other class has 1.
const CLASS_WEIGHTS: [(&str, f32); 3] = [(AMEBIC, 3.0), (BACTERIAL, 5.0), (FUNGAL, 3.0)];

/// The upper end of the 95% interval for the share of answers that are wrong must be under this.
const MOST_ERROR: f64 = 0.2;
const LEAST_THRESHOLD_PERCENT: usize = 60;

const KNOWN_DIRECTIONS: usize = 16;
/// So that no direction can describe one patient.
const PATIENTS_PER_DIRECTION: usize = 20;
/// A summary of more photos than this is no better.
const MOST_SUMMARISED: usize = 2000;
/// How far past the strangest hundredth of held-out photos a photo is still taken as familiar.
const STRANGENESS_MARGIN: f32 = 1.25;

pub(super) fn fit(cohort: &Cohort, gate: &Pack, progress: &dyn Fn(f32)) -> Result<Taught, Refusal> {
    let weight = |class: &&str| {
        CLASS_WEIGHTS
            .iter()
            .find(|it| it.0 == *class)
            .map_or(1.0, |it| it.1)
    };
    let recipe = Recipe {
        views: cohort.views(),
        units: &cohort.units,
        class_weights: cohort.classes.iter().map(weight).collect(),
        equal_priors: false,
        seed: cohort.choices.seed.into(),
    };
    let crossed = recipe.cross(progress);
    let rows = held_out(&recipe, &crossed, &cohort.classes);
    let unsure_below = threshold(&cohort.units, &crossed.with_all.validation);
    let KnownPhotos {
        known,
        strange_from,
        ..
    } = known_photos(cohort, gate);
    let model = CauseModel {
        source: Source::Crop(CropHead {
            head: crossed.with_all.head,
            known,
            strange_from,
        }),
        unsure_below,
    };
    let account = Account {
        task: "cause",
        title: "Cause of keratitis",
        method: vec![
            "The head is DeepIK's five-class one, with its class weights, but the backbone is \
             frozen: a linear layer reads the mean features of the cornea."
                .into(),
            "Probabilities are calibrated to how common each class is in these photos.".into(),
            describe_threshold(unsure_below),
        ],
        limits: limits(&cohort.classes),
        split: &crossed.split,
        results: Vec::new(),
        is_brought: false,
    };
    let networks = &gate.networks[CROP_NETWORK..=CROP_NETWORK];
    let outcome = cohort.outcome(rows);
    Ok(card::finish(
        cohort,
        outcome,
        account,
        Task::Cause(model),
        gate,
        networks,
    ))
}

/// Each row's prediction and answer, from the head and threshold that had not seen it.
pub(super) fn held_out(recipe: &Recipe, crossed: &Crossed, classes: &[&str]) -> Vec<Prediction> {
    let threshold_of = |tuned: &Tuned| threshold(recipe.units, &tuned.validation);
    let thresholds: Vec<f32> = crossed.without_fold.iter().map(threshold_of).collect();
    let folds = crossed.fold_of_each_row();
    let predict = |(row, &fold): (usize, &usize)| {
        let head = &crossed.without_fold[fold].head;
        recipe.units[row].prediction(softmax(&head.logits(&recipe.views[row][0])))
    };
    let mut rows: Vec<Prediction> = folds.iter().enumerate().map(predict).collect();
    give_answers(&mut rows, classes, |row| thresholds[folds[row]]);
    rows
}

/// Answers each row as a clinician would be answered, given each row's threshold.
pub fn give_answers(rows: &mut [Prediction], classes: &[&str], threshold: impl Fn(usize) -> f32) {
    let standings = standings(classes.len(), rows);
    for (index, row) in rows.iter_mut().enumerate() {
        let reported = (0..classes.len())
            .filter(|&class| standings[class].reported)
            .map(|class| (classes[class], row.probabilities[class]));
        let verdict = answer(reported, threshold(index)).ok();
        row.answer = classes.iter().position(|it| Some(*it) == verdict);
    }
}

/// The lowest top probability from which answers are seldom wrong, or 1 if there is none.
/// `validation` holds rows of `units`, each with probabilities from a fit that left it out.
pub fn threshold(units: &[Unit], validation: &[(usize, Vec<f32>)]) -> f32 {
    let is_safe = |&threshold: &f32| {
        // By patient, since several photos of one eye are right or wrong together.
        let mut patients = std::collections::BTreeMap::<usize, (f64, f64)>::new();
        for (row, probabilities) in validation {
            if probabilities.iter().any(|&it| it >= threshold) {
                let (wrong, answered) = patients.entry(units[*row].patient).or_default();
                *wrong += f64::from(probabilities[units[*row].class] < threshold);
                *answered += 1.0;
            }
        }
        let wrong: f64 = patients.values().map(|(wrong, of)| wrong / of).sum();
        proportion(wrong.round() as usize, patients.len()).is_some_and(|it| it.high < MOST_ERROR)
    };
    let mut candidates = (LEAST_THRESHOLD_PERCENT..100).map(|it| it as f32 / 100.0);
    candidates.find(is_safe).unwrap_or(1.0)
}

pub fn describe_threshold(unsure_below: f32) -> String {
    if unsure_below < 1.0 {
        format!(
            "A class is named from a probability of {unsure_below:.2}. That is the lowest at which \
             fewer than one validation answer in five was wrong, with 95% confidence."
        )
    } else {
        "At no probability were the validation answers reliable enough, so the verdict is always \
         \"unsure\"."
            .into()
    }
}

pub(super) fn limits(classes: &[&str]) -> Vec<String> {
    let mut limits = vec![
        "It is for an eye that a clinician has judged to have active keratitis. It knows no mixed \
         infection, and a laboratory result outranks it."
            .to_owned(),
    ];
    let lacking: Vec<&str> = (CAUSES.into_iter().filter(|it| !classes.contains(it))).collect();
    if !lacking.is_empty() {
        limits.push(format!(
            "It cannot see these causes, and will take them for one that it knows: {}.",
            lacking.join(", ")
        ));
    }
    limits
}

/// A summary of most patients' photos, and a limit set on those of the rest.
pub(super) fn known_photos(cohort: &Cohort, gate: &Pack) -> KnownPhotos {
    let seed = cohort.choices.seed.into();
    let rows: Vec<usize> = (0..cohort.units.len()).collect();
    let split = by_patient(&cohort.units, &rows, 4, seed);
    let profile = |&row: &usize| KnownInputs::profile(&cohort.photos[row].sample.views[0], 1);
    let rest = split.rest(0);
    let patients = rest.chunk_by(|&a, &b| cohort.units[a].patient == cohort.units[b].patient);
    let directions = KNOWN_DIRECTIONS.min(patients.count() / PATIENTS_PER_DIRECTION);
    let step = rest.len().div_ceil(MOST_SUMMARISED);
    let profiles: Vec<Vec<f32>> = rest.iter().step_by(step).map(profile).collect();
    let profiles: Vec<&[f32]> = profiles.iter().map(Vec::as_slice).collect();
    let known = summarise(&profiles, directions, &mut Random::new(seed, 1));

    let held_out: Vec<f64> = (split.folds[0].iter())
        .map(|row| known.strangeness(&profile(row)).into())
        .collect();
    let strangest = quantile(&held_out, 0.99).map_or(1.0, |it| it.max(1.0) as f32);
    KnownPhotos {
        network: gate.crop_network(CROP_NETWORK),
        known,
        strange_from: STRANGENESS_MARGIN * strangest,
    }
}
