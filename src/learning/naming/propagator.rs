//! A quick check of a board that is only partly named. It applies the rule on one number until
//! nothing more follows, so it passes some boards that the solver then refuses.

use crate::board::Size;

const NO_NUMBER: u8 = u8::MAX;

#[derive(Clone, Copy)]
struct Entry {
    is_mine: Option<bool>,
    number: u8,
    /// Of its neighbours.
    mines: u8,
    undecided: u8,
}

/// What the numbers say of a closed cell.
#[derive(Clone, Copy)]
pub(super) enum Standing {
    Mine,
    Safe,
    Undecided,
    /// It touches no number.
    Far,
}

#[derive(Clone)]
pub(super) struct Propagator {
    size: Size,
    entries: Vec<Entry>,
}

impl Propagator {
    pub(super) fn new(size: Size) -> Self {
        let entry = |cell| {
            let undecided = size.neighbours(cell).count() as u8;
            Entry { is_mine: None, number: NO_NUMBER, mines: 0, undecided }
        };
        Self { size, entries: (0..size.area()).map(entry).collect() }
    }

    fn is_mine(&self, cell: usize) -> Option<bool> {
        self.entries[cell].is_mine
    }

    fn has_number(&self, cell: usize) -> bool {
        self.entries[cell].number != NO_NUMBER
    }

    pub(super) fn touches_number(&self, cell: usize) -> bool {
        self.size.neighbours(cell).any(|other| self.has_number(other))
    }

    pub(super) fn standing(&self, cell: usize) -> Standing {
        match self.is_mine(cell) {
            Some(true) => Standing::Mine,
            Some(false) => Standing::Safe,
            None if self.touches_number(cell) => Standing::Undecided,
            None => Standing::Far,
        }
    }

    /// How many numbers cannot have all their mines outside `cells`.
    pub(super) fn numbers_with_mine_among(&self, cells: &[usize]) -> usize {
        let mut is_outside = vec![true; self.entries.len()];
        for &cell in cells {
            is_outside[cell] = false;
        }
        let may_be_mine = |&cell: &usize| is_outside[cell] && self.is_mine(cell) != Some(false);
        let is_short = |&cell: &usize| {
            self.size.neighbours(cell).filter(may_be_mine).count()
                < self.entries[cell].number.into()
        };
        (0..self.entries.len()).filter(|&cell| self.has_number(cell)).filter(is_short).count()
    }

    /// Notes that `cell` shows `number`. Returns false if that breaks the rules, which spoils
    /// the propagator.
    pub(super) fn open(&mut self, cell: usize, number: u8) -> bool {
        if self.is_mine(cell) == Some(true) {
            return false;
        }
        self.entries[cell].number = number;
        let mut pending = vec![cell];
        self.decide(cell, false, &mut pending);
        while let Some(cell) = pending.pop() {
            let Entry { number, mines, undecided, .. } = self.entries[cell];
            if !(mines..=mines + undecided).contains(&number) {
                return false;
            }
            if undecided > 0 && (number == mines || number == mines + undecided) {
                for other in self.size.neighbours(cell) {
                    self.decide(other, number > mines, &mut pending);
                }
            }
        }
        true
    }

    fn decide(&mut self, cell: usize, is_mine: bool, pending: &mut Vec<usize>) {
        if self.is_mine(cell).is_some() {
            return;
        }
        self.entries[cell].is_mine = Some(is_mine);
        for other in self.size.neighbours(cell) {
            let entry = &mut self.entries[other];
            entry.undecided -= 1;
            entry.mines += u8::from(is_mine);
            if entry.number != NO_NUMBER {
                pending.push(other);
            }
        }
    }
}
