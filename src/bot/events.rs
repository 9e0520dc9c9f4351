//! What the bot tells its observer.

use serde::{Deserialize, Serialize};

use super::{Move, Target};
use crate::board::Size;
use crate::error::Result;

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

pub(crate) enum Event<'a> {
    /// The board was found, or found again somewhere else.
    Found(&'a Target<'a>),
    /// Something that the user should know.
    Note(&'a str),
    /// The bot is about to make `moves`.
    Decided {
        moves: &'a [Move],
    },
    GameOver(&'a Report),
}

pub(crate) trait Observer {
    /// An error ends the play.
    fn observe(&mut self, event: &Event) -> Result<()>;

    /// Asks the user to open a cell. Returns false if nobody is there to ask.
    fn ask_for_a_move(&mut self, _suggestion: Move) -> bool {
        false
    }
}
