//! Rust's errors and tensors as JavaScript's.

#[cfg(any(feature = "core", feature = "rten"))]
use js_sys::Float32Array;
use js_sys::Reflect;
use kerascreen_engine::EngineError;
use kerascreen_formats::FormatError;
use kerascreen_screen::{Refusal, RefusalCode};
use wasm_bindgen::JsValue;

pub type Result<T> = std::result::Result<T, Thrown>;

/// Becomes an `Error` with a `code`.
pub struct Thrown(Refusal);

impl From<Thrown> for JsValue {
    fn from(Thrown(refusal): Thrown) -> Self {
        let error = js_sys::Error::new(&refusal.message);
        Reflect::set(&error, &"code".into(), &refusal.code.to_string().into())
            .map_or_else(|failure| failure, |_| error.into())
    }
}

impl From<Refusal> for Thrown {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl From<FormatError> for Thrown {
    fn from(error: FormatError) -> Self {
        Self(error.into())
    }
}

impl From<tsify::Error> for Thrown {
    fn from(error: tsify::Error) -> Self {
        Self(Refusal::new(RefusalCode::BadInput, error.to_string()))
    }
}

impl From<EngineError> for Thrown {
    fn from(error: EngineError) -> Self {
        let code = match error {
            EngineError::InvalidModel(_) | EngineError::ExternalWeights => {
                RefusalCode::UnsupportedFormat
            }
            EngineError::TooLarge { .. } | EngineError::TensorTooLarge { .. } => {
                RefusalCode::TooLarge
            }
            EngineError::InputLength { .. } | EngineError::InputNotFinite => RefusalCode::BadInput,
            EngineError::Unplannable { .. } | EngineError::Run(_) | EngineError::Gpu(_) => {
                RefusalCode::EngineUnavailable
            }
        };
        Self(Refusal::new(code, error.to_string()))
    }
}

#[cfg(any(feature = "core", feature = "rten"))]
pub fn tensors_to_js(tensors: Vec<Vec<f32>>) -> Vec<Float32Array> {
    tensors
        .iter()
        .map(|tensor| tensor.as_slice().into())
        .collect()
}

#[cfg(feature = "core")]
pub fn tensors_from_js(tensors: Vec<Float32Array>) -> Vec<Vec<f32>> {
    tensors.iter().map(Float32Array::to_vec).collect()
}
