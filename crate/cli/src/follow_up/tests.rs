//! The follow-up recipe on drawn eyes, with the real backbone and the real BERT.

use std::sync::LazyLock;

use clap::Parser;
use kerascreen_learn::drawn::cause::SIDE;
use kerascreen_learn::drawn::follow_up::{self as drawn, Case, Signal};
use kerascreen_learn::random::Random;
use kerascreen_learn::teach::{Choices, Encoder, Taught};
use kerascreen_learn::testing::Tested;
use kerascreen_screen::follow_up::model::FollowUpCause;
use kerascreen_screen::medication;
use kerascreen_screen::pack::{Pack, sha256_hex};
use kerascreen_screen::photo::sample::Sample;
use kerascreen_screen::photo::{Ellipse, HeatMap, Reading, centres};

use super::*;
use crate::backbone::Networks;

const PATIENTS: u32 = 48;

#[derive(Parser)]
struct Built {
    #[command(flatten)]
    weights: BackboneFile,
}

struct School {
    weights: BackboneFile,
    gate: Arc<Pack>,
    networks: Networks,
    cases: Vec<Case>,
    samples: Vec<Result<Sample, Refusal>>,
}

static SCHOOL: LazyLock<School> = LazyLock::new(|| {
    let Built { weights } = Built::parse_from([""]);
    let gate = Arc::new(files::read_pack(None).unwrap());
    let (networks, cases) = (weights.load_for(&gate).unwrap(), drawn::set(PATIENTS));
    let samples = drawn::samples(&cases, &gate, &|index, input| networks.run(index, input));
    School {
        weights,
        gate,
        networks,
        cases,
        samples,
    }
});

fn bert() -> Encoder {
    encoder(SCHOOL.weights.encoder().unwrap()).unwrap()
}

fn teach(is_fungal: impl Fn(Case) -> bool) -> Taught {
    let lesson = drawn::lesson(&SCHOOL.cases, &SCHOOL.samples, is_fungal, bert()).unwrap();
    let taught = lesson
        .fit(&Choices::default(), &SCHOOL.gate, &|_| ())
        .unwrap();
    let pack = Pack::from_bytes(&taught.pack.to_bytes()).unwrap();
    Taught { pack, ..taught }
}

/// The card's AUC for one photo, two photos, text only, days only and everything.
fn aucs(pack: &Pack) -> [f32; 5] {
    let section = pack
        .card
        .sections
        .iter()
        .find(|it| it.heading == "What each input gives");
    let rows = &section.unwrap().table.as_ref().unwrap().rows;
    println!("{rows:?}");
    std::array::from_fn(|row| rows[row][2][..4].parse().unwrap())
}

/// With the lesion's place in its crop.
type Visit = (Reading, Ellipse);

/// Patients that no pack has seen.
static NEW_PATIENTS: LazyLock<Vec<(Case, [Visit; 2])>> = LazyLock::new(|| {
    let visit = |case: Case, visit: usize| {
        let shot = case.draw(visit, SIDE);
        let run = |index, input: &[f32]| SCHOOL.networks.run(index, input);
        let reading = photo::read(&SCHOOL.gate, shot.picture, run).unwrap();
        let lesion = shot.lesion.unwrap().relative_to(reading.crop.window);
        (reading, lesion)
    };
    let cases = drawn::set(PATIENTS + 16)
        .into_iter()
        .skip(PATIENTS as usize);
    cases
        .map(|case| (case, [visit(case, 0), visit(case, 1)]))
        .collect()
});

/// Checks every new patient's verdict. Returns how many have their hottest cell on the lesion, at
/// its larger extent, and the mean heat of those cells.
fn try_on_new_patients(pack: &Pack, signal: Signal) -> (usize, f32) {
    let (encode, mut on_lesion, mut heat) = (bert(), 0, 0.0);
    for (case, visits) in NEW_PATIENTS.iter() {
        let medication = medication::parse(&case.medication(), &Default::default()).unwrap();
        let photos = visits.each_ref().map(|it| (&it.0, &[][..]));
        let found = model::assess(pack, photos, &medication.normalised, &*encode);
        let FollowUpCause {
            cause,
            visit_heat_maps,
        } = found.unwrap().unwrap();
        assert_eq!(
            cause.verdict,
            model::CLASSES[usize::from(case.shows(signal))]
        );

        let peaks = visit_heat_maps
            .unwrap()
            .map(|HeatMap { width, values, .. }| {
                let cells = values.into_iter().zip(centres(width));
                cells.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
            });
        let is_inside = |at| visits.iter().any(|it| it.1.distance(at) < 1.0);
        on_lesion += usize::from(peaks.iter().all(|it| is_inside(it.1)));
        heat += peaks[0].0 / NEW_PATIENTS.len() as f32;
    }
    println!("{signal:?}: {on_lesion} of 16 peak on the lesion, at a mean heat of {heat}");
    (on_lesion, heat)
}

#[test]
fn the_built_encoder_is_the_one_that_packs_name() {
    let onnx = Built::parse_from([""]).weights.encoder().unwrap();
    assert_eq!(sha256_hex(&onnx), model::ENCODER_SHA256);
}

#[test]
#[ignore = "scripts/soak runs it"]
fn a_signal_in_the_lesion_is_found_and_shown_there() {
    let pack = teach(|case| case.shows(Signal::Lesion)).pack;
    let [one, _, text, days, everything] = aucs(&pack);
    assert!(everything > 0.95 && one > 0.95 && text.max(days) < 0.7);
    let (on_lesion, heat) = try_on_new_patients(&pack, Signal::Lesion);
    assert!(on_lesion == 16 && heat > 0.8);
}

#[test]
#[ignore = "scripts/soak runs it"]
fn a_signal_in_the_change_needs_the_second_photo() {
    let pack = teach(|case| case.shows(Signal::Change)).pack;
    let [one, two, _, _, everything] = aucs(&pack);
    assert!(everything > 0.95 && two > 0.95 && one < 0.7);
    let (on_lesion, heat) = try_on_new_patients(&pack, Signal::Change);
    assert!(on_lesion >= 14 && heat > 0.8);
}

#[test]
#[ignore = "scripts/soak runs it"]
fn a_signal_in_the_text_is_found_and_credited_to_the_text() {
    let pack = teach(|case| case.shows(Signal::Text)).pack;
    let [_, two, text, _, everything] = aucs(&pack);
    assert!(everything > 0.95 && text > 0.95 && two < 0.7);
    assert!(try_on_new_patients(&pack, Signal::Text).1 < 0.5);

    // Tested on the opposite labels, it must be wrong.
    let lesson = drawn::lesson(
        &SCHOOL.cases,
        &SCHOOL.samples,
        |it| !it.shows(Signal::Text),
        bert(),
    );
    let (lesson, choices) = (lesson.unwrap(), Choices::default());
    let tested = Tested::on_photos(&pack, &SCHOOL.gate, &lesson, &choices, &Default::default());
    assert!(tested.unwrap().card().classes[1].auc < 0.05);
}

/// Each drawn patient has their own iris, skin and lesion at both visits, so labels dealt at
/// random are a signal that only identifies the patient.
#[test]
#[ignore = "scripts/soak runs it"]
fn shuffled_labels_seldom_report_a_class() {
    let reports = |&seed: &u64| {
        let mut labels: Vec<bool> = (0..PATIENTS).map(|it| it % 2 == 0).collect();
        Random::new(seed, 0).shuffle(&mut labels);
        let pack = teach(|case| labels[case.patient as usize]).pack;
        let reports = pack.card.classes.iter().any(|it| it.reported);
        assert!(reports || pack.check_tested().is_err());
        reports
    };
    let reporting = (0..20).filter(reports).count();
    println!("{reporting} of 20 runs reported a class");
    assert!(reporting <= 3);
}
