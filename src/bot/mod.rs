//! Look, decide, click, confirm. Every safety rule lives here.

mod assistant;
mod belief;
mod clock;
mod desk;
mod events;
mod eye;
mod lesson;
mod plan;
#[cfg(test)]
mod rehearsal;
mod round;
mod search;
mod seat;
#[cfg(test)]
mod tests;
mod thinking;

use std::time::Duration;

pub(crate) use assistant::{Advice, Assistant, Request, Sight};
pub(crate) use clock::SystemClock;
pub(crate) use desk::Desk;
pub(crate) use events::{Decision, Event, Observer, Outcome, Report};
pub(crate) use lesson::{Lore, Stranger, learn};
pub(crate) use plan::{Action, Move, Style, plan};
pub(crate) use search::{Search, Target};

use crate::board::Rule;
use crate::error::Result;
use crate::profile::{Behaviour, FirstClick};
use crate::solver::{Level, Patterns, SolveOptions};
use round::Round;
use seat::Seat;

#[derive(Clone)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent switches")]
pub(crate) struct PlayOptions {
    pub games: usize,
    pub mines: Option<usize>,
    pub level: Level,
    pub patterns: Patterns,
    pub style: Style,
    pub may_guess: bool,
    /// Overrides what the profile says of the first click.
    pub rule: Option<Rule>,
    /// A pause before each click.
    pub delay: Duration,
    /// Report the first moves, and send nothing.
    pub dry_run: bool,
    /// Stop once a cell has been opened.
    pub one_step: bool,
    /// Learn the tiles that the profile lacks.
    pub learns: bool,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self {
            games: 1,
            mines: None,
            level: Level::default(),
            patterns: Patterns::default(),
            style: Style::Open,
            may_guess: true,
            rule: None,
            delay: Duration::ZERO,
            dry_run: false,
            one_step: false,
            learns: false,
        }
    }
}

impl PlayOptions {
    fn for_solver(&self, game: &Behaviour) -> SolveOptions {
        let promised =
            if game.first_click == FirstClick::Opening { Rule::Modern } else { Rule::Classic };
        SolveOptions { level: self.level, rule: self.rule.unwrap_or(promised), trust_flags: false }
    }
}

/// Plays the game at `target`. Each game that was begun is reported to `observer`, even if an
/// error cuts it short.
pub(crate) fn play<'a>(
    desk: &mut Desk,
    search: &Search<'a>,
    target: Target<'a>,
    options: &PlayOptions,
    observer: &mut dyn Observer,
) -> Result<()> {
    let mut seat = Seat::new(desk, search, target, options, observer);
    for game in 0..options.games {
        // The game on the screen is the first, unless it is over.
        let on_screen = if game == 0 { Round::take_over(&mut seat)? } else { None };
        let round = match on_screen {
            Some(round) => round,
            None => Round::start_new(&mut seat)?,
        };
        round.play(&mut seat)?;
        if options.dry_run {
            return Ok(());
        }
    }
    seat.leave()
}
