//! The recipe of a signs pack: the Beijing Tongren paper's method on a clinic's own table.

mod card;
mod fitting;
mod rivals;
mod table;
#[cfg(test)]
pub(crate) mod tests;

use kerascreen_screen::Refusal;
use kerascreen_screen::pack::Task;
use kerascreen_screen::signs::{PREPROCESSING, Sign, Signs, SignsModel};

use crate::tables::{Account, Judged, Register, bad_input};
use crate::teach::{Choices, Taught};
use crate::too_little_data;
use fitting::Course;
use table::SignsTable;
pub(crate) use table::class_of;

pub const CLASSES: [&str; 2] = ["non-fungal", "fungal"];

const FOLDS: usize = 5;
/// A sign that was assessed in fewer of the eyes is set aside, because it would cost their rows.
const LEAST_ASSESSED: f64 = 0.8;

/// Every eye's results from the models that never saw it.
struct Crossed {
    logistic: Vec<Judged>,
    /// The tree's and the forest's probabilities.
    rivals: [Vec<f32>; 2],
    /// One for each fold.
    models: Vec<SignsModel>,
}

pub fn teach(table: &[u8], choices: &Choices, progress: &dyn Fn(f32)) -> Result<Taught, Refusal> {
    let table = SignsTable::read(table)?;
    let (signs, set_aside) = table.by_completeness()?;
    let register = Register::new(&table.sheet, |row| {
        let (class, eye) = (table.class(row)?, table.signs(row)?);
        let is_complete = signs.iter().all(|&it| eye.get(it).is_some());
        Ok(class.and_then(|class| {
            is_complete
                .then_some((class, eye))
                .ok_or("with a sign not assessed")
        }))
    })?;
    let course = Course {
        signs: &signs,
        eyes: &register.rows,
        units: &register.units,
        seed: choices.seed.into(),
    };
    let split = register.split(CLASSES, FOLDS, course.seed)?;
    let unfitted =
        || too_little_data("A fold was left with only one class. Add patients to the smaller one.");

    let mut crossed = Crossed {
        logistic: vec![(0.0, None); register.rows.len()],
        rivals: [0, 1].map(|_| vec![0.0; register.rows.len()]),
        models: Vec::new(),
    };
    for (fold, test) in split.folds.iter().enumerate() {
        progress(fold as f32 / split.folds.len() as f32);
        let training = split.rest(fold);
        let model = course.tune(&training).ok_or_else(unfitted)?;
        let picked: Vec<Sign> = model.weights.iter().map(|it| it.0).collect();
        let [tree, forest] = course
            .rivals(&picked, &training, test)
            .ok_or_else(unfitted)?;
        for (place, &row) in test.iter().enumerate() {
            crossed.logistic[row] = judge(&model, &register.rows[row]);
            (crossed.rivals[0][row], crossed.rivals[1][row]) = (tree[place], forest[place]);
        }
        crossed.models.push(model);
    }
    let model = course.tune(&register.all()).ok_or_else(unfitted)?;
    progress(1.0);

    let account = Account {
        task: "signs",
        title: "Fungal signs score, taught",
        results: vec![crossed.rivals(&course), crossed.formula(&model, &signs)],
        data: set_aside
            .iter()
            .map(|it| format!("{} was too seldom assessed to use.", it.name()))
            .collect(),
        method: card::method(register.rows.len()),
        limits: card::limits(),
        preprocessing: PREPROCESSING,
    };
    let outcome = register.outcome(CLASSES, &crossed.logistic);
    Ok(register.finish(outcome, &split, choices, account, Task::Signs(model)))
}

/// Scores a new labelled table.
pub(crate) fn test(table: &[u8], model: &SignsModel) -> Result<Register<Judged>, Refusal> {
    let table = SignsTable::read(table)?;
    let has_column = |sign| table.columns.iter().any(|it| it.0 == sign);
    if let Some((sign, _)) = model.weights.iter().find(|it| !has_column(it.0)) {
        return Err(bad_input(format!(
            "The score needs a column headed \"{}\". Add one.",
            sign.name()
        )));
    }
    Register::new(&table.sheet, |row| {
        let (class, eye) = (table.class(row)?, table.signs(row)?);
        Ok(class.map(|class| (class, judge(model, &eye))))
    })
}

/// Where signs were not assessed, the middle of the range stands for the probability.
fn judge(model: &SignsModel, eye: &Signs) -> Judged {
    let range = model.range(eye);
    (((range[0] + range[1]) / 2.0) as f32, model.suspects(range))
}

impl SignsTable {
    /// The signs that are assessed often enough, and the others.
    fn by_completeness(&self) -> Result<(Vec<Sign>, Vec<Sign>), Refusal> {
        let rows = &self.sheet.rows;
        let (enough, seldom): (Vec<_>, Vec<_>) = self.columns.iter().partition(|it| {
            let assessed = rows
                .iter()
                .filter(|row| self.sheet.cell(row, Some(it.1)).is_some());
            assessed.count() as f64 >= LEAST_ASSESSED * rows.len() as f64
        });
        if enough.is_empty() {
            return Err(too_little_data(format!(
                "No sign is assessed in {:.0}% of the rows. Write 0 where a sign was absent.",
                100.0 * LEAST_ASSESSED
            )));
        }
        let signs = |columns: Vec<(Sign, usize)>| columns.into_iter().map(|it| it.0).collect();
        Ok((signs(enough), signs(seldom)))
    }
}
