pub type Result<T> = std::result::Result<T, EngineError>;

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("This is not a usable ONNX model: {0}. Export it again with torch.onnx.export.")]
    InvalidModel(String),

    #[error(
        "The model keeps its weights in a separate file. Export it again as one file \
         (external_data=False)."
    )]
    ExternalWeights,

    #[error("The model is over the limit of {megabytes} MB. Use a smaller network.")]
    TooLarge { megabytes: u64 },

    #[error(
        "One of the model's layers would need over {megabytes} MB. Export it with a smaller input."
    )]
    TensorTooLarge { megabytes: u64 },

    /// The graph may be valid, but it is not one that the tuned engines know.
    #[error("The tuned engines cannot run node \"{node}\": {reason}.")]
    Unplannable { node: String, reason: String },

    #[error("The network takes {expected} input values, but {actual} were given.")]
    InputLength { expected: usize, actual: usize },

    #[error("The input holds a value that is not a finite number.")]
    InputNotFinite,

    #[error("The network could not be run: {0}.")]
    Run(String),

    #[error("The GPU could not run the network: {0}.")]
    Gpu(String),
}

impl EngineError {
    pub(crate) fn invalid(reason: impl ToString) -> Self {
        Self::InvalidModel(reason.to_string())
    }
}

/// Engines treat NaN differently (a ReLU may keep or drop it), so none is given any.
pub(crate) fn check_input(input: &[f32], expected: usize) -> Result<()> {
    if input.len() != expected {
        let actual = input.len();
        return Err(EngineError::InputLength { expected, actual });
    }
    if !input
        .iter()
        .fold(true, |all, value| all & value.is_finite())
    {
        return Err(EngineError::InputNotFinite);
    }
    Ok(())
}
