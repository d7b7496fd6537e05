//! The recipe of a follow-up pack: KTBMC's last layer, tested beside each of its inputs alone.

use kerascreen_screen::Refusal;
use kerascreen_screen::card::Section;
use kerascreen_screen::cause::Cause;
use kerascreen_screen::follow_up::model::{Encode, FollowUpModel, Networks, pair};
use kerascreen_screen::medication::Medication;
use kerascreen_screen::model::softmax;
use kerascreen_screen::pack::{Pack, Task};
use kerascreen_screen::photo::CROP_NETWORK;

use super::card::{self, Account};
use super::cause::{describe_threshold, held_out, known_photos, threshold};
use super::folds::Unit;
use super::intake::bad_input;
use super::linear::{Crossed, Recipe};
use super::{Cohort, Taught};
use crate::evaluation::{self, MIN_PATIENTS, Outcome, Prediction, standings};
use crate::minimise::add_scaled;
use crate::wording::{describe, section, table};

/// Which inputs a model is given: the first photo, the second, and the text.
type Inputs = [bool; 3];

const PARTS: [(&str, Inputs); 3] = [
    ("One photo", [true, false, false]),
    ("Two photos", [true, true, false]),
    ("Text only", [false, false, true]),
];

const LIMITS: [&str; 2] = [
    "It tells bacterial from fungal keratitis and nothing else. It is not for viral, amebic or \
     mixed infection, a perforated eye or other corneal disease, and a laboratory result outranks \
     it.",
    "A prescription can reveal what the prescriber already believed. So far as the model leans on \
     it, it repeats that belief and is no second opinion.",
];

/// Where the features come from, and who learns from them.
pub(super) struct Encoding<'a> {
    pub networks: Networks,
    pub encode: Encode<'a>,
    /// The views of each photo of the paired cohort.
    pub views: Vec<&'a [Vec<f32>]>,
    pub method: Vec<String>,
}

pub(super) fn teach(
    cohort: Cohort,
    gate: &Pack,
    encode: Encode,
    progress: &dyn Fn(f32),
) -> Result<Taught, Refusal> {
    let cohort = cohort.paired()?;
    let encoding = Encoding {
        networks: Networks::shared(),
        encode,
        views: cohort.views(),
        method: vec![
            "As in KTBMC, the first photo's features and their change at the second visit become \
             two tokens, which a frozen BERT reads with the first prescription. Only the last \
             layer learns. This BERT is small, so that layer also sees the features themselves."
                .into(),
        ],
    };
    fit(&cohort, encoding, gate, progress)
}

pub(super) fn fit(
    cohort: &Cohort,
    encoding: Encoding,
    gate: &Pack,
    progress: &dyn Fn(f32),
) -> Result<Taught, Refusal> {
    let cases = Cases {
        units: cohort.units.iter().copied().step_by(2).collect(),
        prescriptions: cohort.prescriptions()?,
        is_brought: matches!(encoding.networks, Networks::Own { .. }),
        encoding: &encoding,
        cohort,
    };
    let step =
        |done: usize| move |share: f32| progress((done as f32 + share) / (1 + PARTS.len()) as f32);
    let rows = cases.rows([true; 3])?;
    let (crossed, predictions) = cases.test(&rows, &cases.units, cases.is_brought, &step(0));

    let mut parts = Vec::new();
    for (index, (name, inputs)) in PARTS.into_iter().enumerate() {
        let rows = cases.rows(inputs)?;
        let test = || {
            cases
                .test(&rows, &cases.units, cases.is_brought, &step(1 + index))
                .1
        };
        parts.push((name, varies(&rows).then(test)));
    }
    parts.push(("Days only", cases.by_days()));
    parts.push(("Everything", Some(predictions.clone())));
    let inputs = cases.inputs_section(&parts);

    let unsure_below = threshold(&cases.units, &crossed.with_all.validation);
    let outcome = outcome(cohort, predictions, rows);
    let account = Account {
        task: "follow-up",
        title: "Bacterial or fungal, from two visits",
        method: [&encoding.method[..], &[describe_threshold(unsure_below)]].concat(),
        limits: LIMITS.map(String::from).into(),
        split: &crossed.split,
        results: vec![inputs],
        is_brought: cases.is_brought,
    };
    let mut typical = vec![0.0; encoding.views[0][0].len()];
    for views in &encoding.views {
        add_scaled(&mut typical, 1.0 / encoding.views.len() as f32, &views[0]);
    }
    let task = Task::FollowUp(FollowUpModel {
        networks: encoding.networks,
        head: crossed.with_all.head,
        photos: known_photos(cohort, gate),
        typical,
        unsure_below,
    });
    let networks = &gate.networks[CROP_NETWORK..=CROP_NETWORK];
    Ok(card::finish(cohort, outcome, account, task, gate, networks))
}

/// What a taught pack makes of each pair of a new, paired cohort, by its own threshold.
pub fn assess(cohort: &Cohort, pack: &Pack, encode: Encode) -> Result<Outcome, Refusal> {
    let model = pack.follow_up_model()?;
    // No cohort is among a demonstration's examples.
    pack.check_example(String::new)?;
    if model.networks != Networks::shared() {
        return Err(bad_input(
            "This pack brings its own networks. Test them with the command kerascreen pack onnx.",
        ));
    }
    let (mut rows, mut predictions) = (Vec::new(), Vec::new());
    for (case, prescription) in cohort.prescriptions()?.iter().enumerate() {
        let photos = [0, 1].map(|visit| &cohort.photos[2 * case + visit].sample.views[0]);
        let row = model.networks.rows(
            encode,
            &prescription.normalised,
            &[pair(photos[0], photos[1])],
        )?;
        let mut prediction = cohort.prediction(2 * case, softmax(&model.head.logits(&row[0])));
        if photos.iter().all(|it| model.photos.include_pooled(it)) {
            let cause = Cause::new(pack, &prediction.probabilities, model.unsure_below)?;
            prediction.answer = cohort.classes.iter().position(|it| *it == cause.verdict);
        }
        rows.push(row);
        predictions.push(prediction);
    }
    Ok(outcome(cohort, predictions, rows))
}

/// Each case goes by the name of its first photo.
fn outcome(cohort: &Cohort, predictions: Vec<Prediction>, rows: Rows) -> Outcome {
    let mut outcome = cohort.outcome(predictions);
    outcome.trial.unit = evaluation::Unit::Cases;
    outcome.names = outcome.names.into_iter().step_by(2).collect();
    outcome.features = rows
        .into_iter()
        .map(|mut views| views.swap_remove(0))
        .collect();
    outcome
}

/// The views of each case's row.
type Rows = Vec<Vec<Vec<f32>>>;

fn varies(rows: &Rows) -> bool {
    rows.iter().any(|views| views[0] != rows[0][0])
}

struct Cases<'a> {
    cohort: &'a Cohort<'a>,
    encoding: &'a Encoding<'a>,
    units: Vec<Unit>,
    prescriptions: Vec<Medication>,
    is_brought: bool,
}

impl Cases<'_> {
    /// A photo that is withheld has no features, or shows no change.
    fn rows(&self, [has_first, has_second, has_text]: Inputs) -> Result<Rows, Refusal> {
        let Encoding {
            networks,
            encode,
            views,
            ..
        } = self.encoding;
        let of_case = |(visits, prescription): (&[&[Vec<f32>]], &Medication)| {
            let pairs = match has_first {
                true => (visits[0].iter().zip(visits[usize::from(has_second)]))
                    .map(|(first, second)| pair(first, second))
                    .collect(),
                false => vec![vec![0.0; 2 * visits[0][0].len()]],
            };
            let text = if has_text {
                &prescription.normalised
            } else {
                ""
            };
            networks.rows(*encode, text, &pairs)
        };
        views
            .chunks(2)
            .zip(&self.prescriptions)
            .map(of_case)
            .collect()
    }

    fn test(
        &self,
        rows: &Rows,
        units: &[Unit],
        are_logits: bool,
        progress: &dyn Fn(f32),
    ) -> (Crossed, Vec<Prediction>) {
        let recipe = Recipe {
            views: rows.iter().map(Vec::as_slice).collect(),
            units,
            class_weights: vec![1.0; 2],
            equal_priors: false,
            seed: self.cohort.choices.seed.into(),
        };
        let crossed = if are_logits {
            recipe.cross_calibrate()
        } else {
            recipe.cross(progress)
        };
        let predictions = held_out(&recipe, &crossed, &self.cohort.classes);
        (crossed, predictions)
    }

    fn by_days(&self) -> Option<Vec<Prediction>> {
        let (rows, units): (Rows, Vec<Unit>) =
            (self.cohort.intervals().into_iter().zip(&self.units))
                .filter_map(|(days, unit)| Some((vec![vec![days?.ln_1p() as f32]], *unit)))
                .unzip();
        let has_enough =
            |class| units.iter().filter(|it| it.class == class).count() >= MIN_PATIENTS;
        (has_enough(0) && has_enough(1) && varies(&rows))
            .then(|| self.test(&rows, &units, false, &|_| ()).1)
    }

    fn inputs_section(&self, parts: &[(&str, Option<Vec<Prediction>>)]) -> Section {
        let row = |(name, predictions): &(&str, Option<Vec<Prediction>>)| {
            let auc = predictions.as_ref().and_then(|it| standings(2, it)[1].auc);
            vec![
                (*name).into(),
                predictions.as_ref().map_or(0, Vec::len).to_string(),
                auc.map_or("Not given, or the same for all".into(), describe),
            ]
        };
        let how = match self.is_brought {
            true => "The network was not trained again: the other inputs were blanked.",
            false => "Each is a model of its own, fitted and tested as the whole one is.",
        };
        let count = |test: fn(&&Medication) -> bool| self.prescriptions.iter().filter(test).count();
        let paragraphs = [
            format!(
                "{how} If text or days alone do as well as everything, the photos add little, and \
                 the result may only echo what the clinician suspected. Days are no input to the \
                 model."
            ),
            format!(
                "Cases with no anti-infective or steroid in the prescription: {}. Cases with text \
                 that could not be read, which the model never sees: {}.",
                count(|it| it.normalised.is_empty()),
                count(|it| !it.unrecognised.is_empty()),
            ),
        ];
        let columns = ["Input", "Cases", "AUC (95% interval)"];
        section(
            "What each input gives",
            &paragraphs,
            table(&columns, parts.iter().map(row).collect()),
        )
    }
}
