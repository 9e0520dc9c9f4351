//! Where the mines are: the truth map, and how a seed deals one.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::openings::Openings;
use crate::board::{Rule, Setup, Size};

const MINE: u8 = u8::MAX;

/// Where the mines of one game are. Each cell has a byte: its number, or [`MINE`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    truth: Vec<u8>,
}

impl Layout {
    /// `mines` are distinct cell indices.
    pub(crate) fn new(size: Size, mines: &[usize]) -> Self {
        let mut truth = vec![0; size.area()];
        for &mine in mines {
            size.neighbours(mine).for_each(|cell| truth[cell] += 1);
        }
        for &mine in mines {
            truth[mine] = MINE;
        }
        Self { truth }
    }

    /// The number that the cell shows when opened, or `None` for a mine.
    pub(crate) fn count(&self, index: usize) -> Option<u8> {
        Some(self.truth[index]).filter(|&count| count != MINE)
    }

    /// The 3BV: the fewest left clicks that win. Each opening takes one, and so does each number
    /// that touches no opening.
    pub(crate) fn three_bv(&self, size: Size) -> usize {
        let is_empty = |cell: usize| self.truth[cell] == 0;
        let opened = (0..size.area()).filter(|&cell| is_empty(cell));
        let mut needs_click: Vec<bool> = self.truth.iter().map(|&n| n != MINE && n > 0).collect();
        for cell in opened.flat_map(|cell| size.neighbours(cell)) {
            needs_click[cell] = false;
        }
        Openings::new(size, is_empty).count() + needs_click.iter().filter(|&&lone| lone).count()
    }
}

/// Deals the layouts of one game of one seed, the same on every platform.
pub(crate) struct Dealer(ChaCha8Rng);

impl Dealer {
    pub(crate) fn new(seed: u64, game: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(game);
        Self(generator)
    }

    /// Uniform in `0..bound`. Written out, because a library's method may change between versions.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        let fair = u32::MAX - u32::MAX % bound;
        loop {
            let drawn = self.0.next_u32();
            if drawn < fair {
                return (drawn % bound) as usize;
            }
        }
    }

    /// Mines uniform over the cells that `rule` allows after a first click on `first`.
    pub(crate) fn deal(&mut self, setup: Setup, rule: Rule, first: usize) -> Layout {
        let mut places = mine_places(setup, rule, first);
        for placed in 0..setup.mines {
            let drawn = placed + self.below(places.len() - placed);
            places.swap(placed, drawn);
        }
        Layout::new(setup.size, &places[..setup.mines])
    }
}

/// The cells that may hold a mine. A board too full for an opening keeps only `first` clear.
pub(crate) fn mine_places(setup: Setup, rule: Rule, first: usize) -> Vec<usize> {
    let mut clear = vec![first];
    if rule == Rule::Modern {
        clear.extend(setup.size.neighbours(first));
    }
    if setup.mines + clear.len() > setup.size.area() {
        clear.truncate(1);
    }
    (0..setup.size.area()).filter(|cell| !clear.contains(cell)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_3bv_counts_openings_and_the_numbers_that_touch_none() {
        let three_bv = |width, height, mines: &[usize]| {
            let size = Size { width, height };
            Layout::new(size, mines).three_bv(size)
        };
        assert_eq!(three_bv(3, 3, &[]), 1);
        assert_eq!(three_bv(3, 3, &[4]), 8);
        // The row is `. 1 * 2 * 1 .`, with two openings and the 2 between the mines.
        assert_eq!(three_bv(7, 1, &[2, 4]), 3);
        // Empty cells that meet only at a corner are one opening, and each mine hides no number.
        assert_eq!(three_bv(4, 4, &[3, 12]), 1);
    }
}
