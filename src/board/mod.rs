//! Cells, positions, neighbours and the text forms of a board.

mod cell;
mod size;
mod text;

use serde::{Deserialize, Serialize};

pub use cell::Cell;
pub use size::Position;
pub(crate) use size::{Setup, Size};

/// What a player sees: a rectangle of cells, and the total of mines where it is known.
///
/// A board parses from and displays as the text form, one line a row:
///
/// ```
/// use minesight::{Board, Cell, Position};
///
/// let board: Board = "3x2/1\n.1#\n.1#".parse()?;
/// assert_eq!(board.get(Position::new(1, 0)), Some(Cell::Open(1)));
/// assert_eq!(board.mines(), Some(1));
/// # Ok::<(), minesight::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    cells: Vec<Cell>,
    mines: Option<usize>,
}

/// How far a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// Not begun, or not finished.
    Playing,
    /// Every safe cell is open.
    Won,
    /// A mine was opened.
    Lost,
}

/// What a game promises about the first click.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rule {
    /// The clicked cell holds no mine.
    #[default]
    Classic,
    /// Neither the clicked cell nor its neighbours hold a mine.
    Modern,
}

impl Board {
    pub(crate) fn covered(size: Size, mines: Option<usize>) -> Self {
        Self::from_cells(size, vec![Cell::Covered; size.area()], mines)
    }

    pub(crate) fn from_cells(size: Size, cells: Vec<Cell>, mines: Option<usize>) -> Self {
        debug_assert_eq!(cells.len(), size.area());
        Self { size, cells, mines }
    }

    /// The number of columns.
    #[must_use]
    pub fn width(&self) -> usize {
        self.size.width
    }

    /// The number of rows.
    #[must_use]
    pub fn height(&self) -> usize {
        self.size.height
    }

    /// The total of mines, flagged or not, where it is known.
    #[must_use]
    pub fn mines(&self) -> Option<usize> {
        self.mines
    }

    /// Sets or forgets the total of mines.
    pub fn set_mines(&mut self, mines: Option<usize>) {
        self.mines = mines;
    }

    /// The cell at `position`, or `None` outside the board.
    #[must_use]
    pub fn get(&self, position: Position) -> Option<Cell> {
        self.size.index(position).map(|index| self.cells[index])
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// Row by row. A cell's place in this slice is its index everywhere in the crate.
    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub(crate) fn at(&self, index: usize) -> Cell {
        self.cells[index]
    }

    pub(crate) fn set(&mut self, index: usize, cell: Cell) {
        self.cells[index] = cell;
    }

    pub(crate) fn indices(&self, wanted: impl Fn(Cell) -> bool) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&index| wanted(self.cells[index]))
    }

    pub(crate) fn count(&self, wanted: impl Fn(Cell) -> bool) -> usize {
        self.indices(wanted).count()
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.cells.iter().any(|cell| cell.shows_loss())
    }

    /// Whether the board is what a game shows that has opened a region by itself. Every number
    /// then borders an empty cell, which is not so on a board that is half old and half new.
    pub(crate) fn is_one_opening(&self) -> bool {
        let around = |cell| self.size.neighbours(cell).map(|other| self.at(other));
        let is_of_opening = |cell: usize| match self.at(cell) {
            Cell::Covered => true,
            Cell::Open(0) => around(cell).all(Cell::is_open),
            Cell::Open(_) => around(cell).any(|other| other == Cell::Open(0)),
            _ => false,
        };
        !self.is_unopened() && (0..self.size.area()).all(is_of_opening)
    }

    pub(crate) fn is_all_covered(&self) -> bool {
        self.cells.iter().all(|&cell| cell == Cell::Covered)
    }

    /// Whether nothing has been opened yet. Marks may have been placed.
    pub(crate) fn is_unopened(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_closed())
    }
}
