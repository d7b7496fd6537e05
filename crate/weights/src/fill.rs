//! Puts pretrained weights into a weightless export, by tensor name.
//!
//! The graphs are built in and the weights have been checked by hash, so a misfit is a bug.

use half::f16;
use rten_onnx::onnx::{AttributeProto, AttributeType, DataType, GraphProto, ModelProto, NodeProto};
use safetensors::{Dtype, SafeTensors};

/// Weights of `narrow_rank` are stored as `f16` behind a `Cast`, which halves the download and
/// leaves a file that any ONNX runtime computes in `f32`.
pub fn filled(export: &[u8], weights: &[u8], narrow_rank: usize) -> ModelProto {
    let mut model = ModelProto::parse_buf(export).expect("the export is ONNX");
    let weights = SafeTensors::deserialize(weights).expect("the weights are safetensors");
    let graph = graph_of(&mut model);
    let mut casts = Vec::new();
    for tensor in &mut graph.initializer {
        let name = tensor.name.clone().unwrap_or_default();
        let source = weights
            .tensor(&name)
            .expect("the weights hold every tensor");
        let same_shape = (source.shape().iter().map(|&size| size as i64)).eq(tensor.dims.clone());
        assert!(
            same_shape && source.dtype() == Dtype::F32,
            "{name} does not fit the graph"
        );

        if tensor.dims.len() == narrow_rank {
            let narrow = |&bytes| f16::from_f32(f32::from_le_bytes(bytes)).to_le_bytes();
            let halves: Vec<[u8; 2]> = source.data().as_chunks().0.iter().map(narrow).collect();
            let stored = format!("{name}.f16");
            tensor.raw_data = Some(halves.into_flattened().into());
            tensor.data_type = Some(DataType::FLOAT16);
            tensor.name = Some(stored.clone());
            casts.push(cast_to_float(stored, name));
        } else {
            tensor.raw_data = Some(source.data().to_vec().into());
        }
    }
    graph.node.splice(..0, casts);
    model
}

pub fn graph_of(model: &mut ModelProto) -> &mut GraphProto {
    model.graph.as_mut().expect("the export holds a graph")
}

pub fn bytes_of(model: &ModelProto) -> Vec<u8> {
    model.write_buf().expect("writing to memory succeeds")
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
