//! Seeded draws.

use std::f32::consts::TAU;

pub struct Random(fastrand::Rng);

impl Random {
    /// Each `stream` of a seed is independent, so work can be shared among threads in any order.
    pub fn new(seed: u64, stream: usize) -> Self {
        let base = fastrand::Rng::with_seed(seed).u64(..);
        Self(fastrand::Rng::with_seed(base ^ stream as u64).fork())
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// Uniform in the logarithm, as suits a factor.
    pub fn factor(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn normal(&mut self, deviation: f32) -> f32 {
        deviation * (-2.0 * (1.0 - self.0.f32()).ln()).sqrt() * (TAU * self.0.f32()).cos()
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }

    /// Drawn as `u32`, because draws of `usize` differ between wasm and a 64-bit machine.
    pub fn below(&mut self, len: usize) -> usize {
        self.0.u32(..len as u32) as usize
    }
}
