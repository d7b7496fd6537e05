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
use crate::plan::{Plan, Port};
use packed::Packed;
use simd::F32x4;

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

    /// Plans that were cut from one network share its weights. They are loaded step by step side
    /// by side, so that the packed weights take the memory that the plans give up.
    pub fn together(mut plans: Vec<Plan>) -> Vec<Self> {
        let mut loading: Vec<_> = (plans.iter_mut())
            .map(|plan| (std::mem::take(&mut plan.steps).into_iter(), Vec::new()))
            .collect();
        while loading.iter().any(|(steps, _)| steps.len() > 0) {
            let mut packed = Packed::default();
            for (steps, kernels) in &mut loading {
                kernels.extend(steps.next().map(|step| packed.kernel(step)));
            }
        }
        (loading.into_iter().zip(plans))
            .map(|((_, kernels), plan)| Self::with_kernels(kernels, plan))
            .collect()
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
