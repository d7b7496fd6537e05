//! What must hold of the tracer on any frame.

use fastrand::Rng;
use kerascreen_formats::video::Frame;
use kerascreen_screen::corvis::simulate::{Eye, Simulation};
use kerascreen_screen::corvis::{Contours, trace};

fn simulated(seed: u64) -> Frame {
    let simulation = Simulation::new(Eye::drawn(seed), seed);
    Simulation {
        frames: 1,
        ..simulation
    }
    .render()
    .remove(0)
}

/// The mean distance between two fronts, where both saw the cornea.
fn distance(first: &Contours, second: &Contours, moved: impl Fn(usize) -> (usize, f32)) -> f32 {
    let gaps: Vec<f32> = (0..first.front.len())
        .filter_map(|x| {
            let (other, down) = moved(x);
            let gap = (first.front[x] + down - second.front[other]).abs();
            (first.seen[x] && second.seen[other] && gap.is_finite()).then_some(gap)
        })
        .collect();
    assert!(
        gaps.len() > first.front.len() / 2,
        "only {} columns were seen in both",
        gaps.len()
    );
    gaps.iter().sum::<f32>() / gaps.len() as f32
}

#[test]
fn a_trace_follows_a_mirror_a_shift_and_a_dimming() {
    for seed in 0..40 {
        let (frame, mut rng) = (simulated(seed), Rng::with_seed(seed));
        let (width, traced) = (frame.width(), trace(&frame).unwrap());
        let retraced = |grey: Vec<u8>| trace(&Frame::new(width, grey).unwrap()).unwrap();
        let (down, gain) = (rng.usize(1..30), 0.6 + 0.4 * rng.f32());

        let mirrored = retraced(
            frame
                .rows()
                .flat_map(|it| it.iter().rev())
                .copied()
                .collect(),
        );
        let shifted = retraced([&frame.grey()[..width].repeat(down), frame.grey()].concat());
        let dimmed = retraced(
            frame
                .grey()
                .iter()
                .map(|&it| (f32::from(it) * gain) as u8)
                .collect(),
        );
        let errors = [
            distance(&traced, &mirrored, |x| (width - 1 - x, 0.0)),
            distance(&traced, &shifted, |x| (x, down as f32)),
            distance(&traced, &dimmed, |x| (x, 0.0)),
        ];
        assert!(
            errors.iter().all(|&it| it < 0.25),
            "seed {seed}: {errors:?} px"
        );
    }
}

#[test]
fn a_spoiled_frame_is_refused_or_has_its_back_below_its_front() {
    let mut traced = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (width, height) = (rng.usize(1..900), rng.usize(1..400));
        let mut grey = simulated(seed).resized(width, height).grey().to_vec();
        for _ in 0..rng.usize(..6) {
            let (left, top, shade) = (rng.usize(..width), rng.usize(..height), rng.u8(..));
            let right = width.min(left + rng.usize(1..200));
            for row in grey
                .chunks_exact_mut(width)
                .skip(top)
                .take(rng.usize(1..100))
            {
                row[left..right].fill(shade);
            }
        }
        if let Ok(contours) = trace(&Frame::new(width, grey).unwrap()) {
            traced += 1;
            assert_eq!((contours.front.len(), contours.back.len()), (width, width));
            for (front, back) in contours.front.iter().zip(&contours.back) {
                assert!(
                    front.is_nan() || back.is_nan() || front < back,
                    "seed {seed}"
                );
            }
        }
    }
    assert!(traced > 30, "only {traced} were traced");
}

#[test]
fn noise_is_never_a_cornea() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let (width, height) = (rng.usize(8..=576), rng.usize(4..=200));
        let noise = Frame::new(width, (0..width * height).map(|_| rng.u8(..)).collect()).unwrap();
        assert!(trace(&noise.resized(576, 200)).is_err(), "seed {seed}");
    }
}
