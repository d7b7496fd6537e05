//! Four floats as one wasm vector.
//!
//! Other targets get plain arrays. They are slow and serve only to test the kernels natively.

pub(super) use target::F32x4;

#[cfg(target_arch = "wasm32")]
mod target {
    use std::arch::wasm32::*;

    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(transparent)]
    pub struct F32x4(v128);

    impl F32x4 {
        pub fn splat(value: f32) -> Self {
            Self(f32x4_splat(value))
        }

        pub fn add(self, other: Self) -> Self {
            Self(f32x4_add(self.0, other.0))
        }

        pub fn sub(self, other: Self) -> Self {
            Self(f32x4_sub(self.0, other.0))
        }

        pub fn mul(self, other: Self) -> Self {
            Self(f32x4_mul(self.0, other.0))
        }

        /// One instruction on x86, where `f32x4_max` takes eight to get NaN right.
        pub fn max(self, other: Self) -> Self {
            Self(f32x4_pmax(self.0, other.0))
        }

        /// `self * factor + term`. It inlines only into functions with the same target feature.
        #[cfg_attr(feature = "relaxed-simd", target_feature(enable = "relaxed-simd"))]
        #[inline]
        pub fn mul_add(self, factor: Self, term: Self) -> Self {
            #[cfg(feature = "relaxed-simd")]
            return Self(f32x4_relaxed_madd(self.0, factor.0, term.0));
            #[cfg(not(feature = "relaxed-simd"))]
            return self.mul(factor).add(term);
        }

        /// A bit for each lane in which either is not zero. NaN is not zero.
        pub fn nonzero_lanes([a, b]: [Self; 2]) -> usize {
            i32x4_bitmask(f32x4_ne(v128_or(a.0, b.0), f32x4_splat(0.0))).into()
        }

        pub fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
            let ab_low = i32x4_shuffle::<0, 4, 1, 5>(a.0, b.0);
            let ab_high = i32x4_shuffle::<2, 6, 3, 7>(a.0, b.0);
            let cd_low = i32x4_shuffle::<0, 4, 1, 5>(c.0, d.0);
            let cd_high = i32x4_shuffle::<2, 6, 3, 7>(c.0, d.0);
            [
                Self(i64x2_shuffle::<0, 2>(ab_low, cd_low)),
                Self(i64x2_shuffle::<1, 3>(ab_low, cd_low)),
                Self(i64x2_shuffle::<0, 2>(ab_high, cd_high)),
                Self(i64x2_shuffle::<1, 3>(ab_high, cd_high)),
            ]
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod target {
    use std::array::from_fn;

    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(transparent)]
    pub struct F32x4([f32; 4]);

    impl F32x4 {
        pub fn splat(value: f32) -> Self {
            Self([value; 4])
        }

        pub fn add(self, other: Self) -> Self {
            Self(from_fn(|lane| self.0[lane] + other.0[lane]))
        }

        pub fn sub(self, other: Self) -> Self {
            Self(from_fn(|lane| self.0[lane] - other.0[lane]))
        }

        pub fn mul(self, other: Self) -> Self {
            Self(from_fn(|lane| self.0[lane] * other.0[lane]))
        }

        pub fn max(self, other: Self) -> Self {
            Self(from_fn(|lane| self.0[lane].max(other.0[lane])))
        }

        pub fn mul_add(self, factor: Self, term: Self) -> Self {
            self.mul(factor).add(term)
        }

        pub fn nonzero_lanes([a, b]: [Self; 2]) -> usize {
            let either = |lane: usize| a.0[lane] != 0.0 || b.0[lane] != 0.0;
            (0..4).map(|lane| usize::from(either(lane)) << lane).sum()
        }

        pub fn transpose(rows: [Self; 4]) -> [Self; 4] {
            from_fn(|lane| Self(rows.map(|row| row.0[lane])))
        }
    }
}

impl F32x4 {
    pub fn zero() -> Self {
        Self::splat(0.0)
    }

    pub fn scale(self, factor: f32) -> Self {
        self.mul(Self::splat(factor))
    }

    pub fn from_quads(quads: &[[f32; 4]]) -> Vec<Self> {
        quads.iter().map(|&quad| bytemuck::cast(quad)).collect()
    }
}
