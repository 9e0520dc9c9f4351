//! What a game's counters show: its lives, and with the flags on the board its total of mines.

mod any_skin;
mod candidates;
mod displays;
mod led;
mod numbers;

use itertools::Itertools;

pub(crate) use any_skin::total_in;
pub(crate) use candidates::{CounterCandidate, counters_showing};

use super::text::{TextLine, read_lines};
use crate::board::{Board, Cell};
use crate::frame::{Colour, Frame, Grid, Rect};
use crate::profile::{Corner, Counter, Display, Token};
use numbers::{Number, Value, numbers};

/// The levels of the Windows game, of its older versions and of Google's: sides, and mines.
const USUAL_BOARDS: [(usize, usize, usize); 8] = [
    (8, 8, 10),
    (9, 9, 10),
    (10, 10, 10),
    (16, 16, 40),
    (16, 30, 99),
    (8, 10, 10),
    (14, 18, 40),
    (20, 24, 99),
];

/// The number that `lines` label as a game's lives.
pub(crate) fn lives_in(lines: &[TextLine], means_lives: impl Fn(&str) -> bool) -> Option<usize> {
    numbers(lines).into_iter().find_map(|Number { value, label, .. }| {
        // With other words, the lives are hearts and the number is that of the next counter.
        let words = label.split(|sign: char| !sign.is_ascii_lowercase());
        let words = words.filter(|word| word.len() > 2 && !["left", "remaining"].contains(word));
        match value {
            _ if !words.exactly_one().is_ok_and(&means_lives) => None,
            Value::Whole(lives) => lives.try_into().ok(),
            Value::Ratio(lives, _) => Some(lives),
            Value::Time | Value::Unread => None,
        }
    })
}

/// Whether boards of this size usually have `total` mines.
fn is_usual(board: &Board, total: usize) -> bool {
    let (width, height) = (board.width(), board.height());
    USUAL_BOARDS.contains(&(width.min(height), width.max(height), total))
}

fn flags_on(board: &Board) -> usize {
    board.count(|cell| matches!(cell, Cell::Flag | Cell::WrongFlag))
}

/// The lines of text and the displays in `area`, apart from what stands on `board`.
fn lines_beside(frame: &Frame, board: Rect, area: Rect) -> Vec<TextLine> {
    let Some(area) = area.intersection(frame.area()) else { return Vec::new() };
    let mut around = frame.cropped(area);
    around.fill(board, Colour::BLACK);
    displays::with_displays(&around, read_lines(&around, area))
}

/// The numbers in `area`, which lies off the board.
fn numbers_in(frame: &Frame, area: Rect) -> Vec<Number> {
    numbers(&lines_beside(frame, Rect::default(), area))
}

/// The lines of text within `reach` pixels around `board`. Where a line about mines runs on beyond
/// that, it is followed for as far again, since a counter that is cut off gives a wrong number.
fn lines_around(frame: &Frame, board: Rect, reach: i32) -> Vec<TextLine> {
    let area = board.grown(reach);
    let lines = lines_beside(frame, board, area);
    let runs_on = |line: &&TextLine| {
        let room = (line.bounds.x - area.x).min(area.right() - line.bounds.right());
        room < 2 * line.bounds.height && line.speaks_of_mines()
    };
    let beyond = |line: &TextLine| {
        let x = line.bounds.centre().x;
        let x = if x < board.centre().x { area.x - reach } else { area.right() + reach - 1 };
        Rect { x, width: 1, ..line.bounds }
    };
    let wider = lines.iter().filter(runs_on).map(beyond).fold(area, Rect::union);
    if wider.intersection(frame.area()) == area.intersection(frame.area()) {
        return lines;
    }
    lines_beside(frame, board, wider)
}

/// The text that is near enough to `grid` to be of its game.
pub(crate) fn text_around(frame: &Frame, grid: &Grid) -> Vec<TextLine> {
    lines_around(frame, grid.bounds(), (grid.pitch() as i32 * 6).clamp(160, 320))
}

/// The total of mines by the counter of any skin. `None` if there is any doubt.
pub(crate) fn find_total(frame: &Frame, grid: &Grid, board: &Board) -> Option<usize> {
    total_in(&text_around(frame, grid), board)
}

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

/// The total, if `number` has the form of `pattern` and agrees with the board's `flags`.
fn total_by(pattern: &[Token], number: &Number, flags: usize) -> Option<usize> {
    let counts = pattern.iter().filter(|token| !matches!(token, Token::Other | Token::Slash));
    let shown = match number.value {
        Value::Ratio(first, second) if pattern.contains(&Token::Slash) => {
            vec![first as isize, second as isize]
        }
        // Nothing on the board vouches for a lone number, so its label must have the right length.
        Value::Whole(shown) if !pattern.contains(&Token::Slash) => {
            let letters = pattern.iter().filter(|&&token| token == Token::Other).count();
            (number.label.chars().filter(|&sign| sign != ' ').count().abs_diff(letters) <= 1)
                .then(|| vec![shown])?
        }
        _ => return None,
    };
    let totals = counts.zip(shown).filter_map(|(token, shown)| match token {
        Token::Flags => (shown != flags as isize).then_some(None),
        Token::Left => Some(flags.checked_add_signed(shown)),
        _ => Some(shown.try_into().ok()),
    });
    totals.collect::<Option<Vec<_>>>()?.into_iter().all_equal_value().ok()
}

/// The total of mines by the counter that a profile describes. `None` if there is any doubt.
pub(crate) fn read_total(
    frame: &Frame,
    counter: &Counter,
    grid: &Grid,
    board: &Board,
) -> Option<usize> {
    let (flags, area) = (flags_on(board), counter_area(counter, grid).intersection(frame.area())?);
    let total = match &counter.display {
        Display::Led { colour, digits } => {
            flags.checked_add_signed(led::read(frame, area, *colour, *digits)?)?
        }
        Display::Text(pattern) => numbers_in(frame, area)
            .iter()
            .filter_map(|number| total_by(pattern, number, flags))
            .all_equal_value()
            .ok()?,
    };
    // An unreadable cell may hold a flag, and would then make the total an unusual one.
    let knows_flags = !board.cells().contains(&Cell::Unreadable) || is_usual(board, total);
    // Zero is what the last game left on a counter that has not been painted yet.
    (knows_flags && (1..board.size().area()).contains(&total)).then_some(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_that_reaches_beyond_the_surroundings_of_its_board_is_read_whole() {
        let mut frame = Frame::filled(Rect::new(0, 0, 500, 200), Colour(0x00DD_DDDD));
        crate::testing::write_in(
            &mut frame,
            Rect::new(200, 60, 120, 24),
            "Mines left: 125",
            Colour::BLACK,
        );
        let lines = lines_around(&frame, Rect::new(20, 20, 140, 140), 145);
        assert_eq!(lines.iter().map(|line| &line.text).collect_vec(), ["mines left: 125"]);
    }
}
