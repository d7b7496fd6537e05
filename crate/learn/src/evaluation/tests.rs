//! The expected values are from scikit-learn, SciPy and statsmodels on the rows of [`trial`].

use kerascreen_screen::figure::{Drawing, Series};

use super::measures::{Confusion, against_rest, average_precision, brier};
use super::*;
use crate::random::Random;
use crate::stats::tests::assert_near;

/// 120 patients with two photos each, and many tied scores. `lift` favours the true class.
pub fn trial(lift: usize, step: usize) -> Trial {
    let row = |index: usize| {
        let (patient, truth) = (index / 2, index / 2 % 5 % 3);
        let weights = [0, 1, 2].map(|class| {
            let noise = (index * step + class * class * 7 + patient * (class + 1) * 5) % 17;
            (1 + noise + if class == truth { lift } else { 0 }) as f32
        });
        let probabilities = weights.map(|it| it / weights.iter().sum::<f32>()).to_vec();
        Prediction {
            patient: 1000 - patient,
            site: patient % 2,
            truth,
            answer: None,
            probabilities,
        }
    };
    let mut rows: Vec<_> = (0..240).map(row).collect();
    for row in &mut rows {
        row.answer = Some(row.top()).filter(|&it| row.probabilities[it] >= 0.45);
    }
    Trial {
        classes: ["bacterial", "fungal", "non-infectious"]
            .map(String::from)
            .into(),
        sites: vec!["north".into(), "south".into()],
        unit: Unit::Photos,
        rows,
    }
}

pub fn outcome(lift: usize, step: usize) -> Outcome {
    Outcome {
        trial: trial(lift, step),
        names: (0..240).map(|it| format!("{it}.jpg")).collect(),
        features: Vec::new(),
    }
}

fn series(trial: &Trial, title: &str) -> Vec<Series> {
    let mut figures = trial
        .evaluate()
        .sections
        .into_iter()
        .flat_map(|it| it.figures);
    match figures.find(|it| it.title == title).unwrap().drawing {
        Drawing::Curves { series, .. } => series,
        other => panic!("{other:?} has no curves"),
    }
}

#[test]
fn auc_precision_and_brier_match_scikit_learn() {
    let rows = trial(4, 3).rows;
    let expected = [
        [0.715_639_47, 0.628_666_74, 0.207_193_01],
        [0.704_499_42, 0.663_417_76, 0.201_107_46],
        [0.716_796_88, 0.379_707_45, 0.158_948_01],
    ];
    for (class, standing) in standings(3, &rows).iter().enumerate() {
        let (scored, [auc, precision, error]) = (against_rest(&rows, class), expected[class]);
        assert_near(standing.auc.unwrap().value, auc, 1e-7);
        assert_near(average_precision(&scored).unwrap(), precision, 1e-7);
        assert_near(brier(&scored).unwrap(), error, 1e-7);
    }
}

#[test]
fn the_interval_by_patient_matches_scipy() {
    let standing = standings(3, &trial(4, 3).rows)[2];
    assert_eq!((standing.patients, standing.rows), (24, 48));
    assert_near(standing.auc.unwrap().low, 0.638, 0.008);
    assert_near(standing.auc.unwrap().high, 0.790, 0.008);
    assert_near(standing.corrected_low.unwrap(), 0.623, 0.008);
    assert!(standing.reported);
}

#[test]
fn agreement_matches_scikit_learn_and_statsmodels() {
    let trial = trial(4, 3);
    let confusion = Confusion::new(3, trial.rows.iter().map(|it| (it.truth, it.answer)));
    assert_eq!(
        confusion.0,
        [[36, 15, 14, 31], [13, 35, 12, 36], [7, 6, 15, 20]]
    );
    assert_near(confusion.kappa().unwrap(), 0.328_287_79, 1e-7);
    assert_near(confusion.balanced_accuracy().unwrap(), 0.557_631_26, 1e-7);
    assert_near(confusion.weighted_error(2).unwrap(), 0.607_843_14, 1e-7);
    let by_class = trial.evaluate().sections.remove(1).table.unwrap();
    assert_eq!(by_class.rows[0][1], "36 of 96, 38% (28 to 47)");
    assert!(by_class.rows[0][2].starts_with("124 of 144"));
}

#[test]
fn curves_enclose_their_auc_and_bins_keep_the_mean() {
    let trial = trial(4, 3);
    let points = &series(&trial, "ROC curves")[0].points;
    let strips = points
        .windows(2)
        .map(|it| (it[1][0] - it[0][0]) * (it[1][1] + it[0][1]) / 2.0);
    assert_near(strips.sum::<f32>().into(), 0.7156, 0.005);
    assert_eq!(
        series(&trial, "Precision-recall curves")[0].points.last(),
        Some(&[1.0, 0.4])
    );
    // The two lowest bins of sklearn.calibration.calibration_curve.
    let bins = &series(&trial, "Calibration")[0].points;
    assert_eq!(bins[..2], [[0.047, 0.0], [0.147, 0.059]]);
}

#[test]
fn no_point_is_one_patients() {
    let mut trial = trial(4, 3);
    // Nine patients with many photos each can fill only one group.
    trial.rows.iter_mut().for_each(|it| it.patient %= 9);
    trial
        .rows
        .iter_mut()
        .for_each(|it| it.probabilities.fill(it.patient as f32 / 10.0));
    assert_eq!(series(&trial, "Calibration")[0].points.len(), 1);
    assert_eq!(
        series(&trial, "ROC curves")[0].points,
        [[0.0, 0.0], [1.0, 1.0]]
    );
}

#[test]
fn nine_patients_are_too_few_however_well_they_are_told_apart() {
    let mut rows = trial(99, 3).rows;
    let reported = |rows: &[Prediction]| standings(3, rows)[2].reported;
    rows.retain(|it| it.truth != 2 || it.patient > 950);
    assert!(reported(&rows));
    rows.retain(|it| it.truth != 2 || it.patient > 955);
    assert!(!reported(&rows));
}

#[test]
fn an_absent_class_and_no_rows_get_no_figure_of_merit() {
    let mut trial = trial(4, 3);
    trial.rows.retain(|it| it.truth != 1);
    assert_eq!(trial.evaluate().classes.len(), 2);
    trial.rows.clear();
    assert_eq!(trial.evaluate().classes, []);
}

/// The scores identify the patient and nothing else, which is the hardest case for the rule.
#[test]
fn shuffled_labels_are_seldom_reported() {
    let reports_any = |seed: &u64| {
        let mut random = Random::new(*seed, 0);
        let photos = |patient| {
            let row = Prediction {
                patient,
                site: 0,
                truth: patient % 5,
                probabilities: (0..5).map(|_| random.between(0.0, 0.4)).collect(),
                answer: None,
            };
            vec![row; 1 + patient % 4]
        };
        let rows: Vec<_> = (0..60).flat_map(photos).collect();
        standings(5, &rows).iter().any(|it| it.reported)
    };
    let runs = (0..200).filter(reports_any).count();
    println!("{runs} of 200");
    assert!(runs <= 16, "{runs} of 200");
}
