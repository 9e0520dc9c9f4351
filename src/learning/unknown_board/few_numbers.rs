//! A game with so few numbers that the rules allow almost any names for its tiles.

use itertools::Itertools;

use super::UnknownBoard;
use crate::board::Cell;
use crate::learning::naming::label_tiles;
use crate::learning::snapshot::{Hint, Snapshot};

/// The numbers are few if at most one cell in this many has one. With more the rules can tell, and the
/// commonest blank tile may be the empty one.
const CELLS_PER_NUMBER: usize = 8;
/// At least one cell in this many has each colour of the covered tile, of which a chequer has two.
const CELLS_PER_COVER: usize = 4;

/// Whether the cells that are hinted to be covered have one ground, or two that form a chequer. Any
/// other pair of grounds is the covered and the empty tile, and nothing here says which is which.
fn has_one_cover(snapshot: &Snapshot) -> bool {
    let Snapshot { size, hints, looks, .. } = snapshot;
    let covered = hints.iter().positions(|&hint| hint == Hint::Is(Cell::Covered));
    let by_square = covered.into_group_map_by(|cell| (cell / size.width + cell % size.width) % 2);
    by_square
        .values()
        .all(|cells| cells.iter().all(|&it| looks[it].has_ground_of(&looks[cells[0]])))
}

impl UnknownBoard {
    /// Whether it may be a game with too few numbers to prove itself. Those that it has are plain
    /// digits and obey the rules, and nearly all its cells have a name.
    pub(in crate::learning) fn may_be_early_game(&self) -> bool {
        let (board, looks) = (self.board(), &self.snapshot.looks);
        let mut numbers = board.indices(|cell| matches!(cell, Cell::Open(1..))).peekable();
        numbers.peek().is_some()
            && numbers
                .all(|cell| looks[cell].likely_digit().map(Cell::Open) == Some(board.at(cell)))
            && !self.labelling.breaks_rules
            && board.count(|cell| cell == Cell::Unreadable) <= 1
    }

    /// The same board, in which the plain digits are taken at their word, and the common blank tiles
    /// for covered. `None` unless that makes an early game of it. Empty cells are drawn on the tile of
    /// the digits, so that tile is never taken for covered. If the game `says_lost`, a drawing that
    /// repeats and is like no digit and no mark is a mine.
    pub(in crate::learning) fn named_by_shapes(
        &self,
        says_lost: impl FnOnce() -> bool,
    ) -> Option<Self> {
        let (looks, mut snapshot) = (&self.snapshot.looks, self.snapshot.clone());
        let digits = looks.iter().filter(|look| look.resembles_digit()).collect_vec();
        if !(1..=looks.len() / CELLS_PER_NUMBER).contains(&digits.len()) {
            return None;
        }
        let is_lost = says_lost();
        for (cell, (hint, look)) in snapshot.hints.iter_mut().zip(looks).enumerate() {
            let is_cover = || {
                let alike = looks.iter().filter(|it| it.is_blank() && it.has_ground_of(look));
                alike.count() * CELLS_PER_COVER >= looks.len()
                    && digits.iter().all(|digit| !digit.has_tile_of(look))
            };
            let is_mine = || {
                !(look.leans_to_digit() || look.resembles_flag() || look.resembles_question())
                    && look.sure_digit().is_none()
                    && self.snapshot.count_like(cell) > 1
            };
            *hint = match look.likely_digit() {
                Some(digit) => Hint::Is(Cell::Open(digit)),
                None if look.is_blank() && is_cover() => Hint::Is(Cell::Covered),
                None if !look.is_blank() && is_lost && is_mine() => Hint::Is(Cell::Mine),
                None => Hint::None,
            };
        }
        if !has_one_cover(&snapshot) {
            return None;
        }
        let labelling = label_tiles(&[&snapshot], &|_| false);
        let named = Self { detected: self.detected.clone(), snapshot, labelling };
        tracing::debug!("by the shapes of its few digits it reads as\n{}", named.board());
        named.may_be_early_game().then_some(named)
    }
}
