//! Splits the unopened cells into regions that only the total of mines connects. A position's
//! chance of a win is nearly the product of theirs, which is far easier to learn than the whole.

use crate::solver::cell_set::CellSet;
use crate::solver::engine::Chances;
use crate::solver::field::{Fact, Field};

/// A pocket is a region with at most this many interior cells. Larger ones all count as one main
/// region, because finding where they end would cost more than the rest of judging a position.
const LARGEST_POCKET: u32 = 24;

#[derive(Default)]
pub(in crate::solver) struct Region {
    /// Its parts, as indices into [`Chances::parts`].
    pub parts: Vec<usize>,
    /// Its cells that are proven safe, not opened, and beside an unknown cell.
    pub safe: Vec<usize>,
    /// The unknown cells that touch no number, and those that do, by their degree.
    pub interior: [u32; 9],
    pub frontier: [u32; 9],
}

#[derive(Default)]
pub(in crate::solver) struct Regions {
    /// The main region, and then the pockets. Further entries only keep their memory.
    found: Vec<Region>,
    reached: CellSet,
    /// For each reached cell and each part, the walk that reached it, counted from 1.
    walk_of_cell: Vec<u32>,
    walk_of_part: Vec<u32>,
    unvisited: Vec<usize>,
}

impl Region {
    fn clear(&mut self) {
        self.parts.clear();
        self.safe.clear();
        (self.interior, self.frontier) = Default::default();
    }
}

impl Regions {
    /// The safe cells are those proven since the field's moment `start`.
    pub(in crate::solver) fn find(
        &mut self,
        field: &Field,
        chances: &Chances,
        start: usize,
    ) -> &[Region] {
        self.reached.clear(field.size().area());
        self.walk_of_cell.resize(field.size().area(), 0);
        self.walk_of_part.clear();
        self.walk_of_part.resize(chances.parts.len(), 0);
        self.found.resize_with(self.found.len().max(1), Region::default);
        self.found[0].clear();
        let mut count = 1;
        let parts = chances.parts.iter().filter_map(|part| chances.cells_of(part).next());
        let safe = field.safe_since(start).filter(|&cell| field.facts(cell).unknown != 0);
        for (walk, seed) in (1..).zip(parts.chain(safe)) {
            self.found.resize_with(self.found.len().max(count + 1), Region::default);
            let mut region = std::mem::take(&mut self.found[count]);
            region.clear();
            let is_pocket = self.walk(field, chances, (walk, seed), &mut region).is_some();
            if !is_pocket {
                self.found[0].parts.extend(&region.parts);
                self.found[0].safe.extend(&region.safe);
            }
            self.found[count] = region;
            count += usize::from(is_pocket);
        }
        let mut rest = field.unknown_by_degree();
        for region in self.found[..count].iter_mut().rev() {
            for &part in &region.parts {
                let cells = chances.cells_of(&chances.parts[part]);
                cells.for_each(|cell| region.frontier[field.facts(cell).degree()] += 1);
            }
            for (degree, rest) in rest.iter_mut().enumerate() {
                *rest -= region.interior[degree] + region.frontier[degree];
            }
        }
        self.found[0].interior = rest;
        let has_main_region = rest != [0; 9] || !self.found[0].parts.is_empty();
        &self.found[usize::from(!has_main_region)..count]
    }

    /// Gathers what can be reached from `seed`. `None`, as soon as that shows, unless it is a new
    /// pocket.
    fn walk(
        &mut self,
        field: &Field,
        chances: &Chances,
        (walk, seed): (u32, usize),
        region: &mut Region,
    ) -> Option<()> {
        self.unvisited.clear();
        let (mut interior, mut parts_entered) = (0, 0);
        self.reach(field, chances, (walk, seed), region)?;
        loop {
            while let Some(cell) = self.unvisited.pop() {
                let facts = field.facts(cell);
                if facts.fact == Fact::Unknown && facts.numbers == 0 {
                    region.interior[facts.degree()] += 1;
                    interior += 1;
                }
                if interior > LARGEST_POCKET {
                    return None;
                }
                // Two safe cells side by side connect nothing.
                let onward = if facts.fact == Fact::Safe { 0 } else { facts.safe() };
                for neighbour in field.around(cell, facts.unknown | onward) {
                    self.reach(field, chances, (walk, neighbour), region)?;
                }
            }
            let Some(&part) = region.parts.get(parts_entered) else { return Some(()) };
            parts_entered += 1;
            for cell in chances.cells_of(&chances.parts[part]) {
                self.reach(field, chances, (walk, cell), region)?;
            }
        }
    }

    /// `None` if an earlier walk has been here. For all but a seed, that was in the main region.
    #[inline]
    fn reach(
        &mut self,
        field: &Field,
        chances: &Chances,
        (walk, cell): (u32, usize),
        region: &mut Region,
    ) -> Option<()> {
        if self.reached.contains(cell) {
            return (self.walk_of_cell[cell] == walk).then_some(());
        }
        let facts = field.facts(cell);
        if facts.fact == Fact::Safe {
            region.safe.push(cell);
        } else if facts.numbers != 0 {
            let part = usize::from(chances.part_of[cell]);
            if self.walk_of_part[part] == 0 {
                self.walk_of_part[part] = walk;
                region.parts.push(part);
            }
            if self.walk_of_part[part] != walk {
                return None;
            }
        }
        self.reached.insert(cell);
        self.walk_of_cell[cell] = walk;
        self.unvisited.push(cell);
        Some(())
    }
}
