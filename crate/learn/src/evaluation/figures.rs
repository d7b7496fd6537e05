//! A trial's figures. Every point sums up several patients, and no curve keeps its thresholds.

use std::collections::BTreeSet;

use kerascreen_screen::figure::{Drawing, Figure, Series};

use super::measures::{Confusion, mean, ratio};
use super::{Prediction, SMALLEST_GROUP, Trial};
use crate::stats::Scored;

const CURVE_STEPS: usize = 100;
const BINS: usize = 10;
/// A share of fewer rows than this is mostly noise.
const BIN_ROWS: usize = 15;
const RISING: Option<[[f32; 2]; 2]> = Some([[0.0, 0.0], [1.0, 1.0]]);

impl Trial {
    /// `legend` has each class to draw, with its label.
    pub(super) fn roc(&self, legend: &[(usize, String)]) -> Figure {
        let curve = |class| {
            let steps = self.steps(class);
            let &[positives, negatives] = steps.last()?;
            let point = |&[found, alarms]: &[usize; 2]| {
                Some([ratio(alarms, negatives)?, ratio(found, positives)?])
            };
            [[0, 0]].iter().chain(&steps).map(point).collect()
        };
        curves(
            "ROC curves",
            format!(
                "Each class against the rest. The diagonal is chance. Each step pools \
                 {SMALLEST_GROUP} or more patients; the AUC is from the unpooled scores."
            ),
            ["1 − specificity", "Sensitivity"],
            (series(legend, curve), RISING, false),
        )
    }

    pub(super) fn precision_recall(&self, legend: &[(usize, String)]) -> Figure {
        let curve = |class| {
            let steps = self.steps(class);
            let positives = steps.last()?[0];
            let point = |&[found, alarms]: &[usize; 2]| {
                Some([ratio(found, positives)?, ratio(found, found + alarms)?])
            };
            let start = Some([0.0, point(&steps[0])?[1]]);
            [start].into_iter().chain(steps.iter().map(point)).collect()
        };
        curves(
            "Precision-recall curves",
            "Precision depends on how common each class is in this sample. AP is the average \
             precision."
                .into(),
            ["Recall (sensitivity)", "Precision"],
            (series(legend, curve), None, false),
        )
    }

    pub(super) fn calibration(&self, legend: &[(usize, String)]) -> Figure {
        curves(
            "Calibration",
            "On the diagonal, a probability means what it says. Below it, the class is rarer \
             than predicted."
                .into(),
            ["Predicted probability", "Observed share"],
            (
                series(legend, |class| self.bins(|it| it.scored(class))),
                RISING,
                true,
            ),
        )
    }

    pub(super) fn error_by_confidence(&self) -> Figure {
        let bins = |_| self.bins(|it| (it.probabilities[it.top()], it.top() != it.truth));
        let legend = [(0, format!("All {}, unsure or not", self.unit.plural()))];
        curves(
            "Error against confidence",
            "How often the most probable class was wrong. The diagonal is what its probability \
             promises."
                .into(),
            ["Highest probability", "Share wrong"],
            (series(&legend, bins), Some([[0.0, 1.0], [1.0, 0.0]]), true),
        )
    }

    pub(super) fn confusion_matrix(&self, confusion: &Confusion) -> Figure {
        let row = |counts: &Vec<usize>| counts.iter().map(|&it| it as u32).collect();
        Figure {
            title: "Confusion matrix".into(),
            caption: format!(
                "Counts of {}, shaded by their share of the row.",
                self.unit.plural()
            ),
            axes: ["Answer".into(), "Label".into()],
            drawing: Drawing::Counts {
                rows: self.classes.clone(),
                columns: [&self.classes[..], &["unsure".into()]].concat(),
                counts: confusion.0.iter().map(row).collect(),
            },
        }
    }

    /// How many positives and negatives have been called, as the threshold falls.
    fn steps(&self, class: usize) -> Vec<[usize; 2]> {
        // A curve bends only where the truth changes, so a step that ends elsewhere is wasted.
        let is_corner =
            |last: &[Scored], next: &[Scored]| last.iter().chain(next).any(|it| it.1 != last[0].1);
        let groups = self.groups(
            |it| it.scored(class),
            self.rows.len() / CURVE_STEPS,
            is_corner,
        );
        let mut called = [0, 0];
        let step = |group: &Vec<Scored>| {
            group.iter().for_each(|it| called[usize::from(!it.1)] += 1);
            called
        };
        groups.iter().map(step).collect()
    }

    /// The mean score and the share of positives in groups of like scores.
    fn bins(&self, scored: impl Fn(&Prediction) -> Scored) -> Option<Vec<[f64; 2]>> {
        let least = BIN_ROWS.max(self.rows.len() / (4 * BINS));
        let bin = |tied: &[Scored]| ((tied[0].0 * BINS as f32) as usize).min(BINS - 1);
        let groups = self.groups(scored, least, |last, next| bin(last) != bin(next));
        let point = |group: &Vec<Scored>| {
            Some([
                mean(group.iter().map(|it| it.0.into()))?,
                mean(group.iter().map(|it| it.1.into()))?,
            ])
        };
        groups.iter().rev().map(point).collect()
    }

    /// Cuts the rows, from the highest score down, into groups of enough rows and patients.
    /// `may_cut` is asked about two neighbouring runs of tied scores.
    fn groups(
        &self,
        scored: impl Fn(&Prediction) -> Scored,
        least_rows: usize,
        may_cut: impl Fn(&[Scored], &[Scored]) -> bool,
    ) -> Vec<Vec<Scored>> {
        let mut rows: Vec<_> = (self.rows.iter().map(|it| (scored(it), it.patient))).collect();
        rows.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        let (scores, owners): (Vec<_>, Vec<_>) = rows.into_iter().unzip();

        let mut groups: Vec<Vec<Scored>> = Vec::new();
        let (mut start, mut end, mut patients) = (0, 0, BTreeSet::<usize>::new());
        let mut runs = scores.chunk_by(|a, b| a.0 == b.0).peekable();
        while let Some(tied) = runs.next() {
            patients.extend(&owners[end..end + tied.len()]);
            end += tied.len();
            let is_enough = patients.len() >= SMALLEST_GROUP && end - start >= least_rows;
            if is_enough && runs.peek().is_none_or(|next| may_cut(tied, next)) {
                groups.push(scores[start..end].to_vec());
                start = end;
                patients.clear();
            }
        }
        if let Some(last) = groups.last_mut() {
            last.extend(&scores[start..]);
        }
        groups
    }
}

fn series(
    legend: &[(usize, String)],
    points: impl Fn(usize) -> Option<Vec<[f64; 2]>>,
) -> Vec<Series> {
    let round = |point: [f64; 2]| point.map(|it| (1000.0 * it).round() as f32 / 1000.0);
    let series = |(class, name): &(usize, String)| {
        Some(Series {
            name: name.clone(),
            style: *class,
            points: points(*class)?.into_iter().map(round).collect(),
        })
    };
    legend.iter().filter_map(series).collect()
}

fn curves(
    title: &str,
    caption: String,
    axes: [&str; 2],
    (series, guide, marked): (Vec<Series>, Option<[[f32; 2]; 2]>, bool),
) -> Figure {
    Figure {
        title: title.into(),
        caption,
        axes: axes.map(String::from),
        drawing: Drawing::Curves {
            series,
            guide,
            marked,
        },
    }
}
