use js_sys::{Float32Array, Uint8Array};
use kerascreen_screen::cause::{self, Cause};
use kerascreen_screen::follow_up::model::{self, FollowUpCause};
use kerascreen_screen::own;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, tensors_from_js};
use crate::encoder::Encoder;
use crate::engines::Graph;
use crate::photo::{Pack, PhotoAnalysis};

#[wasm_bindgen]
impl Pack {
    /// Nothing unless the pack brings its own network.
    #[wasm_bindgen(js_name = ownGraph)]
    pub fn own_graph(&self) -> Result<Option<Graph>> {
        let (Some(onnx), [network]) = (&self.0.onnx, &self.0.networks[..]) else {
            return Ok(None);
        };
        let whole = kerascreen_engine::Graph::from_onnx(onnx)?;
        Ok(Some(Graph(whole.cut(&network.cut)?)))
    }

    #[wasm_bindgen(js_name = ownInput)]
    pub fn own_input(&self, analysis: &PhotoAnalysis) -> Option<Vec<f32>> {
        Some(self.0.own_input()?.tensor(&analysis.reading().picture))
    }

    #[wasm_bindgen(js_name = ownEncoder)]
    pub fn own_encoder(&self) -> Result<Option<Uint8Array>> {
        Ok(self
            .0
            .follow_up_model()?
            .networks
            .own_encoder()
            .map(Into::into))
    }
}

/// `analysis` must be finished. `outputs` are those of the pack's own network, if it has one.
#[wasm_bindgen(js_name = causeOf)]
pub fn cause_of(
    pack: &Pack,
    analysis: &PhotoAnalysis,
    outputs: Option<Vec<Float32Array>>,
) -> Result<Ts<Cause>> {
    let outputs = tensors_from_js(outputs.unwrap_or_default());
    Ok(own::assess(&pack.0, (analysis.reading(), &outputs))?.into_ts()?)
}

#[wasm_bindgen(js_name = followUpCause)]
pub fn follow_up_cause(
    pack: &Pack,
    first: &PhotoAnalysis,
    first_outputs: Vec<Float32Array>,
    second: &PhotoAnalysis,
    second_outputs: Vec<Float32Array>,
    normalised: &str,
    encoder: &Encoder,
) -> Result<Option<Ts<FollowUpCause>>> {
    let outputs = [first_outputs, second_outputs].map(tensors_from_js);
    let photos = [
        (first.reading(), &outputs[0][..]),
        (second.reading(), &outputs[1][..]),
    ];
    let encode = |text: &str, pictures: &[f32], rows| encoder.encode(text, pictures, rows);
    let cause = model::assess(&pack.0, photos, normalised, &encode)?;
    Ok(cause.map(|it| it.into_ts()).transpose()?)
}

#[wasm_bindgen(js_name = combineCauses)]
pub fn combine_causes(causes: Vec<Ts<Cause>>) -> Result<Ts<Cause>> {
    let causes: Vec<Cause> =
        (causes.iter().map(Ts::to_rust)).collect::<std::result::Result<_, _>>()?;
    Ok(cause::combine(&causes)?.into_ts()?)
}
