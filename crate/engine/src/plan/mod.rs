//! The fused plan that both tuned engines execute.
//!
//! Every step has one shape: slide a window over a tensor, normalising values as they are read,
//! and add a residual and rectify as they are written. So BatchNorm, ReLU and Add cost no step.
//! Nor does Concat: its operands are written side by side in the first place.
//!
//! Tensors live in one arena, pixel by pixel with channels last. Channels come in quads of four,
//! padded with zeros, because both engines compute on four-lane vectors.

mod builder;
mod layout;
mod lower;
mod window;

use crate::{Graph, Result};
pub(crate) use window::Window;

pub(crate) type Quad = [f32; 4];

pub struct Plan {
    pub(crate) steps: Vec<Step>,
    pub(crate) input: Port,
    pub(crate) outputs: Vec<Port>,
    /// In quads.
    pub(crate) arena_len: usize,
}

impl Plan {
    /// Fails with [`EngineError::Unplannable`](crate::EngineError::Unplannable) for a graph that
    /// needs a general engine.
    pub fn compile(graph: &Graph) -> Result<Self> {
        lower::lower(graph)
    }

    /// On the GPU, each step is one dispatch.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }
}

/// `Place` is where a tensor is: a [`View`], once the arena has been laid out.
pub(crate) struct Step<Place = View> {
    pub source: Place,
    /// Applies to the source's own pixels. The window's padding stays zero.
    pub prologue: Option<Prologue>,
    pub window: Window,
    pub operation: Operation,
    pub residual: Option<Place>,
    pub relu: bool,
    pub target: Place,
}

/// `max(value * scale + shift, floor)`, for each quad of channels.
pub(crate) struct Prologue {
    pub scale: Vec<Quad>,
    pub shift: Vec<Quad>,
    /// Zero for a ReLU, else the lowest float.
    pub floor: f32,
}

pub(crate) enum Operation {
    Conv(Filter),
    Max,
    /// Padding counts as zeros. With a one-pixel window this is a copy.
    Mean,
}

pub(crate) struct Filter {
    /// Indexed by window position, then source lane, then target quad.
    pub weights: Vec<Quad>,
    pub bias: Vec<Quad>,
}

/// A tensor in the arena. All but `size` is counted in quads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub offset: usize,
    /// From one pixel to the next. More than `quads` where the tensor is part of a Concat.
    pub stride: usize,
    pub quads: usize,
    /// Height, then width.
    pub size: [usize; 2],
}

impl View {
    pub fn pixels(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// Where one pixel's channels are in the arena.
    pub fn pixel(&self, index: usize) -> std::ops::Range<usize> {
        let start = self.offset + index * self.stride;
        start..start + self.quads
    }

    /// From the first pixel to the last.
    pub fn span(&self) -> std::ops::Range<usize> {
        self.offset..self.pixel(self.pixels() - 1).end
    }
}

/// A tensor that callers see, and so one that is converted from or to ONNX's order.
#[derive(Clone)]
pub(crate) struct Port {
    pub view: View,
    /// The lane that holds each channel.
    pub lanes: Vec<usize>,
}

impl Port {
    pub fn len(&self) -> usize {
        self.lanes.len() * self.view.pixels()
    }

    /// Writes `tensor` into `span`, the port's [`View::span`] of the arena.
    pub fn write(&self, tensor: &[f32], span: &mut [f32]) {
        span.fill(0.0);
        for (plane, &lane) in tensor.chunks_exact(self.view.pixels()).zip(&self.lanes) {
            for (slot, &value) in span[lane..]
                .iter_mut()
                .step_by(4 * self.view.stride)
                .zip(plane)
            {
                *slot = value;
            }
        }
    }

    pub fn read(&self, span: &[f32]) -> Vec<f32> {
        let mut tensor = Vec::with_capacity(self.len());
        for &lane in &self.lanes {
            tensor.extend(span[lane..].iter().step_by(4 * self.view.stride));
        }
        tensor
    }
}
