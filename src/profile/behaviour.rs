//! How a game starts, takes clicks and ends: the `[game]` table.

use serde::{Deserialize, Deserializer};

use super::schema::{TextOrList, text_or_list};
use crate::board::{Setup, Size};
use crate::input::{Button, KeyStroke};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Behaviour {
    /// The program and its arguments. No shell sees them.
    pub launch: Vec<String>,
    pub window_class: Vec<String>,
    /// The versions of the system that this game comes with, such as `5.1`.
    system_versions: Vec<String>,
    pub first_click: FirstClick,
    /// The gestures that chord, if they are known.
    chord: Option<Vec<Chord>>,
    /// Whether a game is won only once every mine is flagged.
    pub win_needs_flags: bool,
    /// Whether the cell under the pointer lights up, so that the pointer must leave the grid.
    pub hover: bool,
    /// Whether a board that is too large for its window scrolls.
    pub scrolls: bool,
    pub new_game: Option<NewGame>,
    /// Typed in turn into the dialogs that the game opens when it ends.
    pub dialog_keys: Vec<KeyStroke>,
    /// The least time from one game's first click to the next, for a game that would otherwise
    /// deal the same board again.
    pub deal_interval_ms: u16,
    /// The usual total for each standard size.
    pub sizes: Vec<Setup>,
}

impl Behaviour {
    /// `version` is such as `5.1.2600`. `None` if the profile names no version.
    pub(crate) fn comes_with(&self, version: &str) -> Option<bool> {
        let names = |start: &String| format!("{version}.").starts_with(&format!("{start}."));
        (!self.system_versions.is_empty()).then(|| self.system_versions.iter().any(names))
    }

    pub(crate) fn usual_mines(&self, size: Size) -> Option<usize> {
        self.sizes.iter().find(|setup| setup.size == size).map(|setup| setup.mines)
    }

    /// The larger standard size that has `mines`, which a board of `size` may be a part of.
    pub(crate) fn larger_board(&self, size: Size, mines: usize) -> Option<Size> {
        let holds =
            |whole: Size| whole != size && whole.width >= size.width && whole.height >= size.height;
        self.sizes
            .iter()
            .find(|setup| self.scrolls && setup.mines == mines && holds(setup.size))
            .map(|setup| setup.size)
    }

    /// Whether a left click on a number may open its neighbours.
    pub(crate) fn left_click_may_chord(&self) -> bool {
        self.chord.as_ref().is_none_or(|gestures| gestures.contains(&Chord::Left))
    }

    /// The gesture that the bot chords with.
    pub(crate) fn chord(&self) -> Option<Chord> {
        self.chord.as_ref()?.first().copied()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FirstClick {
    #[default]
    Unprotected,
    Safe,
    Opening,
    /// The game opens a region by itself.
    Automatic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Chord {
    Both,
    Middle,
    Left,
}

impl Chord {
    pub(crate) fn buttons(self) -> &'static [Button] {
        match self {
            Self::Both => &[Button::Left, Button::Right],
            Self::Middle => &[Button::Middle],
            Self::Left => &[Button::Left],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NewGame {
    Key(KeyStroke),
    /// Right and down from the middle of the grid's top edge, in the skin's pixels.
    Click([i16; 2]),
}

impl<'de> Deserialize<'de> for NewGame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(
            match text_or_list(deserializer, "a key such as \"F2\", or a place to click as [x, y]")?
            {
                TextOrList::Text(key) => Self::Key(key),
                TextOrList::List(offset) => Self::Click(offset),
            },
        )
    }
}
