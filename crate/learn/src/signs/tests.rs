use kerascreen_screen::RefusalCode;
use kerascreen_screen::pack::Pack;

use super::*;
use crate::random::Random;

const HEADER: &str =
    "Patient,Site,Diagnosis,Feathery margin,Dry texture,Immune ring,Hypopyon,Pigment";

/// Two eyes for each patient. Three signs follow the label, by `strength`, and two are noise.
pub fn drawn(patients: usize, sites: usize, strength: f32, seed: u64) -> String {
    let mut random = Random::new(seed, 0);
    let mut table = format!("{HEADER}\n");
    for patient in 0..patients {
        let (label, lean) = [("Pseudomonas", -strength), ("Fusarium", strength)][patient % 2];
        let signs =
            [lean, lean, -lean, 0.0, 0.0].map(|it| u8::from(random.chance(0.5 + it)).to_string());
        let site = patient / 2 % sites;
        table += &format!("P{patient},S{site},{label},{}\n", signs.join(",")).repeat(2);
    }
    table
}

pub fn taught(table: &str) -> Result<Taught, Refusal> {
    teach(table.as_bytes(), &Choices::default(), &|_| {})
}

fn model(pack: &Pack) -> &SignsModel {
    match &pack.task {
        Task::Signs(model) => model,
        other => panic!("{other:?} is no signs model"),
    }
}

#[test]
fn the_planted_signs_are_picked_and_the_pack_holds_no_id() {
    let pack = taught(&drawn(300, 3, 0.35, 1)).unwrap().pack;
    let weight = |sign| model(&pack).weight(sign).unwrap_or(0.0);
    // Each planted sign has a true weight of 2 ln(0.85 / 0.15), or 3.47.
    assert!((2.3..4.6).contains(&weight(Sign::FeatheryMargin)));
    assert!((-4.6..-2.3).contains(&weight(Sign::ImmuneRing)));
    assert!(weight(Sign::Pigment).abs() + weight(Sign::Hypopyon).abs() < 0.7);
    assert!(
        pack.card
            .classes
            .iter()
            .all(|it| it.reported && it.auc > 0.93)
    );
    assert!(
        pack.evidence.line.contains("600 eyes of 300 patients")
            && pack.evidence.line.contains("sites left out")
    );

    let rivals = pack
        .card
        .sections
        .iter()
        .find(|it| it.heading == "Against other models");
    for row in &rivals.unwrap().table.as_ref().unwrap().rows {
        assert!(row[1].parse::<f64>().unwrap() > 0.92, "{row:?}");
    }
    assert_eq!(Pack::from_bytes(&pack.to_bytes()).unwrap(), pack);
    assert!(!String::from_utf8_lossy(&pack.to_bytes()).contains("P299"));
}

#[test]
fn a_test_folds_labels_reach_no_choice() {
    let table = drawn(90, 3, 0.3, 2);
    let swapped =
        (table.replace("S0,Fusarium", "S0,Staph")).replace("S0,Pseudomonas", "S0,Candida");
    let [before, after] = [table, swapped].map(|it| taught(&it).unwrap().outcome.trial.rows);
    for (before, after) in before.iter().zip(&after) {
        let is_same =
            (&before.probabilities, before.answer) == (&after.probabilities, after.answer);
        assert_eq!(is_same, before.site == 0);
    }
}

/// Both eyes of a patient are alike, so a split by eye would pass.
#[test]
fn signs_that_only_identify_the_patient_seldom_pass() {
    let passes = |seed: &u64| {
        taught(&drawn(30, 1, 0.0, *seed))
            .unwrap()
            .pack
            .check_tested()
            .is_ok()
    };
    assert!((0..20).filter(passes).count() <= 3);
}

#[test]
fn a_table_as_people_keep_it_gives_the_same_model() {
    let clean = drawn(40, 1, 0.3, 3);
    let messy = (clean
        .replace(",1", ";Yes")
        .replace(",0", "; no")
        .replace(',', ";"))
    .replace("Hypopyon", "HYPOPYON (y/n)")
    .replace('\n', "\r\n");
    let extra = "X;S0;No growth;1;1;1;1;1\r\nY;S0;fungal;;1;1;1;1\r\n";
    let messy = taught(&format!("\u{feff}Ulcers 2026\r\n\r\n{messy}{extra}"))
        .unwrap()
        .pack;
    assert_eq!(messy.task, taught(&clean).unwrap().pack.task);
    assert_eq!(messy.card.sections[0].table.as_ref().unwrap().rows.len(), 2);
}

#[test]
fn bad_tables_are_refused_with_the_cause() {
    let table = drawn(40, 1, 0.3, 3);
    let cases = [
        (
            drawn(18, 1, 0.3, 3),
            RefusalCode::TooLittleData,
            "9 fungal patients. It needs 10",
        ),
        (
            table.clone() + "X,S0,maybe,1,1,1,1,1",
            RefusalCode::BadInput,
            "Line 82: The label \"maybe\"",
        ),
        (
            table.clone() + "X,S0,FK,1,2,1,1,1",
            RefusalCode::BadInput,
            "\"Dry texture\" is \"2\"",
        ),
        (table.replace(",0", ","), RefusalCode::BadInput, "write 0"),
        (
            table.replace("Pigment", "hypopyon"),
            RefusalCode::BadInput,
            "Two columns",
        ),
        (
            table.replace("Diagnosis", "Notes"),
            RefusalCode::BadInput,
            "label column",
        ),
    ];
    for (table, code, words) in cases {
        let refusal = taught(&table).err().unwrap();
        assert!(
            refusal.code == code && refusal.message.contains(words),
            "{refusal}"
        );
    }
}
