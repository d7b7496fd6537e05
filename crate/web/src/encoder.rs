use kerascreen_screen::{Refusal, RefusalCode};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const ENCODER: &str = "export interface Encoder { run(text: string, pictures: Float32Array, rows: number): Float32Array }";

#[wasm_bindgen]
extern "C" {
    /// The `rten` module's `Bert`, as another module sees it.
    #[wasm_bindgen(typescript_type = "Encoder")]
    pub type Encoder;

    #[wasm_bindgen(method, catch)]
    fn run(
        this: &Encoder,
        text: &str,
        pictures: &[f32],
        rows: usize,
    ) -> Result<Vec<f32>, js_sys::Error>;
}

impl Encoder {
    pub fn encode(&self, text: &str, pictures: &[f32], rows: usize) -> Result<Vec<f32>, Refusal> {
        (self.run(text, pictures, rows))
            .map_err(|error| Refusal::new(RefusalCode::EngineUnavailable, error.message()))
    }
}
