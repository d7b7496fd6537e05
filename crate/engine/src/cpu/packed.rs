//! Chooses each step's kernel, and packs equal weights only once.

use std::rc::Rc;

use super::Kernel;
use super::conv::{Conv, Strip};
use super::matmul::Weights;
use super::pool::Pool;
use super::winograd::Winograd;
use crate::plan::{Operation, Quad, Step};

/// A filter's weights and its target quads, with what they were packed into.
type Known<T> = Vec<(Vec<Quad>, usize, Rc<T>)>;

#[derive(Default)]
pub(super) struct Packed {
    direct: Known<Vec<Vec<Strip>>>,
    transformed: Known<Vec<Weights>>,
}

impl Packed {
    pub fn kernel(&mut self, mut step: Step) -> Box<dyn Kernel> {
        let Operation::Conv(filter) = &mut step.operation else {
            return Box::new(Pool::new(&step));
        };
        let (weights, targets) = (std::mem::take(&mut filter.weights), step.target.quads);
        if Winograd::suits(&step) {
            let packed = once(
                &mut self.transformed,
                weights,
                targets,
                Winograd::pack_weights,
            );
            Box::new(Winograd::new(&step, packed))
        } else {
            let packed = once(&mut self.direct, weights, targets, Conv::pack_weights);
            Box::new(Conv::new(&step, packed))
        }
    }
}

fn once<T>(
    known: &mut Known<T>,
    weights: Vec<Quad>,
    targets: usize,
    pack: fn(&[Quad], usize) -> T,
) -> Rc<T> {
    if let Some((.., packed)) = known.iter().find(|it| it.1 == targets && it.0 == weights) {
        return Rc::clone(packed);
    }
    let packed = Rc::new(pack(&weights, targets));
    known.push((weights, targets, Rc::clone(&packed)));
    packed
}

#[test]
fn only_equal_filters_are_shared() {
    let mut known = Vec::new();
    let mut get = |weight, targets| once(&mut known, vec![[weight; 4]; 4], targets, |_, _| ());
    let first = get(1.0, 2);
    let shared = [get(1.0, 2), get(1.0, 1), get(2.0, 2)].map(|it| Rc::ptr_eq(&it, &first));
    assert_eq!(shared, [true, false, false]);
}
