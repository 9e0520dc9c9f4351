//! Lists every layout of a small area, for the endgame.

use crate::solver::field::{Fact, Field};

/// A layout is a mask of this many cells.
pub(super) const MAX_CELLS: usize = u64::BITS as usize;

/// Unopened cells, with every way to put the mines in them.
pub(super) struct Area {
    pub cells: Vec<usize>,
    /// For each cell, its neighbours among the cells.
    pub neighbours: Vec<u64>,
    pub layouts: Vec<u64>,
}

struct Lister {
    /// For each cell, the numbers that touch it: their cells, and the mines that they miss.
    numbers: Vec<Vec<(u64, u32)>>,
    may_be_mine: u64,
    layouts: Vec<u64>,
    work_left: usize,
}

impl Area {
    /// `cells` must hold every unknown cell of each number that touches them. The search is
    /// quickest when the cells of one number are close together. `None` if it takes too long.
    pub(super) fn list(
        field: &Field,
        cells: Vec<usize>,
        mines: usize,
        work: usize,
    ) -> Option<Self> {
        if cells.len() > MAX_CELLS {
            return None;
        }
        let bit = |cell| cells.iter().position(|&known| known == cell).map_or(0, |at| 1u64 << at);
        let mask_around = |centre| field.unknown_around(centre).map(bit).sum::<u64>();
        let demand = |number| (mask_around(number), field.facts(number).missing() as u32);
        let is_unknown = |&cell: &usize| field.facts(cell).fact == Fact::Unknown;
        let mut lister = Lister {
            numbers: cells.iter().map(|&c| field.numbers_around(c).map(demand).collect()).collect(),
            may_be_mine: cells.iter().copied().filter(is_unknown).map(bit).sum(),
            layouts: Vec::new(),
            work_left: work,
        };
        lister.decide(0, 0, mines as u32)?;
        let neighbours = cells.iter().copied().map(mask_around).collect();
        Some(Self { cells, neighbours, layouts: lister.layouts })
    }
}

impl Lister {
    fn decide(&mut self, cell: usize, layout: u64, mines_left: u32) -> Option<()> {
        self.work_left = self.work_left.checked_sub(1)?;
        if cell == self.numbers.len() {
            self.layouts.extend((mines_left == 0).then_some(layout));
            return Some(());
        }
        let later = self.may_be_mine & (u64::MAX << cell << 1);
        for mine in 0..=mines_left.min((self.may_be_mine >> cell & 1) as u32) {
            let layout = layout | u64::from(mine) << cell;
            let fits = |&(cells, missing): &(u64, u32)| {
                let placed = (layout & cells).count_ones();
                placed <= missing && missing <= placed + (later & cells).count_ones()
            };
            if mines_left - mine <= later.count_ones() && self.numbers[cell].iter().all(fits) {
                self.decide(cell + 1, layout, mines_left - mine)?;
            }
        }
        Some(())
    }
}
