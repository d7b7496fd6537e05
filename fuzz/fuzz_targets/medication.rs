//! Any text is read, into items that can be told apart and doses that can be given.

#![no_main]

use std::collections::BTreeSet;

use kerascreen_screen::medication::{Corrections, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let medication = parse(&String::from_utf8_lossy(bytes), &Corrections::default()).unwrap();
    let mut keys = BTreeSet::new();
    for item in medication.items.iter().chain(&medication.excluded) {
        assert!(keys.insert(&item.key), "two items share a key");
        assert!(
            item.doses_per_day
                .is_none_or(|it| it > 0.0 && it.is_finite())
        );
    }
    assert!(
        medication
            .unrecognised
            .iter()
            .all(|it| !it.trim().is_empty())
    );
});
