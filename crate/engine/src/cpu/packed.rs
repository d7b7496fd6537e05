//! Weights in a kernel's own order, packed once for all the plans that use them.

use std::rc::Rc;

use crate::plan::Quad;

pub(super) struct Packed<T> {
    /// Each filter's weights and target quads, with what they were packed into.
    known: Vec<(Vec<Quad>, usize, Rc<T>)>,
}

impl<T> Packed<T> {
    pub fn new() -> Self {
        Self { known: Vec::new() }
    }

    /// Holding on to `weights` costs their memory, so it is done only if they may come again.
    pub fn get(
        &mut self,
        weights: Vec<Quad>,
        targets: usize,
        may_come_again: bool,
        pack: fn(&[Quad], usize) -> T,
    ) -> Rc<T> {
        if let Some((.., packed)) =
            (self.known.iter()).find(|it| it.1 == targets && it.0 == weights)
        {
            return Rc::clone(packed);
        }
        let packed = Rc::new(pack(&weights, targets));
        if may_come_again {
            self.known.push((weights, targets, Rc::clone(&packed)));
        }
        packed
    }
}

#[test]
fn only_equal_filters_are_shared() {
    let mut packed = Packed::new();
    let mut get = |weight, targets| packed.get(vec![[weight; 4]; 4], targets, true, |_, _| ());
    let first = get(1.0, 2);
    let shared = [get(1.0, 2), get(1.0, 1), get(2.0, 2)].map(|it| Rc::ptr_eq(&it, &first));
    assert_eq!(shared, [true, false, false]);
}
