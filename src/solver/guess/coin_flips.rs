//! 50/50s: two placings of mines that no number can ever tell apart. An observer is a cell whose
//! number would tell them apart, if it turned out to be safe.

use crate::solver::around::{MIDDLE, bit_towards, count, window, window_cells};
use crate::solver::engine::{Chances, GroupOdds, PartOdds};
use crate::solver::field::Field;

const LONGEST_CHAIN: usize = 16;

/// Cells that are, or may turn out to be, a 50/50.
pub(super) struct CoinFlip {
    pub cell: usize,
    /// An estimate of the chance that they are a 50/50 in the end.
    pub chance: f64,
    /// Whether the cell is either safe or in a 50/50. Then opening it now risks nothing that
    /// could be saved, and what it shows may help elsewhere.
    pub is_unavoidable: bool,
}

impl CoinFlip {
    pub(super) fn is_certain(&self) -> bool {
        self.is_unavoidable && self.chance > 1.0 - 1e-9
    }
}

pub(super) fn possible_coin_flips(
    field: &Field,
    chances: &Chances,
    part: &PartOdds,
    mut found: impl FnMut(CoinFlip),
) {
    for group in chances.groups_of(part).iter().filter(|group| count(group.cells.mask) > 1) {
        pairs(field, chances, group, &mut found);
    }
    chain(field, chances, part).into_iter().for_each(found);
}

/// A cell that is either safe or in a 50/50.
pub(super) fn unavoidable(field: &Field, chances: &Chances) -> Option<usize> {
    let mut first = None;
    for part in &chances.parts {
        possible_coin_flips(field, chances, part, |coin_flip| {
            first = first.or(coin_flip.is_unavoidable.then_some(coin_flip.cell));
        });
    }
    first
}

/// Two cells of a group can be told apart only from a safe cell that touches just one of them.
fn pairs(field: &Field, chances: &Chances, group: &GroupOdds, found: &mut impl FnMut(CoinFlip)) {
    let width = field.size().width;
    let observers = |direction, cell| {
        let facts = field.facts(cell);
        window(facts.on_board & !facts.mines, bit_towards(direction)) | 1 << bit_towards(direction)
    };
    let is_pair = count(group.cells.mask) == 2;
    let mut cells = group.cells.directed();
    while let Some((direction, cell)) = cells.next() {
        let partners = cells.clone();
        for (other_direction, other) in
            partners.filter(|&(_, other)| is_pair || other == cell + 1 || other == cell + width)
        {
            let both = 1 << bit_towards(direction) | 1 << bit_towards(other_direction);
            let telling = (observers(direction, cell) ^ observers(other_direction, other)) & !both;
            debug_assert_eq!(telling >> MIDDLE & 1, 0);
            let one_mine = 2.0 * (group.risk - group.two_mines);
            let chance = window_cells(telling, group.cells.centre(), width)
                .fold(one_mine, |chance, (_, observer)| chance * chances.risk(field, observer));
            found(CoinFlip {
                cell,
                chance,
                is_unavoidable: telling == 0 && group.two_mines == 0.0,
            });
        }
    }
}

/// A part with two layouts, in which mines and safe cells alternate: a box or a longer chain.
fn chain(field: &Field, chances: &Chances, part: &PartOdds) -> Option<CoinFlip> {
    let (mines, layouts) = part.fixed?;
    if layouts > 2.5 || !(2..=LONGEST_CHAIN / 2).contains(&mines) {
        return None;
    }
    // Each cell with 1 if it is a mine when the first is, and else with -1.
    let mut chain = [(chances.cells_of(part).next()?, 1i8); LONGEST_CHAIN];
    let (mut length, mut next) = (1, 0);
    while next < length {
        let (cell, side) = chain[next];
        next += 1;
        let is_link = |&n: &usize| field.facts(n).degree() == 2 && field.facts(n).missing() == 1;
        for other in
            field.numbers_around(cell).filter(is_link).flat_map(|n| field.unknown_around(n))
        {
            if chain[..length].iter().all(|&(known, _)| known != other) {
                *chain.get_mut(length)? = (other, -side);
                length += 1;
            }
        }
    }
    let chain = &chain[..length];
    if length != 2 * mines || chances.cells_of(part).count() != length {
        return None;
    }
    let side_of = |cell| chain.iter().find(|&&(known, _)| known == cell).map(|&(_, side)| side);
    let mut coin_flip = CoinFlip { cell: chain[0].0, chance: 1.0, is_unavoidable: true };
    for &(cell, _) in chain {
        let facts = field.facts(cell);
        for observer in field.around(cell, facts.unknown | facts.safe()) {
            let mut seen = field.unknown_around(observer).filter(|&cell| side_of(cell).is_some());
            let difference: i8 = seen.clone().filter_map(side_of).sum();
            // Each observer counts once, at the first cell of the chain that it sees.
            if side_of(observer).is_none() && difference != 0 && seen.next() == Some(cell) {
                coin_flip.chance *= chances.risk(field, observer);
                coin_flip.is_unavoidable = false;
            }
        }
    }
    Some(coin_flip)
}

/// Whether a part has a fixed count of mines and only numbers and mines around it. It then has
/// nothing to do with the rest of the board, and can be solved alone.
pub(super) fn is_sealed(field: &Field, chances: &Chances, part: &PartOdds) -> bool {
    part.fixed.is_some()
        && chances.cells_of(part).all(|cell| {
            let is_outside = |other: usize| {
                field.facts(other).numbers == 0 || chances.part_of[other] != chances.part_of[cell]
            };
            field.facts(cell).safe() == 0 && !field.unknown_around(cell).any(is_outside)
        })
}
