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

    pub(super) fn is_mine(&self, cell: usize) -> Option<bool> {
        self.entries[cell].is_mine
    }

    pub(super) fn touches_number(&self, cell: usize) -> bool {
        self.size.neighbours(cell).any(|other| self.entries[other].number != NO_NUMBER)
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
