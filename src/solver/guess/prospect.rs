//! What opening a cell promises, judged from its neighbourhood alone.

use crate::solver::around::{MIDDLE, bit_towards, window, window_cells};
use crate::solver::engine::Census;
use crate::solver::field::{Fact, Field};

#[derive(Clone, Copy, Default)]
pub(super) struct Prospect {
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

impl Prospect {
    pub(super) fn of(field: &Field, census: &Census, cell: usize) -> Self {
        let spot = field.spot(cell);
        let mut prospect = Self {
            cell,
            risk: census.risk(field, cell) as f32,
            degree: spot.degree() as f32,
            all_clear: 1.0,
            ..Self::default()
        };
        let mut sharing = 0;
        for (direction, neighbour) in field.unknown_around(cell).directed() {
            let numbers = field.spot(neighbour).numbers;
            sharing |= window(numbers, bit_towards(direction));
            prospect.fresh += f32::from(numbers == 0);
            prospect.all_clear *= 1.0 - census.risk_of_unknown(field, neighbour) as f32;
        }
        let width = field.size().width;
        let mut rest = window(spot.unknown, MIDDLE);
        for (bit, number) in window_cells(sharing, cell, width) {
            let counted = window(field.spot(number).unknown, bit) & !(1 << MIDDLE);
            if counted & !rest == 0 {
                rest &= !counted;
            }
        }
        prospect.rest_clear = f32::from(rest != 0);
        for (_, neighbour) in window_cells(rest, cell, width) {
            let risk = census.risk_of_unknown(field, neighbour) as f32;
            prospect.rest_clear *= 1.0 - risk;
            prospect.doubt += risk * (1.0 - risk);
        }
        prospect
    }

    pub(super) fn teaches_nothing(&self) -> bool {
        self.doubt == 0.0
    }

    /// A first opinion, which decides the cells that look-ahead gets to see. The weights are a
    /// least-squares fit to the worths that look-ahead finds on expert boards.
    pub(super) fn promise(&self) -> f32 {
        let shape = 0.03 * self.rest_clear + 0.012 * self.doubt
            - 0.054 * self.all_clear
            - 0.009 * self.fresh
            - 0.0105 * self.degree;
        (1.0 - self.risk) * if self.teaches_nothing() { 0.8 } else { 1.0 + shape }
    }
}

/// Cells with less than this share of the best safety are not worth a thought.
const LEAST_SAFETY: f64 = 0.8;

/// The `wanted` unknown cells with the most promise, best first.
pub(super) fn shortlist(field: &Field, census: &Census, wanted: usize, list: &mut Vec<Prospect>) {
    let risk = |cell| census.risk_of_unknown(field, cell);
    let useful = field.cells_where(|spot| spot.fact == Fact::Unknown && spot.unknown != 0);
    let least_risk = useful.map(risk).reduce(f64::min);
    let most_risk = least_risk.map_or(1.0, |least| 1.0 - (1.0 - least) * LEAST_SAFETY);
    // Far from every number and every mine, cells with as many neighbours are much alike.
    let mut remote_by_degree = [0; 9];
    list.clear();
    for cell in field.cells(Fact::Unknown).filter(|&cell| risk(cell) <= most_risk) {
        let spot = field.spot(cell);
        let is_remote = spot.unknown == spot.on_board
            && field.unknown_around(cell).all(|neighbour| field.spot(neighbour).numbers == 0);
        remote_by_degree[spot.degree()] += usize::from(is_remote);
        let allowed = if spot.degree() <= 3 { 4 } else { 1 };
        if !is_remote || remote_by_degree[spot.degree()] <= allowed {
            list.push(Prospect::of(field, census, cell));
        }
    }
    if !list.iter().all(Prospect::teaches_nothing) {
        list.retain(|prospect| !prospect.teaches_nothing());
    }
    list.sort_unstable_by(|a, b| b.promise().total_cmp(&a.promise()).then(a.cell.cmp(&b.cell)));
    list.truncate(wanted);
}
