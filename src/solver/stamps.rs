//! A set of cells that is emptied in constant time.

#[derive(Default)]
pub(super) struct Stamps {
    stamps: Vec<u64>,
    now: u64,
}

impl Stamps {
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
