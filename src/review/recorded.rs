//! Turns the steps of a recording into single clicks.
//!
//! A step has one board and a whole batch of planned moves. The boards within the batch are worked
//! out from the next step's board, which also shows which of the moves were really made.

use itertools::Itertools;

use super::judge::index_on;
use super::lost_board::{before_loss, is_laid_open};
use super::{PlayedGame, Turn, UnseenMove};
use crate::board::{Board, Cell, State};
use crate::error::{Error, Result};
use crate::recording::{RecordedGame, Recording};
use crate::solver::{Action, Move};

/// Copies `cell` from `later` if it is opened there, and so too the opening that it starts.
pub(super) fn uncover(board: &mut Board, later: &Board, cell: usize) {
    let mut waiting = vec![cell];
    while let Some(cell) = waiting.pop() {
        let is_shown = later.at(cell).is_open() || later.at(cell) == Cell::MineHit;
        if is_shown && matches!(board.at(cell), Cell::Covered | Cell::Question) {
            board.set(cell, later.at(cell));
            if later.at(cell) == Cell::Open(0) {
                waiting.extend(board.size().neighbours(cell));
            }
        }
    }
}

/// Makes a move on `board` as far as `later` bears it out. Returns whether it was made.
fn make(board: &mut Board, later: &Board, action: Action, cell: usize) -> bool {
    let before = board.clone();
    match (action, later.at(cell)) {
        // Some games show the mine that was hit like all the others.
        (Action::Open | Action::Guess, Cell::Mine) => board.set(cell, Cell::MineHit),
        (Action::Open | Action::Guess, _) => uncover(board, later, cell),
        (Action::Chord, _) => {
            board.size().neighbours(cell).for_each(|next| uncover(board, later, next));
        }
        (Action::Flag, Cell::Flag | Cell::WrongFlag | Cell::Mine) => board.set(cell, Cell::Flag),
        (Action::Unmark, shown @ (Cell::Covered | Cell::Question)) => board.set(cell, shown),
        (Action::Unmark, Cell::Open(_)) if board.at(cell).is_closed() => {
            board.set(cell, Cell::Covered);
        }
        (Action::Flag | Action::Unmark, _) => {}
    }
    *board != before
}

/// Whether `later` shows a click that is missing from `board`. An opening may have gone on by itself.
fn shows_unseen_move(board: &Board, later: &Board) -> bool {
    // Some games open every cell at a loss.
    if later.is_lost() {
        return !board.is_lost();
    }
    let mut board = board.clone();
    let empty: Vec<usize> = board.indices(|cell| cell == Cell::Open(0)).collect();
    for cell in empty.into_iter().flat_map(|cell| later.size().neighbours(cell)) {
        uncover(&mut board, later, cell);
    }
    later.indices(Cell::is_open).any(|cell| board.at(cell).is_closed())
}

/// The click that lost the game, where `lost` marks it. It was the last, so it can be judged even
/// if the moves just before it were not seen.
fn last_click(lost: &Board) -> Option<Turn> {
    let hit = lost.indices(|cell| cell == Cell::MineHit).exactly_one().ok()?;
    let cell = lost.size().position(hit);
    (!is_laid_open(lost) && !lost.cells().contains(&Cell::Unreadable)).then(|| Turn {
        before: before_loss(lost),
        action: Action::Open,
        cell,
    })
}

/// The single clicks of a game that is known by its steps.
pub(crate) fn played(game: &RecordedGame) -> Result<PlayedGame> {
    let (mut turns, mut unseen_moves) = (Vec::new(), Vec::new());
    for (nth, (seen, moves)) in game.steps.iter().enumerate() {
        let later = game.steps.get(nth + 1).map(|(later, _)| later);
        if later.is_some_and(|later| later.size() != seen.size()) {
            return Err(Error::bad_input("the board changes its size"));
        }
        let mut board = seen.clone();
        for &Move { action, cell } in *moves {
            let index = index_on(seen, cell)?;
            let before = board.clone();
            let is_made = if let Some(later) = later {
                make(&mut board, later, action, index)
            } else {
                // With no picture after the last moves, only a result shows that they were made.
                if action == Action::Flag {
                    board.set(index, Cell::Flag);
                }
                game.result != State::Playing
            };
            if is_made && !before.is_lost() {
                turns.push(Turn { before, action, cell });
            }
        }
        // A message may have hidden the board at the click that lost.
        let is_loss_hidden = game.result == State::Lost && !board.is_lost() && moves.is_empty();
        if later.map_or(is_loss_hidden, |later| shows_unseen_move(&board, later)) {
            unseen_moves.push(UnseenMove { before: board, turns_before: turns.len() });
            turns.extend(later.filter(|_| game.is_watched).and_then(last_click));
        }
    }
    let (end, _) = game.steps.last().ok_or_else(|| Error::bad_input("the game has no step"))?;
    let watched = PlayedGame::watched(turns, end.clone(), game.result);
    let clicks = game.clicks.unwrap_or(watched.clicks + unseen_moves.len());
    Ok(PlayedGame { seconds: game.seconds, clicks, unseen_moves, ..watched })
}

/// The games of `recording`, in order.
pub(crate) fn recorded_games(recording: &Recording) -> Result<Vec<PlayedGame>> {
    let games = recording.games();
    let numbered = (1..).zip(&games);
    numbered
        .map(|(nth, game)| played(game).map_err(|error| error.at(format_args!("game {nth}"))))
        .collect()
}
