//! A step towards a new game that can be taken now, and why it would be taken.

use super::forms::Entry;
use crate::bot::Input;
use crate::bot::session::GameSession;
use crate::conventions::Setting;
use crate::desktop::Window;
use crate::frame::Pixel;
use crate::input::KeyStroke;
use crate::profile::RestartStep;
use crate::tracking::surroundings::Label;

/// Why a step is taken, which decides how often it is tried and how long it is waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The profile or an earlier game has shown it.
    Known,
    /// It answers a dialog, an overlay or a menu.
    Answer,
    Guess,
    /// The same click on the board has just dealt a game, and opened a mine in it.
    Redeal,
    /// It opens a menu, in which a new game may be.
    Menu,
    Reload,
    /// It opens a mine, to end a game that has not noticed its win.
    Forfeit,
}

/// A step that can be taken now.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// The step as a profile would keep it.
    pub step: RestartStep,
    pub input: Input,
    /// The dialog or the menu that gets the input, if it is not the game's window.
    pub target: Option<Window>,
    pub role: Role,
    /// Whether it only closes a dialog or opens a menu.
    pub closes_something: bool,
    pub is_only_known_step: bool,
    /// What is typed before it, into a prompt or a form.
    pub entries: Vec<Entry>,
}

impl Candidate {
    pub(super) fn new(step: RestartStep, input: Input, role: Role) -> Self {
        Self {
            step,
            input,
            target: None,
            role,
            closes_something: role == Role::Menu,
            is_only_known_step: false,
            entries: Vec::new(),
        }
    }

    pub(super) fn key(stroke: KeyStroke, role: Role) -> Self {
        Self::new(RestartStep::Key(stroke.clone()), Input::Key(stroke), role)
    }

    pub(super) fn button(words: &str, label: &Label, role: Role) -> Self {
        Self::new(RestartStep::Button(words.to_owned()), Input::Click(label.bounds.centre()), role)
    }

    pub(super) fn click(session: &GameSession, place: Pixel) -> Self {
        Self::new(session.step_at(place), Input::Click(place), Role::Guess)
    }

    /// A title and a button may have the same words, so their places tell them apart. The buttons of
    /// two dialogs may have the same place.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let are_other_words = match (&self.step, &other.step) {
            (RestartStep::Button(mine), RestartStep::Button(theirs)) => mine != theirs,
            _ => false,
        };
        let is_same_input = match (&self.input, &other.input) {
            (Input::Click(a), Input::Click(b)) => a.distance(*b) < 8 && !are_other_words,
            (a, b) => a == b,
        };
        is_same_input
            && self.target.is_some() == other.target.is_some()
            && self.prompted_setting() == other.prompted_setting()
    }

    /// What the prompt asks for that this answers. One prompt may follow another in the same place.
    fn prompted_setting(&self) -> Option<Setting> {
        self.entries.iter().find(|entry| entry.field.is_none()).map(|entry| entry.setting)
    }
}
