//! Follows a game that the user plays, and plays for them only when asked.

mod advice;
mod errand;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use advice::Advice;
pub(crate) use errand::Request;

use super::belief::{STEADY, without_held_cells};
use super::eye::Eye;
use super::{Desk, PlayOptions, Search, Target};
use crate::board::Cell;
use crate::error::{Error, ErrorKind, Result};
use crate::solver::unreadable_cells;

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

pub(crate) struct Assistant<'a> {
    search: Search<'a>,
    options: PlayOptions,
    watched: Option<Watched<'a>>,
    last_seen: Option<Target<'a>>,
    searched_at: Option<Duration>,
    search_time: Duration,
    /// The reason for the last [`Sight::Nothing`], unless a board came after it.
    trouble: Option<String>,
}

struct Watched<'a> {
    target: Target<'a>,
    eye: Eye,
    changed_at: Duration,
    is_told: bool,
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
    pub(crate) fn watch(&mut self, desk: &mut Desk) -> Result<Option<Sight>> {
        let seen = self.search_if_due(desk).and_then(|()| match &mut self.watched {
            Some(watched) => watched.look(desk, &self.options),
            None => Ok(None),
        });
        match seen {
            Ok(None) => Ok(None),
            Ok(Some(advice)) => {
                self.trouble = None;
                Ok(Some(Sight::Board(Box::new(advice))))
            }
            Err(error) if error.kind() == ErrorKind::Desktop => Err(error),
            Err(error) => {
                let is_news = self.trouble.replace(error.to_string()) != self.trouble;
                Ok(is_news.then_some(Sight::Nothing(error)))
            }
        }
    }

    fn search_if_due(&mut self, desk: &mut Desk) -> Result<()> {
        let is_well = self.watched.as_ref().is_some_and(|one| one.unread() <= POINTER_CELLS);
        let interval = if is_well { SEARCH_INTERVAL } else { EAGER_INTERVAL };
        let interval = interval.max(self.search_time * SEARCH_SHARE);
        if self.searched_at.is_some_and(|moment| desk.since(moment) < interval) {
            return Ok(());
        }
        let start = desk.now();
        let (found, old) = (self.search.look(desk), self.watched.take());
        (self.searched_at, self.search_time) = (Some(desk.now()), desk.since(start));
        let target = found?;
        self.last_seen = Some(target.clone());
        let place = |target: &Target| {
            (
                target.grid.bounds(),
                target.grid.size(),
                target.window.clone(),
                target.profile.name.clone(),
            )
        };
        let same = old.filter(|old| is_well && place(&old.target) == place(&target));
        self.watched = Some(same.unwrap_or_else(|| Watched {
            eye: Eye::new(&target, Vec::new()),
            changed_at: desk.now(),
            is_told: false,
            target,
        }));
        Ok(())
    }
}

impl Watched<'_> {
    fn unread(&self) -> usize {
        self.eye.board().count(|cell| cell == Cell::Unreadable)
    }

    /// Advice on a board that is new, and has stayed as it is since the look before.
    fn look(&mut self, desk: &mut Desk, options: &PlayOptions) -> Result<Option<Advice>> {
        if self.eye.look(&mut *desk.screen, &self.target)? {
            (self.changed_at, self.is_told) = (desk.now(), false);
            return Ok(None);
        }
        if self.is_told {
            return Ok(None);
        }
        let is_steady = desk.since(self.changed_at) > STEADY;
        let mut seen = self.eye.board().clone();
        if self.unread() > POINTER_CELLS {
            let error = unreadable_cells(&seen);
            return error
                .map_or(Ok(None), |error| Err(error.with_help("keep the whole board in view")));
        }
        // To the solver a question mark is a covered cell, and to take one for that is never wrong.
        for cell in self.eye.board().indices(|cell| cell == Cell::Unreadable) {
            seen.set(cell, Cell::Question);
        }
        let counted = self.target.read_total(&mut *desk.screen, &seen)?;
        let advise = |even_alone| {
            Advice::explained(
                &self.target,
                &without_held_cells(&seen, even_alone),
                counted,
                options,
            )
        };
        let advice = advise(false).or_else(|error| advise(true).map_err(|_| error));
        // The game may not have finished drawing.
        if advice.is_err() && !is_steady {
            return Ok(None);
        }
        self.is_told = true;
        Ok(Some(Advice { unread: self.unread(), ..advice? }))
    }
}
