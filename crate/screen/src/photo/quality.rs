//! Whether the cornea, once found, is lit, sharp and unstained enough to read.

use super::cornea::{Ellipse, centres};
use super::gate::{Fault, share};
use super::input::{brightest, darkest, luminance};

/// Both lie between the sample photos that are in focus and those that are blurred.
const LEAST_SHARPNESS: f32 = 0.21;
const LEAST_DETAIL: f32 = 0.0044;

/// The most that one pixel adds to the detail, so that a crisp glint cannot stand in for focus.
const GLINT_DETAIL: f32 = 0.03;

/// A crop of fewer pixels than this is soft from enlargement alone, and is allowed to be.
const FULL_DETAIL_PIXELS: f32 = 150.0;
const LEAST_PIXELS: f32 = 48.0;

/// Checks the `colours` of a square crop around `cornea`. It spanned `pixels_across` in the
/// photo.
pub fn check_quality(
    colours: &[[f32; 3]],
    cornea: Ellipse,
    pixels_across: f32,
) -> Result<(), Fault> {
    let side = colours.len().isqrt();
    let inner: Vec<[f32; 3]> = (centres(side).zip(colours))
        .filter_map(|(at, &colour)| (cornea.distance(at) < 0.9).then_some(colour))
        .collect();

    if pixels_across < LEAST_PIXELS {
        return Err(Fault::TooSmall);
    }
    if share(colours, |&it| brightest(it) > 0.28) < 0.05 {
        return Err(Fault::TooDark);
    }
    let is_white = |&colour: &[f32; 3]| darkest(colour) > 0.93;
    let whitened = share(&inner, is_white) > 0.11 || share(colours, is_white) > 0.22;
    let clipped = share(&inner, |&it| brightest(it) > 0.98) > 0.5;
    let veiled = share(colours, |&it| luminance(it) < 0.55) < 0.01;
    if whitened || clipped || veiled {
        return Err(Fault::Glare);
    }
    let allowance = (pixels_across / FULL_DETAIL_PIXELS).clamp(0.7, 1.0);
    if is_blurred(colours, side, allowance) {
        return Err(Fault::Blurred);
    }
    if is_stained(colours, &inner) {
        return Err(Fault::Fluorescein);
    }
    Ok(())
}

/// Under white light the dye is a purer green than any iris or cataract. Under a greenish lamp it
/// must be greener still.
fn is_stained(colours: &[[f32; 3]], cornea: &[[f32; 3]]) -> bool {
    const USUAL_GREEN_TO_RED: f32 = 0.75;
    let total = |channel: usize| colours.iter().map(|it| it[channel]).sum::<f32>();
    let cast = (total(1) / total(0) / USUAL_GREEN_TO_RED).max(1.0);
    let is_dye = |&[red, green, blue]: &[f32; 3]| {
        green > 0.35 && green > 1.3 * cast * red && green > 1.7 * blue
    };
    share(cornea, is_dye) > 0.02
}

/// Judged on the logarithm of the luminance, which exposure cancels out of.
fn is_blurred(colours: &[[f32; 3]], side: usize, allowance: f32) -> bool {
    let pixels = colours.len() as f32;
    let floor = 0.2 * colours.iter().copied().map(luminance).sum::<f32>() / pixels;
    let light: Vec<f32> = colours
        .iter()
        .map(|&it| (luminance(it) + floor).ln())
        .collect();
    let [fine, middling, coarse] = [0.7, 1.4, 2.8].map(|sigma| blurred(&light, side, sigma));
    let detail: Vec<f32> = (fine.iter().zip(middling))
        .map(|(a, b)| (a - b).abs())
        .collect();
    let is_blurred_in = |rows: &[usize]| {
        let details = rows.iter().flat_map(|row| &detail[row * side..][..side]);
        let total: f32 = details.map(|it| it.min(GLINT_DETAIL)).sum();
        total / ((rows.len() * side) as f32) < LEAST_DETAIL * allowance
            || sharpness(&fine, &coarse, side, rows) < LEAST_SHARPNESS * allowance
    };
    let (all, unlettered) = (Vec::from_iter(0..side), unlettered_rows(&detail, side));
    is_blurred_in(&all) || unlettered != all && is_blurred_in(&unlettered)
}

/// A caption burnt into the top or bottom quarter is crisp however blurred the eye is.
fn unlettered_rows(detail: &[f32], side: usize) -> Vec<usize> {
    const INK_DETAIL: f32 = 0.06;
    const REACH: usize = 6;
    let is_lettered =
        |&row: &usize| share(&detail[row * side..][..side], |&it| it > INK_DETAIL) > 0.1;
    let lettered: Vec<usize> = (0..side / 4)
        .chain(side - side / 4..side)
        .filter(is_lettered)
        .collect();
    (0..side)
        .filter(|&row| lettered.iter().all(|it| it.abs_diff(row) > REACH))
        .collect()
}

/// Fine against coarse curvature in the worst direction, because camera shake blurs only one.
fn sharpness(fine: &[f32], coarse: &[f32], side: usize, rows: &[usize]) -> f32 {
    const COARSE_STEP: usize = 4;
    const EDGE: usize = 2 * COARSE_STEP;
    let curvature = |plane: &[f32], step: usize| -> f32 {
        let inside = || EDGE..side - EDGE;
        ((rows.iter().filter(|it| inside().contains(it)))
            .flat_map(|row| inside().map(move |column| row * side + column)))
        .map(|at| (plane[at - step] + plane[at + step] - 2.0 * plane[at]).powi(2))
        .sum()
    };
    [1, side, side + 1, side - 1]
        .map(|step| {
            (curvature(fine, step) / curvature(coarse, COARSE_STEP * step).max(1e-6)).sqrt()
        })
        .into_iter()
        .fold(f32::INFINITY, f32::min)
}

/// A Gaussian blur of a square plane, with its edges repeated.
pub fn blurred(plane: &[f32], side: usize, sigma: f32) -> Vec<f32> {
    let reach = (3.0 * sigma).ceil() as usize;
    let bell = |tap: usize| (-0.5 * (tap.abs_diff(reach) as f32 / sigma).powi(2)).exp();
    let total: f32 = (0..=2 * reach).map(bell).sum();
    let kernel: Vec<f32> = (0..=2 * reach).map(|tap| bell(tap) / total).collect();
    let down_then_transpose = |plane: &[f32]| -> Vec<f32> {
        let mut sums = vec![0.0; plane.len()];
        for (row, sums) in sums.chunks_exact_mut(side).enumerate() {
            for (tap, weight) in kernel.iter().enumerate() {
                let source = &plane[(row + tap).saturating_sub(reach).min(side - 1) * side..];
                (sums.iter_mut().zip(source)).for_each(|(sum, value)| *sum += weight * value);
            }
        }
        let mut transposed = Vec::with_capacity(sums.len());
        (0..side).for_each(|column| transposed.extend(sums[column..].iter().step_by(side)));
        transposed
    };
    down_then_transpose(&down_then_transpose(plane))
}
