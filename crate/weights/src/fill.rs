//! Puts pretrained weights into a weightless export, by tensor name.
//!
//! The graphs are built in and the weights have been checked by hash, so a misfit is a bug.

use half::f16;
use rten_onnx::onnx::{
    AttributeProto, AttributeType, DataType, GraphProto, ModelProto, NodeProto, TensorProto,
};
use safetensors::{Dtype, SafeTensors};

/// How the large tensors are stored. Either way, any ONNX runtime computes the file in `f32`.
#[derive(Clone, Copy)]
pub enum Narrow {
    /// As `f16`, behind a `Cast`.
    Half,
    /// As `i8` with a scale for each filter, behind a `DequantizeLinear`.
    Byte,
}

/// Weights of `narrow_rank` are stored as `narrow` says, to shrink the download.
pub fn filled(export: &[u8], weights: &[u8], narrow_rank: usize, narrow: Narrow) -> ModelProto {
    let mut model = ModelProto::parse_buf(export).expect("the export is ONNX");
    let weights = SafeTensors::deserialize(weights).expect("the weights are safetensors");
    let graph = graph_of(&mut model);
    let (mut widenings, mut scales) = (Vec::new(), Vec::new());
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

        if tensor.dims.len() != narrow_rank {
            tensor.raw_data = Some(source.data().to_vec().into());
            continue;
        }
        let values = Vec::from_iter(
            source
                .data()
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(f32::from_le_bytes),
        );
        widenings.push(match narrow {
            Narrow::Half => store_halves(tensor, name, &values),
            Narrow::Byte => store_bytes(tensor, name, &values, &mut scales),
        });
    }
    graph.initializer.extend(scales);
    graph.node.splice(..0, widenings);
    model
}

/// Returns the node that gives the tensor back under its `name`.
fn store_halves(tensor: &mut TensorProto, name: String, values: &[f32]) -> NodeProto {
    let halves = values
        .iter()
        .flat_map(|&it| f16::from_f32(it).to_le_bytes());
    let stored = format!("{name}.f16");
    tensor.raw_data = Some(Vec::from_iter(halves).into());
    tensor.data_type = Some(DataType::FLOAT16);
    tensor.name = Some(stored.clone());
    node("Cast", vec![stored], name, ("to", DataType::FLOAT.0.into()))
}

fn store_bytes(
    tensor: &mut TensorProto,
    name: String,
    values: &[f32],
    scales: &mut Vec<TensorProto>,
) -> NodeProto {
    let (mut levels, mut steps) = (Vec::new(), Vec::new());
    for filter in values.chunks_exact(values.len() / tensor.dims[0] as usize) {
        // The floor keeps an unused filter's weights from being subnormal, which is slow.
        let step = filter.iter().fold(1e-12, |most, it| it.abs().max(most)) / f32::from(i8::MAX);
        levels.extend(
            filter
                .iter()
                .map(|it| ((it / step).round() as i8).cast_unsigned()),
        );
        steps.extend(step.to_le_bytes());
    }
    let [stored, scale] = ["i8", "scale"].map(|suffix| format!("{name}.{suffix}"));
    tensor.raw_data = Some(levels.into());
    tensor.data_type = Some(DataType::INT8);
    tensor.name = Some(stored.clone());
    scales.push(TensorProto {
        name: Some(scale.clone()),
        dims: vec![tensor.dims[0]],
        data_type: Some(DataType::FLOAT),
        raw_data: Some(steps.into()),
        ..Default::default()
    });
    node("DequantizeLinear", vec![stored, scale], name, ("axis", 0))
}

pub fn graph_of(model: &mut ModelProto) -> &mut GraphProto {
    model.graph.as_mut().expect("the export holds a graph")
}

pub fn bytes_of(model: &ModelProto) -> Vec<u8> {
    model.write_buf().expect("writing to memory succeeds")
}

fn node(operator: &str, input: Vec<String>, output: String, attribute: (&str, i64)) -> NodeProto {
    NodeProto {
        op_type: Some(operator.to_owned()),
        input,
        output: vec![output],
        attribute: vec![AttributeProto {
            name: Some(attribute.0.to_owned()),
            i: Some(attribute.1),
            r#type: Some(AttributeType::INT),
            ..Default::default()
        }],
        ..Default::default()
    }
}

#[test]
fn each_filter_is_stored_in_bytes_of_its_own_scale() {
    let mut tensor = TensorProto {
        dims: vec![3, 2],
        ..Default::default()
    };
    let mut scales = Vec::new();
    let values = [254.0, -5.2, 0.1, -0.127, 0.0, 0.0];
    store_bytes(&mut tensor, "weight".into(), &values, &mut scales);
    let levels = tensor.raw_data.unwrap().into_inner();
    assert_eq!(levels, [127, -3, 100, -127, 0, 0].map(i8::cast_unsigned));
    let steps = scales.remove(0).raw_data.unwrap().into_inner();
    assert_eq!(steps[..4], 2.0_f32.to_le_bytes());
}
