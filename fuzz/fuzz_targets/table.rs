//! Any table is refused, or gives each row a sound answer, for the Corvis ST and for Teach.

#![no_main]

use std::sync::LazyLock;

use kerascreen_formats::table::is_plain;
use kerascreen_learn::teach::{Choices, Lesson, PhotoTask};
use kerascreen_rare::plain_table;
use kerascreen_screen::corvis::Models;
use kerascreen_screen::pack::Pack;

static MODELS: LazyLock<Models> = LazyLock::new(|| {
    let paper = include_bytes!("../../models/keratoconus/keratoconus.kspack");
    let extended = include_bytes!("../../models/keratoconus/keratoconus-extended.kspack");
    let pack = |bytes| Pack::from_bytes(bytes).unwrap();
    Models::new(&pack(paper), &pack(extended)).unwrap()
});

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(table) = plain_table(file.to_vec()) else {
        return;
    };
    assert!(is_plain(&table));
    let rows = MODELS.classify_table(&table).unwrap_or_default();
    assert!(rows.is_sorted_by_key(|it| it.line));
    for finding in rows.iter().flat_map(|it| &it.outcome) {
        assert!((0.0..=1.0).contains(&finding.probability));
    }

    // The same lines serve as the paths of a folder, with and without the table in it.
    let lines = String::from_utf8_lossy(&table).into_owned();
    let cells = lines
        .lines()
        .take(40)
        .filter_map(|it| it.split([',', ';', '\t']).next());
    let paths: Vec<String> = ["labels.csv"]
        .into_iter()
        .chain(cells)
        .map(String::from)
        .collect();
    for tables in [&[(0, table)][..], &[]] {
        if let Ok(lesson) = Lesson::new(PhotoTask::Cause, paths.clone(), tables) {
            assert!(
                lesson
                    .unread()
                    .iter()
                    .all(|it| (1..paths.len()).contains(it))
            );
            let _ = lesson.review(&Choices::default());
        }
    }
});
