//! The total of mines, from the game's counter and the flags on the board.

mod glyphs;
mod led;
mod text;

use crate::board::{Board, Cell};
use crate::frame::{Frame, Grid, Rect};
use crate::profile::{Corner, Counter, Display};

/// Where the counter is searched for.
pub(crate) fn counter_area(counter: &Counter, grid: &Grid) -> Rect {
    let bounds = grid.bounds();
    let (x, y) = match counter.corner {
        Corner::TopLeft => (bounds.x, bounds.y),
        Corner::TopRight => (bounds.right(), bounds.y),
        Corner::BottomLeft => (bounds.x, bounds.bottom()),
        Corner::BottomRight => (bounds.right(), bounds.bottom()),
    };
    let [left, top, right, bottom] =
        counter.area.map(|cells| (cells * grid.pitch()).round() as i32);
    Rect::between(x + left, y + top, x + right, y + bottom)
}

/// `None` if there is any doubt.
pub(crate) fn read_total(
    frame: &Frame,
    counter: &Counter,
    grid: &Grid,
    board: &Board,
) -> Option<usize> {
    // An unreadable cell may hold a flag.
    if board.cells().contains(&Cell::Unreadable) {
        return None;
    }
    let flags = board.count(|cell| matches!(cell, Cell::Flag | Cell::WrongFlag));
    let area = counter_area(counter, grid).intersection(frame.area())?;
    let total = match &counter.display {
        Display::Led { colour, digits } => {
            flags.checked_add_signed(led::read(frame, area, *colour, *digits)?)?
        }
        Display::Text(pattern) => text::read_total(frame, area, pattern, flags)?,
    };
    // Zero is what the last game left on a counter that has not been painted yet.
    (1..board.size().area()).contains(&total).then_some(total)
}
