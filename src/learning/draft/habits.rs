//! How a game behaves, as far as playing it has shown: the `[game]` table.

use itertools::Itertools;
use toml_edit::{Array, Table};

use super::document::{list, offer, set_items};
use crate::board::Setup;
use crate::input::KeyStroke;
use crate::profile::{Behaviour, Chord, FirstClick, NewGame};

/// `None` is what could not be found out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Habits {
    pub launch: Vec<String>,
    pub window_class: Vec<String>,
    pub first_click: FirstClick,
    pub chord: Option<Vec<Chord>>,
    pub win_needs_flags: Option<bool>,
    pub hover: bool,
    /// A click's place is in the screen's pixels.
    pub new_game: Option<NewGame>,
    pub dialog_keys: Vec<KeyStroke>,
    pub setup: Option<Setup>,
}

fn words(items: impl IntoIterator<Item = impl ToString>) -> Array {
    list(&items.into_iter().map(|item| item.to_string()).collect_vec(), 1)
}

fn lower(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

impl Habits {
    /// Sets what `game` does not say yet. `scale` is the screen's pixels for each of the skin's.
    pub(super) fn write(&self, game: &mut Table, known: &Behaviour, scale: f32) {
        for (key, items) in [("launch", &self.launch), ("window_class", &self.window_class)] {
            if !items.is_empty() {
                offer(game, key, words(items), "");
            }
        }
        offer(game, "first_click", lower(self.first_click), "");
        if let Some(gestures) = &self.chord {
            offer(game, "chord", words(gestures.iter().map(lower)), "");
        }
        let doubt = "No win was seen. Flags at the end do no harm but take time.";
        let comment = if self.win_needs_flags.is_none() { doubt } else { "" };
        offer(game, "win_needs_flags", self.win_needs_flags.unwrap_or(true), comment);
        if self.hover {
            offer(game, "hover", true, "");
        }
        match &self.new_game {
            Some(NewGame::Key(stroke)) => offer(game, "new_game", stroke.to_string(), ""),
            Some(NewGame::Click(place)) => {
                let place = place.map(|pixels| (f32::from(pixels) / scale).round() as i64);
                offer(game, "new_game", Array::from_iter(place), "");
            }
            None => {}
        }
        if !self.dialog_keys.is_empty() {
            offer(game, "dialog_keys", words(&self.dialog_keys), "");
        }
        if let Some(setup) = self.setup.filter(|setup| known.usual_mines(setup.size).is_none()) {
            let sizes = known.sizes.iter().chain([&setup]).map(Setup::to_string).collect_vec();
            set_items(game, "sizes", &sizes, false);
        }
    }
}
