//! Bicubic resizing in floating point, for a crop whose edges come from a network.
//!
//! With 8-bit results, moving a crop by a thousandth of a pixel flips some pixels by a whole
//! level. That is enough to make two engines disagree about a photo.

use crate::picture::{FILTER_SUPPORT, clip};
use crate::{Picture, Rect};

/// Rows that are narrowed together. One row's sum would wait on each of its own additions.
const BATCH: usize = 4;

type Levels = [f32; 4];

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

        let mut source = vec![[[0.0; 4]; BATCH]; columns.len()];
        let mut narrowed = vec![[0.0; 4]; rows.len().next_multiple_of(BATCH) * width];
        let batches = narrowed.chunks_exact_mut(BATCH * width);
        for (first_row, targets) in rows.clone().step_by(BATCH).zip(batches) {
            for (lane, row) in (first_row..rows.end).take(BATCH).enumerate() {
                let pixels = &self.pixels()[row * self.width()..][columns.clone()];
                widen(pixels, source.iter_mut().map(|it| &mut it[lane]));
            }
            for (column, taps) in across.iter().enumerate() {
                let sums = taps.apply(&source[taps.first - columns.start..]);
                (0..BATCH).for_each(|lane| targets[lane * width + column] = sums[lane]);
            }
        }

        let mut colours = Vec::with_capacity(width * height);
        let mut sums = vec![[0.0; 4]; width];
        for taps in &down {
            sums.fill([0.0; 4]);
            let below = narrowed[(taps.first - rows.start) * width..].chunks_exact(width);
            for (weight, row) in taps.weights.iter().zip(below) {
                (sums.as_flattened_mut().iter_mut().zip(row.as_flattened()))
                    .for_each(|(sum, level)| *sum += weight * level);
            }
            colours.extend(sums.iter().map(|&sum| {
                let [red, green, blue, _] = clamped(sum);
                [red, green, blue].map(|level| level / 255.0)
            }));
        }
        colours
    }
}

/// Reads four bytes at a time, so that a pixel is one vector. The fourth channel is never used.
fn widen<'a>(pixels: &[[u8; 3]], mut targets: impl Iterator<Item = &'a mut Levels>) {
    let quads = pixels.as_flattened().windows(4).step_by(3);
    for (quad, target) in quads.zip(&mut targets) {
        *target = std::array::from_fn(|channel| f32::from(quad[channel]));
    }
    if let Some((&[red, green, blue], target)) = pixels.last().zip(targets.next()) {
        *target = [red, green, blue, 0].map(f32::from);
    }
}

impl Taps {
    fn apply(&self, pixels: &[[Levels; BATCH]]) -> [Levels; BATCH] {
        let mut sums = [[0.0; 4]; BATCH];
        for (weight, rows) in self.weights.iter().zip(pixels) {
            (sums.as_flattened_mut().iter_mut().zip(rows.as_flattened()))
                .for_each(|(sum, level)| *sum += weight * level);
        }
        sums.map(clamped)
    }
}

/// After each pass, as Pillow does.
fn clamped(levels: Levels) -> Levels {
    levels.map(|level| level.clamp(0.0, 255.0))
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
