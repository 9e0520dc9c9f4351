//! What the user can ask the assistant to do.

use std::time::{Duration, Instant};

use super::{Advice, Assistant, Sight};
use crate::bot::{Devices, Event, GameRunner, LocatedGame, Observer, PlayOptions, Waiting};
use crate::error::Result;
use crate::solver::Style;

/// Drawing takes time from the game, so a board in play is shown no more often than this.
const SHOW_INTERVAL: Duration = Duration::from_millis(100);
/// How long it looks for the board that a request has left, and how often.
const LAST_LOOKS: (Duration, Duration) = (Duration::from_millis(1200), Duration::from_millis(40));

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
}

impl Observer for Commentary<'_> {
    fn observe(&mut self, event: &Event) -> Result<()> {
        if let Event::Decided(now) = *event
            && self.shown_at.elapsed() > SHOW_INTERVAL
        {
            self.shown_at = Instant::now();
            if let Ok(advice) = Advice::new(now.game, now.board, now.board.mines(), self.options) {
                (self.show)(Sight::Board(Box::new(advice)));
            }
        }
        Ok(())
    }
}

impl<'a> Assistant<'a> {
    /// Does what was asked and no more. A game that is over is left as it is.
    pub(crate) fn run_request(
        &mut self,
        devices: &mut Devices,
        request: Request,
        show: &mut dyn FnMut(Sight),
    ) -> Result<()> {
        self.watched.take_if(|watched| watched.game.skin.is_some());
        self.watched.iter_mut().for_each(|watched| watched.is_told = false);
        (self.searched_at, self.trouble) = (None, None);
        devices.borrow_mouse(|devices| {
            self.carry_out(devices, request, show)?;
            // This comes before the focus goes back, since a game may hide its board without it.
            devices.pause(LAST_LOOKS.1)?;
            let board = devices.poll_until(LAST_LOOKS.0, LAST_LOOKS.1, |devices| {
                Ok(self.watch(devices)?.filter(|sight| matches!(sight, Sight::Board(_))))
            })?;
            match board {
                Some(sight) => show(sight),
                None => self.trouble = None,
            }
            Ok(())
        })
    }

    /// The game where it was last seen, if a dialog of its own may be what hides it.
    fn behind_dialog(&self, devices: &mut Devices) -> Result<Option<LocatedGame<'a>>> {
        let Some(game @ LocatedGame { window: Some(window), .. }) = &self.last_seen else {
            return Ok(None);
        };
        Ok(devices.dialog_of(window.id)?.map(|_| game.clone()))
    }

    fn carry_out(
        &self,
        devices: &mut Devices,
        request: Request,
        show: &mut dyn FnMut(Sight),
    ) -> Result<()> {
        let one_step = request == Request::Step;
        let options = &PlayOptions {
            may_guess: request != Request::PlayCertain,
            style: if one_step { Style::Open } else { self.options.style },
            one_step,
            // A request is for the board that the assistant shows, and it shows none that is no game.
            is_game_named: self
                .watched
                .as_ref()
                .is_some_and(|one| one.tracker.learner.is_convinced()),
            ..self.options.clone()
        };
        let mut commentary = Commentary { options, show, shown_at: Instant::now() };
        let hidden = if request == Request::NewGame { self.behind_dialog(devices)? } else { None };
        let game = hidden.map_or_else(|| self.search.bring_up(devices), Ok)?;
        GameRunner::new(devices, &self.search, game, options, &mut commentary)?.run_request(request)
    }
}
