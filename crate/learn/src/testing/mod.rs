//! Tests a finished pack on new labelled photos or a new table, and compares it with another pack
//! or with a reader. docs/evaluation.md explains it.

mod photos;
mod reader;
#[cfg(test)]
mod tests;

use kerascreen_screen::card::{Card, Section};
use kerascreen_screen::library::PackRole;
use kerascreen_screen::pack::{Pack, Task};
use kerascreen_screen::signs::Score;
use kerascreen_screen::{Evidence, Refusal};

use crate::evaluation::compare::compare;
use crate::evaluation::{Outcome, Prediction};
use crate::tables::bad_input;
use crate::teach::PhotoTask;
use crate::wording::{section, share};
use crate::{keratoconus, signs, too_little_data};
use photos::photo_task;
pub use photos::{Analysed, PackFinding, to_analyse};
pub use reader::Answers;

const UNSEEN: &str = "These figures hold only if none of these patients was among those that the \
                      model learned from. A pack keeps no ids, so that could not be checked.";

/// What one pack or reader made of a labelled set.
pub struct Tested {
    pub outcome: Outcome,
    pub role: PackRole,
    name: String,
    /// A reader has none.
    evidence: Option<Evidence>,
    data: Section,
}

/// Refuses a comparison that cannot work, before any photo is read. A test of tables has no task.
pub fn plan(
    role: PackRole,
    rival: Option<PackRole>,
    reader: Option<&[u8]>,
) -> Result<Option<PhotoTask>, Refusal> {
    if rival.is_some() && reader.is_some() {
        return Err(bad_input(
            "Compare with another pack or with a reader, and not with both.",
        ));
    }
    if rival.is_some_and(|it| task(it) != task(role)) {
        return Err(bad_input(
            "These two packs do different tasks. Choose two of one kind.",
        ));
    }
    reader.map(|table| Answers::read(role, table)).transpose()?;
    Ok(photo_task(role))
}

impl Tested {
    /// Without a pack, it tests the published signs score.
    pub fn on_table(pack: Option<&Pack>, table: &[u8]) -> Result<Self, Refusal> {
        let published = Score::default();
        let (register, classes) = match pack.map(|it| &it.task) {
            None => (signs::test(table, &published.model)?, signs::CLASSES),
            Some(Task::Signs(model)) => (signs::test(table, model)?, signs::CLASSES),
            Some(Task::Keratoconus(model)) => {
                (keratoconus::test(table, model)?, keratoconus::CLASSES)
            }
            _ => {
                return Err(bad_input(
                    "This pack reads photos. Give it a labelled folder.",
                ));
            }
        };
        let tested = Self {
            outcome: register.outcome(classes, &register.rows),
            role: pack.map_or(PackRole::Signs, Pack::role),
            name: pack
                .map_or("Published signs score", |it| &it.card.title)
                .into(),
            evidence: Some(pack.map_or(published.evidence, |it| it.evidence.clone())),
            data: register.data(Vec::new()),
        };
        tested.checked()
    }

    pub fn card(&self) -> Card {
        let (trial, evaluation) = (&self.outcome.trial, self.outcome.trial.evaluate());
        let count =
            |is_wanted: fn(&&Prediction) -> bool| trial.rows.iter().filter(is_wanted).count();
        let answered = count(|it| it.answer.is_some());
        Card {
            title: format!("Test: {}", self.name),
            summary: format!(
                "It answered for {answered} of {} {}. Right when it answered: {}.",
                trial.rows.len(),
                trial.unit.plural(),
                share(count(|it| it.answer == Some(it.truth)), answered)
            ),
            classes: evaluation.classes,
            sections: [
                vec![self.data.clone()],
                evaluation.sections,
                vec![limits(&[self])],
            ]
            .concat(),
        }
    }

    /// Of the rows that both gave a result for.
    pub fn compared_with(&self, other: &Self) -> Result<Card, Refusal> {
        let names = [format!("A ({})", self.name), format!("B ({})", other.name)];
        let (summary, mut sections) =
            compare([&names[0], &names[1]], [&self.outcome, &other.outcome])?;
        sections.push(limits(&[self, other]));
        Ok(Card {
            title: format!("{} against {}", names[0], names[1]),
            summary,
            classes: Vec::new(),
            sections,
        })
    }

    fn checked(self) -> Result<Self, Refusal> {
        let rows = &self.outcome.trial.rows;
        if rows.iter().all(|it| it.truth == rows[0].truth) {
            return Err(too_little_data(format!(
                "A test needs usable {} of at least two classes, and 10 patients of each to say \
                 much. Check the labels.",
                self.outcome.trial.unit.plural()
            )));
        }
        Ok(self)
    }
}

fn task(role: PackRole) -> PackRole {
    match role {
        PackRole::KeratoconusExtended => PackRole::Keratoconus,
        other => other,
    }
}

fn limits(tested: &[&Tested]) -> Section {
    let own_account = |it: &&Tested| match &it.evidence {
        Some(Evidence {
            pack,
            version,
            line,
        }) => format!(
            "{} is {pack}, version {version}. Its own evidence: {line}",
            it.name
        ),
        None => it.data.paragraphs.join(" "),
    };
    let paragraphs: Vec<_> = [UNSEEN.into()]
        .into_iter()
        .chain(tested.iter().map(own_account))
        .collect();
    section("What was tested", &paragraphs, None)
}
