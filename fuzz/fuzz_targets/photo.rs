//! Any photo file is refused, or gives the picture that its header promised.

#![no_main]

use std::io::Cursor;

use kerascreen_formats::photo::MAX_PIXELS;
use kerascreen_formats::{FormatError, Kind, decode_photo, kind_of};
use kerascreen_rare::decode_rare_photo;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let kind = kind_of(&mut Cursor::new(file)).unwrap();
    // The page's two steps, which have no guard against panics.
    let decoded = match decode_photo(file) {
        Err(FormatError::Rare(_)) => decode_rare_photo(file).map(|it| it.picture),
        common => common,
    };
    if let Ok(picture) = decoded {
        let pixels = picture.width() * picture.height();
        assert!(pixels as u64 <= MAX_PIXELS);
        if let Kind::Picture { width, height } = kind {
            assert_eq!(width * height, pixels);
        }
    }
});
