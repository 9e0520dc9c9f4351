//! What the user can ask the assistant to do.

use super::{Advice, Assistant};
use crate::bot::round::Round;
use crate::bot::seat::Seat;
use crate::bot::{Desk, Event, Observer, PlayOptions, Style};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    NewGame,
    /// Open one cell: a safe one, or else the best guess.
    Step,
    PlayCertain,
    PlayToEnd,
}

/// Shows each board that the bot decides on.
struct Commentary<'a> {
    options: &'a PlayOptions,
    show: &'a mut dyn FnMut(Advice),
}

impl Observer for Commentary<'_> {
    fn observe(&mut self, event: &Event) -> Result<()> {
        if let Event::Decided(now) = event
            && let Ok(advice) = Advice::new(now.target, now.board, now.board.mines(), self.options)
        {
            (self.show)(advice);
        }
        Ok(())
    }
}

impl Assistant<'_> {
    /// Does what was asked and no more. A game that is over is left as it is.
    pub(crate) fn obey(
        &mut self,
        desk: &mut Desk,
        request: Request,
        show: &mut dyn FnMut(Advice),
    ) -> Result<()> {
        (self.watched, self.searched_at, self.trouble) = (None, None, None);
        let one_step = request == Request::Step;
        let options = &PlayOptions {
            may_guess: request != Request::PlayCertain,
            style: if one_step { Style::Open } else { self.options.style },
            one_step,
            ..self.options.clone()
        };
        let mut commentary = Commentary { options, show };
        desk.borrow_mouse(|desk| {
            let target = self.search.bring_up(desk)?;
            let mut seat = Seat::new(desk, &self.search, target, options, &mut commentary);
            if request == Request::NewGame {
                seat.look()?;
                return seat.start_new_game();
            }
            Round::take_over(&mut seat)?.map_or(Ok(()), |round| round.play(&mut seat))
        })
    }
}
