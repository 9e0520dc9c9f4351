//! What the seat tells the observer.

use super::Seat;
use crate::board::Board;
use crate::bot::{Decision, Event, Move};
use crate::error::Result;
use crate::frame::Frame;

/// The most that a title bar adds to a client area.
const WINDOW_FRAME: i32 = 48;

impl Seat<'_, '_> {
    pub(in crate::bot) fn announce(&mut self) -> Result<()> {
        self.observer.observe(&Event::Found(&self.target))
    }

    /// Reports the moves planned on `board`, which is what the last look showed.
    pub(in crate::bot) fn report_decision(&mut self, board: &Board, moves: &[Move]) -> Result<()> {
        let picture = self.observer.wants_pictures().then(|| self.picture_of_game()).transpose()?;
        let (target, options, style) = (&self.target, &self.solve_options(), self.options.style);
        self.observer.observe(&Event::Decided(&Decision {
            target,
            picture: picture.as_ref(),
            board,
            options,
            patterns: &self.options.patterns,
            style,
            moves,
        }))
    }

    /// The game's own pixels and no others: its client area, or else just the grid.
    fn picture_of_game(&mut self) -> Result<Frame> {
        let grid = self.target.grid.bounds();
        let mut area = grid;
        if let Some(game) = self.own_window().cloned() {
            let windows = self.desk.windows.list()?;
            let mut above = windows
                .iter()
                .take_while(|window| window.id != game.id)
                .filter(|window| window.visible);
            let is_clear = above.all(|window| {
                window.client.grown(WINDOW_FRAME).intersection(game.client).is_none()
            });
            if is_clear && self.desk.windows.top_at(grid.centre())? == Some((game.id, game.client))
            {
                area = game.client.intersection(self.desk.screen.area()).unwrap_or(grid);
            }
        }
        let mut picture = self.desk.screen.capture(area)?;
        picture.paste(self.eye.picture());
        Ok(picture)
    }

    /// Tells the user something, once for all games.
    pub(in crate::bot) fn note(&mut self, text: String) -> Result<()> {
        if !self.notes_given.contains(&text) {
            self.observer.observe(&Event::Note(&text))?;
            self.notes_given.push(text);
        }
        Ok(())
    }
}
