//! Keeps a picture of the grid up to date, and reads again only the cells that changed.

use std::ops::Range;

use super::Target;
use crate::board::{Board, Cell, Position};
use crate::capture::Screen;
use crate::error::Result;
use crate::frame::{Colour, Frame, Rect};

/// The columns and rows looked at before a click: all of a standard board, and a bounded part of
/// a huge one.
const GLANCE: (usize, usize) = (32, 20);
/// Those of them that are always compared in full: the cell, and what a chord on it depends on.
const CLOSE: (usize, usize) = (3, 3);

pub(super) struct Eye {
    picture: Frame,
    board: Board,
    /// Whether the cell has been read from what `picture` holds.
    is_read: Vec<bool>,
    /// Opened cells whose number is not known. They pass as question marks, which the solver takes
    /// for covered and which no opening has to reach.
    pub riddles: Vec<usize>,
}

/// A block of cells.
pub(super) struct Block {
    columns: Range<usize>,
    rows: Range<usize>,
    board_width: usize,
}

impl Block {
    fn pixels(&self, target: &Target, rows: Range<usize>) -> Rect {
        let cell = |column, row| target.grid.cell(row * self.board_width + column);
        cell(self.columns.start, rows.start).union(cell(self.columns.end - 1, rows.end - 1))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = usize> {
        self.rows.clone().flat_map(move |row| {
            self.columns.clone().map(move |column| row * self.board_width + column)
        })
    }
}

impl Eye {
    pub(super) fn new(target: &Target, riddles: Vec<usize>) -> Self {
        let size = target.grid.size();
        Self {
            picture: Frame::filled(target.grid.bounds(), Colour::BLACK),
            board: Board::from_cells(size, vec![Cell::Unreadable; size.area()], None),
            is_read: vec![false; size.area()],
            riddles,
        }
    }

    /// Each cell as it was when last looked at.
    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    /// The pixels that [`Eye::board`] was read from.
    pub(super) fn picture(&self) -> &Frame {
        &self.picture
    }

    /// Looks at the whole board. Returns whether any cell reads differently.
    pub(super) fn look(&mut self, screen: &mut dyn Screen, target: &Target) -> Result<bool> {
        let size = self.board.size();
        self.refresh(
            screen,
            target,
            &Block { columns: 0..size.width, rows: 0..size.height, board_width: size.width },
        )
    }

    fn block_around(&self, cell: usize, (columns, rows): (usize, usize)) -> Block {
        let size = self.board.size();
        let Position { column, row } = size.position(cell);
        let around = |centre: usize, length: usize, limit: usize| {
            let start = centre.saturating_sub(length / 2).min(limit.saturating_sub(length));
            start..limit.min(start + length)
        };
        Block {
            columns: around(column, columns, size.width),
            rows: around(row, rows, size.height),
            board_width: size.width,
        }
    }

    /// The cells that a glance at `cell` takes in.
    pub(super) fn surroundings(&self, cell: usize) -> Block {
        self.block_around(cell, GLANCE)
    }

    /// Looks at the surroundings of `cell`.
    pub(super) fn glance(
        &mut self,
        screen: &mut dyn Screen,
        target: &Target,
        cell: usize,
    ) -> Result<()> {
        let (block, close) = (self.surroundings(cell), self.block_around(cell, CLOSE));
        if !self.is_still(screen, target, &block, &close)? {
            self.refresh(screen, target, &block)?;
        }
        Ok(())
    }

    /// Whether all of `close`, and a line through the middle of each row of `block`, is as it was.
    /// A game paints far less often than the bot clicks, and this costs a fraction of a capture.
    fn is_still(
        &self,
        screen: &mut dyn Screen,
        target: &Target,
        block: &Block,
        close: &Block,
    ) -> Result<bool> {
        let line = |row: usize| {
            let cells = block.pixels(target, row..row + 1);
            Rect::new(cells.x, cells.centre().y, cells.width, 1)
        };
        let strips: Vec<Rect> = block
            .rows
            .clone()
            .map(line)
            .chain([close.pixels(target, close.rows.clone())])
            .collect();
        let Some(pixels) = screen.capture_strips(&strips)? else { return Ok(false) };
        let mut known = Vec::with_capacity(pixels.len());
        for strip in strips {
            for y in strip.y..strip.bottom() {
                known.extend_from_slice(self.picture.run(strip.x, y, strip.width));
            }
        }
        Ok(known == pixels && block.cells().all(|cell| self.is_read[cell]))
    }

    fn refresh(&mut self, screen: &mut dyn Screen, target: &Target, block: &Block) -> Result<bool> {
        let mut changed = false;
        let index = |column: usize, row: usize| row * block.board_width + column;
        let span = |rows| block.pixels(target, rows);
        // At a fractional pitch the outer cells take in a part of the next pixel, as they did when
        // the board was found.
        let frame = screen.capture(span(block.rows.clone()).grown(1))?;
        for row in block.rows.clone() {
            let row_is_same = frame.same_in(&self.picture, span(row..row + 1));
            for cell in block.columns.clone().map(|column| index(column, row)) {
                if self.is_read[cell]
                    && (row_is_same || frame.same_in(&self.picture, target.grid.cell(cell)))
                {
                    continue;
                }
                let seen = match target.classifier.read_cell(&frame, &target.grid, cell) {
                    Cell::Unreadable if self.riddles.contains(&cell) => Cell::Question,
                    seen => seen,
                };
                changed |= seen != self.board.at(cell);
                self.board.set(cell, seen);
                self.is_read[cell] = true;
                self.picture.paste(&frame.cropped(target.grid.cell(cell)));
            }
        }
        Ok(changed)
    }
}
