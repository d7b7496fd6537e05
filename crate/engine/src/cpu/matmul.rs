//! The dense matrix product, for Winograd's transformed patches, which have no zeros to skip.

use super::simd::F32x4;

/// Rows that are multiplied together. A panel holds one vector of them for each depth.
pub(super) const PANEL_ROWS: usize = 4;

/// A `depth` x `quads` matrix, cut into strips two quads wide so that each is read in order.
pub(super) struct Weights {
    strips: Vec<[F32x4; 2]>,
    depth: usize,
}

impl Weights {
    pub fn zeroed(depth: usize, quads: usize) -> Self {
        Self {
            strips: vec![[F32x4::zero(); 2]; depth * quads.div_ceil(2)],
            depth,
        }
    }

    pub fn set(&mut self, depth: usize, quad: usize, value: F32x4) {
        self.strips[quad / 2 * self.depth + depth][quad % 2] = value;
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Quads in a row of products, with padding.
    pub fn row_len(&self) -> usize {
        2 * (self.strips.len() / self.depth)
    }

    /// Multiplies whole panels by the weights, into rows of `products` that are `row_len` long.
    pub fn multiply(&self, panels: &[F32x4], products: &mut [F32x4]) {
        let pairs_per_row = self.row_len() / 2;
        let products = products.as_chunks_mut::<2>().0;
        for (column, strip) in self.strips.chunks_exact(self.depth).enumerate() {
            multiply_strip(panels, strip, &mut products[column..], pairs_per_row);
        }
    }
}

/// Eight accumulators keep two fused multiply-add units busy and, with their operands, fill the
/// registers that V8 has on x86. Larger tiles and unrolled loops spill and run at half the speed.
#[cfg_attr(
    all(target_arch = "wasm32", feature = "relaxed-simd"),
    target_feature(enable = "relaxed-simd")
)]
#[inline(never)]
fn multiply_strip(
    panels: &[F32x4],
    strip: &[[F32x4; 2]],
    products: &mut [[F32x4; 2]],
    stride: usize,
) {
    let panels: &[[f32; PANEL_ROWS]] = bytemuck::cast_slice(panels);
    for (index, panel) in panels.chunks_exact(strip.len()).enumerate() {
        let mut sums = [[F32x4::zero(); 2]; PANEL_ROWS];
        for (values, &[left, right]) in panel.iter().zip(strip) {
            for (sum, &value) in sums.iter_mut().zip(values) {
                let value = F32x4::splat(value);
                *sum = [value.mul_add(left, sum[0]), value.mul_add(right, sum[1])];
            }
        }
        for (row, sum) in sums.into_iter().enumerate() {
            products[(index * PANEL_ROWS + row) * stride] = sum;
        }
    }
}
