//! The whole analysis on drawn pictures, with a pack whose heads read `colour_shares`.

mod cause;
mod drawn;

use std::sync::Arc;

use drawn::{SIDE, circle, colour_shares, eye, paint};
use kerascreen_formats::Picture;
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::{Ellipse, HeatMap, PhotoFinding, Verdict, analyze};
use kerascreen_screen::{Refusal, RefusalCode};

fn analyze_with(
    picture: Picture,
    mut network: impl FnMut(&[f32]) -> Vec<Vec<f32>>,
) -> Result<PhotoFinding, Refusal> {
    let pack = Arc::new(Pack::from_bytes(include_bytes!("format-1.kspack")).unwrap());
    analyze(&pack, picture, |_, input| Ok(network(input)))
}

fn finding(picture: Picture) -> PhotoFinding {
    analyze_with(picture, colour_shares).unwrap()
}

fn cornea() -> Ellipse {
    circle(0.45, 0.55, 0.3)
}

fn ulcer() -> Picture {
    eye(cornea(), Some(circle(0.58, 0.45, 0.06)))
}

fn pixel(picture: &Picture, at: [f32; 2]) -> [u8; 3] {
    let [column, row] = at.map(|it| (it * SIDE as f32) as usize);
    picture.pixels()[row * SIDE + column]
}

/// The ulcer with each pixel changed.
fn altered(change: impl Fn([f32; 2], [u8; 3]) -> [u8; 3]) -> Picture {
    let ulcer = ulcer();
    paint(SIDE, |at| change(at, pixel(&ulcer, at)))
}

fn assert_hottest_at(
    HeatMap {
        width,
        height,
        values,
        region,
    }: &HeatMap,
    [x, y]: [f32; 2],
) {
    let peak = (0..values.len())
        .max_by(|&a, &b| values[a].total_cmp(&values[b]))
        .unwrap();
    let column = (x - region.x) / region.width * *width as f32;
    let row = (y - region.y) / region.height * *height as f32;
    let off = (column - (peak % width) as f32 - 0.5).hypot(row - (peak / width) as f32 - 0.5);
    assert!(off < 1.5 && values[peak] > 0.9, "{off} cells off");
}

#[test]
fn a_clear_cornea_stays_cool() {
    let finding = finding(eye(cornea(), None));
    assert_eq!(finding.lesion.verdict, Verdict::NotSeen);
    assert!(
        finding
            .heat_map
            .values
            .iter()
            .all(|it| (0.0..0.1).contains(it))
    );
}

#[test]
fn a_lesion_is_seen_in_its_place_whichever_way_the_photo_is_flipped() {
    let (ulcer, upright) = (ulcer(), finding(ulcer()).lesion);
    assert_eq!(upright.verdict, Verdict::Seen);
    for flips in [[false, false], [true, false], [false, true], [true, true]] {
        let flip = |at: [f32; 2]| {
            [0, 1].map(|axis| {
                if flips[axis] {
                    1.0 - at[axis]
                } else {
                    at[axis]
                }
            })
        };
        let finding = finding(paint(SIDE, |at| pixel(&ulcer, flip(at))));
        assert!((finding.lesion.probability - upright.probability).abs() < 1e-4);
        assert_hottest_at(&finding.heat_map, flip([0.58, 0.45]));
    }
}

#[test]
fn a_border_and_its_caption_are_ignored() {
    let ulcer = ulcer();
    for border in [[0; 3], [255; 3], [60, 65, 70]] {
        let framed = paint(2 * SIDE, |[x, y]| match (x, y) {
            (0.4..0.9, 0.1..0.6) => pixel(&ulcer, [(x - 0.4) * 1.999, (y - 0.1) * 1.999]),
            (0.1..0.9, 0.8..0.85) if (x * 30.0).fract() < 0.4 => [255, 220, 0],
            _ => border,
        });
        assert_hottest_at(
            &finding(framed).heat_map,
            [0.4 + 0.58 / 2.0, 0.1 + 0.45 / 2.0],
        );
    }
}

#[test]
fn a_small_cornea_gets_a_closer_look() {
    let mut inputs = Vec::new();
    let distant = eye(circle(0.3, 0.7, 0.13), Some(circle(0.25, 0.68, 0.03)));
    let finding = analyze_with(distant, |input| {
        inputs.push((input.len() / 3).isqrt());
        colour_shares(input)
    });
    assert_eq!(inputs, [128, 128, 224]);
    assert_hottest_at(&finding.unwrap().heat_map, [0.25, 0.68]);
}

#[test]
fn each_fault_gets_its_own_advice() {
    use RefusalCode::{Fluorescein, NotAnEye, PoorQuality};
    let spot = |radius, colour| {
        altered(|at, it| {
            if circle(0.4, 0.6, radius).distance(at) < 1.0 {
                colour
            } else {
                it
            }
        })
    };
    let cases = [
        (ulcer().resized(40, 40), PoorQuality, "too few pixels"),
        (ulcer().resized(3000, 1), PoorQuality, "too few pixels"),
        (paint(SIDE, |_| [200, 120, 90]), PoorQuality, "blank"),
        (paint(SIDE, |_| [0; 3]), PoorQuality, "too dark"),
        (
            altered(|_, it| it.map(|level| level / 5)),
            PoorQuality,
            "too dark",
        ),
        (
            ulcer().resized(24, 24).resized(SIDE, SIDE),
            PoorQuality,
            "blurred",
        ),
        (
            ulcer().resized(16, SIDE).resized(SIDE, SIDE),
            PoorQuality,
            "blurred",
        ),
        (spot(0.14, [255; 3]), PoorQuality, "Glare"),
        (
            altered(|_, [_, green, _]| [green; 3]),
            NotAnEye,
            "not a colour photo",
        ),
        (
            altered(|[x, _], it| if x > 0.7 { [0, 255, 0] } else { it }),
            NotAnEye,
            "outer eye",
        ),
        (
            altered(|[x, _], _| [255, 200 + (x * 50.0) as u8, 180]),
            NotAnEye,
            "outer eye",
        ),
        (
            altered(|_, [red, green, _]| [0, green / 2, red]),
            Fluorescein,
            "blue-light",
        ),
        (spot(0.07, [70, 130, 50]), Fluorescein, "before staining"),
    ];
    for (index, (picture, code, advice)) in cases.into_iter().enumerate() {
        let refusal = analyze_with(picture, colour_shares)
            .map(|it| it.lesion)
            .unwrap_err();
        assert!(
            refusal.code == code && refusal.message.contains(advice),
            "case {index}: {refusal}"
        );
    }
}

#[test]
fn a_broken_output_at_either_step_is_no_verdict() {
    let faults: [fn(&mut Vec<Vec<f32>>); 5] = [
        |it| it[0][5] = f32::NAN,
        |it| it[0][5] = f32::NEG_INFINITY,
        |it| it[0].fill(f32::MAX),
        |it| it[0].truncate(10),
        Vec::clear,
    ];
    for (fault, side) in faults.iter().flat_map(|fault| [(fault, 128), (fault, 224)]) {
        let result = analyze_with(ulcer(), |input| {
            let mut outputs = colour_shares(input);
            if input.len() == 3 * side * side {
                fault(&mut outputs);
            }
            outputs
        });
        assert_eq!(result.unwrap_err().code, RefusalCode::EngineUnavailable);
    }
}
