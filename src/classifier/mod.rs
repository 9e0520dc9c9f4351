//! One cell's pixels to a tile, or "unreadable".

mod signature;

pub(crate) use signature::{has_anchor, tile_by_signature};

use crate::board::{Board, Cell};
use crate::frame::{Frame, Grid};
use crate::profile::{Skin, Tile};

/// The cell at `index` of `grid`.
pub(crate) fn read_cell(frame: &Frame, skin: &Skin, grid: &Grid, index: usize) -> Cell {
    let rect = grid.cell(index);
    let scale = rect.width / skin.cell;
    tile_by_signature(frame, skin, rect.corner(), scale).map_or(Cell::Unreadable, Tile::cell)
}

/// Every cell of `grid`. The total of mines is left unknown.
pub(crate) fn read_board(frame: &Frame, skin: &Skin, grid: &Grid) -> Board {
    let cells = (0..grid.size().area()).map(|index| read_cell(frame, skin, grid, index));
    Board::from_cells(grid.size(), cells.collect(), None)
}
