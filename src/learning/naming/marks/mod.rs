//! Names the groups that are not opened. The rules see no difference between a flag and a shown
//! mine, so these go by their shape and by where they stand.

mod guesses;

use itertools::Itertools;

use super::groups::Group;
use super::propagator::Propagator;
use crate::board::Cell;
use crate::classifier::Symbol;
use crate::learning::appearance::{Appearance, LIKELY, SURELY};
use crate::learning::snapshot::Hint;

/// Blank closed cells whose middles are within these levels are one tile. Their rims may differ, as
/// they do at the edge of a board.
const SAME_MIDDLE: f32 = 27.0;
/// Grounds this far apart differ on purpose, as that of the mine that was hit does.
const OTHER_GROUND: f32 = 1.5;
/// From this probability on, a shape is a hint.
const POSSIBLY: f32 = 0.25;
/// A patterned tile is the covered one only if there are this many.
const MANY: usize = 8;

/// What a closed group shows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    Sure(Cell),
    /// The group is closed beyond doubt, but its mark is strange. That will do for advice, and not
    /// for a profile.
    Guessed(Cell),
    Unknown,
}

struct Marks<'a> {
    /// The largest first.
    groups: Vec<&'a Group>,
    names: Vec<Option<Cell>>,
    propagators: &'a [Propagator],
}

impl Marks<'_> {
    fn chance(&self, at: usize, symbol: Symbol) -> f32 {
        self.groups[at]
            .symbol_chances
            .as_ref()
            .map_or(0.0, |glyph| glyph.without_digits().to(symbol))
    }

    fn shows(&self, at: usize, symbol: Symbol) -> bool {
        self.chance(at, symbol) >= LIKELY
    }

    fn leans_to_mine(&self, at: usize) -> bool {
        self.chance(at, Symbol::Mine) > (2.0 * self.chance(at, Symbol::Flag)).max(POSSIBLY)
    }

    /// Whether a strange mark is on all closed cells. It may be the flags of a win or the mines of
    /// a loss, and only its shape could tell.
    fn is_won_or_lost(&self, at: usize) -> bool {
        self.named(Cell::Covered).is_none()
            && self.named(Cell::Flag).is_none()
            && self.chance(at, Symbol::Flag) < POSSIBLY
    }

    fn count(&self, at: usize) -> usize {
        self.groups[at].cells.len()
    }

    /// With the cells of the groups that are nearly the same.
    fn count_with_like(&self, at: usize) -> usize {
        let like = self
            .groups
            .iter()
            .filter(|other| other.distance(self.groups[at], Appearance::distance) < 1.1);
        like.map(|group| group.cells.len()).sum()
    }

    /// How many cells of a group are proven to be mines, or to be safe.
    fn proven(&self, at: usize, is_mine: bool) -> usize {
        let cells = self.groups[at].cells.iter();
        cells
            .filter(|&&(snapshot, cell)| self.propagators[snapshot].is_mine(cell) == Some(is_mine))
            .count()
    }

    /// How many cells of a group touch no number.
    fn away_from_numbers(&self, at: usize) -> usize {
        let cells = self.groups[at].cells.iter();
        cells.filter(|&&(snapshot, cell)| !self.propagators[snapshot].touches_number(cell)).count()
    }

    /// Whether several cells of a group touch no number. Players flag beside numbers, and a loss
    /// shows the mines everywhere.
    fn is_scattered(&self, at: usize) -> bool {
        let far = self.away_from_numbers(at);
        far >= 2 && far * 10 >= self.count(at) && self.proven(at, false) == 0
    }

    fn unnamed(&self) -> impl Iterator<Item = usize> + Clone {
        self.names.iter().positions(Option::is_none)
    }

    fn named(&self, cell: Cell) -> Option<usize> {
        self.names.iter().position(|&name| name == Some(cell))
    }

    /// Whether mines are still covered, which shows that the game is not showing its mines.
    fn hides_mines(&self) -> bool {
        self.names
            .iter()
            .positions(|&name| name == Some(Cell::Covered))
            .map(|at| self.proven(at, true))
            .sum::<usize>()
            > 1
    }

    fn is_lost(&self) -> bool {
        self.names.iter().flatten().any(|cell| cell.shows_loss())
    }

    /// Gives the name to the groups in `chosen`, and to those like the ones that have it.
    fn name(&mut self, chosen: Vec<usize>, cell: Cell) {
        for at in chosen {
            self.names[at] = Some(cell);
        }
        let is_like = |a: &Group, b: &Group| {
            if a.is_blank() && b.is_blank() {
                a.distance(b, Appearance::middle_rms_distance) < SAME_MIDDLE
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

    /// The first of `choices`, unless some group has the name `cell` already.
    fn first_for(&self, cell: Cell, choices: impl Iterator<Item = usize>) -> Vec<usize> {
        choices.take(usize::from(self.named(cell).is_none())).collect()
    }

    fn ground_distance(&self, a: usize, b: usize) -> f32 {
        self.groups[a].distance(self.groups[b], Appearance::ground_distance)
    }

    /// Whether a group has so many cells off the mines that it can be no mark.
    fn is_no_mark(&self, at: usize) -> bool {
        let covered = self.named(Cell::Covered).map_or(0, |covered| self.count(covered));
        self.count(at) >= MANY
            && self.proven(at, true) * 2 < self.count(at)
            && (self.proven(at, false) > 0 || self.count(at) * 2 > covered)
    }

    fn name_covered(&mut self) {
        // Marks stand on mines, and covered cells on safe ones too.
        let is_common =
            |&at: &usize| self.count(at) >= MANY && self.proven(at, true) * 2 < self.count(at);
        let patterned = self.unnamed().take(1).filter(is_common).filter(|&at| {
            let is_mark = self.shows(at, Symbol::Flag) || self.shows(at, Symbol::Mine);
            !is_mark || self.proven(at, false) * 4 > self.proven(at, true)
        });
        let blank = self.unnamed().filter(|&at| self.groups[at].is_blank());
        self.name(self.first_for(Cell::Covered, patterned.chain(blank)), Cell::Covered);
        // The other colour of a chequer, or the far end of a gradient.
        let others = self.unnamed().filter(|&at| self.groups[at].is_blank() && self.is_no_mark(at));
        self.name(others.collect(), Cell::Covered);
    }

    fn name_mines(&mut self) {
        let mines =
            self.unnamed().filter(|&at| self.leans_to_mine(at) && self.proven(at, false) == 0);
        let (many, lone): (Vec<_>, Vec<_>) = mines.partition(|&at| self.count_with_like(at) > 3);
        // A flag can be round too, so there must be a sign of a loss, such as a mine that was hit.
        let shown = many.into_iter().filter(|_| !self.hides_mines()).filter(|&at| {
            self.chance(at, Symbol::Mine) >= SURELY
                || self.is_scattered(at)
                || self.named(Cell::Covered).is_none() && self.unnamed().count() == 1
                || lone.iter().any(|&hit| self.ground_distance(hit, at) > OTHER_GROUND)
        });
        self.name(self.first_for(Cell::Mine, shown), Cell::Mine);
        let usual = self.named(Cell::Mine).or(self.named(Cell::Covered));
        let hits = lone.into_iter().filter(|&at| {
            let is_common = |other: &&Group| {
                other.cells.len() > 3 && other.distance(self.groups[at], Appearance::distance) < 1.5
            };
            self.names[at].is_none()
                && self.shows(at, Symbol::Mine)
                && self.count(at) <= self.propagators.len()
                && !self.groups.iter().any(is_common)
                && usual.is_some_and(|usual| self.ground_distance(at, usual) > OTHER_GROUND)
        });
        self.name(self.first_for(Cell::MineHit, hits.exactly_one().into_iter()), Cell::MineHit);
    }

    fn name_marks(&mut self) {
        let questions = self.unnamed().filter(|&at| self.shows(at, Symbol::Question));
        self.name(self.first_for(Cell::Question, questions), Cell::Question);
        let flags = self.unnamed().filter(|&at| {
            self.shows(at, Symbol::Flag) && self.proven(at, true) > self.proven(at, false)
        });
        // Whatever its shape, the one mark that stands on proven mines is the flag.
        let on_mines = self.unnamed().filter(|&at| {
            let may_be_mines = self.named(Cell::Mine).is_none()
                && !self.hides_mines()
                && (self.leans_to_mine(at)
                    || self.is_won_or_lost(at)
                    || self.named(Cell::MineHit).is_some());
            self.count(at) > 3 && self.proven(at, true) * 10 >= self.count(at) * 7 && !may_be_mines
        });
        let on_mines = on_mines.take(1).filter(|&at| {
            self.named(Cell::Covered).is_none_or(|covered| self.ground_distance(at, covered) < 0.5)
        });
        self.name(self.first_for(Cell::Flag, flags.chain(on_mines)), Cell::Flag);
        let wrong = self.unnamed().filter(|&at| {
            self.is_lost() && self.shows(at, Symbol::Cross) && self.proven(at, true) == 0
        });
        self.name(self.first_for(Cell::WrongFlag, wrong), Cell::WrongFlag);
    }
}

/// What each of the `closed` groups shows.
pub(super) fn name_closed(closed: Vec<&Group>, propagators: &[Propagator]) -> Vec<Mark> {
    let known = |group: &&Group| if let Hint::Is(cell) = group.hint { Some(cell) } else { None };
    let mut marks =
        Marks { names: closed.iter().map(known).collect(), groups: closed, propagators };
    marks.name_covered();
    marks.name_mines();
    marks.name_marks();
    let mark = |(name, guess): (&Option<Cell>, Option<Cell>)| {
        name.map(Mark::Sure).or(guess.map(Mark::Guessed)).unwrap_or(Mark::Unknown)
    };
    marks.names.iter().zip(marks.guesses()).map(mark).collect()
}
