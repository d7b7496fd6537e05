//! The recipe of a taught lesion pack: the built-in gate and locator, with a clinic's own head.

use kerascreen_screen::Refusal;
use kerascreen_screen::model::{Calibration, CellHead, softmax};
use kerascreen_screen::pack::{Pack, Task};
use kerascreen_screen::photo::{Pooling, Thresholds, Verdict};

use super::card::{self, Account};
use super::linear::{Recipe, Tuned};
use super::{Cohort, Taught};
use crate::calibration::{Tolerance, thresholds};
use crate::evaluation::Prediction;
use crate::minimise::add_scaled;

const CLEAR: usize = 0;
const LESION: usize = 1;

const TOLERANCE: Tolerance = Tolerance {
    missed: 0.025,
    false_alarms: 0.1,
};
const LEAST_BAND: [f32; 2] = [0.4, 0.6];

pub(super) fn fit(cohort: &Cohort, gate: &Pack, progress: &dyn Fn(f32)) -> Result<Taught, Refusal> {
    let photos_of = |class| cohort.units.iter().filter(|it| it.class == class).count();
    let recipe = Recipe {
        views: cohort.views(),
        units: &cohort.units,
        class_weights: [CLEAR, LESION].map(|it| 1.0 / photos_of(it) as f32).into(),
        equal_priors: true,
        seed: cohort.choices.seed.into(),
    };
    let crossed = recipe.cross(progress);
    let band_of = |tuned: &Tuned| {
        let of_class = |class| -> Vec<f64> {
            (tuned.validation.iter())
                .filter(|(row, _)| cohort.units[*row].class == class)
                .map(|(_, probabilities)| probabilities[LESION].into())
                .collect()
        };
        let lesions = of_class(LESION);
        // A new lesion falls below the lowest of n once in n + 1, and that counts as missed too.
        let tolerance = Tolerance {
            missed: (TOLERANCE.missed - 1.0 / lesions.len() as f64).max(0.0),
            ..TOLERANCE
        };
        // A fit that saw only one class gives no verdict.
        thresholds(&lesions, &of_class(CLEAR), tolerance, LEAST_BAND).unwrap_or(Thresholds {
            not_seen_below: 0.0,
            seen_from: 1.0,
        })
    };
    let bands: Vec<Thresholds> = crossed.without_fold.iter().map(band_of).collect();
    let predict = |(row, fold): (usize, usize)| {
        let logits = crossed.without_fold[fold]
            .head
            .logits(&recipe.views[row][0]);
        let probabilities = softmax(&logits);
        Prediction {
            answer: lesion_answer(bands[fold].judge(probabilities[LESION]).verdict),
            ..cohort.prediction(row, probabilities)
        }
    };
    let rows = crossed.fold_of_each_row().into_iter().enumerate();
    let outcome = cohort.outcome(rows.map(predict).collect());

    let head = &crossed.with_all.head;
    let mut weights = head.weights[LESION].clone();
    add_scaled(&mut weights, -1.0, &head.weights[CLEAR]);
    let mut model = gate.lesion_model()?.clone();
    model.reader.head = CellHead::linear(&weights, head.biases[LESION] - head.biases[CLEAR]);
    model.pooling = Pooling::Mean;
    model.calibration = Calibration {
        slope: 1.0,
        intercept: 0.0,
    };
    model.thresholds = band_of(&crossed.with_all);

    let account = Account {
        task: "lesion",
        title: "Corneal lesion",
        method: vec![
            "A linear layer reads the mean features of the cornea. The gate and the cornea's \
             locator are the built-in model's, and are not refitted."
                .into(),
            "Probabilities take lesions and clear corneas as equally common.".into(),
            format!(
                "The verdict is \"none seen\" under {:.2} and \"lesion seen\" from {:.2}. In \
                 validation those missed at most 1 lesion in 40, and flagged about 1 clear \
                 cornea in 10 or fewer.",
                model.thresholds.not_seen_below, model.thresholds.seen_from
            ),
        ],
        limits: vec![
            "\"None seen\" does not mean that an eye is healthy. A small lesion moves a mean \
             little, so test this pack against the built-in one before you rely on it."
                .into(),
        ],
        split: &crossed.split,
        results: Vec::new(),
        is_brought: false,
    };
    let task = Task::Lesion(model);
    Ok(card::finish(
        cohort,
        outcome,
        account,
        task,
        gate,
        &gate.networks,
    ))
}

/// A verdict as an index into the task's classes.
pub fn lesion_answer(verdict: Verdict) -> Option<usize> {
    match verdict {
        Verdict::Seen => Some(LESION),
        Verdict::Unsure => None,
        Verdict::NotSeen => Some(CLEAR),
    }
}
