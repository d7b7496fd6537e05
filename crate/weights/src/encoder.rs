//! The two-visit model's small BERT.

use rten_onnx::onnx::StringStringEntryProto;
use serde::Deserialize;

use crate::fill::{Narrow, bytes_of, filled};
use crate::hub::HubFile;
use crate::{Weights, WeightsError};

#[derive(Deserialize)]
pub struct Manifest {
    pub weights: HubFile,
    pub vocabulary: HubFile,
}

pub fn manifest() -> Manifest {
    serde_json::from_str(include_str!("../../../models/bert-tiny/weights.json"))
        .expect("the manifest is valid")
}

impl Weights {
    /// The text encoder, as one ONNX file with its vocabulary.
    pub fn encoder(&self) -> Result<Vec<u8>, WeightsError> {
        let manifest = manifest();
        let export = include_bytes!("../../../models/bert-tiny/graph.onnx");
        let mut model = filled(export, &self.read(&manifest.weights)?, 2, Narrow::Half);
        let vocabulary = self.read(&manifest.vocabulary)?;
        model.metadata_props.push(StringStringEntryProto {
            key: Some("vocabulary".to_owned()),
            value: Some(String::from_utf8(vocabulary).expect("the vocabulary is UTF-8")),
        });
        Ok(bytes_of(&model))
    }
}
