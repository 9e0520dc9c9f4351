//! Takes one step towards a new game, and watches for what it leads to.

use std::time::Duration;

use super::candidate::{Candidate, Role};
use super::forms::Entry;
use crate::bot::devices::Delivery;
use crate::bot::session::GameSession;
use crate::bot::{Input, Waiting};
use crate::error::Result;
use crate::frame::{Pixel, Rect};
use crate::learning::Question;
use crate::profile::{FirstClick, RestartStep};
use crate::tracking::WindowChanges;
use crate::tracking::surroundings::changed_pixels;

/// How long a known step gets to work before it is taken again.
const KNOWN_STEP_PATIENCE: Duration = Duration::from_secs(1);
/// The same for a step that is only a guess, at least.
pub(super) const GUESS_PATIENCE: Duration = Duration::from_millis(500);
pub(super) const RELOAD_PATIENCE: Duration = Duration::from_secs(5);
/// The whole window is compared this often, since that takes longer than a look at the board.
pub(super) const WINDOW_CHECK: Duration = Duration::from_millis(60);
/// What lies within this many pixels of a click is taken for the icon that got it.
const ICON_REACH: i32 = 8;
/// How long the first win and the first loss are watched for a message that comes late.
const LATE_MESSAGE: Duration = Duration::from_millis(2300);

/// What a step has led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    NewGame,
    /// The window looks different, as when a dialog has closed or a menu has opened.
    Changed,
    Nothing,
    /// The step was not sent, because the game was not there to get it.
    Withheld,
}

/// Sends `candidate`, and waits for its effect.
pub(super) fn take_step(session: &mut GameSession, candidate: &Candidate) -> Result<Effect> {
    // If the board cannot be read and its window is not known, another program may be there.
    let is_in_view = session.tracker.unread().next().is_none() || session.is_unfamiliar();
    // Where hiding the board is the one way to stop the bot, a key must not raise its window.
    let is_vouched_for = session.game.window.is_some()
        && (session.seen().is_lost()
            || !session.devices.cannot_see_pointer()?
            || session.devices.windows.focused()? == session.game.window_id());
    if candidate.target.is_none() && !is_in_view && !is_vouched_for {
        return Ok(Effect::Withheld);
    }
    let before = session.is_unfamiliar().then(|| session.capture_window()).transpose()?;
    let dialog = session.dialog()?;
    let typed: Vec<Input> = candidate.entries.iter().flat_map(Entry::inputs).collect();
    for input in typed.into_iter().chain([candidate.input.clone()]) {
        if session.send(&input, candidate.target.as_ref())? == Delivery::Withheld {
            return Ok(Effect::Withheld);
        }
    }
    if candidate.role != Role::Menu {
        session.park_pointer()?;
    }
    let patience = match candidate.role {
        Role::Known | Role::Answer | Role::Forfeit => KNOWN_STEP_PATIENCE,
        Role::Guess if matches!(candidate.step, RestartStep::Button(_)) => KNOWN_STEP_PATIENCE,
        Role::Reload => RELOAD_PATIENCE,
        Role::Guess | Role::Redeal | Role::Menu => {
            GUESS_PATIENCE.max(3 * Duration::from_millis(session.behaviour().paint_ms.into()))
        }
    };
    // What an answer uncovers is there at once, but a page may load itself again after a click.
    let stillness = if candidate.closes_something { 2 * WINDOW_CHECK } else { GUESS_PATIENCE };
    let icon = match (&candidate.step, &candidate.input, &before) {
        (RestartStep::Click(_), &Input::Click(Pixel { x, y }), Some(window)) => {
            let area = Rect::new(x, y, 1, 1).grown(ICON_REACH).intersection(window.area());
            area.map(|area| window.cropped(area))
        }
        _ => None,
    };
    let watch = WindowWatch {
        dialog,
        changes: before.map(|frame| WindowChanges::since(frame, session.devices.now())),
        changed_at: None,
        checked_at: session.devices.now(),
        stillness,
    };
    match (wait_for_new_game(session, patience, Some(watch))?, icon) {
        // Some faces give the game up on one click, and start the next on another.
        (Effect::Nothing, Some(icon))
            if changed_pixels(&icon, &session.devices.screen.capture(icon.area())?) > 0 =>
        {
            Ok(Effect::Changed)
        }
        (effect, _) => Ok(effect),
    }
}

/// With a `watch`, the wait also ends once the window has changed and is still again.
pub(super) fn wait_for_new_game(
    session: &mut GameSession,
    patience: Duration,
    mut watch: Option<WindowWatch>,
) -> Result<Effect> {
    let may_open_itself = session.behaviour().first_click == FirstClick::Automatic
        || session.evidence.is_open(Question::FirstClick);
    let effect = session.wait_on_board(patience + RELOAD_PATIENCE / 2, |session, still| {
        if session.tracker.shows_new_game(may_open_itself) {
            return Ok(Some(Effect::NewGame));
        }
        // The click that starts a game may open a cell of it too, and some games open a few
        // themselves. An old board that is being covered cell by cell does not keep still.
        if session.is_unfamiliar() && session.tracker.shows_other_game() {
            return Ok((still.since_tile_change > GUESS_PATIENCE).then_some(Effect::NewGame));
        }
        let is_changing = match &mut watch {
            Some(watch) => match watch.check(session)? {
                Some(true) => return Ok(Some(Effect::Changed)),
                changed => changed.is_some(),
            },
            None => false,
        };
        let is_busy =
            is_changing || (still.awaits_learner && still.waited < patience + GUESS_PATIENCE);
        Ok((still.waited >= patience && !is_busy).then_some(Effect::Nothing))
    })?;
    Ok(effect.unwrap_or(Effect::Changed))
}

/// A message that came after the next game had begun would be taken for that game's. `question`
/// is the delay after a win or after a loss.
pub(in crate::bot) fn wait_for_late_message(
    session: &mut GameSession,
    question: Question,
) -> Result<()> {
    if !session.evidence.is_open(question) {
        return session.devices.pause(Duration::from_millis(session.behaviour().ending_ms.into()));
    }
    let (start, mut dialog) = (session.devices.now(), session.dialog()?);
    let (mut changes, mut delay) =
        (WindowChanges::since(session.capture_window()?, start), Duration::ZERO);
    session.poll_until(LATE_MESSAGE, WINDOW_CHECK, |session| {
        let now = session.dialog()?;
        if session.has_notable_change(&mut changes)? || now != dialog {
            (delay, dialog) = (session.devices.since(start) * 5 / 4, now);
        }
        Ok(None::<()>)
    })?;
    session.evidence.note_ending_delay(question, delay);
    Ok(())
}

/// Watches the game's window and its dialog for the effect of a step.
pub(super) struct WindowWatch {
    dialog: Option<crate::desktop::Window>,
    changes: Option<WindowChanges>,
    changed_at: Option<Duration>,
    checked_at: Duration,
    stillness: Duration,
}

impl WindowWatch {
    /// `None` while nothing has changed. After that, whether the window is still again.
    fn check(&mut self, session: &mut GameSession) -> Result<Option<bool>> {
        let now = session.devices.now();
        if session.devices.since(self.checked_at) > WINDOW_CHECK / 3
            && session.dialog()? != self.dialog
        {
            self.dialog = session.dialog()?;
            self.changed_at = Some(now);
            // The keys of a known game's dialogs need no second look at the window.
            if self.changes.is_none() {
                return Ok(Some(true));
            }
        }
        if session.devices.since(self.checked_at) > WINDOW_CHECK {
            self.checked_at = now;
            if let Some(changes) = &mut self.changes
                && session.has_notable_change(changes)?
            {
                self.changed_at = Some(now);
            }
        }
        Ok(self.changed_at.map(|moment| now.saturating_sub(moment) >= self.stillness))
    }
}
