//! A case as one file. docs/workspace.md describes the layout.

use std::io::{self, Read};

use kerascreen_formats::CASE_MAGIC;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::PatientCase;
use crate::report::{Report, ReportRequest, SavedFindings, day_of};
use crate::{Refusal, RefusalCode};

pub const FORMAT_VERSION: u32 = 1;
pub const MAX_CASE_BYTES: u64 = 1 << 30;
const MAX_MANIFEST_BYTES: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    case: PatientCase,
    saved: SavedFindings,
    /// In the order of the case's `files`, which is also their order after the manifest.
    contents: Vec<Content>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Content {
    bytes: u32,
    sha256: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
pub struct OpenedCase {
    pub case: PatientCase,
    pub saved: SavedFindings,
    /// Where each of the case's `files` starts and ends in the saved file.
    pub spans: Vec<(u32, u32)>,
}

/// The start of the case file. The bytes of `files`, the case's own in its order, follow it.
pub fn save(request: &ReportRequest, files: Vec<impl Read>) -> Result<Vec<u8>, Refusal> {
    let mut case = request.case.clone();
    if !case.is_sound() || files.len() != case.files.len() {
        let message = "The case's inputs do not fit together, so it cannot be saved.";
        return Err(Refusal::new(RefusalCode::BadInput, message));
    }
    let mut room = MAX_CASE_BYTES;
    let mut contents = Vec::new();
    for file in files {
        let content = Content::of(file.take(room + 1)).map_err(|_| {
            let message = "One of the case's files has been moved or changed since it was added. \
                           Remove it and add it again.";
            Refusal::new(RefusalCode::CorruptFile, message)
        })?;
        room = (room.checked_sub(content.bytes.into())).ok_or_else(too_large)?;
        contents.push(content);
    }
    for work_up in &mut case.work_ups {
        work_up.entered = std::mem::take(&mut work_up.entered).entries();
    }
    if !request.with_names {
        case.forget_names();
    }
    let nameless = ReportRequest {
        with_names: false,
        ..request.clone()
    };
    let saved = Report::new(&nameless)?.to_saved();
    let manifest = serde_json::to_vec(&Manifest {
        case,
        saved,
        contents,
    })
    .expect("plain data can always be written to memory");
    if manifest.len() > MAX_MANIFEST_BYTES {
        return Err(too_large());
    }
    Ok([
        &CASE_MAGIC[..],
        &FORMAT_VERSION.to_le_bytes(),
        &(manifest.len() as u32).to_le_bytes(),
        &Sha256::digest(&manifest),
        &manifest,
    ]
    .concat())
}

/// Checks every byte, and readies the case for a visit at `now`.
pub fn open(mut file: impl Read, now: &str) -> Result<OpenedCase, Refusal> {
    if !take(&mut file).is_ok_and(|magic| magic == *CASE_MAGIC) {
        let message = "This is not a KeraScreen case, or its start is damaged. Choose a .kscase \
                       file that “Save case” wrote.";
        return Err(Refusal::new(RefusalCode::UnsupportedFormat, message));
    }
    match u32::from_le_bytes(take(&mut file)?) {
        FORMAT_VERSION => {}
        0 => return Err(damaged()),
        _ => return Err(too_new()),
    }
    let length = u32::from_le_bytes(take(&mut file)?) as usize;
    let checksum: [u8; 32] = take(&mut file)?;
    let mut manifest = vec![0; length.min(MAX_MANIFEST_BYTES)];
    if file.read_exact(&mut manifest).is_err() || Sha256::digest(&manifest)[..] != checksum {
        return Err(damaged());
    }
    // The checksum held, so a manifest that cannot be read was written that way.
    let Manifest {
        mut case,
        saved,
        contents,
    } = serde_json::from_slice(&manifest).map_err(|_| too_new())?;
    if contents.iter().map(|it| u64::from(it.bytes)).sum::<u64>() > MAX_CASE_BYTES {
        return Err(too_large());
    }

    let mut end = (CASE_MAGIC.len() + 8 + checksum.len() + manifest.len()) as u32;
    let mut spans = Vec::new();
    for content in &contents {
        if !Content::of(file.by_ref().take(content.bytes.into())).is_ok_and(|it| it == *content) {
            return Err(damaged());
        }
        spans.push((end, end + content.bytes));
        end += content.bytes;
    }
    if !case.is_sound() || spans.len() != case.files.len() {
        return Err(damaged());
    }
    case.resume(saved.on.parse().map_err(|_| damaged())?, day_of(now)?);
    Ok(OpenedCase { case, saved, spans })
}

impl Content {
    fn of(mut file: impl Read) -> io::Result<Self> {
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 1 << 16];
        let mut bytes = 0;
        while let read @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..read]);
            bytes += read as u32;
        }
        let sha256 = hex::encode(hasher.finalize());
        Ok(Self { bytes, sha256 })
    }
}

fn take<const N: usize>(file: &mut impl Read) -> Result<[u8; N], Refusal> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map_err(|_| damaged())?;
    Ok(bytes)
}

fn damaged() -> Refusal {
    let message = "This saved case is damaged or incomplete, so none of it was opened. Use another \
                   copy of the file.";
    Refusal::new(RefusalCode::CorruptFile, message)
}

fn too_new() -> Refusal {
    let message =
        "This case was saved by a newer version of KeraScreen. Update KeraScreen and try again.";
    Refusal::new(RefusalCode::UnsupportedFormat, message)
}

fn too_large() -> Refusal {
    let limit = MAX_CASE_BYTES >> 30;
    let message = format!("A saved case may hold {limit} GB. Remove some of its videos or photos.");
    Refusal::new(RefusalCode::TooLarge, message)
}
