//! Puts pretrained weights into a weightless export, by tensor name.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use half::f16;
use rten_onnx::onnx::{
    AttributeProto, AttributeType, DataType, GraphProto, ModelProto, NodeProto, ValueInfoProto,
};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use crate::hub::HubFile;

#[derive(Deserialize)]
struct Manifest {
    #[serde(flatten)]
    weights: HubFile,
    /// The last tensor before the ImageNet classifier.
    features: String,
}

/// Writes the backbone that ships, and the whole classifier for benchmarks and tests.
///
/// Packs name the shipped file by its hash, so these bytes must never change.
pub fn write(weights: Option<&Path>, cache: &Path) -> Result<()> {
    let manifest: Manifest = serde_json::from_slice(&fs::read("models/densenet121/weights.json")?)?;
    let weights = match weights {
        Some(folder) => manifest.weights.read_from(folder)?,
        None => manifest.weights.fetch(cache)?,
    };
    let mut model = ModelProto::parse_buf(&fs::read("models/densenet121/graph.onnx")?)?;
    fs::create_dir_all("target/models")?;

    fill(
        graph_of(&mut model)?,
        &SafeTensors::deserialize(&weights)?,
        4,
    )?;
    fs::write(
        "target/models/densenet121-imagenet.onnx",
        model.write_buf()?,
    )?;

    drop_classifier(graph_of(&mut model)?, manifest.features)?;
    fs::write("target/models/densenet121.onnx", model.write_buf()?)?;
    Ok(())
}

pub fn graph_of(model: &mut ModelProto) -> Result<&mut GraphProto> {
    model.graph.as_mut().context("the export holds no graph")
}

/// Weights of `narrow_rank` are stored as `f16` behind a `Cast`, which halves the download and
/// leaves a file that any ONNX runtime computes in `f32`.
pub fn fill(graph: &mut GraphProto, weights: &SafeTensors, narrow_rank: usize) -> Result<()> {
    let mut casts = Vec::new();
    for tensor in &mut graph.initializer {
        let name = tensor.name.clone().unwrap_or_default();
        let source = weights.tensor(&name)?;
        let same_shape = (source.shape().iter().map(|&size| size as i64)).eq(tensor.dims.clone());
        ensure!(
            same_shape && source.dtype() == Dtype::F32,
            "{name} does not fit the graph"
        );

        if tensor.dims.len() == narrow_rank {
            let narrow = |&bytes| f16::from_f32(f32::from_le_bytes(bytes)).to_le_bytes();
            let bytes: Vec<u8> = source
                .data()
                .as_chunks()
                .0
                .iter()
                .flat_map(narrow)
                .collect();
            let stored = format!("{name}.f16");
            tensor.raw_data = Some(bytes.into());
            tensor.data_type = Some(DataType::FLOAT16);
            tensor.name = Some(stored.clone());
            casts.push(cast_to_float(stored, name));
        } else {
            tensor.raw_data = Some(source.data().to_vec().into());
        }
    }
    graph.node.splice(..0, casts);
    Ok(())
}

fn cast_to_float(input: String, output: String) -> NodeProto {
    NodeProto {
        op_type: Some("Cast".to_owned()),
        input: vec![input],
        output: vec![output],
        attribute: vec![AttributeProto {
            name: Some("to".to_owned()),
            i: Some(DataType::FLOAT.0.into()),
            r#type: Some(AttributeType::INT),
            ..Default::default()
        }],
        ..Default::default()
    }
}

fn drop_classifier(graph: &mut GraphProto, features: String) -> Result<()> {
    let last = (graph
        .node
        .iter()
        .position(|node| node.output.contains(&features)))
    .with_context(|| format!("no node computes {features}"))?;
    for node in graph.node.split_off(last + 1) {
        (graph.initializer).retain(|tensor| {
            !tensor
                .name
                .as_ref()
                .is_some_and(|it| node.input.contains(it))
        });
    }
    graph.output = vec![ValueInfoProto {
        name: Some(features),
        r#type: None,
    }];
    Ok(())
}
