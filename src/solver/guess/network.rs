//! A small neural network that gives a position's chance of a win.
//!
//! It uses only arithmetic that is rounded alike everywhere, so a seed means the same game on
//! every platform.

use std::sync::{Arc, LazyLock};

use super::features::{Features, INPUTS};

pub(crate) const FIRST: usize = 48;
pub(crate) const SECOND: usize = 16;
/// The slope of a unit below zero. With none, a unit that falls there never learns again.
pub(crate) const LEAK: f32 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Network {
    pub first: [[f32; FIRST]; INPUTS],
    pub first_bias: [f32; FIRST],
    pub second: [[f32; SECOND]; FIRST],
    pub second_bias: [f32; SECOND],
    pub last: [f32; SECOND],
    pub last_bias: f32,
}

/// What each layer made of one position.
pub(crate) struct Activity {
    pub first: [f32; FIRST],
    pub second: [f32; SECOND],
    /// Before the ceiling.
    pub chance: f32,
}

impl Network {
    pub(crate) const ZERO: Self = Self {
        first: [[0.0; FIRST]; INPUTS],
        first_bias: [0.0; FIRST],
        second: [[0.0; SECOND]; FIRST],
        second_bias: [0.0; SECOND],
        last: [0.0; SECOND],
        last_bias: 0.0,
    };

    /// The weights that `minesight tune weights` wrote.
    pub(crate) fn shipped() -> Arc<Self> {
        static SHIPPED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let mut network = Network::ZERO;
            read_weights(include_str!("weights.txt"), network.weights_mut());
            Arc::new(network)
        });
        Arc::clone(&SHIPPED)
    }

    /// In the order of `weights.txt`.
    pub(crate) fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let first = self.first.as_flattened_mut().iter_mut().chain(&mut self.first_bias);
        let second = self.second.as_flattened_mut().iter_mut().chain(&mut self.second_bias);
        first.chain(second).chain(&mut self.last).chain([&mut self.last_bias])
    }

    pub(crate) fn chance(&self, features: &Features) -> f32 {
        self.activity(&features.inputs).chance * features.ceiling
    }

    pub(crate) fn activity(&self, inputs: &[f32; INPUTS]) -> Activity {
        let first = layer(inputs, &self.first, self.first_bias);
        let second = layer(&first, &self.second, self.second_bias);
        let sum = second.iter().zip(self.last).fold(self.last_bias, |sum, (a, b)| sum + a * b);
        Activity { first, second, chance: 1.0 / (1.0 + libm::expf(-sum)) }
    }
}

/// Fills `weights` from the numbers in `text`. A line that begins with `#` is a comment.
pub(crate) fn read_weights<'a>(text: &str, weights: impl Iterator<Item = &'a mut f32>) {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let numbers = lines.flat_map(str::split_whitespace).flat_map(str::parse::<f32>);
    weights.zip(numbers).for_each(|(weight, read)| *weight = read);
}

/// One dense layer of leaky rectifiers. `sums` starts as the biases.
#[expect(clippy::inline_always, reason = "it must be compiled with its caller's vector width")]
#[inline(always)]
pub(crate) fn layer<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    weights: &[[f32; OUT]; IN],
    mut sums: [f32; OUT],
) -> [f32; OUT] {
    for (input, weights) in inputs.iter().zip(weights) {
        for (sum, weight) in sums.iter_mut().zip(weights) {
            *sum += input * weight;
        }
    }
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { *sum * LEAK };
    }
    sums
}
