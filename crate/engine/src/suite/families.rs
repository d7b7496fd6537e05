//! Real architectures with seeded weights. Most are miniatures, whose sizes come from the seed.

use super::net::{Net, Tensor, int, ints, window};

pub fn densenet(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let growth = net.rng.usize(3..=12);
    // Twelve layers make the long Concats that wonnx, and rten's shape inference, get wrong.
    let blocks = [net.rng.usize(1..=3), 12];
    let flat = dense_features(net, &input, growth, 2, &blocks);
    vec![classifier(net, &flat)]
}

/// At full size, for benchmarks.
pub fn densenet_169(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let flat = dense_features(net, &input, 32, 4, &[6, 12, 32, 32]);
    vec![net.linear(&flat, flat.channels, 1000)]
}

/// At full size, for benchmarks.
pub fn resnet_50(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let mut features = stem(net, &input, 64);
    for (stage, blocks) in [3, 4, 6, 3].into_iter().enumerate() {
        let width = 64 << stage;
        for block in 0..blocks {
            let stride = if stage > 0 && block == 0 { 2 } else { 1 };
            let narrow = conv_norm_relu(net, &features, width, 1, 1);
            let spatial = conv_norm_relu(net, &narrow, width, 3, stride);
            let branch = conv_norm(net, &spatial, 4 * width, 1, 1);
            if block == 0 {
                features = conv_norm(net, &features, 4 * width, 1, stride);
            }
            let sum = net.add(&branch, &features);
            features = net.unary("Relu", &sum);
        }
    }
    let flat = pooled(net, &features);
    vec![net.linear(&flat, flat.channels, 1000)]
}

fn dense_features(
    net: &mut Net,
    input: &Tensor,
    growth: usize,
    bottleneck: usize,
    blocks: &[usize],
) -> Tensor {
    let mut features = stem(net, input, 2 * growth);
    for (block, &layers) in blocks.iter().enumerate() {
        if block > 0 {
            let halved = preactivated_conv(net, &features, features.channels / 2, 1);
            features = net.average_pool(&halved, 2, 0);
        }
        let mut parts = vec![features];
        for _ in 0..layers {
            let joined = net.concat(&parts);
            let narrow = preactivated_conv(net, &joined, bottleneck * growth, 1);
            parts.push(preactivated_conv(net, &narrow, growth, 3));
        }
        features = net.concat(&parts);
    }
    let features = net.norm_relu(&features);
    pooled(net, &features)
}

fn pooled(net: &mut Net, features: &Tensor) -> Tensor {
    let pooled = net.unary("GlobalAveragePool", features);
    net.unary("Flatten", &pooled)
}

fn conv_norm(net: &mut Net, source: &Tensor, filters: usize, size: usize, stride: usize) -> Tensor {
    let features = net.conv(source, filters, size, stride);
    net.batch_norm(&features)
}

/// Ends as PyTorch's current exporter ends it; [`densenet`] ends as the older one does.
pub fn resnet(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let width = net.rng.usize(4..=16);
    let mut features = stem(net, &input, width);
    for (filters, stride) in [(width, 1), (2 * width, 2), (2 * width, 1)] {
        let is_bottleneck = net.rng.bool();
        let mut branch = features.clone();
        if is_bottleneck {
            branch = conv_norm_relu(net, &branch, width, 1, 1);
        }
        branch = conv_norm_relu(net, &branch, width, 3, stride);
        branch = conv_norm(net, &branch, filters, if is_bottleneck { 1 } else { 3 }, 1);
        if stride > 1 {
            features = conv_norm(net, &features, filters, 1, stride);
        }
        let sum = net.add(&branch, &features);
        features = net.unary("Relu", &sum);
    }
    let (axes, row) = (
        net.int_list(&[-1, -2]),
        net.int_list(&[1, features.channels as i64]),
    );
    let pooled = net.node("ReduceMean", &[&features, &axes], vec![int("keepdims", 1)]);
    let flat = net.node("Reshape", &[&pooled, &row], vec![int("allowzero", 1)]);
    vec![classifier(net, &flat)]
}

/// One convolution of any window, stride and padding.
pub fn convolution(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let is_winograd = net.rng.bool();
    let mut pair =
        |range: std::ops::RangeInclusive<usize>| [(); 2].map(|()| net.rng.usize(range.clone()));
    let (size, stride) = if is_winograd {
        ([3; 2], [1; 2])
    } else {
        (pair(1..=5), pair(1..=3))
    };
    let attributes = window(size, stride, pair(0..=2));
    let source = if net.rng.bool() {
        net.norm_relu(&input)
    } else {
        input
    };
    let filters = net.rng.usize(1..=40);
    vec![net.conv_with(&source, filters, size, 1, attributes)]
}

/// Operators in any order, each on any earlier tensor, to catch a fusion that is not safe.
pub fn tangle(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let mut tensors = vec![input];
    for _ in 0..14 {
        let newest = tensors.len() - 1;
        let [first, second] = [0.6, 0.2].map(|chance_of_newest| {
            let index = if net.rng.f32() < chance_of_newest {
                newest
            } else {
                net.rng.usize(..=newest)
            };
            tensors[index].clone()
        });
        let (filters, size) = (net.rng.usize(1..=9), 1 + 2 * net.rng.usize(..2));
        tensors.push(match net.rng.usize(..7) {
            0 => net.batch_norm(&first),
            1 => net.unary("Relu", &first),
            2 => net.concat(&[second, first]),
            3 => net.add(&first, &first),
            // A Concat may leave gaps between lanes, and then no convolution lines up with it.
            4 | 5 if first.name.starts_with("Conv") => {
                let other = net.conv(&second, first.channels, size, 1);
                net.add(&first, &other)
            }
            _ => net.conv(&first, filters, size, 1),
        });
    }
    let joined = net.concat(&tensors[tensors.len() - 3..]);
    let mixed = net.conv(&joined, 6, 1, 1);
    vec![match net.rng.usize(..3) {
        0 => net.max_pool(&joined),
        1 => net.average_pool(&mixed, 3, 1),
        _ => net.average_pool(&mixed, 2, 0),
    }]
}

/// Returns tensors that would otherwise be fused away, as a pack's cut does.
pub fn taps(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let raw = net.conv(&input, 6, 3, 1);
    let active = net.norm_relu(&raw);
    let grown = net.conv(&active, 5, 3, 1);
    let joined = net.concat(&[active.clone(), grown.clone()]);
    let mixed = preactivated_conv(net, &joined, 8, 1);
    let pooled = net.average_pool(&mixed, 2, 0);
    vec![pooled, raw, active, grown, joined, mixed]
}

/// A linear layer on a whole feature map. The input must be 6 x 5.
pub fn unpooled_head(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let features = conv_norm_relu(net, &input, 5, 3, 1);
    let flat = net.unary("Flatten", &features);
    let hidden = net.linear(&flat, 5 * 6 * 5, 12);
    let hidden = net.unary("Relu", &hidden);
    vec![classifier(net, &hidden)]
}

/// EfficientNet's block: depthwise, with SiLU and squeeze-and-excitation.
pub fn mobile_block(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let wide = net.conv(&input, 16, 3, 2);
    let spatial = net.conv_with(&wide, 16, [3; 2], 16, window([3; 2], [1; 2], [1; 2]));
    let gate = net.unary("Sigmoid", &spatial);
    let active = net.node("Mul", &[&spatial, &gate], Vec::new());
    let squeezed = net.unary("GlobalAveragePool", &active);
    let excited = net.conv(&squeezed, 16, 1, 1);
    let gate = net.unary("Sigmoid", &excited);
    let weighed = net.node("Mul", &[&active, &gate], Vec::new());
    vec![net.conv(&weighed, 8, 1, 1)]
}

pub fn dilated(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let mut attributes = window([3; 2], [1; 2], [2; 2]);
    attributes.push(ints("dilations", &[2, 2]));
    vec![net.conv_with(&input, 8, [3; 2], 1, attributes)]
}

pub fn softmax_head(net: &mut Net, input: Tensor) -> Vec<Tensor> {
    let logits = resnet(net, input);
    vec![net.node("Softmax", &[&logits[0]], vec![int("axis", 1)])]
}

fn stem(net: &mut Net, input: &Tensor, filters: usize) -> Tensor {
    let features = conv_norm_relu(net, input, filters, 7, 2);
    net.max_pool(&features)
}

fn conv_norm_relu(
    net: &mut Net,
    source: &Tensor,
    filters: usize,
    size: usize,
    stride: usize,
) -> Tensor {
    let features = conv_norm(net, source, filters, size, stride);
    net.unary("Relu", &features)
}

fn preactivated_conv(net: &mut Net, source: &Tensor, filters: usize, size: usize) -> Tensor {
    let active = net.norm_relu(source);
    net.conv(&active, filters, size, 1)
}

fn classifier(net: &mut Net, features: &Tensor) -> Tensor {
    let classes = net.rng.usize(2..=9);
    net.linear(features, features.channels, classes)
}
