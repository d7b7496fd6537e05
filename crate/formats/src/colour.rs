//! Embedded colour profiles, such as the Display P3 that phones save.

use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};

const CHUNK_BYTES: usize = 3 * 4096;

/// Converts packed RGB in place. Like browsers, it ignores a profile that it cannot use.
pub(crate) fn convert_to_srgb(pixels: &mut [u8], profile: &ColorProfile) {
    let transform = Some(profile)
        .filter(|source| source.color_space == DataColorSpace::Rgb)
        .and_then(|source| {
            let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
            (source.create_transform_8bit(Layout::Rgb, &srgb, Layout::Rgb, options)).ok()
        })
        .filter(|transform| changes_colours(transform.as_ref()));
    if let Some(transform) = transform {
        for chunk in pixels.chunks_mut(CHUNK_BYTES) {
            chunk.copy_from_slice(&apply(transform.as_ref(), chunk));
        }
    }
}

/// Most profiles are sRGB already, and applying one would only cost time and add rounding.
fn changes_colours(transform: &Transform8BitExecutor) -> bool {
    let samples = [
        200, 40, 40, 40, 200, 40, 40, 40, 200, 128, 128, 128, 24, 24, 24,
    ];
    (apply(transform, &samples).into_iter().zip(samples)).any(|(new, old)| new.abs_diff(old) > 1)
}

fn apply(transform: &Transform8BitExecutor, pixels: &[u8]) -> Vec<u8> {
    let mut converted = vec![0; pixels.len()];
    (transform.transform(pixels, &mut converted)).expect("both sides hold the same whole pixels");
    converted
}
