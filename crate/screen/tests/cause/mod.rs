//! What a cause pack may and may not say.

use std::sync::Arc;

use kerascreen_screen::RefusalCode;
use kerascreen_screen::card::ClassResult;
use kerascreen_screen::cause::{self, CAUSES, Cause, CauseModel, CropHead, Doubt, Source, combine};
use kerascreen_screen::model::{KnownInputs, LinearHead};
use kerascreen_screen::pack::{Pack, Task, picture_id};
use kerascreen_screen::photo::{CROP_NETWORK, Reading, read};
use kerascreen_screen::{Refusal, photo};

use super::drawn::{circle, colour_shares, eye};
use super::{cornea, ulcer};

fn lesion_pack() -> Pack {
    Pack::from_bytes(include_bytes!("../format-1.kspack")).unwrap()
}

/// Calls anything grey fungal.
fn pack(unreported: &[&str]) -> Pack {
    let mut pack = lesion_pack();
    pack.networks = vec![pack.networks[CROP_NETWORK].clone()];
    pack.classes = CAUSES.map(String::from).into();
    pack.card.classes = (CAUSES.iter())
        .map(|name| ClassResult {
            name: (*name).into(),
            auc: 0.9,
            reported: !unreported.contains(name),
        })
        .collect();
    let mut weights = vec![vec![0.0; 3]; 5];
    weights[1][1] = 200.0;
    pack.task = Task::Cause(CauseModel {
        source: Source::Crop(CropHead {
            head: LinearHead {
                weights,
                biases: vec![0.0; 5],
            },
            known: KnownInputs {
                mean: vec![1.0, 0.2, 0.0],
                spread: vec![1.0; 3],
                directions: Vec::new(),
            },
            strange_from: 1.0,
        }),
        unsure_below: 0.6,
    });
    Pack::from_bytes(&pack.to_bytes()).unwrap()
}

fn reading(picture: kerascreen_formats::Picture) -> Reading {
    read(&Arc::new(lesion_pack()), picture, |_, input| {
        Ok::<_, Refusal>(colour_shares(input))
    })
    .unwrap()
}

fn finding(unreported: &[&str], probabilities: [f32; 5]) -> Cause {
    Cause::new(&pack(unreported), &probabilities, 0.6).unwrap()
}

#[test]
fn the_winning_class_is_hottest_on_the_lesion_wherever_it_lies() {
    for [x, y] in [[0.58, 0.45], [0.33, 0.66]] {
        let lesion = circle(x, y, 0.06);
        let cause = cause::assess(&pack(&[]), &reading(eye(cornea(), Some(lesion)))).unwrap();
        assert_eq!(cause.verdict, "fungal");
        let map = &cause.heat_maps["fungal"];
        let cells = photo::centres(map.width).zip(&map.values);
        let (peak, _) = cells.max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
        assert!(lesion.relative_to(map.region).distance(peak) < 1.0);
    }
}

#[test]
fn infectious_is_the_sum_of_the_four_infections() {
    let cause = finding(&[], [0.3, 0.2, 0.1, 0.05, 0.35]);
    let infection = cause.infection.unwrap();
    assert!((infection.infectious - 0.65).abs() < 1e-6);
    assert_eq!(infection.non_infectious, 0.35);
    assert_eq!(cause.doubt, Some(Doubt::BelowThreshold));
}

#[test]
fn an_unreported_class_has_no_number_and_lends_none_to_the_others() {
    let cause = finding(&["amebic"], [0.15, 0.02, 0.02, 0.8, 0.01]);
    assert_eq!((&*cause.verdict, cause.probabilities.len()), ("unsure", 4));
    assert_eq!(cause.cannot_see, ["amebic"]);
}

#[test]
fn bacterial_is_never_said_by_a_pack_that_cannot_see_fungus() {
    let sure = [0.96, 0.01, 0.01, 0.01, 0.01];
    assert_eq!(finding(&[], sure).verdict, "bacterial");
    let blind = finding(&["fungal"], sure);
    assert_eq!(blind.verdict, "unsure");
    let combined = combine(&[blind.clone(), blind]).unwrap();
    assert_eq!(combined.doubt, Some(Doubt::FungalUnseen));
}

#[test]
fn photos_are_averaged_unless_they_contradict_each_other() {
    let bacterial = |it: f32| finding(&[], [it, 1.0 - it, 0.0, 0.0, 0.0]);
    let strange = bacterial(0.0).unfamiliar();
    let agreed = combine(&[strange.clone(), bacterial(0.9), bacterial(0.5)]).unwrap();
    assert_eq!(agreed.verdict, "bacterial");
    assert!((agreed.probabilities["bacterial"] - 0.7).abs() < 1e-6);

    let split = combine(&[bacterial(0.99), bacterial(0.99), bacterial(0.3)]).unwrap();
    assert_eq!(split.doubt, Some(Doubt::PhotosDisagree));
    assert_eq!(combine(&[strange]).unwrap().doubt, Some(Doubt::Unfamiliar));
    assert!(combine(&[]).is_err());
}

#[test]
fn an_unfamiliar_photo_gets_no_numbers() {
    let cause = cause::assess_pooled(&pack(&[]), &[1.0, 0.04, 9.0]).unwrap();
    assert_eq!(cause.doubt, Some(Doubt::Unfamiliar));
    assert!(cause.probabilities.is_empty());
}

#[test]
fn a_demonstration_reads_only_its_own_pictures() {
    let mut pack = pack(&[]);
    pack.demonstration = Some(vec![picture_id(&ulcer())]);
    let own = cause::assess(&pack, &reading(ulcer())).unwrap();
    assert!(own.demonstration);
    let other = cause::assess(&pack, &reading(eye(cornea(), None)));
    assert_eq!(other.unwrap_err().code, RefusalCode::BadInput);
}

#[test]
fn a_pack_of_other_features_is_refused() {
    let mut pack = pack(&[]);
    pack.networks[0].cut.outputs = vec!["elsewhere".into()];
    let refusal = cause::assess(&pack, &reading(ulcer())).unwrap_err();
    assert_eq!(refusal.code, RefusalCode::BadPack);
}
