//! Passes the bot's events to the observer, and says nothing twice.

use itertools::Itertools;

use crate::board::Cell;
use crate::bot::{Event, Observer, UserRequest};
use crate::error::Result;

pub(in crate::bot) struct Reporter<'s> {
    observer: &'s mut dyn Observer,
    notes_given: Vec<String>,
    tiles_named: Vec<Cell>,
}

impl<'s> Reporter<'s> {
    pub(super) fn new(observer: &'s mut dyn Observer) -> Self {
        Self { observer, notes_given: Vec::new(), tiles_named: Vec::new() }
    }

    pub(in crate::bot) fn tell(&mut self, event: &Event) -> Result<()> {
        self.observer.observe(event)
    }

    pub(in crate::bot) fn ask(&mut self, request: UserRequest) -> bool {
        self.observer.ask(request)
    }

    pub(in crate::bot) fn wants_pictures(&self) -> bool {
        self.observer.wants_pictures()
    }

    /// Tells the user something, once for all games.
    pub(in crate::bot) fn note(&mut self, text: impl Into<String>) -> Result<()> {
        let text = text.into();
        if !self.notes_given.contains(&text) {
            self.observer.observe(&Event::Note(&text))?;
            self.notes_given.push(text);
        }
        Ok(())
    }

    pub(super) fn learned(&mut self, tiles: Vec<Cell>) -> Result<()> {
        let new = tiles.into_iter().unique().filter(|tile| !self.tiles_named.contains(tile));
        let new = new.sorted().collect_vec();
        self.tiles_named.extend(&new);
        if new.is_empty() { Ok(()) } else { self.tell(&Event::Learned(&new)) }
    }
}
