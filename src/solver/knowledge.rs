//! What is proven about each cell, and what each number still asks for.

use crate::board::{Board, Cell};
use crate::error::{Error, ErrorKind, Result};

/// Between the intermediate and the expert level.
const DENSITY_WITHOUT_TOTAL: f64 = 0.18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    Unknown,
    Safe,
    Mine,
}

pub(super) struct Knowledge<'a> {
    pub board: &'a Board,
    facts: Vec<Fact>,
    /// For each cell, its neighbours that are still unknown.
    unknown_around: Vec<u8>,
    /// For each cell, its neighbours that are proven mines.
    mines_around: Vec<u8>,
    unknown: usize,
    mines: usize,
}

impl<'a> Knowledge<'a> {
    pub(super) fn new(board: &'a Board, trust_flags: bool) -> Result<Self> {
        let size = board.size();
        let fact = |cell: &Cell| match cell {
            Cell::Open(_) | Cell::WrongFlag => Fact::Safe,
            Cell::Mine | Cell::MineHit => Fact::Mine,
            Cell::Flag if trust_flags => Fact::Mine,
            _ => Fact::Unknown,
        };
        let facts: Vec<Fact> = board.cells().iter().map(fact).collect();
        let count = |wanted| facts.iter().filter(|&&fact| fact == wanted).count();
        let around = |wanted| count_around(&facts, size.width, wanted);
        let knowledge = Self {
            board,
            unknown_around: around(Fact::Unknown),
            mines_around: around(Fact::Mine),
            unknown: count(Fact::Unknown),
            mines: count(Fact::Mine),
            facts,
        };
        knowledge.mines_left()?;
        Ok(knowledge)
    }

    pub(super) fn fact(&self, index: usize) -> Fact {
        self.facts[index]
    }

    /// Records a proof. A cell that is known already stays as it is.
    pub(super) fn learn(&mut self, index: usize, fact: Fact) {
        if self.facts[index] != Fact::Unknown {
            return;
        }
        self.facts[index] = fact;
        self.unknown -= 1;
        self.mines += usize::from(fact == Fact::Mine);
        for neighbour in self.board.size().neighbours(index) {
            self.unknown_around[neighbour] -= 1;
            self.mines_around[neighbour] += u8::from(fact == Fact::Mine);
        }
    }

    pub(super) fn unopened(&self, fact: Fact) -> impl Iterator<Item = usize> {
        (0..self.facts.len())
            .filter(move |&index| self.facts[index] == fact && !self.board.at(index).is_open())
    }

    pub(super) fn unknown_count(&self) -> usize {
        self.unknown
    }

    pub(super) fn unknown_around(&self, index: usize) -> u8 {
        self.unknown_around[index]
    }

    pub(super) fn unknown_neighbours(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        self.board.size().neighbours(index).filter(|&cell| self.facts[cell] == Fact::Unknown)
    }

    /// Whether `index` is a number that still touches an unknown cell.
    pub(super) fn is_live_number(&self, index: usize) -> bool {
        self.unknown_around[index] > 0 && self.board.at(index).is_open()
    }

    pub(super) fn live_numbers(&self) -> impl Iterator<Item = usize> {
        (0..self.facts.len()).filter(|&index| self.is_live_number(index))
    }

    /// The mines that the number at `index` still misses. It may be negative on a broken board.
    pub(super) fn missing(&self, index: usize) -> i32 {
        let Cell::Open(count) = self.board.at(index) else { return 0 };
        i32::from(count) - i32::from(self.mines_around[index])
    }

    /// The mines among the unknown cells, where the total is known.
    pub(super) fn mines_left(&self) -> Result<Option<usize>> {
        let Some(total) = self.board.mines() else { return Ok(None) };
        match total.checked_sub(self.mines) {
            Some(left) if left <= self.unknown => Ok(Some(left)),
            _ => Err(self.total_clash()),
        }
    }

    /// The share of the unknown cells that are mines, kept clear of 0 and 1.
    pub(super) fn density(&self) -> f64 {
        match self.mines_left() {
            Ok(Some(left)) => (left as f64 + 0.01) / (self.unknown as f64 + 0.02),
            _ => DENSITY_WITHOUT_TOTAL,
        }
    }

    /// The proven cells as 0 and 1, and every other cell as `unknown`.
    pub(super) fn probabilities(&self, unknown: f64) -> Vec<f64> {
        let probability = |fact: &Fact| match fact {
            Fact::Unknown => unknown,
            Fact::Safe => 0.0,
            Fact::Mine => 1.0,
        };
        self.facts.iter().map(probability).collect()
    }

    pub(super) fn clash_at(&self, index: usize) -> Error {
        let (number, place) = (self.board.at(index).symbol(), self.board.size().position(index));
        let number = if number == '.' { "empty cell".into() } else { number.to_string() };
        let message =
            format!("no layout of mines explains the {number} at {place} and the numbers near it");
        Error::new(ErrorKind::Contradiction, message)
    }

    pub(super) fn total_clash(&self) -> Error {
        let total = self.board.mines().unwrap_or_default();
        Error::new(
            ErrorKind::Contradiction,
            format!("no layout of {total} mines explains the board"),
        )
        .with_help("check the total of mines")
    }
}

/// For each cell, how many of its neighbours are `wanted`. Summed by rows and then by columns,
/// because this runs before every move of a simulated game.
fn count_around(facts: &[Fact], width: usize, wanted: Fact) -> Vec<u8> {
    let own: Vec<u8> = facts.iter().map(|&fact| u8::from(fact == wanted)).collect();
    let add = |sums: &mut [u8], terms: &[u8]| {
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
    };
    let mut around = vec![0; own.len()];
    for (sums, row) in around.chunks_mut(width).zip(own.chunks(width)) {
        add(sums, &row[1..]);
        add(&mut sums[1..], row);
    }
    let mut triples = own;
    add(&mut triples, &around);
    add(&mut around, &triples[width..]);
    add(&mut around[width..], &triples);
    around
}
