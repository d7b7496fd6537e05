//! What a file is, by its content.

use std::io::{self, Cursor, Read, Seek};

use image::{ImageFormat, ImageReader};
use infer::MatcherType;
use zip::ZipArchive;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;

use crate::photo::{Rare, format_of};
use crate::table;

/// The line ending shows up a transfer that treated the file as text.
pub const PACK_MAGIC: &[u8; 8] = b"KSPACK\r\n";
pub const CASE_MAGIC: &[u8; 8] = b"KSCASE\r\n";

const SYSTEM_NAMES: [&str; 6] = [
    "__macosx",
    "thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "icon\r",
    "@eadir",
];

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

/// Whether a file is one that operating systems and office programs leave in folders.
pub fn is_litter(path: &str) -> bool {
    let is_system = |part: &str| SYSTEM_NAMES.iter().any(|it| part.eq_ignore_ascii_case(it));
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or(path);
    name.starts_with('.') || name.starts_with("~$") || is_system(name) || parts.any(is_system)
}

/// Reads only the headers, and leaves `file` at its start.
pub fn kind_of(file: &mut (impl Read + Seek)) -> io::Result<Kind> {
    let head = head_of(file, HEAD_BYTES)?;
    Ok(
        match infer::get(&head).map(|it| (it.matcher_type(), it.extension())) {
            // These are photos, though HEIC is built like a movie.
            _ if matches!(Rare::of(&head), Some(Rare::Dicom | Rare::Heic)) => Kind::Other,
            Some((_, "avi")) => Kind::Avi,
            Some((_, "xlsx" | "xls" | "ods")) => Kind::Table,
            Some((_, "zip")) if is_workbook(file)? => Kind::Table,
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

/// The head of a zip shows this only if its writer put the parts in Excel's order.
fn is_workbook(file: &mut (impl Read + Seek)) -> io::Result<bool> {
    let found =
        ZipArchive::new(&mut *file).is_ok_and(|it| it.index_for_name("xl/workbook.xml").is_some());
    file.rewind()?;
    Ok(found)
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
    match format_of(head)? {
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
