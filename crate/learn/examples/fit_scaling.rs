//! For `scripts/soak`: times a lesson's review and fit on 1,400 photos, and on ten times as many.

use std::process::ExitCode;
use std::time::Instant;

use kerascreen_learn::random::Random;
use kerascreen_learn::teach::{Choices, Lesson, PhotoTask};
use kerascreen_screen::cause::CAUSES;
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::sample::{Sample, THUMBNAIL_SIDE, VIEWS};

const WIDTH: usize = 1024;
const FACTORS: usize = 48;
const MOST_RATIO: f64 = 13.0;

/// Like real features, these are strongly correlated and tell the classes apart only in part.
fn lesson(photos: usize, gate: &Pack) -> Lesson {
    let random = &mut Random::new(1, 0);
    let loadings: Vec<Vec<f32>> = (1..=FACTORS)
        .map(|rank| {
            (0..WIDTH)
                .map(|_| random.normal((rank as f32).powf(-0.5)))
                .collect()
        })
        .collect();
    let class = |photo: usize| photo / 2 % CAUSES.len();
    let path = |photo: usize| format!("{}/{}_{photo}.jpg", CAUSES[class(photo)], photo / 2);
    let mut lesson = Lesson::new(PhotoTask::Cause, (0..photos).map(path).collect(), &[]).unwrap();
    for photo in 0..photos {
        let mut plain = vec![10.0; WIDTH];
        for (factor, loading) in loadings.iter().enumerate() {
            let level = random.normal(1.0) + 1.5 * f32::from(factor == 10 + class(photo));
            (plain.iter_mut().zip(loading)).for_each(|(sum, it)| *sum += level * it);
        }
        let view = |_| plain.iter().map(|it| it + random.normal(0.5)).collect();
        let views = (0..VIEWS).map(view).collect();
        let bands = (0..THUMBNAIL_SIDE).map(|_| random.between(60.0, 200.0) as u8);
        let sample = Sample {
            views,
            thumbnail: bands.flat_map(|it| [it; 3 * THUMBNAIL_SIDE]).collect(),
            lesion: gate.lesion_model().unwrap().thresholds.judge(0.5),
        };
        lesson.add(photo, Ok(sample));
    }
    lesson
}

fn main() -> ExitCode {
    let gate = Pack::from_bytes(include_bytes!("../../../models/lesion/lesion.kspack")).unwrap();
    let [usual, large] = [1_400, 14_000].map(|photos| {
        let (lesson, start) = (lesson(photos, &gate), Instant::now());
        let taught = lesson.fit(&Choices::default(), &gate, &|_| ()).unwrap();
        let seconds = start.elapsed().as_secs_f64();
        println!("{seconds:.1} s. {}", taught.pack.evidence.line);
        seconds
    });
    println!(
        "Ten times the rows took {:.1} times as long.",
        large / usual
    );
    ExitCode::from(u8::from(large / usual > MOST_RATIO))
}
