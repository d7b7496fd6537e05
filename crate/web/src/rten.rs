use js_sys::Float32Array;
use kerascreen_engine::{self as engine, General, Graph};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, tensors_to_js};

#[wasm_bindgen]
pub struct RtenNetwork(General);

#[wasm_bindgen]
impl RtenNetwork {
    #[wasm_bindgen(constructor)]
    pub fn new(onnx: &[u8]) -> Result<Self> {
        Ok(Self(General::new(&Graph::from_onnx(onnx)?)?))
    }

    pub fn run(&self, input: &[f32]) -> Result<Vec<Float32Array>> {
        Ok(tensors_to_js(self.0.run(input)?))
    }
}

#[wasm_bindgen(js_name = withShapes)]
pub fn with_shapes(onnx: &[u8]) -> Result<Vec<u8>> {
    Ok(General::to_onnx_with_shapes(&Graph::from_onnx(onnx)?)?)
}

#[wasm_bindgen]
pub struct Bert(engine::TextEncoder);

#[wasm_bindgen]
impl Bert {
    #[wasm_bindgen(constructor)]
    pub fn new(onnx: Vec<u8>) -> Result<Self> {
        Ok(Self(engine::TextEncoder::new(onnx)?))
    }

    pub fn run(&self, text: &str, pictures: &[f32], rows: usize) -> Result<Vec<f32>> {
        Ok(self.0.run(text, pictures, rows)?)
    }
}
