//! The formats that the page loads on demand. They are turned into what `kerascreen-formats` gives
//! for the common ones: a picture, or a table in plain UTF-8. Nothing here does I/O.

mod dicom;
mod heic;
mod samples;
mod table;
mod tiff;

use std::panic::{UnwindSafe, catch_unwind};

use kerascreen_formats::photo::{Rare, corrupt};
use kerascreen_formats::{FormatError, Picture};
pub use table::plain_table;

type Result<T> = std::result::Result<T, FormatError>;

#[derive(Debug)]
pub struct Photo {
    /// The first frame, upright and in sRGB.
    pub picture: Picture,
    pub frames: u32,
    /// The side that a DICOM header names.
    pub laterality: Option<Laterality>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Laterality {
    Right,
    Left,
}

impl From<Picture> for Photo {
    fn from(picture: Picture) -> Self {
        Self {
            picture,
            frames: 1,
            laterality: None,
        }
    }
}

/// Decodes a photo of any format. The page takes the same two steps, in two wasm modules.
pub fn decode_photo(bytes: &[u8]) -> Result<Photo> {
    guarded(|| match kerascreen_formats::decode_photo(bytes) {
        Err(FormatError::Rare(_)) => decode_rare_photo(bytes),
        common => common.map(Photo::from),
    })
}

/// Decodes a file that the common decoders answered with [`FormatError::Rare`].
pub fn decode_rare_photo(bytes: &[u8]) -> Result<Photo> {
    match Rare::of(bytes) {
        Some(Rare::Dicom) => dicom::decode(bytes),
        Some(Rare::Heic) => Ok(heic::decode(bytes)?.into_picture()?.into()),
        Some(Rare::Tiff) => Ok(tiff::decode(bytes)?.into_picture()?.into()),
        None => Err(corrupt("its format is unknown")),
    }
}

/// A library that panics on one file must not end the batch.
fn guarded<T>(read: impl FnOnce() -> Result<T> + UnwindSafe) -> Result<T> {
    catch_unwind(read).unwrap_or_else(|_| Err(corrupt("its decoder failed")))
}
