//! Teaching on drawn eyes, through the real backbone.

use kerascreen_learn::drawn::cause::{Drawing, SIDE, examples, set};
use kerascreen_learn::random::Random;
use kerascreen_learn::teach::{Choices, Lesson, PhotoTask};
use kerascreen_screen::Refusal;
use kerascreen_screen::cause::{CAUSES, UNSURE, assess};
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::sample::{Sample, take};
use kerascreen_screen::photo::{centres, read};
use rayon::prelude::*;

use super::MODEL;

fn run(network: usize, input: &[f32]) -> Result<Vec<Vec<f32>>, Refusal> {
    Ok(MODEL.1[network].run(input).unwrap())
}

fn teach(paths: Vec<String>, samples: &[Result<Sample, Refusal>]) -> Pack {
    let mut lesson = Lesson::new(PhotoTask::Cause, paths, &[]).unwrap();
    (samples.iter().enumerate()).for_each(|(file, it)| lesson.add(file, it.clone()));
    let taught = lesson.fit(&Choices::default(), &MODEL.0, &|_| ());
    Pack::from_bytes(&taught.unwrap().pack.to_bytes()).unwrap()
}

#[test]
fn planted_lesions_are_learned_and_found_and_shuffled_labels_are_not() {
    // A thread of the pool that loaded it could take another job meanwhile, and wait for itself.
    std::sync::LazyLock::force(&MODEL);
    let drawings: Vec<Drawing> = set(12).into_iter().step_by(2).collect();
    let samples: Vec<_> = (drawings.par_iter())
        .map(|it| take(&MODEL.0, it.draw(SIDE).picture, 0, run))
        .collect();

    let pack = teach(
        drawings.iter().map(|it| it.path.clone()).collect(),
        &samples,
    );
    assert_eq!(pack.card.classes.len(), 5);
    for class in &pack.card.classes {
        assert!(class.reported && class.auc > 0.95, "{class:?}");
    }
    for example in examples() {
        let (shot, class) = (example.draw(SIDE), CAUSES[example.class]);
        let cause = assess(&pack, &read(&MODEL.0, shot.picture, run).unwrap()).unwrap();
        assert!([class, UNSURE].contains(&&*cause.verdict), "{class}");
        assert!(cause.probabilities[class] > 0.4, "{class}");
        let map = &cause.heat_maps[class];
        let cells = centres(map.width).zip(&map.values);
        let (peak, _) = cells.max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
        let lesion = shot.lesion.unwrap().relative_to(map.region);
        assert!(lesion.distance(peak) < 1.0, "{class}: {peak:?}");
    }

    let reports = |&seed: &u64| {
        let mut classes: Vec<usize> = drawings.iter().map(|it| it.class).collect();
        Random::new(seed, 0).shuffle(&mut classes);
        let path = |(file, class): (usize, usize)| format!("{}/p{file}.png", CAUSES[class]);
        let pack = teach(
            classes.into_iter().enumerate().map(path).collect(),
            &samples,
        );
        pack.card.classes.iter().any(|it| it.reported)
    };
    let reported = (0..20).into_par_iter().filter(reports).count();
    println!("{reported} of 20 shuffled runs report a class");
    assert!(reported <= 3);
}
