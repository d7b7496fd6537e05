//! DenseNet-121.

use std::collections::HashSet;

use rten_onnx::onnx::{GraphProto, ModelProto, ValueInfoProto};
use serde::Deserialize;

use crate::fill::{bytes_of, filled, graph_of};
use crate::hub::HubFile;
use crate::{Weights, WeightsError};

#[derive(Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub weights: HubFile,
    /// The last tensor that any pack reads. What comes after it is not shipped.
    features: String,
}

pub fn manifest() -> Manifest {
    serde_json::from_str(include_str!("../../../models/densenet121/weights.json"))
        .expect("the manifest is valid")
}

impl Weights {
    /// The ONNX file that ships, and that heads are fitted on.
    pub fn backbone(&self) -> Result<Vec<u8>, WeightsError> {
        let mut model = self.densenet()?;
        cut_at(graph_of(&mut model), manifest().features);
        Ok(bytes_of(&model))
    }

    /// The backbone with its ImageNet classifier, for benchmarks and tests.
    pub fn classifier(&self) -> Result<Vec<u8>, WeightsError> {
        Ok(bytes_of(&self.densenet()?))
    }

    fn densenet(&self) -> Result<ModelProto, WeightsError> {
        let export = include_bytes!("../../../models/densenet121/graph.onnx");
        Ok(filled(export, &self.read(&manifest().weights)?, 4))
    }
}

fn cut_at(graph: &mut GraphProto, features: String) {
    let mut needed = HashSet::from([features.clone()]);
    for node in graph.node.iter().rev() {
        if node.output.iter().any(|it| needed.contains(it)) {
            needed.extend(node.input.iter().cloned());
        }
    }
    (graph.node).retain(|node| node.output.iter().any(|it| needed.contains(it)));
    (graph.initializer).retain(|tensor| tensor.name.iter().any(|it| needed.contains(it)));
    graph.output = vec![ValueInfoProto {
        name: Some(features),
        r#type: None,
    }];
}
