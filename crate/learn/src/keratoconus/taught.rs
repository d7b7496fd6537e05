//! The same network on a clinic's own table, which may lack the early stages and the further values.

use kerascreen_screen::Refusal;
use kerascreen_screen::card::Section;
use kerascreen_screen::corvis::KeratoconusVerdict::{Borderline, NotSuspect, Suspect};
use kerascreen_screen::corvis::model::{KeratoconusModel, Missed, PREPROCESSING};
use kerascreen_screen::corvis::{self, Basis, Field};
use kerascreen_screen::pack::Task;

use super::training::{HIDDEN, SPECIFICITY, train, tune};
use super::{Design, Eye, Stage};
use crate::random::Random;
use crate::tables::{Account, Judged, Register, bad_input, key, read_table, yes_or_no};
use crate::teach::folds::by_patient;
use crate::teach::{Choices, Taught};
use crate::wording::{section, share, table};

pub const CLASSES: [&str; 2] = ["normal", "keratoconus"];

const FOLDS: usize = super::crossed::FOLDS;
const LABEL: &str = "label diagnosis class group stage keratoconus 诊断 标签";
/// In the order of [`Stage::ALL`].
const LABELS: [&str; 4] = [
    "normal n nl control healthy 正常",
    "keratoconus kc ckc clinicalkeratoconus 圆锥角膜",
    "subclinical skc subclinicalkeratoconus 亚临床 亚临床圆锥角膜",
    "formefruste ffkc formefrustekeratoconus 顿挫型 顿挫型圆锥角膜",
];

pub fn teach(table: &[u8], choices: &Choices, progress: &dyn Fn(f32)) -> Result<Taught, Refusal> {
    let design = if choices.all_values {
        Design::Extended
    } else {
        Design::Paper
    };
    let (fields, seed) = (design.fields(), u64::from(choices.seed));
    let register = read(table, fields, |eye| eye)?;
    let split = register.split(CLASSES, FOLDS, seed)?;
    let eyes =
        |rows: &[usize]| -> Vec<&Eye> { rows.iter().map(|&it| &register.rows[it]).collect() };

    let (mut results, mut epochs) = (vec![(0.0, None); register.rows.len()], Vec::new());
    for (fold, test) in split.folds.iter().enumerate() {
        progress(fold as f32 / split.folds.len() as f32);
        let inner = by_patient(&register.units, &split.rest(fold), FOLDS - 1, seed);
        let (chosen, model) = tune(
            &eyes(&inner.rest(0)),
            &eyes(&inner.folds[0]),
            fields,
            seed,
            2 + fold,
        );
        epochs.push(chosen);
        test.iter()
            .for_each(|&row| results[row] = judge(&model, &register.rows[row]));
    }
    epochs.sort_unstable();
    let counts = |stage: Stage, answer: Option<bool>| {
        let of_stage = || (register.rows.iter().zip(&results)).filter(|it| it.0.stage == stage);
        [
            of_stage().filter(|it| it.1.1 == answer).count(),
            of_stage().count(),
        ]
    };
    let model = KeratoconusModel {
        missed: Missed {
            subclinical: counts(Stage::Subclinical, Some(false)),
            forme_fruste: counts(Stage::FormeFruste, Some(false)),
        },
        ..train(
            &eyes(&register.all()),
            fields,
            epochs[epochs.len() / 2],
            Random::new(seed, 1),
        )
    };
    progress(1.0);

    let names: Vec<_> = fields.iter().map(|it| it.name()).collect();
    let account = Account {
        task: design.pack_name(),
        title: design.title(),
        results: vec![by_stage(&counts)],
        data: vec![format!(
            "The inputs are {}. Every stage of disease is one class.",
            names.join(", ")
        )],
        method: vec![format!(
            "A {}-{}-1 network of tanh units, trained on squared error with random shifts of the \
             values. A ninth of each fold's training patients choose the number of epochs. The \
             threshold, {:.2} in this pack, leaves {:.0}% of normal training eyes below it.",
            fields.len(),
            HIDDEN.map(|it| it.to_string()).join("-"),
            model.threshold,
            100.0 * SPECIFICITY,
        )],
        limits: vec![
            "\"Not suspect\" clears no eye for surgery without tomography. Early disease that the \
             table lacks was neither learned nor tested."
                .into(),
            "It was tested on the device's values, and on no video. Probabilities assume this \
             table's share of diseased eyes."
                .into(),
        ],
        preprocessing: PREPROCESSING,
    };
    let outcome = register.outcome(CLASSES, &results);
    Ok(register.finish(outcome, &split, choices, account, Task::Keratoconus(model)))
}

pub(crate) fn test(table: &[u8], model: &KeratoconusModel) -> Result<Register<Judged>, Refusal> {
    let fields: Vec<Field> = model.inputs.iter().map(|it| it.field).collect();
    read(table, &fields, |eye| judge(model, &eye))
}

pub(crate) fn stage_of(label: &str) -> Option<Stage> {
    let word = key(label);
    let named = LABELS
        .iter()
        .position(|words| words.split(' ').any(|it| it == word));
    (named.or(yes_or_no(label).map(usize::from))).map(|it| Stage::ALL[it])
}

fn read<T>(
    table: &[u8],
    fields: &[Field],
    keep: impl Fn(Eye) -> T,
) -> Result<Register<T>, Refusal> {
    let device = corvis::table::Sheet::read(table)?;
    device.require(fields)?;
    let sheet = read_table(table, LABEL, "The table needs a column headed \"label\".")?;
    let label = sheet.column(LABEL)?;
    Register::new(&sheet, |row| {
        let Some(label) = sheet.cell(row, label) else {
            return Ok(Err("with no label"));
        };
        let stage = stage_of(label).ok_or_else(|| {
            bad_input(format!(
                "The label \"{label}\" is not known. Use one of {}, or clear the cell to leave \
                 the row out.",
                Stage::ALL.map(Stage::name).join(", ")
            ))
        })?;
        let given = device.values(row)?;
        let values: Option<Vec<f64>> = fields.iter().map(|&it| given.input(it)).collect();
        Ok(
            (values.map(|values| (stage as usize, keep(Eye { stage, values }))))
                .ok_or("with a value missing"),
        )
    })
}

fn judge(model: &KeratoconusModel, eye: &Eye) -> Judged {
    let answer = match model.verdict_on(&eye.values, Basis::Device) {
        Suspect => Some(true),
        Borderline => None,
        NotSuspect => Some(false),
    };
    (model.probability(&eye.values), answer)
}

/// `counts` says how many of a stage got an answer, and out of how many.
fn by_stage(counts: &dyn Fn(Stage, Option<bool>) -> [usize; 2]) -> Section {
    let row = |stage: Stage| {
        let shares = [Some(true), None, Some(false)].map(|answer| {
            let [count, of] = counts(stage, answer);
            share(count, of)
        });
        [&[stage.name().into()], &shares[..]].concat()
    };
    let paragraph = "A borderline eye is one whose verdict would flip within the uncertainty of \
                     its values. The sections above count it as unsure.";
    let columns = ["Eyes", "Suspect", "Borderline", "Not suspect"];
    section(
        "Verdicts by stage",
        &[paragraph.into()],
        table(&columns, Stage::ALL.map(row).into()),
    )
}
