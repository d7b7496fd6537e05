//! A whole case: its report, its exports and its file.

use kerascreen_formats::table;
use kerascreen_screen::RefusalCode;
use kerascreen_screen::case::{self, OpenedCase};
use kerascreen_screen::corvis::{DeviceValues, History, Parameters};
use kerascreen_screen::exam::Eye;
use kerascreen_screen::report::{FindingKind, Report, ReportRequest, batch};
use kerascreen_screen::signs::Score;
use serde_json::{Value, from_value, json};

use crate::{KERATOCONUS, NORMAL, models};

const DAY_1: &str = "2027-01-04T23:30:00-05:00";
const DAY_3: &str = "2027-01-06T09:00:00-05:00";
const FORMAT_1: &[u8] = include_bytes!("../format-1.kscase");
const FILES: [&[u8]; 3] = [b"a photo", b"still nine", b"still ten"];

fn lesion(verdict: &str, probability: f32, version: &str) -> Value {
    json!([
        { "verdict": verdict, "probability": probability, "notSeenBelow": 0.2, "seenFrom": 0.7 },
        { "pack": "lesion", "version": version, "line": "A pilot." }
    ])
}

fn assessed(values: [f64; 4]) -> Value {
    let values = DeviceValues::try_from(Parameters::from_array(values)).unwrap();
    json!({ "found": models().classify(&values, History::default()).unwrap() })
}

/// An ulcer and a keratoconic exam on the right, and normal typed values on the left.
fn request(change: impl FnOnce(&mut Value)) -> ReportRequest {
    let mut request = json!({
        "case": {
            "reference": "MRN 17",
            "workUps": [{
                "entered": {
                    "eye": "right", "photo": "seen", "localFungalPercent": 20,
                    "signs": { "featheryMargin": true, "hypopyon": false },
                    "infiltrateMm": "2,5", "acuity": "6/60", "smear": "fungi",
                    "sameDaySigns": ["onlyEye"], "medication": "G. ofloxacin hourly RE",
                    "corrections": { "notMedicines": ["review"] }
                },
                "photo": 1
            }],
            "photos": [{ "file": 1, "eye": "right" }],
            "exams": [
                { "eye": "right", "name": "Doe_Jo_Right_20270104_090000", "files": [4, 5],
                  "values": {}, "history": { "contactLenses": true }, "simulated": false },
                { "eye": "left", "name": "", "files": [], "history": {}, "simulated": false,
                  "values": { "a1TimeMs": 7.6, "hcAmplitudeMm": 1.05, "cctUm": 570, "hcRadiusMm": 7.5 } }
            ],
            "files": [
                { "id": 1, "name": "Jo Doe.jpg" },
                { "id": 4, "name": "Doe_Jo_Right_20270104_090000_9.bmp" },
                { "id": 5, "name": "Doe_Jo_Right_20270104_090000_10.bmp" }
            ]
        },
        "photos": [{ "file": 1, "found": lesion("seen", 0.96, "aaaa") }],
        "exams": [assessed(KERATOCONUS), assessed(NORMAL)],
        "now": DAY_1,
        "withNames": false
    });
    change(&mut request);
    from_value(request).unwrap()
}

fn report(change: impl FnOnce(&mut Value)) -> Report {
    Report::new(&request(change)).unwrap()
}

fn saved(request: &ReportRequest) -> Vec<u8> {
    [case::save(request, FILES.into()).unwrap(), FILES.concat()].concat()
}

#[test]
fn each_finding_is_under_its_own_eye_and_nothing_unassessed_has_a_verdict() {
    use FindingKind::*;
    let report = report(|_| {});
    let kinds = |eye: usize| Vec::from_iter(report.eyes[eye].findings.iter().map(|it| it.kind));
    assert_eq!(
        kinds(0),
        [
            Examination,
            Severity,
            FungalSigns,
            Lesion,
            Medication,
            Keratoconus
        ]
    );
    assert_eq!(
        (report.eyes[1].eye, kinds(1)),
        (Some(Eye::Left), vec![Keratoconus])
    );
    assert_eq!(report.date, "2027-01-04");
    for expected in [
        "RIGHT EYE\n[same day]",
        "Infiltrate: 2.5 mm",
        "Probability of a lesion: 96%",
        "clears no eye for surgery",
        "The fellow eye is suspect",
        "lesion aaaa",
        "not a certified medical device",
    ] {
        assert!(
            report.note.contains(expected),
            "{expected}: {}",
            report.note
        );
    }

    let bare = self::report(|it| it["case"]["workUps"][0]["entered"] = json!({ "acuity": "CF" }));
    let unstated = bare.eyes.last().unwrap();
    assert_eq!((unstated.eye, unstated.findings.len()), (None, 1));
    assert_eq!(unstated.findings[0].verdict, None);
}

#[test]
fn file_names_leave_only_when_asked_for() {
    for with_names in [false, true] {
        let request = request(|it| it["withNames"] = with_names.into());
        let report = Report::new(&request).unwrap();
        let inputs = from_value::<Vec<_>>(json!([{ "name": "Jo Doe.jpg", "photo": {} }])).unwrap();
        for export in [
            serde_json::to_string(&report).unwrap(),
            report.to_fhir(),
            batch::to_csv(&inputs, with_names),
            String::from_utf8_lossy(&saved(&request)).into(),
        ] {
            assert_eq!(export.contains("Doe"), with_names, "{export}");
        }
    }
}

#[test]
fn what_a_user_typed_makes_no_line_of_the_note_and_no_formula() {
    let forged = "6/60\nLEFT EYE\u{0}\r\nNo lesion";
    let report = report(|it| it["case"]["workUps"][0]["entered"]["acuity"] = forged.into());
    assert_eq!(report.note.matches("\nLEFT EYE").count(), 1);
    assert!(report.note.contains("Acuity: 6/60 LEFT EYE No lesion;"));

    let inputs = json!([
        { "input": "photo-1", "name": "=1+1,\"a\".jpg", "photo": { "found": lesion("not-seen", 0.1, "aaaa") } },
        { "input": "exam-2", "name": "Doe_Jo_Left_20270104_090000.avi", "exam": assessed(KERATOCONUS) },
        { "input": "exam-3", "exam": { "refusal": { "code": "no-cornea", "message": "A blink." } } }
    ]);
    let csv = batch::to_csv(&from_value::<Vec<_>>(inputs).unwrap(), true);
    let rows = Vec::from_iter(table::rows(csv.as_bytes()).map(|it| it.cells));
    let column = |name: &str| {
        let index = rows[0].iter().position(|it| it == name).unwrap();
        Vec::from_iter(rows[1..].iter().map(|it| it[index].as_str()))
    };
    assert_eq!(column("name")[0], "'=1+1,\"a\".jpg");
    assert_eq!(column("verdict"), ["not-seen", "suspect", "no-cornea"]);
    assert_eq!(column("eye_from"), ["", "file name", ""]);
    assert_eq!(column("cctUm"), ["", "440.0000", ""]);
}

#[test]
fn doubts_about_the_inputs_head_the_report() {
    assert_eq!(report(|_| {}).warnings, [""; 0]);
    let warning = |change: fn(&mut Value)| report(change).warnings.concat();
    assert!(warning(|it| it["photos"] = json!([])).contains("incomplete"));
    assert!(warning(|it| it["case"]["exams"][0]["eye"] = "left".into()).contains("opposite eye"));
    assert!(
        warning(|it| it["case"]["exams"][1]["name"] = "Roe_Al_Left_20270104_091000".into())
            .contains("different patients")
    );

    let simulated = report(|it| it["case"]["exams"][0]["simulated"] = true.into());
    assert!(simulated.note.contains("DEMONSTRATION") && simulated.to_fhir().contains("HTEST"));
    assert!(!report(|_| {}).to_fhir().contains("HTEST"));
}

#[test]
fn a_cause_is_given_with_what_its_model_cannot_see() {
    let cause = json!({
        "verdict": "unsure", "doubt": "fungal-unseen", "cannotSee": ["fungal", "amebic"],
        "probabilities": { "bacterial": 0.9, "viral": 0.1 }, "unsureBelow": 0.6, "heatMaps": {},
        "evidence": { "pack": "cause", "version": "cccc", "line": "" }, "demonstration": false
    });
    let note_if = |is_active: bool| {
        let entered = json!({ "photoCause": cause, "activeKeratitis": is_active });
        report(|it| it["case"]["workUps"][0]["entered"] = entered).note
    };
    let csv = batch::to_csv(&[from_value(json!({ "cause": cause })).unwrap()], false);
    assert!(csv.contains("Bacterial: 90%.") && csv.contains("cannot see: fungal"));
    assert!(!note_if(false).contains("Bacterial"));
    let note = note_if(true);
    assert!(
        note.contains("Unsure of the cause. Bacterial: 90%; Viral: 10%."),
        "{note}"
    );
    assert!(note.contains("cannot see: fungal, amebic") && note.contains("cause cccc"));
}

#[test]
fn the_signs_score_in_use_is_the_one_reported() {
    let mut taught = Score::default();
    taught.evidence.pack = "signs@clinic".into();
    let note = report(|it| it["signsScore"] = taught.to_json().into()).note;
    assert!(note.contains("signs@clinic") && !note.contains("fungal-signs"));
}

fn assert_is_day_3_of_the_example(file: &[u8]) {
    let OpenedCase { case, saved, spans } = case::open(file, DAY_3).unwrap();
    let contents = spans.iter().map(|it| &file[it.0 as usize..it.1 as usize]);
    assert_eq!(Vec::from_iter(contents), FILES);
    let names = Vec::from_iter(case.files.iter().map(|it| it.name.as_str()));
    assert_eq!(names, ["Photo 1", "exam-1-9", "exam-1-10"]);

    let mut expected = request(|it| {
        it["case"]["exams"][0]["name"] = "Unnamed_1_Right_20270104_090000".into();
        it["case"]["exams"][1]["name"] = "Exam 2".into();
        let work_up = &mut it["case"]["workUps"][0];
        work_up["firstPhoto"] = 1.into();
        work_up["entered"]["firstDate"] = "2027-01-04".into();
        work_up["entered"]["secondDate"] = "2027-01-06".into();
        work_up["entered"]["photo"] = Value::Null;
        work_up["entered"]["localFungalPercent"] = Value::Null;
    });
    expected.case.files.clone_from(&case.files);
    assert_eq!(case, expected.case);
    assert_eq!((saved.on.as_str(), saved.findings.len()), ("2027-01-04", 5));
}

#[test]
fn a_saved_case_reopens_as_the_first_visit() {
    let file = saved(&request(|_| {}));
    assert_is_day_3_of_the_example(&file);
    let same_day = case::open(&file[..], DAY_1).unwrap();
    assert_eq!(same_day.case.work_ups[0].entered.second_date, None);
}

#[test]
fn the_first_format_always_opens() {
    assert_is_day_3_of_the_example(FORMAT_1);
}

#[test]
fn a_reopened_case_says_what_differs_from_the_day_it_was_saved() {
    let opened = case::open(&saved(&request(|_| {}))[..], DAY_3).unwrap();
    let changes = |found: Value| {
        let request = ReportRequest {
            case: opened.case.clone(),
            saved: Some(opened.saved.clone()),
            ..request(|it| it["photos"][0]["found"] = found)
        };
        Report::new(&request)
            .unwrap()
            .reopened
            .unwrap()
            .changes
            .join("\n")
    };
    assert_eq!(changes(lesion("seen", 0.9604, "aaaa")), "");
    assert!(changes(lesion("seen", 0.8, "aaaa")).contains("by the same model"));
    let retrained = changes(lesion("unsure", 0.5, "bbbb"));
    for expected in [
        "the model has changed",
        "96%” (lesion aaaa)",
        "50%” (lesion bbbb)",
    ] {
        assert!(retrained.contains(expected), "{retrained}");
    }
}

#[test]
fn a_case_that_is_cut_changed_or_newer_is_refused() {
    let refusal = |bytes: &[u8]| case::open(bytes, DAY_3).unwrap_err();
    for place in 0..FORMAT_1.len() {
        let mut changed = FORMAT_1.to_vec();
        changed[place] ^= 0x10;
        let expected = match place {
            ..12 => RefusalCode::UnsupportedFormat,
            _ => RefusalCode::CorruptFile,
        };
        assert_eq!(refusal(&changed).code, expected, "byte {place}");
        refusal(&FORMAT_1[..place]);
    }
    let mut newer = FORMAT_1.to_vec();
    newer[8] = 2;
    assert!(refusal(&newer).message.contains("newer version"));

    let dangling = request(|it| it["case"]["photos"][0]["file"] = 9.into());
    let refused = case::save(&dangling, FILES.into()).unwrap_err();
    assert_eq!(refused.code, RefusalCode::BadInput);
}
