//! Connected regions of a picture, found run by run.
//!
//! imageproc labels regions of equal pixels and writes a label for each pixel. The callers here
//! need a tolerance, only the outlines, and several passes over a whole screen in a few
//! milliseconds each.

use super::Rect;

/// Pixels that are joined through their sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region<T> {
    pub bounds: Rect,
    pub pixels: usize,
    /// The value of its first pixel.
    pub value: T,
}

/// Sets of numbers that can be merged (union-find). Each set is known by its least member.
#[derive(Default)]
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub(crate) fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Returns the root of the merged set, and the root that was given up, if they were two sets.
    pub(crate) fn merge(&mut self, a: usize, b: usize) -> Option<(usize, usize)> {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
        (a != b).then_some((a.min(b), a.max(b)))
    }
}

/// The regions of `values`, which cover `area` row by row. `joins` says whether two neighbouring
/// pixels are of one region.
pub(crate) fn regions<T: Copy + PartialEq>(
    values: &[T],
    area: Rect,
    joins: impl Fn(T, T) -> bool,
) -> Vec<Region<T>> {
    let (mut found, mut sets) = (Vec::<Region<T>>::new(), DisjointSets::default());
    // Each run of the row above and of this row, as its end and its region.
    let (mut above, mut runs) = (Vec::<(usize, usize)>::new(), Vec::new());
    let mut row_above: &[T] = &[];
    for (y, row) in (area.y..).zip(values.chunks(area.width as usize)) {
        let (mut start, mut next_above) = (0, 0);
        for run in row.chunk_by(|&a, &b| a == b || joins(a, b)) {
            let (end, mut region) = (start + run.len(), None);
            let mut from = start;
            while let Some(&(above_end, other)) = above.get(next_above).filter(|_| from < end) {
                let to = above_end.min(end);
                let middle = usize::midpoint(from, to - 1);
                if joins(row[middle], row_above[middle])
                    && let Some((kept, gone)) = sets.merge(*region.get_or_insert(other), other)
                {
                    found[kept].bounds = found[kept].bounds.union(found[gone].bounds);
                    found[kept].pixels += std::mem::take(&mut found[gone].pixels);
                }
                next_above += usize::from(above_end <= end);
                from = to;
            }
            let bounds = Rect::new(area.x + start as i32, y, run.len() as i32, 1);
            let region = region.unwrap_or_else(|| {
                found.push(Region { bounds, pixels: 0, value: run[0] });
                sets.0.push(sets.0.len());
                found.len() - 1
            });
            let region = sets.root(region);
            found[region].bounds = found[region].bounds.union(bounds);
            found[region].pixels += run.len();
            runs.push((end, region));
            start = end;
        }
        (above, runs, row_above) = (runs, above, row);
        runs.clear();
    }
    found.retain(|region| region.pixels > 0);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arms_that_meet_further_down_are_one_region_and_corners_do_not_join() {
        let picture = *b"#.#.#\
                         #.#.#\
                         ###..\
                         ...#.";
        let found = regions(&picture, Rect::new(10, 20, 5, 4), |a, b| a == b);
        let inked = found.iter().filter(|region| region.value == b'#');
        assert_eq!(
            inked
                .map(|region| (<[i32; 4]>::from(region.bounds), region.pixels))
                .collect::<Vec<_>>(),
            [([10, 20, 3, 3], 7), ([14, 20, 1, 2], 2), ([13, 23, 1, 1], 1)]
        );
    }
}
