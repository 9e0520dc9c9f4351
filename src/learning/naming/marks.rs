//! Names the groups that are not opened. The rules see no difference between a flag and a shown
//! mine, so these go by their shape, and stay unnamed where that says nothing.

use itertools::Itertools;

use super::groups::Group;
use super::propagator::Propagator;
use crate::board::Cell;
use crate::learning::appearance::{Appearance, RESEMBLES, Symbol};
use crate::learning::snapshot::Hint;

/// By how much a mark must resemble one symbol more than any other.
const LEAD: f32 = 0.03;
/// A drawing that resembles a mine this much is no flag.
const PLAIN_MINE: f32 = 0.86;
/// Blank cells this far apart are not one tile, even on one ground.
const OTHER_BLANK: f32 = 3.0;
/// A patterned tile is the covered one only if there are this many.
const MANY: usize = 8;

struct Marks<'a> {
    /// The largest first.
    groups: Vec<&'a Group>,
    names: Vec<Option<Cell>>,
    ledgers: &'a [Propagator],
}

impl Marks<'_> {
    fn symbol(&self, at: usize) -> Option<Symbol> {
        self.groups[at].resemblance.as_ref()?.without_digits().symbol(RESEMBLES, LEAD)
    }

    fn roundness(&self, at: usize) -> f32 {
        self.groups[at].resemblance.as_ref().map_or(0.0, |glyph| glyph.to(Symbol::Mine))
    }

    /// How many cells of a group are proven to be mines, or to be safe.
    fn proven(&self, at: usize, is_mine: bool) -> usize {
        let cells = self.groups[at].cells.iter();
        cells.filter(|&&(page, cell)| self.ledgers[page].is_mine(cell) == Some(is_mine)).count()
    }

    fn unnamed(&self) -> impl Iterator<Item = usize> + Clone {
        self.names.iter().positions(Option::is_none)
    }

    fn named(&self, cell: Cell) -> Option<usize> {
        self.names.iter().position(|&name| name == Some(cell))
    }

    /// Gives the name to the group at `first`, and to those like the ones that have it.
    fn name(&mut self, first: Option<usize>, cell: Cell) {
        if let Some(first) = first.filter(|_| self.named(cell).is_none()) {
            self.names[first] = Some(cell);
        }
        let is_like = |a: &Group, b: &Group| {
            if a.is_blank() && b.is_blank() {
                a.distance(b, Appearance::ground_distance) < 1.0
                    && a.distance(b, Appearance::distance) < OTHER_BLANK
            } else {
                a.distance(b, Appearance::distance) < 1.1
            }
        };
        loop {
            let named = self.names.iter().positions(|&name| name == Some(cell));
            let found = itertools::iproduct!(self.unnamed(), named)
                .find(|&(a, b)| is_like(self.groups[a], self.groups[b]));
            let Some((like, _)) = found else { return };
            self.names[like] = Some(cell);
        }
    }

    fn ground_distance(&self, a: usize, b: usize) -> f32 {
        self.groups[a].distance(self.groups[b], Appearance::ground_distance)
    }

    fn name_covered(&mut self) {
        let blank = self.unnamed().find(|&at| self.groups[at].is_blank());
        // Marks stand on mines, and covered cells on safe ones too.
        let patterned = self.unnamed().next().filter(|&at| {
            let count = self.groups[at].cells.len();
            count >= MANY
                && self.proven(at, true) * 2 < count
                && !matches!(self.symbol(at), Some(Symbol::Flag | Symbol::Mine))
        });
        self.name(blank.or(patterned), Cell::Covered);
    }

    fn name_mines(&mut self) {
        let mines = self
            .unnamed()
            .filter(|&at| self.symbol(at) == Some(Symbol::Mine) && self.proven(at, false) == 0);
        let (many, lone): (Vec<_>, Vec<_>) = mines.partition(|&at| self.groups[at].cells.len() > 3);
        // A flag can be round too, so there must be a sign of a loss, such as a mine that was hit.
        let roundest =
            many.into_iter().max_by(|&a, &b| self.roundness(a).total_cmp(&self.roundness(b)));
        let shown = roundest.filter(|&at| {
            self.roundness(at) >= PLAIN_MINE
                || self.named(Cell::Covered).is_none() && self.unnamed().count() == 1
                || lone.iter().any(|&hit| self.ground_distance(hit, at) > 1.5)
        });
        self.name(shown, Cell::Mine);
        let usual = self.named(Cell::Mine).or(self.named(Cell::Covered));
        let hits = lone.into_iter().filter(|&at| {
            let is_common = |other: &&Group| {
                other.cells.len() > 3 && other.distance(self.groups[at], Appearance::distance) < 1.5
            };
            self.names[at].is_none()
                && !self.groups.iter().any(is_common)
                && usual.is_some_and(|usual| self.ground_distance(at, usual) > 1.5)
        });
        self.name(hits.exactly_one().ok(), Cell::MineHit);
    }

    fn name_marks(&mut self) {
        let question = self.unnamed().find(|&at| self.symbol(at) == Some(Symbol::Question));
        self.name(question, Cell::Question);
        let flag = self.unnamed().find(|&at| {
            self.symbol(at) == Some(Symbol::Flag) && self.proven(at, true) > self.proven(at, false)
        });
        // Whatever its shape, the one mark that stands on proven mines is the flag.
        let on_mines = self.unnamed().filter(|&at| {
            let (count, mines) = (self.groups[at].cells.len(), self.proven(at, true));
            let may_be_mine =
                self.symbol(at) == Some(Symbol::Mine) && self.named(Cell::Mine).is_none();
            let may_be_lost =
                self.named(Cell::MineHit).is_some() && self.named(Cell::Mine).is_none();
            count > 3 && mines * 10 >= count * 7 && !may_be_mine && !may_be_lost
        });
        let on_mines = on_mines.take(1).find(|&at| {
            let covered = self.named(Cell::Covered);
            covered.is_none_or(|covered| self.ground_distance(at, covered) < 0.5)
        });
        self.name(flag.or(on_mines), Cell::Flag);
        let is_lost = self.named(Cell::Mine).or(self.named(Cell::MineHit)).is_some();
        let wrong = self.unnamed().find(|&at| {
            is_lost && self.symbol(at) == Some(Symbol::Cross) && self.proven(at, true) == 0
        });
        self.name(wrong, Cell::WrongFlag);
    }
}

/// What each of the `closed` groups shows, where that can be told.
pub(super) fn name_closed(closed: Vec<&Group>, ledgers: &[Propagator]) -> Vec<Option<Cell>> {
    let known = |group: &&Group| if let Hint::Is(cell) = group.hint { Some(cell) } else { None };
    let mut marks = Marks { names: closed.iter().map(known).collect(), groups: closed, ledgers };
    marks.name_covered();
    marks.name_mines();
    marks.name_marks();
    marks.names
}
