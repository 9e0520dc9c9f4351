//! Keeps a picture of the grid up to date, and reads again only the cells that changed.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::board::{Board, Cell, Position, Size};
use crate::classifier::Classifier;
use crate::frame::{Colour, Frame, Grid, Rect};
use crate::learning::Sample;

/// The columns and rows that are looked at before a click. This is all of a standard board, and a
/// bounded part of a huge one.
const CHECKED_BEFORE_CLICK: (usize, usize) = (32, 20);
/// Those of them that are always compared in full: the cell, and what a chord on it depends on.
const COMPARED_IN_FULL: (usize, usize) = (3, 3);
/// The pixels that are kept around the grid. At a fractional pitch the outer cells take in a part
/// of the next pixel, and a grid that was found on a fresh board may still move by three.
pub(super) const MARGIN: i32 = 4;

/// A drawing that this many cells have, pixel for pixel, is a tile. No message repeats itself so.
const REPEATED: usize = 3;

/// A rectangle of cells.
pub(crate) struct Block {
    columns: Range<usize>,
    rows: Range<usize>,
    board_width: usize,
}

impl Block {
    pub(crate) fn whole(size: Size) -> Self {
        Self { columns: 0..size.width, rows: 0..size.height, board_width: size.width }
    }

    fn around(size: Size, cell: usize, (columns, rows): (usize, usize)) -> Self {
        let Position { column, row } = size.position(cell);
        let around = |centre: usize, length: usize, limit: usize| {
            let start = centre.saturating_sub(length / 2).min(limit.saturating_sub(length));
            start..limit.min(start + length)
        };
        Self {
            columns: around(column, columns, size.width),
            rows: around(row, rows, size.height),
            board_width: size.width,
        }
    }

    /// The cells that are looked at before a click on `cell`.
    pub(crate) fn before_click(size: Size, cell: usize) -> Self {
        Self::around(size, cell, CHECKED_BEFORE_CLICK)
    }

    fn pixels(&self, grid: &Grid, rows: Range<usize>) -> Rect {
        let cell = |column, row| grid.cell(row * self.board_width + column);
        cell(self.columns.start, rows.start).union(cell(self.columns.end - 1, rows.end - 1))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = usize> {
        self.rows.clone().flat_map(move |row| {
            self.columns.clone().map(move |column| row * self.board_width + column)
        })
    }
}

/// What differs from the frame before.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    /// Some cell reads as another tile.
    pub tiles: bool,
    /// Some cell that cannot be read has other pixels, so it may still be in the middle of an
    /// animation.
    pub unread_pixels: bool,
}

/// Turns frames of one grid into a board. A cell is read by the profile's classifier if there is
/// one, and else by the exact pixels of a tile that the learner has named.
pub(crate) struct BoardReader<'a> {
    pub grid: Grid,
    pub classifier: Option<Classifier<'a>>,
    learned: FxHashMap<Vec<Colour>, Cell>,
    picture: Frame,
    board: Board,
    /// Whether the cell has been read from what `picture` holds.
    is_read: Vec<bool>,
}

impl<'a> BoardReader<'a> {
    pub(super) fn new(grid: Grid, classifier: Option<Classifier<'a>>) -> Self {
        let size = grid.size();
        Self {
            picture: Frame::filled(grid.bounds().grown(MARGIN), Colour::BLACK),
            board: Board::from_cells(size, vec![Cell::Unreadable; size.area()], None),
            is_read: vec![false; size.area()],
            learned: FxHashMap::default(),
            grid,
            classifier,
        }
    }

    /// The same reader for a board that has moved.
    pub(super) fn move_to(&mut self, grid: Grid, classifier: Option<Classifier<'a>>) {
        *self = Self { learned: std::mem::take(&mut self.learned), ..Self::new(grid, classifier) };
    }

    /// Each cell as it was when it was last looked at.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// The pixels that [`BoardReader::board`] was read from.
    pub(crate) fn picture(&self) -> &Frame {
        &self.picture
    }

    /// The cells that are open, or have a drawing in their middle that is a tile, as mines do.
    pub(crate) fn cells_with_tiles(&self) -> Vec<usize> {
        let has_drawing = |&cell: &usize| {
            let middle = self.grid.cell(cell).grown(-(self.grid.pitch() / 4.0) as i32);
            let middle = self.picture.cropped(middle);
            // The edge of a message is the same in each of its rows, or in each of its columns.
            let rows = middle.pixels().chunks((middle.width() as usize).max(1));
            !rows.clone().all_equal() && !rows.into_iter().all(|row| row.iter().all_equal())
        };
        let closed = self.board.indices(|cell| !cell.is_open()).filter(has_drawing);
        let alike = closed.into_group_map_by(|&cell| {
            self.picture.cropped(self.grid.cell(cell)).pixels().to_vec()
        });
        let repeated = alike.into_values().filter(|cells| cells.len() >= REPEATED).flatten();
        self.board.indices(Cell::is_open).chain(repeated).collect()
    }

    /// The area that [`BoardReader::update`] needs for `block`.
    pub(crate) fn area_of(&self, block: &Block) -> Rect {
        block.pixels(&self.grid, block.rows.clone()).grown(MARGIN)
    }

    /// The cells near `cell`, and a line through the middle of each row of `block`. A game paints
    /// far less often than the bot clicks, and these cost a fraction of a whole capture.
    pub(crate) fn strips(&self, block: &Block, cell: usize) -> Vec<Rect> {
        let line = |row: usize| {
            let cells = block.pixels(&self.grid, row..row + 1);
            Rect::new(cells.x, cells.centre().y, cells.width, 1)
        };
        let close = Block::around(self.board.size(), cell, COMPARED_IN_FULL);
        block.rows.clone().map(line).chain([close.pixels(&self.grid, close.rows.clone())]).collect()
    }

    /// Whether `block` has been read, and `strips` of it still show `pixels`.
    pub(crate) fn is_current(&self, block: &Block, strips: &[Rect], pixels: &[Colour]) -> bool {
        let mut known = Vec::with_capacity(pixels.len());
        for strip in strips {
            for y in strip.y..strip.bottom() {
                known.extend_from_slice(self.picture.run(strip.x, y, strip.width));
            }
        }
        known == pixels && block.cells().all(|cell| self.is_read[cell])
    }

    /// A cell as the profile alone reads it.
    pub(super) fn by_profile(&self, frame: &Frame, cell: usize) -> Cell {
        let read = |classifier: &Classifier| classifier.read_cell(frame, &self.grid, cell);
        self.classifier.as_ref().map_or(Cell::Unreadable, read)
    }

    fn read(&self, frame: &Frame, cell: usize) -> Cell {
        match self.by_profile(frame, cell) {
            Cell::Unreadable if !self.learned.is_empty() => {
                let pixels = frame.cropped(self.grid.cell(cell));
                self.learned.get(pixels.pixels()).copied().unwrap_or(Cell::Unreadable)
            }
            known => known,
        }
    }

    /// Reads those cells of `block` in which `frame` differs from the last picture.
    pub(super) fn update(&mut self, frame: &Frame, block: &Block) -> Change {
        let (mut change, mut is_repainted) = (Change::default(), false);
        for row in block.rows.clone() {
            let row_is_same = frame.same_in(&self.picture, block.pixels(&self.grid, row..row + 1));
            for cell in block.columns.clone().map(|column| row * block.board_width + column) {
                if self.is_read[cell]
                    && (row_is_same || frame.same_in(&self.picture, self.grid.cell(cell)))
                {
                    continue;
                }
                let seen = self.read(frame, cell);
                change.tiles |= seen != self.board.at(cell);
                change.unread_pixels |= seen == Cell::Unreadable;
                self.board.set(cell, seen);
                (self.is_read[cell], is_repainted) = (true, true);
            }
        }
        if is_repainted && block.cells().count() == self.is_read.len() {
            self.picture.paste(frame);
        } else if is_repainted {
            // The margin of a part belongs to cells that have not been read.
            self.picture.paste(&frame.cropped(block.pixels(&self.grid, block.rows.clone())));
        }
        change
    }

    /// Takes `cell` for covered, as the `earlier` picture shows it, until the next frame.
    pub(super) fn cover(&mut self, cell: usize, earlier: &Frame) {
        self.picture.paste(&earlier.cropped(self.grid.cell(cell)));
        self.board.set(cell, Cell::Covered);
    }

    /// Takes `board` for what the present picture shows, and `samples` for later pictures.
    pub(super) fn set_names(&mut self, board: Board, samples: &[Sample]) {
        self.board = board;
        let entry = |sample: &Sample| (sample.look.pixels.pixels().to_vec(), sample.cell);
        self.learned = samples.iter().map(entry).collect();
    }

    /// Makes the next frame be read anew, with no name that the learner has given.
    pub(super) fn forget(&mut self) {
        self.learned.clear();
        self.is_read.fill(false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Pixel;
    use crate::testing::write_in;

    #[test]
    fn a_drawing_that_repeats_is_a_tile_and_the_words_and_the_edges_of_a_message_are_not() {
        let grid = Grid::even(Pixel { x: 8, y: 8 }, 24, Size { width: 6, height: 4 });
        let mut frame = Frame::filled(grid.bounds().grown(8), Colour(0x00C0_C0C0));
        for cell in [0, 2, 5] {
            write_in(&mut frame, grid.cell(cell), "s", Colour::BLACK);
        }
        let message = Rect::new(0, 44, 160, 48);
        frame.fill(message, Colour(0x00FF_FFFF));
        write_in(&mut frame, message, "You win", Colour::BLACK);
        let mut reader = BoardReader::new(grid.clone(), None);
        reader.update(&frame, &Block::whole(grid.size()));
        assert_eq!(reader.cells_with_tiles(), [0, 2, 5]);
    }
}
