//! Getting from one game to the next.
//!
//! The [`Restarter`] takes one step at a time and checks whether a fresh board follows. `dialogs`
//! offers the answers to whatever lies over the game, and `sources` lists every other way to
//! start a game, the likeliest first. A way that is a key or a left click is one more entry in
//! that list. `choice` picks the next step, and `step` takes it.

mod attempt;
mod candidate;
mod choice;
mod contents;
mod demonstration;
mod dialogs;
mod forms;
mod launcher;
mod other_skin;
mod sources;
mod step;

use std::time::Duration;

pub(super) use contents::page_top;
pub(super) use dialogs::{answer_known_dialog, close_dialog, close_last_dialogs};
pub(super) use step::wait_for_late_message;

use super::game::{Played, STEADY};
use super::session::{BOARD_PATIENCE, GameSession};
use super::{Waiting, abandoned};
use crate::board::{Board, Cell};
use crate::conventions::ButtonKind;
use crate::error::Result;
use crate::profile::RestartStep;
use attempt::Attempt;
use candidate::{Candidate, Role};
use contents::{ButtonCache, WindowContents, is_board_gone};
use step::{Effect, GUESS_PATIENCE, RELOAD_PATIENCE, WINDOW_CHECK, take_step, wait_for_new_game};

const MAX_STEPS: usize = 60;
/// A game that seeds its boards with the time deals alike for this long.
const CLOCK_TICK: Duration = Duration::from_secs(1);
/// How long a window gets to take the size of another level.
const RESIZE_TIME: Duration = Duration::from_millis(300);

/// Starts new games, and remembers what it has seen of the earlier ones.
#[derive(Default)]
pub(super) struct Restarter {
    /// The last sound board of the game before the one that has just ended.
    last_board: Option<Board>,
    /// The step that started the game which has just ended.
    last_step: Option<RestartStep>,
    deals_by_clock: bool,
    has_dealt_other_mines: bool,
    /// Steps that deal the same mines again, or a board that takes no click. They are taken only if
    /// nothing else works.
    poor_steps: Vec<RestartStep>,
    buttons: ButtonCache,
    /// The button without which this game's fresh board takes no click.
    start_step: Option<RestartStep>,
    /// Whether the board on the screen has taken no first click.
    was_ignored: bool,
}

/// Whether two games had the same mines, to judge by the cells that were opened in both.
fn is_same_layout(one: &Board, other: &Board) -> bool {
    let both = one.cells().iter().zip(other.cells()).filter(|(a, b)| a.is_open() && b.is_open());
    let numbers = both.clone().filter(|(a, _)| **a != Cell::Open(0)).count();
    one == other
        || (one.size() == other.size() && numbers >= 6 && both.clone().all(|(a, b)| a == b))
}

/// What the button of `step` says, if it is one.
fn kind_of(session: &GameSession, step: &RestartStep) -> Option<ButtonKind> {
    let RestartStep::Button(words) = step else { return None };
    session.options.conventions.button_or_size(words).map(|found| found.0)
}

/// Whether `taken` has started a game, even if the board looks as it did.
fn must_have_dealt(session: &GameSession, taken: &Candidate, effect: Effect) -> bool {
    use ButtonKind::{Level, NewGame, Start};
    let is_start = matches!(kind_of(session, &taken.step), Some(NewGame | Start | Level));
    taken.role == Role::Reload
        || (is_start && taken.role == Role::Answer && effect == Effect::Changed)
}

impl Restarter {
    /// Whether the way to a new game has been seen to deal other mines than the game before had.
    pub(super) fn has_dealt_other_mines(&self) -> bool {
        self.has_dealt_other_mines
    }

    /// Returns once the screen shows a new game. `last` is what came of the game before it.
    pub(super) fn start_new_game(&mut self, session: &mut GameSession, last: Played) -> Result<()> {
        let was_ignored_before = self.was_ignored;
        self.was_ignored = last == Played::IgnoredFirstClick;
        if self.was_ignored {
            if let Some(button) = self.next_start_button(session, was_ignored_before)? {
                return self.press_start(session, button);
            }
            if was_ignored_before {
                self.start_step = None;
                self.pass_over_last_step(session);
            }
            // The board only looked fresh, as one may that was lost with its first click.
            session.tracker.note_finished_picture();
            return self.find_fresh_board(session)?.then_some(()).ok_or_else(|| {
                abandoned("the game did not react to a first click, and has no start button")
                    .with_help("start a game by hand, and check that it takes clicks")
            });
        }
        if !self.find_fresh_board(session)? {
            Self::ask_user_for_new_game(session)?;
        }
        let Some(step) = self.start_step.clone() else { return Ok(()) };
        let mut buttons = sources::start_buttons(session, &mut self.buttons)?.into_iter();
        let button = buttons.find(|button| button.step == step);
        button.map_or(Ok(()), |same| self.press_start(session, same))
    }

    /// The button to try on a fresh board that has taken no click. If it `is_second_try`, that is only
    /// a "Start" after a level, which may have been no more than a choice.
    fn next_start_button(
        &mut self,
        session: &mut GameSession,
        is_second_try: bool,
    ) -> Result<Option<Candidate>> {
        let is_level = |session: &_, step: &_| kind_of(session, step) == Some(ButtonKind::Level);
        if is_second_try && !self.start_step.as_ref().is_some_and(|step| is_level(session, step)) {
            return Ok(None);
        }
        let mut buttons = sources::start_buttons(session, &mut self.buttons)?.into_iter();
        Ok(buttons.find(|Candidate { step, .. }| {
            !is_second_try || !(is_level(session, step) || self.last_step.as_ref() == Some(step))
        }))
    }

    /// Presses the button that starts a board which is shown already.
    fn press_start(&mut self, session: &mut GameSession, button: Candidate) -> Result<()> {
        tracing::debug!("the board may be waiting for {}", button.step);
        session.tracker.end_game();
        if take_step(session, &button)? != Effect::Withheld {
            self.start_step = Some(button.step);
        }
        session.devices.pause(RESIZE_TIME)?;
        session.relocate()
    }

    /// Returns whether any of the bot's own ways has led to a new game.
    fn find_fresh_board(&mut self, session: &mut GameSession) -> Result<bool> {
        self.check_for_replay(session)?;
        let first_click_at = session.input_history.first_click_at;
        if first_click_at.is_some() {
            wait_for_late_message(session, session.delay_of_last_ending())?;
        }
        if let Some(dealt_at) = first_click_at {
            let least = if self.deals_by_clock { CLOCK_TICK } else { Duration::ZERO };
            let interval =
                Duration::from_millis(session.behaviour().deal_interval_ms.into()).max(least);
            session.devices.pause(interval.saturating_sub(session.devices.since(dealt_at)))?;
        }
        // A message may have stopped the game before it painted its first click. That board looks
        // fresh until some time after the message has gone, and cannot be read if that dims it.
        let is_unpainted = session.seen().is_unopened()
            || (session.tracker.believed().is_unopened() && is_board_gone(session));
        let may_only_look_fresh = first_click_at.is_some() && is_unpainted;
        session.tracker.end_game();
        session.park_pointer()?;
        // The bot has not seen this game begin, so only what its steps bring up counts as new.
        if session.window_at_start.is_none() && session.is_unfamiliar() {
            session.window_at_start = Some(session.capture_window()?);
        }
        let mut attempt = Attempt::default();
        let mut has_started = self.take_steps(session, &mut attempt)?;
        if has_started && may_only_look_fresh && !Self::stays_fresh(session)? {
            has_started = self.take_steps(session, &mut attempt)?;
        }
        if has_started {
            let is_users_first = session.options.new_game.is_some() && self.last_step.is_none();
            self.remember(session, &attempt);
            // A step may have chosen another level, whose board begins as the old one did.
            let is_level = |step| kind_of(session, step) == Some(ButtonKind::Level);
            let may_resize = is_users_first || attempt.needed_steps().iter().any(is_level);
            if may_resize {
                session.devices.pause(RESIZE_TIME)?;
            }
            let may_have_moved = session.has_board_moved() || session.has_window_changed()?;
            if may_resize || may_have_moved || session.has_border_changed()? {
                session.relocate()?;
            }
        } else {
            session.keep_picture("no-new-game")?;
        }
        Ok(has_started)
    }

    fn ask_user_for_new_game(session: &mut GameSession) -> Result<()> {
        if demonstration::watch_user_start_game(session)? {
            return Ok(());
        }
        Err(if session.behaviour().restart_steps().is_empty() {
            abandoned("no way to start a new game was found").with_help(
                "say how with --new-game KEY or --new-game X,Y, or run in a terminal and show it once",
            )
        } else {
            abandoned("the game did not start anew")
                .with_help("keep its window in view, and check `new_game` in the profile")
        })
    }

    fn stays_fresh(session: &mut GameSession) -> Result<bool> {
        let fresh = session.seen().clone();
        let change = session
            .wait_on_board(STEADY, |session, _| Ok((*session.seen() != fresh).then_some(())))?;
        Ok(change.is_none())
    }

    /// After one game with the same mines as the last, games are started a second apart, in case
    /// they are dealt by the clock. After another, the step that started it is avoided.
    fn check_for_replay(&mut self, session: &mut GameSession) -> Result<()> {
        let board =
            if session.seen().is_lost() { session.seen() } else { session.tracker.believed() };
        let Some(last) = self
            .last_board
            .replace(board.clone())
            .filter(|_| session.input_history.first_click_at.is_some())
        else {
            return Ok(());
        };
        if !is_same_layout(&last, board) || board.is_unopened() {
            self.has_dealt_other_mines |= !last.is_unopened() && !board.is_unopened();
            return Ok(());
        }
        self.has_dealt_other_mines = false;
        if !std::mem::replace(&mut self.deals_by_clock, true) {
            return session
                .reporter
                .note("the game dealt the same mines twice, so games now start a second apart");
        }
        self.pass_over_last_step(session);
        Ok(())
    }

    fn pass_over_last_step(&mut self, session: &mut GameSession) {
        let may_replace = session.is_unfamiliar() && session.options.new_game.is_none();
        if let Some(step) = self.last_step.take().filter(|_| may_replace) {
            tracing::debug!("{step} leads to no good game, and is passed over");
            let mut steps = session.behaviour().restart_steps();
            steps.retain(|known| *known != step);
            session.evidence.note_restart_steps(steps);
            self.poor_steps.push(step);
        }
    }

    /// Returns whether a new game has started.
    fn take_steps(&mut self, session: &mut GameSession, attempt: &mut Attempt) -> Result<bool> {
        let (mut in_view_at, mut unchanged) = (session.devices.now(), None);
        let (at_end, mut has_left_dialog) = (session.tracker.reader.picture().clone(), false);
        let mut is_second_reading = false;
        while attempt.0.len() < MAX_STEPS {
            session.follow_window()?;
            let is_fresh = wait_for_new_game(session, Duration::ZERO, None)? == Effect::NewGame;
            let mut contents = unchanged
                .take()
                .filter(|_| !is_fresh)
                .map_or_else(|| WindowContents::new(session), Ok)?;
            // A message often comes only after the cells have shown the result.
            if attempt.0.is_empty() {
                let lines = contents.new_labels.iter().map(|label| label.text.as_str());
                session.announcements.note(session.options.conventions.message(lines));
            }
            // A game may clear its board by itself, or stop for a message before it paints the mines.
            let may_be_new = !attempt.0.is_empty() || contents.may_have_dealt_by_itself(session);
            // A board whose mines pass for covered cells may look fresh under a menu.
            let is_in_menu = attempt.has_just_opened_menu()
                && !dialogs::answers(session, &contents, dialogs::Goal::NewGameInMenu).is_empty();
            if is_fresh && may_be_new && !is_in_menu && !contents.has_dialog_to_answer(session) {
                return Ok(true);
            }
            if !is_fresh && other_skin::shows_fresh_board(session, &contents, &at_end)? {
                session.reporter.note("the new board has other tiles, so they are learned anew")?;
                session.forget_skin();
                return Ok(true);
            }
            let Some(candidate) = choice::next_step(
                session,
                &mut contents,
                &mut self.buttons,
                &self.poor_steps,
                attempt,
            )?
            else {
                if let Some(dialog) = &contents.dialog
                    && !std::mem::replace(&mut has_left_dialog, true)
                    && session.get_past(dialog, contents.may_be_question(session))?
                {
                    continue;
                }
                // The last step may only be slow.
                return Ok(
                    !attempt.0.is_empty() && (is_fresh || Self::wait_for_late_game(session)?)
                );
            };
            // Reading the window takes a while, in which a slow step may have done its work.
            if !is_fresh
                && session.is_unfamiliar()
                && wait_for_new_game(session, Duration::ZERO, None)? == Effect::NewGame
            {
                continue;
            }
            // Another page may have come up too. One that never keeps still is read only twice.
            is_second_reading = !is_second_reading && contents.is_outdated(session)?;
            if is_second_reading {
                continue;
            }
            let effect = take_step(session, &candidate)?;
            unchanged =
                (effect == Effect::Nothing && candidate.role == Role::Guess).then_some(contents);
            tracing::debug!("{} ({:?}): {effect:?}", candidate.step, candidate.role);
            if effect == Effect::Withheld {
                if session.devices.since(in_view_at) > BOARD_PATIENCE {
                    return Ok(false);
                }
                if !session.close_menu()? {
                    session.devices.pause(WINDOW_CHECK / 4)?;
                    session.recover(in_view_at)?;
                }
                continue;
            }
            in_view_at = session.devices.now();
            let is_dialog_gone = effect == Effect::Changed && candidate.role == Role::Answer;
            if let (RestartStep::Key(stroke), true) =
                (&candidate.step, is_dialog_gone && candidate.target.is_some())
            {
                session.follow_window()?;
                session.evidence.note_dialog_key(stroke);
            }
            // On a page that has moved, every button looks like that of a new dialog.
            let is_only_dismissed = is_dialog_gone
                && matches!(kind_of(session, &candidate.step), None | Some(ButtonKind::Dismiss));
            // A board that has never taken a click looks just like the one that replaces it.
            if self.was_ignored && must_have_dealt(session, &candidate, effect) {
                session.tracker.forget_finished_picture();
            }
            attempt.0.push((candidate, effect));
            if effect == Effect::NewGame {
                session.follow_window()?;
            }
            if effect == Effect::NewGame
                && (!session.is_unfamiliar()
                    || !(attempt.has_just_opened_menu() || session.dialog()?.is_some()))
            {
                return Ok(true);
            }
            if effect != Effect::NewGame && !is_only_dismissed {
                Self::look_for_board(session, effect, attempt)?;
            }
        }
        Ok(false)
    }

    /// After a step whose `effect` was no new game in the grid's place, looks for one elsewhere. A search
    /// takes its time, so a step that has changed nothing gets one only early in the `attempt`.
    fn look_for_board(session: &mut GameSession, effect: Effect, attempt: &Attempt) -> Result<()> {
        let (tracker, has_changed) = (&session.tracker, effect == Effect::Changed);
        let may_be_miscut =
            session.is_unfamiliar() && has_changed && tracker.unread().next().is_some();
        let may_have_moved = tracker.may_have_moved() && (has_changed || attempt.0.len() < 3);
        if may_have_moved || (may_be_miscut && tracker.may_be_miscut_fresh_board()) {
            session.relocate()
        } else if may_be_miscut {
            session.relocate_if_fresh()
        } else {
            Ok(())
        }
    }

    /// Whether a new game appears after all, in the board's place or in another.
    fn wait_for_late_game(session: &mut GameSession) -> Result<bool> {
        let found = session.poll_until(RELOAD_PATIENCE, WINDOW_CHECK, |session| {
            if session.is_unfamiliar() && session.tracker.may_have_moved() {
                session.relocate()?;
            }
            let effect = wait_for_new_game(session, GUESS_PATIENCE, None)?;
            Ok((effect == Effect::NewGame).then_some(()))
        });
        Ok(found?.is_some())
    }

    fn remember(&mut self, session: &mut GameSession, attempt: &Attempt) {
        let (needed_steps, known) = (attempt.needed_steps(), session.behaviour().restart_steps());
        self.last_step = needed_steps.last().cloned();
        if needed_steps.iter().all(|step| known.contains(step) || self.poor_steps.contains(step))
            || !session.is_unfamiliar()
        {
            return;
        }
        tracing::debug!("a new game starts by: {needed_steps:?}");
        // A win and a loss may show different buttons, and one that is not there costs nothing.
        let buttons = known
            .into_iter()
            .filter(|step| matches!(step, RestartStep::Button(_)) && !needed_steps.contains(step));
        session.evidence.note_restart_steps(buttons.chain(needed_steps.iter().cloned()).collect());
    }
}
