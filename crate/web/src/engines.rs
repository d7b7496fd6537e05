use js_sys::Float32Array;
use kerascreen_engine::{self as engine, probe};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, tensors_from_js, tensors_to_js};

#[wasm_bindgen]
pub struct Graph(pub(crate) engine::Graph);

#[wasm_bindgen]
impl Graph {
    #[wasm_bindgen(constructor)]
    pub fn new(onnx: &[u8]) -> Result<Self> {
        Ok(Self(engine::Graph::from_onnx(onnx)?))
    }

    #[wasm_bindgen(js_name = checkFileSize)]
    pub fn check_file_size(bytes: f64) -> Result<()> {
        Ok(engine::Graph::check_file_size(bytes as u64)?)
    }

    #[wasm_bindgen(js_name = checkInput)]
    pub fn check_input(&self, input: &[f32]) -> Result<()> {
        Ok(self.0.check_input(input)?)
    }

    /// Nothing if the graph needs a general engine.
    pub fn plan(&self) -> Option<Plan> {
        engine::Plan::compile(&self.0).ok().map(Plan)
    }

    #[wasm_bindgen(js_name = toOnnx)]
    pub fn to_onnx(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_onnx()?)
    }

    /// The seeded inputs that an engine must get right.
    pub fn probes(&self) -> Vec<Float32Array> {
        let input = |seed| probe::seeded_input(seed as u64, self.0.input_len());
        tensors_to_js((0..probe::PROBES).map(input).collect())
    }
}

#[wasm_bindgen]
pub struct Plan(engine::Plan);

#[wasm_bindgen]
pub struct CpuNetwork(engine::Cpu);

#[wasm_bindgen]
impl CpuNetwork {
    pub fn together(plans: Vec<Plan>) -> Vec<CpuNetwork> {
        let networks = engine::Cpu::together(plans.into_iter().map(|it| it.0).collect());
        networks.into_iter().map(Self).collect()
    }

    pub fn run(&mut self, input: &[f32]) -> Result<Vec<Float32Array>> {
        Ok(tensors_to_js(self.0.run(input)?))
    }
}

#[wasm_bindgen]
pub struct GpuDevice(engine::GpuDevice);

#[wasm_bindgen]
impl GpuDevice {
    pub async fn open() -> Result<GpuDevice> {
        Ok(Self(engine::GpuDevice::open().await?))
    }

    pub async fn load(&self, plan: Plan) -> Result<GpuNetwork> {
        Ok(GpuNetwork(engine::Gpu::new(&self.0, plan.0).await?))
    }
}

#[wasm_bindgen]
pub struct GpuNetwork(engine::Gpu);

#[wasm_bindgen]
impl GpuNetwork {
    pub async fn run(&mut self, input: Vec<f32>) -> Result<Vec<Float32Array>> {
        Ok(tensors_to_js(self.0.run(&input).await?))
    }
}

#[wasm_bindgen]
pub fn agree(actual: Vec<Float32Array>, expected: Vec<Float32Array>) -> bool {
    probe::agree(&tensors_from_js(actual), &tensors_from_js(expected))
}

#[wasm_bindgen(js_name = probeCount)]
pub fn probe_count() -> usize {
    probe::PROBES
}

#[wasm_bindgen(js_name = timeToBeat)]
pub fn time_to_beat(cpu_times: &[f64]) -> f64 {
    probe::time_to_beat(cpu_times)
}
