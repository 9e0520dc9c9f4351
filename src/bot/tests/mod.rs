//! The bot on desktops in memory, and the steps that its tests on fake games share.

mod dialogs;
mod endings;
mod learner;
mod lives;
mod marks;
mod new_games;
pub(super) mod playing;
mod probing;
mod quirks;

use std::path::Path;

use super::fake::FakeDesktop;
use super::{Event, GameReport, GameRunner, Observer, Outcome, PlayOptions, Search, UserRequest};
use crate::board::{Cell, State};
use crate::error::Result;
use crate::learning::{Calibration, Draft};
use crate::profile::{Profile, Shelf};
use crate::solver::Level;

const SHELF: Shelf = Shelf { user_folder: None, offers_shipped: false };

/// What a run on a fake game has reported.
pub(super) struct Log {
    desktop: FakeDesktop,
    /// Each cell that the bot decided on under another name than its own: the true one first.
    misread: Vec<(Cell, Cell)>,
    reports: Vec<GameReport>,
    learned: Vec<Cell>,
    notes: Vec<String>,
    /// The label of the button that a person presses when asked to start a game.
    shown_button: Option<&'static str>,
    requests: usize,
    result: Result<()>,
    calibration: Option<Calibration>,
}

impl Observer for Log {
    fn observe(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::GameOver(report) => self.reports.push(**report),
            Event::Learned(tiles) => self.learned.extend(*tiles),
            Event::Note(note) => self.notes.push(note.to_string()),
            Event::Decided(decision) => {
                let game = self.desktop.game.borrow();
                let pairs =
                    game.board.cells().iter().copied().zip(decision.board.cells().iter().copied());
                self.misread.extend(
                    pairs.filter(|&(is, read)| read.is_open() && read != is && !is.shows_loss()),
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn ask(&mut self, request: UserRequest) -> bool {
        self.requests += 1;
        let label = self.shown_button.filter(|_| matches!(request, UserRequest::StartAGame));
        self.desktop.hand.replace(label.map(|label| (self.desktop.button(label), 2)));
        label.is_some()
    }
}

pub(super) fn games(games: usize) -> PlayOptions {
    PlayOptions { games, level: Level::Fast, is_game_named: true, ..PlayOptions::default() }
}

/// With `MINESIGHT_LOG` set, a failing test shows what `-v` would. `MINESIGHT_DEBUG_DIR` stands for
/// `--debug-dir`.
pub(super) fn log_if_asked() -> Option<tracing::subscriber::DefaultGuard> {
    if let Some(folder) = std::env::var_os("MINESIGHT_DEBUG_DIR") {
        crate::debug::write_pictures_to(folder.as_ref()).unwrap();
    }
    let log = tracing_subscriber::fmt()
        .without_time()
        .with_test_writer()
        .with_max_level(tracing::Level::DEBUG);
    std::env::var_os("MINESIGHT_LOG").map(|_| tracing::subscriber::set_default(log.finish()))
}

impl Log {
    pub(super) fn new(desktop: &FakeDesktop) -> Self {
        desktop.game.borrow_mut().results.clear();
        let (misread, reports, learned) = Default::default();
        Self {
            desktop: desktop.clone(),
            misread,
            reports,
            learned,
            notes: Vec::new(),
            shown_button: None,
            requests: 0,
            result: Ok(()),
            calibration: None,
        }
    }

    fn run(
        mut self,
        profile: Option<&Profile>,
        options: &PlayOptions,
        act: fn(&mut GameRunner) -> Result<()>,
    ) -> Self {
        let _log = log_if_asked();
        let mut devices = self.desktop.devices();
        let profiles = profile.map_or(&[][..], std::slice::from_ref);
        let search = Search { any_skin: options.learns, ..Search::among(profiles) };
        let outcome = search.look(&mut devices).and_then(|game| {
            let mut runner = GameRunner::new(&mut devices, &search, game, options, &mut self)?;
            Ok((act(&mut runner), Some(runner.calibration())))
        });
        (self.result, self.calibration) = outcome.unwrap_or_else(|error| (Err(error), None));
        self
    }

    pub(super) fn play(self, profile: Option<&Profile>, options: &PlayOptions) -> Self {
        self.run(profile, options, |runner| runner.play(None))
    }

    fn probe(self, options: &PlayOptions) -> Self {
        self.run(None, options, |runner| {
            runner.probe()?;
            Ok(())
        })
    }

    fn calibration(&self) -> &Calibration {
        self.calibration.as_ref().expect("a game was found")
    }

    fn failure(&self) -> String {
        self.result.as_ref().expect_err("the run fails").to_string()
    }

    /// Fails unless the run ended well and did no harm, the game itself saw the same wins, every
    /// loss was on a guess, and no decision rested on a misread number.
    pub(super) fn check(&self) -> std::result::Result<(), String> {
        let game = self.desktop.game.borrow();
        let expected = |&state: &State| {
            if state == State::Won { (Outcome::Won, false) } else { (Outcome::Lost, true) }
        };
        let results: Vec<_> = game.results.iter().map(expected).collect();
        let reported: Vec<_> =
            self.reports.iter().map(|game| (game.outcome, game.lost_on_guess)).collect();
        match (&self.result, game.input.harm.first(), self.misread.first()) {
            (_, Some(harm), _) => Err(harm.clone()),
            (.., Some((is, read))) => Err(format!("{is:?} was read as {read:?}")),
            (Err(error), ..) => Err(error.to_string()),
            _ if reported != results => Err(format!("{reported:?} for {results:?}")),
            _ => Ok(()),
        }
    }
}

fn profile_of(calibration: &Calibration) -> Profile {
    let mut draft = Draft::new(&SHELF, Path::new("invented.toml"), "");
    calibration.write_into(&mut draft).unwrap();
    draft.profile().unwrap()
}
