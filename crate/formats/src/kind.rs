//! What a file is, by its content.

use std::io::{self, Cursor, Read, Seek};

use image::{ImageFormat, ImageReader};
use infer::MatcherType;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;

use crate::table;

/// The line ending shows up a transfer that treated the file as text.
pub const PACK_MAGIC: &[u8; 8] = b"KSPACK\r\n";
pub const CASE_MAGIC: &[u8; 8] = b"KSCASE\r\n";

pub(crate) const HEAD_BYTES: u64 = 16_384;
/// Room for a JPEG's metadata, and for the whole of a small TIFF, whose header may come last.
const PICTURE_HEAD_BYTES: u64 = 512 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Avi,
    /// MP4, WebM and the like, which need a browser's decoders.
    Movie,
    Zip,
    Picture {
        width: usize,
        height: usize,
    },
    Table,
    Pack,
    Case,
    Other,
}

/// Reads only the headers, and leaves `file` at its start.
pub fn kind_of(file: &mut (impl Read + Seek)) -> io::Result<Kind> {
    let head = head_of(file, HEAD_BYTES)?;
    Ok(
        match infer::get(&head).map(|it| (it.matcher_type(), it.extension())) {
            Some((_, "avi")) => Kind::Avi,
            Some((_, "zip")) => Kind::Zip,
            Some((MatcherType::Video, _)) => Kind::Movie,
            Some((MatcherType::Image, _)) => picture_size(&head_of(file, PICTURE_HEAD_BYTES)?)
                .map_or(Kind::Other, |(width, height)| Kind::Picture {
                    width,
                    height,
                }),
            None if head.starts_with(PACK_MAGIC) => Kind::Pack,
            None if head.starts_with(CASE_MAGIC) => Kind::Case,
            None if table::looks_like_table(&head) => Kind::Table,
            _ => Kind::Other,
        },
    )
}

pub(crate) fn head_of(file: &mut (impl Read + Seek), bytes: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.by_ref().take(bytes).read_to_end(&mut head)?;
    file.rewind()?;
    Ok(head)
}

/// It reads from memory, as decoding does: another kind of reader would compile every decoder
/// twice.
fn picture_size(head: &[u8]) -> Option<(usize, usize)> {
    match image::guess_format(head).ok()? {
        ImageFormat::Jpeg => {
            let mut decoder = JpegDecoder::new(ZCursor::new(head));
            decoder.decode_headers().ok()?;
            decoder.dimensions()
        }
        format => (ImageReader::with_format(Cursor::new(head), format)
            .into_dimensions()
            .ok())
        .map(|(width, height)| (width as usize, height as usize)),
    }
}
