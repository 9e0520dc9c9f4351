//! Runs the small convolutional networks that `training/train.py` writes.
//!
//! A file of weights is a list of little-endian 32-bit floats. Each layer has eight for its shape
//! (inputs, outputs, and the rows and columns of its kernel, its padding and its pooling), then its
//! weights by kernel row, kernel column, input and output, and then a bias for each output.

use itertools::iproduct;
use multiversion::multiversion;

/// Outputs are summed this many at a time, which fits the processor's registers.
const LANES: usize = 16;

/// A picture with some values for each pixel, row by row.
pub(super) struct Planes {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f32>,
}

/// A convolution and a maximum over blocks. Pairs are rows and columns.
struct Layer {
    inputs: usize,
    outputs: usize,
    kernel: [usize; 2],
    padding: [usize; 2],
    pool: [usize; 2],
    /// For each [`LANES`] outputs, their bias and then their weights for each input of the kernel.
    blocks: Vec<Vec<[f32; LANES]>>,
}

/// The first of `rows`, plus each of the others that `active` names times its value. `active` is
/// taken four at a time, and what is left over must be 0.
#[multiversion(targets("x86_64+avx2"))]
fn weighted_sum(rows: &[[f32; LANES]], active: &[(usize, f32)]) -> [f32; LANES] {
    let mut sum = rows[0];
    for &[(a, first), (b, second), (c, third), (d, fourth)] in active.as_chunks().0 {
        let (a, b, c, d) = (&rows[a], &rows[b], &rows[c], &rows[d]);
        for lane in 0..LANES {
            sum[lane] +=
                (first * a[lane] + second * b[lane]) + (third * c[lane] + fourth * d[lane]);
        }
    }
    sum
}

fn apply(layer: &Layer, input: &Planes, floor: f32) -> Planes {
    let Layer { inputs, outputs, kernel, padding, pool, .. } = *layer;
    let [rows, columns] = [(input.rows, 0), (input.columns, 1)]
        .map(|(side, d)| (side + 2 * padding[d] + 1 - kernel[d]) / pool[d]);
    // Starting the maximum at 0 is the rectifier.
    let mut values = vec![floor; rows * columns * outputs];
    // The inputs under the kernel that are not 0, as most are, each with the place of its weights.
    let mut active = vec![(0, 0.0); kernel[0] * kernel[1] * inputs + 4];
    for (y, x) in iproduct!(0..rows * pool[0], 0..columns * pool[1]) {
        let mut count = 0;
        for (down, right) in iproduct!(0..kernel[0], 0..kernel[1]) {
            let (row, column) =
                ((y + down).wrapping_sub(padding[0]), (x + right).wrapping_sub(padding[1]));
            if row < input.rows && column < input.columns {
                let pixel = &input.values[(row * input.columns + column) * inputs..][..inputs];
                for (place, &value) in (1 + (down * kernel[1] + right) * inputs..).zip(pixel) {
                    active[count] = (place, value);
                    count = count.wrapping_add(usize::from(value != 0.0));
                }
            }
        }
        active[count..count + 4].fill((0, 0.0));
        let pixel = &mut values[(y / pool[0] * columns + x / pool[1]) * outputs..][..outputs];
        for (block, pixel) in layer.blocks.iter().zip(pixel.chunks_mut(LANES)) {
            for (value, sum) in pixel.iter_mut().zip(weighted_sum(block, &active[..count + 3])) {
                *value = value.max(sum);
            }
        }
    }
    Planes { rows, columns, values }
}

/// Layers with a rectifier between each two. The glyph reader and the text reader have one each.
pub(super) struct Network(Vec<Layer>);

impl Network {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let floats: Vec<f32> =
            bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect();
        let (mut rest, mut layers) = (&floats[..], Vec::new());
        while let Some((shape, body)) = rest.split_first_chunk::<8>() {
            let [inputs, outputs, sizes @ ..] = shape.map(|size| size as usize);
            let [kernel, padding, pool] = [0, 2, 4].map(|at| [sizes[at], sizes[at + 1]]);
            let (weights, body) = body.split_at(kernel[0] * kernel[1] * inputs * outputs);
            let biases;
            (biases, rest) = body.split_at(outputs);
            let block = |first: usize| {
                let lanes = |row: &[f32]| {
                    std::array::from_fn(|lane| row.get(first + lane).copied().unwrap_or(0.0))
                };
                [biases].into_iter().chain(weights.chunks(outputs)).map(lanes).collect()
            };
            let blocks = (0..outputs).step_by(LANES).map(block).collect();
            layers.push(Layer { inputs, outputs, kernel, padding, pool, blocks });
        }
        Self(layers)
    }

    /// For each pixel that the last layer leaves, the probability of each class.
    pub(super) fn classify(&self, input: Planes) -> Vec<Vec<f32>> {
        let (last, hidden) = self.0.split_last().expect("a network has layers");
        let features = hidden.iter().fold(input, |planes, layer| apply(layer, &planes, 0.0));
        let softmax = |scores: &[f32]| {
            let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            let odds: Vec<f32> = scores.iter().map(|score| (score - top).exp()).collect();
            let sum: f32 = odds.iter().sum();
            odds.into_iter().map(|odds| odds / sum).collect()
        };
        apply(last, &features, f32::NEG_INFINITY).values.chunks(last.outputs).map(softmax).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_convolves_pools_rectifies_and_gives_probabilities() {
        // Each pixel less its left neighbour, pooled in twos, and then scores of it and of 0.
        let first = [1.0, 1.0, 1.0, 3.0, 0.0, 1.0, 1.0, 2.0, -1.0, 1.0, 0.0, 0.0];
        let last = [1.0, 2.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0];
        let bytes: Vec<u8> = first.into_iter().chain(last).flat_map(f32::to_le_bytes).collect();
        let input = Planes { rows: 1, columns: 4, values: vec![0.0, 3f32.ln(), 1.0, 0.5] };
        let found = Network::new(&bytes).classify(input).concat();
        assert!(
            found.iter().zip([0.75, 0.25, 0.5, 0.5]).all(|(a, b)| (a - b).abs() < 1e-6),
            "{found:?}"
        );
    }
}
