//! Whether one pack or reader does better than another on the same rows.

use std::collections::BTreeMap;
use std::f64::consts::{LN_2, SQRT_2};

use kerascreen_screen::Refusal;
use kerascreen_screen::card::Section;

use super::measures::against_rest;
use super::{MIN_PATIENTS, Outcome, Prediction, Trial, numbered_patients, patients};
use crate::stats::{Estimate, Scored, Z};
use crate::too_little_data;
use crate::wording::{describe, section, share, table};

const SIGNIFICANT: f64 = 0.05;

/// Two scores' AUCs on the same rows.
#[derive(Clone, Copy, Debug)]
pub struct Contrast {
    pub aucs: [f64; 2],
    /// The first less the second.
    pub difference: Estimate,
    pub p: f64,
}

/// The exact two-sided p, from how many pairs only the first and only the second got right.
pub fn mcnemar(first: usize, second: usize) -> f64 {
    let pairs = first + second;
    let ln_factorial = |count: usize| libm::lgamma(count as f64 + 1.0);
    let chance_of = |count: usize| {
        let ways = ln_factorial(pairs) - ln_factorial(count) - ln_factorial(pairs - count);
        (ways - pairs as f64 * LN_2).exp()
    };
    (2.0 * (0..=first.min(second)).map(chance_of).sum::<f64>()).min(1.0)
}

/// DeLong's test. Each patient's rows are summed before squaring, after Obuchowski, which changes
/// nothing where a patient has one row. `patients` count from 0.
pub fn delong(scores: [&[Scored]; 2], patients: &[usize]) -> Option<Contrast> {
    let is_positive = |row: usize| scores[0][row].1;
    let placements = scores.map(placements);
    let positives = (0..patients.len()).filter(|&it| is_positive(it)).count();
    let sizes = [patients.len() - positives, positives].map(|it| it as f64);
    let aucs = placements.each_ref().map(|placed| {
        let rows = (0..placed.len()).filter(|&it| is_positive(it));
        rows.map(|it| placed[it]).sum::<f64>() / sizes[1]
    });
    let value = aucs[0] - aucs[1];

    // Each patient's pull on the difference, as a negative and as a positive.
    let mut pulls = vec![[None::<f64>; 2]; patients.iter().max()? + 1];
    for (row, &patient) in patients.iter().enumerate() {
        let side = usize::from(is_positive(row));
        *pulls[patient][side].get_or_insert(0.0) +=
            (placements[0][row] - placements[1][row] - value) / sizes[side];
    }
    let unbiased = |count: usize| (count > 1).then(|| count as f64 / (count - 1) as f64);
    let within = |side: usize| {
        let pulls = || pulls.iter().filter_map(|it| it[side]);
        Some(unbiased(pulls().count())? * pulls().map(|it| it * it).sum::<f64>())
    };
    let across: f64 = pulls.iter().filter_map(|it| Some(it[0]? * it[1]?)).sum();
    let variance = within(0)? + within(1)? + 2.0 * unbiased(pulls.len())? * across;
    let error = variance.max(0.0).sqrt();
    Some(Contrast {
        aucs,
        difference: Estimate {
            value,
            low: value - Z * error,
            high: value + Z * error,
        },
        p: if value == 0.0 {
            1.0
        } else {
            libm::erfc(value.abs() / error / SQRT_2)
        },
    })
}

/// For each row, the share of the other side that it is rightly ordered against.
fn placements(rows: &[Scored]) -> Vec<f64> {
    let sides = [false, true].map(|side| {
        let mut scores: Vec<f32> = (rows.iter().filter(|it| it.1 == side).map(|it| it.0)).collect();
        scores.sort_unstable_by(f32::total_cmp);
        scores
    });
    let place = |&(score, positive): &Scored| {
        let others = &sides[usize::from(!positive)];
        let halves =
            others.partition_point(|&it| it < score) + others.partition_point(|&it| it <= score);
        let beaten = halves as f64 / 2.0 / others.len() as f64;
        if positive { beaten } else { 1.0 - beaten }
    };
    rows.iter().map(place).collect()
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 {
        "under 0.001".into()
    } else {
        format!("{p:.3}")
    }
}

/// Pairs the rows that have the same name in both, and gives a one-sentence result with its
/// sections.
pub fn compare(
    names: [&str; 2],
    [first, second]: [&Outcome; 2],
) -> Result<(String, Vec<Section>), Refusal> {
    let by_name: BTreeMap<_, _> = second.names.iter().zip(&second.trial.rows).collect();
    let (ours, theirs): (Vec<_>, Vec<_>) = (first.names.iter().zip(&first.trial.rows))
        .filter_map(|(name, row)| Some((row.clone(), (*by_name.get(name)?).clone())))
        .unzip();
    let shared = patients(&ours);
    if shared < MIN_PATIENTS {
        return Err(too_little_data(format!(
            "Both gave a result for only {shared} patients, and a comparison needs {MIN_PATIENTS}."
        )));
    }
    let trials = [(first, ours), (second, theirs)].map(|(outcome, rows)| Trial {
        rows,
        ..outcome.trial.clone()
    });
    let (summary, answers) = compare_answers(names, &trials);
    Ok((summary, vec![answers, compare_aucs(names, &trials)]))
}

fn compare_answers(names: [&str; 2], trials: &[Trial; 2]) -> (String, Section) {
    let is_right = |row: &Prediction| row.answer == Some(row.truth);
    let (units, count) = numbered_patients(&trials[0].rows);
    let mut leads = vec![0; count];
    for ((unit, first), second) in units.into_iter().zip(&trials[0].rows).zip(&trials[1].rows) {
        leads[unit] += i32::from(is_right(first)) - i32::from(is_right(second));
    }
    let ahead = [1, -1].map(|sign| leads.iter().filter(|it| it.signum() == sign).count());
    let p = mcnemar(ahead[0], ahead[1]);

    let (total, unit) = (trials[0].rows.len(), trials[0].unit.plural());
    let row = |side: usize| {
        let rows = || trials[side].rows.iter();
        let right = rows().filter(|it| is_right(it)).count();
        let unsure = rows().filter(|it| it.answer.is_none()).count();
        let shares = [right, total - right - unsure, unsure].map(|it| share(it, total));
        [
            &[names[side].into()],
            &shares[..],
            &[ahead[side].to_string()],
        ]
        .concat()
    };
    let result = if p < SIGNIFICANT {
        format!(
            "{} was right more often",
            names[usize::from(ahead[1] > ahead[0])]
        )
    } else {
        "neither was shown to be right more often, which does not show that they are equal".into()
    };
    let summary = format!(
        "On the same {total} {unit} of {count} patients, {result} (McNemar's exact p {}).",
        p_value(p)
    );
    let paragraph = "The test counts each patient once, for whichever got more of that patient's \
                     answers right. \"Unsure\" is not right, so a cautious model can lose here and \
                     still be wrong less often.";
    let columns = ["Who", "Right", "Wrong", "Unsure", "Patients where ahead"];
    let table = table(&columns, vec![row(0), row(1)]);
    (
        summary,
        section("Answers compared (McNemar)", &[paragraph.into()], table),
    )
}

fn compare_aucs(names: [&str; 2], trials: &[Trial; 2]) -> Section {
    let (units, _) = numbered_patients(&trials[0].rows);
    let row = |(class, name): (usize, &String)| {
        let theirs = trials[1].classes.iter().position(|it| it == name)?;
        let first = against_rest(&trials[0].rows, class);
        let contrast = delong([&first, &against_rest(&trials[1].rows, theirs)], &units)?;
        let [first, second] = contrast.aucs.map(|it| format!("{it:.2}"));
        Some(vec![
            name.clone(),
            first,
            second,
            describe(contrast.difference),
            p_value(contrast.p),
        ])
    };
    let paragraph = "Each class against the rest, with a patient's rows counted together. The p \
                     values are not corrected for the number of classes. A reader gives answers \
                     and no probabilities, which lowers their AUC: judge a reader by the answers.";
    let rows = trials[0]
        .classes
        .iter()
        .enumerate()
        .filter_map(row)
        .collect();
    let table = table(&["Class", names[0], names[1], "Difference", "p"], rows);
    section("AUCs compared (DeLong)", &[paragraph.into()], table)
}

#[cfg(test)]
mod tests {
    use super::super::tests::{outcome, trial};
    use super::*;
    use crate::stats::tests::assert_near;

    #[test]
    fn mcnemar_matches_statsmodels() {
        let cases = [
            (5, 15, 0.041_389_465),
            (560, 480, 0.014_259_079),
            (7, 7, 1.0),
            (0, 0, 1.0),
        ];
        for (first, second, p) in cases {
            assert_near(mcnemar(first, second), p, 1e-8);
        }
    }

    /// The reference is the 1988 paper's formula over every pair of rows, in NumPy and SciPy.
    #[test]
    fn delong_matches_the_full_formula_however_often_a_patient_repeats() {
        let scores = [trial(4, 3), trial(7, 5)].map(|it| against_rest(&it.rows, 1));
        for repeats in [1, 3] {
            let patients = (0..240).collect::<Vec<_>>().repeat(repeats);
            let [first, second] = scores.each_ref().map(|it| it.repeat(repeats));
            let Contrast { difference, p, .. } = delong([&first, &second], &patients).unwrap();
            assert_near(difference.value, -0.197_048_611, 1e-8);
            assert_near(
                (difference.high - difference.value) / Z,
                0.041_097_248,
                1e-8,
            );
            assert_near(p, 1.629_257e-6, 1e-11);
        }
        assert!(delong([&scores[0][..2], &scores[1][..2]], &[0, 1]).is_none());
    }

    #[test]
    fn rows_are_paired_by_name_and_the_better_one_is_named() {
        let (weak, mut strong) = (outcome(4, 3), outcome(12, 5));
        strong.names.reverse();
        strong.trial.rows.reverse();
        strong.names.truncate(200);
        let (summary, _) = compare(["A", "B"], [&weak, &strong]).unwrap();
        assert!(
            summary.contains("200 photos of 100 patients, B was right"),
            "{summary}"
        );
        assert!(
            compare(["A", "B"], [&weak, &weak])
                .unwrap()
                .0
                .contains("neither")
        );
        strong.names.truncate(18);
        assert!(compare(["A", "B"], [&weak, &strong]).is_err());
    }
}
