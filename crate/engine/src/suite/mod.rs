//! The graphs that every engine is tested on, natively and in the browser, against rten.

mod families;
mod net;

use crate::probe::{PROBES, seeded_input};
use crate::{General, Graph, Result};
use net::{Net, Tensor};

/// The largest [`error`](crate::probe::error) that an engine may make on a case.
pub const TOLERANCE: f32 = 1e-4;

type Family = fn(&mut Net, Tensor) -> Vec<Tensor>;

pub struct Case {
    pub name: String,
    pub onnx: Vec<u8>,
    /// The same network with each output negated twice, which only a general engine takes.
    pub negated_onnx: Vec<u8>,
    /// Whether the tuned engines must take it, or must leave it to a general one.
    pub is_plannable: bool,
}

/// An input, and what rten makes of it.
pub struct Trial {
    pub input: Vec<f32>,
    pub outputs: Vec<Vec<f32>>,
}

impl Case {
    fn new(name: &str, family: Family, seed: u64, shape: [usize; 3], is_plannable: bool) -> Self {
        let (mut net, input) = Net::new(seed, shape);
        let outputs = family(&mut net, input);
        let onnx = net.export(&outputs);
        let negate = |output| {
            let negative = net.unary("Neg", output);
            net.unary("Neg", &negative)
        };
        let negated: Vec<_> = outputs.iter().map(negate).collect();
        let [channels, height, width] = shape;
        Self {
            name: format!("{name}-{channels}x{height}x{width}-seed{seed}"),
            onnx,
            negated_onnx: net.export(&negated),
            is_plannable,
        }
    }

    pub fn trials(&self) -> Result<Vec<Trial>> {
        let graph = Graph::from_onnx(&self.onnx)?;
        let reference = General::new(&graph)?;
        (0..PROBES as u64)
            .map(|seed| {
                let input = seeded_input(seed, graph.input_len());
                Ok(Trial {
                    outputs: reference.run(&input)?,
                    input,
                })
            })
            .collect()
    }
}

/// Whole networks by name, to time on. Their weights are seeded.
pub fn full_size() -> [(&'static str, Vec<u8>); 2] {
    let families: [(_, Family); 2] = [
        ("densenet169", families::densenet_169),
        ("resnet50", families::resnet_50),
    ];
    families.map(|(name, family)| {
        let (mut net, input) = Net::new(0, [3, 224, 224]);
        let outputs = family(&mut net, input);
        (name, net.export(&outputs))
    })
}

/// A few kilobytes of weights, whose first layer gives 4 GB.
pub fn oversized() -> Vec<u8> {
    let (mut net, input) = Net::new(0, [3, 4096, 4096]);
    let wide = net.conv(&input, 64, 3, 1);
    let narrow = net.conv(&wide, 1, 1, 1);
    net.export(&[narrow])
}

/// The fixed cases, and `seeds` of each random family.
pub fn cases(seeds: u64) -> Vec<Case> {
    let mut cases = vec![
        Case::new("densenet", families::densenet, 0, [3, 64, 64], true),
        Case::new("resnet", families::resnet, 0, [3, 64, 64], true),
        Case::new(
            "deep-convolution",
            families::convolution,
            3,
            [300, 7, 7],
            true,
        ),
        Case::new("taps", families::taps, 0, [3, 9, 12], true),
        Case::new("unpooled-head", families::unpooled_head, 0, [2, 6, 5], true),
        Case::new(
            "mobile-block",
            families::mobile_block,
            0,
            [3, 20, 20],
            false,
        ),
        Case::new("dilated", families::dilated, 0, [8, 11, 9], false),
        Case::new(
            "softmax-head",
            families::softmax_head,
            0,
            [3, 24, 24],
            false,
        ),
    ];
    let random: [(_, Family, _, _); 4] = [
        ("densenet", families::densenet, 1..=4, 8..=48),
        ("resnet", families::resnet, 1..=4, 1..=48),
        ("convolution", families::convolution, 1..=40, 5..=30),
        ("tangle", families::tangle, 1..=9, 2..=12),
    ];
    let mut rng = fastrand::Rng::with_seed(0);
    for seed in 1..=seeds {
        for (name, family, channels, sides) in random.clone() {
            let shape = [
                rng.usize(channels),
                rng.usize(sides.clone()),
                rng.usize(sides),
            ];
            cases.push(Case::new(name, family, seed, shape, true));
        }
    }
    cases
}
