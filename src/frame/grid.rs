//! Where the cells of a board lie in a frame.

use super::{Pixel, Rect, Span};
use crate::board::{Position, Size};

/// The edges of the cells along one direction, to a fraction of a pixel: one more than there
/// are cells. A gap between tiles belongs half to each.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Axis(pub Vec<f32>);

impl Axis {
    pub(crate) fn even(start: f32, pitch: f32, cells: usize) -> Self {
        Self((0..=cells).map(|cell| start + cell as f32 * pitch).collect())
    }

    /// Edges halfway between the `centres` of cells that are about `pitch` apart.
    pub(crate) fn around(centres: &[f32], pitch: f32) -> Self {
        let inner = centres.windows(2).map(|pair| f32::midpoint(pair[0], pair[1]));
        let (first, last) = (centres[0] - pitch / 2.0, centres[centres.len() - 1] + pitch / 2.0);
        Self([first].into_iter().chain(inner).chain([last]).collect())
    }

    pub(crate) fn span(&self, cell: usize) -> Span {
        Span { start: self.0[cell], length: self.0[cell + 1] - self.0[cell] }
    }

    pub(crate) fn cells(&self) -> usize {
        self.0.len() - 1
    }

    pub(crate) fn pitch(&self) -> f32 {
        (self.0[self.cells()] - self.0[0]) / self.cells() as f32
    }

    fn pixel(&self, edge: usize) -> i32 {
        // Rounds half up. `floor` is a function call on plain x86-64, and this runs for every cell.
        const FAR: i32 = 1 << 20;
        (f64::from(self.0[edge]) + 0.5 + f64::from(FAR)) as i32 - FAR
    }
}

/// The cells of a board in a frame. Each axis has its own pitch, so cells may be oblong.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    pub columns: Axis,
    pub rows: Axis,
}

impl Grid {
    pub(crate) fn even(corner: Pixel, pitch: i32, size: Size) -> Self {
        Self {
            columns: Axis::even(corner.x as f32, pitch as f32, size.width),
            rows: Axis::even(corner.y as f32, pitch as f32, size.height),
        }
    }

    /// `size` equal cells that fill `bounds`.
    pub(crate) fn filling(bounds: Rect, size: Size) -> Self {
        let axis = |start: i32, length: i32, cells: usize| {
            Axis::even(start as f32, length as f32 / cells as f32, cells)
        };
        Self {
            columns: axis(bounds.x, bounds.width, size.width),
            rows: axis(bounds.y, bounds.height, size.height),
        }
    }

    /// The columns for `direction` 0, and the rows for 1.
    pub(crate) fn axis(&self, direction: usize) -> &Axis {
        if direction == 0 { &self.columns } else { &self.rows }
    }

    pub(crate) fn size(&self) -> Size {
        Size { width: self.columns.cells(), height: self.rows.cells() }
    }

    pub(crate) fn pitch(&self) -> f32 {
        f32::midpoint(self.columns.pitch(), self.rows.pitch())
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.cell(0).union(self.cell(self.size().area() - 1))
    }

    /// The same cells, `by` pixels further along `direction`: 0 across, 1 down.
    pub(crate) fn moved(&self, direction: usize, by: i32) -> Self {
        let mut moved = self.clone();
        let axis = if direction == 0 { &mut moved.columns } else { &mut moved.rows };
        axis.0.iter_mut().for_each(|line| *line += by as f32);
        moved
    }

    /// Whether some lines are further from an even spacing than scaling would put them.
    pub(crate) fn is_uneven(&self) -> bool {
        [&self.columns, &self.rows].into_iter().any(|axis| {
            let even = Axis::even(axis.0[0], axis.pitch(), axis.cells());
            axis.0.iter().zip(even.0).any(|(line, even)| (line - even).abs() > 0.9)
        })
    }

    pub(crate) fn describe(&self) -> String {
        let corner = self.bounds();
        format!("{} grid at {},{}", self.size(), corner.x, corner.y)
    }

    /// A cell's place across and down, to a fraction of a pixel.
    pub(crate) fn spans(&self, index: usize) -> [Span; 2] {
        let Position { column, row } = self.size().position(index);
        [self.columns.span(column), self.rows.span(row)]
    }

    pub(crate) fn cell(&self, index: usize) -> Rect {
        let Position { column, row } = self.size().position(index);
        let (xs, ys) = (&self.columns, &self.rows);
        Rect::between(xs.pixel(column), ys.pixel(row), xs.pixel(column + 1), ys.pixel(row + 1))
    }
}
