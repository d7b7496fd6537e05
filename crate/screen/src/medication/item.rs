//! One medicine as it was understood.

use serde::{Deserialize, Serialize};

use super::quantity::MOST_DOSES;
use super::reader::Draft;
use super::token::{Action, Frequency, Guess};
use super::{DrugClass, Form, Ingredient, Route};
use crate::exam::Eye;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct MedicationItem {
    /// Names it in a correction, for as long as its text stays the same.
    pub key: String,
    pub written: String,
    pub ingredients: Vec<Ingredient>,
    pub strength: Option<String>,
    pub fortified: bool,
    pub form: Option<Form>,
    pub route: Option<Route>,
    pub eye: Option<Eye>,
    pub frequency: Option<String>,
    /// The rate over 24 hours: of a range its most frequent, and of a taper its first step.
    pub doses_per_day: Option<f64>,
    pub stopped: bool,
    pub status: Status,
    pub spellings: Vec<Spelling>,
    pub questions: Vec<Question>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Current,
    Stopped,
    Allergy,
    NotGiven,
}

/// A word that is not in the table, and what it was taken for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Spelling {
    pub written: String,
    pub read_as: String,
    /// Another medicine that it is as close to.
    pub rival: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    /// Is "od" the right eye, or once daily?
    Od,
    /// Does a neighbour's "allergic to" or "no" cover this steroid too?
    Given,
}

/// What the clinician changed in one item. What is left out stays as it was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct ItemCorrection {
    pub eye: Option<Eye>,
    pub doses_per_day: Option<f64>,
    pub status: Option<Status>,
}

impl MedicationItem {
    pub(super) fn of(draft: Draft, text: &str) -> Self {
        let Draft {
            names, directions, ..
        } = &draft;
        let route = directions.route.or(directions.form.and_then(Form::route));
        let is_systemic = route.is_some_and(|it| !it.is_ocular());
        let (mut eye, mut frequency) = (directions.eye, directions.frequency.clone());
        let once_daily = || Some(Frequency::per((1.0, 1.0), 24.0));
        let mut questions = Vec::new();
        match (directions.ods, &frequency) {
            (0, _) => {}
            _ if is_systemic || eye.is_some() => frequency = frequency.or_else(once_daily),
            (_, Some(it)) if !it.weak || it.per_day.is_none() => eye = Some(Eye::Right),
            _ if draft.usual_eye.is_some() => frequency = once_daily(),
            (2.., _) => (eye, frequency) = (Some(Eye::Right), once_daily()),
            _ => questions.push(Question::Od),
        }
        let eye = eye.or(draft.usual_eye).filter(|_| !is_systemic);

        let status = match draft.action {
            Some(Action::Stop) => Status::Stopped,
            // Nobody writes how often a medicine is not given.
            _ if directions.frequency.as_ref().is_some_and(|it| !it.weak) => Status::Current,
            Some(Action::Allergy) => Status::Allergy,
            Some(Action::Not | Action::Mention) => Status::NotGiven,
            _ => Status::Current,
        };
        let is_steroid = names
            .iter()
            .any(|(name, _)| name.product.has(DrugClass::Steroid));
        if is_steroid && draft.is_doubtful && !status.is_treatment() {
            questions.push(Question::Given);
        }

        // A pack's "5 ml: 24.4 mg" says less than a percentage beside it.
        let has_percent = directions.strengths.iter().any(|it| it.ends_with('%'));
        let strengths: Vec<_> = (directions.strengths.iter().map(String::as_str))
            .filter(|it| !has_percent || it.ends_with('%'))
            .take(ingredients(&draft).len())
            .collect();
        Self {
            key: String::new(),
            written: text[draft.span.clone()].into(),
            ingredients: ingredients(&draft),
            strength: (!strengths.is_empty()).then(|| strengths.join(" / ")),
            fortified: directions.fortified,
            form: directions.form,
            route: route.or((eye.is_some() && directions.form.is_none()).then_some(Route::Topical)),
            eye,
            doses_per_day: frequency.as_ref().and_then(|it| it.per_day),
            frequency: frequency.map(|it| match directions.waking {
                true => format!("{} while awake", it.label),
                false => it.label,
            }),
            stopped: status == Status::Stopped,
            status,
            spellings: spellings(&draft, text),
            questions,
        }
    }

    pub(super) fn correct(&mut self, correction: &ItemCorrection) {
        let doses = (correction.doses_per_day).filter(|it| *it > 0.0 && *it <= MOST_DOSES);
        if let Some(doses) = doses {
            self.frequency = Some(Frequency::per((doses, doses), 24.0).label);
            self.doses_per_day = Some(doses);
        }
        self.eye = correction.eye.or(self.eye);
        self.status = correction.status.unwrap_or(self.status);
        self.stopped = self.status == Status::Stopped;
        self.questions.retain(|question| match question {
            Question::Od => correction.eye.is_none() && doses.is_none(),
            Question::Given => correction.status.is_none(),
        });
    }

    pub fn has(&self, class: DrugClass) -> bool {
        self.ingredients.iter().any(|it| it.class == class)
    }

    /// Whether it can act on `eye`. Where either eye is unknown, it is taken to.
    pub fn reaches(&self, eye: Option<Eye>) -> bool {
        self.route != Some(Route::Elsewhere) && !Eye::differ(self.eye, eye)
    }
}

impl Status {
    pub fn is_treatment(self) -> bool {
        matches!(self, Self::Current | Self::Stopped)
    }
}

/// Each once, and a bare class only where none of its members is named.
fn ingredients(draft: &Draft) -> Vec<Ingredient> {
    let products = || draft.names.iter().map(|(name, _)| name.product);
    let mut all = Vec::new();
    for product in products() {
        let is_named = |class| products().any(|it| !it.is_unspecified() && it.has(class));
        for ingredient in &product.ingredients {
            if !(all.contains(ingredient)
                || (product.is_unspecified() && is_named(ingredient.class)))
            {
                all.push(*ingredient);
            }
        }
    }
    all
}

fn spellings(draft: &Draft, text: &str) -> Vec<Spelling> {
    let guesses = draft.names.iter().filter_map(|(name, span)| {
        let (read_as, rival) = match *name.guess.as_ref()? {
            Guess::Spelling { read_as, rival } => (read_as.into(), rival),
            Guess::Suffix => (
                format!("a combination with {}", name.product.ingredients[0].name),
                None,
            ),
        };
        let written = text[span.clone()].into();
        Some(Spelling {
            written,
            read_as,
            rival,
        })
    });
    guesses.collect()
}
