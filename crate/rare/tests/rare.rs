//! `forms` holds one drawn eye as independent encoders save it (write_forms.py).

mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use kerascreen_formats::{FormatError, Kind, Picture, kind_of};
use kerascreen_rare::{Laterality, decode_photo};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/forms")
}

fn form(name: &str) -> Vec<u8> {
    fs::read(folder().join(name)).unwrap()
}

fn files_in(folder: &Path) -> impl Iterator<Item = (String, Vec<u8>)> + use<> {
    fs::read_dir(folder).unwrap().map(|it| {
        let path = it.unwrap().path();
        (
            path.file_name().unwrap().to_string_lossy().into(),
            fs::read(path).unwrap(),
        )
    })
}

fn readable_forms() -> impl Iterator<Item = (String, Vec<u8>)> {
    files_in(&folder()).filter(|it| !it.0.contains("refused"))
}

/// The mean difference from the original, in grey levels.
fn error_of(name: &str, picture: &Picture) -> f64 {
    let original = decode_photo(&form("original.png")).unwrap().picture;
    assert_eq!(
        (picture.width(), picture.height()),
        (original.width(), original.height()),
        "{name}"
    );
    let expected = original.pixels().iter().flat_map(|&pixel| {
        let [red, green, blue] = pixel.map(u32::from);
        let grey = (19_595 * red + 38_470 * green + 7471 * blue + 0x8000) >> 16;
        if name.contains("grey") {
            [grey as u8; 3]
        } else {
            pixel
        }
    });
    let total: f64 = expected
        .zip(picture.rgb())
        .map(|(a, &b)| f64::from(a.abs_diff(b)))
        .sum();
    total / picture.rgb().len() as f64
}

fn assert_matches(name: &str) {
    let photo = decode_photo(&form(name)).unwrap_or_else(|why| panic!("{name}: {why}"));
    let error = error_of(name, &photo.picture);
    let allowed = if name.contains("exact") { 0.0 } else { 3.0 };
    assert!(error <= allowed, "{name} is off by {error}");
}

/// Replaces what follows the first `mark`.
fn patched(name: &str, mark: &[u8], with: &[u8]) -> Vec<u8> {
    let mut file = form(name);
    let at = file.windows(mark.len()).position(|it| it == mark).unwrap() + mark.len();
    file[at..][..with.len()].copy_from_slice(with);
    file
}

#[test]
fn every_form_decodes_to_the_original_and_goes_with_the_photos() {
    let mut count = 0;
    for (name, file) in readable_forms() {
        assert_matches(&name);
        let kind = kind_of(&mut std::io::Cursor::new(file)).unwrap();
        assert!(
            matches!(kind, Kind::Picture { .. } | Kind::Other),
            "{name}: {kind:?}"
        );
        count += 1;
    }
    assert!(count > 80, "only {count} forms were found");
}

/// `image` gives half of a JPEG with no error, and most codecs here would do the like.
#[test]
fn a_file_cut_short_is_never_misread() {
    for (name, file) in readable_forms() {
        let whole = decode_photo(&file).unwrap().picture;
        for kept in (1..40).map(|it| file.len() * it / 40) {
            if let Ok(cut) = decode_photo(&file[..kept]) {
                assert!(
                    cut.picture == whole,
                    "{name}, {kept} of {} bytes",
                    file.len()
                );
            }
        }
    }
}

/// `dicom-pixeldata` gives a green picture.
#[test]
fn uncompressed_ybr_is_converted() {
    assert_matches("ybr.dcm");
    assert_matches("ybr-422.dcm");
}

/// `dicom-pixeldata` gives the indices.
#[test]
fn a_palette_is_applied() {
    assert_matches("palette.dcm");
}

/// Both headers say RGB, and only one stream is. `dicom-pixeldata` converts both.
#[test]
fn jpeg_in_dicom_is_converted_only_where_it_is_ycbcr() {
    assert_matches("jpeg-unmarked-rgb.dcm");
    assert_matches("jpeg-labelled-rgb.dcm");
}

/// If `heic-rs` comes to read these by itself, heic.rs can be cut down to one call.
#[test]
fn heic_corrections_are_still_needed() {
    for name in ["colours-in-stream.heic", "turned-2.heic", "tiles.heic"] {
        assert_matches(name);
        let own = heic_rs::decode(&form(name), &heic_rs::DecodeOptions::default()).unwrap();
        let own = Picture::from_rgb(own.width as usize, own.height as usize, own.data).unwrap();
        assert!(error_of(name, &own) > 3.0, "{name}");
    }
}

#[test]
fn laterality_is_given_only_where_it_is_one_side() {
    for (name, laterality, frames) in [
        ("exact-right.dcm", Some(Laterality::Right), 1),
        ("exact-planar-left.dcm", Some(Laterality::Left), 1),
        ("exact-frames-left.dcm", Some(Laterality::Left), 2),
        ("exact-deflated-contradictory.dcm", None, 1),
        ("ybr.dcm", None, 1),
        ("jpeg-frames.dcm", None, 2),
    ] {
        let photo = decode_photo(&form(name)).unwrap();
        assert_eq!(
            (photo.laterality, photo.frames),
            (laterality, frames),
            "{name}"
        );
    }
}

#[test]
fn huge_pictures_are_refused_from_their_headers() {
    for file in [
        patched(
            "exact-right.dcm",
            b"\x28\0\x10\0US\x02\0",
            b"\xff\xff\x28\0\x11\0US\x02\0\xff\xff",
        ),
        patched(
            "plain.heic",
            b"ispe\0\0\0\0",
            &[0, 0, 255, 255, 0, 0, 255, 255],
        ),
        patched("exact-12.tif", b"\0\x01\x04\0\x01\0\0\0", &[0, 0, 0, 1]),
    ] {
        let outcome = decode_photo(&file);
        assert!(
            matches!(outcome, Err(FormatError::TooLarge(_))),
            "{outcome:?}"
        );
    }
    // A small header must not let a huge codestream in.
    let file = patched(
        "exact-jpeg-ls-samples.dcm",
        b"\xff\xf7\0\x11\x08",
        &[255; 4],
    );
    assert!(
        decode_photo(&file)
            .unwrap_err()
            .to_string()
            .contains("does not match")
    );
}

#[test]
fn what_is_not_read_is_named() {
    for (file, name) in [
        (
            patched("jpeg-frames.dcm", b"1.2.840.10008.1.2.4.", b"99"),
            "rare transfer syntax",
        ),
        (patched("ybr.dcm", b"YBR_", b"HALF"), "rare colour space"),
        (
            patched("plain.heic", b"nclx", &[0, 9, 0, 16]),
            "high dynamic range",
        ),
        (form("refused-444.heic"), "4:4:4"),
    ] {
        let message = decode_photo(&file).unwrap_err().to_string();
        assert!(
            message.contains(name) && message.contains("Save it as JPEG"),
            "{message}"
        );
    }
}

#[test]
fn public_samples_all_decode() {
    let Some(data) = std::env::var_os("KERASCREEN_DATA") else {
        eprintln!("skipped: KERASCREEN_DATA is not set");
        return;
    };
    let endings = [
        "jpg", "png", "bmp", "webp", "tif", "tiff", "heic", "heif", "dcm",
    ];
    let sets = fs::read_dir(Path::new(&data).join("formats")).unwrap();
    let refused: Vec<String> = (sets.flat_map(|it| files_in(&it.unwrap().path())))
        .filter(|(name, file)| {
            endings.iter().any(|it| name.ends_with(it)) && decode_photo(file).is_err()
        })
        .map(|it| it.0)
        .collect();
    assert_eq!(
        refused,
        ["reportsi.dcm"],
        "only the report holds no picture"
    );
}
