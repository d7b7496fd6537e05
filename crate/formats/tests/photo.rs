use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use kerascreen_formats::{FormatError, check_photo_size, decode_photo};
use moxcms::ColorProfile;

fn gradient() -> RgbImage {
    RgbImage::from_fn(64, 48, |x, y| Rgb([4 * x as u8, 5 * y as u8, 90]))
}

fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn mean_error(file: &[u8], expected: &RgbImage) -> f64 {
    let picture = decode_photo(file).unwrap();
    assert_eq!(
        (picture.width() as u32, picture.height() as u32),
        expected.dimensions()
    );
    let errors =
        (picture.rgb().iter().zip(expected.iter())).map(|(a, b)| f64::from(a.abs_diff(*b)));
    errors.sum::<f64>() / picture.rgb().len() as f64
}

#[test]
fn each_format_decodes_whole_and_is_refused_when_cut_short() {
    use ImageFormat::{Bmp, Jpeg, Png, Tiff, WebP};
    for (format, allowed) in [
        (Jpeg, 2.0),
        (Png, 0.0),
        (WebP, 0.0),
        (Tiff, 0.0),
        (Bmp, 0.0),
    ] {
        let file = saved(gradient(), format);
        assert!(mean_error(&file, &gradient()) <= allowed, "{format:?}");
        let cut = decode_photo(&file[..file.len() * 4 / 5]);
        assert!(
            matches!(cut, Err(FormatError::Corrupt(_))),
            "{format:?}: {cut:?}"
        );
    }
}

#[test]
fn a_turned_jpeg_comes_out_upright() {
    let rotate_right = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, 95);
    encoder.set_exif_metadata(rotate_right.to_vec()).unwrap();
    gradient().write_with_encoder(encoder).unwrap();
    assert!(mean_error(&file, &image::imageops::rotate90(&gradient())) < 2.0);
}

#[test]
fn stray_bytes_around_a_jpegs_headers_change_nothing() {
    let file = saved(gradient(), ImageFormat::Jpeg);
    let tables = file.windows(2).position(|it| it == [0xff, 0xdb]).unwrap();
    let untidy = [&file[..tables], &[0; 3], &file[tables..], b"trailer"].concat();
    assert_eq!(decode_photo(&untidy).unwrap(), decode_photo(&file).unwrap());
}

#[test]
fn display_p3_is_converted_and_srgb_is_left_alone() {
    let first_pixel = |profile: ColorProfile| {
        let mut file = Vec::new();
        let mut encoder = PngEncoder::new(&mut file);
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        let flat = RgbImage::from_pixel(4, 4, Rgb([200, 100, 50]));
        flat.write_with_encoder(encoder).unwrap();
        decode_photo(&file).unwrap().pixels()[0]
    };
    assert_eq!(first_pixel(ColorProfile::new_srgb()), [200, 100, 50]);
    // By the matrices of the two colour spaces.
    let converted = first_pixel(ColorProfile::new_display_p3());
    assert!(
        converted
            .iter()
            .zip([215, 93, 31])
            .all(|(a, b)| a.abs_diff(b) <= 1),
        "{converted:?}"
    );
}

#[test]
fn transparent_pixels_hide_their_colour() {
    let image = RgbaImage::from_fn(2, 1, |x, _| Rgba([200, 100, 50, 255 * x as u8]));
    let picture = decode_photo(&saved(image, ImageFormat::Png)).unwrap();
    assert_eq!(picture.pixels(), [[0, 0, 0], [200, 100, 50]]);
}

#[test]
fn another_kind_of_file_is_named() {
    let message = decode_photo(b"%PDF-1.7 a report").unwrap_err().to_string();
    assert!(
        message.contains("PDF") && message.contains("JPEG"),
        "{message}"
    );
}

#[test]
fn huge_photos_are_refused_from_their_headers() {
    let mut file = saved(gradient(), ImageFormat::Jpeg);
    let frame = file.windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
    file[frame + 5..frame + 9].fill(0x7f);
    assert!(matches!(decode_photo(&file), Err(FormatError::TooLarge(_))));
    assert!(matches!(
        check_photo_size(1 << 30),
        Err(FormatError::TooLarge(_))
    ));
}
