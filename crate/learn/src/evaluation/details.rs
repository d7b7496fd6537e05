//! What the person who ran a fit or test may see of single rows. None of it goes into a pack.

use bhtsne::tSNE;
use kerascreen_formats::table;
use kerascreen_screen::cause::UNSURE;
use kerascreen_screen::figure::{Drawing, Figure, Series};
use nalgebra::DMatrix;
use serde::Serialize;

use super::{Outcome, Prediction, numbered_patients};
use crate::random::Random;

/// More points than this only hide each other, and cost time.
const MAP_POINTS: usize = 600;
const LEAST_MAP_POINTS: usize = 10;
const PERPLEXITY: f32 = 30.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Details {
    /// Only where there are features.
    pub map: Option<Figure>,
    /// Wrong answers, the most confident first. "Unsure" is no mistake.
    pub mistakes: Vec<Mistake>,
    pub predictions: Predictions,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Mistake {
    /// A file's path, or a table row's id or line.
    pub name: String,
    pub label: String,
    pub answer: String,
    pub probability: f32,
}

/// As CSV.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Predictions {
    pub anonymous: String,
    /// With file names or ids, which can identify patients.
    pub named: String,
}

impl Outcome {
    pub fn details(&self) -> Details {
        Details {
            map: self.map(),
            mistakes: self.mistakes(),
            predictions: Predictions {
                anonymous: self.to_csv(false),
                named: self.to_csv(true),
            },
        }
    }

    /// Patients are numbered afresh, so that no id leaves unless `with_names`.
    pub fn to_csv(&self, with_names: bool) -> String {
        let (classes, sites) = (&self.trial.classes, &self.trial.sites);
        let header = ["name", "patient", "site", "label", "answer"].map(String::from);
        let header = (header
            .into_iter()
            .chain(classes.iter().map(|it| format!("p({it})"))))
        .collect();
        let (patients, _) = numbered_patients(&self.trial.rows);
        let line = |(index, row): (usize, &Prediction)| {
            let cells = [
                self.names[index].clone(),
                (patients[index] + 1).to_string(),
                sites.get(row.site).cloned().unwrap_or_default(),
                classes[row.truth].clone(),
                row.answer.map_or(UNSURE, |it| &classes[it]).into(),
            ];
            (cells
                .into_iter()
                .chain(row.probabilities.iter().map(f32::to_string)))
            .collect()
        };
        let lines = [header]
            .into_iter()
            .chain(self.trial.rows.iter().enumerate().map(line));
        table::write(lines.map(|mut cells: Vec<String>| cells.split_off(usize::from(!with_names))))
    }

    fn mistakes(&self) -> Vec<Mistake> {
        let mistake = |(row, name): (&Prediction, &String)| {
            let answer = row.answer.filter(|&it| it != row.truth)?;
            Some(Mistake {
                name: name.clone(),
                label: self.trial.classes[row.truth].clone(),
                answer: self.trial.classes[answer].clone(),
                probability: row.probabilities[answer],
            })
        };
        let rows = self.trial.rows.iter().zip(&self.names);
        let mut mistakes: Vec<_> = rows.filter_map(mistake).collect();
        mistakes.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        mistakes
    }

    fn map(&self) -> Option<Figure> {
        let (rows, classes) = (&self.trial.rows, &self.trial.classes);
        let shown = self.rows_to_map();
        if shown.len() < LEAST_MAP_POINTS {
            return None;
        }
        let places = embed(
            &shown
                .iter()
                .map(|&it| &self.features[it][..])
                .collect::<Vec<_>>(),
        )?;
        let series = |(class, name): (usize, &String)| Series {
            name: name.clone(),
            style: class,
            points: (shown.iter().zip(&places))
                .filter(|it| rows[*it.0].truth == class)
                .map(|it| *it.1)
                .collect(),
        };
        let series = classes.iter().enumerate().map(series);
        Some(Figure {
            title: "t-SNE map".into(),
            caption: format!(
                "{} of {} {}, by label. Neighbours look alike to the network; gaps and sizes mean \
                 little. Islands that ignore the labels are often cameras or patients.",
                shown.len(),
                rows.len(),
                self.trial.unit.plural()
            ),
            axes: ["t-SNE 1".into(), "t-SNE 2".into()],
            drawing: Drawing::Scatter {
                series: series.filter(|it| !it.points.is_empty()).collect(),
            },
        })
    }

    /// Drawn from each class in turn, so that a rare one still shows.
    fn rows_to_map(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.features.len()).collect();
        Random::new(1, 0).shuffle(&mut rows);
        let mut seen = vec![0; self.trial.classes.len()];
        let turn = |row: usize| {
            let seen = &mut seen[self.trial.rows[row].truth];
            *seen += 1;
            (*seen, row)
        };
        let mut turns: Vec<_> = rows.into_iter().map(turn).collect();
        turns.sort_unstable();
        turns.iter().take(MAP_POINTS).map(|it| it.1).collect()
    }
}

/// Places in the unit square, or none if the features are all alike.
fn embed(features: &[&[f32]]) -> Option<Vec<[f32; 2]>> {
    let count = features.len();
    let mut matrix = DMatrix::from_fn(count, features[0].len(), |row, column| {
        features[row][column]
    });
    for mut channel in matrix.column_iter_mut() {
        let (mean, spread) = (channel.mean(), channel.variance().max(0.0).sqrt());
        channel.apply(|it| *it = (*it - mean) / (spread + 1e-3));
    }
    // One product gives every distance, which is far quicker than measuring pair by pair.
    let products = &matrix * matrix.transpose() / matrix.ncols() as f32;
    let distance = |&a: &usize, &b: &usize| {
        (products[(a, a)] + products[(b, b)] - 2.0 * products[(a, b)])
            .max(0.0)
            .sqrt()
    };
    let mut random = Random::new(1, 1);
    let points: Vec<usize> = (0..count).collect();
    let flat = tSNE::<f32, usize, 2>::new(&points)
        .perplexity(PERPLEXITY.min(((count - 1) / 3) as f32))
        .epochs(500)
        .initial_embedding(
            (0..2 * count)
                .map(|_| random.normal(1e-4))
                .collect::<Vec<_>>(),
        )
        .barnes_hut(0.5, distance)
        .embedding();

    let places = flat.as_chunks::<2>().0;
    let [(left, width), (bottom, height)] = [0, 1].map(|axis| {
        let values = || places.iter().map(|it| it[axis]);
        let low = values().fold(f32::MAX, f32::min);
        (low, values().fold(f32::MIN, f32::max) - low)
    });
    let fit =
        |&[x, y]: &[f32; 2]| [(x - left) / width, (y - bottom) / height].map(|it| 0.04 + 0.92 * it);
    let places: Vec<_> = places.iter().map(fit).collect();
    (products.trace() > 0.0 && places.as_flattened().iter().all(|it| it.is_finite()))
        .then_some(places)
}

#[cfg(test)]
mod tests {
    use super::super::tests::outcome;
    use super::*;

    #[test]
    fn the_export_names_no_file_unless_asked_and_holds_no_formula() {
        let mut outcome = outcome(4, 3);
        outcome.names[0] = "=Smith, J.jpg".into();
        let Predictions { anonymous, named } = outcome.details().predictions;
        assert!(anonymous.contains("patient,site,label,answer,p(bacterial)"));
        assert!(!anonymous.contains("jpg") && anonymous.lines().count() == 241);
        let first = "\"'=Smith, J.jpg\",120,north,bacterial,non-infectious,0.2,0.32,0.48";
        assert_eq!(named.lines().nth(1), Some(first));
    }

    #[test]
    fn mistakes_are_the_wrong_answers_with_the_most_confident_first() {
        let mistakes = outcome(4, 3).mistakes();
        assert_eq!(mistakes.len(), 67);
        assert!(mistakes.is_sorted_by(|a, b| a.probability >= b.probability));
    }

    #[test]
    fn the_map_keeps_neighbours_together_and_a_rare_class_whole() {
        let mut outcome = outcome(4, 3);
        outcome.trial.rows = vec![outcome.trial.rows[0].clone(); 2000];
        let mut random = Random::new(2, 0);
        for (index, row) in outcome.trial.rows.iter_mut().enumerate() {
            row.truth = if index < 20 { 2 } else { index % 2 };
            let channel = |it: usize| random.normal(0.3) + f32::from(it % 3 == row.truth);
            outcome.features.push((0..30).map(channel).collect());
        }
        let Drawing::Scatter { series } = outcome.map().unwrap().drawing else {
            panic!("a map is a scatter");
        };
        assert_eq!(
            series.iter().map(|it| it.points.len()).collect::<Vec<_>>(),
            [290, 290, 20]
        );
        let points: Vec<_> = (series
            .iter()
            .flat_map(|it| it.points.iter().map(|at| (it.style, at))))
        .collect();
        for &(class, at) in &points {
            let gap = |other: &[f32; 2]| (at[0] - other[0]).hypot(at[1] - other[1]);
            let others = points.iter().filter(|it| it.1 != at);
            assert_eq!(
                others
                    .min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)))
                    .unwrap()
                    .0,
                class
            );
        }

        outcome.features.iter_mut().for_each(|it| it.fill(1.0));
        assert_eq!(outcome.map(), None);
    }
}
