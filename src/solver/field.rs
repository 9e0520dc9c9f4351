//! What is proven about each cell. Every change can be taken back, for look-ahead.

use super::around::{self, Around, count};
use crate::board::{Board, Cell, Size};

/// The share of mines that is assumed when the total is unknown. It lies between those of the
/// intermediate and the expert board.
const DENSITY_WITHOUT_TOTAL: f64 = 0.18;

/// What is proven about one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    Unknown,
    /// Proven, and not opened yet.
    Safe,
    Mine,
    Number,
}

/// What is proven about one cell and its neighbours. Each mask has a bit for each direction.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub(super) struct CellFacts {
    pub fact: Fact,
    /// The number that the cell shows, or 0 if it is not opened.
    pub shown: u8,
    pub on_board: u8,
    pub unknown: u8,
    pub mines: u8,
    pub numbers: u8,
}

impl CellFacts {
    /// The mines that a number still misses. It is negative on a broken board.
    pub(super) fn missing(self) -> i32 {
        i32::from(self.shown) - count(self.mines) as i32
    }

    /// The number of unknown neighbours.
    pub(super) fn degree(self) -> usize {
        count(self.unknown)
    }

    pub(super) fn is_live_number(self) -> bool {
        self.fact == Fact::Number && self.unknown != 0
    }

    /// The mask of the neighbours that are safe and not opened.
    pub(super) fn safe(self) -> u8 {
        self.on_board & !(self.unknown | self.mines | self.numbers)
    }
}

/// Why no layout explains a board.
#[derive(Clone, Copy, Debug)]
pub(super) enum Contradiction {
    Number(usize),
    Total,
}

/// The minefield as the solver knows it: a board's numbers, and all that has been deduced from
/// them. The rules and the engine add facts. Look-ahead adds some too, and then rewinds them.
#[derive(Clone, Debug)]
pub(super) struct Field {
    size: Size,
    total: Option<usize>,
    cell_facts: Vec<CellFacts>,
    unknown: usize,
    mines: usize,
    /// The unknown cells, counted by their number of unknown neighbours.
    by_degree: [u32; 9],
    /// Each cell that changed, with the fact that it got.
    trail: Vec<(u32, Fact)>,
    /// Numbers whose neighbours changed since the rules last saw them.
    pub unchecked: Vec<u32>,
    /// Whether the board gave more than its numbers: shown mines, wrong or trusted flags.
    pub has_hints: bool,
}

impl Field {
    pub(super) fn new(board: &Board, trust_flags: bool) -> Self {
        let fact = |cell: &Cell| match cell {
            Cell::Open(_) => Fact::Number,
            Cell::WrongFlag => Fact::Safe,
            Cell::Mine | Cell::MineHit => Fact::Mine,
            Cell::Flag if trust_flags => Fact::Mine,
            _ => Fact::Unknown,
        };
        Self::with_facts(board, &board.cells().iter().map(fact).collect::<Vec<_>>())
    }

    /// The numbers of `board`, with one fact for each of its cells.
    pub(super) fn with_facts(board: &Board, facts: &[Fact]) -> Self {
        let size = board.size();
        let [unknown, mines, numbers] = [Fact::Unknown, Fact::Mine, Fact::Number]
            .map(|wanted| around::masks(size, |index| facts[index] == wanted));
        let on_board = around::masks(size, |_| true);
        let cell_facts = |index: usize| CellFacts {
            fact: facts[index],
            shown: if let Cell::Open(shown) = board.at(index) { shown } else { 0 },
            on_board: on_board[index],
            unknown: unknown[index],
            mines: mines[index],
            numbers: numbers[index],
        };
        let cells_with = |wanted| facts.iter().filter(|&&fact| fact == wanted).count();
        let mut field = Self {
            size,
            total: board.mines(),
            cell_facts: (0..size.area()).map(cell_facts).collect(),
            unknown: cells_with(Fact::Unknown),
            mines: cells_with(Fact::Mine),
            by_degree: [0; 9],
            trail: Vec::with_capacity(size.area()),
            unchecked: Vec::with_capacity(size.area()),
            has_hints: cells_with(Fact::Mine) + cells_with(Fact::Safe) > 0,
        };
        for (index, facts) in field.cell_facts.iter().enumerate() {
            field.by_degree[facts.degree()] += u32::from(facts.fact == Fact::Unknown);
            if facts.fact == Fact::Number && (facts.unknown != 0 || facts.missing() != 0) {
                field.unchecked.push(index as u32);
            }
        }
        field
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn total(&self) -> Option<usize> {
        self.total
    }

    #[inline]
    pub(super) fn facts(&self, index: usize) -> CellFacts {
        self.cell_facts[index]
    }

    #[inline]
    pub(super) fn around(&self, index: usize, mask: u8) -> Around {
        Around::new(index, self.size.width, mask)
    }

    #[inline]
    pub(super) fn unknown_around(&self, index: usize) -> Around {
        self.around(index, self.cell_facts[index].unknown)
    }

    /// The numbers that touch an unknown neighbour of `cell`, as a window around it.
    pub(super) fn numbers_sharing(&self, cell: usize) -> around::Window {
        self.unknown_around(cell).directed().fold(0, |sharing, (direction, neighbour)| {
            sharing | around::window(self.facts(neighbour).numbers, around::bit_towards(direction))
        })
    }

    #[inline]
    pub(super) fn numbers_around(&self, index: usize) -> Around {
        self.around(index, self.cell_facts[index].numbers)
    }

    pub(super) fn cells(&self, fact: Fact) -> impl Iterator<Item = usize> + Clone {
        self.cells_where(move |facts| facts.fact == fact)
    }

    pub(super) fn cells_where(
        &self,
        wanted: impl Fn(CellFacts) -> bool + Clone,
    ) -> impl Iterator<Item = usize> + Clone {
        self.cell_facts
            .iter()
            .enumerate()
            .filter(move |&(_, &facts)| wanted(facts))
            .map(|(cell, _)| cell)
    }

    pub(super) fn unknown_count(&self) -> usize {
        self.unknown
    }

    pub(super) fn unknown_by_degree(&self) -> [u32; 9] {
        self.by_degree
    }

    /// The mines among the unknown cells, where the total is known.
    pub(super) fn mines_left(&self) -> Result<Option<usize>, Contradiction> {
        let Some(total) = self.total else { return Ok(None) };
        match total.checked_sub(self.mines) {
            Some(left) if left <= self.unknown => Ok(Some(left)),
            _ => Err(Contradiction::Total),
        }
    }

    /// The share of the unknown cells that are mines, kept clear of 0 and 1.
    pub(super) fn density(&self) -> f64 {
        match self.mines_left() {
            Ok(Some(left)) => (left as f64 + 0.01) / (self.unknown as f64 + 0.02),
            _ => DENSITY_WITHOUT_TOTAL,
        }
    }

    /// Records that a cell is safe or a mine. A cell that is known already stays as it is.
    pub(super) fn learn(&mut self, index: usize, fact: Fact) {
        if self.cell_facts[index].fact == Fact::Unknown {
            self.cell_facts[index].fact = fact;
            self.trail.push((index as u32, fact));
            self.toggle_known::<true>(index, fact == Fact::Mine);
            for number in self.numbers_around(index) {
                self.unchecked.push(number as u32);
            }
        }
    }

    /// Records the number that an unknown or safe cell shows.
    pub(super) fn open(&mut self, index: usize, shown: u8) {
        self.learn(index, Fact::Safe);
        (self.cell_facts[index].fact, self.cell_facts[index].shown) = (Fact::Number, shown);
        self.trail.push((index as u32, Fact::Number));
        self.toggle_number(index);
        self.unchecked.push(index as u32);
    }

    /// The count of changes so far, for [`Field::rewind`] and [`Field::changes_since`].
    pub(super) fn moment(&self) -> usize {
        self.trail.len()
    }

    /// The cells that changed, each with the fact that it got then.
    pub(super) fn changes_since(&self, moment: usize) -> impl Iterator<Item = (usize, Fact)> {
        self.trail[moment..].iter().map(|&(index, fact)| (index as usize, fact))
    }

    /// The cells proven safe since `moment` that are still not opened.
    pub(super) fn safe_since(&self, moment: usize) -> impl Iterator<Item = usize> {
        let cells = self.changes_since(moment).map(|(index, _)| index);
        cells.filter(|&index| self.cell_facts[index].fact == Fact::Safe)
    }

    pub(super) fn rewind(&mut self, moment: usize) {
        self.unchecked.clear();
        for at in (moment..self.trail.len()).rev() {
            let (index, fact) = (self.trail[at].0 as usize, self.trail[at].1);
            if fact == Fact::Number {
                (self.cell_facts[index].fact, self.cell_facts[index].shown) = (Fact::Safe, 0);
                self.toggle_number(index);
            } else {
                self.cell_facts[index].fact = Fact::Unknown;
                self.toggle_known::<false>(index, fact == Fact::Mine);
            }
        }
        self.trail.truncate(moment);
    }

    fn toggle_known<const KNOWN: bool>(&mut self, index: usize, is_mine: bool) {
        let facts = self.cell_facts[index];
        let gained = if KNOWN { 1 } else { -1 };
        self.unknown = self.unknown.wrapping_add_signed(-gained);
        self.mines = self.mines.wrapping_add_signed(gained * isize::from(is_mine));
        let own = &mut self.by_degree[facts.degree()];
        *own = own.wrapping_add_signed(-gained as i32);
        for (direction, neighbour) in self.around(index, facts.on_board).directed() {
            let (other, bit) = (&mut self.cell_facts[neighbour], 0x80 >> direction);
            let (counted, before) = (u32::from(other.fact == Fact::Unknown), other.degree());
            other.unknown ^= bit;
            other.mines ^= if is_mine { bit } else { 0 };
            let after = other.degree();
            self.by_degree[before] = self.by_degree[before].wrapping_sub(counted);
            self.by_degree[after] = self.by_degree[after].wrapping_add(counted);
        }
    }

    fn toggle_number(&mut self, index: usize) {
        for (direction, neighbour) in self.around(index, self.cell_facts[index].on_board).directed()
        {
            self.cell_facts[neighbour].numbers ^= 0x80 >> direction;
        }
    }
}
