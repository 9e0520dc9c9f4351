//! What the engine found out about one position.

use std::ops::Range;

use super::weight::{Weight, Wide};
use crate::solver::around::Around;
use crate::solver::field::{Fact, Field};

/// A group of cells that are neither safe nor mines.
#[derive(Clone, Copy)]
pub(in crate::solver) struct GroupOdds {
    pub cells: Around,
    pub risk: f64,
    /// The chance that two given cells of it are both mines.
    pub two_mines: f64,
}

/// A set of groups that are linked through numbers, and to no other group.
#[derive(Clone)]
pub(in crate::solver) struct PartOdds {
    /// Its groups, as a range of [`Chances::groups`].
    pub groups: Range<usize>,
    /// Its mines and its layouts, where every layout has as many mines.
    pub fixed: Option<(usize, f64)>,
}

/// The chance of a mine in each unknown cell, and how those cells hang together. The engine fills
/// it in, and the guesser reads it.
#[derive(Default)]
pub(in crate::solver) struct Chances {
    /// Unless this is true, only the risks are filled in, and are estimates.
    pub exact: bool,
    pub layouts: Wide,
    /// One entry for each cell. Only those of unknown cells that touch a number mean anything.
    pub risks: Vec<f64>,
    /// Likewise, each cell's place in `parts`.
    pub part_of: Vec<u16>,
    pub groups: Vec<GroupOdds>,
    pub parts: Vec<PartOdds>,
    /// The unknown cells that touch no number.
    pub interior: usize,
    pub interior_risk: f64,
    /// The engine's sweeps of this position, and the field's moment when they were made.
    pub(super) sweeps: Vec<usize>,
    pub(super) swept_at: usize,
}

impl Chances {
    pub(super) fn clear(&mut self, field: &Field) {
        self.risks.resize(field.size().area(), 0.0);
        self.part_of.resize(field.size().area(), 0);
        self.groups.clear();
        self.parts.clear();
        self.sweeps.clear();
        self.swept_at = field.moment();
    }

    /// Gives every unknown cell the density of the board.
    pub(in crate::solver) fn start_estimate(&mut self, field: &Field) {
        self.clear(field);
        self.exact = false;
        self.interior_risk = field.density();
        self.risks.fill(self.interior_risk);
    }

    /// Whether the field is still as it was swept, which it is not if the pass proved a cell.
    pub(in crate::solver) fn is_fresh(&self, field: &Field) -> bool {
        self.swept_at == field.moment()
    }

    /// The chance of a mine in a cell that is unknown.
    #[inline]
    pub(in crate::solver) fn risk_of_unknown(&self, field: &Field, cell: usize) -> f64 {
        if field.facts(cell).numbers == 0 { self.interior_risk } else { self.risks[cell] }
    }

    #[inline]
    pub(in crate::solver) fn risk(&self, field: &Field, cell: usize) -> f64 {
        match field.facts(cell).fact {
            Fact::Unknown => self.risk_of_unknown(field, cell),
            Fact::Mine => 1.0,
            Fact::Safe | Fact::Number => 0.0,
        }
    }

    /// The share of the layouts of `earlier` that are left.
    pub(in crate::solver) fn chance_after(&self, earlier: &Self) -> f64 {
        self.layouts.share_of(earlier.layouts)
    }

    pub(in crate::solver) fn groups_of(&self, part: &PartOdds) -> &[GroupOdds] {
        &self.groups[part.groups.clone()]
    }

    pub(in crate::solver) fn cells_of(&self, part: &PartOdds) -> impl Iterator<Item = usize> {
        self.groups_of(part).iter().flat_map(|group| group.cells)
    }
}
