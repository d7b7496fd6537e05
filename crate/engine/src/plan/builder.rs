//! Builds steps from operators, fusing each into a neighbouring step where it can.

use super::layout::{Layout, Run};
use super::{Filter, Operation, Plan, Port, Prologue, Quad, Step, Window};

/// Why a graph cannot be planned.
pub(super) type Planned<T> = Result<T, &'static str>;

const TOO_LARGE: &str = "its tensors do not fit in 128 MiB";

/// An operator's result: stored tensors, and the work that whoever reads them still has to do.
#[derive(Clone)]
pub(super) struct Value {
    run: Run,
    /// Scale and shift for each channel, applied before `relu`.
    affine: Option<Vec<[f32; 2]>>,
    relu: bool,
    /// The step that wrote `run`, while nothing else can see its result and so it may be changed.
    open_step: Option<usize>,
    /// Whether ONNX sees this as a matrix of one row.
    pub is_flat: bool,
}

impl Value {
    fn stored(run: Run, open_step: Option<usize>) -> Self {
        Self {
            run,
            affine: None,
            relu: false,
            open_step,
            is_flat: false,
        }
    }

    /// Marks a value that has several readers.
    pub fn shared(self) -> Self {
        Self {
            open_step: None,
            ..self
        }
    }

    fn is_stored(&self) -> bool {
        self.affine.is_none() && !self.relu
    }
}

pub(super) struct Builder {
    layout: Layout,
    steps: Vec<Step<Run>>,
    input: Run,
}

impl Builder {
    pub fn new(channels: usize, size: [usize; 2]) -> Planned<(Self, Value)> {
        let mut layout = Layout::default();
        let input = vec![layout.add(channels, size).ok_or(TOO_LARGE)?];
        let value = Value::stored(input.clone(), None);
        Ok((
            Self {
                layout,
                steps: Vec::new(),
                input,
            },
            value,
        ))
    }

    pub fn channels(&self, value: &Value) -> usize {
        self.layout.lanes(&value.run).len()
    }

    pub fn size(&self, value: &Value) -> [usize; 2] {
        self.layout.size(&value.run)
    }

    /// `weights` is indexed by filter, then channel, then window position, as in ONNX.
    pub fn conv(
        &mut self,
        source: Value,
        window: Window,
        weights: &[f32],
        bias: &[f32],
    ) -> Planned<Value> {
        let lanes = self.layout.lanes(&source.run);
        let filter_len = lanes.len().saturating_mul(window.positions());
        if filter_len.saturating_mul(bias.len()) != weights.len() {
            return Err("its weights do not fit its input");
        }
        let size = self.target_size(&source, window)?;
        let target = vec![self.layout.add(bias.len(), size).ok_or(TOO_LARGE)?];

        let lane_count = 4 * self.layout.quads(&source.run);
        let quads = self.layout.quads(&target);
        let mut arranged = vec![[0.0; 4]; window.positions() * lane_count * quads];
        for (index, filter) in weights.chunks_exact(filter_len).enumerate() {
            for (kernel, lane) in filter.chunks_exact(window.positions()).zip(&lanes) {
                for (position, &weight) in kernel.iter().enumerate() {
                    arranged[(position * lane_count + lane) * quads + index / 4][index % 4] =
                        weight;
                }
            }
        }
        let filter = Filter {
            weights: arranged,
            bias: self.spread(&target, bias.iter().copied()),
        };
        Ok(self.push(source, window, Operation::Conv(filter), target))
    }

    pub fn max_pool(&mut self, source: Value, window: Window) -> Planned<Value> {
        self.pool(source, window, Operation::Max)
    }

    pub fn mean_pool(&mut self, source: Value, window: Window) -> Planned<Value> {
        // A mean commutes with a 1x1 convolution. Taking it first makes DenseNet's transitions
        // four times cheaper.
        let size = self.target_size(&source, window)?;
        let is_last = source
            .open_step
            .is_some_and(|step| step + 1 == self.steps.len());
        let commutes = |step: &mut Step<Run>| {
            let is_linear = matches!(step.operation, Operation::Conv(_)) && step.is_plain();
            is_last && is_linear && step.window == Window::PIXEL && window.padding == [0, 0]
        };
        let Some(mut conv) = self.steps.pop_if(commutes) else {
            return self.pool(source, window, Operation::Mean);
        };
        let pooled = self.layout.add_like(&conv.source, size).ok_or(TOO_LARGE)?;
        self.layout.set_size(conv.target[0], size);
        self.steps.push(Step {
            source: std::mem::replace(&mut conv.source, pooled.clone()),
            prologue: conv.prologue.take(),
            window,
            operation: Operation::Mean,
            residual: None,
            relu: false,
            target: pooled,
        });
        self.steps.push(conv);
        Ok(Value::stored(source.run, Some(self.steps.len() - 1)))
    }

    /// `affine` holds a scale and a shift for each channel.
    pub fn normalise(&mut self, value: Value, affine: Vec<[f32; 2]>) -> Planned<Value> {
        if affine.len() != self.channels(&value) {
            return Err("its statistics do not fit its input");
        }
        let value = self.store(value)?;
        if let Some(step) = value.open_step.map(|step| &mut self.steps[step])
            && step.is_plain()
            && let Operation::Conv(filter) = &mut step.operation
        {
            filter.fold(&affine);
            return Ok(value);
        }
        Ok(Value {
            affine: Some(affine),
            ..value.shared()
        })
    }

    pub fn relu(&mut self, value: Value) -> Value {
        match value.open_step {
            Some(step) => {
                self.steps[step].relu = true;
                value
            }
            None => Value {
                relu: true,
                ..value
            },
        }
    }

    pub fn add(&mut self, left: Value, right: Value) -> Planned<Value> {
        let form = |value: &Value| {
            (
                self.layout.lanes(&value.run),
                self.size(value),
                value.is_flat,
            )
        };
        if form(&left) != form(&right) {
            return Err("its operands differ in shape");
        }
        // Only the later operand's step can read the other.
        let mut operands = [self.store(left)?, self.store(right)?];
        operands.sort_by_key(|value| self.last_write(&value.run));
        let [earlier, later] = operands;
        let sum = match later.open_step {
            Some(step) if self.steps[step].is_plain() => later,
            _ => self.copy(later)?,
        };
        if let Some(step) = sum.open_step {
            self.steps[step].residual = Some(earlier.run);
        }
        Ok(sum)
    }

    pub fn concat(&mut self, parts: Vec<Value>) -> Planned<Value> {
        let size = self.size(parts.first().ok_or("it has no input")?);
        if parts
            .iter()
            .any(|part| part.is_flat || self.size(part) != size)
        {
            return Err("its operands differ in shape");
        }
        let mut run = Run::new();
        for part in parts {
            run.extend(self.store(part)?.run);
        }
        if !self.layout.join(&run) {
            // Another Concat gave these tensors other neighbours, so this one needs copies.
            for id in &mut run {
                *id = self.copy(Value::stored(vec![*id], None))?.run[0];
            }
            let joined = self.layout.join(&run);
            debug_assert!(joined, "new tensors have no neighbours");
        }
        Ok(Value::stored(run, None))
    }

    pub fn finish(mut self, outputs: Vec<Value>) -> Planned<Plan> {
        let outputs: Vec<Run> = (outputs.into_iter())
            .map(|value| Ok(self.store(value)?.run))
            .collect::<Planned<_>>()?;
        let arena =
            (self.layout.into_arena(&self.input, &self.steps, &outputs)).ok_or(TOO_LARGE)?;
        let port = |run: &Run| Port {
            view: arena.view(run),
            lanes: arena.layout.lanes(run),
        };
        let place = |step: Step<Run>| Step {
            source: arena.view(&step.source),
            prologue: step.prologue,
            window: step.window,
            operation: step.operation,
            residual: step.residual.map(|run| arena.view(&run)),
            relu: step.relu,
            target: arena.view(&step.target),
        };
        Ok(Plan {
            input: port(&self.input),
            outputs: outputs.iter().map(port).collect(),
            steps: self.steps.into_iter().map(place).collect(),
            arena_len: arena.len,
        })
    }

    /// Does a value's pending work, if it has any, in a step of its own.
    fn store(&mut self, value: Value) -> Planned<Value> {
        if value.is_stored() {
            Ok(value)
        } else {
            self.copy(value)
        }
    }

    fn copy(&mut self, value: Value) -> Planned<Value> {
        let is_flat = value.is_flat;
        Ok(Value {
            is_flat,
            ..self.pool(value, Window::PIXEL, Operation::Mean)?
        })
    }

    fn pool(&mut self, source: Value, window: Window, operation: Operation) -> Planned<Value> {
        let size = self.target_size(&source, window)?;
        let target = self.layout.add_like(&source.run, size).ok_or(TOO_LARGE)?;
        Ok(self.push(source, window, operation, target))
    }

    fn push(&mut self, source: Value, window: Window, operation: Operation, target: Run) -> Value {
        self.steps.push(Step {
            prologue: self.prologue(&source),
            source: source.run,
            window,
            operation,
            residual: None,
            relu: false,
            target: target.clone(),
        });
        Value::stored(target, Some(self.steps.len() - 1))
    }

    fn prologue(&self, value: &Value) -> Option<Prologue> {
        if value.is_stored() {
            return None;
        }
        let affine =
            (value.affine.clone()).unwrap_or_else(|| vec![[1.0, 0.0]; self.channels(value)]);
        Some(Prologue {
            scale: self.spread(&value.run, affine.iter().map(|[scale, _]| *scale)),
            shift: self.spread(&value.run, affine.iter().map(|[_, shift]| *shift)),
            floor: if value.relu { 0.0 } else { f32::MIN },
        })
    }

    /// Puts one number for each channel of `run` in its lane.
    fn spread(&self, run: &Run, values: impl Iterator<Item = f32>) -> Vec<Quad> {
        let mut quads = vec![[0.0; 4]; self.layout.quads(run)];
        for (lane, value) in self.layout.lanes(run).into_iter().zip(values) {
            quads[lane / 4][lane % 4] = value;
        }
        quads
    }

    fn target_size(&self, source: &Value, window: Window) -> Planned<[usize; 2]> {
        (window.target_size(self.size(source))).ok_or("its window does not fit its input")
    }

    fn last_write(&self, run: &Run) -> Option<usize> {
        (self.steps.iter()).rposition(|step| step.target.iter().any(|id| run.contains(id)))
    }
}

impl<Place> Step<Place> {
    /// Whether nothing has been fused after the operation yet.
    fn is_plain(&self) -> bool {
        !self.relu && self.residual.is_none()
    }
}

impl Filter {
    /// Takes in a scale and shift of each target channel.
    fn fold(&mut self, affine: &[[f32; 2]]) {
        for row in self.weights.chunks_exact_mut(self.bias.len()) {
            for (weight, [scale, _]) in row.as_flattened_mut().iter_mut().zip(affine) {
                *weight *= scale;
            }
        }
        for (bias, [scale, shift]) in self.bias.as_flattened_mut().iter_mut().zip(affine) {
            *bias = *bias * scale + shift;
        }
    }
}
