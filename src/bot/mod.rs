//! Look, decide, click, confirm. Every safety rule lives here.
//!
//! [`Search`] finds a game on the [`Devices`]. A [`GameRunner`] then plays it through a `GameSession`,
//! which has the one gate for clicks and keys and the one wait on the board. `game` is the loop
//! for one game, and asks a driver for its moves: the solver, the user's strategy, or the probe
//! that `calibrate` uses. `restart` closes dialogs and finds the way to the next game. The
//! [`Assistant`] only watches, until it is asked to play.

mod analysis;
mod assistant;
mod clock;
#[cfg(feature = "desktop")]
mod desktop_session;
mod devices;
mod drivers;
mod events;
#[cfg(test)]
mod fake;
mod game;
mod located_game;
mod options;
mod profile_pictures;
mod restart;
mod search;
mod session;
#[cfg(test)]
mod tests;

pub(crate) use assistant::{Advice, Assistant, Request, ReviewedGame, Update};
pub(crate) use clock::SystemClock;
#[cfg(feature = "desktop")]
pub(crate) use desktop_session::{DesktopSession, enter_privately};
pub(crate) use devices::{Devices, Waiting};
#[cfg(feature = "desktop")]
pub(crate) use drivers::CommandStrategy;
pub use drivers::Strategy;
pub(crate) use events::{Chooser, Decision, Event, Observer, UserRequest};
pub use events::{GameReport, Outcome, StuckReason};
pub(crate) use located_game::{Certainty, LocatedGame};
pub(crate) use options::Input;
pub use options::PlayOptions;
pub(crate) use search::Search;

use crate::error::{Error, ErrorKind, Result};
use crate::learning::Calibration;
use drivers::{Driver, Probe, SolverDriver, StrategyDriver};
use game::{Game, Played};
use restart::Restarter;
use session::GameSession;

/// How often a game that seemed new may turn out to be the old one, before the bot gives up.
const FALSE_STARTS: usize = 4;

fn abandoned(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Abandoned, message)
}

/// Plays one game after another on a board that has been found, and learns on the way.
pub(crate) struct GameRunner<'s, 'a> {
    session: GameSession<'s, 'a>,
    restarter: Restarter,
    games_played: usize,
}

impl<'s, 'a> GameRunner<'s, 'a> {
    /// Fails if the grid shows no sure sign of a game, unless the user agrees to a click on it.
    pub(crate) fn new(
        devices: &'s mut Devices,
        search: &'s Search<'a>,
        game: LocatedGame<'a>,
        options: &'s PlayOptions,
        observer: &'s mut dyn Observer,
    ) -> Result<Self> {
        let is_allowed = options.has_consent || options.is_game_named || options.dry_run;
        if game.certainty != Certainty::Certain
            && !is_allowed
            && !observer.ask(UserRequest::AllowClick(&game))
        {
            let message = format!("found a {}, and it may not be Minesweeper", game.describe());
            return Err(Error::new(ErrorKind::NoBoard, message).with_help(format!(
                "to let minesight click on it, add --yes or --region {}",
                game.grid.bounds()
            )));
        }
        let session = GameSession::new(devices, search, game, options, observer)?;
        Ok(Self { session, restarter: Restarter::default(), games_played: 0 })
    }

    /// Plays the game on the screen if it is the first and is not over, and else a new one.
    fn play_next(&mut self, driver: &mut dyn Driver) -> Result<()> {
        self.games_played += 1;
        let mut last = Played::WasOver;
        if self.games_played == 1 {
            last = Game::take_over(&mut self.session, driver)?;
        }
        if last.outcome().is_some() {
            return Ok(());
        }
        if self.session.options.dry_run {
            return Game::plan_on_fresh_board(&mut self.session, driver);
        }
        for _ in 0..FALSE_STARTS {
            self.restarter.start_new_game(&mut self.session, last)?;
            last = Game::play_new(&mut self.session, driver)?;
            if last.outcome().is_some() {
                return Ok(());
            }
        }
        Err(abandoned("each new game was over before its first click")
            .with_help("check `new_game` in the profile, or say how with --new-game"))
    }

    /// Plays the games of the options, by `strategy` or else by the solver. Each game that was
    /// begun is reported to the observer, even if an error cuts it short. The exception is one that
    /// the trial of a right click has spoiled.
    pub(crate) fn play(&mut self, strategy: Option<&mut dyn Strategy>) -> Result<()> {
        let driver: &mut dyn Driver = match strategy {
            Some(strategy) => &mut StrategyDriver(strategy),
            None => &mut SolverDriver,
        };
        if self.session.options.dry_run {
            return self.play_next(driver);
        }
        for _ in 0..self.session.options.games {
            self.play_next(driver)?;
        }
        restart::close_last_dialogs(&mut self.session)
    }

    /// Plays for under a minute with the sole aim of learning the game, and loses on purpose. It
    /// leaves a new game on the screen if it finds out how.
    pub(crate) fn probe(&mut self) -> Result<()> {
        Probe::run(self)
    }

    /// Carries out one of the assistant's requests, on a game that the user is playing.
    fn run_request(&mut self, request: Request) -> Result<()> {
        if request == Request::NewGame {
            return self.restarter.start_new_game(&mut self.session, Played::WasOver);
        }
        match Game::take_over(&mut self.session, &mut SolverDriver)?.outcome() {
            Some(Outcome::Won | Outcome::Lost) if !self.session.is_unfamiliar() => {
                restart::close_last_dialogs(&mut self.session)
            }
            _ => Ok(()),
        }
    }

    /// What the games so far have shown of the skin and of the game's behaviour.
    pub(crate) fn calibration(&self) -> Calibration {
        self.session.calibration()
    }
}
