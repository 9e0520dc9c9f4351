//! What the picture of a lost game teaches, given the board just before.

use itertools::Itertools;

use super::appearance::Appearance;
use super::snapshot::{Sample, Snapshot};
use crate::board::{Board, Cell};

/// Of the cells of one tile, the share that must change for it to be how a loss redraws that
/// tile. A message over the board changes only some.
const ALL_ALIKE: f32 = 0.8;
/// In levels. Less is no other look.
const REDRAWN: f32 = 2.0;

pub(crate) struct Loss<'a> {
    pub before: &'a Board,
    pub after: &'a Snapshot,
    /// The cells that no longer look as they did.
    pub changed: &'a [usize],
    pub fatal: usize,
    pub proven_mines: &'a [usize],
    /// A cell that was flagged although it is safe.
    pub wrong_flag: Option<usize>,
}

impl Loss<'_> {
    fn sample(&self, index: usize, cell: Cell) -> Sample {
        Sample { cell, look: self.after.looks[index].clone() }
    }

    /// The cells that show the mines which were not hit.
    pub(crate) fn shown_mines(&self) -> Vec<usize> {
        let look = |cell: usize| &*self.after.looks[cell];
        let is_shown = |&cell: &usize| {
            cell != self.fatal && self.before.at(cell) == Cell::Covered && !look(cell).is_blank()
        };
        let shown = self.changed.iter().copied().filter(is_shown).collect_vec();
        let like =
            |one: usize| shown.iter().copied().filter(move |&other| look(one).is_like(look(other)));
        let witnesses = shown.iter().copied().filter(|&cell| {
            self.proven_mines.contains(&cell)
                || look(cell).resembles_mine()
                || look(cell).drawing_distance(look(self.fatal)) < 1.0
        });
        let best = witnesses.take(40).max_by_key(|&cell| like(cell).count());
        best.map_or_else(Vec::new, |best| {
            shown
                .iter()
                .copied()
                .filter(|&cell| look(best).drawing_distance(look(cell)) < 1.0)
                .collect()
        })
    }

    /// The fatal mine, the others, and the wrong flag, as far as the game shows them.
    pub(crate) fn samples(&self) -> Vec<Sample> {
        let mines = self.shown_mines().into_iter().map(|cell| self.sample(cell, Cell::Mine));
        let hit = Some(self.fatal).filter(|fatal| self.changed.contains(fatal));
        // Some games open a wrongly flagged cell.
        let wrong = self.wrong_flag.filter(|&cell| {
            let look = &self.after.looks[cell];
            self.changed.contains(&cell) && !look.is_blank() && !look.resembles_digit()
        });
        let lone = [(hit, Cell::MineHit), (wrong, Cell::WrongFlag)].into_iter();
        mines.chain(lone.filter_map(|(index, cell)| Some(self.sample(index?, cell)))).collect()
    }

    /// The tiles that the loss has drawn anew but left what they were, given their `old` looks.
    pub(crate) fn redrawn(&self, old: &Snapshot) -> Vec<Sample> {
        let mines = self.shown_mines();
        let stays = |&cell: &usize| {
            cell != self.fatal && Some(cell) != self.wrong_flag && !mines.contains(&cell)
        };
        let empties = self.before.indices(|cell| cell == Cell::Open(0)).take(8);
        let empties: Vec<&Appearance> = empties.map(|cell| &*self.after.looks[cell]).collect();
        let is_redrawn = |&cell: &usize| {
            let (was, is) = (&old.looks[cell], &self.after.looks[cell]);
            let may_be_opened = self.before.at(cell).is_closed()
                && (empties.is_empty() || empties.iter().any(|empty| empty.is_like(is)));
            let is_same =
                if was.is_blank() { is.is_blank() } else { was.drawing_distance(is) < 1.0 };
            is_same && !may_be_opened && was.levels_from(is) > REDRAWN
        };
        let named = self.before.indices(|cell| cell != Cell::Unreadable).filter(stays);
        let by_tile = named.into_group_map_by(|&cell| self.before.at(cell));
        let mut samples = Vec::new();
        for (tile, cells) in by_tile.into_iter().sorted() {
            let redrawn = cells.iter().copied().filter(is_redrawn).collect_vec();
            if cells.len() >= 3 && redrawn.len() as f32 >= ALL_ALIKE * cells.len() as f32 {
                samples.extend(redrawn.into_iter().map(|cell| self.sample(cell, tile)));
            }
        }
        samples
    }
}
