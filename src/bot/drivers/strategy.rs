//! Moves that the user's own code chooses.

use super::{Choice, Driver, SolverDriver};
use crate::board::{Board, Cell};
use crate::bot::Chooser;
use crate::bot::analysis::Analysis;
use crate::bot::session::GameSession;
use crate::error::{Error, Result};
use crate::solver::{Action, Move};

/// Chooses the bot's moves. A closure from a board to moves is a strategy too.
///
/// The bot checks each move as it checks its own, and leaves out those that the board has made
/// pointless. A click that the solver cannot prove safe counts as a guess, and is the last before
/// the strategy is asked again. Once every safe cell is open, the bot finishes the game itself.
pub trait Strategy {
    /// The moves to make on `board`, in order. Its total of mines is set where that is known.
    ///
    /// # Errors
    /// Any error ends the play.
    fn moves(&mut self, board: &Board) -> Result<Vec<Move>>;
}

impl<F: FnMut(&Board) -> Result<Vec<Move>>> Strategy for F {
    fn moves(&mut self, board: &Board) -> Result<Vec<Move>> {
        self(board)
    }
}

pub(in crate::bot) struct StrategyDriver<'a>(pub &'a mut dyn Strategy);

/// The clicks that carry `wanted` out on `board`. Cells in `safe` are proven safe.
fn clicks_for(wanted: Move, board: &Board, safe: &[usize], can_chord: bool) -> Vec<Move> {
    let (size, cell) = (board.size(), wanted.index(board));
    let at = |action, cell| Move::new(action, size.position(cell));
    let open = |cell| at(if safe.contains(&cell) { Action::Open } else { Action::Guess }, cell);
    match (wanted.action, board.at(cell)) {
        (Action::Open | Action::Guess, Cell::Covered) => vec![open(cell)],
        (Action::Flag, Cell::Covered) => vec![wanted],
        (Action::Open | Action::Guess | Action::Unmark, Cell::Flag | Cell::Question)
        | (Action::Flag, Cell::Question) => vec![at(Action::Unmark, cell)],
        (Action::Chord, Cell::Open(number)) => {
            let around = |tile| size.neighbours(cell).filter(move |&other| board.at(other) == tile);
            if around(Cell::Flag).count() != usize::from(number)
                || around(Cell::Covered).next().is_none()
            {
                Vec::new()
            } else if can_chord && around(Cell::Covered).all(|other| safe.contains(&other)) {
                vec![wanted]
            } else {
                around(Cell::Covered).map(open).collect()
            }
        }
        _ => Vec::new(),
    }
}

impl Driver for StrategyDriver<'_> {
    fn choose(
        &mut self,
        session: &mut GameSession,
        analysis: &Analysis,
        is_live: bool,
    ) -> Result<Choice> {
        if analysis.is_cleared() {
            return SolverDriver.choose(session, analysis, is_live);
        }
        let (mut board, safe) = (analysis.board.clone(), analysis.proven_safe());
        let wanted = self.0.moves(&board)?;
        if let Some(outside) = wanted.iter().find(|next| board.get(next.cell).is_none()) {
            let (cell, size) = (outside.cell, board.size());
            return Err(Error::bad_input(format!(
                "the strategy named the cell at {cell}, which is off this {size} board"
            ))
            .with_help("cells are [column, row], counted from 0"));
        }
        let (behaviour, mut moves) = (session.behaviour(), Vec::<Move>::new());
        for &next in &wanted {
            for click in clicks_for(next, &board, &safe, behaviour.chord().is_some()) {
                let cell = click.index(&board);
                let is_possible = !session.tracker.unknown_digits().contains(&cell)
                    && (behaviour.has_marks() || !click.is_right_click());
                if is_possible && moves.iter().all(|earlier| earlier.cell != click.cell) {
                    moves.push(click);
                    if click.action == Action::Flag {
                        board.set(cell, Cell::Flag);
                    }
                }
            }
        }
        // A guess is sent by itself, so that a loss has only one possible cause.
        moves.truncate(
            moves
                .iter()
                .position(|next| next.action == Action::Guess)
                .map_or(usize::MAX, |at| at.max(1)),
        );
        if moves.is_empty() {
            return Err(Error::bad_input(
                "the strategy named no move that can be made, although the game goes on",
            ));
        }
        Ok(Choice { moves, chooser: Chooser::Strategy })
    }
}
