//! Reads a classifier's last nodes, for its logits and its class activation maps.

use rten_onnx::onnx::NodeProto;

use super::Graph;
use super::proto::NodeExt;

/// A linear layer over the mean of a feature map. Only the nodes' kinds were looked at, so check
/// that it gives the graph's logits before trusting it.
pub struct LinearEnd {
    /// The tensor that is pooled.
    pub map: String,
    /// By class, then by channel.
    pub weights: Vec<Vec<f32>>,
}

impl Graph {
    pub fn input_shape(&self) -> &[usize] {
        &self.input_shape
    }

    /// The first output's tensor, before any softmax.
    pub fn logits(&self) -> &str {
        self.before(&self.outputs[0], &["Softmax", "LogSoftmax", "Identity"])
    }

    pub fn linear_end(&self) -> Option<LinearEnd> {
        let layer = self.producer(self.before(self.logits(), &["Add"]))?;
        let is_by_class = match layer.operator() {
            "Gemm" => layer.int("transB") == Some(1),
            "MatMul" => false,
            _ => return None,
        };
        let matrix = self.constants.get(layer.input.get(1)?)?;
        let (values, [rows, columns]) = (matrix.floats()?, matrix.shape().try_into().ok()?);
        let (classes, channels, steps) = match is_by_class {
            true => (rows, columns, [columns, 1]),
            false => (columns, rows, [1, columns]),
        };
        let of_class = |class: usize| {
            (0..channels)
                .map(|channel| values[class * steps[0] + channel * steps[1]])
                .collect()
        };

        let reshapings = ["Flatten", "Reshape", "Squeeze", "Identity", "Dropout"];
        let pool = self.producer(self.before(layer.input.first()?, &reshapings))?;
        let is_mean = ["GlobalAveragePool", "ReduceMean", "AveragePool"].contains(&pool.operator());
        let map = pool.input.first()?;
        (is_mean && self.producer(map).is_some()).then(|| LinearEnd {
            map: map.clone(),
            weights: (0..classes).map(of_class).collect(),
        })
    }

    fn producer(&self, tensor: &str) -> Option<&NodeProto> {
        (self.nodes.iter()).find(|node| node.output.iter().any(|it| it == tensor))
    }

    /// Goes back from `tensor` through first operands, for as long as `operators` made them.
    fn before<'a>(&'a self, mut tensor: &'a str, operators: &[&str]) -> &'a str {
        for node in self.nodes.iter().rev() {
            if node.output.iter().any(|it| it == tensor)
                && operators.contains(&node.operator())
                && let Some(operand) = node.input.first()
            {
                tensor = operand;
            }
        }
        tensor
    }
}
