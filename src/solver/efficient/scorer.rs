//! A small neural network that scores a click by the clicks that it will save in the whole game.
//!
//! One layer judges each pair of the click and a cell nearby. The sum and the maximum of those
//! judgements go through a second layer, together with the click's own description. Like the
//! network for guesses, it uses only arithmetic that is rounded alike everywhere.

use std::sync::LazyLock;

use multiversion::multiversion;

use super::candidates::{CENTRE_INPUTS, ClickCandidates, Inputs, PAIR_INPUTS};
use crate::solver::network::{layer, read_weights};

pub(crate) const UNITS: usize = 32;
pub(crate) const POOLED: usize = CENTRE_INPUTS + 2 * UNITS;
/// The sum over pairs is scaled by this, to be about as large as their maximum.
pub(crate) const SUM_SCALE: f32 = 0.2;

/// The weights for one kind of click. Each layer's inputs include a constant, in place of a bias.
#[derive(Clone, Copy)]
pub(crate) struct Layers {
    pub pair: [[f32; UNITS]; PAIR_INPUTS],
    pub pooled: [[f32; UNITS]; POOLED],
    pub last: [f32; UNITS],
    pub gain: f32,
}

/// What the layers made of one click.
pub(crate) struct Activity {
    /// The click's own inputs, then the sums, then the maxima.
    pub pooled: [f32; POOLED],
    pub hidden: [f32; UNITS],
    pub score: f32,
}

/// The layers for left clicks, and those for chords. Their scores are on one scale.
#[derive(Clone, Copy)]
pub(crate) struct Scorer(pub [Layers; 2]);

impl Scorer {
    #[expect(clippy::large_stack_arrays, reason = "it has 28 KB, and few copies exist at once")]
    pub(crate) const ZERO: Self = Self(
        [Layers {
            pair: [[0.0; UNITS]; PAIR_INPUTS],
            pooled: [[0.0; UNITS]; POOLED],
            last: [0.0; UNITS],
            gain: 0.0,
        }; 2],
    );

    /// The weights that `minesight tune clicks` wrote.
    pub(super) fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Scorer> = LazyLock::new(|| {
            let mut scorer = Scorer::ZERO;
            read_weights(include_str!("weights.txt"), scorer.weights_mut());
            scorer
        });
        &SHIPPED
    }

    /// In the order of `weights.txt`.
    pub(crate) fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.0.iter_mut().flat_map(|Layers { pair, pooled, last, gain }| {
            pair.as_flattened_mut()
                .iter_mut()
                .chain(pooled.as_flattened_mut())
                .chain(last)
                .chain([gain])
        })
    }

    /// One score for each of the candidates' clicks. Higher is better.
    pub(crate) fn scores(&self, candidates: &mut ClickCandidates) -> Vec<f32> {
        let (mut inputs, count) = (Inputs::default(), candidates.clicks.len());
        let score = |at| {
            candidates.describe(candidates.clicks[at], &mut inputs);
            activity(&self.0[usize::from(inputs.is_chord)], &inputs).score
        };
        (0..count).map(score).collect()
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn activity(layers: &Layers, inputs: &Inputs) -> Activity {
    let (mut sums, mut maxima) = ([0.0f32; UNITS], [0.0f32; UNITS]);
    for pair in &inputs.pairs {
        let units = layer(pair, &layers.pair, [0.0; UNITS]);
        for unit in 0..UNITS {
            sums[unit] += units[unit] * SUM_SCALE;
            maxima[unit] = if units[unit] > maxima[unit] { units[unit] } else { maxima[unit] };
        }
    }
    let mut pooled = [0.0; POOLED];
    pooled[..CENTRE_INPUTS].copy_from_slice(&inputs.own);
    pooled[CENTRE_INPUTS..][..UNITS].copy_from_slice(&sums);
    pooled[CENTRE_INPUTS + UNITS..].copy_from_slice(&maxima);
    let hidden = layer(&pooled, &layers.pooled, [0.0; UNITS]);
    Activity { pooled, hidden, score: dot(&hidden, &layers.last) + layers.gain * inputs.gain }
}

/// The terms are added in eight lanes, in an order that does not depend on the processor.
#[inline]
pub(crate) fn dot(a: &[f32; UNITS], b: &[f32; UNITS]) -> f32 {
    let mut lanes = [0.0; 8];
    for unit in 0..UNITS {
        lanes[unit % 8] += a[unit] * b[unit];
    }
    lanes.iter().sum()
}
