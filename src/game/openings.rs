//! Regions of empty cells, found by joining runs row by row instead of by a flood fill.

use std::ops::Range;

use crate::board::Size;

/// The regions that one click would open.
pub(super) struct Openings {
    /// Unbroken stretches of empty cells within a row, as cell indices, in rising order.
    runs: Vec<Range<usize>>,
    /// For each run, a run of the same region. A region's first run points at itself.
    parents: Vec<usize>,
}

impl Openings {
    pub(super) fn new(size: Size, takes_part: impl Fn(usize) -> bool) -> Self {
        let mut openings = Self { runs: Vec::new(), parents: Vec::new() };
        let mut above = 0..0;
        for row_start in (0..size.area()).step_by(size.width) {
            let first_in_row = openings.runs.len();
            for cell in (row_start..row_start + size.width).filter(|&cell| takes_part(cell)) {
                match openings.runs[first_in_row..].last_mut() {
                    Some(run) if run.end == cell => run.end += 1,
                    _ => openings.runs.push(cell..cell + 1),
                }
            }
            let here = first_in_row..openings.runs.len();
            openings.parents.extend(here.clone());
            for lower in here.clone() {
                for upper in above.clone() {
                    let (a, b) = (&openings.runs[upper], &openings.runs[lower]);
                    // The ends are exclusive, so `<=` lets corners touch.
                    if a.start + size.width <= b.end && b.start <= a.end + size.width {
                        openings.join(upper, lower);
                    }
                }
            }
            above = here;
        }
        // A parent comes before its run, so one pass makes each run point at its region.
        for run in 0..openings.parents.len() {
            openings.parents[run] = openings.parents[openings.parents[run]];
        }
        openings
    }

    fn region(&mut self, mut run: usize) -> usize {
        while self.parents[run] != run {
            self.parents[run] = self.parents[self.parents[run]];
            run = self.parents[run];
        }
        run
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.region(a), self.region(b));
        self.parents[a.max(b)] = a.min(b);
    }

    pub(super) fn count(&self) -> usize {
        self.parents.iter().enumerate().filter(|&(run, &parent)| run == parent).count()
    }

    /// The cells of the region that holds `cell`, which must take part.
    pub(super) fn cells_with(&self, cell: usize) -> impl Iterator<Item = usize> {
        let region = self.parents[self.runs.partition_point(|run| run.end <= cell)];
        (region..self.runs.len())
            .filter(move |&run| self.parents[run] == region)
            .flat_map(|run| self.runs[run].clone())
    }
}
