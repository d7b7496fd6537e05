//! From pixels to a network's input.

use kerascreen_formats::Picture;

/// Raise this with any change to decoding, resizing, cropping or [`input_tensor`]: packs fitted
/// before it are then refused.
pub const PREPROCESSING: u32 = 1;

/// The ImageNet statistics that the backbone was trained with.
const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];

/// Dim pictures are brightened towards the level of a well-exposed one.
const TARGET_BRIGHTNESS: f64 = 0.7;
const MAX_GAIN: f64 = 4.0;

pub fn luminance([red, green, blue]: [f32; 3]) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

/// Every pixel, with channels in `0.0..=1.0`.
pub fn colours(picture: &Picture) -> Vec<[f32; 3]> {
    let unit = |pixel: &[u8; 3]| pixel.map(|level| f32::from(level) / 255.0);
    picture.pixels().iter().map(unit).collect()
}

/// The bilinear colour at a place, in fractions of a picture whose edges go on for ever.
pub fn interpolate(
    [width, height]: [usize; 2],
    [x, y]: [f32; 2],
    colour: impl Fn(usize) -> [f32; 3],
) -> [f32; 3] {
    let neighbours = |fraction: f32, len: usize| {
        let position = (fraction * len as f32 - 0.5).clamp(0.0, (len - 1) as f32);
        let before = position as usize;
        (before, (before + 1).min(len - 1), position - before as f32)
    };
    let (left, right, across) = neighbours(x, width);
    let (top, bottom, down) = neighbours(y, height);
    let along = |row: usize| {
        mix(
            colour(row * width + left),
            colour(row * width + right),
            across,
        )
    };
    mix(along(top), along(bottom), down)
}

pub fn mix(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

pub(super) fn brightest([red, green, blue]: [f32; 3]) -> f32 {
    red.max(green).max(blue)
}

pub(super) fn darkest([red, green, blue]: [f32; 3]) -> f32 {
    red.min(green).min(blue)
}

/// The NCHW tensor for colours that already have the network's size.
pub fn input_tensor(colours: &[[f32; 3]]) -> Vec<f32> {
    // The fourth power lets the lit parts decide, as smoothly as a mean does.
    let power: f64 = colours
        .iter()
        .map(|&it| f64::from(brightest(it)).powi(4))
        .sum();
    let brightness = (power / colours.len() as f64).powf(0.25);
    let gain = (TARGET_BRIGHTNESS / brightness).clamp(1.0, MAX_GAIN) as f32;
    let plane = |channel: usize| {
        (colours.iter())
            .map(move |it| ((it[channel] * gain).min(1.0) - MEAN[channel]) / DEVIATION[channel])
    };
    [0, 1, 2].map(|it| Vec::from_iter(plane(it))).concat()
}

/// The flips that put a picture's brighter sides left and top. The networks see every photo that
/// way round, so a mirror image gets the same answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirror {
    across: bool,
    down: bool,
}

impl Mirror {
    pub fn of(square: &Picture) -> Self {
        let side = square.width();
        let offset = |position: usize| 2 * position as i64 + 1 - side as i64;
        let (mut across, mut down) = (0, 0);
        for (index, pixel) in square.pixels().iter().enumerate() {
            let light: i64 = pixel.iter().map(|&level| i64::from(level)).sum();
            across += light * offset(index % side);
            down += light * offset(index / side);
        }
        Self {
            across: across > 0,
            down: down > 0,
        }
    }

    /// Flips each square plane of `values`. Doing it twice undoes it.
    pub fn apply(self, mut values: Vec<f32>, side: usize) -> Vec<f32> {
        if self.down {
            values
                .chunks_exact_mut(side * side)
                .for_each(<[f32]>::reverse);
        }
        if self.across != self.down {
            values.chunks_exact_mut(side).for_each(<[f32]>::reverse);
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn greys(levels: [u8; 4]) -> Picture {
        Picture::from_rgb(2, 2, levels.iter().flat_map(|&it| [it; 3]).collect()).unwrap()
    }

    #[test]
    fn a_bright_picture_is_normalised_as_torchvision_does() {
        let tensor = input_tensor(&[[1.0, 128.0 / 255.0, 0.0]]);
        for (actual, expected) in tensor.iter().zip([2.248_908, 0.205_182, -1.804_444]) {
            assert!((actual - expected).abs() < 1e-5, "{tensor:?}");
        }
    }

    #[test]
    fn halving_a_dim_exposure_changes_nothing() {
        let dim = input_tensor(&[[0.6, 0.4, 0.3], [0.1; 3]]);
        let dimmer = input_tensor(&[[0.3, 0.2, 0.15], [0.05; 3]]);
        assert!(dim.iter().zip(&dimmer).all(|(a, b)| (a - b).abs() < 1e-5));
    }

    #[test]
    fn every_flip_gives_the_same_tensor() {
        let tensor =
            |levels| Mirror::of(&greys(levels)).apply(input_tensor(&colours(&greys(levels))), 2);
        for flipped in [[200, 250, 10, 90], [90, 10, 250, 200], [10, 90, 200, 250]] {
            assert_eq!(tensor(flipped), tensor([250, 200, 90, 10]));
        }
    }
}
