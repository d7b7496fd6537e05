use std::io::Cursor;

use image::ImageFormat;
use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::Tag;

use super::{
    ColorProfile, MAX_UNPACKED_BYTES, Rare, Stored, check_pixel_count, corrupt, decode_other,
    rare_kind_of, read_profile, too_large_unpacked,
};
use crate::FormatError;

pub(super) fn decode(bytes: &[u8]) -> Result<Stored, FormatError> {
    let mut header = open_tiff(bytes)?;
    // Read whole, planar tiles make the library panic, and LZW tiles often fail.
    if header.get_chunk_type() == ChunkType::Tile {
        let mut is = |tag, value| header.get_tag_u32(tag).is_ok_and(|it| it == value);
        if is(Tag::PlanarConfiguration, 2) || is(Tag::Compression, 5) {
            return Err(FormatError::Rare(Rare::Tiff));
        }
    }
    match decode_other(bytes, ImageFormat::Tiff) {
        Err(FormatError::Unsupported(_)) => Err(FormatError::Rare(Rare::Tiff)),
        // `image` drops a profile that is large beside its picture.
        stored => Ok(Stored {
            profile: tiff_profile(&mut header),
            ..stored?
        }),
    }
}

pub fn tiff_profile(decoder: &mut Decoder<Cursor<&[u8]>>) -> Option<ColorProfile> {
    read_profile(&decoder.get_tag_u8_vec(Tag::IccProfile).ok()?)
}

/// Reads the first page's header, and refuses what the library would misread.
pub fn open_tiff(bytes: &[u8]) -> Result<Decoder<Cursor<&[u8]>>, FormatError> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_UNPACKED_BYTES;
    limits.intermediate_buffer_size = MAX_UNPACKED_BYTES;
    let mut decoder = (Decoder::new(Cursor::new(bytes)).map_err(explain_tiff)?).with_limits(limits);
    check_pixel_count(decoder.dimensions().map_err(explain_tiff)?)?;
    check_pixel_count(match decoder.chunk_dimensions() {
        // A strip may claim more rows than the picture has.
        (width, _) if decoder.get_chunk_type() == ChunkType::Strip => (width, 1),
        tile => tile,
    })?;

    let mut numbers =
        |tag| (decoder.find_tag_unsigned_vec::<u64>(tag).ok().flatten()).unwrap_or_default();
    if numbers(Tag::NewSubfileType).iter().any(|it| it & 1 == 1) {
        let what = "a camera's raw file, or a TIFF file that starts with a thumbnail";
        return Err(FormatError::Unsupported(what.into()));
    }
    // JPEG strips are decoded leniently, so the missing end of the last would come out grey.
    let starts = [Tag::StripOffsets, Tag::TileOffsets]
        .map(&mut numbers)
        .concat();
    let lengths = [Tag::StripByteCounts, Tag::TileByteCounts]
        .map(&mut numbers)
        .concat();
    let is_cut = |(start, &length): (&u64, _)| start.saturating_add(length) > bytes.len() as u64;
    if numbers(Tag::Compression) == [7] && starts.iter().zip(&lengths).any(is_cut) {
        return Err(corrupt("its end is missing"));
    }
    Ok(decoder)
}

pub fn explain_tiff(error: TiffError) -> FormatError {
    match error {
        TiffError::UnsupportedError(_) => rare_kind_of("TIFF"),
        TiffError::LimitsExceeded => too_large_unpacked(),
        other => corrupt(other),
    }
}
