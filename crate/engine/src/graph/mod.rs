//! An ONNX model with one input, in the one form that every engine starts from.

mod bounded;
mod classifier;
mod constant;
pub(crate) mod proto;

use std::collections::{BTreeMap, HashSet};

use rten_onnx::onnx::{
    DataLocation, DataType, GraphProto, ModelProto, NodeProto, OperatorSetIdProto, ValueInfoProto,
};
use serde::{Deserialize, Serialize};

use crate::error::check_input;
use crate::{EngineError, Result};
pub use classifier::LinearEnd;
pub(crate) use constant::Constant;
use proto::{NodeExt, value_info};

/// The most values that a network's input may hold: a 4096 x 4096 colour picture.
const MAX_INPUT_LEN: usize = 3 * 4096 * 4096;

/// Loading holds several copies of the weights, and a wasm module has 4 GB in all.
const MAX_MEGABYTES: u64 = 500;

/// A part of a convolutional network, run on a picture of another size.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cut {
    /// Height, then width.
    pub input_size: [usize; 2],
    /// Names of the tensors to return.
    pub outputs: Vec<String>,
}

/// A parsed model. Clones and cuts share their weights.
#[derive(Clone)]
pub struct Graph {
    pub(crate) opsets: Vec<OperatorSetIdProto>,
    pub(crate) input: String,
    pub(crate) input_shape: Vec<usize>,
    pub(crate) nodes: Vec<NodeProto>,
    pub(crate) constants: BTreeMap<String, Constant>,
    pub(crate) outputs: Vec<String>,
}

impl Graph {
    /// Lets a caller refuse a huge file before reading it.
    pub fn check_file_size(bytes: u64) -> Result<()> {
        if bytes > MAX_MEGABYTES * 1_000_000 {
            return Err(EngineError::TooLarge {
                megabytes: MAX_MEGABYTES,
            });
        }
        Ok(())
    }

    /// Reads an export. A dynamic batch dimension becomes 1.
    pub fn from_onnx(bytes: &[u8]) -> Result<Self> {
        Self::check_file_size(bytes.len() as u64)?;
        let model = bounded::parse(bytes).map_err(EngineError::invalid)?;
        let graph = model
            .graph
            .ok_or_else(|| EngineError::invalid("it holds no graph"))?;

        let mut constants = BTreeMap::new();
        for tensor in graph.initializer {
            if tensor.data_location == Some(DataLocation::EXTERNAL) {
                return Err(EngineError::ExternalWeights);
            }
            constants.insert(tensor.name.clone().unwrap_or_default(), tensor.into());
        }
        // Old exporters list the weights among the inputs.
        let inputs: Vec<_> = (graph.input.iter())
            .filter(|input| !constants.contains_key(&name_of(input)))
            .collect();
        let [input] = inputs[..] else {
            let reason = format!("it takes {} inputs and must take one", inputs.len());
            return Err(EngineError::invalid(reason));
        };

        let mut nodes = Vec::new();
        for node in graph.node {
            match constant_result(&node, &constants) {
                Some((name, constant)) => drop(constants.insert(name, constant)),
                None => nodes.push(node),
            }
        }
        Self {
            opsets: model.opset_import,
            input: name_of(input),
            input_shape: input_shape(input)?,
            nodes,
            constants,
            outputs: graph.output.iter().map(name_of).collect(),
        }
        .pruned()
    }

    /// Writes the graph with a fixed input shape and with its weights widened to `f32`.
    pub fn to_onnx(&self) -> Result<Vec<u8>> {
        self.to_proto().write_buf().map_err(EngineError::invalid)
    }

    pub fn cut(&self, cut: &Cut) -> Result<Self> {
        let mut graph = self.clone();
        let [_, _, height, width] = &mut graph.input_shape[..] else {
            return Err(EngineError::invalid("its input is not a picture"));
        };
        [*height, *width] = cut.input_size;
        graph.outputs.clone_from(&cut.outputs);
        graph.pruned()
    }

    pub fn input_len(&self) -> usize {
        self.input_shape.iter().product()
    }

    pub fn check_input(&self, input: &[f32]) -> Result<()> {
        check_input(input, self.input_len())
    }

    pub(crate) fn to_proto(&self) -> ModelProto {
        let graph = GraphProto {
            node: self.nodes.clone(),
            initializer: (self.constants.iter())
                .map(|(name, constant)| constant.to_proto(name))
                .collect(),
            input: vec![value_info(&self.input, Some(&self.input_shape))],
            output: (self.outputs.iter())
                .map(|name| value_info(name, None))
                .collect(),
            value_info: Vec::new(),
        };
        ModelProto {
            ir_version: Some(10),
            graph: Some(graph),
            opset_import: self.opsets.clone(),
            ..Default::default()
        }
    }

    /// Drops whatever the outputs do not depend on.
    fn pruned(mut self) -> Result<Self> {
        let len = (self.input_shape.iter()).fold(1, |len, &size| size.saturating_mul(len));
        if !(1..=MAX_INPUT_LEN).contains(&len) {
            let reason = format!("its input must hold 1 to {MAX_INPUT_LEN} values");
            return Err(EngineError::invalid(reason));
        }
        if self.outputs.is_empty() {
            return Err(EngineError::invalid("it has no output"));
        }
        let is_computed = |name| self.nodes.iter().any(|node| node.output.contains(name));
        if let Some(name) = self.outputs.iter().find(|name| !is_computed(name)) {
            return Err(EngineError::invalid(format!("no node computes \"{name}\"")));
        }

        let mut needed: HashSet<String> = self.outputs.iter().cloned().collect();
        self.nodes.reverse();
        self.nodes.retain(|node| {
            let is_needed = node.output.iter().any(|name| needed.contains(name));
            if is_needed {
                needed.extend(node.captured_inputs());
            }
            is_needed
        });
        self.nodes.reverse();
        self.constants.retain(|name, _| needed.contains(name));
        Ok(self)
    }
}

/// Exporters spell one weight in several ways; this sees through them.
fn constant_result(
    node: &NodeProto,
    constants: &BTreeMap<String, Constant>,
) -> Option<(String, Constant)> {
    let source = || constants.get(node.input.first()?);
    let constant = match node.operator() {
        "Constant" => node.find("value")?.t.clone()?.into(),
        "Identity" => source()?.clone(),
        "Cast" if node.int("to") == Some(DataType::FLOAT.0.into()) => source()?.widened()?,
        // Other attributes, or a zero point, would change what it means.
        "DequantizeLinear" if node.int("axis") == Some(0) && node.attribute.len() == 1 => {
            let [_, scales] = &node.input[..] else {
                return None;
            };
            source()?.dequantised(constants.get(scales)?)?
        }
        _ => return None,
    };
    Some((node.output.first()?.clone(), constant))
}

fn name_of(value: &ValueInfoProto) -> String {
    value.name.clone().unwrap_or_default()
}

fn input_shape(input: &ValueInfoProto) -> Result<Vec<usize>> {
    let shape = (input.r#type.as_ref())
        .and_then(|kind| kind.tensor_type.as_ref())
        .filter(|tensor| tensor.elem_type == Some(DataType::FLOAT))
        .and_then(|tensor| tensor.shape.as_ref())
        .ok_or_else(|| EngineError::invalid("its input must be a float32 tensor with a shape"))?;
    (shape.dim.iter().enumerate())
        .map(|(axis, dim)| {
            let size = dim.dim_value.and_then(|size| usize::try_from(size).ok());
            size.or((axis == 0).then_some(1)).ok_or_else(|| {
                EngineError::invalid("only the batch dimension of its input may be dynamic")
            })
        })
        .collect()
}
