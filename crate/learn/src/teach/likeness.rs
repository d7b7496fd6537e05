//! Finds photos that are one picture, or nearly, so that neither tests the other.

use kerascreen_screen::photo::sample::THUMBNAIL_SIDE;

/// Saving or scaling a photo again moves no pixel of its thumbnail by more grey levels.
const COPY_WITHIN: u8 = 4;
/// The mean difference in grey levels of two shots taken moments apart.
const NEAR_WITHIN: f32 = 6.0;
/// Where all photos look alike, as from one fixed camera, a pair must stand out from the others.
const NEAR_SHARE_OF_TYPICAL: f32 = 0.2;

const BLOCK: usize = 8;
const BLOCKS: usize = THUMBNAIL_SIDE / BLOCK;

/// Sets that can be joined, by union-find.
pub(super) struct Groups(Vec<usize>);

impl Groups {
    pub fn new(len: usize) -> Self {
        Self((0..len).collect())
    }

    /// The lowest member of `item`'s group.
    pub fn first(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Every group with more than one member.
    pub fn several(mut self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.0.len()];
        (0..groups.len()).for_each(|item| groups[self.first(item)].push(item));
        groups.retain(|it| it.len() > 1);
        groups
    }
}

#[derive(Default)]
pub(super) struct Likeness {
    pub copies: Vec<Vec<usize>>,
    /// Has only the first of each set of copies.
    pub near: Vec<Vec<usize>>,
}

/// The groups hold indices into `thumbnails`.
pub(super) fn find(thumbnails: &[Option<&[u8]>]) -> Likeness {
    let present: Vec<(usize, &[u8])> = (thumbnails.iter().enumerate())
        .filter_map(|(index, it)| Some((index, (*it)?)))
        .collect();
    let half = present.len() / 2;
    let apart = (present.iter().zip(&present[half..])).map(|(a, b)| difference(a.1, b.1));
    let typical = apart.sum::<f32>() / (present.len() - half).max(1) as f32;
    let near_within = NEAR_WITHIN.min(NEAR_SHARE_OF_TYPICAL * typical);
    // Means differ by no more than pixels do, so they rule most pairs out cheaply.
    let reach = near_within.max(COPY_WITHIN.into()) + 1.0;
    let mut sorted: Vec<_> = (present.into_iter())
        .map(|(index, pixels)| (mean(pixels), block_means(pixels), index, pixels))
        .collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut copies, mut near_pairs) = (Groups::new(thumbnails.len()), Vec::new());
    for (position, (level, blocks, index, pixels)) in sorted.iter().enumerate() {
        let candidates = (sorted[position + 1..].iter())
            .take_while(|other| other.0 - level <= reach)
            .filter(|other| difference(blocks, &other.1) <= reach);
        for (.., other, other_pixels) in candidates {
            if (pixels.iter().zip(*other_pixels)).all(|(a, b)| a.abs_diff(*b) <= COPY_WITHIN) {
                copies.join(*index, *other);
            } else if difference(pixels, other_pixels) < near_within {
                near_pairs.push((*index, *other));
            }
        }
    }
    let mut near = Groups::new(thumbnails.len());
    for (a, b) in near_pairs {
        near.join(copies.first(a), copies.first(b));
    }
    Likeness {
        copies: copies.several(),
        near: near.several(),
    }
}

fn difference(first: &[u8], second: &[u8]) -> f32 {
    let apart = first.iter().zip(second).map(|(a, b)| a.abs_diff(*b));
    apart.map(u32::from).sum::<u32>() as f32 / first.len() as f32
}

fn mean(levels: &[u8]) -> f32 {
    levels.iter().copied().map(u32::from).sum::<u32>() as f32 / levels.len() as f32
}

fn block_means(rgb: &[u8]) -> [u8; 3 * BLOCKS * BLOCKS] {
    let mut sums = [0; 3 * BLOCKS * BLOCKS];
    for (index, &level) in rgb.iter().enumerate() {
        let (row, column) = (index / 3 / THUMBNAIL_SIDE, index / 3 % THUMBNAIL_SIDE);
        sums[3 * (row / BLOCK * BLOCKS + column / BLOCK) + index % 3] += usize::from(level);
    }
    sums.map(|it| (it / (BLOCK * BLOCK)) as u8)
}
