//! Videos and series of stills, as grey frames one at a time. A container's frame rate is never
//! read: it is a playback rate, and says nothing of when the frames were taken.

mod avi;
mod codec;
mod frame;
mod stills;
mod video1;

use std::io::{Read, Seek, SeekFrom};

pub use avi::write_avi;
pub use frame::Frame;
pub use stills::series_of;

use crate::kind::{HEAD_BYTES, head_of};
use crate::photo::{corrupt, describe};
use crate::{FormatError, Kind, is_litter, kind_of};

const MAX_VIDEO_BYTES: u64 = 1_000_000_000;
const MAX_FRAMES: usize = 3000;

pub struct NamedFile<R> {
    /// May be empty. Stills without names keep the order in which they come.
    pub name: String,
    pub content: R,
}

pub struct Video {
    /// How many frames the file says that it has.
    pub count: usize,
    pub frames: Box<dyn Iterator<Item = Result<Frame, FormatError>>>,
}

/// Opens an AVI, a zip of stills or a set of stills. `None` is a [`Kind::Movie`].
pub fn open<R: Read + Seek + 'static>(
    mut files: Vec<NamedFile<R>>,
) -> Result<Option<Video>, FormatError> {
    files.retain(|it| !is_litter(&it.name));
    if files.len() != 1 {
        return stills::from_files(files).map(Some);
    }
    let file = &mut files[0].content;
    let size = file
        .seek(SeekFrom::End(0))
        .and_then(|size| file.rewind().map(|()| size))
        .map_err(corrupt)?;
    if size > MAX_VIDEO_BYTES {
        return Err(FormatError::OverLimit(format!(
            "{} MB for a video",
            MAX_VIDEO_BYTES / 1_000_000
        )));
    }
    match kind_of(file).map_err(corrupt)? {
        Kind::Movie => Ok(None),
        Kind::Avi => avi::open(files.remove(0).content, size).map(Some),
        Kind::Zip => stills::from_zip(files.remove(0).content).map(Some),
        Kind::Picture { .. } => stills::from_files(files).map(Some),
        _ if size == 0 => Err(corrupt("it is empty")),
        _ => Err(FormatError::UnsupportedVideo(describe(
            &head_of(file, HEAD_BYTES).map_err(corrupt)?,
        ))),
    }
}

pub fn check_frame_count(count: usize) -> Result<(), FormatError> {
    if count > MAX_FRAMES {
        return Err(FormatError::OverLimit(format!("{MAX_FRAMES} frames")));
    }
    Ok(())
}
