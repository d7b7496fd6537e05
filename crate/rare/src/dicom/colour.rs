//! What a frame's samples mean, by its photometric interpretation.

use dicom_core::Tag;
use kerascreen_formats::photo::corrupt;

use super::data_set::DataSet;
use super::frame::PIXEL_REPRESENTATION;
use super::unsupported;
use crate::Result;
use crate::samples::{Samples, from_ycbcr, to_byte};

const WINDOW_CENTER: Tag = Tag(0x28, 0x1050);
const WINDOW_WIDTH: Tag = Tag(0x28, 0x1051);
const RESCALE_INTERCEPT: Tag = Tag(0x28, 0x1052);
const RESCALE_SLOPE: Tag = Tag(0x28, 0x1053);

pub fn to_rgb(set: &DataSet, samples: &Samples, photometric: &str) -> Result<Vec<u8>> {
    Ok(match (photometric, samples.channels) {
        // The JPEG 2000 decoder has undone its two transforms.
        ("RGB" | "YBR_RCT" | "YBR_ICT", 3) => samples.to_rgb(|rgb| rgb),
        ("YBR_FULL" | "YBR_FULL_422", 3) => samples.to_rgb(from_ycbcr),
        ("PALETTE COLOR", 1) => {
            let channels = [palette(set, 1)?, palette(set, 2)?, palette(set, 3)?];
            samples.look_up(|index| channels.each_ref().map(|it| it(index)))
        }
        ("MONOCHROME2", 1) => grey(set, samples, |it| it),
        ("MONOCHROME1", 1) => grey(set, samples, |it| !it),
        _ => return Err(unsupported("in a rare colour space")),
    })
}

/// `channel` is 1 for red, 2 for green and 3 for blue.
fn palette(set: &DataSet, channel: u16) -> Result<impl Fn(u16) -> u8 + use<>> {
    let (descriptor, data) = (Tag(0x28, 0x1100 + channel), Tag(0x28, 0x1200 + channel));
    let Some(bytes) = set.bytes(data) else {
        return Err(unsupported("with a segmented or missing palette"));
    };
    let [count, first, _] = set.words(descriptor).take(3).collect::<Vec<_>>()[..] else {
        return Err(corrupt("its palette has no description"));
    };
    let count = if count == 0 {
        1 << 16
    } else {
        usize::from(count)
    };
    // The stated depth is often wrong, so the length and the values decide.
    let entries: Vec<u16> = match bytes.len() / count {
        0 => return Err(corrupt("its palette is incomplete")),
        1 => set.octets(data, count),
        _ => set.words(data).take(count).collect(),
    };
    let top = if entries.iter().all(|&it| it < 256) {
        255
    } else {
        u16::MAX
    };
    Ok(move |index: u16| {
        to_byte(
            entries[usize::from(index.saturating_sub(first)).min(count - 1)],
            top,
        )
    })
}

/// Uses the file's first window. Without one, it keeps 8 bits and stretches any other depth.
fn grey(set: &DataSet, samples: &Samples, finish: fn(u8) -> u8) -> Vec<u8> {
    let (slope, intercept) = (set.decimal(RESCALE_SLOPE), set.decimal(RESCALE_INTERCEPT));
    let (is_signed, spare) = (set.word(PIXEL_REPRESENTATION) == Some(1), 16 - samples.bits);
    let level = |stored: u16| {
        let stored = match stored << spare {
            raised if is_signed => f64::from(raised.cast_signed() >> spare),
            raised => f64::from(raised >> spare),
        };
        stored * slope.unwrap_or(1.0) + intercept.unwrap_or(0.0)
    };
    let (black, white) = match set.decimal(WINDOW_CENTER).zip(set.decimal(WINDOW_WIDTH)) {
        Some((centre, width)) if width > 1.0 => (centre - width / 2.0, centre + width / 2.0 - 1.0),
        _ if samples.bits == 8 && !is_signed => (level(0), level(255)),
        _ => (samples.values.iter().map(|&it| level(it)))
            .fold((f64::MAX, f64::MIN), |(low, high), it| {
                (low.min(it), high.max(it))
            }),
    };
    samples.look_up(|it| [finish(((level(it) - black) / (white - black) * 255.0 + 0.5) as u8); 3])
}
