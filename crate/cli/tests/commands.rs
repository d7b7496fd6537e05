//! The commands as a user runs them. They need the backbone that the build writes.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

mod common;
use common::kerascreen;

#[test]
fn the_committed_card_is_the_one_in_the_built_in_pack() {
    let (status, card, _) = kerascreen(&["pack", "card"]);
    assert_eq!(
        (status, card.as_str()),
        (0, include_str!("../../../models/lesion/card.md"))
    );
}

#[test]
fn bad_files_do_not_stop_a_batch() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bad-files");
    fs::create_dir_all(folder.join("inner")).unwrap();
    fs::write(folder.join(".hidden"), "").unwrap();
    fs::write(folder.join("a.jpg"), b"\xff\xd8\xff\xe0\0\x10JFIF").unwrap();
    fs::write(folder.join("inner/b.txt"), "notes").unwrap();

    let (status, lines, errors) =
        kerascreen(&["analyze", "--json", "missing.jpg", folder.to_str().unwrap()]);
    let code = |line| serde_json::from_str::<Value>(line).unwrap()["refusal"]["code"].clone();
    let codes: Vec<Value> = lines.lines().map(code).collect();
    assert_eq!(
        codes,
        ["bad-input", "corrupt-file", "unsupported-format"],
        "{errors}"
    );
    assert_eq!(status, 1);
}

#[test]
fn a_wrong_argument_says_what_to_do() {
    let cases: [(&[&str], &str); 4] = [
        (
            &["analyze", "a.jpg", "--pack", "Cargo.toml"],
            "Choose a .kspack file",
        ),
        (
            &["analyze", "a.jpg", "--backbone", "missing.onnx"],
            "name it with --backbone",
        ),
        (
            &["analyze", "a.jpg", "--backbone", "Cargo.toml"],
            "another backbone",
        ),
        (
            &["pack", "lesion", "--data", "crate"],
            "has no photos/ folder",
        ),
    ];
    for (arguments, advice) in cases {
        let (status, _, errors) = kerascreen(arguments);
        assert!(status == 2 && errors.contains(advice), "{errors}");
    }
}

#[test]
fn away_from_the_checkout_the_weights_come_from_a_fetch_or_a_folder() {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-user");
    let _ = fs::remove_dir_all(&home);
    let (status, paths, errors) = kerascreen(&["fetch"]);
    assert_eq!(status, 0, "{errors}");
    let on_hub = [
        "timm/densenet121.tv_in1k/resolve/main/model.safetensors",
        "google/bert_uncased_L-2_H-128_A-2/resolve/main/model.safetensors",
        "google/bert_uncased_L-2_H-128_A-2/resolve/main/vocab.txt",
    ]
    .map(|path| home.join("hub").join(path));
    for (fetched, copy) in paths.lines().zip(&on_hub) {
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(fetched, copy).unwrap();
    }
    // The networks load, and are checked against the pack, before any file is read.
    let expect = |arguments: &str, status: i32, advice: &str| {
        let output = Command::new(env!("CARGO_BIN_EXE_kerascreen"))
            .args(arguments.split(' '))
            .current_dir(&home)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", &home)
            .env("HF_ENDPOINT", format!("file://{}/hub", home.display()))
            .output()
            .unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(status) && errors.contains(advice),
            "{arguments}: {errors}"
        );
    };
    expect("analyze missing.jpg", 2, "Run `kerascreen fetch`");
    expect("fetch --weights stick", 0, "Downloading");
    expect("analyze missing.jpg --weights stick", 1, "");
    expect("fetch", 0, "Downloading");
    expect("analyze missing.jpg", 1, "");

    fs::write(&on_hub[0], "another file").unwrap();
    expect("fetch --weights other", 2, "not the file");
    assert!(!home.join("other/model.safetensors").exists());
}

#[test]
fn a_table_teaches_a_pack_that_is_then_compared_and_used() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("table-lesson");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let path = |name: &str| folder.join(name).to_str().unwrap().to_owned();
    let (table, pack, results) = (path("eyes.csv"), path("own.kspack"), path("results"));
    // Here the diseased eyes are the thick ones, so the built-in pack must lose.
    let eye = |index: usize| {
        let (label, thickness) = [("normal", 450), ("keratoconus", 560)][index % 2];
        format!("Smith{index},{label},7.4,1.1,{},7\n", thickness + index / 2)
    };
    let eyes: String = (0..40).map(eye).collect();
    fs::write(
        &table,
        "id,label,A1 time,HC amplitude,CCT,HC radius\n".to_owned() + &eyes,
    )
    .unwrap();

    let (status, line, errors) = kerascreen(&["teach", "keratoconus", &table, "--out", &pack]);
    assert!(status == 0 && line.contains("AUC 1.00"), "{line}{errors}");
    let (_, card, errors) = kerascreen(&[
        "compare",
        "keratoconus",
        &table,
        "--with",
        &pack,
        "--results",
        &results,
    ]);
    assert!(
        card.contains("| keratoconus | 0.00 | 1.00 | -1.00"),
        "{card}{errors}"
    );
    let predictions = fs::read_to_string(path("results/b-predictions.csv")).unwrap();
    assert!(predictions.lines().count() == 41 && !predictions.contains("Smith"));
    assert!(folder.join("results/a-roc-curves.svg").is_file());

    let (_, lines, _) = kerascreen(&["corvis", "analyze", &table, "--pack", &pack]);
    assert!(
        lines.lines().last().unwrap().contains("\tsuspect\t"),
        "{lines}"
    );
    let (status, _, errors) = kerascreen(&["compare", &pack, &table, "--with", "lesion"]);
    assert!(
        status == 2 && errors.contains("different tasks"),
        "{errors}"
    );
}

#[test]
fn the_follow_up_demonstration_reads_its_example_and_nothing_else() {
    let path = |ending| format!("models/demonstration/follow-up{ending}");
    let example: Value =
        serde_json::from_slice(&fs::read(format!("../../{}", path(".json"))).unwrap()).unwrap();
    let run = |[first, second]: [&'static str; 2], medication: &str| {
        let (photos, pack) = ([path(first), path(second)], path(".kspack"));
        let options = [
            "--pack",
            &pack,
            "--medication",
            medication,
            "--days",
            "3",
            "--json",
        ];
        kerascreen(&[&["follow-up", &photos[0], &photos[1]], &options[..]].concat())
    };
    let (visits, medication) = (
        ["-first.png", "-second.png"],
        example["medication"].as_str().unwrap(),
    );

    let cause = &serde_json::from_str::<Value>(&run(visits, medication).1).unwrap()["cause"];
    assert_eq!(cause["verdict"], "fungal");
    assert_eq!(cause["demonstration"], true);
    assert_eq!(cause["heatMethod"], "occlusion");
    for (status, output, errors) in [
        run(visits, "natamycin"),
        run([visits[1], visits[0]], medication),
    ] {
        assert_eq!((status, output.as_str()), (1, ""));
        assert!(errors.contains("reads only its own examples"), "{errors}");
    }
}

#[test]
fn a_cause_pack_adds_its_verdict_to_the_line() {
    let [photo, pack] =
        ["cause-fungal.png", "cause.kspack"].map(|it| format!("models/demonstration/{it}"));
    let (status, line, _) = kerascreen(&["analyze", &photo, "--cause", &pack]);
    let cells: Vec<&str> = line.split('\t').collect();
    assert_eq!((status, cells[3], cells.len()), (0, "fungal", 9));
}
