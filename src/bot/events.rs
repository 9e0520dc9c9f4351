//! What the bot tells its observer.

use serde::{Deserialize, Serialize};

use super::{Move, Style, Target};
use crate::board::{Board, Size};
use crate::error::Result;
use crate::frame::Frame;
use crate::learning::Sample;
use crate::solver::{Patterns, SolveOptions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Won,
    Lost,
    Stuck,
    Stopped,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Report {
    pub outcome: Outcome,
    pub size: Size,
    /// From the first click to the last.
    pub seconds: f64,
    pub clicks: usize,
    /// Cells opened without proof. A first click that the game protects is not one.
    pub guesses: usize,
    pub lost_on_guess: bool,
}

/// A board that the bot believes, and the moves that it plans. There are none on a finished board.
pub(crate) struct Decision<'a> {
    pub target: &'a Target<'a>,
    /// The game's own area, for an observer that wants it.
    pub picture: Option<&'a Frame>,
    /// With the total that the solver was given.
    pub board: &'a Board,
    pub options: &'a SolveOptions,
    pub patterns: &'a Patterns,
    pub style: Style,
    pub moves: &'a [Move],
}

pub(crate) enum Event<'a> {
    /// The board was found, or found again somewhere else.
    Found(&'a Target<'a>),
    /// Something that the user should know.
    Note(&'a str),
    /// Tiles that the target's profile lacks, or has in other looks.
    Learned(&'a Target<'a>, &'a [Sample]),
    Decided(&'a Decision<'a>),
    GameOver(&'a Report),
}

pub(crate) trait Observer {
    /// An error ends the play.
    fn observe(&mut self, event: &Event) -> Result<()>;

    fn wants_pictures(&self) -> bool {
        false
    }

    /// Asks the user to open a cell. Returns false if nobody is there to ask.
    fn ask_for_a_move(&mut self, _suggestion: Move) -> bool {
        false
    }
}
