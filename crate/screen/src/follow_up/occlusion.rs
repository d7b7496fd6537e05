//! Heat maps for both visits, by hiding one patch of their feature maps after another.
//!
//! Blanking a patch of one photo would itself look like a change between the visits, wherever it
//! fell. So only what is unusual is hidden: each feature that a photo has more of than a typical
//! one is turned down there, in proportion. Crops of the cornea line up, and have the same patch
//! hidden in both.

use super::model::pair;
use crate::Refusal;
use crate::model::pool;
use crate::photo::{HeatMap, Region};

/// Full heat needs at least this effect: the log odds that would move if the whole photo mattered
/// as much as the patch. So photos that hardly count stay faint.
const LEAST_PEAK: f32 = 6.0;

/// A square feature map, and how much each cell counts in its mean.
pub(super) struct Cells<'a> {
    pub features: &'a [f32],
    pub weights: Vec<f32>,
    pub region: Region,
}

impl Cells<'_> {
    pub fn pooled(&self) -> Vec<f32> {
        pool(self.features, &self.weights)
    }

    fn side(&self) -> usize {
        self.weights.len().isqrt()
    }

    /// The cell and its neighbours, each with its share in a mean that fades from the middle.
    fn patch(&self, cell: usize) -> Vec<(usize, f32)> {
        let (side, total) = (self.side(), self.weights.iter().sum::<f32>());
        let near = |middle: usize| {
            let span = middle.saturating_sub(1)..side.min(middle + 2);
            span.map(move |at| (at, if at == middle { 1.0 } else { 0.5 }))
        };
        let cells = near(cell / side).flat_map(|(row, down)| {
            near(cell % side).map(move |(column, across)| (row * side + column, down * across))
        });
        (cells.map(|(at, fade)| (at, fade * self.weights[at] / total))).collect()
    }

    /// `pooled`, less what is unusual in the patch around `cell`.
    fn hiding(&self, cell: usize, pooled: &[f32], typical: &[f32]) -> Vec<f32> {
        let (patch, channels) = (
            self.patch(cell),
            self.features.chunks_exact(self.weights.len()),
        );
        let hide = |((channel, &mean), &typical): ((&[f32], &f32), &f32)| {
            // A network whose features can be negative has no "more" below zero.
            let unusual = if mean > typical.max(0.0) {
                1.0 - typical.max(0.0) / mean
            } else {
                0.0
            };
            mean - unusual
                * patch
                    .iter()
                    .map(|&(at, share)| share * channel[at])
                    .sum::<f32>()
        };
        channels.zip(pooled).zip(typical).map(hide).collect()
    }
}

/// `log_odds` gives the model's for each of some pairs.
pub(super) fn heat_maps(
    visits: [Cells; 2],
    are_aligned: bool,
    typical: &[f32],
    log_odds: impl Fn(&[Vec<f32>]) -> Result<Vec<f32>, Refusal>,
) -> Result<[HeatMap; 2], Refusal> {
    let (pooled, side) = (visits.each_ref().map(Cells::pooled), visits[0].side());
    let together: &[&[usize]] = if are_aligned {
        &[&[0, 1]]
    } else {
        &[&[0], &[1]]
    };
    let patches: Vec<(&[usize], usize)> = (together.iter())
        .flat_map(|&group| (0..side * side).map(move |cell| (group, cell)))
        .filter(|(group, cell)| group.iter().any(|&it| visits[it].weights[*cell] > 0.0))
        .collect();
    let hidden = |&(group, cell): &(&[usize], usize)| {
        let [first, second] = [0, 1].map(|it| match group.contains(&it) {
            true => visits[it].hiding(cell, &pooled[it], typical),
            false => pooled[it].clone(),
        });
        pair(&first, &second)
    };
    let whole = pair(&pooled[0], &pooled[1]);
    let scores = log_odds(
        &[whole]
            .into_iter()
            .chain(patches.iter().map(hidden))
            .collect::<Vec<_>>(),
    )?;

    let mut heats = [vec![0.0; side * side], vec![0.0; side * side]];
    for ((group, cell), score) in patches.into_iter().zip(&scores[1..]) {
        for &visit in group {
            // A whole patch counts for four cells.
            let patches_in_photo = visits[visit].weights.iter().sum::<f32>() / 4.0;
            heats[visit][cell] = (score - scores[0]).abs() * patches_in_photo;
        }
    }
    let peak = heats
        .iter()
        .flatten()
        .fold(LEAST_PEAK, |peak, it| it.max(peak));
    Ok([0, 1].map(|visit| HeatMap {
        width: side,
        height: side,
        values: heats[visit].iter().map(|it| it / peak).collect(),
        region: visits[visit].region,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two channels on 5 x 5 cells. The first is the same in both visits, and strongest in a
    /// corner; the second appears in the middle at the second visit. The model reads the change.
    fn maps(are_aligned: bool, slope: f32) -> [Vec<f32>; 2] {
        let mut features = [[0.0; 50]; 2];
        (features[0][0], features[1][0], features[1][25 + 12]) = (100.0, 100.0, 25.0);
        let cells = |visit: usize| Cells {
            features: &features[visit],
            weights: vec![1.0; 25],
            region: Region::WHOLE,
        };
        let log_odds =
            |pairs: &[Vec<f32>]| Ok(pairs.iter().map(|it| slope * (it[2] + it[3])).collect());
        let maps = heat_maps([0, 1].map(cells), are_aligned, &[4.0, 0.0], log_odds);
        maps.unwrap().map(|it| it.values)
    }

    #[test]
    fn heat_lies_on_what_changed_and_fades_when_it_hardly_counts() {
        let [first, second] = maps(true, -3.0);
        assert_eq!([0, 6, 7, 12].map(|it| second[it]), [0.0, 0.25, 0.5, 1.0]);
        assert_eq!(first, second);
        assert_eq!(maps(false, -3.0), [vec![0.0; 25], second]);
        assert!((maps(true, 0.096)[1][12] - 0.1).abs() < 1e-4);
    }
}
