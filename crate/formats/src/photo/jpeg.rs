use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{
    ColorProfile, Orientation, Stored, check_pixel_count, corrupt, rare_kind_of, read_profile,
};
use crate::FormatError;

/// The EXIF entry "interoperability index: R03", in both byte orders. Cameras set to Adobe RGB
/// write it and embed no profile.
const ADOBE_RGB_ENTRIES: [&[u8]; 2] = [
    b"\x01\0\x02\0\x04\0\0\0R03\0",
    b"\0\x01\0\x02\0\0\0\x04R03\0",
];

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

/// Reads the headers, and gives the size. `image` would fill the missing half of a truncated JPEG
/// with grey; strict mode refuses it.
pub fn open_jpeg(bytes: &[u8]) -> Result<(Decoder<'_>, (u32, u32)), FormatError> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(explain_jpeg)?;
    // Only now, because cameras leave stray bytes between their headers.
    decoder.set_options(options.set_strict_mode(true));
    let info = decoder.info().ok_or_else(|| corrupt("it has no header"))?;
    let size = (info.width.into(), info.height.into());
    check_pixel_count(size)?;
    Ok((decoder, size))
}

pub fn explain_jpeg(error: DecodeErrors) -> FormatError {
    match error {
        DecodeErrors::Unsupported(_) => rare_kind_of("JPEG"),
        other if other.to_string().contains("12-bit") => rare_kind_of("JPEG"),
        other => corrupt(other),
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Stored, FormatError> {
    let (mut decoder, size) = open_jpeg(bytes)?;
    let rgb = decoder.decode().map_err(explain_jpeg)?;
    let exif = decoder.exif().map_or(&[][..], |it| it);
    let is_adobe_rgb = || exif.windows(12).any(|it| ADOBE_RGB_ENTRIES.contains(&it));
    Ok(Stored {
        size,
        rgb,
        orientation: Orientation::from_exif_chunk(exif).unwrap_or(Orientation::NoTransforms),
        profile: match decoder.icc_profile() {
            Some(icc) => read_profile(&icc),
            None => is_adobe_rgb().then(ColorProfile::new_adobe_rgb),
        },
    })
}
