//! The fused reading and writing that every kernel shares.

use super::simd::F32x4;
use crate::plan::{Operation, Step, View};

/// Reads a step's source through its prologue.
pub(super) struct Reader {
    pub view: View,
    /// Scale and shift for each quad.
    affine: Option<Vec<[F32x4; 2]>>,
    floor: F32x4,
    zeros: Vec<F32x4>,
}

impl Reader {
    pub fn new(step: &Step) -> Self {
        let prologue = step.prologue.as_ref();
        Self {
            view: step.source,
            affine: prologue.map(|prologue| {
                let pairs = prologue.scale.iter().zip(&prologue.shift);
                pairs
                    .map(|(&scale, &shift)| bytemuck::cast([scale, shift]))
                    .collect()
            }),
            floor: F32x4::splat(prologue.map_or(f32::MIN, |prologue| prologue.floor)),
            zeros: vec![F32x4::zero(); step.source.quads],
        }
    }

    /// The channels at `offset` from `corner` before the prologue, or nothing in the padding.
    #[inline(always)]
    fn stored<'a>(
        &self,
        arena: &'a [F32x4],
        corner: [usize; 2],
        offset: [usize; 2],
    ) -> Option<&'a [F32x4]> {
        let y = corner[0].wrapping_add(offset[0]);
        let x = corner[1].wrapping_add(offset[1]);
        let [height, width] = self.view.size;
        (y < height && x < width).then(|| &arena[self.view.pixel(y * width + x)])
    }

    #[inline(always)]
    fn normalise(&self, value: F32x4, [scale, shift]: [F32x4; 2]) -> F32x4 {
        value.mul(scale).add(shift).max(self.floor)
    }

    /// The channels at `offset` from `corner`, or nothing in the padding. `spare`, which is as
    /// long as a pixel, holds them if there is a prologue to apply.
    #[inline(always)]
    pub fn pixel<'a>(
        &self,
        arena: &'a [F32x4],
        corner: [usize; 2],
        offset: [usize; 2],
        spare: &'a mut [F32x4],
    ) -> Option<&'a [F32x4]> {
        let stored = self.stored(arena, corner, offset)?;
        let Some(affine) = &self.affine else {
            return Some(stored);
        };
        for ((slot, &value), &affine) in spare.iter_mut().zip(stored).zip(affine) {
            *slot = self.normalise(value, affine);
        }
        Some(spare)
    }

    /// Fills two rows of one length with two pixels' channels, from `first_quad` on.
    #[inline(always)]
    pub fn pair(
        &self,
        arena: &[F32x4],
        corners: [[usize; 2]; 2],
        offset: [usize; 2],
        first_quad: usize,
        [upper, lower]: [&mut [F32x4]; 2],
    ) {
        let first = self.stored(arena, corners[0], offset);
        let second = self.stored(arena, corners[1], offset);
        let values = (first.unwrap_or(&self.zeros)[first_quad..].iter())
            .zip(&second.unwrap_or(&self.zeros)[first_quad..]);
        let quads = upper.iter_mut().zip(&mut *lower).zip(values);
        let Some(affine) = &self.affine else {
            return quads.for_each(|((upper, lower), (&a, &b))| (*upper, *lower) = (a, b));
        };
        for (((upper, lower), (&a, &b)), &affine) in quads.zip(&affine[first_quad..]) {
            (*upper, *lower) = (self.normalise(a, affine), self.normalise(b, affine));
        }
        // The prologue has shifted the padding, which must stay zero.
        for (row, stored) in [(upper, first), (lower, second)] {
            if stored.is_none() {
                row.fill(F32x4::zero());
            }
        }
    }

    /// The arena from `corner` on, if a window there can be read just as it is stored.
    #[inline(always)]
    pub fn plain<'a>(
        &self,
        arena: &'a [F32x4],
        corner: [usize; 2],
        window: [usize; 2],
    ) -> Option<&'a [F32x4]> {
        let size = self.view.size;
        let fits = |axis: usize| corner[axis].saturating_add(window[axis]) <= size[axis];
        (self.affine.is_none() && fits(0) && fits(1))
            .then(|| &arena[self.view.pixel(corner[0] * size[1] + corner[1]).start..])
    }

    /// A pixel of padding.
    pub fn zeros(&self) -> &[F32x4] {
        &self.zeros
    }
}

/// Writes a step's target: adds the bias and the residual, then rectifies.
pub(super) struct Writer {
    pub view: View,
    bias: Vec<F32x4>,
    residual: Option<View>,
    floor: F32x4,
}

impl Writer {
    pub fn new(step: &Step) -> Self {
        Self {
            view: step.target,
            bias: match &step.operation {
                Operation::Conv(filter) => F32x4::from_quads(&filter.bias),
                Operation::Max | Operation::Mean => vec![F32x4::zero(); step.target.quads],
            },
            residual: step.residual,
            floor: F32x4::splat(if step.relu { 0.0 } else { f32::NEG_INFINITY }),
        }
    }

    #[inline(always)]
    pub fn write(&self, arena: &mut [F32x4], pixel: usize, values: &mut [F32x4]) {
        if let Some(residual) = &self.residual {
            for (value, &term) in values.iter_mut().zip(&arena[residual.pixel(pixel)]) {
                *value = value.add(term);
            }
        }
        let target = &mut arena[self.view.pixel(pixel)];
        for ((slot, value), &bias) in target.iter_mut().zip(values).zip(&self.bias) {
            *slot = value.add(bias).max(self.floor);
        }
    }
}
