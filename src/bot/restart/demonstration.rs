//! Watches the user start one game by hand, and keeps the steps.

use std::time::Duration;

use crate::bot::UserRequest;
use crate::bot::session::GameSession;
use crate::error::Result;
use crate::frame::{Frame, Pixel, Rect};
use crate::profile::RestartStep;
use crate::tracking::surroundings::labels_in;

const USER_PATIENCE: Duration = Duration::from_mins(2);
/// How long the user's hand must rest before the bot takes the mouse back.
const HAND_AT_REST: Duration = Duration::from_millis(600);
/// A click is on a label if it is within this many pixels of its letters.
const BUTTON_PADDING: i32 = 12;

/// The button that the user has pressed, by its words if it has some and else by its place.
fn step_for(session: &GameSession, place: Pixel, screen: &Frame) -> RestartStep {
    let labels = labels_in(screen, screen.area(), None);
    let is_pressed = |label: &&crate::tracking::surroundings::Label| {
        label.bounds.grown(BUTTON_PADDING).contains(place)
            && crate::conventions::letters(&label.text).len() >= 2
    };
    labels
        .iter()
        .find(is_pressed)
        .map_or_else(|| session.step_at(place), |label| RestartStep::Button(label.text.clone()))
}

/// Returns whether a user was there and has started a game.
pub(super) fn watch_user_start_game(session: &mut GameSession) -> Result<bool> {
    if !session.options.learns || !session.reporter.ask(UserRequest::StartAGame) {
        return Ok(false);
    }
    session.devices.hand_over_mouse();
    let (mut presses, mut was_pressed) = (Vec::new(), false);
    let started = session.wait_on_board(USER_PATIENCE, |session, _| {
        let press = session.devices.user_press()?;
        if let Some(place) = press.filter(|_| !was_pressed) {
            let around = Rect::new(place.x - 200, place.y - 40, 400, 80);
            // A click on the terminal, or on another program, is no step of the game's.
            let is_in_game = session.is_on_top_at(place)?
                || session.dialog()?.is_some()
                || session.devices.popup_at(place, None)?.is_some();
            if is_in_game {
                presses.push((place, session.devices.screen.capture(around)?));
            }
        }
        was_pressed = press.is_some();
        Ok((session.tracker.shows_new_game(true) && !was_pressed).then_some(()))
    })?;
    if started.is_none() {
        return Ok(false);
    }
    let steps: Vec<RestartStep> =
        presses.iter().map(|(place, screen)| step_for(session, *place, screen)).collect();
    if steps.is_empty() {
        session
            .reporter
            .note("no click was seen; if a key starts a game, name it with --new-game")?;
    } else {
        session.evidence.note_restart_steps(steps);
    }
    session.devices.wait_for_still_pointer(HAND_AT_REST)?;
    Ok(true)
}
