//! Any video or zip is refused, or gives the frames that it promised, each fit for the tracer.

#![no_main]

use std::io::Cursor;

use kerascreen_formats::video::{NamedFile, open};
use kerascreen_screen::corvis::trace;

const FRAMES_READ: usize = 8;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (name, content) = (String::new(), Cursor::new(file.to_vec()));
    let Ok(Some(video)) = open(vec![NamedFile { name, content }]) else {
        return;
    };
    let Ok(frames) = (video.frames.take(FRAMES_READ)).collect::<Result<Vec<_>, _>>() else {
        return;
    };
    assert!(
        frames.len() >= video.count.min(FRAMES_READ),
        "it ended early with no error"
    );
    if let Some((frame, Ok(contours))) = frames.first().map(|it| (it, trace(it))) {
        assert_eq!(contours.front.len(), frame.width());
        let is_inside = |row: &f32| row.is_nan() || (0.0..=frame.height() as f32).contains(row);
        assert!(contours.front.iter().chain(&contours.back).all(is_inside));
    }
});
