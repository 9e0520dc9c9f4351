//! Follows a game that the user plays, and plays for them only when asked.

mod advice;
mod errand;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use advice::Advice;
pub(crate) use errand::Request;

use super::belief::{Credence, STEADY, assess};
use super::eye::Eye;
use super::{Desk, PlayOptions, Search, Target};
use crate::board::{Board, Cell};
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
    searched_at: Option<Duration>,
    search_time: Duration,
    /// The reason for the last [`Sight::Nothing`], unless a board came after it.
    trouble: Option<String>,
}

struct Watched<'a> {
    target: Target<'a>,
    eye: Eye,
    believed: Board,
    changed_at: Duration,
    is_told: bool,
}

impl<'a> Assistant<'a> {
    pub(crate) fn new(search: Search<'a>, options: PlayOptions) -> Self {
        let search_time = Duration::ZERO;
        Self { search, options, watched: None, searched_at: None, search_time, trouble: None }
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
            believed: Board::covered(target.grid.size(), None),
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
        if !self.is_credible(&seen, is_steady) {
            return Ok(None);
        }
        let counted = self.target.read_total(&mut *desk.screen, &seen)?;
        let advice = Advice::explained(&self.target, &seen, counted, options);
        // A mine that is held down looks like an empty cell, which no layout explains.
        if advice.is_err() && !is_steady {
            return Ok(None);
        }
        self.is_told = true;
        let advice = advice?;
        self.believed = seen;
        Ok(Some(Advice { unread: self.unread(), ..advice }))
    }

    /// A person may hold a cell down for as long as they like.
    fn is_credible(&self, seen: &Board, is_steady: bool) -> bool {
        let fresh = Board::covered(seen.size(), None);
        let is_same_game = assess(&self.believed, seen, None) != Credence::Broken;
        let before = if is_same_game { &self.believed } else { &fresh };
        let mut numbers = seen.indices(|cell| matches!(cell, Cell::Open(1..)));
        match assess(before, seen, None) {
            Credence::Doubtful => is_steady,
            Credence::Unfinished => is_steady && numbers.any(|cell| before.at(cell).is_closed()),
            Credence::Sound | Credence::Lost | Credence::Broken => true,
        }
    }
}
