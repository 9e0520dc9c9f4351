//! The games of a recording, without their pictures, for a review.

use super::Recording;
use crate::board::{Board, State};
use crate::bot::{Chooser, Outcome};
use crate::solver::Move;

/// One game of a [`Recording`].
pub(crate) struct RecordedGame<'a> {
    /// Each board that was seen, with the total that the player went by, and the moves planned on it.
    pub steps: Vec<(Board, &'a [Move])>,
    pub result: State,
    pub seconds: Option<f64>,
    pub clicks: Option<usize>,
    /// Whether a person played, and the moves were worked out from the boards.
    pub is_watched: bool,
}

impl Recording {
    pub(crate) fn games(&self) -> Vec<RecordedGame<'_>> {
        let games = self.steps.chunk_by(|a, b| a.game == b.game).map(|steps| {
            let last = &steps[steps.len() - 1];
            let end = self.ends.iter().find(|end| end.game == last.game);
            let is_watched = last.chosen_by == Chooser::User;
            let steps = steps.iter().map(|step| {
                let mut board = step.labels.board.clone();
                // A person has known all along the total that the assistant may learn only at the end.
                let known = if is_watched { last } else { step };
                board.set_mines(known.solved_with.or(known.labels.mines));
                (board, step.moves.as_slice())
            });
            RecordedGame {
                steps: steps.collect(),
                // A kill may have come between the last step and the line for the end.
                result: match end.map(|end| end.result) {
                    Some(Outcome::Won) => State::Won,
                    Some(Outcome::Lost) => State::Lost,
                    _ => last.labels.state,
                },
                seconds: end.and_then(|end| end.seconds),
                clicks: end.and_then(|end| end.clicks),
                is_watched,
            }
        });
        games.collect()
    }
}
