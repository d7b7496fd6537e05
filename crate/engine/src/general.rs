//! Any ONNX graph on the CPU, through rten.

use rten::{Dimension, Model, Value};
use rten_tensor::Layout;

use crate::error::check_input;
use crate::graph::proto::value_info;
use crate::{EngineError, Graph, Result};

/// Of any one tensor. A run holds several, and a wasm module has 4 GB in all.
const MAX_TENSOR_MEGABYTES: u64 = 1000;

pub struct General {
    model: Model,
    input_shape: Vec<usize>,
}

impl General {
    pub fn new(graph: &Graph) -> Result<Self> {
        let model = Model::load(graph.to_onnx()?).map_err(EngineError::invalid)?;
        let mut tensors = graph.nodes.iter().flat_map(|node| &node.output);
        if tensors.any(|name| known_bytes(&model, name) > Some(MAX_TENSOR_MEGABYTES * 1_000_000)) {
            return Err(EngineError::TensorTooLarge {
                megabytes: MAX_TENSOR_MEGABYTES,
            });
        }
        Ok(Self {
            model,
            input_shape: graph.input_shape.clone(),
        })
    }

    pub fn input_len(&self) -> usize {
        self.input_shape.iter().product()
    }

    pub fn run(&self, input: &[f32]) -> Result<Vec<Vec<f32>>> {
        (self.evaluate(input)?.into_iter())
            .map(|output| output.into_tensor().map(|tensor| tensor.into_data()))
            .collect::<Option<_>>()
            .ok_or_else(|| failed("an output is not float32"))
    }

    /// Writes `graph` with the shape of every `f32` tensor, as wonnx needs it.
    ///
    /// The shapes come from a run, because rten's inference gives up on a DenseNet's long Concats.
    pub fn to_onnx_with_shapes(graph: &Graph) -> Result<Vec<u8>> {
        let mut exposed = graph.clone();
        exposed.outputs = (graph.nodes.iter())
            .flat_map(|node| node.output.iter().filter(|name| !name.is_empty()).cloned())
            .collect();
        let tensors = Self::new(&exposed)?.evaluate(&vec![0.0; graph.input_len()])?;
        let shapes = (exposed.outputs.iter().zip(tensors)).filter_map(|(name, value)| {
            Some(value_info(name, Some(value.into_tensor::<f32>()?.shape())))
        });

        let mut proto = graph.to_proto();
        if let Some(written) = &mut proto.graph {
            written.value_info = shapes.collect();
            for output in &mut written.output {
                if let Some(known) = written.value_info.iter().find(|it| it.name == output.name) {
                    output.clone_from(known);
                }
            }
        }
        proto.write_buf().map_err(EngineError::invalid)
    }

    fn evaluate(&self, input: &[f32]) -> Result<Vec<Value>> {
        check_input(input, self.input_len())?;
        let input =
            Value::from_shape(self.input_shape.as_slice(), input.to_vec()).map_err(failed)?;
        let inputs = vec![(self.model.input_ids()[0], input.into())];
        (self.model.run(inputs, self.model.output_ids(), None)).map_err(failed)
    }
}

/// As far as rten has inferred the tensor's shape.
fn known_bytes(model: &Model, name: &str) -> Option<u64> {
    let shape = model.node_info(model.find_node(name)?)?.shape()?;
    Some(shape.iter().fold(4, |bytes: u64, size| match size {
        Dimension::Fixed(size) => bytes.saturating_mul(*size as u64),
        Dimension::Symbolic(_) => bytes,
    }))
}

pub(crate) fn failed(reason: impl ToString) -> EngineError {
    EngineError::Run(reason.to_string())
}
