//! What the user has asked the bot to do.

use std::time::Duration;

use crate::board::Rule;
use crate::conventions::Conventions;
use crate::frame::Pixel;
use crate::input::KeyStroke;
use crate::profile::{Behaviour, FirstClick};
use crate::solver::{Level, Patterns, SolveOptions, Style};

/// A key for the game's window, or a left click on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Key(KeyStroke),
    Click(Pixel),
}

/// How to play. Start from `PlayOptions::default()` and set what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "they are independent switches")]
pub struct PlayOptions {
    /// The games to play. The one on the screen is the first, unless it is over.
    pub games: usize,
    /// The total of mines. Without it the bot reads the game's counter.
    pub mines: Option<usize>,
    /// How hard the solver thinks.
    pub level: Level,
    /// Which kinds of click the solver uses.
    pub style: Style,
    /// If false, a game in which nothing is certain ends as stuck.
    pub may_guess: bool,
    /// Whether to learn a skin that no profile knows, the tiles that a profile lacks, and how the
    /// game behaves.
    pub learns: bool,
    /// Whether to click on a grid that shows no sign of being a game, and to reload a browser's
    /// page when nothing else starts a new game.
    pub has_consent: bool,
    /// A pause before each click.
    pub delay: Duration,
    pub(crate) patterns: Patterns,
    pub(crate) conventions: Conventions,
    /// Overrides what the profile says of the first click.
    pub(crate) rule: Option<Rule>,
    /// Overrides how a new game starts.
    pub(crate) new_game: Option<Input>,
    /// Whether the user has said where the game is, which allows a click on it.
    pub(crate) is_game_named: bool,
    /// Report the first moves, and send nothing.
    pub(crate) dry_run: bool,
    /// Stop once a cell has been opened.
    pub(crate) one_step: bool,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self {
            games: 1,
            mines: None,
            level: Level::default(),
            style: Style::Open,
            may_guess: true,
            learns: true,
            has_consent: false,
            delay: Duration::ZERO,
            patterns: Patterns::default(),
            conventions: Conventions::default(),
            rule: None,
            new_game: None,
            is_game_named: false,
            dry_run: false,
            one_step: false,
        }
    }
}

impl PlayOptions {
    pub(super) fn for_solver(&self, game: &Behaviour) -> SolveOptions {
        let promised =
            if game.first_click == FirstClick::Opening { Rule::Modern } else { Rule::Classic };
        SolveOptions { level: self.level, rule: self.rule.unwrap_or(promised), trust_flags: false }
    }
}
