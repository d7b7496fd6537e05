use kerascreen_formats::Picture;
use kerascreen_screen::follow_up::{Fingerprint, Measure, MismatchKind};
use kerascreen_screen::medication::MAX_TEXT_BYTES;
use kerascreen_screen::severity::SeverityVerdict;
use kerascreen_screen::summary::{CaseSummary, PromptKind, Urgency, card, summarize};
use serde_json::{Value, json};

use PromptKind::*;
use Urgency::{Alert, Caution, Note};

fn summary(case: &Value) -> CaseSummary {
    summarize(&serde_json::from_value(case.clone()).unwrap()).unwrap()
}

fn check(kind: PromptKind, cases: &[(Value, Option<Urgency>)]) {
    for (case, expected) in cases {
        let prompts = summary(case).prompts;
        assert!(prompts.iter().all(|prompt| !prompt.source.is_empty()));
        let found = prompts.iter().find(|prompt| prompt.kind == kind);
        assert_eq!(found.map(|prompt| prompt.urgency), *expected, "{case}");
    }
}

#[test]
fn each_criterion_alone_is_sight_threatening() {
    let mild = json!({ "cells": false, "infiltrateMm": 1.9, "adjacentLesions": false, "nearCentre": false });
    assert_eq!(summary(&mild).severity.verdict, SeverityVerdict::NotMet);
    for (field, value, reason) in [
        ("cells", json!(true), "cells"),
        ("hypopyonMm", json!("0,5"), "hypopyon"),
        ("signs", json!({ "hypopyon": true }), "hypopyon"),
        ("infiltrateMm", json!(2), "2 mm"),
        ("secondInfiltrateMm", json!("1 x 3"), "3 mm"),
        ("adjacentLesions", json!(true), "adjacent"),
        ("signs", json!({ "satelliteLesions": true }), "satellite"),
        ("nearCentre", json!(true), "centre"),
    ] {
        let mut case = mild.clone();
        case[field] = value;
        let severity = summary(&case).severity;
        assert!(
            matches!(&severity.reasons[..], [only] if only.contains(reason)),
            "{case}"
        );
        check(SightThreatening, &[(case, Some(Alert))]);
    }
}

#[test]
fn an_unassessed_or_unreadable_criterion_is_not_taken_as_absent() {
    let case = json!({ "cells": false, "infiltrateMm": "25", "adjacentLesions": false, "nearCentre": false });
    let found = summary(&case);
    assert_eq!(found.severity.verdict, SeverityVerdict::Incomplete);
    assert_eq!(found.problems[0].field, "infiltrateMm");
    check(UnreadEntry, &[(case, Some(Caution))]);
}

#[test]
fn same_day_signs_come_before_everything() {
    for sign in [
        "thinning",
        "scleralSpread",
        "intraocularSpread",
        "onlyEye",
        "child",
        "graft",
    ] {
        let case = json!({ "sameDaySigns": [sign], "cells": true, "medication": "Maxidex", "smear": "fungi" });
        assert_eq!(summary(&case).prompts[0].kind, SameDay, "{sign}");
    }
}

#[test]
fn any_steroid_is_raised_whatever_the_scores() {
    let low = json!({ "neovascularization": true, "featheryMargin": false, "dryTexture": false });
    check(
        Steroid,
        &[
            (
                json!({ "medication": "典必殊 qid", "signs": low }),
                Some(Alert),
            ),
            (json!({ "medication": "stop Pred Forte" }), Some(Alert)),
            (
                json!({ "medication": "Tab Wysolone 20 mg", "smear": "negative", "culture": "pending" }),
                Some(Alert),
            ),
            (json!({ "earlierSteroid": true }), Some(Alert)),
            (
                json!({ "medication": "FML qid", "smear": "bacteria", "culture": "fungi" }),
                Some(Alert),
            ),
            (
                json!({ "medication": "FML qid", "culture": "bacteria" }),
                Some(Caution),
            ),
            (
                json!({ "medication": "no steroids, ofloxacin hourly" }),
                None,
            ),
        ],
    );
}

#[test]
fn unread_text_leaves_a_steroid_not_ruled_out() {
    check(
        SteroidNotRuledOut,
        &[
            (
                json!({ "medication": "ofloxacin hourly, Zorblax qid", "earlierSteroid": false }),
                Some(Caution),
            ),
            (
                json!({ "medication": "allergic to neomycin, Maxidex" }),
                Some(Caution),
            ),
            (
                json!({ "medication": "x".repeat(MAX_TEXT_BYTES + 1), "earlierSteroid": false }),
                Some(Caution),
            ),
            (json!({}), Some(Note)),
            (json!({ "medication": "ofloxacin hourly" }), None),
        ],
    );
}

#[test]
fn only_a_topical_anaesthetic_is_raised() {
    check(
        Anaesthetic,
        &[
            (json!({ "medication": "proparacaine prn" }), Some(Alert)),
            (json!({ "medication": "Inj. lignocaine 2%" }), None),
        ],
    );
}

#[test]
fn specific_signs_with_no_antifungal_for_this_eye_are_raised() {
    let feathery = json!({ "featheryMargin": true, "neovascularization": false });
    let treated = |text| json!({ "eye": "right", "signs": feathery, "medication": text });
    check(
        NoAntifungal,
        &[
            (treated("moxifloxacin hourly"), Some(Alert)),
            (treated("natamycin stopped"), Some(Alert)),
            (treated("natamycin hourly LE"), Some(Alert)),
            (
                treated("clotrimazole cream, lansoprazole, co-trimoxazole"),
                Some(Alert),
            ),
            (treated("natamycin hourly RE"), None),
            (
                json!({ "signs": { "denseInfiltrate": true, "neovascularization": false } }),
                None,
            ),
        ],
    );
    check(
        FungusNotExcluded,
        &[
            (
                json!({ "signs": { "featheryMargin": true, "neovascularization": true } }),
                Some(Caution),
            ),
            (
                json!({ "signs": { "endothelialPlaque": true } }),
                Some(Caution),
            ),
        ],
    );
}

#[test]
fn no_improvement_needs_the_clinicians_word_and_48_hours() {
    let after = |days, response| json!({ "medication": "ofloxacin hourly", "daysTreated": days, "response": response });
    let dated = json!({ "medication": "ofloxacin", "response": "unchanged", "firstDate": "2028-02-28", "secondDate": "2028-03-01" });
    check(
        NoImprovement,
        &[
            (after("2", "unchanged"), Some(Alert)),
            (dated, Some(Alert)),
            (after("", "unchanged"), Some(Caution)),
            (after("1", "worse"), Some(Caution)),
            (after("1", "unchanged"), None),
            (after("5", "improving"), None),
            (
                json!({ "medication": "ofloxacin", "daysTreated": 5, "infiltrateMm": 1, "secondInfiltrateMm": 4 }),
                None,
            ),
        ],
    );
}

#[test]
fn lenses_with_water_are_an_alert() {
    check(
        LensAndWater,
        &[
            (
                json!({ "contactLenses": true, "waterExposure": true }),
                Some(Alert),
            ),
            (json!({ "contactLenses": true }), Some(Note)),
            (
                json!({ "contactLenses": false, "waterExposure": false }),
                None,
            ),
        ],
    );
}

#[test]
fn a_laboratory_result_is_set_against_the_treatment() {
    check(
        Laboratory,
        &[
            (
                json!({ "smear": "acanthamoeba", "medication": "ofloxacin" }),
                Some(Alert),
            ),
            (
                json!({ "smear": "acanthamoeba", "medication": "PHMB" }),
                Some(Caution),
            ),
            (json!({ "smear": "negative" }), None),
        ],
    );
}

#[test]
fn findings_that_disagree_are_raised() {
    let low = json!({ "neovascularization": true, "featheryMargin": false, "dryTexture": false });
    let disagreeing = [
        json!({ "smear": "fungi", "signs": low }),
        json!({ "culture": "bacteria", "signs": { "dryTexture": true, "neovascularization": false } }),
        json!({ "smear": "fungi", "culture": "bacteria" }),
        json!({ "photo": "not-seen", "infiltrateMm": 1 }),
        json!({ "signs": { "hypopyon": false }, "hypopyonMm": 1 }),
        json!({ "signs": { "hypopyon": true }, "cells": false }),
        json!({ "response": "improving", "infiltrateMm": 2, "secondInfiltrateMm": 3 }),
        json!({ "eye": "left", "medication": "ofloxacin hourly RE" }),
    ];
    check(Disagreement, &disagreeing.map(|case| (case, Some(Caution))));
    check(
        Disagreement,
        &[(
            json!({ "photo": "seen", "smear": "bacteria", "culture": "bacteriaAndFungi" }),
            None,
        )],
    );
}

#[test]
fn visits_are_compared_only_when_they_can_be() {
    let mut case = json!({
        "eye": "right", "firstDate": "2026-12-30", "secondDate": "2027-01-02", "infiltrateMm": 3.1,
        "secondInfiltrateMm": "2,8", "defectMm": 2, "medication": "natamycin hourly RE, stop ofloxacin",
    });
    let found = summary(&case).follow_up;
    assert_eq!(found.days, Some(3.0));
    let changes: Vec<_> = found
        .changes
        .iter()
        .map(|it| (it.of, it.change_mm))
        .collect();
    assert_eq!(changes, [(Measure::Infiltrate, -0.3)]);
    let coverage: Vec<_> = found.coverage.iter().map(|it| it.by.join(" ")).collect();
    assert_eq!(coverage, ["", "natamycin", "", ""]);

    for (field, value, kind) in [
        ("secondDate", "2026-12-29", MismatchKind::ReversedDates),
        ("secondEye", "left", MismatchKind::DifferentEyes),
    ] {
        let before = std::mem::replace(&mut case[field], value.into());
        let found = summary(&case).follow_up;
        assert_eq!(
            (found.mismatches[0].kind, found.days, found.changes.len()),
            (kind, None, 0)
        );
        case[field] = before;
    }
}

#[test]
fn a_photo_is_known_again_at_another_size_but_not_when_moved() {
    let ripples = |shift: usize| {
        let shade =
            |at: usize| (128.0 + 100.0 * ((at / 3 % 640 + shift) as f32 / 30.0).sin()) as u8;
        Picture::from_rgb(640, 480, (0..640 * 480 * 3).map(shade).collect()).unwrap()
    };
    let original = Fingerprint::of(&ripples(0));
    assert!(original.matches(&Fingerprint::of(&ripples(0).resized(300, 225))));
    assert!(!original.matches(&Fingerprint::of(&ripples(4))));
}

#[test]
fn every_finding_has_its_card() {
    let found = summary(&json!({}));
    for evidence in [
        found.signs.evidence,
        found.severity.evidence,
        found.medication.evidence,
    ] {
        assert!(card(&evidence.pack).is_some(), "{}", evidence.pack);
    }
}

fn cause(verdict: &str) -> Value {
    json!({
        "verdict": verdict, "probabilities": {}, "cannotSee": [], "unsureBelow": 0.5,
        "heatMaps": {}, "demonstration": false,
        "evidence": { "pack": "clinic", "version": "1", "line": "" },
    })
}

/// `entries`, for an eye with active keratitis whose photo favours `verdict`.
fn favouring(verdict: &str, mut entries: Value) -> Value {
    entries["activeKeratitis"] = json!(true);
    entries["photoCause"] = cause(verdict);
    entries
}

fn cause_disagreements(case: &Value) -> Vec<String> {
    let prompts = summary(case).prompts.into_iter();
    let disagreements = prompts.filter(|it| it.kind == CauseDisagreement);
    disagreements.map(|it| it.title).collect()
}

#[test]
fn a_cause_is_set_against_each_other_finding() {
    let feathery = json!({ "featheryMargin": true, "neovascularization": false });
    let quiet = json!({ "neovascularization": true, "featheryMargin": false, "dryTexture": false });
    for (entries, agreeing, disagreeing, title) in [
        (
            json!({ "culture": "herpes" }),
            "viral",
            "fungal",
            "laboratory",
        ),
        (
            json!({ "smear": "bacteriaAndFungi" }),
            "fungal",
            "non-infectious",
            "laboratory",
        ),
        (json!({ "signs": feathery }), "fungal", "bacterial", "signs"),
        (json!({ "signs": quiet }), "bacterial", "fungal", "signs"),
        (
            json!({ "impression": "amebic" }),
            "amebic",
            "viral",
            "impression",
        ),
        (
            json!({ "medication": "moxifloxacin q1h" }),
            "bacterial",
            "fungal",
            "treatment",
        ),
        (
            json!({ "exclusionsConfirmed": true, "followUpCause": cause("fungal") }),
            "fungal",
            "bacterial",
            "two cause models",
        ),
    ] {
        for verdict in [agreeing, "unsure"] {
            let case = favouring(verdict, entries.clone());
            assert!(cause_disagreements(&case).is_empty(), "{case}");
        }
        let found = cause_disagreements(&favouring(disagreeing, entries));
        assert!(
            matches!(&found[..], [only] if only.contains(title)),
            "{title}: {found:?}"
        );
    }
}

#[test]
fn a_model_never_argues_for_treatment_against_the_laboratory() {
    let entries = json!({ "culture": "fungi", "medication": "natamycin", "impression": "fungal" });
    assert_eq!(
        cause_disagreements(&favouring("bacterial", entries)),
        ["The laboratory outranks the model"]
    );
}

#[test]
fn a_viral_or_sterile_answer_is_no_licence_for_a_steroid() {
    let on_steroid = json!({ "medication": "Maxidex qid" });
    check(
        NoSteroidLicence,
        &[
            (favouring("viral", json!({})), Some(Caution)),
            (favouring("other", json!({})), Some(Caution)),
            (favouring("non-infectious", on_steroid.clone()), Some(Alert)),
            (favouring("fungal", json!({})), None),
        ],
    );
    check(Steroid, &[(favouring("viral", on_steroid), Some(Alert))]);
}

#[test]
fn an_unconfirmed_or_demonstration_cause_stays_out_of_the_summary() {
    let entries = json!({ "impression": "fungal" });
    let counted = favouring("viral", entries.clone());
    assert_ne!(summary(&counted), summary(&entries));

    let (mut unconfirmed, mut demonstration) = (counted.clone(), counted);
    unconfirmed["activeKeratitis"] = json!(false);
    unconfirmed["followUpCause"] = cause("bacterial");
    demonstration["photoCause"]["demonstration"] = json!(true);
    for case in [unconfirmed, demonstration] {
        assert_eq!(summary(&case), summary(&entries));
    }
}

#[test]
fn entries_that_contradict_the_two_visit_exclusions_are_pointed_out() {
    for (field, value, applies) in [
        ("culture", json!("fungi"), true),
        ("culture", json!("bacteriaAndFungi"), false),
        ("smear", json!("acanthamoeba"), false),
        ("impression", json!("viral"), false),
        ("sameDaySigns", json!(["thinning"]), false),
    ] {
        let case =
            json!({ "exclusionsConfirmed": true, "followUpCause": cause("unsure"), field: value });
        assert_eq!(cause_disagreements(&case).is_empty(), applies, "{case}");
    }
}
