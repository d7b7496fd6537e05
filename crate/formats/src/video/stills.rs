//! Numbered stills, loose or in a zip.

use std::io::{Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::{Frame, NamedFile, Video, check_frame_count};
use crate::photo::corrupt;
use crate::{FormatError, is_litter};

const MAX_STILL_BYTES: u64 = 80_000_000;
const PICTURE_ENDINGS: [&str; 7] = ["png", "jpg", "jpeg", "bmp", "tif", "tiff", "webp"];

/// A still's name without its ending and its last number, and that number.
pub fn series_of(name: &str) -> (String, Option<u64>) {
    let stem = name.rsplit_once('.').map_or(name, |it| it.0);
    let numbered = stem.trim_end_matches(|it: char| !it.is_ascii_digit());
    let before = numbered.trim_end_matches(|it: char| it.is_ascii_digit());
    let series = [before, &stem[numbered.len()..]].concat();
    (
        series
            .trim_end_matches(['_', '-', ' ', '(', ')', '[', ']', '.'])
            .to_owned(),
        numbered[before.len()..].parse().ok(),
    )
}

pub(super) fn from_files<R: Read + 'static>(
    files: Vec<NamedFile<R>>,
) -> Result<Video, FormatError> {
    let files = in_order(files)?;
    Ok(Video {
        count: files.len(),
        frames: Box::new(files.into_iter().map(|it| decode(it.content))),
    })
}

pub(super) fn from_zip<R: Read + Seek + 'static>(file: R) -> Result<Video, FormatError> {
    let explain = |error| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            FormatError::UnsupportedVideo("a zip with a password or a rare compression".into())
        }
        other => corrupt(other),
    };
    let mut archive = ZipArchive::new(file).map_err(explain)?;
    let is_picture = |name: &str| {
        let ending = name.rsplit('.').next().unwrap_or_default();
        !is_litter(name)
            && PICTURE_ENDINGS
                .iter()
                .any(|it| it.eq_ignore_ascii_case(ending))
    };
    let entries = (archive.file_names().enumerate())
        .filter_map(|(content, name)| {
            Some(NamedFile {
                name: name.ok()?.into_owned(),
                content,
            })
        })
        .filter(|it| is_picture(&it.name));
    let entries = in_order(entries.collect())?;
    let count = entries.len();
    let frames = entries
        .into_iter()
        .map(move |it| decode(archive.by_index(it.content).map_err(explain)?));
    Ok(Video {
        count,
        frames: Box::new(frames),
    })
}

/// Sorts by name, 2 before 10. A gap would shift every later frame in time, so it is refused.
fn in_order<T>(mut files: Vec<NamedFile<T>>) -> Result<Vec<NamedFile<T>>, FormatError> {
    let refuse = |reason: String| Err(FormatError::NotOneVideo(reason));
    check_frame_count(files.len())?;
    if files.is_empty() {
        return refuse("there is no still among them".into());
    }
    if files.windows(2).all(|pair| pair[0].name == pair[1].name) {
        return Ok(files);
    }
    files.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    let names: Vec<_> = files.iter().map(|it| series_of(&it.name)).collect();
    let mut steps = Vec::new();
    for pair in names.windows(2) {
        match (&pair[0], &pair[1]) {
            ((series, Some(from)), (other, Some(to))) if series == other => {
                steps.push((to.abs_diff(*from), *from))
            }
            _ => return refuse("their names differ in more than a frame number".into()),
        }
    }
    let usual = steps.iter().map(|it| it.0).min().unwrap_or(1);
    match steps.iter().find(|it| it.0 == 0 || it.0 > usual) {
        Some((0, number)) => refuse(format!("there are two stills numbered {number}")),
        Some((_, number)) if usual > 0 => {
            refuse(format!("a still is missing after number {number}"))
        }
        Some(_) => refuse("some stills have the same number".into()),
        None => Ok(files),
    }
}

fn decode(file: impl Read) -> Result<Frame, FormatError> {
    let mut bytes = Vec::new();
    file.take(MAX_STILL_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(corrupt)?;
    if bytes.len() as u64 > MAX_STILL_BYTES {
        return Err(FormatError::OverLimit(format!(
            "{} MB for a still",
            MAX_STILL_BYTES / 1_000_000
        )));
    }
    let frame = Frame::decode(&bytes).map_err(|error| match error {
        FormatError::Unsupported(what) => {
            FormatError::NotOneVideo(format!("one of several is {what}"))
        }
        other => other,
    })?;
    Frame::check_size(frame.width(), frame.height())?;
    Ok(frame)
}
