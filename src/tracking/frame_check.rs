//! Whether a frame can be believed. A held cell looks like an opened empty one, and a repaint
//! can be caught half done.

use crate::board::{Board, Cell};
use crate::calibration::HELD_CELLS;
use crate::solver::{Action, Move};

/// How the board in a frame relates to the last one that was believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FrameCheck {
    /// It follows from what was believed before.
    Sound,
    /// It may show a held cell. If it stays as it is for a while, it does not.
    Doubtful,
    /// It shows a held cell or half an opening.
    Unfinished,
    /// Cells cannot be read, or it is another board.
    Obscured,
    /// It shows a mine.
    Lost,
}

/// Whether a cell that was `before` can now be `after` in the same game.
pub(crate) fn can_become(before: Cell, after: Cell) -> bool {
    after != Cell::Unreadable && (before == after || before.is_closed())
}

/// Whether the cells that can be read agree with `believed`. A message may hide the others.
pub(crate) fn is_same_game(believed: &Board, seen: &Board) -> bool {
    let mut pairs = believed.cells().iter().zip(seen.cells());
    pairs.all(|(&before, &after)| after == Cell::Unreadable || can_become(before, after))
}

/// `guessed` is a cell that was just opened without proof.
pub(crate) fn assess(believed: &Board, seen: &Board, guessed: Option<usize>) -> FrameCheck {
    let pairs = || believed.cells().iter().copied().zip(seen.cells().iter().copied());
    if guessed.is_some_and(|cell| seen.at(cell) == Cell::MineHit)
        || (seen.is_lost() && is_same_game(believed, seen))
    {
        return FrameCheck::Lost;
    }
    if !pairs().all(|(before, after)| can_become(before, after)) {
        return FrameCheck::Obscured;
    }
    let mut check = FrameCheck::Sound;
    for cell in
        seen.indices(|cell| cell == Cell::Open(0)).filter(|&cell| believed.at(cell).is_closed())
    {
        let mut around = seen.size().neighbours(cell);
        let was_never_marked =
            |other| (believed.at(other), seen.at(other)) == (Cell::Covered, Cell::Covered);
        if around.clone().any(was_never_marked) {
            return FrameCheck::Unfinished;
        }
        // An opening stops at marks. And a guess that opened nothing else may be a held mine.
        let opened_alone =
            guessed == Some(cell) && around.clone().all(|other| believed.at(other).is_open());
        if opened_alone || around.any(|neighbour| seen.at(neighbour).is_closed()) {
            check = FrameCheck::Doubtful;
        }
    }
    check
}

/// `seen` with question marks for the cells that a person may be holding down or pointing at, for
/// as long as they like. Those look empty, and are a small patch that has not opened all around it.
/// With `even_alone`, so is any single empty cell.
pub(crate) fn without_held_cells(seen: &Board, even_alone: bool) -> Board {
    let (size, mut board) = (seen.size(), seen.clone());
    for patch in size.patches(seen.indices(|cell| cell == Cell::Open(0))) {
        let mut around = patch.iter().flat_map(|&cell| size.neighbours(cell));
        let is_held = patch.len() <= HELD_CELLS && around.any(|other| seen.at(other).is_closed());
        if is_held || (even_alone && patch.len() == 1) {
            for cell in patch {
                board.set(cell, Cell::Question);
            }
        }
    }
    board
}

/// The cells of `sent` that `seen` may show between the press and the release of their click. They
/// look empty, and have not opened their neighbours.
pub(super) fn pressed_cells(believed: &Board, seen: &Board, sent: &[Move]) -> Vec<usize> {
    let is_pressed = |&cell: &usize| {
        (believed.at(cell), seen.at(cell)) == (Cell::Covered, Cell::Open(0))
            && seen.size().neighbours(cell).any(|other| seen.at(other).is_closed())
    };
    sent.iter().map(|made| made.index(seen)).filter(is_pressed).collect()
}

/// Whether the last of `sent` may still be held down: it shows nothing that a held cell would not.
/// That misleads only about a win, which the game has then not counted yet.
pub(crate) fn may_be_held(believed: &Board, seen: &Board, sent: &[Move]) -> bool {
    let Some(last) = sent.last() else { return false };
    let cell = last.index(seen);
    let mut pressed =
        seen.size().neighbours(cell).filter(|_| last.action == Action::Chord).chain([cell]);
    let is_new = |cell: usize| believed.at(cell) != seen.at(cell);
    pressed.all(|cell| !is_new(cell) || !matches!(seen.at(cell), Cell::Open(1..)))
        && !game_flagged_the_rest(believed, seen, sent)
}

/// Whether every closed cell has a flag, and some of those nobody placed. Many games show a win so.
pub(super) fn game_flagged_the_rest(believed: &Board, seen: &Board, sent: &[Move]) -> bool {
    let is_unasked = |flag| {
        believed.at(flag) == Cell::Covered && sent.iter().all(|made| made.index(seen) != flag)
    };
    seen.indices(Cell::is_closed).all(|cell| seen.at(cell) == Cell::Flag)
        && seen.indices(Cell::is_closed).any(is_unasked)
        && is_same_game(believed, seen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    fn check(believed: &str, seen: &str, guessed: Option<usize>) -> FrameCheck {
        assess(&believed.parse().unwrap(), &seen.parse().unwrap(), guessed)
    }

    #[test]
    fn a_pressed_cell_is_not_taken_for_an_opened_one() {
        assert_eq!(check("1###", "1#.#", None), FrameCheck::Unfinished);
        assert_eq!(check("1F#F", "1F.F", None), FrameCheck::Doubtful);
        assert_eq!(check("#1#1#", "#1.1#", Some(2)), FrameCheck::Doubtful);
        assert_eq!(check("#1#1#", "#1.1#", None), FrameCheck::Sound);
    }

    #[test]
    fn only_a_clicked_cell_that_has_opened_nothing_is_taken_for_a_pressed_one() {
        let pressed = |seen: &str, columns: &[usize]| {
            let open = |&column: &usize| Move::new(Action::Open, Position::new(column, 0));
            let sent: Vec<Move> = columns.iter().map(open).collect();
            pressed_cells(&"#1#####".parse().unwrap(), &seen.parse().unwrap(), &sent)
        };
        assert_eq!(pressed("#11#.##", &[2, 4]), [4]);
        assert_eq!(pressed("#11#.##", &[2]), [0; 0]);
        assert_eq!(pressed("#1#1.1#", &[4]), [0; 0]);
    }

    #[test]
    fn a_small_unfinished_opening_is_taken_for_held_cells() {
        let cleaned =
            |seen: &str, even_alone| without_held_cells(&seen.parse().unwrap(), even_alone).rows();
        assert_eq!(cleaned("..1#...#1.1", false), ["..1#???#1.1"]);
        assert_eq!(cleaned("..1#1.1", true), ["..1#1?1"]);
        assert_eq!(cleaned("..........F", true), ["..........F"]);
    }

    #[test]
    fn flags_that_nobody_placed_show_a_win_beside_a_message() {
        let sent = [Move { action: Action::Open, cell: Position::new(3, 0) }];
        let is_won = |seen: &str| {
            game_flagged_the_rest(&"#1##".parse().unwrap(), &seen.parse().unwrap(), &sent)
        };
        assert_eq!(["F1~~", "#1~~", "F2~~", "F~#~"].map(is_won), [true, false, false, false]);
    }

    #[test]
    fn an_opening_is_believed_once_its_border_is_drawn() {
        assert_eq!(check("####", "..##", None), FrameCheck::Unfinished);
        assert_eq!(check("####", "..1#", Some(0)), FrameCheck::Sound);
    }

    #[test]
    fn numbers_that_change_or_vanish_are_another_board() {
        assert_eq!(check("1##", "2##", None), FrameCheck::Obscured);
        assert_eq!(check("1##", "###", None), FrameCheck::Obscured);
        assert_eq!(check("1##", "1#~", None), FrameCheck::Obscured);
        assert_eq!(check("1##", "2!#", None), FrameCheck::Obscured);
        assert_eq!(check("1##", "2!#", Some(1)), FrameCheck::Lost);
        assert_eq!(check("1##", "~!#", None), FrameCheck::Lost);
    }
}
