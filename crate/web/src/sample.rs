use js_sys::Float32Array;
use kerascreen_screen::photo::{CROP_NETWORK, sample};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, tensors_from_js};
use crate::photo::PhotoAnalysis;

/// What teaching keeps of a photo. While there is an input, its network is waiting to be run.
#[wasm_bindgen]
pub struct Sampling(sample::Sampling);

#[wasm_bindgen]
impl Sampling {
    /// `analysis` must be finished.
    #[wasm_bindgen(constructor)]
    pub fn new(analysis: &PhotoAnalysis, file_size: f64) -> Self {
        Self(sample::Sampling::begin(
            analysis.reading(),
            file_size as u64,
        ))
    }

    pub fn network() -> usize {
        CROP_NETWORK
    }

    pub fn input(&self) -> Option<Float32Array> {
        self.0.input().map(Into::into)
    }

    pub fn resume(&mut self, outputs: Vec<Float32Array>) -> Result<()> {
        Ok(self.0.resume(&tensors_from_js(outputs))?)
    }

    pub fn sample(&self) -> Vec<u8> {
        self.0.sample().to_bytes()
    }
}
