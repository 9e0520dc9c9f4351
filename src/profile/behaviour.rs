//! How a game starts, takes clicks and ends: the `[game]` table.

use serde::{Deserialize, Deserializer};

use super::schema::{TextOrList, text_or_list};
use crate::board::{Setup, Size};
use crate::input::{Button, KeyStroke};
use crate::solver::ClickRules;

/// What is known of how one game behaves. The bot trusts it only for that game, because many
/// clones share their tiles and nothing else.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the file")]
pub(crate) struct Behaviour {
    /// The program and its arguments. No shell sees them.
    pub launch: Vec<String>,
    pub window_class: Vec<String>,
    /// Tells the game from others of its class, as one page from another in a browser.
    pub window_title: Option<String>,
    /// The versions of the system that this game comes with, such as `5.1`.
    system_versions: Vec<String>,
    pub first_click: FirstClick,
    /// Whether the game deals only boards that can be solved from the first click without a guess.
    pub no_guess: bool,
    /// The gestures that chord, if they are known.
    pub chord: Option<Vec<Chord>>,
    /// Whether a right click marks a cell and does nothing else. It is taken to, unless this says no.
    /// The flags that a win needs are set all the same, and a menu is expected after each.
    pub marks: Option<bool>,
    /// Whether a game is won only once every mine is flagged.
    pub win_needs_flags: bool,
    /// Whether the cell under the pointer lights up, so that the pointer must leave the grid.
    pub hover: bool,
    /// Whether a board that is too large for its window scrolls.
    pub scrolls: bool,
    /// The one key or click that starts a new game.
    #[serde(deserialize_with = "key_or_place")]
    pub new_game: Option<RestartStep>,
    /// A way to a new game that takes a button with words on it, or several steps.
    pub new_game_steps: Vec<RestartStep>,
    /// Whether the game may tell its result in words or draw over its board, so that the bot must
    /// watch its whole window.
    pub overlays: bool,
    /// How long the pointer must rest before, during and after a click, for a game that looks at
    /// the mouse only once a frame.
    pub click_ms: u16,
    /// The longest that a click has taken to show.
    pub paint_ms: u16,
    /// How long after the end of a game its message may still appear.
    pub ending_ms: u16,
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

    pub(crate) fn has_marks(&self) -> bool {
        self.marks != Some(false)
    }

    /// What the planner has to know of the game.
    pub(crate) fn click_rules(&self) -> ClickRules {
        ClickRules {
            has_chord: self.chord().is_some(),
            left_click_may_chord: self.left_click_may_chord(),
            win_needs_flags: self.win_needs_flags,
        }
    }

    /// The known way to a new game. It is empty if there is none.
    pub(crate) fn restart_steps(&self) -> Vec<RestartStep> {
        self.new_game.iter().chain(&self.new_game_steps).cloned().collect()
    }

    /// Makes `steps` the way to a new game, in the shortest form that holds them.
    pub(crate) fn set_restart_steps(&mut self, steps: Vec<RestartStep>) {
        (self.new_game, self.new_game_steps) = match &steps[..] {
            [only @ (RestartStep::Key(_) | RestartStep::Click(_))] => {
                (Some(only.clone()), Vec::new())
            }
            _ => (None, steps),
        };
    }

    /// Whether the end of a game may put something over the board that would take a click.
    pub(crate) fn may_interrupt(&self) -> bool {
        self.overlays || !self.dialog_keys.is_empty()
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

/// One step on the way to a new game.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RestartStep {
    Key(KeyStroke),
    /// Right and down from the middle of the grid's top edge, in the skin's pixels.
    Click([i16; 2]),
    /// The button with these words, wherever it is. The step is left out when there is none.
    Button(String),
}

impl std::fmt::Display for RestartStep {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Key(stroke) => write!(out, "{stroke}"),
            Self::Click(_) => write!(out, "a click"),
            Self::Button(words) => write!(out, "the button `{words}`"),
        }
    }
}

fn key_or_place<'de, D: Deserializer<'de>>(text: D) -> Result<Option<RestartStep>, D::Error> {
    Ok(Some(match text_or_list(text, "a key such as \"F2\", or a place to click as [x, y]")? {
        TextOrList::Text(key) => RestartStep::Key(key),
        TextOrList::List(offset) => RestartStep::Click(offset),
    }))
}
