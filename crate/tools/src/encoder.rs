//! The two-visit model's small BERT, as one file with its vocabulary.

use std::fs;
use std::path::Path;

use anyhow::Result;
use rten_onnx::onnx::{ModelProto, StringStringEntryProto};
use safetensors::SafeTensors;
use serde::Deserialize;

use crate::backbone::{fill, graph_of};
use crate::hub::HubFile;

#[derive(Deserialize)]
struct Manifest {
    weights: HubFile,
    vocabulary: HubFile,
}

pub fn write(folder: Option<&Path>, cache: &Path) -> Result<()> {
    let manifest: Manifest = serde_json::from_slice(&fs::read("models/bert-tiny/weights.json")?)?;
    let read = |file: &HubFile| match folder {
        Some(folder) => file.read_from(&folder.join("bert-tiny")),
        None => file.fetch(cache),
    };
    let onnx = assemble(
        &fs::read("models/bert-tiny/graph.onnx")?,
        &read(&manifest.weights)?,
        read(&manifest.vocabulary)?,
    )?;
    Ok(fs::write("target/models/bert-tiny.onnx", onnx)?)
}

/// Packs name the result by its hash, so these bytes must never change.
fn assemble(graph: &[u8], weights: &[u8], vocabulary: Vec<u8>) -> Result<Vec<u8>> {
    let mut model = ModelProto::parse_buf(graph)?;
    fill(
        graph_of(&mut model)?,
        &SafeTensors::deserialize(weights)?,
        2,
    )?;
    model.metadata_props.push(StringStringEntryProto {
        key: Some("vocabulary".to_owned()),
        value: Some(String::from_utf8(vocabulary)?),
    });
    Ok(model.write_buf()?)
}
