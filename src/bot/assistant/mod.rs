//! Follows a game that the user plays, and plays for them only when asked.

mod advice;
mod request;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use advice::Advice;
pub(crate) use request::Request;

use super::game::STEADY;
use super::{Devices, LocatedGame, PlayOptions, Search};
use crate::board::Cell;
use crate::error::{Error, ErrorKind, Result};
use crate::solver::unreadable_cells;
use crate::tracking::{Block, FrameCheck, Tracker, without_held_cells};

/// A game may change its size and keep the cells in view as they were, so the whole screen is
/// searched again and again: this often, or sooner while the board is in trouble.
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);
const EAGER_INTERVAL: Duration = Duration::from_millis(200);
/// Searching takes at most one part in this many of the time.
const SEARCH_SHARE: u32 = 8;
/// A pointer hides or lights up no more cells than this.
const POINTER_CELLS: usize = 4;

/// What there is to show the user.
pub(crate) enum Sight {
    Board(Box<Advice>),
    /// With the reason.
    Nothing(Error),
}

/// Watches the screen through a tracker, and turns each new board into advice. It sends nothing
/// until the user makes a [`Request`], which the bot's own game loop then carries out.
pub(crate) struct Assistant<'a> {
    search: Search<'a>,
    options: PlayOptions,
    watched: Option<Watched<'a>>,
    last_seen: Option<LocatedGame<'a>>,
    searched_at: Option<Duration>,
    search_time: Duration,
    /// The reason for the last [`Sight::Nothing`], unless a board came after it.
    trouble: Option<String>,
}

struct Watched<'a> {
    game: LocatedGame<'a>,
    tracker: Tracker<'a>,
    changed_at: Duration,
    is_told: bool,
    /// Whether the learner has seen the frame that is on the screen.
    is_learned: bool,
}

impl<'a> Assistant<'a> {
    pub(crate) fn new(search: Search<'a>, options: PlayOptions) -> Self {
        let search_time = Duration::ZERO;
        Self {
            search,
            options,
            watched: None,
            last_seen: None,
            searched_at: None,
            search_time,
            trouble: None,
        }
    }

    /// Takes one look, and sends nothing. `None` if there is no news.
    pub(crate) fn watch(&mut self, devices: &mut Devices) -> Result<Option<Sight>> {
        devices.begin_look();
        let seen = self.search_if_due(devices).and_then(|()| match &mut self.watched {
            Some(watched) => watched.look(devices, &self.options),
            None => Ok(None),
        });
        match seen {
            Ok(None) => Ok(None),
            Ok(Some(advice)) => {
                self.trouble = None;
                Ok(Some(Sight::Board(Box::new(advice))))
            }
            Err(error) if matches!(error.kind(), ErrorKind::Desktop | ErrorKind::Stopped) => {
                Err(error)
            }
            Err(error) => {
                let is_news = self.trouble.replace(error.to_string()) != self.trouble;
                Ok(is_news.then_some(Sight::Nothing(error)))
            }
        }
    }

    fn search_if_due(&mut self, devices: &mut Devices) -> Result<()> {
        let is_well = self.watched.as_ref().is_some_and(|one| one.unread() <= POINTER_CELLS);
        let interval = if is_well { SEARCH_INTERVAL } else { EAGER_INTERVAL };
        let interval = interval.max(self.search_time * SEARCH_SHARE);
        if self.searched_at.is_some_and(|moment| devices.since(moment) < interval) {
            return Ok(());
        }
        let start = devices.now();
        let (found, old) = (self.search.look(devices), self.watched.take());
        (self.searched_at, self.search_time) = (Some(devices.now()), devices.since(start));
        // What has been learned of an unknown skin is kept for as long as its window is there.
        let windows = devices.windows.list()?;
        let is_learning = |old: &Watched| {
            let is_elsewhere = found.as_ref().is_ok_and(|game| {
                game.skin.is_some()
                    || game.window != old.game.window
                    || game.grid.size() != old.game.grid.size()
            });
            old.game.skin.is_none()
                && old.game.window.as_ref().is_some_and(|window| windows.contains(window))
                && (!is_elsewhere || (is_well && old.tracker.learner.is_convinced()))
        };
        if old.as_ref().is_some_and(is_learning) {
            self.watched = old;
            return Ok(());
        }
        let game = found?;
        self.last_seen = Some(game.clone());
        let place = |game: &LocatedGame<'a>| {
            (game.grid.bounds(), game.grid.size(), game.window.clone(), game.profile_name())
        };
        let same = old.filter(|old| is_well && place(&old.game) == place(&game));
        self.watched = Some(same.unwrap_or_else(|| Watched {
            tracker: Tracker::new(game.grid.clone(), game.classifier()),
            changed_at: devices.now(),
            is_told: false,
            is_learned: false,
            game,
        }));
        Ok(())
    }
}

impl Watched<'_> {
    fn unread(&self) -> usize {
        self.tracker.unread().count()
    }

    /// Shows the learner a frame at rest: as the next step of the game, or else as a new game.
    fn learn(&mut self) {
        if !self.tracker.learn() {
            self.tracker.learn_new_game();
        }
        self.game.grid = self.tracker.grid().clone();
    }

    /// Makes a sound frame the one that the next must follow from.
    fn follow(&mut self) {
        if self.tracker.seen().is_unopened() && !self.tracker.believed().is_unopened() {
            self.tracker.end_game();
            self.tracker.begin_game();
        }
        if self.tracker.check(None) == FrameCheck::Sound {
            self.tracker.believe();
        }
    }

    /// Advice on a board that is new, and has stayed as it is since the look before.
    fn look(&mut self, devices: &mut Devices, options: &PlayOptions) -> Result<Option<Advice>> {
        let block = Block::whole(self.tracker.seen().size());
        let change = self
            .tracker
            .update(&devices.screen.capture(self.tracker.reader.area_of(&block))?, &block);
        let learns = options.learns && self.game.skin.is_none();
        if change.tiles || (change.unread_pixels && learns) {
            (self.changed_at, self.is_told, self.is_learned) = (devices.now(), false, false);
            return Ok(None);
        }
        if self.is_told {
            return Ok(None);
        }
        if learns && !std::mem::replace(&mut self.is_learned, true) {
            if self.unread() > 0 || !self.tracker.unknown_digits().is_empty() {
                self.learn();
            }
            self.follow();
        }
        if self.game.skin.is_none() && !self.tracker.learner.is_convinced() {
            let message = format!("found a {}", self.game.describe());
            return Err(Error::new(ErrorKind::NoBoard, message)
                .with_help("open some cells, and hints follow once its numbers make sense"));
        }
        let is_steady = devices.since(self.changed_at) > STEADY;
        let mut seen = self.tracker.seen().clone();
        if self.unread() > POINTER_CELLS {
            let error = unreadable_cells(&seen);
            return error
                .map_or(Ok(None), |error| Err(error.with_help("keep the whole board in view")));
        }
        // To the solver a question mark is a covered cell, and to take one for that is never wrong.
        for cell in self.tracker.unread() {
            seen.set(cell, Cell::Question);
        }
        let counted = self.game.read_total(&mut *devices.screen, &seen)?;
        let advise = |even_alone| {
            Advice::explained(&self.game, &without_held_cells(&seen, even_alone), counted, options)
        };
        let advice = advise(false).or_else(|error| advise(true).map_err(|_| error));
        // The game may not have finished drawing.
        if advice.is_err() && !is_steady {
            return Ok(None);
        }
        self.is_told = true;
        Ok(Some(Advice { unread: self.unread() + self.tracker.unknown_digits().len(), ..advice? }))
    }
}
