//! Joins independent parts through the total of mines.
//!
//! A series holds one weight for each count of mines, from the fewest up.

use super::weight::Weight;

/// The product of the parts' series, kept as a tree so that memory stays near `n log n`.
pub(super) struct Product<W> {
    pub series: Vec<W>,
    halves: Option<Box<[Self; 2]>>,
}

impl<W: Weight> Product<W> {
    /// `parts` must not be empty.
    pub(super) fn of(parts: &[&[W]]) -> Self {
        if let [only] = parts {
            return Self { series: only.to_vec(), halves: None };
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        let (left, right) = (Self::of(left), Self::of(right));
        let mut series = vec![W::ZERO; left.series.len() + right.series.len() - 1];
        for (shift, &factor) in left.series.iter().enumerate() {
            for (sum, &weight) in series[shift..].iter_mut().zip(&right.series) {
                *sum += factor * weight;
            }
        }
        Self { series, halves: Some(Box::new([left, right])) }
    }

    /// Given the weight of everything else for each count of this product, appends the same
    /// for each part in order.
    pub(super) fn distribute(&self, outside: Vec<W>, for_parts: &mut Vec<Vec<W>>) {
        let Some([left, right]) = self.halves.as_deref() else {
            return for_parts.push(outside);
        };
        for (half, other) in [(left, right), (right, left)] {
            let seen = (0..half.series.len()).map(|count| dot(&outside[count..], &other.series));
            half.distribute(seen.collect(), for_parts);
        }
    }
}

pub(super) fn dot<W: Weight>(a: &[W], b: &[W]) -> W {
    a.iter().zip(b).fold(W::ZERO, |sum, (&a, &b)| sum + a * b)
}

/// The ways to put `most`, `most - 1`, ... mines in `cells` cells: `length` weights.
pub(super) fn ways_down_from<W: Weight>(cells: usize, most: usize, length: usize) -> Vec<W> {
    let mut series = vec![W::ZERO; length];
    let mut ways = W::of(1.0);
    for mines in 0..=most.min(cells) {
        if let Some(weight) = series.get_mut(most - mines) {
            *weight = ways;
        }
        ways = ways * W::of((cells - mines) as f64 / (mines + 1) as f64);
    }
    series
}
