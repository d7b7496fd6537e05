//! What only a signs pack's card says.

use kerascreen_screen::card::Section;
use kerascreen_screen::signs::{Sign, SignsModel};

use super::Crossed;
use super::fitting::{Course, INNER_FOLDS, RIDGE};
use super::rivals::{DEPTH, trees};
use crate::evaluation::compare::{delong, p_value};
use crate::stats::Scored;
use crate::wording::{describe, section, table};

impl Crossed {
    pub(super) fn rivals(&self, course: &Course) -> Section {
        let scored = |scores: &[f32]| -> Vec<Scored> {
            (scores
                .iter()
                .zip(course.units)
                .map(|(&score, it)| (score, it.class == 1)))
            .collect()
        };
        let patients: Vec<usize> = course.units.iter().map(|it| it.patient).collect();
        let logistic = scored(&self.logistic.iter().map(|it| it.0).collect::<Vec<_>>());
        let mut rivals = vec![
            ("Decision tree", scored(&self.rivals[0])),
            ("Random forest", scored(&self.rivals[1])),
        ];
        let published = SignsModel::published();
        if published
            .weights
            .iter()
            .all(|it| course.signs.contains(&it.0))
        {
            let scores = (0..patients.len()).map(|row| course.probability(&published, row) as f32);
            rivals.push((
                "The paper's formula, not refitted",
                scored(&scores.collect::<Vec<_>>()),
            ));
        }
        let row = |(name, scores): &(&str, Vec<Scored>)| {
            let contrast = delong([scores, &logistic], &patients)?;
            let [theirs, ours] = contrast.aucs.map(|it| format!("{it:.3}"));
            Some(vec![
                (*name).into(),
                theirs,
                ours,
                describe(contrast.difference),
                p_value(contrast.p),
            ])
        };
        let paragraph = "The tree and the forest had the same signs and test folds. As in the \
                         paper, the score is the logistic regression, whose every term a \
                         clinician can check. That was fixed beforehand, so these results chose \
                         nothing. If the paper's formula does as well here, there is no need to \
                         install this pack.";
        let columns = [
            "Other model",
            "Its AUC",
            "This score's AUC",
            "Difference",
            "DeLong's p",
        ];
        let rows = rivals.iter().filter_map(row).collect();
        section(
            "Against other models",
            &[paragraph.into()],
            table(&columns, rows),
        )
    }

    pub(super) fn formula(&self, model: &SignsModel, signs: &[Sign]) -> Section {
        let row = |&sign: &Sign| {
            let picked = self
                .models
                .iter()
                .filter(|it| it.weight(sign).is_some())
                .count();
            vec![
                sign.name().into(),
                model
                    .weight(sign)
                    .map_or("Not picked".into(), |it| format!("{it:+.3}")),
                format!("{picked} of {}", self.models.len()),
            ]
        };
        let paragraph = format!(
            "The log-odds start at {}. Fungus is suspected above a probability of {}. \
             Probabilities assume this table's mix, in which {:.0}% of eyes are fungal.",
            model.intercept,
            model.cut_off,
            100.0 * model.fungal_share
        );
        let columns = [
            "Sign",
            "Log-odds when present",
            "Folds in which Lasso picked it",
        ];
        section(
            "Formula",
            &[paragraph],
            table(&columns, signs.iter().map(row).collect()),
        )
    }
}

pub fn method(rows: usize) -> Vec<String> {
    vec![
        format!(
            "Lasso picks the signs, and logistic regression with a ridge penalty of {RIDGE} \
             weighs them. The Lasso's strength has the least deviance, and the cut-off the \
             greatest sensitivity plus specificity, in {INNER_FOLDS} folds inside the training \
             data. All of this is repeated without each test fold."
        ),
        format!(
            "The tree has depth {DEPTH} and the forest {} trees. Both split by Gini impurity, \
             where the paper used entropy and 1,000 trees.",
            trees(rows)
        ),
    ]
}

pub fn limits() -> Vec<String> {
    vec![
        "It is only for eyes already judged infectious. A low score does not rule out fungus or \
         any other infection."
            .into(),
        "It learned how these raters see the signs. If they knew the laboratory's result, the \
         figures here are inflated."
            .into(),
    ]
}
