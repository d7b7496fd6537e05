//! Photo files, recognised by their content. Decoders of the [`Rare`] formats share what is public
//! here, so that every photo passes the same limits and the same last steps.

mod jpeg;
mod rare;
mod tiff;

use std::io::Cursor;

pub use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage};
pub use jpeg::{explain_jpeg, open_jpeg};
pub use moxcms::ColorProfile;
pub use rare::Rare;
pub use tiff::{explain_tiff, open_tiff, tiff_profile};

use crate::colour::convert_to_srgb;
use crate::{FormatError, Picture};

const MAX_PHOTO_BYTES: u64 = 400_000_000;
const MAX_MEGAPIXELS: u64 = 120;
pub const MAX_PIXELS: u64 = MAX_MEGAPIXELS * 1_000_000;
pub const MAX_UNPACKED_BYTES: usize = 1 << 30;

/// A photo's pixels as its file holds them.
pub struct Stored {
    pub size: (u32, u32),
    pub rgb: Vec<u8>,
    pub orientation: Orientation,
    pub profile: Option<ColorProfile>,
}

impl Stored {
    /// Upright and in sRGB.
    pub fn into_picture(self) -> Result<Picture, FormatError> {
        let mut pixels = RgbImage::from_raw(self.size.0, self.size.1, self.rgb)
            .ok_or_else(|| corrupt("pixels are missing"))?;
        if let Some(profile) = &self.profile {
            convert_to_srgb(&mut pixels, profile);
        }
        let mut upright = DynamicImage::ImageRgb8(pixels);
        upright.apply_orientation(self.orientation);
        let (width, height) = (upright.width() as usize, upright.height() as usize);
        Picture::from_rgb(width, height, upright.into_bytes())
            .ok_or_else(|| corrupt("it has no pixels"))
    }
}

/// Lets a caller refuse a huge file before reading it.
pub fn check_photo_size(bytes: u64) -> Result<(), FormatError> {
    if bytes > MAX_PHOTO_BYTES {
        return Err(FormatError::TooLarge(format!(
            "{} MB",
            MAX_PHOTO_BYTES / 1_000_000
        )));
    }
    Ok(())
}

/// Decodes a JPEG, PNG, WebP, TIFF or BMP file, upright and in sRGB. [`FormatError::Rare`] means
/// that the `kerascreen-rare` crate should be asked.
pub fn decode_photo(bytes: &[u8]) -> Result<Picture, FormatError> {
    check_photo_size(bytes.len() as u64)?;
    let stored = match (Rare::of(bytes), format_of(bytes)) {
        (Some(Rare::Tiff), _) => tiff::decode(bytes),
        (Some(rare), _) => Err(FormatError::Rare(rare)),
        (_, Some(ImageFormat::Jpeg)) => jpeg::decode(bytes),
        (_, Some(format)) => decode_other(bytes, format),
        _ if bytes.is_empty() => Err(corrupt("it is empty")),
        _ => Err(FormatError::Unsupported(describe(bytes))),
    };
    stored?.into_picture()
}

pub(crate) fn format_of(head: &[u8]) -> Option<ImageFormat> {
    use ImageFormat::{Bmp, Jpeg, Png, Tiff, WebP};

    match Rare::of(head) {
        Some(Rare::Tiff) => Some(Tiff),
        Some(_) => None,
        None => (image::guess_format(head).ok()).filter(|it| [Jpeg, Png, WebP, Bmp].contains(it)),
    }
}

fn decode_other(bytes: &[u8], format: ImageFormat) -> Result<Stored, FormatError> {
    let explain = |error| match error {
        ImageError::Unsupported(_) => rare_kind_of(&format!("{format:?}").to_uppercase()),
        ImageError::Limits(_) => too_large_unpacked(),
        other => corrupt(other),
    };
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_UNPACKED_BYTES as u64);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder().map_err(explain)?;
    check_pixel_count(decoder.dimensions())?;
    limits.reserve(decoder.total_bytes()).map_err(explain)?;
    Ok(Stored {
        size: decoder.dimensions(),
        orientation: decoder.orientation().map_err(explain)?,
        profile: (decoder.icc_profile().map_err(explain)?).and_then(|it| read_profile(&it)),
        rgb: flatten(DynamicImage::from_decoder(decoder).map_err(explain)?),
    })
}

fn flatten(image: DynamicImage) -> Vec<u8> {
    if !image.has_alpha() {
        return image.into_rgb8().into_raw();
    }
    (image.into_rgba8().as_chunks().0.iter())
        .flat_map(|&pixel| over_black(pixel))
        .collect()
}

/// What lies under a transparent pixel was never seen by the user, so no model may see it.
pub fn over_black(rgba: [u8; 4]) -> [u8; 3] {
    let [red, green, blue, alpha] = rgba.map(u16::from);
    [red, green, blue].map(|value| ((value * alpha + 127) / 255) as u8)
}

/// Like browsers, it ignores an ICC profile that it cannot use.
pub fn read_profile(icc: &[u8]) -> Option<ColorProfile> {
    ColorProfile::new_from_slice(icc).ok()
}

pub fn check_pixel_count((width, height): (u32, u32)) -> Result<(), FormatError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(corrupt("it has no pixels")),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(too_many_pixels()),
    }
}

pub fn too_many_pixels() -> FormatError {
    FormatError::TooLarge(format!("{MAX_MEGAPIXELS} megapixels"))
}

pub fn too_large_unpacked() -> FormatError {
    FormatError::TooLarge("1 GB once unpacked".to_owned())
}

pub fn rare_kind_of(format: &str) -> FormatError {
    FormatError::Unsupported(format!("a rare kind of {format} file"))
}

pub(crate) fn describe(bytes: &[u8]) -> String {
    match infer::get(bytes) {
        Some(kind) => format!("a file of type {}", kind.extension().to_uppercase()),
        None => "an unknown kind of file".to_owned(),
    }
}

pub fn corrupt(reason: impl ToString) -> FormatError {
    FormatError::Corrupt(reason.to_string().trim().trim_matches('"').to_owned())
}
