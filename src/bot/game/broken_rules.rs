//! The errors for a game whose numbers contradict each other.

use super::Game;
use crate::board::{Board, Cell, Position};
use crate::bot::session::GameSession;
use crate::bot::{Certainty, StuckReason, abandoned};
use crate::conventions::WindowKind;
use crate::error::{Error, ErrorKind, Result};
use crate::frame::oriented;
use crate::learning::Appearance;
use crate::profile::Side;
use crate::solver;

/// A click that brings up this many numbers has made an opening, which only a game does.
const OPENING_NUMBERS: usize = 5;

/// Whether `board` would obey the rules if it had another row or column of cells beyond `side`.
fn clashes_only_at(board: &Board, side: Side) -> bool {
    let mut size = board.size();
    let [right, down] = oriented(side.direction(), 1, 0);
    (size.width, size.height) = (size.width + right, size.height + down);
    let shift = if side.is_at_end() { 0 } else { right + down * size.width };
    let mut longer = Board::covered(size, None);
    for (cell, &name) in board.cells().iter().enumerate() {
        let Position { column, row } = board.size().position(cell);
        longer.set(row * size.width + column + shift, name);
    }
    solver::judge(&longer).is_ok()
}

/// The other explanation for a `board` that clashes only where it has no `room` in its window. A window
/// of a fixed size may end just between two cells, and nothing tells that from one that fits its board.
fn doubt_of_window(board: &Board, room: [i32; 4]) -> Option<String> {
    let is_flush = |side: Side| side.is_at_end() && room[side as usize] <= 1;
    let side =
        Side::ALL.into_iter().find(|&side| is_flush(side) && clashes_only_at(board, side))?;
    Some(format!(", unless its window hides cells beyond its {} side", side.name()))
}

impl Game {
    /// Fails if the board cannot be learned because its digits contradict each other.
    pub(super) fn check_glyphs_obey_rules(&mut self, session: &mut GameSession) -> Result<()> {
        let is_game = |board: &Board| {
            session.game.certainty != Certainty::Unproven
                || board.count(|cell| matches!(cell, Cell::Open(1..))) >= OPENING_NUMBERS
        };
        let Some(board) = session.tracker.board_by_glyphs(Appearance::likely_digit).filter(is_game)
        else {
            return Ok(());
        };
        match solver::judge(&board) {
            Err(clash) => {
                session.game.certainty = Certainty::Certain;
                Err(self.numbers_clash(session, clash, &board))
            }
            Ok(_) => Ok(()),
        }
    }

    /// The error for a `board` whose numbers `clash`. That is not the game's fault if it comes only
    /// from the trial flag, or from a side at which the window may have cut the board off.
    pub(super) fn numbers_clash(
        &mut self,
        session: &GameSession,
        clash: Error,
        board: &Board,
    ) -> Error {
        if let Some(error) = self.trial_flag_taken_for_number(board) {
            return error;
        }
        let grid = session.tracker.grid();
        let room = grid.bounds().room_in(session.window_area());
        // Most games fit their own window to the board, so there a side must have been cut.
        let (least_room, help) = match session.game.window_kind {
            WindowKind::Browser => (grid.pitch(), "zoom out until the whole board is in view"),
            _ => (0.0, "enlarge the window until the whole board is in view"),
        };
        let is_at_edge = |side: Side| (room[side as usize] as f32) < least_room;
        if let Some(side) =
            Side::ALL.into_iter().find(|&it| is_at_edge(it) && clashes_only_at(board, it))
        {
            let message =
                format!("by its numbers, the board goes on beyond its {} side", side.name());
            return self.stuck(StuckReason::Unreadable, abandoned(message).with_help(help));
        }
        let cause = solver::with_culprits(clash, board, false).to_string();
        self.rules_broken(session, &(cause + &doubt_of_window(board, room).unwrap_or_default()))
    }

    pub(super) fn rules_broken(&mut self, session: &GameSession, cause: &str) -> Error {
        let help = if session.reporter.wants_pictures() {
            "the last picture of the recording shows it"
        } else {
            "--record DIR keeps the picture that shows it"
        };
        let error =
            Error::new(ErrorKind::Contradiction, format!("the game broke the rules: {cause}"));
        self.stuck(StuckReason::RulesBroken, error.with_help(help))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_doubted_only_where_it_ends_with_the_numbers_that_clash() {
        let board = ".....\n.....\n.111.".parse().unwrap();
        let doubts = [[0; 4], [0, 0, 0, 8]].map(|room| doubt_of_window(&board, room));
        assert!(doubts[0].as_ref().is_some_and(|doubt| doubt.ends_with("its bottom side")));
        assert_eq!(doubts[1], None);
    }

    #[test]
    fn numbers_whose_mine_lies_beyond_one_side_name_that_side() {
        let sides = |board: &str| {
            let board: Board = board.parse().unwrap();
            Side::ALL.into_iter().filter(|&side| clashes_only_at(&board, side)).collect::<Vec<_>>()
        };
        assert_eq!(sides(".....\n.....\n.111."), [Side::Bottom]);
        assert_eq!(sides("...\n1..\n1..\n1..\n..."), [Side::Left]);
        assert_eq!(sides(".....\n..1..\n....."), []);
    }
}
