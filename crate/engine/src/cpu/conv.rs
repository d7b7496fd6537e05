//! Any convolution, as a matrix product with one row for each target pixel.
//!
//! After a ReLU about half of the source is zeros, and neighbouring pixels have them in much the
//! same channels. So a panel of two neighbours lists the lanes in which either is not zero, and
//! only those are multiplied. The sums are the same to the last bit.

use std::array::from_fn;
use std::ops::Range;
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};

use super::Kernel;
use super::access::{Reader, Writer};
use super::simd::F32x4;
use crate::plan::{Quad, Step, Window};

/// The pixels and the target quads that are summed at once, in eight registers. Four pixels share
/// too few zeros, and one needs more loads than the processor can make.
const PANEL_ROWS: usize = 2;
const STRIP: usize = 4;

/// Source lanes that are taken at once, so that their weights stay in the first-level cache.
const SLICE: usize = 256;
const SLICE_QUADS: usize = SLICE / 4;

/// Enough to repay reading the weights, and few enough to stay in the second-level cache.
const BLOCK_PIXELS: usize = 66;

pub(super) type Strip = [F32x4; STRIP];

/// A slice of two pixels' windows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Panel {
    rows: [[F32x4; SLICE_QUADS]; PANEL_ROWS],
    /// The first `count` are the lanes in which either row is not zero.
    live: [u8; SLICE + 12],
    count: u32,
}

const PANELS_LEN: usize = BLOCK_PIXELS / PANEL_ROWS * size_of::<Panel>() / size_of::<F32x4>();

/// Up to [`SLICE`] lanes of the window.
struct Slice {
    /// Positions in the window, each with the source quads that are taken there.
    parts: Vec<([usize; 2], Range<usize>)>,
    /// The same quads, as distances in the arena from the window's corner.
    distances: Vec<usize>,
}

pub(super) struct Conv {
    reader: Reader,
    writer: Writer,
    window: Window,
    slices: Vec<Slice>,
    /// By slice, strip and lane. Each slice is padded so that any `u8` indexes any strip.
    weights: Rc<Vec<Vec<Strip>>>,
}

impl Conv {
    pub fn pack_weights(weights: &[Quad], targets: usize) -> Vec<Vec<Strip>> {
        let slice = |rows: &[Quad]| {
            let lanes = rows.len() / targets;
            let mut strips = vec![Strip::zeroed(); (targets - 1) / STRIP * lanes + SLICE];
            for (lane, row) in rows.chunks_exact(targets).enumerate() {
                for (quad, &weight) in row.iter().enumerate() {
                    strips[quad / STRIP * lanes + lane][quad % STRIP] = bytemuck::cast(weight);
                }
            }
            strips
        };
        weights.chunks(SLICE * targets).map(slice).collect()
    }

    pub fn new(step: &Step, weights: Rc<Vec<Vec<Strip>>>) -> Self {
        let offsets: Vec<_> = step.window.offsets().collect();
        let (sources, depth) = (step.source.quads, offsets.len() * step.source.quads);
        let slice = |first: usize| {
            let end = depth.min(first + SLICE_QUADS);
            let part = |position: usize| {
                let start = position * sources;
                let quads = first.saturating_sub(start)..sources.min(end - start);
                (offsets[position], quads)
            };
            let distance = |quad: usize| {
                let [y, x] = offsets[quad / sources];
                (y * step.source.size[1] + x) * step.source.stride + quad % sources
            };
            Slice {
                parts: (first / sources..end.div_ceil(sources)).map(part).collect(),
                distances: (first..end).map(distance).collect(),
            }
        };
        Self {
            reader: Reader::new(step),
            writer: Writer::new(step),
            window: step.window,
            slices: (0..depth).step_by(SLICE_QUADS).map(slice).collect(),
            weights,
        }
    }

    fn strips(&self) -> usize {
        self.writer.view.quads.div_ceil(STRIP)
    }

    /// Pixels past the last give rows that nobody reads.
    #[inline(never)]
    fn pack(&self, arena: &[F32x4], slice: &Slice, corners: &[[usize; 2]], panels: &mut [Panel]) {
        for (panel, &corners) in panels.iter_mut().zip(corners.as_chunks().0) {
            let [upper, lower] = &mut panel.rows;
            let plain = |row: usize| self.reader.plain(arena, corners[row], self.window.size);
            if let (Some(first), Some(second)) = (plain(0), plain(1)) {
                // A picture has one quad at each position, so going part by part would be slow.
                for ((upper, lower), &at) in upper.iter_mut().zip(lower).zip(&slice.distances) {
                    (*upper, *lower) = (first[at], second[at]);
                }
            } else {
                let mut slots = 0..0;
                for (offset, quads) in &slice.parts {
                    slots = slots.end..slots.end + quads.len();
                    let rows = [&mut upper[slots.clone()], &mut lower[slots.clone()]];
                    self.reader.pair(arena, corners, *offset, quads.start, rows);
                }
            }
            panel.find_live(slice.distances.len());
        }
    }
}

impl Kernel for Conv {
    fn scratch_len(&self) -> usize {
        PANELS_LEN + BLOCK_PIXELS * self.strips() * STRIP
    }

    fn run(&self, arena: &mut [F32x4], scratch: &mut [F32x4]) {
        let (panels, rest) = scratch.split_at_mut(PANELS_LEN);
        let panels: &mut [Panel] = bytemuck::cast_slice_mut(panels);
        let (view, strips) = (self.writer.view, self.strips());

        for start in (0..view.pixels()).step_by(BLOCK_PIXELS) {
            let block = start..view.pixels().min(start + BLOCK_PIXELS);
            let corners: [_; BLOCK_PIXELS] =
                from_fn(|row| self.window.corner(start + row, view.size[1]));
            let panels = &mut panels[..block.len().div_ceil(PANEL_ROWS)];
            let products = &mut rest[..panels.len() * PANEL_ROWS * strips * STRIP];
            products.fill(F32x4::zero());
            for (slice, weights) in self.slices.iter().zip(&*self.weights) {
                self.pack(arena, slice, &corners, panels);
                let weights = weights.array_windows().step_by(4 * slice.distances.len());
                for (strip, weights) in weights.enumerate() {
                    let products = &mut products.as_chunks_mut().0[strip..];
                    accumulate(panels, weights, products, strips);
                }
            }
            for (pixel, row) in block.zip(products.chunks_exact_mut(strips * STRIP)) {
                self.writer.write(arena, pixel, row);
            }
        }
    }
}

impl Panel {
    /// A branch would be mispredicted, so four lanes are written for every quad, and the next
    /// overwrites those too many.
    #[inline(never)]
    fn find_live(&mut self, quads: usize) {
        /// For each set of a quad's lanes, their numbers as bytes, lowest first.
        const LANES: [u32; 16] = [
            0, 0, 0x01, 0x0100, 0x02, 0x0200, 0x0201, 0x020100, 0x03, 0x0300, 0x0301, 0x030100,
            0x0302, 0x030200, 0x030201, 0x03020100,
        ];
        let (mut count, mut first_lanes) = (0, 0_u32);
        for (&upper, &lower) in self.rows[0][..quads].iter().zip(&self.rows[1]) {
            let set = F32x4::nonzero_lanes([upper, lower]);
            // The remainders change nothing, and spare two bounds checks.
            let lanes = LANES[set % 16] + first_lanes;
            self.live[count % SLICE..][..4].copy_from_slice(&lanes.to_le_bytes());
            count += set.count_ones() as usize;
            first_lanes = first_lanes.wrapping_add(0x0404_0404);
        }
        self.count = count as u32;
    }
}

/// Adds one strip's products to rows that are `stride` strips apart.
#[cfg_attr(
    all(target_arch = "wasm32", feature = "relaxed-simd"),
    target_feature(enable = "relaxed-simd")
)]
#[inline(never)]
fn accumulate(panels: &[Panel], weights: &[Strip; SLICE], products: &mut [Strip], stride: usize) {
    for (panel, products) in panels.iter().zip(products.chunks_mut(PANEL_ROWS * stride)) {
        let rows: &[[f32; SLICE]; PANEL_ROWS] = bytemuck::cast_ref(&panel.rows);
        let mut sums: [Strip; PANEL_ROWS] = from_fn(|row| products[row * stride]);
        for &lane in &panel.live[..panel.count as usize] {
            let (lane, strip) = (usize::from(lane), weights[usize::from(lane)]);
            for (sums, row) in sums.iter_mut().zip(rows) {
                let value = F32x4::splat(row[lane]);
                *sums = from_fn(|quad| value.mul_add(strip[quad], sums[quad]));
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            products[row * stride] = sums;
        }
    }
}
