//! What opening a cell promises, judged from its neighbourhood alone.

use crate::solver::around::{MIDDLE, bit_towards, window, window_cells};
use crate::solver::engine::Chances;
use crate::solver::field::{Fact, Field};

/// A cell that might be guessed. [`shortlist`] picks those that look-ahead gets to rate.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub cell: usize,
    pub risk: f32,
    /// Its unknown neighbours, and those of them that touch no number.
    pub degree: f32,
    pub fresh: f32,
    /// About the chance that no unknown neighbour is a mine.
    pub all_clear: f32,
    /// The same for those whose mines no number has counted yet. It is 0 if there are none, since
    /// the cell then teaches nothing.
    pub rest_clear: f32,
    /// About the variance of the number that it will show.
    pub doubt: f32,
}

impl Candidate {
    pub(super) fn of(field: &Field, chances: &Chances, cell: usize) -> Self {
        let facts = field.facts(cell);
        let mut candidate = Self {
            cell,
            risk: chances.risk(field, cell) as f32,
            degree: facts.degree() as f32,
            all_clear: 1.0,
            ..Self::default()
        };
        let mut sharing = 0;
        for (direction, neighbour) in field.unknown_around(cell).directed() {
            let numbers = field.facts(neighbour).numbers;
            sharing |= window(numbers, bit_towards(direction));
            candidate.fresh += f32::from(numbers == 0);
            candidate.all_clear *= 1.0 - chances.risk_of_unknown(field, neighbour) as f32;
        }
        let width = field.size().width;
        let mut rest = window(facts.unknown, MIDDLE);
        for (bit, number) in window_cells(sharing, cell, width) {
            let counted = window(field.facts(number).unknown, bit) & !(1 << MIDDLE);
            if counted & !rest == 0 {
                rest &= !counted;
            }
        }
        candidate.rest_clear = f32::from(rest != 0);
        for (_, neighbour) in window_cells(rest, cell, width) {
            let risk = chances.risk_of_unknown(field, neighbour) as f32;
            candidate.rest_clear *= 1.0 - risk;
            candidate.doubt += risk * (1.0 - risk);
        }
        candidate
    }

    pub(super) fn teaches_nothing(&self) -> bool {
        self.doubt == 0.0
    }

    /// A first opinion, which decides the cells that look-ahead gets to see. The weights are a
    /// least-squares fit to the worths that look-ahead finds on expert boards.
    pub(super) fn first_estimate(&self) -> f32 {
        let shape = 0.03 * self.rest_clear + 0.012 * self.doubt
            - 0.054 * self.all_clear
            - 0.009 * self.fresh
            - 0.0105 * self.degree;
        (1.0 - self.risk) * if self.teaches_nothing() { 0.8 } else { 1.0 + shape }
    }
}

/// Cells with less than this share of the best safety are never guessed.
const LEAST_SAFETY: f64 = 0.8;

/// The `wanted` unknown cells with the highest first estimate, best first.
pub(super) fn shortlist(
    field: &Field,
    chances: &Chances,
    wanted: usize,
    list: &mut Vec<Candidate>,
) {
    let risk = |cell| chances.risk_of_unknown(field, cell);
    let useful = field.cells_where(|facts| facts.fact == Fact::Unknown && facts.unknown != 0);
    let least_risk = useful.map(risk).reduce(f64::min);
    let most_risk = least_risk.map_or(1.0, |least| 1.0 - (1.0 - least) * LEAST_SAFETY);
    // Far from every number and every mine, cells with as many neighbours are much alike.
    let mut remote_by_degree = [0; 9];
    list.clear();
    for cell in field.cells(Fact::Unknown).filter(|&cell| risk(cell) <= most_risk) {
        let facts = field.facts(cell);
        let is_remote = facts.unknown == facts.on_board
            && field.unknown_around(cell).all(|neighbour| field.facts(neighbour).numbers == 0);
        remote_by_degree[facts.degree()] += usize::from(is_remote);
        let allowed = if facts.degree() <= 3 { 4 } else { 1 };
        if !is_remote || remote_by_degree[facts.degree()] <= allowed {
            list.push(Candidate::of(field, chances, cell));
        }
    }
    if !list.iter().all(Candidate::teaches_nothing) {
        list.retain(|candidate| !candidate.teaches_nothing());
    }
    list.sort_unstable_by(|a, b| {
        b.first_estimate().total_cmp(&a.first_estimate()).then(a.cell.cmp(&b.cell))
    });
    list.truncate(wanted);
}
