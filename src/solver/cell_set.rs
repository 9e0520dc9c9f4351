//! A set of cells that is emptied in constant time.

/// A cell is in the set if its stamp equals `now`, so raising `now` empties the set.
#[derive(Default)]
pub(super) struct CellSet {
    stamps: Vec<u64>,
    now: u64,
}

impl CellSet {
    pub(super) fn clear(&mut self, area: usize) {
        self.stamps.resize(area, 0);
        self.now += 1;
    }

    /// Returns whether the cell is new.
    pub(super) fn insert(&mut self, cell: usize) -> bool {
        std::mem::replace(&mut self.stamps[cell], self.now) != self.now
    }

    pub(super) fn contains(&self, cell: usize) -> bool {
        self.stamps[cell] == self.now
    }
}
