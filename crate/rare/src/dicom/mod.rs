//! DICOM files. `dicom-parser` reads the data set and codec crates unpack the frame. The colours are
//! interpreted here, because `dicom-pixeldata` gets YBR, palettes and RGB in JPEG wrong.

mod colour;
mod data_set;
mod frame;
mod jpeg_ls;
mod markers;

use data_set::DataSet;
use dicom_core::Tag;
use kerascreen_formats::FormatError;
use kerascreen_formats::photo::{ColorProfile, Orientation, Stored, read_profile};

use crate::{Laterality, Photo, Result};

const LATERALITIES: [Tag; 3] = [Tag(0x20, 0x60), Tag(0x20, 0x62), data_set::FRAME_LATERALITY];
const ICC_PROFILE: Tag = Tag(0x28, 0x2000);
const COLOR_SPACE: Tag = Tag(0x28, 0x2002);

pub fn decode(bytes: &[u8]) -> Result<Photo> {
    let (syntax, body) = data_set::open(bytes)?;
    let set = DataSet::read(&body, &syntax)?;
    let (samples, photometric) = frame::first(&set, &syntax)?;
    let stored = Stored {
        size: samples.size,
        rgb: colour::to_rgb(&set, &samples, photometric)?,
        orientation: Orientation::NoTransforms,
        profile: match (set.bytes(ICC_PROFILE), set.text(COLOR_SPACE)) {
            _ if photometric.starts_with("MONOCHROME") => None,
            (Some(icc), _) => read_profile(icc),
            (None, "ADOBERGB") => Some(ColorProfile::new_adobe_rgb()),
            (None, "DISPLAYP3") => Some(ColorProfile::new_display_p3()),
            (None, "ROMMRGB") => Some(ColorProfile::new_pro_photo_rgb()),
            _ => None,
        },
    };
    Ok(Photo {
        picture: stored.into_picture()?,
        frames: frame::count(&set),
        laterality: laterality(&set),
    })
}

/// There is none where the file says "both", or contradicts itself.
fn laterality(set: &DataSet) -> Option<Laterality> {
    let mut stated = LATERALITIES.map(|it| set.text(it)).to_vec();
    stated.retain(|it| !["", "U"].contains(it));
    stated.dedup();
    match stated[..] {
        ["R"] => Some(Laterality::Right),
        ["L"] => Some(Laterality::Left),
        _ => None,
    }
}

fn unsupported(what: &str) -> FormatError {
    FormatError::Unsupported(format!("a DICOM file {what}"))
}
