//! Bicubic resizing in floating point, for a crop whose edges come from a network.
//!
//! With 8-bit results, moving a crop by a thousandth of a pixel flips some pixels by a whole
//! level. That is enough to make two engines disagree about a photo.

use wide::{f32x4, i32x4};

use crate::picture::{FILTER_SUPPORT, clip};
use crate::{Picture, Rect};

/// The source pixels that make one output pixel along an axis.
struct Taps {
    first: usize,
    weights: Vec<f32>,
}

impl Picture {
    /// [`Self::crop_resized`] without its rounding, as rows of colours in `0.0..=1.0`.
    pub fn crop_resized_unrounded(&self, rect: Rect, width: usize, height: usize) -> Vec<[f32; 3]> {
        let across = taps(rect.x, rect.width, self.width(), width);
        let down = taps(rect.y, rect.height, self.height(), height);
        let reach = |taps: &[Taps]| {
            let last = &taps[taps.len() - 1];
            taps[0].first..last.first + last.weights.len()
        };
        let (columns, rows) = (reach(&across), reach(&down));

        // Four rows go across together, one in each lane. The last may be there more than once.
        let mut levels = vec![f32x4::ZERO; 3 * columns.len()];
        let mut narrowed = vec![[0.0; 3]; rows.len().next_multiple_of(4) * width];
        for (top, band) in (rows.clone().step_by(4)).zip(narrowed.chunks_exact_mut(4 * width)) {
            let four_rows = [0, 1, 2, 3].map(|lane| {
                let row = (top + lane).min(rows.end - 1);
                self.pixels()[row * self.width()..][columns.clone()].as_flattened()
            });
            interleave(four_rows, &mut levels);
            for (column, taps) in across.iter().enumerate() {
                let sums = taps.across(&levels.as_chunks().0[taps.first - columns.start..]);
                for lane in 0..4 {
                    band[lane * width + column] = sums.map(|it| it.to_array()[lane]);
                }
            }
        }

        let mut colours = vec![[0.0; 3]; width * height];
        for (taps, row) in down.iter().zip(colours.chunks_exact_mut(width)) {
            let below = &narrowed[(taps.first - rows.start) * width..];
            taps.down(below.as_flattened(), row.as_flattened_mut());
        }
        colours
    }
}

/// Gathering is the slow part, so it is done four bytes at a time.
#[inline(never)]
fn interleave(rows: [&[u8]; 4], levels: &mut [f32x4]) {
    let [a, b, c, d] = rows.map(|row| row.as_chunks().0.iter().copied().map(i32::from_le_bytes));
    let (fours, rest) = levels.as_chunks_mut::<4>();
    for (four, (((a, b), c), d)) in fours.iter_mut().zip(a.zip(b).zip(c).zip(d)) {
        let words = i32x4::new([a, b, c, d]);
        let level = |shift: i32| ((words >> shift) & i32x4::splat(0xff)).round_float();
        *four = [level(0), level(8), level(16), level(24)];
    }
    for (level, index) in rest.iter_mut().zip(4 * fours.len()..) {
        *level = f32x4::new(rows.map(|row| row[index].into()));
    }
}

/// Each pass clamps, as Pillow's do.
impl Taps {
    fn across(&self, pixels: &[[f32x4; 3]]) -> [f32x4; 3] {
        let mut sums = [f32x4::ZERO; 3];
        for (&weight, pixel) in self.weights.iter().zip(pixels) {
            sums = std::array::from_fn(|channel| sums[channel] + weight * pixel[channel]);
        }
        sums.map(|level| level.fast_max(f32x4::ZERO).fast_min(f32x4::splat(255.0)))
    }

    fn down(&self, rows: &[f32], sums: &mut [f32]) {
        for (weight, row) in self.weights.iter().zip(rows.chunks_exact(sums.len())) {
            (sums.iter_mut().zip(row)).for_each(|(sum, level)| *sum += weight * level);
        }
        (sums.iter_mut()).for_each(|level| *level = level.clamp(0.0, 255.0) / 255.0);
    }
}

fn taps(start: f64, len: f64, size: usize, count: usize) -> Vec<Taps> {
    let (low, high) = clip(start, len, size);
    let step = (high - low) / count as f64;
    let scale = step.max(1.0);
    let taps_of = |index: usize| {
        let centre = low + (index as f64 + 0.5) * step;
        let edge = |side: f64| ((centre + side * FILTER_SUPPORT * scale + 0.5) as usize).min(size);
        let sources = edge(-1.0)..edge(1.0);
        let weights =
            (sources.clone()).map(|source| catmull_rom((source as f64 + 0.5 - centre) / scale));
        let total: f64 = weights.clone().sum();
        Taps {
            first: sources.start,
            weights: weights.map(|it| (it / total) as f32).collect(),
        }
    };
    (0..count).map(taps_of).collect()
}

fn catmull_rom(offset: f64) -> f64 {
    match offset.abs() {
        near @ ..1.0 => (1.5 * near - 2.5) * near * near + 1.0,
        far @ ..2.0 => ((-0.5 * far + 2.5) * far - 4.0) * far + 2.0,
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn harsh_picture() -> Picture {
        let levels = (0..90 * 70 * 3_usize).map(|index| (index * index / 7) as u8);
        Picture::from_rgb(90, 70, levels.collect()).unwrap()
    }

    #[test]
    fn it_differs_from_the_8_bit_resize_by_rounding_alone() {
        let crops = [
            ([0.0, 0.0, 90.0, 70.0], 17),
            ([10.3, 20.7, 41.5, 33.2], 100),
            ([-5.0, 40.0, 200.0, 200.0], 32),
            ([89.9, 3.0, 0.0, 0.2], 4),
        ];
        for ([x, y, width, height], side) in crops {
            let rect = Rect {
                x,
                y,
                width,
                height,
            };
            let rounded = harsh_picture().crop_resized(rect, side, side + 3);
            let unrounded = harsh_picture().crop_resized_unrounded(rect, side, side + 3);
            assert_eq!(unrounded.len(), rounded.pixels().len());
            for (exact, &level) in unrounded.as_flattened().iter().zip(rounded.rgb()) {
                assert!((exact * 255.0 - f32::from(level)).abs() < 1.2, "{rect:?}");
            }
        }
    }

    #[test]
    fn a_tiny_move_makes_a_tiny_change() {
        let [here, there] = [10.0, 10.0001].map(|x| {
            let rect = Rect {
                x,
                y: 5.0,
                width: 60.0,
                height: 60.0,
            };
            harsh_picture()
                .crop_resized_unrounded(rect, 40, 40)
                .into_flattened()
        });
        assert!(
            here.iter()
                .zip(&there)
                .all(|(a, b)| (a - b).abs() < 0.05 / 255.0)
        );
    }
}
