//! `format-1.kspack` holds a three-channel model for drawn eyes. It is never written again: it
//! stands for the packs that users already have.

use kerascreen_screen::RefusalCode;
use kerascreen_screen::card::ClassResult;
use kerascreen_screen::pack::{MAX_PACK_BYTES, Pack, Task};
use kerascreen_screen::photo::LesionModel;

const FORMAT_1: &[u8] = include_bytes!("format-1.kspack");

fn tested() -> Pack {
    let mut pack = Pack::from_bytes(FORMAT_1).unwrap();
    pack.card.classes = vec![ClassResult {
        name: "lesion".into(),
        auc: 0.9,
        reported: true,
    }];
    pack
}

fn assert_refused(bytes: &[u8], advice: &str) {
    let refusal = Pack::from_bytes(bytes).unwrap_err();
    assert_eq!(refusal.code, RefusalCode::BadPack);
    assert!(refusal.message.contains(advice), "{refusal}");
}

#[test]
fn a_format_1_pack_opens_and_survives_a_round_trip() {
    let pack = Pack::from_bytes(FORMAT_1).unwrap();
    assert_eq!(pack.evidence.pack, "drawn-eyes");
    assert_eq!(pack.networks[1].cut.input_size, [224, 224]);
    assert_eq!(Pack::from_bytes(&pack.to_bytes()).unwrap(), pack);
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    for at in 0..FORMAT_1.len() {
        let mut changed = FORMAT_1.to_vec();
        changed[at] ^= 1;
        let advice = if at < 8 {
            "not a KeraScreen pack"
        } else {
            "damaged"
        };
        assert_refused(&FORMAT_1[..at], advice);
        assert_refused(
            &changed,
            if (9..12).contains(&at) {
                "newer version"
            } else {
                advice
            },
        );
    }
}

#[test]
fn an_oversized_pack_is_refused() {
    let mut bytes = FORMAT_1.to_vec();
    bytes.resize(MAX_PACK_BYTES + 1, 0);
    assert_refused(&bytes, "256 MB");
}

#[test]
fn a_pack_refuses_another_backbone() {
    let pack = Pack::from_bytes(FORMAT_1).unwrap();
    assert_eq!(pack.check_backbone(&"0".repeat(64)), Ok(()));
    assert_eq!(
        pack.check_backbone(&"1".repeat(64)).unwrap_err().code,
        RefusalCode::BadPack
    );
}

#[test]
fn parts_that_do_not_fit_are_refused_despite_a_good_checksum() {
    fn model(pack: &mut Pack) -> &mut LesionModel {
        let Task::Lesion(model) = &mut pack.task else {
            panic!("not a lesion pack")
        };
        model
    }
    let changes: [fn(&mut Pack); 12] = [
        |it| it.preprocessing += 1,
        |it| it.backbone_sha256 = None,
        |it| it.networks.truncate(1),
        |it| it.networks[0].cut.input_size = [0, 0],
        |it| it.networks[1].cut.input_size = [1 << 20; 2],
        |it| model(it).reader.side = usize::MAX,
        |it| model(it).reader.head.units[0].weights.push(1.0),
        |it| model(it).locator.head.bias = f32::NAN,
        |it| model(it).locator.known.spread[0] = 0.0,
        |it| model(it).strange_from = f32::NAN,
        |it| model(it).calibration.slope = -1.0,
        |it| model(it).thresholds.not_seen_below = 0.99,
    ];
    for change in changes {
        let mut pack = Pack::from_bytes(FORMAT_1).unwrap();
        change(&mut pack);
        assert_refused(&pack.to_bytes(), "Fit it again");
    }
}

#[test]
fn an_added_pack_cannot_pass_as_the_one_it_copies() {
    let built_in = Pack::from_bytes(FORMAT_1).unwrap();
    let added = Pack::added(&tested().to_bytes(), &built_in).unwrap();
    assert!(added.evidence.pack.starts_with("drawn-eyes@"));
    assert!(added.evidence.line.starts_with("From an added pack"));
    assert!(added.card.summary.starts_with("From an added pack"));

    let mut other = tested();
    other.card.title += " again";
    let other = Pack::added(&other.to_bytes(), &built_in).unwrap();
    assert_ne!(other.evidence.pack, added.evidence.pack);
}

#[test]
fn a_demonstration_or_a_pack_that_failed_its_test_cannot_be_added() {
    let built_in = Pack::from_bytes(FORMAT_1).unwrap();
    let (mut demonstration, mut failed) = (tested(), tested());
    demonstration.demonstration = Some(Vec::new());
    failed.card.classes[0].reported = false;
    for (pack, reason) in [(demonstration, "drawings"), (failed, "its own test")] {
        let refusal = Pack::added(&pack.to_bytes(), &built_in).unwrap_err();
        assert!(refusal.message.contains(reason), "{refusal}");
    }
}

#[test]
fn an_added_pack_must_fit_the_networks_that_are_running() {
    let changes: [fn(&mut Pack); 2] = [
        |it| it.backbone_sha256 = Some("1".repeat(64)),
        |it| it.networks[0].cut.input_size = [96, 96],
    ];
    for change in changes {
        let mut built_in = Pack::from_bytes(FORMAT_1).unwrap();
        change(&mut built_in);
        let refusal = Pack::added(&tested().to_bytes(), &built_in).unwrap_err();
        assert_eq!(refusal.code, RefusalCode::BadPack);
    }
}
