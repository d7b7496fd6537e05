//! Runs ONNX networks, and knows no medicine.
//!
//! A [`Graph`] is a parsed export. DenseNets and ResNets compile into a fused [`Plan`], which
//! [`Cpu`] and `Gpu` both execute. Any other graph runs on `General`.
//!
//! Every engine takes one `f32` tensor and returns the graph's outputs, all in ONNX's own
//! (NCHW) order.

mod cpu;
mod error;
#[cfg(feature = "general")]
mod general;
#[cfg(feature = "gpu")]
mod gpu;
mod graph;
mod plan;
pub mod probe;
#[cfg(feature = "suite")]
pub mod suite;
#[cfg(feature = "general")]
mod text;

pub use cpu::Cpu;
pub use error::{EngineError, Result};
#[cfg(feature = "general")]
pub use general::General;
#[cfg(feature = "gpu")]
pub use gpu::{Gpu, GpuDevice};
pub use graph::{Cut, Graph, LinearEnd};
pub use plan::Plan;
#[cfg(feature = "general")]
pub use text::TextEncoder;
