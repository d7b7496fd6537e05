//! DenseNet-121.

use std::collections::HashSet;

use rten_onnx::onnx::{GraphProto, ModelProto, ValueInfoProto};
use serde::Deserialize;

use crate::fill::{Narrow, bytes_of, filled, graph_of};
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
        let mut model = self.densenet(Narrow::Byte)?;
        cut_at(graph_of(&mut model), manifest().features);
        Ok(bytes_of(&model))
    }

    /// The whole ImageNet classifier, for benchmarks and tests. Its weights are halves, which a
    /// peer can widen once as it loads.
    pub fn classifier(&self) -> Result<Vec<u8>, WeightsError> {
        Ok(bytes_of(&self.densenet(Narrow::Half)?))
    }

    fn densenet(&self, narrow: Narrow) -> Result<ModelProto, WeightsError> {
        let export = include_bytes!("../../../models/densenet121/graph.onnx");
        Ok(filled(export, &self.read(&manifest().weights)?, 4, narrow))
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
