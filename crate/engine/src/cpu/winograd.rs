//! 3x3 convolutions by Winograd's F(4x4, 3x3), which needs a quarter of the multiplications.
//!
//! A 6x6 patch of the source makes a 4x4 tile of the target. Patches and filters are each
//! transformed to 36 points, each point is one matrix product over the channels, and the products
//! are transformed back (Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks").

use std::array::from_fn;
use std::rc::Rc;

use super::Kernel;
use super::access::{Reader, Writer};
use super::matmul::{PANEL_ROWS, Weights};
use super::simd::F32x4;
use crate::plan::{Quad, Step, Window};

const TILE: usize = 4;
const PATCH: usize = 6;
const POINTS: usize = PATCH * PATCH;

/// Panels of tiles that are transformed before multiplying.
const BLOCK_PANELS: usize = 2;
const BLOCK_TILES: usize = BLOCK_PANELS * PANEL_ROWS;

/// Keeps the 36 streams from being a power of two apart, where they would evict each other.
const STAGGER: usize = 4;

/// One quad of a panel's patches with only their rows transformed: by row, then tile, then column.
type HalfDone = [[[F32x4; PATCH]; PANEL_ROWS]; PATCH];

pub(super) struct Winograd {
    reader: Reader,
    writer: Writer,
    /// Finds a tile's patch, as a convolution's window finds a pixel's.
    patch: Window,
    /// One matrix for each point.
    weights: Rc<Vec<Weights>>,
}

impl Winograd {
    /// Below these sizes the transforms, or the empty rows of a panel, cost more than is saved.
    pub fn suits(step: &Step) -> bool {
        let is_dense_3x3 = step.window.size == [3, 3] && step.window.stride == [1, 1];
        is_dense_3x3 && step.source.quads >= 2 && step.target.pixels() >= TILE * TILE
    }

    pub fn pack_weights(filter: &[Quad], quads: usize) -> Vec<Weights> {
        let depth = filter.len() / (3 * 3 * quads);
        let mut weights: Vec<_> = (0..POINTS).map(|_| Weights::zeroed(depth, quads)).collect();
        for quad in 0..quads {
            for lane in 0..depth {
                let tap = |y, x| filter[((y * 3 + x) * depth + lane) * quads + quad];
                let columns: [_; 3] =
                    from_fn(|x| transform_filter(from_fn(|y| bytemuck::cast(tap(y, x)))));
                for (y, row) in weights.chunks_exact_mut(PATCH).enumerate() {
                    for (matrix, value) in row
                        .iter_mut()
                        .zip(transform_filter(from_fn(|x| columns[x][y])))
                    {
                        matrix.set(lane, quad, value);
                    }
                }
            }
        }
        weights
    }

    pub fn new(step: &Step, weights: Rc<Vec<Weights>>) -> Self {
        Self {
            reader: Reader::new(step),
            writer: Writer::new(step),
            patch: Window {
                size: [PATCH; 2],
                stride: [TILE; 2],
                padding: step.window.padding,
            },
            weights,
        }
    }

    fn tiles_across(&self) -> usize {
        self.writer.view.size[1].div_ceil(TILE)
    }

    /// From one point's panels to the next point's.
    fn panels_stride(&self) -> usize {
        BLOCK_PANELS * self.weights[0].depth() + STAGGER
    }

    fn products_stride(&self) -> usize {
        BLOCK_TILES * self.weights[0].row_len() + STAGGER
    }

    /// Transforms the patches of four tiles into one panel for each point.
    #[inline(never)]
    fn pack(&self, arena: &[F32x4], first_tile: usize, panels: &mut [F32x4], work: &mut [F32x4]) {
        let quads = self.reader.view.quads;
        let (spare, rest) = work.split_at_mut(PATCH * quads);
        let halves: &mut [HalfDone] =
            bytemuck::cast_slice_mut(&mut rest[..PANEL_ROWS * POINTS * quads]);

        for tile in 0..PANEL_ROWS {
            let corner = self.patch.corner(first_tile + tile, self.tiles_across());
            for y in 0..PATCH {
                let mut row = [self.reader.zeros(); PATCH];
                for (x, spare) in spare.chunks_exact_mut(quads).enumerate() {
                    row[x] = self
                        .reader
                        .pixel(arena, corner, [y, x], spare)
                        .unwrap_or(row[x]);
                }
                transform_row(row, tile, y, halves);
            }
        }
        for x in 0..PATCH {
            let stride = self.panels_stride();
            transform_column(halves, x, &mut panels[x * stride..], PATCH * stride);
        }
    }

    /// Transforms one tile's products back, and writes the pixels that lie inside the target.
    #[inline(never)]
    fn unpack(&self, arena: &mut [F32x4], tile: usize, products: &[F32x4], work: &mut [F32x4]) {
        let (quads, stride) = (self.writer.view.quads, self.products_stride());
        for quad in 0..quads {
            let mut columns = [[F32x4::zero(); TILE]; PATCH];
            for (x, column) in columns.iter_mut().enumerate() {
                *column = transform_back(from_fn(|y| products[(y * PATCH + x) * stride + quad]));
            }
            for y in 0..TILE {
                for (x, value) in transform_back(from_fn(|x| columns[x][y]))
                    .into_iter()
                    .enumerate()
                {
                    work[(y * TILE + x) * quads + quad] = value;
                }
            }
        }
        let [height, width] = self.writer.view.size;
        let [top, left] = [
            tile / self.tiles_across() * TILE,
            tile % self.tiles_across() * TILE,
        ];
        for (index, values) in work.chunks_exact_mut(quads).take(TILE * TILE).enumerate() {
            let [y, x] = [top + index / TILE, left + index % TILE];
            if y < height && x < width {
                self.writer.write(arena, y * width + x, values);
            }
        }
    }
}

impl Kernel for Winograd {
    fn scratch_len(&self) -> usize {
        let packing = (PATCH + PANEL_ROWS * POINTS) * self.reader.view.quads;
        let unpacking = TILE * TILE * self.writer.view.quads;
        POINTS * (self.panels_stride() + self.products_stride()) + packing.max(unpacking)
    }

    fn run(&self, arena: &mut [F32x4], scratch: &mut [F32x4]) {
        let (panels, rest) = scratch.split_at_mut(POINTS * self.panels_stride());
        let (products, work) = rest.split_at_mut(POINTS * self.products_stride());
        let (depth, row_len) = (self.weights[0].depth(), self.weights[0].row_len());
        let tiles = self.writer.view.size[0].div_ceil(TILE) * self.tiles_across();

        for start in (0..tiles).step_by(BLOCK_TILES) {
            let block = start..tiles.min(start + BLOCK_TILES);
            for (panel, first_tile) in block.clone().step_by(PANEL_ROWS).enumerate() {
                self.pack(arena, first_tile, &mut panels[panel * depth..], work);
            }
            let packed = block.len().div_ceil(PANEL_ROWS) * depth;
            for (point, weights) in self.weights.iter().enumerate() {
                let panels = &panels[point * self.panels_stride()..][..packed];
                weights.multiply(panels, &mut products[point * self.products_stride()..]);
            }
            for (row, tile) in block.enumerate() {
                self.unpack(arena, tile, &products[row * row_len..], work);
            }
        }
    }
}

#[inline(never)]
fn transform_row(
    [a, b, c, d, e, f]: [&[F32x4]; PATCH],
    tile: usize,
    y: usize,
    halves: &mut [HalfDone],
) {
    let pixels = a.iter().zip(b).zip(c).zip(d).zip(e).zip(f);
    for (half, (((((&a, &b), &c), &d), &e), &f)) in halves.iter_mut().zip(pixels) {
        half[y][tile] = transform_patch([a, b, c, d, e, f]);
    }
}

/// Finishes the six points of column `x`, whose panels are `stride` apart.
#[inline(never)]
fn transform_column(halves: &[HalfDone], x: usize, panels: &mut [F32x4], stride: usize) {
    for (quad, half) in halves.iter().enumerate() {
        let mut points = [[F32x4::zero(); PANEL_ROWS]; PATCH];
        for tile in 0..PANEL_ROWS {
            let column = transform_patch(from_fn(|y| half[y][tile][x]));
            for (point, value) in points.iter_mut().zip(column) {
                point[tile] = value;
            }
        }
        for (y, point) in points.into_iter().enumerate() {
            panels[y * stride + 4 * quad..][..4].copy_from_slice(&F32x4::transpose(point));
        }
    }
}

/// The paper's Bᵀ.
#[inline(always)]
fn transform_patch([a, b, c, d, e, f]: [F32x4; PATCH]) -> [F32x4; PATCH] {
    let (even_1, odd_1) = (e.sub(c.scale(4.0)), d.sub(b.scale(4.0)));
    let (even_2, half_odd_2) = (e.sub(c), d.sub(b));
    let odd_2 = half_odd_2.add(half_odd_2);
    [
        a.sub(c).scale(4.0).add(even_2),
        even_1.add(odd_1),
        even_1.sub(odd_1),
        even_2.add(odd_2),
        even_2.sub(odd_2),
        f.sub(d).sub(half_odd_2.scale(4.0)),
    ]
}

/// The paper's G.
fn transform_filter([a, b, c]: [F32x4; 3]) -> [F32x4; PATCH] {
    let (even_1, even_2) = (a.add(c), a.scale(0.25).add(c));
    [
        a.scale(0.25),
        even_1.add(b).scale(-1.0 / 6.0),
        even_1.sub(b).scale(-1.0 / 6.0),
        even_2.add(b.scale(0.5)).scale(1.0 / 6.0),
        even_2.sub(b.scale(0.5)).scale(1.0 / 6.0),
        c,
    ]
}

/// The paper's Aᵀ.
#[inline(always)]
fn transform_back([a, b, c, d, e, f]: [F32x4; PATCH]) -> [F32x4; TILE] {
    let (even_1, odd_1) = (b.add(c), b.sub(c));
    let (even_2, odd_2) = (d.add(e), d.sub(e));
    [
        a.add(even_1).add(even_2),
        odd_1.add(odd_2.scale(2.0)),
        even_1.add(even_2.scale(4.0)),
        odd_1.add(odd_2.scale(8.0)).add(f),
    ]
}
