use super::*;
use crate::signs::tests::{drawn, taught};

fn tested() -> Tested {
    let pack = taught(&drawn(60, 1, 0.35, 1)).unwrap().pack;
    Tested::on_table(Some(&pack), drawn(50, 1, 0.35, 2).as_bytes()).unwrap()
}

#[test]
fn a_pack_keeps_its_skill_on_new_patients_and_loses_it_where_the_signs_differ() {
    assert!(tested().card().classes[1].auc > 0.9);
    let pack = taught(&drawn(60, 1, 0.35, 1)).unwrap().pack;
    let reversed = Tested::on_table(Some(&pack), drawn(50, 1, -0.35, 2).as_bytes()).unwrap();
    let class = reversed.card().classes.remove(1);
    assert!(class.auc < 0.1 && !class.reported);

    let lacking = Tested::on_table(None, drawn(50, 1, 0.35, 2).as_bytes())
        .err()
        .unwrap();
    assert!(lacking.message.contains("Dense infiltrate"), "{lacking}");
}

#[test]
fn a_reader_is_matched_by_the_end_of_a_path() {
    let mut tested = tested();
    tested.outcome.names = (0..100)
        .map(|it| format!("set/{}/{}.JPG", it / 50, it % 50))
        .collect();
    let mut table = "File;Answer\nelsewhere/1.jpg;fungal\n".to_owned();
    for row in 0..60 {
        table += &format!(
            "C:\\{}\\{};{}\n",
            row / 50,
            row % 50,
            ["Unsure", "bacterial"][row % 2]
        );
    }
    let read = |table: &str| tested.reader(&Answers::read(PackRole::Signs, table.as_bytes())?);
    let reader = read(&table).unwrap();
    assert_eq!(reader.outcome.names, tested.outcome.names[..60]);
    let card = tested.compared_with(&reader).unwrap();
    assert!(
        card.summary.contains("60 eyes of 30 patients, A (Fungal"),
        "{}",
        card.summary
    );
    assert!(card.sections[0].table.as_ref().unwrap().rows[1][1].starts_with("15 of 60"));

    for (extra, words) in [
        ("7.jpg;fungal", "several photos"),
        ("0/1;fungal", "two different answers"),
        ("0/2;perhaps", "Line 63: The answer"),
    ] {
        let refusal = read(&(table.clone() + extra)).err().unwrap();
        assert!(refusal.message.contains(words), "{refusal}");
    }
}
