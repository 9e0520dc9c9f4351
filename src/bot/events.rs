//! What the bot tells its observer, and what it may ask of the user.

use serde::{Deserialize, Serialize};

use super::LocatedGame;
use crate::board::{Board, Cell};
use crate::error::Result;
use crate::frame::{Frame, Grid};
use crate::solver::{ClickRules, Move, Patterns, SolveOptions, Style};

/// How the bot's part in a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// Every safe cell was opened.
    Won,
    /// A mine was opened.
    Lost,
    /// The bot could not go on. [`GameReport::reason`] says why.
    Stuck,
    /// The user stopped the bot, or it was asked for only a part of a game.
    Stopped,
}

/// Why a game could not be played to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StuckReason {
    /// Nothing was certain, and the bot was told not to guess.
    NeedsGuess,
    /// Cells could not be read, or the board was hidden.
    Unreadable,
    /// The game did not react to clicks as it should.
    NoEffect,
    /// The game's numbers contradict each other, or a cell that they prove safe held a mine.
    RulesBroken,
    /// The game ended, and nothing showed whether it was won.
    UnclearEnding,
    /// The user's strategy failed.
    Strategy,
    /// Anything else, such as a desktop that went away.
    Other,
}

/// The account of one game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GameReport {
    /// How it ended.
    pub outcome: Outcome,
    /// Why, if it was stuck.
    pub reason: Option<StuckReason>,
    /// The board's width, in cells.
    pub columns: usize,
    /// The board's height, in cells.
    pub rows: usize,
    /// From the first click to the last.
    pub seconds: f64,
    /// Every click that was sent to a cell.
    pub clicks: usize,
    /// Cells opened without proof. A first click that the game is known to protect is not one.
    pub guesses: usize,
    /// Whether it was lost on such a cell.
    pub lost_on_guess: bool,
    /// The fewest left clicks that win the board. It is known for a game that the bot won from
    /// the start, unless something hid the last cells.
    pub three_bv: Option<usize>,
}

impl GameReport {
    /// The 3BV for each click. Above 1 takes chords.
    #[must_use]
    pub fn efficiency(&self) -> Option<f64> {
        self.three_bv
            .filter(|_| self.clicks > 0)
            .map(|three_bv| three_bv as f64 / self.clicks as f64)
    }
}

/// Who chose a batch of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Chooser {
    #[default]
    Solver,
    /// The user's own strategy.
    Strategy,
    /// The first click of a game that never needs a guess, by its profile.
    Profile,
    /// An experiment on how the game behaves.
    Probe,
    /// The user played while the assistant watched, or asked it for these moves.
    User,
}

/// A board that the bot believes, and the moves that it plans. There are none on a finished board.
pub(crate) struct Decision<'a> {
    pub game: &'a LocatedGame<'a>,
    pub profile_name: &'a str,
    /// Whether the learner has read the board, with no profile's help.
    pub is_learned: bool,
    /// Whether the solver knows more than the picture shows, as it does of a mine that cost a life.
    pub is_inferred: bool,
    pub grid: &'a Grid,
    /// The game's own area, for an observer that wants it.
    pub picture: Option<&'a Frame>,
    /// With the total that the solver was given.
    pub board: &'a Board,
    pub options: &'a SolveOptions,
    pub patterns: &'a Patterns,
    pub style: Style,
    pub click_rules: ClickRules,
    pub chooser: Chooser,
    pub moves: &'a [Move],
}

pub(crate) enum Event<'a> {
    /// The board was found, or found again somewhere else.
    Found(&'a LocatedGame<'a>),
    /// Something that the user should know.
    Note(&'a str),
    /// The profile lacks these tiles, or has them in other looks, and the bot has learned them.
    Learned(&'a [Cell]),
    Decided(&'a Decision<'a>),
    /// A frame that is no board to decide on, such as an ending or a failure, and what it shows.
    /// Only an observer that wants pictures gets these.
    Saw(&'a Frame, &'a str),
    GameOver(&'a GameReport),
}

/// What the bot cannot decide or do by itself.
#[derive(Clone, Copy)]
pub(crate) enum UserRequest<'a> {
    /// This grid shows no sure sign of a game, and a click would tell.
    AllowClick(&'a LocatedGame<'a>),
    /// Nothing is certain, so the user is to open a cell. The bot would guess this one.
    OpenACell(Move),
    /// No way to a new game was found, so the user is to start one while the bot watches.
    StartAGame,
    /// The only way left to a new game is to reload the browser's page.
    AllowReload,
}

/// Follows the bot's work. The command line prints the events, and the recorder writes them down.
pub(crate) trait Observer {
    /// An error ends the play.
    fn observe(&mut self, event: &Event) -> Result<()>;

    fn wants_pictures(&self) -> bool {
        false
    }

    /// Returns false if nobody is there, or the user says no.
    fn ask(&mut self, _request: UserRequest) -> bool {
        false
    }
}
