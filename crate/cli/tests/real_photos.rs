//! The real backbone. The built-in pack was fitted on these real photos, so the tests on them guard
//! the pipeline and say nothing of accuracy: the card does that.

mod planted;

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use kerascreen_engine::probe::seeded_input;
use kerascreen_engine::{General, Graph};
use kerascreen_formats::{Picture, decode_photo};
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::{Lesion, Verdict, analyze};
use kerascreen_screen::{Refusal, RefusalCode};

const SAMPLES: [(&str, Verdict); 8] = [
    ("labelled/keratitis/phone-00.jpg", Verdict::Seen),
    ("labelled/keratitis/slit-a-03.jpg", Verdict::Seen),
    ("labelled/other/slit-b-22.jpg", Verdict::Seen),
    ("ulcers/05.jpg", Verdict::Seen),
    ("labelled/normal/phone-18.jpg", Verdict::NotSeen),
    ("labelled/normal/slit-b-13.jpg", Verdict::NotSeen),
    ("unlabelled/085.jpg", Verdict::NotSeen),
    ("unlabelled/292.jpg", Verdict::NotSeen),
];

static MODEL: LazyLock<(Arc<Pack>, Vec<General>)> = LazyLock::new(|| {
    let pack = Pack::from_bytes(include_bytes!("../../../models/lesion/lesion.kspack")).unwrap();
    let onnx = fs::read("../../target/models/densenet121.onnx").expect("the build writes it");
    let graph = Graph::from_onnx(&onnx).unwrap();
    let engines = pack
        .networks
        .iter()
        .map(|it| General::new(&graph.cut(&it.cut).unwrap()).unwrap());
    let engines = engines.collect();
    (Arc::new(pack), engines)
});

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("KERASCREEN_DATA").expect("names the data folder")).join(path)
}

fn photo(name: &str) -> Picture {
    decode_photo(&fs::read(data("photos").join(name)).unwrap()).unwrap()
}

/// `error` is added to the features, as another engine's rounding would.
fn assess_with_error(picture: Picture, error: f32) -> Result<Lesion, Refusal> {
    let run = |network: usize, input: &[f32]| {
        let features = MODEL.1[network].run(input).unwrap().concat();
        let noisy = seeded_input(9, features.len()).into_iter().zip(features);
        Ok(vec![
            noisy
                .map(|(noise, it)| it + error * (it + noise / 2.0))
                .collect(),
        ])
    };
    analyze(&MODEL.0, picture, run).map(|it| it.lesion)
}

fn assess(picture: Picture) -> Result<Lesion, Refusal> {
    assess_with_error(picture, 0.0)
}

fn lit(picture: &Picture, gains: [f32; 3]) -> Picture {
    let levels = picture.rgb().iter().zip(gains.iter().cycle());
    let levels = levels.map(|(&level, gain)| (f32::from(level) * gain) as u8);
    Picture::from_rgb(picture.width(), picture.height(), levels.collect()).unwrap()
}

fn bordered(picture: &Picture) -> Picture {
    let (margin, width) = (picture.width() / 4, picture.width() + picture.width() / 4);
    let mut rgb = vec![0; 3 * width * margin];
    for row in picture.rgb().chunks(3 * picture.width()) {
        rgb.extend([row, &vec![0; 3 * margin]].concat());
    }
    Picture::from_rgb(width, picture.height() + margin, rgb).unwrap()
}

/// A line of white strokes, like lettering, along the top.
fn captioned(picture: &Picture) -> Picture {
    let (width, line) = (picture.width(), picture.height() / 24);
    let mut rgb = picture.rgb().to_vec();
    for (index, pixel) in rgb.chunks_exact_mut(3).enumerate() {
        let (stroke, y) = (index % width * 200 / width, index / width);
        if (line..2 * line).contains(&y) && (6..140).contains(&stroke) && stroke % 3 == 0 {
            pixel.fill(u8::MAX);
        }
    }
    Picture::from_rgb(width, picture.height(), rgb).unwrap()
}

#[test]
#[cfg_attr(not(real_data), ignore = "KERASCREEN_DATA is not set")]
fn a_verdict_survives_size_shape_border_and_light() {
    for (name, verdict) in SAMPLES {
        let picture = photo(name);
        let versions = [
            ("small", picture.resized(300, 200)),
            ("stretched", picture.resized(700, 900)),
            ("bordered", bordered(&picture)),
            ("captioned", captioned(&picture)),
            ("captioned in its border", captioned(&bordered(&picture))),
            ("bluish", lit(&picture, [0.75, 0.95, 1.3])),
            ("dim and yellow", lit(&picture, [0.65, 0.6, 0.4])),
            ("greenish", lit(&picture, [0.85, 1.05, 0.85])),
            ("as it is", picture),
        ];
        for (version, picture) in versions {
            assert_eq!(
                assess(picture).map(|it| it.verdict),
                Ok(verdict),
                "{name}, {version}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(real_data), ignore = "KERASCREEN_DATA is not set")]
fn a_crisp_caption_does_not_pass_for_focus() {
    for name in ["keratitis/low-quality-01.jpg", "normal/low-quality-15.jpg"] {
        let outcome = assess(captioned(&photo(&format!("labelled/{name}"))));
        assert_eq!(
            outcome.map(|it| it.verdict).map_err(|it| it.code),
            Err(RefusalCode::PoorQuality),
            "{name}"
        );
    }
}

#[test]
#[cfg_attr(not(real_data), ignore = "KERASCREEN_DATA is not set")]
fn an_engines_rounding_hardly_moves_a_borderline_probability() {
    for number in 24..30 {
        let picture = photo(&format!("labelled/other/slit-b-{number}.jpg"));
        let exact = assess(picture.clone()).unwrap().probability;
        let rounded = assess_with_error(picture, 1e-5).unwrap().probability;
        assert!((exact - rounded).abs() < 5e-4, "{exact} became {rounded}");
    }
}

#[test]
#[cfg_attr(not(real_data), ignore = "KERASCREEN_DATA is not set")]
fn a_spoiled_photo_gets_the_advice_for_its_fault() {
    for (name, _) in SAMPLES {
        let picture = photo(name);
        let spoiled = [
            (
                "blurred",
                picture
                    .resized(48, 36)
                    .resized(picture.width(), picture.height()),
            ),
            ("too dark", lit(&picture, [0.2; 3])),
            ("Glare", lit(&picture, [4.0; 3])),
        ];
        for (advice, picture) in spoiled {
            let refusal = assess(picture).expect_err(name);
            let is_right =
                refusal.code == RefusalCode::PoorQuality && refusal.message.contains(advice);
            assert!(is_right, "{name}, {advice}: {refusal}");
        }
    }
}

#[test]
#[cfg_attr(not(real_data), ignore = "KERASCREEN_DATA is not set")]
fn every_picture_of_the_wrong_kind_is_refused() {
    let code = |picture| assess(picture).map_err(|it| it.code);
    for kind in ["fluorescein", "fundus", "oct", "confocal", "topography"] {
        let expected = if kind == "fluorescein" {
            RefusalCode::Fluorescein
        } else {
            RefusalCode::NotAnEye
        };
        for name in (1..=12).map(|number| format!("wrong-kind/{kind}-{number:02}.jpg")) {
            assert_eq!(code(photo(&name)), Err(expected), "{name}");
        }
    }
    for name in [
        "image-rs-bmp-jpeg/cat.jpg",
        "exif-orientation-examples/Landscape_1.jpg",
    ] {
        let picture = decode_photo(&fs::read(data("formats").join(name)).unwrap()).unwrap();
        assert_eq!(code(picture), Err(RefusalCode::NotAnEye), "{name}");
    }
}
