//! Traces the cornea's two surfaces in one frame. No frame depends on another.

mod coarse;
mod profile;
mod surfaces;

use kerascreen_formats::video::Frame;

use super::fit::{interpolate, smooth};
use super::scale::DEVICE_SIZE;
use crate::{Refusal, RefusalCode};
use profile::{NODE_WIDTH, node_position};

/// Frames of other widths are traced at the device's, for which the distances here are set.
const NATIVE_WIDTHS: std::ops::RangeInclusive<usize> = 440..=720;
const HEIGHTS: std::ops::RangeInclusive<usize> = 48..=1200;

/// The weight from which a node counts as seen.
const SEEN: f32 = 0.1;
/// In nodes: the longest hidden stretch that is bridged, how far a surface is carried past the
/// last evidence, and the shortest stretch that counts as evidence.
const LONGEST_BRIDGE: usize = 28;
const OVERHANG: usize = 5;
const SHORTEST_RUN: usize = 3;

/// The share of the width over which both surfaces must be seen.
const LEAST_SEEN: f32 = 0.4;
/// In pixels, how far the front must fall away on both sides.
const LEAST_DOME: f32 = 8.0;

/// For each column, pixels from the frame's top edge, or NaN where there is no surface.
#[derive(Clone)]
pub struct Contours {
    pub front: Vec<f32>,
    pub back: Vec<f32>,
    /// The front before smoothing, for fits that must not feel what lies outside their window.
    pub(super) unsmoothed: Vec<f32>,
    /// Whether the front was seen there, and not bridged across a lash or a glint.
    pub seen: Vec<bool>,
}

pub fn trace(frame: &Frame) -> Result<Contours, Refusal> {
    let (width, height) = (frame.width(), frame.height());
    let traced_width = if NATIVE_WIDTHS.contains(&width) {
        width
    } else {
        DEVICE_SIZE.0
    };
    let traced_height = (height * traced_width + width / 2) / width;
    if !HEIGHTS.contains(&traced_height) {
        return Err(no_cornea());
    }
    let resized = (traced_width != width).then(|| frame.resized(traced_width, traced_height));
    let traced = resized.as_ref().unwrap_or(frame);

    let (front, thickness) = surfaces::refine(traced, &rough_front(traced));
    let known = known_nodes(&front.weights);
    let banded = thickness.weights.iter().filter(|&&it| it >= SEEN).count();
    if (banded as f32) < LEAST_SEEN * known.len() as f32 || !is_dome(&front.values, &known) {
        return Err(no_cornea());
    }

    let (across, down) = (
        traced_width as f64 / width as f64,
        height as f64 / traced_height as f64,
    );
    let mut contours = Contours {
        front: vec![f32::NAN; width],
        back: vec![f32::NAN; width],
        unsmoothed: vec![f32::NAN; width],
        seen: vec![false; width],
    };
    let in_frame = |row: f64| {
        Some((row + 0.5) * down)
            .filter(|it| (0.0..height as f64).contains(it))
            .map_or(f32::NAN, |it| it as f32)
    };
    for x in 0..width {
        let position = node_position((x as f64 + 0.5) * across - 0.5);
        let node = (position.round() as usize).min(known.len() - 1);
        if known[node] {
            let row = interpolate(&front.values, position);
            contours.front[x] = in_frame(row);
            // Carried across a hidden stretch, the thickness can fall through zero.
            let thickness = Some(interpolate(&thickness.values, position)).filter(|&it| it > 0.0);
            contours.back[x] = thickness.map_or(f32::NAN, |it| in_frame(row + it));
            contours.unsmoothed[x] = in_frame(row + interpolate(&front.misfits, position));
            contours.seen[x] = front.weights[node] >= SEEN;
        }
    }
    Ok(contours)
}

fn rough_front(frame: &Frame) -> Vec<f32> {
    const STIFFNESS: f64 = 30.0;

    let path = coarse::find_front(frame);
    let path = smooth(&path, &vec![1.0; path.len()], STIFFNESS);
    let cell =
        |node: usize| (node as f64 + 0.5) * NODE_WIDTH as f64 / coarse::CELL_WIDTH as f64 - 0.5;
    (0..frame.width() / NODE_WIDTH)
        .map(|node| interpolate(&path, cell(node)) as f32)
        .collect()
}

/// The nodes that were seen, or lie near enough to some that were.
fn known_nodes(weights: &[f32]) -> Vec<bool> {
    let mut known = vec![false; weights.len()];
    let mut last_end = None;
    for (start, run) in weights.windows(SHORTEST_RUN).enumerate() {
        if run.iter().all(|&it| it >= SEEN) {
            let end = start + SHORTEST_RUN;
            let bridged = last_end.filter(|&it| start <= it + LONGEST_BRIDGE);
            let from = bridged.unwrap_or(start.saturating_sub(OVERHANG));
            known[from..weights.len().min(end + OVERHANG)].fill(true);
            last_end = Some(end);
        }
    }
    known
}

fn is_dome(rows: &[f32], known: &[bool]) -> bool {
    let rows: Vec<f32> = rows
        .iter()
        .zip(known)
        .filter(|it| *it.1)
        .map(|it| *it.0)
        .collect();
    let top = rows.iter().fold(f32::MAX, |a, &b| a.min(b));
    [rows.first(), rows.last()]
        .iter()
        .all(|end| end.is_some_and(|it| it - top >= LEAST_DOME))
}

fn no_cornea() -> Refusal {
    Refusal::new(
        RefusalCode::NoCornea,
        "No cross-section of a cornea can be seen here. Use the video or the stills that the \
         Corvis ST exports.",
    )
}
