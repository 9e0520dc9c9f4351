//! What the user can ask the assistant to do.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::{Advice, Assistant, Sight};
use crate::bot::round::Round;
use crate::bot::seat::Seat;
use crate::bot::{Desk, Event, Observer, Outcome, PlayOptions, Style, Target};
use crate::error::Result;

/// Drawing takes time from the game, so a board in play is shown no more often than this.
const SHOW_INTERVAL: Duration = Duration::from_millis(100);
/// How often, and how far apart, it looks for the board that an errand has left.
const LAST_LOOKS: (usize, Duration) = (30, Duration::from_millis(40));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    NewGame,
    /// Open one cell: a safe one, or else the best guess.
    Step,
    PlayCertain,
    PlayToEnd,
}

/// Shows the boards that the bot decides on.
struct Commentary<'a> {
    options: &'a PlayOptions,
    show: &'a mut dyn FnMut(Sight),
    shown_at: Instant,
    is_over: &'a Cell<bool>,
}

impl Observer for Commentary<'_> {
    fn observe(&mut self, event: &Event) -> Result<()> {
        match *event {
            Event::Decided(now) if self.shown_at.elapsed() > SHOW_INTERVAL => {
                self.shown_at = Instant::now();
                if let Ok(advice) =
                    Advice::new(now.target, now.board, now.board.mines(), self.options)
                {
                    (self.show)(Sight::Board(Box::new(advice)));
                }
            }
            Event::GameOver(report) => {
                self.is_over.set(matches!(report.outcome, Outcome::Won | Outcome::Lost));
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Assistant<'a> {
    /// Does what was asked and no more. A game that is over is left as it is.
    pub(crate) fn obey(
        &mut self,
        desk: &mut Desk,
        request: Request,
        show: &mut dyn FnMut(Sight),
    ) -> Result<()> {
        (self.watched, self.searched_at, self.trouble) = (None, None, None);
        desk.borrow_mouse(|desk| {
            self.carry_out(desk, request, show)?;
            // Before the focus goes back, since a game may pause and hide its board without it.
            for _ in 0..LAST_LOOKS.0 {
                desk.pause(LAST_LOOKS.1)?;
                if let Some(sight @ Sight::Board(_)) = self.watch(desk)? {
                    show(sight);
                    return Ok(());
                }
            }
            self.trouble = None;
            Ok(())
        })
    }

    /// The game where it was last seen, if a dialog of its own may be what hides it.
    fn behind_dialog(&self, desk: &mut Desk) -> Result<Option<Target<'a>>> {
        let Some(target @ Target { window: Some(window), .. }) = &self.last_seen else {
            return Ok(None);
        };
        Ok(desk.dialog_of(window.id)?.map(|_| target.clone()))
    }

    fn carry_out(
        &self,
        desk: &mut Desk,
        request: Request,
        show: &mut dyn FnMut(Sight),
    ) -> Result<()> {
        let (one_step, is_over) = (request == Request::Step, &Cell::new(false));
        let options = &PlayOptions {
            may_guess: request != Request::PlayCertain,
            style: if one_step { Style::Open } else { self.options.style },
            one_step,
            ..self.options.clone()
        };
        let mut commentary = Commentary { options, show, shown_at: Instant::now(), is_over };
        let hidden = if request == Request::NewGame { self.behind_dialog(desk)? } else { None };
        let target = hidden.map_or_else(|| self.search.bring_up(desk), Ok)?;
        let mut seat = Seat::new(desk, &self.search, target, options, &mut commentary);
        if request == Request::NewGame {
            seat.look()?;
            return seat.start_new_game();
        }
        if let Some(round) = Round::take_over(&mut seat)? {
            round.play(&mut seat)?;
        }
        if is_over.get() { seat.leave() } else { Ok(()) }
    }
}
