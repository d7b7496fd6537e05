//! Sets out a trial's results for a card.

use kerascreen_screen::card::Section;

use super::measures::{Confusion, against_rest, average_precision, brier, ratio};
use super::{MIN_PATIENTS, Prediction, SMALLEST_GROUP, Standing, Trial, patients};
use crate::stats::{Scored, auc};
use crate::wording::{describe, section, share, table};

/// The class that DeepIK's weighted error singles out.
const NON_INFECTIOUS: &str = "non-infectious";
const UNDEFINED: &str = "–";

impl Trial {
    pub(super) fn sections(&self, standings: &[Standing]) -> Vec<Section> {
        let answers = self.confusion(|it| it.answer);
        let sections = [
            Some(self.discrimination(standings)),
            Some(self.answers(standings, &answers)),
            Some(self.overall(&answers)),
            Some(self.probabilities(standings)),
            (self.sites.len() > 1).then(|| self.by_site()),
        ];
        sections.into_iter().flatten().collect()
    }

    fn discrimination(&self, standings: &[Standing]) -> Section {
        let row = |(name, standing): (&String, &Standing)| {
            let verdict = match standing {
                Standing { reported: true, .. } => "Yes",
                _ if standing.patients < MIN_PATIENTS => "No: too few patients",
                _ => "No: not shown to beat chance",
            };
            vec![
                name.clone(),
                standing.patients.to_string(),
                standing.rows.to_string(),
                standing.auc.map_or(UNDEFINED.into(), describe),
                decimal(standing.corrected_low),
                verdict.into(),
            ]
        };
        let paragraph = format!(
            "Each class against the rest, with 95% intervals from resampling whole patients. A \
             class is reported only if it and the rest each have {MIN_PATIENTS} or more patients, \
             and the lower bound, corrected for {} classes, is over 0.5.",
            self.classes.len()
        );
        let unit = self.unit.heading();
        let columns = [
            "Class",
            "Patients",
            unit,
            "AUC",
            "Corrected lower bound",
            "Reported",
        ];
        let rows = self.classes.iter().zip(standings).map(row).collect();
        Section {
            figures: vec![
                self.roc(&self.legend(standings, "AUC", auc)),
                self.precision_recall(&self.legend(standings, "AP", average_precision)),
            ],
            ..section(
                "Telling the classes apart",
                &[paragraph],
                table(&columns, rows),
            )
        }
    }

    fn answers(&self, standings: &[Standing], answers: &Confusion) -> Section {
        let row = |(class, standing): (usize, &Standing)| {
            let (right, called) = (answers.0[class][class], answers.called(class));
            let others = self.rows.len() - standing.rows;
            vec![
                self.classes[class].clone(),
                share(right, standing.rows),
                share(others - (called - right), others),
                share(right, called),
            ]
        };
        let mut paragraphs = vec![
            "\"Unsure\" counts as not naming the class, so it lowers sensitivity and raises \
             specificity. Shares have 95% Wilson intervals."
                .to_owned(),
        ];
        if patients(&self.rows) < self.rows.len() {
            paragraphs.push(format!(
                "Some patients have several {}. Wilson intervals count them as independent, so \
                 they are too narrow.",
                self.unit.plural()
            ));
        }
        let columns = ["Class", "Sensitivity", "Specificity", "Right when named"];
        let rows = standings.iter().enumerate().map(row).collect();
        Section {
            figures: vec![self.confusion_matrix(answers)],
            ..section("Answers by class", &paragraphs, table(&columns, rows))
        }
    }

    fn overall(&self, answers: &Confusion) -> Section {
        let forced = self.confusion(|it| Some(it.top()));
        let row = |name: &str, cell: &dyn Fn(&Confusion) -> String| {
            vec![name.into(), cell(answers), cell(&forced)]
        };
        let mut rows = vec![
            row("Answered", &|it| share(it.answered(), self.rows.len())),
            row("Right", &|it| share(it.right(), it.answered())),
            row("Balanced accuracy", &|it| decimal(it.balanced_accuracy())),
            row("Cohen's kappa", &|it| decimal(it.kappa())),
        ];
        let mut paragraphs = Vec::new();
        if let Some(class) = self.classes.iter().position(|it| it == NON_INFECTIOUS) {
            rows.push(row("Weighted error", &|it| {
                decimal(it.weighted_error(class))
            }));
            paragraphs.push(
                "Weighted error is the DeepIK paper's penalty per answer: 2 for an infection \
                 called non-infectious, and 1 for any other error."
                    .into(),
            );
        }
        let columns = [
            "Measure",
            "When it answers",
            "Always taking the most probable class",
        ];
        section("Answers overall", &paragraphs, table(&columns, rows))
    }

    fn probabilities(&self, standings: &[Standing]) -> Section {
        let row = |class: usize| {
            let prevalence = ratio(standings[class].rows, self.rows.len());
            vec![
                self.classes[class].clone(),
                precise(brier(&against_rest(&self.rows, class))),
                precise(prevalence.map(|it| it * (1.0 - it))),
            ]
        };
        let paragraph = "The Brier score is the mean squared error of a class's probability, so \
                         lower is better. Probabilities hold only where the classes are about as \
                         common as the model assumes.";
        let columns = ["Class", "Brier score", "From knowing only how common it is"];
        let rows = self.drawn_classes(standings).map(row).collect();
        Section {
            figures: vec![
                self.calibration(&self.legend(standings, "Brier", brier)),
                self.error_by_confidence(),
            ],
            ..section(
                "Trusting the probabilities",
                &[paragraph.into()],
                table(&columns, rows),
            )
        }
    }

    fn by_site(&self) -> Section {
        let row = |(site, name): (usize, &String)| {
            let rows: Vec<_> = self.rows.iter().filter(|it| it.site == site).collect();
            let count = patients(rows.iter().copied());
            let answered = rows.iter().filter(|it| it.answer.is_some()).count();
            let right = rows.iter().filter(|it| it.answer == Some(it.truth)).count();
            let aucs = (0..self.classes.len())
                .map(|class| decimal(auc(&against_rest(rows.iter().copied(), class))));
            let results = [share(right, answered)].into_iter().chain(aucs);
            let results = results.map(|it| {
                if count < SMALLEST_GROUP {
                    UNDEFINED.into()
                } else {
                    it
                }
            });
            let sizes = [name.clone(), count.to_string(), rows.len().to_string()];
            sizes.into_iter().chain(results).collect()
        };
        let aucs: Vec<_> = self.classes.iter().map(|it| format!("AUC, {it}")).collect();
        let mut columns = vec![
            "Site",
            "Patients",
            self.unit.heading(),
            "Right when it answers",
        ];
        columns.extend(aucs.iter().map(String::as_str));
        let paragraph = format!(
            "An AUC that is lower within each site than overall means that the model has partly \
             learned the site. A site with fewer than {SMALLEST_GROUP} patients shows no result."
        );
        let rows = self.sites.iter().enumerate().map(row).collect();
        section("Results by site", &[paragraph], table(&columns, rows))
    }

    fn confusion(&self, answer: impl Fn(&Prediction) -> Option<usize>) -> Confusion {
        let answers = self.rows.iter().map(|it| (it.truth, answer(it)));
        Confusion::new(self.classes.len(), answers)
    }

    /// A class of very few patients gets no curve, since its steps would be theirs.
    fn drawn_classes(&self, standings: &[Standing]) -> impl Iterator<Item = usize> {
        (0..self.classes.len())
            .filter(|&it| standings[it].auc.is_some() && standings[it].patients >= SMALLEST_GROUP)
    }

    fn legend(
        &self,
        standings: &[Standing],
        name: &str,
        measure: fn(&[Scored]) -> Option<f64>,
    ) -> Vec<(usize, String)> {
        let entry = |class: usize| {
            let value = decimal(measure(&against_rest(&self.rows, class)));
            (class, format!("{}, {name} {value}", self.classes[class]))
        };
        self.drawn_classes(standings).map(entry).collect()
    }
}

pub(super) fn decimal(value: Option<f64>) -> String {
    value.map_or(UNDEFINED.into(), |it| format!("{it:.2}"))
}

fn precise(value: Option<f64>) -> String {
    value.map_or(UNDEFINED.into(), |it| format!("{it:.3}"))
}
