//! The boards of one watched game, and the clicks between them.

use std::time::Duration;

use super::ending::End;
use crate::board::{Board, Cell, State};
use crate::bot::Outcome;
use crate::error::Result;
use crate::recording::{RecordedGame, RecordingWriter, WatchedPicture};
use crate::review::{PlayedGame, clicks_between, played};
use crate::solver::Move;

/// A board as it appeared.
pub(super) struct SeenBoard {
    pub board: Board,
    pub at: Duration,
    /// The cell on which the pointer rested meanwhile.
    pub pointed: Option<usize>,
    /// It is taken only for a recording.
    pub picture: Option<WatchedPicture>,
}

/// The steps of a game, in the form that a recording has them, so that the review in the window
/// and that of the recording cannot differ. A step is recorded once the next shows its clicks.
#[derive(Default)]
pub(super) struct History {
    steps: Vec<(Board, Vec<Move>)>,
    /// That of the last step.
    picture: Option<WatchedPicture>,
    /// When the first cell was opened, if that was seen.
    began_at: Option<Duration>,
    /// The game's number in the recording, once it has one.
    number: Option<usize>,
}

impl History {
    pub(super) fn last(&self) -> Option<&Board> {
        self.steps.last().map(|(board, _)| board)
    }

    pub(super) fn has_moves(&self) -> bool {
        self.steps.len() > 1
    }

    /// A copy that is not recorded.
    pub(super) fn unrecorded(&self) -> Self {
        Self { steps: self.steps.clone(), began_at: self.began_at, ..Self::default() }
    }

    /// The moves that the bot means to make on the last board.
    pub(super) fn plan(&mut self, moves: &[Move]) {
        self.steps.last_mut().into_iter().for_each(|(_, planned)| *planned = moves.to_vec());
    }

    /// Adds the next board. One that does not follow from the last begins another game.
    pub(super) fn add(
        &mut self,
        next: SeenBoard,
        recording: &mut Option<RecordingWriter>,
    ) -> Result<()> {
        let SeenBoard { board, at, pointed, picture } = next;
        let follows = |last: &Board| {
            last.size() == board.size()
                && (board.is_lost()
                    || last.indices(Cell::is_open).all(|c| last.at(c) == board.at(c)))
        };
        if !self.last().is_none_or(follows) {
            self.leave(recording)?;
        }
        if let Some((last, moves)) = self.steps.last_mut() {
            if last.cells() == board.cells() {
                // Whatever the bot had planned here, it has not done.
                (*last, *moves) = (board, Vec::new());
                return Ok(());
            }
            if moves.is_empty() {
                *moves = clicks_between(last, &board, pointed);
            }
            if last.is_unopened() && !board.is_unopened() {
                self.began_at = Some(at);
            }
            self.record_last(State::Playing, recording)?;
        }
        self.steps.push((board, Vec::new()));
        self.picture = picture;
        Ok(())
    }

    fn record_last(&mut self, state: State, recording: &mut Option<RecordingWriter>) -> Result<()> {
        let (Some(writer), Some(picture), Some((board, moves))) =
            (recording, self.picture.take(), self.steps.last())
        else {
            return Ok(());
        };
        // The user may have played in another window meanwhile.
        if self.number != Some(writer.game()) {
            writer.leave_game()?;
            self.number = Some(writer.game());
        }
        writer.write_watched(&picture, board, state, moves)
    }

    /// Gives the game up as unfinished. A board on which nothing happened is not recorded.
    pub(super) fn leave(&mut self, recording: &mut Option<RecordingWriter>) -> Result<()> {
        if self.has_moves() {
            self.record_last(State::Playing, recording)?;
            recording.as_mut().map_or(Ok(()), RecordingWriter::leave_game)?;
        }
        *self = Self::default();
        Ok(())
    }

    /// Ends the game, which had `total` mines and was over `at` that time.
    pub(super) fn finish(
        mut self,
        End { result, board, pointed, .. }: End,
        (at, picture): (Duration, Option<WatchedPicture>),
        total: Option<usize>,
        recording: &mut Option<RecordingWriter>,
    ) -> Result<Result<PlayedGame>> {
        if self.last().is_none_or(|last| last.cells() != board.cells()) {
            self.add(SeenBoard { board, at, pointed, picture }, recording)?;
        }
        self.steps.iter_mut().for_each(|(board, _)| board.set_mines(total));
        self.record_last(result, recording)?;
        let seconds = self.began_at.map(|start| at.saturating_sub(start).as_millis() as f64 / 1e3);
        let outcome = if result == State::Won { Outcome::Won } else { Outcome::Lost };
        recording.as_mut().map_or(Ok(()), |writer| writer.end_game(outcome, seconds, None))?;
        let steps =
            self.steps.iter().map(|(board, moves)| (board.clone(), moves.as_slice())).collect();
        Ok(played(&RecordedGame { steps, result, seconds, clicks: None, is_watched: true }))
    }
}
