//! Counts the layouts of one part by deciding its groups in order, and merging partial layouts
//! that owe the same to the numbers still half decided.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::frontier::{Group, Part};
use super::weight::Weight;
use crate::solver::knowledge::Knowledge;

/// The mines placed so far around each half-decided number, four bits a slot.
type Placed = u128;
const SLOTS: u32 = Placed::BITS / 4;

/// Every layout of a part, as a path from the first node to the last.
pub(super) struct Sweep {
    /// The fewest and the most mines on a path to each node.
    nodes: Vec<(usize, usize)>,
    edges: Vec<Edge>,
    /// For each group, its size and its edges.
    layers: Vec<(usize, Range<usize>)>,
}

/// The choice to put `mines` in a group.
struct Edge {
    from: u32,
    to: u32,
    mines: u8,
}

pub(super) enum Failure {
    /// No layout satisfies this number and those before it.
    Clash(usize),
    OverBudget,
}

/// What one number allows while one group is decided.
struct Limit {
    shift: u32,
    missing: u32,
    cells_after: u32,
}

/// Lends each half-decided number a slot of [`Placed`].
#[derive(Default)]
struct Slots {
    /// By number: its slot and its undecided cells.
    open: FxHashMap<usize, (u32, u32)>,
    in_use: u64,
}

impl Slots {
    fn limits(&mut self, knowledge: &Knowledge, group: &Group) -> Result<Vec<Limit>, Failure> {
        let mut limits = Vec::with_capacity(group.numbers.len());
        let mut freed = 0;
        for &number in &group.numbers {
            let fresh = (self.in_use.trailing_ones(), u32::from(knowledge.unknown_around(number)));
            let (slot, cells) = self.open.entry(number).or_insert(fresh);
            if *slot >= SLOTS {
                return Err(Failure::OverBudget);
            }
            self.in_use |= 1 << *slot;
            *cells -= group.cells.len() as u32;
            freed |= u64::from(*cells == 0) << *slot;
            let missing = knowledge.missing(number) as u32;
            limits.push(Limit { shift: *slot * 4, missing, cells_after: *cells });
        }
        self.in_use &= !freed;
        Ok(limits)
    }
}

fn place(mut placed: Placed, mines: u32, limits: &[Limit]) -> Option<Placed> {
    for limit in limits {
        let around = (placed >> limit.shift) as u32 % 16 + mines;
        if around > limit.missing || around + limit.cells_after < limit.missing {
            return None;
        }
        placed &= !(0xF << limit.shift);
        if limit.cells_after > 0 {
            placed |= Placed::from(around) << limit.shift;
        }
    }
    Some(placed)
}

/// How mines are weighed along a path.
#[derive(Clone, Copy)]
pub(super) enum Tally {
    /// Keep a weight for each count of mines, to be joined with the total.
    ByCount,
    /// Keep one weight, and multiply it by these odds for each mine.
    ByOdds(f64),
}

/// The weights of the paths to each node. Those of node `n` start at `starts[n]`.
pub(super) struct Forward<W> {
    tally: Tally,
    starts: Vec<usize>,
    weights: Vec<W>,
}

impl<W> Forward<W> {
    /// The weights of whole layouts, from the fewest mines up.
    pub(super) fn totals(&self) -> &[W] {
        &self.weights[self.starts[self.starts.len() - 2]..]
    }
}

impl Sweep {
    /// Spends one unit of `budget` on each choice tried.
    pub(super) fn new(
        knowledge: &Knowledge,
        part: &Part,
        budget: &mut usize,
    ) -> Result<Self, Failure> {
        let mut sweep = Self { nodes: vec![(0, 0)], edges: Vec::new(), layers: Vec::new() };
        let mut slots = Slots::default();
        let mut current: Vec<Placed> = vec![0];
        let mut next: Vec<Placed> = Vec::new();
        let mut node_of = FxHashMap::default();
        for group in &part.groups {
            let limits = slots.limits(knowledge, group)?;
            let choices = group.cells.len() + 1;
            *budget = budget.checked_sub(current.len() * choices).ok_or(Failure::OverBudget)?;
            let first_edge = sweep.edges.len();
            for (from, &placed) in (sweep.nodes.len() - current.len()..).zip(&current) {
                for mines in 0..choices {
                    let Some(placed) = place(placed, mines as u32, &limits) else { continue };
                    let to = *node_of.entry(placed).or_insert_with(|| {
                        next.push(placed);
                        sweep.nodes.push((usize::MAX, 0));
                        sweep.nodes.len() - 1
                    });
                    let ((fewest, most), range) = (sweep.nodes[from], &mut sweep.nodes[to]);
                    *range = (range.0.min(fewest + mines), range.1.max(most + mines));
                    sweep.edges.push(Edge { from: from as u32, to: to as u32, mines: mines as u8 });
                }
            }
            if next.is_empty() {
                return Err(Failure::Clash(group.numbers[0]));
            }
            sweep.layers.push((group.cells.len(), first_edge..sweep.edges.len()));
            std::mem::swap(&mut current, &mut next);
            for placed in &current {
                node_of.remove(placed);
            }
            next.clear();
        }
        Ok(sweep)
    }

    /// The fewest and the most mines that the part can hold.
    pub(super) fn mine_range(&self) -> (usize, usize) {
        self.nodes[self.nodes.len() - 1]
    }

    /// The multiplications that a pass under [`Tally::ByCount`] takes.
    pub(super) fn counting_work(&self) -> usize {
        let span = |(fewest, most): (usize, usize)| most - fewest + 1;
        self.edges.iter().map(|edge| span(self.nodes[edge.from as usize])).sum()
    }

    /// An edge's factor, the weights that it starts from, and where the first of them goes.
    fn follow<W: Weight>(
        &self,
        edge: &Edge,
        cells: usize,
        forward: &Forward<W>,
    ) -> (W, Range<usize>, usize) {
        let (from, to, mines) = (edge.from as usize, edge.to as usize, usize::from(edge.mines));
        let ways = (0..mines).fold(1, |ways, placed| ways * (cells - placed) / (placed + 1)) as f64;
        let (factor, shift) = match forward.tally {
            Tally::ByCount => (ways, self.nodes[from].0 + mines - self.nodes[to].0),
            Tally::ByOdds(odds) => ((0..mines).fold(ways, |factor, _| factor * odds), 0),
        };
        (W::of(factor), forward.starts[from]..forward.starts[from + 1], forward.starts[to] + shift)
    }

    pub(super) fn forward<W: Weight>(&self, tally: Tally) -> Forward<W> {
        let mut starts = vec![0];
        for (node, (fewest, most)) in self.nodes.iter().enumerate() {
            let span = if matches!(tally, Tally::ByCount) { most - fewest + 1 } else { 1 };
            starts.push(starts[node] + span);
        }
        let mut forward =
            Forward { tally, weights: vec![W::ZERO; starts[self.nodes.len()]], starts };
        forward.weights[0] = W::of(1.0);
        for (cells, edges) in &self.layers {
            for edge in &self.edges[edges.clone()] {
                let (factor, sources, first_target) = self.follow(edge, *cells, &forward);
                for (target, source) in (first_target..).zip(sources) {
                    let weight = forward.weights[source] * factor;
                    forward.weights[target] += weight;
                }
            }
        }
        forward
    }

    /// For each group, the weight of the layouts with a mine in one given cell of it, and without.
    /// `outside` weighs the rest of the board, for each entry of [`Forward::totals`].
    pub(super) fn backward<W: Weight>(&self, forward: &Forward<W>, outside: &[W]) -> Vec<(W, W)> {
        let mut onward = vec![W::ZERO; forward.weights.len() - outside.len()];
        onward.extend(outside);
        let mut groups = vec![(W::ZERO, W::ZERO); self.layers.len()];
        for ((cells, edges), (mine, safe)) in self.layers.iter().zip(&mut groups).rev() {
            for edge in &self.edges[edges.clone()] {
                let (factor, sources, first_target) = self.follow(edge, *cells, forward);
                let mut through = W::ZERO;
                for (target, source) in (first_target..).zip(sources) {
                    let rest = onward[target] * factor;
                    onward[source] += rest;
                    through += forward.weights[source] * rest;
                }
                let mines = usize::from(edge.mines);
                *mine += through * W::of(mines as f64 / *cells as f64);
                *safe += through * W::of((cells - mines) as f64 / *cells as f64);
            }
        }
        groups
    }
}
