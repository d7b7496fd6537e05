//! The fused plan on one thread of wasm SIMD.

mod access;
mod conv;
mod matmul;
mod packed;
mod pool;
mod simd;
mod winograd;

use crate::Result;
use crate::error::check_input;
use crate::plan::{Operation, Plan, Port, Step};
use conv::Conv;
use packed::Packed;
use pool::Pool;
use simd::F32x4;
use winograd::Winograd;

/// One step, with its weights in the order that it reads them.
trait Kernel {
    fn scratch_len(&self) -> usize;

    fn run(&self, arena: &mut [F32x4], scratch: &mut [F32x4]);
}

pub struct Cpu {
    kernels: Vec<Box<dyn Kernel>>,
    input: Port,
    outputs: Vec<Port>,
    arena: Vec<F32x4>,
    scratch: Vec<F32x4>,
}

impl Cpu {
    pub fn new(plan: Plan) -> Self {
        Self::together(vec![plan]).remove(0)
    }

    /// Plans that were cut from one network share its weights.
    pub fn together(plans: Vec<Plan>) -> Vec<Self> {
        let (mut direct, mut transformed) = (Packed::new(), Packed::new());
        let mut kernel = |mut step: Step, has_next: bool| -> Box<dyn Kernel> {
            let Operation::Conv(filter) = &mut step.operation else {
                return Box::new(Pool::new(&step));
            };
            let (weights, targets) = (std::mem::take(&mut filter.weights), step.target.quads);
            if Winograd::suits(&step) {
                let weights = transformed.get(weights, targets, has_next, Winograd::pack_weights);
                Box::new(Winograd::new(&step, weights))
            } else {
                let weights = direct.get(weights, targets, has_next, Conv::pack_weights);
                Box::new(Conv::new(&step, weights))
            }
        };
        let count = plans.len();
        let load = |(index, mut plan): (usize, Plan)| {
            let kernels = plan
                .steps
                .drain(..)
                .map(|step| kernel(step, index + 1 < count));
            Self::with_kernels(kernels.collect(), plan)
        };
        plans.into_iter().enumerate().map(load).collect()
    }

    fn with_kernels(kernels: Vec<Box<dyn Kernel>>, plan: Plan) -> Self {
        let scratch_len = kernels.iter().map(|kernel| kernel.scratch_len()).max();
        Self {
            kernels,
            input: plan.input,
            outputs: plan.outputs,
            arena: vec![F32x4::zero(); plan.arena_len],
            scratch: vec![F32x4::zero(); scratch_len.unwrap_or(0)],
        }
    }

    pub fn run(&mut self, input: &[f32]) -> Result<Vec<Vec<f32>>> {
        check_input(input, self.input.len())?;
        let span = &mut self.arena[self.input.view.span()];
        self.input.write(input, bytemuck::cast_slice_mut(span));
        for kernel in &self.kernels {
            kernel.run(&mut self.arena, &mut self.scratch);
        }
        let read = |port: &Port| port.read(bytemuck::cast_slice(&self.arena[port.view.span()]));
        Ok(self.outputs.iter().map(read).collect())
    }
}
