//! Where each part of the assistant's window lies.

use crate::board::Size;
use crate::frame::{Grid, Pixel, Rect};

/// Sides of a cell of the map, from the most wanted. All lengths here are for scale 1.
pub(super) const CELL_SIZES: [i32; 12] = [28, 26, 24, 22, 20, 18, 16, 14, 12, 8, 5, 3];
const MARGIN: i32 = 14;
const LEAST_WIDTH: i32 = 420;
/// For the numbers of the columns and rows.
const AXIS: i32 = 18;
const BUTTON_GAP: i32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    /// The board's size and a cell's side. `None` with no board, or no room for it.
    pub map: Option<(Size, i32)>,
}

/// In the window's pixels.
pub(super) struct Layout {
    pub scale: f64,
    pub whole: Rect,
    pub headline: Rect,
    pub detail: Rect,
    pub map: Option<Grid>,
    pub legend: Rect,
    /// For the most efficient click, or the figures of a game that is reviewed.
    pub note: Rect,
    pub buttons: [Rect; 5],
    pub footer: Rect,
}

impl Layout {
    pub(super) fn new(shape: Shape, scale: f64) -> Self {
        let px = |length: i32| (f64::from(length) * scale).round() as i32;
        let (size, cell) = shape.map.map_or((None, 0), |(size, cell)| (Some(size), px(cell)));
        let (columns, rows) = size.map_or((0, 0), |size| (size.width as i32, size.height as i32));
        let map_width = px(AXIS) + columns * cell;
        let (left, width) = (px(MARGIN), map_width.max(px(LEAST_WIDTH)));
        let mut y = px(10);
        let mut row = |height: i32, gap: i32| {
            y += height + px(gap);
            Rect::new(left, y - height - px(gap), width, height)
        };
        let (headline, detail) = (row(px(26), 2), row(px(70), 0));
        let (map, legend) = match size {
            Some(size) => {
                let area = row(px(AXIS) + rows * cell, 8);
                let corner =
                    Pixel { x: left + (width - map_width) / 2 + px(AXIS), y: area.y + px(AXIS) };
                (Some(Grid::even(corner, cell, size)), row(px(20), 8))
            }
            None => (None, Rect::default()),
        };
        let (note, bar, footer) = (row(px(20), 8), row(px(44), 8), row(px(18), 6));
        let edge = |nth: i32| left + (width + px(BUTTON_GAP)) * nth / 5;
        let buttons = [0, 1, 2, 3, 4].map(|nth| {
            Rect::between(edge(nth), bar.y, edge(nth + 1) - px(BUTTON_GAP), bar.bottom())
        });
        let whole = Rect::new(0, 0, width + 2 * left, y);
        Self { scale, whole, headline, detail, map, legend, note, buttons, footer }
    }

    /// For a window whose size the window manager may have chosen: the largest map that fits.
    pub(super) fn within(wanted: Shape, scale: f64, [width, height]: [i32; 2]) -> Self {
        let (room, layout) = (Rect::new(0, 0, width, height), Self::new(wanted, scale));
        let shapes = CELL_SIZES.map(|cell| Shape { map: wanted.map.map(|(size, _)| (size, cell)) });
        let mut others = shapes.into_iter().map(|shape| Self::new(shape, scale));
        others.find(|other| layout.whole != room && room.encloses(other.whole)).unwrap_or(layout)
    }

    pub(super) fn px(&self, length: i32) -> i32 {
        (f64::from(length) * self.scale).round() as i32
    }

    pub(super) fn cell_at(&self, pixel: Pixel) -> Option<usize> {
        let map = self.map.as_ref().filter(|map| map.bounds().contains(pixel))?;
        let (corner, side) = (map.bounds(), map.cell(0).width);
        let (column, row) = ((pixel.x - corner.x) / side, (pixel.y - corner.y) / side);
        Some(row as usize * map.size().width + column as usize)
    }
}
