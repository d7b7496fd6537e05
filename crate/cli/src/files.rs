//! Finds and reads the user's files.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kerascreen_formats::table::check_table_size;
use kerascreen_formats::{Picture, check_photo_size, is_litter};
use kerascreen_rare::{decode_photo, plain_table};
use kerascreen_screen::pack::{Pack, check_pack_size};
use kerascreen_screen::{Refusal, RefusalCode};
use walkdir::{DirEntry, WalkDir};

const BUILT_IN_PACK: &[u8] = include_bytes!("../../../models/lesion/lesion.kspack");
pub const PAPER_PACK: &[u8] = include_bytes!("../../../models/keratoconus/keratoconus.kspack");
pub const EXTENDED_PACK: &[u8] =
    include_bytes!("../../../models/keratoconus/keratoconus-extended.kspack");

/// `path` itself, or every file under it that is not litter, in order of name. What cannot be
/// opened is listed too, so that reading it reports why.
pub fn list(path: &Path) -> Vec<PathBuf> {
    let is_shown = |it: &DirEntry| it.depth() == 0 || !is_litter(&it.file_name().to_string_lossy());
    (WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter())
    .filter_entry(is_shown)
    .filter_map(|entry| match entry {
        Ok(entry) => (entry.file_type().is_file()
            || entry.depth() == 0 && !entry.file_type().is_dir())
        .then(|| entry.into_path()),
        Err(error) => error.path().map(Path::to_owned),
    })
    .collect()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

pub fn read_photo(path: &Path) -> Result<Picture, Refusal> {
    check_photo_size(fs::metadata(path).map_err(unreadable)?.len())?;
    Ok(decode_photo(&fs::read(path).map_err(unreadable)?)?.picture)
}

/// A table of any format, as plain text.
pub fn read_plain_table(path: &Path) -> Result<Vec<u8>, Refusal> {
    check_table_size(fs::metadata(path).map_err(unreadable)?.len())?;
    Ok(plain_table(fs::read(path).map_err(unreadable)?)?)
}

pub fn read_table(path: &Path) -> Result<Vec<u8>> {
    read_plain_table(path).with_context(|| path.display().to_string())
}

/// The pack at `path`, or the built-in one.
pub fn read_pack(path: Option<&Path>) -> Result<Pack> {
    let Some(path) = path else {
        return Ok(Pack::from_bytes(BUILT_IN_PACK)?);
    };
    let open = || {
        check_pack_size(fs::metadata(path).map_err(unreadable)?.len())?;
        Pack::from_bytes(&fs::read(path).map_err(unreadable)?)
    };
    open().with_context(|| path.display().to_string())
}

pub fn unreadable(reason: impl Display) -> Refusal {
    let message = format!("The file cannot be opened: {reason}. Check its name and permissions.");
    Refusal::new(RefusalCode::BadInput, message)
}
