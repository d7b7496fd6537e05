use std::sync::Arc;

use js_sys::Float32Array;
use kerascreen_screen::card::Card;
use kerascreen_screen::pack::{self, sha256_hex};
use kerascreen_screen::photo::{self, PhotoFinding};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, tensors_from_js};
use crate::engines::Graph;
use crate::picture::Picture;

#[wasm_bindgen]
pub struct Pack(pub(crate) Arc<pack::Pack>);

#[wasm_bindgen]
impl Pack {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Arc::new(pack::Pack::from_bytes(bytes)?)))
    }

    #[wasm_bindgen(getter)]
    pub fn name(&self) -> String {
        self.0.evidence.pack.clone()
    }

    pub fn card(&self) -> Result<Ts<Card>> {
        Ok(self.0.card.into_ts()?)
    }

    /// The pack's networks, cut from the backbone that it was fitted on.
    pub fn graphs(&self, backbone: &[u8]) -> Result<Vec<Graph>> {
        self.0.check_backbone(&sha256_hex(backbone))?;
        let whole = kerascreen_engine::Graph::from_onnx(backbone)?;
        (self.0.networks.iter())
            .map(|network| Ok(Graph(whole.cut(&network.cut)?)))
            .collect()
    }

    /// Whether `outputs` are what the pack recorded for one of a network's probes.
    pub fn matches(&self, network: usize, probe: usize, outputs: Vec<Float32Array>) -> bool {
        (self.0.networks.get(network))
            .is_some_and(|network| network.reference.matches(probe, &tensors_from_js(outputs)))
    }
}

/// A photo on its way to a finding. Until there is one, a network is waiting to be run.
#[wasm_bindgen]
pub struct PhotoAnalysis(pub(crate) photo::Step);

#[wasm_bindgen]
impl PhotoAnalysis {
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &Pack, picture: Picture) -> Result<Self> {
        let analysis = photo::Analysis::begin(Arc::clone(&pack.0), picture.0)?;
        Ok(Self(photo::Step::Run(Box::new(analysis))))
    }

    pub fn finding(&self) -> Result<Option<Ts<PhotoFinding>>> {
        match &self.0 {
            photo::Step::Run(_) => Ok(None),
            photo::Step::Done(reading) => Ok(Some(reading.finding.into_ts()?)),
        }
    }

    pub fn network(&self) -> usize {
        self.waiting().network()
    }

    pub fn input(&self) -> Float32Array {
        self.waiting().input().into()
    }

    pub fn resume(self, outputs: Vec<Float32Array>) -> Result<Self> {
        match self.0 {
            photo::Step::Run(analysis) => Ok(Self(analysis.resume(&tensors_from_js(outputs))?)),
            photo::Step::Done(_) => Ok(self),
        }
    }

    pub(crate) fn reading(&self) -> &photo::Reading {
        match &self.0 {
            photo::Step::Run(_) => wasm_bindgen::throw_str("the analysis is not finished"),
            photo::Step::Done(reading) => reading,
        }
    }

    fn waiting(&self) -> &photo::Analysis {
        match &self.0 {
            photo::Step::Run(analysis) => analysis,
            photo::Step::Done(_) => wasm_bindgen::throw_str("the analysis is finished"),
        }
    }
}
