//! The pack and the card of a model taught from a table.

use kerascreen_screen::Evidence;
use kerascreen_screen::card::{Card, Section};
use kerascreen_screen::pack::{Pack, Task};

use super::Register;
use crate::evaluation::Outcome;
use crate::teach::card::{ONE_SITE, given, source_of};
use crate::teach::folds::Split;
use crate::teach::{Choices, Taught};
use crate::wording::{describe, section, table};

/// What only the recipe can say of itself.
pub struct Account<'a> {
    pub task: &'a str,
    /// Unless the user gives one.
    pub title: &'a str,
    pub results: Vec<Section>,
    pub data: Vec<String>,
    pub method: Vec<String>,
    pub limits: Vec<String>,
    pub preprocessing: u32,
}

impl<T> Register<T> {
    pub(crate) fn finish(
        &self,
        outcome: Outcome,
        split: &Split,
        choices: &Choices,
        mut account: Account,
        task: Task,
    ) -> Taught {
        let evaluation = outcome.trial.evaluate();
        let whole = match (split.by_site, self.has_patients) {
            (true, _) => "sites",
            (false, true) => "patients",
            (false, false) => "eyes",
        };
        let standing = evaluation.standings[1];
        let result = match standing.auc.filter(|_| standing.reported) {
            Some(auc) => format!("AUC {} on {whole} left out", describe(auc)),
            None => format!("it did not pass the test on {whole} left out"),
        };
        let line = format!("Taught on {}: {result}.{}", self.size(), self.caution());

        account.method.push(format!(
            "Every result is from {} folds of whole {whole}, each tested by a model that had not \
             seen it. The pack is then fitted in the same way on everything.",
            split.folds.len()
        ));
        account
            .limits
            .extend((!split.by_site).then(|| ONE_SITE.into()));
        account.data.insert(0, source_of(choices));
        let sections = [
            vec![self.data(account.data)],
            evaluation.sections,
            account.results,
            vec![
                section("Method", &account.method, None),
                section("Limits", &account.limits, None),
            ],
        ];
        let pack = Pack {
            card: Card {
                title: given(&choices.title).unwrap_or(account.title).into(),
                summary: line.clone(),
                classes: evaluation.classes,
                sections: sections.concat(),
            },
            evidence: Evidence {
                pack: format!("taught-{}", account.task),
                version: task.fingerprint(),
                line,
            },
            classes: outcome.trial.classes.clone(),
            backbone_sha256: None,
            networks: Vec::new(),
            preprocessing: account.preprocessing,
            task,
            onnx: None,
            demonstration: None,
        };
        Taught { pack, outcome }
    }

    pub(crate) fn data(&self, mut paragraphs: Vec<String>) -> Section {
        paragraphs.insert(
            0,
            format!("One table of {}.{}", self.size(), self.caution()),
        );
        let row =
            |(reason, rows): (&&str, &usize)| vec![format!("Rows {reason}"), rows.to_string()];
        let rows = self.left_out.iter().map(row).collect();
        section("Data", &paragraphs, table(&["Left out", "Count"], rows))
    }

    fn size(&self) -> String {
        let (eyes, patients) = (self.units.len(), self.patients(&self.all(), |_| true));
        if self.has_patients {
            format!("{eyes} eyes of {patients} patients")
        } else {
            format!("{eyes} eyes")
        }
    }

    fn caution(&self) -> &'static str {
        if self.has_patients {
            ""
        } else {
            " Without patient ids, results may be inflated."
        }
    }
}
