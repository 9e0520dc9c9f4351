//! Joins independent parts through the total of mines.
//!
//! A series holds one weight for each count of mines, from the fewest up.

use std::ops::Range;

use super::weight::{Weight, Wide};

/// The product of the parts' series, kept as a tree so that memory stays near `n log n`.
#[derive(Default)]
pub(super) struct Join<W> {
    /// The parts come first. Series `parts + k` is the product of series `2k` and `2k + 1`.
    series: Vec<Range<usize>>,
    weights: Vec<W>,
    /// For each weight, that of everything else on the board.
    outside: Vec<W>,
}

impl<W: Weight> Join<W> {
    /// Returns the work done.
    pub(super) fn multiply<'a>(&mut self, parts: impl Iterator<Item = &'a [W]>) -> usize {
        self.series.clear();
        self.weights.clear();
        for part in parts {
            self.series.push(self.weights.len()..self.weights.len() + part.len());
            self.weights.extend_from_slice(part);
        }
        if self.series.is_empty() {
            self.series.push(0..1);
            self.weights.push(W::of(1.0));
        }
        let mut work = 0;
        for pair in 0..self.series.len() - 1 {
            let (left, right) = (self.series[2 * pair].clone(), self.series[2 * pair + 1].clone());
            let start = self.weights.len();
            self.weights.resize(start + left.len() + right.len() - 1, W::ZERO);
            self.series.push(start..self.weights.len());
            work += left.len() * right.len();
            let (factors, product) = self.weights.split_at_mut(start);
            for (shift, &factor) in factors[left].iter().enumerate() {
                for (sum, &weight) in product[shift..].iter_mut().zip(&factors[right.clone()]) {
                    *sum += factor * weight;
                }
            }
        }
        work
    }

    /// Puts what the parts leave of `spare` mines into `cells` interior cells. Returns the weight
    /// of all layouts, of those with a mine in one given interior cell, and of those without.
    pub(super) fn fill_interior(&mut self, cells: usize, spare: usize) -> [W; 3] {
        let whole = self.series[self.series.len() - 1].clone();
        self.outside.clear();
        self.outside.resize(self.weights.len(), W::ZERO);
        let most = spare.min(cells);
        let mut ways = W::from_wide(Wide::binomial(cells, most));
        let [mut all, mut mine, mut safe] = [W::ZERO; 3];
        let each = 1.0 / cells.max(1) as f64;
        for (at, mines) in whole.skip(spare - most).zip((0..=most).rev()) {
            self.outside[at] = ways;
            let layouts = self.weights[at] * ways;
            all += layouts;
            mine += layouts * W::of(mines as f64 * each);
            safe += layouts * W::of((cells - mines) as f64 * each);
            ways = ways * W::of(mines as f64 / (cells - mines + 1) as f64);
        }
        [all, mine, safe]
    }

    /// Passes the interior's weights down the tree, so that [`Join::outside_of`] can be asked.
    pub(super) fn distribute(&mut self) {
        let pairs = self.series.len() / 2;
        for pair in (0..pairs).rev() {
            let (left, right) = (&self.series[2 * pair], &self.series[2 * pair + 1]);
            let (halves, product) = self.outside.split_at_mut(self.series[pairs + 1 + pair].start);
            for (half, other) in [(left, right), (right, left)] {
                for (shift, outside) in halves[half.clone()].iter_mut().enumerate() {
                    let terms = product[shift..].iter().zip(&self.weights[other.clone()]);
                    *outside = terms.fold(W::ZERO, |sum, (&a, &b)| sum + a * b);
                }
            }
        }
    }

    pub(super) fn outside_of(&self, part: usize) -> &[W] {
        &self.outside[self.series[part].clone()]
    }
}
