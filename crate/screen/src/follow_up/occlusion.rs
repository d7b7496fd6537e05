//! Heat maps for both visits, by leaving cells of a feature map out of its mean.

use super::model::pair;
use crate::Refusal;
use crate::model::{LinearHead, dot, pool};
use crate::photo::{HeatMap, Region};

/// The encoder must run again for whatever is hidden, so for it cells are hidden in blocks, this
/// many to a side. What reaches the last layer directly is worked out for each cell.
const BLOCKS: usize = 7;

/// Full heat needs at least this effect: the log odds that would move if the whole photo mattered
/// as much as the cell. So a photo that hardly counts stays faint.
const LEAST_PEAK: f32 = 10.0;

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

    /// The cells of each block that counts for anything.
    fn blocks(&self) -> Vec<Vec<usize>> {
        let side = self.side();
        let mut blocks = vec![Vec::new(); BLOCKS * BLOCKS];
        for cell in (0..side * side).filter(|&it| self.weights[it] > 0.0) {
            blocks[cell / side * BLOCKS / side * BLOCKS + cell % side * BLOCKS / side].push(cell);
        }
        blocks.retain(|it| !it.is_empty());
        blocks
    }

    fn pooled_without(&self, block: &[usize]) -> Vec<f32> {
        let mut weights = self.weights.clone();
        block.iter().for_each(|&cell| weights[cell] = 0.0);
        pool(self.features, &weights)
    }

    /// How much hiding each cell lowers the mean's product with `slopes`.
    fn direct_effects(&self, slopes: Vec<f32>) -> Vec<f32> {
        let layer = LinearHead {
            weights: vec![slopes],
            biases: vec![0.0],
        };
        let scores = layer
            .cell_logits(self.features, self.weights.len())
            .concat();
        let (mean, total) = (
            pool(&scores, &self.weights)[0],
            self.weights.iter().sum::<f32>(),
        );
        (scores.iter().zip(&self.weights))
            .map(|(score, weight)| (score - mean) * weight / (total - weight))
            .collect()
    }
}

/// `whole` is the last layer's input with nothing hidden, and `rows` gives it for other pairs.
pub(super) fn heat_maps(
    visits: [Cells; 2],
    head: &LinearHead,
    whole: &[f32],
    rows: impl Fn(&[Vec<f32>]) -> Result<Vec<Vec<f32>>, Refusal>,
) -> Result<[HeatMap; 2], Refusal> {
    let pooled = visits.each_ref().map(Cells::pooled);
    let slopes = pair(&head.weights[1], &head.weights[0]).split_off(whole.len());
    let encoded_width = whole
        .len()
        .checked_sub(2 * pooled[0].len())
        .unwrap_or(whole.len());
    let (by_encoder, by_pair) = slopes.split_at(encoded_width);
    let (by_first, by_change) = by_pair.split_at(by_pair.len() / 2);
    let by_visit = [
        by_first.iter().zip(by_change).map(|(a, b)| a + b).collect(),
        by_change.iter().map(|it| -it).collect(),
    ];
    let score = |row: &[f32]| dot(by_encoder, &row[..encoded_width]);

    let mut heats = Vec::new();
    for (visit, (cells, slopes)) in visits.iter().zip(by_visit).enumerate() {
        let (mut effects, blocks) = (cells.direct_effects(slopes), cells.blocks());
        let hidden = |block: &Vec<usize>| {
            let mut pooled = pooled.clone();
            pooled[visit] = cells.pooled_without(block);
            pair(&pooled[0], &pooled[1])
        };
        let pairs: Vec<_> = blocks.iter().map(hidden).collect();
        for (block, row) in blocks.iter().zip(rows(&pairs)?) {
            let size: f32 = block.iter().map(|&cell| cells.weights[cell]).sum();
            let effect = (score(whole) - score(&row)) / size;
            (block.iter()).for_each(|&cell| effects[cell] += effect * cells.weights[cell]);
        }
        let total: f32 = cells.weights.iter().sum();
        heats.push(
            effects
                .iter()
                .map(|it| it.abs() * total)
                .collect::<Vec<_>>(),
        );
    }
    let peak = heats
        .iter()
        .flatten()
        .fold(LEAST_PEAK, |peak, it| it.max(peak));
    Ok([0, 1].map(|visit| HeatMap {
        width: visits[visit].side(),
        height: visits[visit].side(),
        values: heats[visit].iter().map(|it| it / peak).collect(),
        region: visits[visit].region,
    }))
}

#[cfg(test)]
mod tests {
    use kerascreen_engine::probe::seeded_input;

    use super::*;

    const CHANNELS: usize = 3;

    /// With a block for each cell, the shortcut must equal running everything again.
    #[test]
    fn heat_is_the_change_in_log_odds_when_a_cell_is_hidden() {
        let features = [1, 2].map(|seed| seeded_input(seed, CHANNELS * BLOCKS * BLOCKS));
        let cells = |visit: usize| Cells {
            features: &features[visit],
            weights: (0..BLOCKS * BLOCKS)
                .map(|it| (it % 4) as f32 / 3.0)
                .collect(),
            region: Region::WHOLE,
        };
        let row = |pair: &Vec<f32>| [&[(pair[0] + 3.0 * pair[4]).tanh()], &pair[..]].concat();
        let head = LinearHead {
            weights: vec![vec![1.0; 7], vec![9.0, -4.0, 2.0, 0.0, 7.0, -3.0, 5.0]],
            biases: vec![0.0; 2],
        };
        let log_odds = |hidden: [&[usize]; 2]| {
            let [first, second] = [0, 1].map(|it| cells(it).pooled_without(hidden[it]));
            let logits = head.logits(&row(&pair(&first, &second)));
            logits[1] - logits[0]
        };
        let whole = row(&pair(&cells(0).pooled(), &cells(1).pooled()));
        let rows = |pairs: &[Vec<f32>]| Ok(pairs.iter().map(row).collect());
        let maps = heat_maps([0, 1].map(cells), &head, &whole, rows).unwrap();

        let change = |index: usize| {
            let mut hidden: [&[usize]; 2] = [&[], &[]];
            let cell = [index % 49];
            hidden[index / 49] = &cell;
            (log_odds([&[], &[]]) - log_odds(hidden)).abs()
        };
        let peak = (0..98).map(change).fold(0.0, f32::max);
        for (index, heat) in maps.iter().flat_map(|it| &it.values).enumerate() {
            assert!((heat - change(index) / peak).abs() < 1e-4, "cell {index}");
        }
    }
}
