//! What is drawn on a cell, in any font, by a small trained network. Its answer is only a prior:
//! the rules of the game decide what a tile means.

use std::sync::LazyLock;

use super::network::{Network, Planes};
use crate::frame::{Frame, Span};

/// The network sees a square of this many samples a side.
const SIDE: usize = 24;
/// Added to a cell's contrast before that is scaled to 1, so that noise stays faint. In levels.
const NOISE: f32 = 4.0;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::new(include_bytes!("glyph.weights")));

/// What can be drawn on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    Digit(u8),
    Question,
    Flag,
    Mine,
    Cross,
    /// Nothing but the tile, which may have a bevel, a gloss or a gap around it.
    Blank,
    /// A letter, or a picture of something else.
    Other,
    /// The arrow or the hand of the mouse, which may hide any of the others.
    Pointer,
}

/// In the order of the network's outputs, which `training/cells.py` sets.
const SYMBOLS: [Symbol; 16] = {
    use Symbol::{Blank, Cross, Digit, Flag, Mine, Other, Pointer, Question};
    [
        Digit(0),
        Digit(1),
        Digit(2),
        Digit(3),
        Digit(4),
        Digit(5),
        Digit(6),
        Digit(7),
        Digit(8),
        Question,
        Flag,
        Mine,
        Cross,
        Blank,
        Other,
        Pointer,
    ]
};

/// The probability of each [`Symbol`] for one cell, or the mean of those for a group of like cells.
#[derive(Clone, Debug)]
pub(crate) struct SymbolChances([f32; SYMBOLS.len()]);

impl SymbolChances {
    /// Of what `window` shows. A glyph should take up 40 to 85% of its height.
    pub(crate) fn new(frame: &Frame, window: [Span; 2]) -> Self {
        let samples = frame.resample(window, SIDE, SIDE);
        let count = samples.len() as f32;
        let mean =
            [0, 1, 2].map(|channel| samples.iter().map(|at| at[channel]).sum::<f32>() / count);
        let mut values: Vec<f32> =
            samples.iter().flat_map(|at| [0, 1, 2].map(|c| at[c] - mean[c])).collect();
        let contrast = (super::dot(&values, &values) / values.len() as f32).sqrt() + NOISE;
        for value in &mut values {
            *value /= contrast;
        }
        let classes = NETWORK.classify(Planes { rows: SIDE, columns: SIDE, values });
        Self(std::array::from_fn(|class| classes[0][class]))
    }

    /// Of a drawing that is `count` like dots. One dot may as well be a mine or a mark.
    pub(crate) fn of_dots(count: u8) -> Self {
        let chance = if count == 1 { 0.7 } else { 0.96 };
        Self(SYMBOLS.map(|symbol| match symbol {
            Symbol::Digit(digit) if digit == count => chance,
            Symbol::Other => 1.0 - chance,
            _ => 0.0,
        }))
    }

    pub(crate) fn mean(all: &[&Self]) -> Self {
        Self(std::array::from_fn(|class| {
            all.iter().map(|one| one.0[class]).sum::<f32>() / all.len() as f32
        }))
    }

    /// The probability that it is one of the `wanted` symbols.
    pub(crate) fn chance(&self, wanted: impl Fn(Symbol) -> bool) -> f32 {
        SYMBOLS
            .into_iter()
            .zip(self.0)
            .filter(|&(symbol, _)| wanted(symbol))
            .map(|entry| entry.1)
            .sum()
    }

    pub(crate) fn to(&self, symbol: Symbol) -> f32 {
        self.chance(|other| other == symbol)
    }

    /// The symbol that has a probability of `least`, which must be a half or more.
    pub(crate) fn symbol(&self, least: f32) -> Option<Symbol> {
        SYMBOLS.into_iter().zip(self.0).find(|&(_, chance)| chance >= least).map(|entry| entry.0)
    }

    /// The probabilities once it is known to be no digit.
    pub(crate) fn without_digits(&self) -> Self {
        let marks = SYMBOLS.map(|symbol| match symbol {
            Symbol::Digit(_) => 0.0,
            _ => self.to(symbol),
        });
        // The constant keeps a clear digit from becoming whichever mark is least unlike it.
        let sum = marks.iter().sum::<f32>() + 0.02;
        Self(marks.map(|chance| chance / sum))
    }
}
