//! JPEG-LS (ITU-T T.87). CharLS is C++ and does not link into wasm, and the Rust crates do not read
//! colour interleaved by sample, which is the usual way. The tests hold this to CharLS's output.

mod bits;
mod scan;

use kerascreen_formats::photo::corrupt;
use scan::{Coding, Scan};

use super::frame::Layout;
use super::markers::{START_OF_SCAN, segments};
use super::unsupported;
use crate::Result;

const START_OF_FRAME: u8 = 0xf7;
const PRESETS: u8 = 0xf8;
const RESTART_INTERVAL: u8 = 0xdd;
const COLOUR_TRANSFORM: u8 = 0xe8;

/// Gives the samples pixel by pixel.
pub fn decode(stream: &[u8], layout: &Layout) -> Result<Vec<u16>> {
    let damaged = || corrupt("its JPEG-LS data cannot be decoded");
    let rare = || unsupported("coded as a rare kind of JPEG-LS");
    let word = |high, low| u16::from_be_bytes([high, low]);
    let (width, channels) = (layout.size.0 as usize, layout.channels);
    let (mut precision, mut presets) = (0, [0; 5]);
    let (mut values, mut done) = (Vec::new(), 0);

    for (marker, body, data) in segments(stream) {
        match (marker, body) {
            (START_OF_FRAME, &[bits @ 2..=16, y1, y0, x1, x0, count, ref components @ ..]) => {
                layout.check((word(x1, x0).into(), word(y1, y0).into()), count.into())?;
                if components
                    .as_chunks()
                    .0
                    .iter()
                    .any(|[_, sampling, _]| *sampling != 0x11)
                {
                    return Err(rare());
                }
                precision = bits;
            }
            (PRESETS, [1, given @ ..]) if given.len() == 10 => {
                presets = std::array::from_fn(|it| word(given[2 * it], given[2 * it + 1]).into());
            }
            (RESTART_INTERVAL, interval) if interval.iter().all(|&it| it == 0) => {}
            (PRESETS | RESTART_INTERVAL, _)
            | (COLOUR_TRANSFORM, [b'm', b'r', b'f', b'x', 1..=255]) => {
                return Err(rare());
            }
            (START_OF_SCAN, &[count, .., near, interleave, shift]) if precision > 0 => {
                let count = usize::from(count);
                if shift != 0 {
                    return Err(rare());
                }
                let coding = Coding::new(precision, near.into(), presets).ok_or_else(damaged)?;
                let scan = Scan::new(coding, data);
                values.resize(width * layout.size.1 as usize * channels, 0);
                let rows = values.chunks_exact_mut(width * channels);
                let decoded = match (count, interleave) {
                    _ if done + count > channels => None,
                    (3, 2) => scan.decode::<3>(rows, width, 0..1),
                    (1, _) | (2 | 3, 1) => scan.decode::<1>(rows, width, done..done + count),
                    _ => None,
                };
                decoded.ok_or_else(damaged)?;
                done += count;
                if done == channels {
                    return Ok(values);
                }
            }
            _ => {}
        }
    }
    Err(damaged())
}
