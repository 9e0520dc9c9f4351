//! Getting from one game to the next.
//!
//! The [`Restarter`] takes one step at a time and checks whether a fresh board follows. `dialogs`
//! offers the answers to whatever lies over the game, and `candidates` lists every other way to
//! start a game, the likeliest first. A new way is one more entry in that list.

mod candidates;
mod demonstration;
mod dialogs;

use std::time::Duration;

pub(super) use dialogs::{answer_known_dialog, close_dialog, close_last_dialogs};

use super::devices::Delivery;
use super::game::STEADY;
use super::session::{BOARD_PATIENCE, GameSession};
use super::{Waiting, abandoned};
use crate::board::{Board, Cell};
use crate::conventions::ButtonKind;
use crate::error::Result;
use crate::learning::Question;
use crate::profile::{FirstClick, RestartStep};
use crate::tracking::surroundings::changed_pixels;
use candidates::{Candidate, Role, Scene};

/// How long a known step gets to work before it is taken again.
const KNOWN_STEP_PATIENCE: Duration = Duration::from_secs(1);
/// The same for a step that is only a guess, at least.
const GUESS_PATIENCE: Duration = Duration::from_millis(500);
const RELOAD_PATIENCE: Duration = Duration::from_secs(5);
/// How often a known step is taken before other ways are tried.
const KNOWN_STEP_TRIES: usize = 3;
const MAX_STEPS: usize = 40;
/// A game that seeds its boards with the time deals alike for this long.
const CLOCK_TICK: Duration = Duration::from_secs(1);
/// The whole window is compared this often, since that takes longer than a look at the board.
const WINDOW_CHECK: Duration = Duration::from_millis(60);
/// A step that changes this many pixels has opened or closed something. A timer changes fewer.
const NOTABLE_PIXELS: usize = 8000;
/// How long the first win and the first loss are watched for a message that comes late.
const LATE_MESSAGE: Duration = Duration::from_millis(1100);

/// How long a window gets to take the size of another level.
const RESIZE_TIME: Duration = Duration::from_millis(300);

/// What a step has led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effect {
    NewGame,
    /// The window looks different, as when a dialog has closed or a menu has opened.
    Changed,
    Nothing,
    /// The step was not sent, because the game was not there to get it.
    Withheld,
}

/// The steps of one try at a new game, and what each led to.
#[derive(Default)]
struct Attempt(Vec<(Candidate, Effect)>);

impl Attempt {
    /// Whether `candidate` deserves a try. One that did nothing deserves another once the window has
    /// changed, since an overlay may have taken its click.
    fn allows(&self, candidate: &Candidate) -> bool {
        let is_same = |(taken, _): &&(Candidate, Effect)| taken.is_same_as(candidate);
        let since_change = self.0.iter().rev().take_while(|(_, effect)| *effect != Effect::Changed);
        let (in_all, lately) =
            (self.0.iter().filter(is_same).count(), since_change.filter(is_same).count());
        match candidate.role {
            Role::Known => {
                in_all < KNOWN_STEP_TRIES && (lately == 0 || candidate.is_only_known_step)
            }
            Role::Answer => in_all < 3 && lately == 0,
            Role::Guess => in_all < 2 && lately == 0,
            Role::Menu | Role::Reload => in_all == 0,
        }
    }

    /// The steps that led to the new game, without the answers that any dialog gets anyway.
    fn way(&self) -> Vec<RestartStep> {
        let Some(((last, _), earlier)) = self.0.split_last() else { return Vec::new() };
        // Only a step that opened the menu or the page with the last step in it is needed.
        let opener = earlier.last().filter(|(step, effect)| {
            *effect == Effect::Changed && step.role != Role::Answer && last.role == Role::Answer
        });
        opener
            .map(|(step, _)| step)
            .into_iter()
            .chain([last])
            .map(|taken| taken.step.clone())
            .collect()
    }
}

/// Starts new games, and remembers what it has seen of the earlier ones.
#[derive(Default)]
pub(super) struct Restarter {
    /// The last sound board of the game before the one that has just ended.
    last_board: Option<Board>,
    /// The step that started the game which has just ended.
    last_step: Option<RestartStep>,
    deals_by_clock: bool,
    has_dealt_other_mines: bool,
    /// Steps that deal the same mines again. They are taken only if nothing else works.
    replaying: Vec<RestartStep>,
    buttons: candidates::ButtonCache,
    /// Whether this game's fresh board takes no click until a button has started it.
    needs_start: bool,
}

/// Whether two games had the same mines, to judge by the cells that were opened in both.
fn is_same_layout(one: &Board, other: &Board) -> bool {
    let both = one.cells().iter().zip(other.cells()).filter(|(a, b)| a.is_open() && b.is_open());
    let numbers = both.clone().filter(|(a, _)| **a != Cell::Open(0)).count();
    one == other
        || (one.size() == other.size() && numbers >= 6 && both.clone().all(|(a, b)| a == b))
}

impl Restarter {
    /// Whether the way to a new game has been seen to deal other mines than the game before had.
    pub(super) fn has_dealt_other_mines(&self) -> bool {
        self.has_dealt_other_mines
    }

    /// Returns once the screen shows a new game.
    pub(super) fn start_new_game(&mut self, session: &mut GameSession) -> Result<()> {
        if session.has_ignored_first_click {
            self.needs_start = true;
        } else {
            self.find_fresh_board(session)?;
        }
        let has_ignored = std::mem::take(&mut session.has_ignored_first_click);
        if self.needs_start && !self.press_start(session)? && has_ignored {
            return Err(abandoned(
                "the game did not react to a first click, and has no start button",
            )
            .with_help("start a game by hand, and check that it takes clicks"));
        }
        Ok(())
    }

    /// Presses the button that starts a board which is shown already. Returns whether there is one.
    fn press_start(&mut self, session: &mut GameSession) -> Result<bool> {
        let Some(button) = candidates::start_button(session, &mut self.buttons)? else {
            return Ok(false);
        };
        tracing::debug!("the board may be waiting for {}", button.step);
        let delivery = session.send(&button.input, None)?;
        session.park_pointer()?;
        session.devices.pause(RESIZE_TIME)?;
        session.tracker.end_game();
        session.relocate()?;
        Ok(delivery == Delivery::Sent)
    }

    fn find_fresh_board(&mut self, session: &mut GameSession) -> Result<()> {
        self.check_for_replay(session)?;
        let first_click_at = session.controls.first_click_at;
        if first_click_at.is_some() {
            Self::wait_for_late_message(session)?;
        }
        if let Some(dealt_at) = first_click_at {
            let least = if self.deals_by_clock { CLOCK_TICK } else { Duration::ZERO };
            let interval =
                Duration::from_millis(session.behaviour().deal_interval_ms.into()).max(least);
            session.devices.pause(interval.saturating_sub(session.devices.since(dealt_at)))?;
        }
        // A message may have stopped the game before it painted its first click. That board looks
        // fresh until some time after the message has gone.
        let may_only_look_fresh = first_click_at.is_some() && session.seen().is_unopened();
        session.tracker.end_game();
        session.park_pointer()?;
        let mut attempt = Attempt::default();
        let mut has_started = self.take_steps(session, &mut attempt)?;
        if has_started && may_only_look_fresh && !Self::stays_fresh(session)? {
            has_started = self.take_steps(session, &mut attempt)?;
        }
        if has_started {
            let is_users_first = session.options.new_game.is_some() && self.last_step.is_none();
            self.remember(session, &attempt);
            // A step may have chosen another level, whose board begins as the old one did.
            let is_level = |step: &RestartStep| matches!(step, RestartStep::Button(words) if matches!(session.options.conventions.button(words), Some((ButtonKind::Level, ..))));
            let may_resize = is_users_first || attempt.way().iter().any(is_level);
            if may_resize {
                session.devices.pause(RESIZE_TIME)?;
            }
            if may_resize || session.has_window_changed()? {
                session.relocate()?;
            }
            return Ok(());
        }
        session.keep_picture("no-new-game")?;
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

    /// The same mines twice mean that the game deals by the clock. A third time, it is the step.
    fn check_for_replay(&mut self, session: &mut GameSession) -> Result<()> {
        let board =
            if session.seen().is_lost() { session.seen() } else { session.tracker.believed() };
        let Some(last) = self
            .last_board
            .replace(board.clone())
            .filter(|_| session.controls.first_click_at.is_some())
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
        let may_replace = session.behaviour().overlays && session.options.new_game.is_none();
        if let Some(step) = self.last_step.take().filter(|_| may_replace) {
            tracing::debug!("{step} deals the same mines again");
            let mut steps = session.behaviour().restart_steps();
            steps.retain(|known| *known != step);
            session.evidence.note_restart_steps(steps);
            self.replaying.push(step);
        }
        Ok(())
    }

    /// A message that came after the next game had begun would be taken for that game's.
    fn wait_for_late_message(session: &mut GameSession) -> Result<()> {
        let question =
            if session.has_won_last_game { Question::WinDelay } else { Question::LossDelay };
        if !session.evidence.is_open(question) {
            return session
                .devices
                .pause(Duration::from_millis(session.behaviour().ending_ms.into()));
        }
        let (start, mut last) =
            (session.devices.now(), (session.capture_window()?, session.dialog()?));
        let mut delay = Duration::ZERO;
        session.poll_until(LATE_MESSAGE, WINDOW_CHECK, |session| {
            let now = (session.capture_window()?, session.dialog()?);
            if now.1 != last.1 || changed_pixels(&last.0, &now.0) > NOTABLE_PIXELS {
                (delay, last) = (session.devices.since(start) * 5 / 4, now);
            }
            Ok(None::<()>)
        })?;
        session.evidence.note_ending_delay(question, delay);
        Ok(())
    }

    /// Returns whether a new game has started.
    fn take_steps(&mut self, session: &mut GameSession, attempt: &mut Attempt) -> Result<bool> {
        let (mut in_view_at, mut unchanged) = (session.devices.now(), None);
        while attempt.0.len() < MAX_STEPS {
            session.follow_window()?;
            let is_fresh =
                Self::wait_for_new_game(session, Duration::ZERO, None)? == Effect::NewGame;
            let mut scene =
                unchanged.take().filter(|_| !is_fresh).map_or_else(|| Scene::new(session), Ok)?;
            // A game may clear its board by itself, or stop for a message before it paints the mines.
            let may_be_new = !attempt.0.is_empty() || session.behaviour().overlays;
            if is_fresh && may_be_new && !scene.has_dialog_to_answer(session) {
                return Ok(true);
            }
            let allows = |candidate: &Candidate| attempt.allows(candidate);
            let Some(candidate) =
                candidates::next(session, &mut scene, &mut self.buttons, &self.replaying, &allows)?
            else {
                // The last step may only be slow.
                return Ok(!attempt.0.is_empty() && (is_fresh || Self::comes_late(session)?));
            };
            // Reading the window takes a while, in which a slow step may have done its work.
            if !is_fresh
                && session.behaviour().overlays
                && Self::wait_for_new_game(session, Duration::ZERO, None)? == Effect::NewGame
            {
                continue;
            }
            let effect = Self::take(session, &candidate)?;
            unchanged =
                (effect == Effect::Nothing && candidate.role == Role::Guess).then_some(scene);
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
            attempt.0.push((candidate, effect));
            if effect == Effect::NewGame {
                session.follow_window()?;
            }
            if effect == Effect::NewGame
                && (!session.behaviour().overlays || session.dialog()?.is_none())
            {
                return Ok(true);
            }
            if effect != Effect::NewGame
                && !is_dialog_gone
                && session.tracker.may_have_moved()
                && (effect == Effect::Changed || attempt.0.len() < 3)
            {
                session.relocate()?;
            }
        }
        Ok(false)
    }

    /// Whether a new game appears after all, in the board's place or in another.
    fn comes_late(session: &mut GameSession) -> Result<bool> {
        let found = session.poll_until(RELOAD_PATIENCE, WINDOW_CHECK, |session| {
            if session.behaviour().overlays && session.tracker.may_have_moved() {
                session.relocate()?;
            }
            let effect = Self::wait_for_new_game(session, GUESS_PATIENCE, None)?;
            Ok((effect == Effect::NewGame).then_some(()))
        });
        Ok(found?.is_some())
    }

    fn take(session: &mut GameSession, candidate: &Candidate) -> Result<Effect> {
        // Without a window to vouch for it, a board that cannot be read may be another program.
        let is_in_view = session.tracker.unread().next().is_none() || session.behaviour().overlays;
        // Where hiding the board is the one way to stop the bot, a key must not raise its window.
        let is_vouched_for = session.game.window.is_some()
            && (session.seen().is_lost()
                || !session.devices.is_deaf_to_user()?
                || session.devices.windows.focused()? == session.game.window_id());
        if candidate.target.is_none() && !is_in_view && !is_vouched_for {
            return Ok(Effect::Withheld);
        }
        let before = session.behaviour().overlays.then(|| session.capture_window()).transpose()?;
        let dialog = session.dialog()?;
        if session.send(&candidate.input, candidate.target.as_ref())? == Delivery::Withheld {
            return Ok(Effect::Withheld);
        }
        if candidate.role != Role::Menu {
            session.park_pointer()?;
        }
        let patience = match candidate.role {
            Role::Known | Role::Answer => KNOWN_STEP_PATIENCE,
            Role::Guess if matches!(candidate.step, RestartStep::Button(_)) => KNOWN_STEP_PATIENCE,
            Role::Reload => RELOAD_PATIENCE,
            Role::Guess | Role::Menu => {
                GUESS_PATIENCE.max(3 * Duration::from_millis(session.behaviour().paint_ms.into()))
            }
        };
        // What an answer uncovers is there at once, but a page may load itself again after a click.
        let stillness = if candidate.closes_something { 2 * WINDOW_CHECK } else { GUESS_PATIENCE };
        let watch = WindowWatch {
            dialog,
            last: before,
            changed_at: None,
            checked_at: session.devices.now(),
            stillness,
        };
        Self::wait_for_new_game(session, patience, Some(watch))
    }

    /// With a `watch`, the wait also ends once the window has changed and is still again.
    fn wait_for_new_game(
        session: &mut GameSession,
        patience: Duration,
        mut watch: Option<WindowWatch>,
    ) -> Result<Effect> {
        let may_open_itself = session.behaviour().first_click == FirstClick::Automatic
            || session.evidence.is_open(Question::FirstClick);
        let effect = session.wait_on_board(patience + RELOAD_PATIENCE / 2, |session, rest| {
            if session.tracker.shows_new_game(may_open_itself) {
                return Ok(Some(Effect::NewGame));
            }
            // The click that starts a game may open a cell of it too, and some games open a few
            // themselves. An old board that is being covered cell by cell does not keep still.
            if session.behaviour().overlays && session.tracker.shows_other_game() {
                return Ok((rest.tiles > GUESS_PATIENCE).then_some(Effect::NewGame));
            }
            let is_changing = match &mut watch {
                Some(watch) => match watch.check(session)? {
                    Some(true) => return Ok(Some(Effect::Changed)),
                    changed => changed.is_some(),
                },
                None => false,
            };
            let is_busy =
                is_changing || (rest.awaits_learner && rest.waited < patience + GUESS_PATIENCE);
            Ok((rest.waited >= patience && !is_busy).then_some(Effect::Nothing))
        })?;
        Ok(effect.unwrap_or(Effect::Changed))
    }

    fn remember(&mut self, session: &mut GameSession, attempt: &Attempt) {
        let (way, known) = (attempt.way(), session.behaviour().restart_steps());
        self.last_step = way.last().cloned();
        if way.iter().all(|step| known.contains(step) || self.replaying.contains(step))
            || !session.behaviour().overlays
        {
            return;
        }
        tracing::debug!("a new game starts by: {way:?}");
        // A win and a loss may show different buttons, and one that is not there costs nothing.
        let buttons = known
            .into_iter()
            .filter(|step| matches!(step, RestartStep::Button(_)) && !way.contains(step));
        session.evidence.note_restart_steps(buttons.chain(way.iter().cloned()).collect());
    }
}

/// Watches the game's window and its dialog for the effect of a step.
struct WindowWatch {
    dialog: Option<crate::desktop::Window>,
    last: Option<crate::frame::Frame>,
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
            if self.last.is_none() {
                return Ok(Some(true));
            }
        }
        if session.devices.since(self.checked_at) > WINDOW_CHECK {
            self.checked_at = now;
            if let Some(last) = &mut self.last {
                let frame = session.capture_window()?;
                if changed_pixels(last, &frame) > NOTABLE_PIXELS {
                    (*last, self.changed_at) = (frame, Some(now));
                }
            }
        }
        Ok(self.changed_at.map(|moment| now.saturating_sub(moment) >= self.stillness))
    }
}
