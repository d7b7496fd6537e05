//! Whole lessons, on made-up features.

use kerascreen_screen::RefusalCode;
use kerascreen_screen::cause::{CAUSES, Doubt, assess_pooled};
use kerascreen_screen::photo::sample::THUMBNAIL_SIDE;

use super::*;
use crate::random::Random;

const WIDTH: usize = 40;

fn gate() -> Pack {
    Pack::from_bytes(include_bytes!("../../../../models/lesion/lesion.kspack")).unwrap()
}

fn open(paths: &[&str], table: Option<&str>) -> Result<Lesson, Refusal> {
    let mut paths: Vec<String> = paths.iter().map(|&it| it.into()).collect();
    let tables: Vec<_> = table.iter().map(|&it| (paths.len(), it.into())).collect();
    paths.extend(table.map(|_| "set/labels.csv".into()));
    Lesson::new(PhotoTask::Cause, paths, &tables)
}

fn review(lesson: &Lesson) -> Review {
    lesson.review(&Choices::default()).unwrap()
}

fn counts(review: &Review) -> Vec<(&str, usize, usize)> {
    let counts = review.counts.iter();
    counts
        .map(|it| (it.class, it.photos, it.patients))
        .collect()
}

/// Samples with the same `picture` are copies.
fn sample(picture: usize, features: Vec<f32>) -> Sample {
    let mut random = Random::new(7, picture);
    let levels = (0..3 * THUMBNAIL_SIDE.pow(2)).map(|_| random.between(20.0, 230.0) as u8);
    Sample {
        thumbnail: levels.collect(),
        views: vec![features; 2],
        lesion: gate_verdict(),
    }
}

fn gate_verdict() -> kerascreen_screen::photo::Lesion {
    let thresholds = kerascreen_screen::photo::Thresholds {
        not_seen_below: 0.4,
        seen_from: 0.6,
    };
    thresholds.judge(0.5)
}

/// Three photos each of `patients`, who take the five causes in turn. Each patient has features of
/// their own, and `signal` is added to the feature of their cause.
fn clinic(patients: usize, signal: f32, seed: u64) -> Lesson {
    let path = |photo: usize| format!("{}/p{}_{photo}.jpg", CAUSES[photo / 3 % 5], photo / 3);
    let paths = (0..3 * patients).map(path).collect();
    let mut lesson = Lesson::new(PhotoTask::Cause, paths, &[]).unwrap();
    for photo in 0..3 * patients {
        let mut own = Random::new(seed, photo / 3);
        let mut noise = Random::new(seed, 100_000 + photo);
        let mut features: Vec<f32> = (0..WIDTH)
            .map(|_| 10.0 + own.normal(1.0) + noise.normal(0.1))
            .collect();
        features[photo / 3 % 5] += signal;
        lesson.add(photo, Ok(sample(photo, features)));
    }
    lesson
}

fn fit(lesson: &Lesson) -> Taught {
    lesson.fit(&Choices::default(), &gate(), &|_| ()).unwrap()
}

#[test]
fn the_figshare_set_gives_sites_and_patients_that_restart_in_each_folder() {
    let lesson = open(
        &[
            "download/ZEH_Dataset/BK/1/BK_1_1L.jpg",
            "download/ZEH_Dataset/BK/2/BK_1_2L .jpg",
            "download/ZEH_Dataset/BK/3/BK_3R.jpg",
            "download/ZEH_Dataset/FK/1/FK_1_1L.jpg",
            "download/AGEH_Dataset/BK/1/BK_1_1R.jpg",
            "download/AGEH_Dataset/HSK/2/HSK_12_1R.jpg",
            "download/AGEH_Dataset/other_corneal_abnormalities/2/Others_1_1R.jpg",
            "download/AGEH_Dataset/.DS_Store",
            "download/__MACOSX/AGEH_Dataset/BK/1/._BK_1_1R.jpg",
            "download/ZEH_Dataset/BK/1/Thumbs.db",
        ],
        None,
    );
    let review = review(&lesson.unwrap());
    assert_eq!(review.layout, Layout::Figshare);
    let expected = [
        ("bacterial", 4, 3),
        ("fungal", 1, 1),
        ("viral", 1, 1),
        ("other", 1, 1),
    ];
    assert_eq!(counts(&review), expected);
    let sites: Vec<_> = review.sites.iter().map(|it| &*it.name).collect();
    assert_eq!(sites, ["AGEH_Dataset", "ZEH_Dataset"]);
    assert_eq!((review.photos_without_patient, review.unread), (1, 7));
}

#[test]
fn patients_come_from_folders_or_names_but_never_from_a_counter() {
    let cases: [(&[&str], _, _); 5] = [
        (
            &["BK/Wu/a.jpg", "BK/Wu/b.jpg", "FK/Li/a.jpg"],
            PatientSource::Folders,
            2,
        ),
        (
            &["BK\\p7.jpg", "BK\\P7_b.jpg", "FK\\p8.jpg"],
            PatientSource::Names,
            2,
        ),
        (
            &["train/BK/12_OD.jpg", "test/BK/12_OS.jpg", "test/FK/3_1.jpg"],
            PatientSource::Names,
            2,
        ),
        (
            &["BK/slit-01.jpg", "BK/slit-02.jpg", "FK/slit-03.jpg"],
            PatientSource::None,
            0,
        ),
        (
            &["BK/IMG_20240101_1.jpg", "FK/IMG_20240101_2.jpg"],
            PatientSource::None,
            0,
        ),
    ];
    for (paths, source, patients) in cases {
        let review = review(&open(paths, None).unwrap());
        let found = (
            review.patient_source,
            review.patients.len(),
            review.sites.len(),
        );
        assert_eq!(found, (source, patients, 0), "{paths:?}");
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let paths = [
        "set/a.jpg",
        "set/more/B.JPG",
        "set/c.jpg",
        "set/unlisted.jpg",
    ];
    let tables = [
        "file,label\na.jpg,Fusarium\nmore/B.JPG,Pseudomonas\nc.jpg,mixed\ngone.jpg,BK\n",
        "\u{feff}File Name;Diagnosis\r\n\r\nA;Fusarium\r\nb.jpg;Pseudomonas\r\nc;mixed\r\ngone;BK",
        "Our ulcers,,\nImage,Organism,Days (d)\nC:\\set\\a.jpg,Fusarium,3\n\
         more\\B.JPG,Pseudomonas,\nc.jpg,mixed,n/a\ngone.jpg,BK,1\n",
    ];
    for table in tables {
        let review = review(&open(&paths, Some(table)).unwrap());
        assert_eq!(
            counts(&review),
            [("bacterial", 1, 1), ("fungal", 1, 1)],
            "{table}"
        );
        assert_eq!((review.missing.len(), review.skipped[0].file), (1, 3));
    }
}

#[test]
fn another_spelling_of_an_id_or_a_name_is_the_same_one() {
    // macOS stores an accent apart from its letter.
    let paths = ["set/Zoe\u{308}/1.jpg", "set/Li/1.jpg", "set/Li/2.jpg"];
    let table = "file,label,patient,site\nZoë/1.jpg,HSV,p7,Zürich\n\
                 li/1.jpg,HSV,Ｐ７,Zu\u{308}rich\nset/Li/2,HSV,P7,ZÜRICH\n";
    let review = review(&open(&paths, Some(table)).unwrap());
    assert_eq!(counts(&review), [("viral", 3, 1)]);
}

#[test]
fn a_workbook_gives_labels_only_if_it_lists_files() {
    let paths = ["BK/a.jpg", "FK/b.jpg", "list.xlsx", "~$list.xlsx"].map(String::from);
    assert_eq!(tables_among(&paths), [2]);
    let read = |text: &str| {
        review(&Lesson::new(PhotoTask::Cause, paths.to_vec(), &[(2, text.into())]).unwrap())
    };
    assert_eq!(
        counts(&read("file\tlabel\na.jpg\tviral")),
        [("viral", 1, 1)]
    );
    let unrelated = read("item\tcost\nswabs\t3");
    assert_eq!(counts(&unrelated), [("bacterial", 1, 1), ("fungal", 1, 1)]);
    assert_eq!(unrelated.skipped[0].file, 2);
}

#[test]
fn what_cannot_be_read_as_a_lesson_is_refused_with_its_cause() {
    let cases: [(&[&str], _, _); 8] = [
        (
            &["set/a.jpg"],
            Some("file,label,Interval (weeks)\na.jpg,BK,1"),
            "in days",
        ),
        (
            &["set/a.jpg"],
            Some("file,label,Label\na.jpg,BK,FK"),
            "Two columns",
        ),
        (
            &["set/a.jpg"],
            Some("file,drugs,label\na.jpg,this, that,BK"),
            "labels.csv: Line 2",
        ),
        (&["set.zip"], None, "Unzip"),
        (&["set/a.jpg", "set/b.jpg"], None, "a folder for each class"),
        (&["set/a.jpg"], Some("x,y\na.jpg,BK"), "file and label"),
        (
            &["set/a.jpg"],
            Some("file,label,days\na.jpg,BK,soon"),
            "line 2",
        ),
        (
            &["set/x/a.jpg", "set/y/a.jpg"],
            Some("file,label\na.jpg,BK"),
            "several photos",
        ),
    ];
    for (paths, table, cause) in cases {
        let refusal = open(paths, table).err().unwrap();
        assert!(refusal.message.contains(cause), "{refusal}");
    }
}

#[test]
fn copies_count_once_conflicts_not_at_all_and_near_copies_as_one_patient() {
    let paths = ["BK/a", "BK/b", "BK/c", "FK/d", "FK/e", "FK/f", "FK/g"];
    let mut lesson = open(&paths, None).unwrap();
    for (file, picture) in [0, 0, 1, 1, 2].into_iter().enumerate() {
        lesson.add(file, Ok(sample(picture, Vec::new())));
    }
    let mut shaken = sample(2, Vec::new());
    (shaken.thumbnail.iter_mut().step_by(5)).for_each(|it| *it += 12);
    lesson.add(5, Ok(shaken));
    lesson.add(6, Err(Refusal::new(RefusalCode::Fluorescein, "Blue.")));

    let review = review(&lesson);
    assert_eq!(counts(&review), [("bacterial", 1, 1), ("fungal", 2, 1)]);
    assert_eq!(review.duplicates, [[0, 1], [2, 3]]);
    assert_eq!(review.conflicts, [[2, 3]]);
    assert_eq!(review.near_duplicates, [[4, 5]]);
    assert_eq!(review.refused[0].file, 6);
}

#[test]
fn too_few_patients_are_refused_however_many_photos_they_have() {
    let refusal = (clinic(45, 5.0, 1).fit(&Choices::default(), &gate(), &|_| ()))
        .err()
        .unwrap();
    assert_eq!(refusal.code, RefusalCode::TooLittleData);
    assert!(refusal.message.contains("at least 10 patients"));
    assert!(refusal.message.contains("\"fungal\": 9"));
}

#[test]
fn a_planted_signal_gives_a_pack_that_answers_and_knows_its_inputs() {
    let lesson = clinic(100, 6.0, 1);
    let bytes = fit(&lesson).pack.to_bytes();
    let pack = Pack::from_bytes(&bytes).unwrap();
    assert!(
        pack.card
            .classes
            .iter()
            .all(|it| it.reported && it.auc > 0.95)
    );
    assert!(!bytes.windows(4).any(|it| it == b".jpg"));

    let mut features = vec![10.0; WIDTH];
    features[1] += 6.0;
    assert_eq!(assess_pooled(&pack, &features).unwrap().verdict, "fungal");
    features[20..].fill(25.0);
    let strange = assess_pooled(&pack, &features).unwrap();
    assert_eq!(strange.doubt, Some(Doubt::Unfamiliar));
}

#[test]
fn a_signal_that_only_identifies_the_patient_is_seldom_reported() {
    let reports = |seed: &u64| {
        let classes = fit(&clinic(75, 0.0, *seed)).pack.card.classes;
        classes.iter().any(|it| it.reported)
    };
    assert!((0..20).filter(reports).count() <= 3);
}

#[test]
fn a_test_fold_reaches_neither_its_calibration_nor_its_threshold() {
    let (lesson, choices) = (clinic(60, 3.0, 1), Choices::default());
    let cohort = lesson.cohort(&choices).unwrap();
    let cross = |views| {
        let recipe = linear::Recipe {
            views,
            units: &cohort.units,
            class_weights: vec![1.0; 5],
            equal_priors: false,
            seed: 0,
        };
        recipe.cross(&|_| ())
    };
    let (before, spoiled) = (cross(cohort.views()), [vec![99.0; WIDTH]]);
    let mut views = cohort.views();
    (before.split.folds[0].iter()).for_each(|&row| views[row] = &spoiled);
    let after = cross(views);
    assert_eq!(before.without_fold[0].head, after.without_fold[0].head);
    assert_eq!(
        before.without_fold[0].validation,
        after.without_fold[0].validation
    );
    assert_ne!(before.without_fold[1].head, after.without_fold[1].head);
}

#[test]
fn relabelling_needs_no_photo_again_and_a_slip_in_it_is_refused() {
    let lesson = clinic(60, 6.0, 1);
    let mapped = |label: &str, class: Option<&str>| Choices {
        mapping: [(label.into(), class.map(String::from))].into(),
        ..Choices::default()
    };
    let taught = lesson
        .fit(&mapped("amebic", None), &gate(), &|_| ())
        .unwrap();
    assert_eq!(
        taught.pack.classes,
        ["bacterial", "fungal", "viral", "non-infectious"]
    );
    assert!(lesson.review(&mapped("amebic", Some("amoebic"))).is_err());
    assert!(lesson.review(&mapped("amoebic", None)).is_err());
}

#[test]
fn a_model_that_is_often_wrong_never_names_a_class() {
    let unit = |patient| folds::Unit {
        class: usize::from(usize::is_multiple_of(patient, 3)),
        patient,
        site: 0,
    };
    let units: Vec<_> = (0..300).map(unit).collect();
    let validation = |first: &dyn Fn(usize) -> f32| -> Vec<_> {
        (0..300)
            .map(|row| (row, vec![first(row), 1.0 - first(row)]))
            .collect()
    };
    assert_eq!(cause::threshold(&units, &validation(&|_| 0.99)), 1.0);
    let wrong_only_when_hesitant = validation(&|row| if row % 3 == 0 { 0.705 } else { 0.9 });
    assert_eq!(cause::threshold(&units, &wrong_only_when_hesitant), 0.71);
}
