//! Every way to start a new game that the bot knows of, the likeliest first.

#![expect(clippy::unnecessary_wraps, reason = "every source of candidates has the same signature")]

use std::time::Duration;

use itertools::Itertools;

use super::dialogs;
use crate::bot::session::GameSession;
use crate::bot::{Input, Waiting};
use crate::conventions::{ButtonKind, Conventions, WindowKind};
use crate::desktop::Window;
use crate::error::Result;
use crate::frame::{Frame, Pixel, Rect};
use crate::input::KeyStroke;
use crate::profile::RestartStep;
use crate::tracking::icons;
use crate::tracking::surroundings::{Label, labels_in};

/// A browser's tabs and address bar take up this many pixels of its window, at scale 1. Their
/// words are not the game's.
const BROWSER_BARS: f64 = 84.0;
/// A short word such as "New" or "Play" counts within this many pixels of the board.
const NEAR_BOARD: i32 = 250;
/// A click that is not on a label keeps this many pixels away from those of an overlay.
const CLEAR_OF_LABELS: i32 = 24;

/// How long a dialog gets to paint its buttons, and how often it is looked at meanwhile.
const DIALOG_PAINT_PATIENCE: Duration = Duration::from_secs(1);
const DIALOG_PAINT_CHECK: Duration = Duration::from_millis(60);

/// Why a step is taken, which decides how often it is tried and how long it is waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The profile or an earlier game has shown it.
    Known,
    /// It answers a dialog, an overlay or a menu.
    Answer,
    Guess,
    /// It opens a menu, in which a new game may be.
    Menu,
    Reload,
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
}

impl Candidate {
    fn new(step: RestartStep, input: Input, role: Role) -> Self {
        Self {
            step,
            input,
            target: None,
            role,
            closes_something: role == Role::Menu,
            is_only_known_step: false,
        }
    }

    pub(super) fn key(stroke: KeyStroke, role: Role) -> Self {
        Self::new(RestartStep::Key(stroke.clone()), Input::Key(stroke), role)
    }

    pub(super) fn button(words: &str, label: &Label, role: Role) -> Self {
        Self::new(RestartStep::Button(words.to_owned()), Input::Click(label.bounds.centre()), role)
    }

    /// A title and a button may have the same words, so their places tell them apart.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let is_same_input = match (&self.input, &other.input) {
            (Input::Click(a), Input::Click(b)) => (a.x - b.x).abs().max((a.y - b.y).abs()) < 8,
            (a, b) => a == b,
        };
        is_same_input && self.target.is_some() == other.target.is_some()
    }
}

/// What the game shows between two games. Text is read only when a candidate needs it.
pub(super) struct Scene {
    pub dialog: Option<Window>,
    pub menu: Option<Window>,
    /// The text that has appeared since the game began, which is that of the dialog or the menu
    /// if there is one.
    pub new_labels: Vec<Label>,
    window: Option<Frame>,
    all_labels: Option<Vec<Label>>,
    /// What each source has offered so far, in order.
    offers: Vec<Vec<Candidate>>,
}

/// The buttons that have been found in the window, each with its pixels. As long as those stay,
/// the window need not be read again.
#[derive(Default)]
pub(super) struct ButtonCache(Vec<(Label, Frame)>);

/// A dialog is on the screen before it is painted. Until then it would pass for one without words
/// and get Escape, which quits a game that asks "Play again?".
fn wait_for_buttons(session: &mut GameSession, dialog: &Window) -> Result<()> {
    let (mut last, mut has_button) = (None, false);
    session
        .poll_until(DIALOG_PAINT_PATIENCE, DIALOG_PAINT_CHECK, |session| {
            let now = session.devices.screen.capture(dialog.client)?;
            if last.as_ref() == Some(&now) {
                return Ok(has_button.then_some(()));
            }
            let is_button =
                |label: &Label| session.options.conventions.button(&label.text).is_some();
            has_button = labels_in(&now, dialog.client, None).iter().any(is_button);
            last = Some(now);
            Ok(None)
        })
        .map(drop)
}

impl Scene {
    pub(super) fn new(session: &mut GameSession) -> Result<Self> {
        let (dialog, menu) = (session.dialog()?, session.open_menu()?);
        if let Some(dialog) = dialog.as_ref().filter(|_| session.behaviour().overlays) {
            wait_for_buttons(session, dialog)?;
        }
        let new_labels = match &menu {
            _ if !session.behaviour().overlays => Vec::new(),
            Some(menu) => {
                labels_in(&session.devices.screen.capture(menu.client)?, menu.client, None)
            }
            None => session.new_labels()?,
        };
        let top = page_top(session);
        let new_labels = new_labels
            .into_iter()
            .filter(|label| dialog.is_some() || label.bounds.y >= top)
            .collect();
        Ok(Self { dialog, menu, new_labels, window: None, all_labels: None, offers: Vec::new() })
    }

    pub(super) fn has_dialog_to_answer(&self, session: &GameSession) -> bool {
        let is_answer = |label: &Label| {
            matches!(
                session.options.conventions.button(&label.text),
                Some((ButtonKind::Dismiss, ..))
            )
        };
        session.behaviour().overlays
            && (self.dialog.is_some() || self.new_labels.iter().any(is_answer))
    }

    fn window(&mut self, session: &mut GameSession) -> Result<&Frame> {
        if self.window.is_none() {
            self.window = Some(session.capture_window()?);
        }
        Ok(self.window.get_or_insert_with(|| unreachable!("it has just been set")))
    }

    /// Every line of text in the window, the nearest to the board first.
    fn all_labels(
        &mut self,
        session: &mut GameSession,
        cache: &mut ButtonCache,
    ) -> Result<Vec<Label>> {
        if let Some(labels) = &self.all_labels {
            return Ok(labels.clone());
        }
        let (window, board) = (self.window(session)?.clone(), session.tracker.grid().bounds());
        let area = window.area();
        let page =
            Rect::between(area.x, page_top(session).max(area.y), area.right(), area.bottom());
        let mut erased = window.clone();
        session.erase_read_cells(&mut [&mut erased]);
        let mut labels = labels_in(&erased, page, None);
        labels.sort_by_key(|label| distance(label.bounds, board));
        tracing::debug!(
            "the window's text: {:?}",
            labels.iter().map(|label| &label.text).collect_vec()
        );
        let is_button = |label: &&Label| session.options.conventions.button(&label.text).is_some();
        cache.0 = labels
            .iter()
            .filter(is_button)
            .map(|label| (label.clone(), window.cropped(label.bounds)))
            .collect();
        Ok(self.all_labels.insert(labels).clone())
    }

    /// The labels with these words, from the cheapest place that has one.
    fn find(
        &mut self,
        session: &mut GameSession,
        cache: &mut ButtonCache,
        words: &str,
    ) -> Result<Vec<Label>> {
        let is_wanted = |label: &&Label| Conventions::is_labelled(&label.text, words);
        let window = self.window(session)?;
        let kept = cache.0.iter().filter(|(label, pixels)| window.cropped(label.bounds) == *pixels);
        let kept = kept.map(|(label, _)| label).filter(is_wanted).cloned().collect_vec();
        if !kept.is_empty() {
            return Ok(kept);
        }
        Ok(self.all_labels(session, cache)?.iter().filter(is_wanted).cloned().collect())
    }

    /// Whether a click on `place` cannot press a button of an overlay that was not meant.
    fn is_clear_at(&self, place: Pixel) -> bool {
        // A changed face or counter is read as a stray letter or two.
        let is_wordy = |label: &&Label| {
            label.text.chars().filter(char::is_ascii_alphabetic).count() >= 3 || label.text == "no"
        };
        self.new_labels
            .iter()
            .filter(is_wordy)
            .all(|label| !label.bounds.grown(CLEAR_OF_LABELS).contains(place))
    }
}

/// Where the game's own part of its window begins.
fn page_top(session: &GameSession) -> i32 {
    let scale =
        session.devices.screen.monitors().iter().map(|monitor| monitor.scale).fold(1.0, f64::max);
    let bars = if session.game.window_kind == WindowKind::Browser {
        (BROWSER_BARS * scale) as i32
    } else {
        0
    };
    let top = session.window_area().y;
    // A window whose board begins higher up has no bars.
    if session.tracker.grid().bounds().y < top + bars { top } else { top + bars }
}

/// The gap between two rectangles, across plus down.
fn distance(a: Rect, b: Rect) -> i32 {
    (a.x - b.right()).max(b.x - a.right()).max(0) + (a.y - b.bottom()).max(b.y - a.bottom()).max(0)
}

/// What a source of candidates may use.
struct Context<'c, 's, 'a> {
    session: &'c mut GameSession<'s, 'a>,
    scene: &'c mut Scene,
    cache: &'c mut ButtonCache,
}

type Source = fn(&mut Context) -> Result<Vec<Candidate>>;

/// The ways to a new game for a game whose own way is not known or has failed, in order.
const GUESSES: [Source; 8] = [
    labelled_buttons,
    instructions,
    icons_near_board,
    overlay_exits,
    usual_keys,
    click_on_board,
    menus,
    reload,
];

/// The next step to take. `allows` says which have not been tried enough yet.
pub(super) fn next(
    session: &mut GameSession,
    scene: &mut Scene,
    cache: &mut ButtonCache,
    replaying: &[RestartStep],
    allows: &dyn Fn(&Candidate) -> bool,
) -> Result<Option<Candidate>> {
    let may_guess = session.behaviour().overlays && session.options.new_game.is_none();
    let mut sources: Vec<Source> =
        vec![|context| Ok(dialogs::answers(context.session, context.scene, true))];
    // A dialog or a menu takes all input for as long as it is open.
    if scene.dialog.is_none()
        && !(scene.menu.is_some() && session.close_menu_unless(scene, allows)?)
    {
        sources.push(known_steps);
        sources.extend(GUESSES.into_iter().filter(|_| may_guess));
    }
    let mut context = Context { session, scene, cache };
    let mut last_resort = None;
    for (nth, source) in sources.into_iter().enumerate() {
        if context.scene.offers.len() == nth {
            let offer = source(&mut context)?;
            context.scene.offers.push(offer);
        }
        for candidate in context.scene.offers[nth].clone().into_iter().filter(allows) {
            if replaying.contains(&candidate.step) {
                last_resort.get_or_insert(candidate);
            } else if !matches!(&candidate.input, Input::Key(stroke) if !context.session.allows_key(stroke))
            {
                return Ok(Some(candidate));
            }
        }
    }
    Ok(last_resort)
}

impl GameSession<'_, '_> {
    /// Closes the open menu, unless it offers a new game. Returns whether it is still open.
    fn close_menu_unless(
        &mut self,
        scene: &mut Scene,
        allows: &dyn Fn(&Candidate) -> bool,
    ) -> Result<bool> {
        if dialogs::answers(self, scene, true).iter().any(allows) {
            return Ok(true);
        }
        self.close_menu()?;
        *scene = Scene::new(self)?;
        Ok(scene.menu.is_some())
    }
}

fn known_steps(Context { session, scene, cache }: &mut Context) -> Result<Vec<Candidate>> {
    let (steps, mut candidates) = (session.behaviour().restart_steps(), Vec::new());
    for step in &steps {
        match step {
            RestartStep::Key(stroke) => {
                let is_reload =
                    session.game.window_kind == WindowKind::Browser && !stroke.is_left_to_page();
                candidates.push(Candidate::key(
                    stroke.clone(),
                    if is_reload { Role::Reload } else { Role::Known },
                ));
            }
            &RestartStep::Click(offset) => {
                let place =
                    Some(session.place_of_step(offset)).filter(|&place| scene.is_clear_at(place));
                candidates.extend(
                    place.map(|place| {
                        Candidate::new(step.clone(), Input::Click(place), Role::Known)
                    }),
                );
            }
            RestartStep::Button(words) => {
                let kind = session.options.conventions.button(words).map(|found| found.0);
                // An answer is pressed only in its dialog, where `dialogs` finds it.
                if !matches!(
                    kind,
                    Some(ButtonKind::Yes | ButtonKind::Dismiss | ButtonKind::Forbidden)
                ) {
                    let role =
                        if kind == Some(ButtonKind::Menu) { Role::Menu } else { Role::Known };
                    let labels = scene.find(session, cache, words)?;
                    candidates
                        .extend(labels.iter().map(|label| Candidate::button(words, label, role)));
                }
            }
        }
    }
    if let [only] = &mut candidates[..] {
        only.is_only_known_step = true;
    }
    Ok(candidates)
}

/// Buttons such as "New game", wherever they are in the window.
fn labelled_buttons(Context { session, scene, cache }: &mut Context) -> Result<Vec<Candidate>> {
    let (labels, board) = (scene.all_labels(session, cache)?, session.tracker.grid().bounds());
    let ranked = labels.iter().filter_map(|label| {
        let (kind, rank, words) = session.options.conventions.button(&label.text)?;
        let is_near = distance(label.bounds, board) <= NEAR_BOARD;
        (kind == ButtonKind::NewGame || (kind == ButtonKind::Start && is_near))
            .then(|| ((!is_near, kind, rank), Candidate::button(words, label, Role::Guess)))
    });
    Ok(ranked.sorted_by_key(|ranked| ranked.0).map(|ranked| ranked.1).collect())
}

/// The button that starts a board which is shown already, such as "Start" or a level.
pub(super) fn start_button(
    session: &mut GameSession,
    cache: &mut ButtonCache,
) -> Result<Option<Candidate>> {
    let labels = Scene::new(session)?.all_labels(session, cache)?;
    let ranked = labels.iter().filter_map(|label| {
        let (kind, _, words) = session.options.conventions.button(&label.text)?;
        // Above a choice of levels, "Start game" is only a heading.
        let kinds = [ButtonKind::Level, ButtonKind::Start, ButtonKind::NewGame];
        let rank = kinds.iter().position(|&wanted| wanted == kind)?;
        Some((rank, Candidate::button(words, label, Role::Guess)))
    });
    Ok(ranked.min_by_key(|ranked| ranked.0).map(|ranked| ranked.1))
}

/// What a line such as "Press R to restart" or "Click to play again" says.
fn instructions(Context { session, scene, cache }: &mut Context) -> Result<Vec<Candidate>> {
    let (labels, conventions) = (scene.all_labels(session, cache)?, &session.options.conventions);
    let keys = labels.iter().filter_map(|label| conventions.key_for_new_game(&label.text));
    let says_click = |label: &&Label| {
        label.text.contains("click") && conventions.offers_another_game(&label.text)
    };
    let clicks = scene.new_labels.iter().filter(says_click).map(|label| {
        let place = label.bounds.centre();
        Candidate::new(session.step_at(place), Input::Click(place), Role::Guess)
    });
    Ok(keys.map(|stroke| Candidate::key(stroke, Role::Guess)).chain(clicks).collect())
}

/// A face, and a round arrow.
fn icons_near_board(Context { session, scene, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let window = scene.window(session)?;
    let grid = session.tracker.grid();
    let places = [
        icons::face(grid, session.window_at_start.as_ref(), window),
        icons::round_arrow(grid, window),
    ];
    let places = places
        .into_iter()
        .flatten()
        .filter(|&place| place.y >= page_top(session) && scene.is_clear_at(place));
    Ok(places
        .map(|place| Candidate::new(session.step_at(place), Input::Click(place), Role::Guess))
        .collect())
}

/// The ways out of an overlay that has no button with known words.
fn overlay_exits(Context { session, scene, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let is_hidden = session.tracker.is_overlaid(&[]) && !scene.new_labels.is_empty();
    Ok(if is_hidden { dialogs::wordless_answers(session, scene) } else { Vec::new() })
}

fn usual_keys(Context { session, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let keys = session.options.conventions.usual_keys(session.game.window_kind);
    // With no window list, this may be a browser for all that the bot can tell.
    let is_harmless =
        |stroke: &KeyStroke| session.game.window.is_some() || stroke.is_left_to_page();
    Ok(keys
        .into_iter()
        .filter(is_harmless)
        .map(|stroke| Candidate::key(stroke, Role::Guess))
        .collect())
}

/// Some games start anew on any click on their board. A corner is furthest from a message.
fn click_on_board(Context { session, scene, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let (grid, size) = (session.tracker.grid(), session.seen().size());
    let corners = [0, size.width - 1, size.area() - size.width, size.area() - 1];
    let place = corners
        .map(|cell| grid.cell(cell).centre())
        .into_iter()
        .find(|&place| scene.is_clear_at(place));
    Ok(Vec::from_iter(
        place.map(|place| Candidate::new(session.step_at(place), Input::Click(place), Role::Guess)),
    ))
}

/// A menu such as "Game", near the board. Its entries are answered as a dialog's buttons are.
fn menus(Context { session, scene, cache }: &mut Context) -> Result<Vec<Candidate>> {
    let (labels, board) = (scene.all_labels(session, cache)?, session.tracker.grid().bounds());
    let menus = labels
        .iter()
        .filter(|label| distance(label.bounds, board) <= NEAR_BOARD)
        .filter_map(|label| {
            let (kind, _, words) = session.options.conventions.button(&label.text)?;
            // In many games the button of a level starts a game of that level.
            let role = match kind {
                ButtonKind::Menu => Role::Menu,
                ButtonKind::Level => Role::Guess,
                _ => return None,
            };
            Some(Candidate::button(words, label, role))
        });
    Ok(menus.collect())
}

/// The last resort in a browser. The gate asks for the user's word.
fn reload(Context { session, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let key = if std::env::consts::OS == "macos" { "Cmd+R" } else { "F5" };
    let is_browser = session.game.window_kind == WindowKind::Browser;
    Ok(Vec::from_iter(is_browser.then(|| Candidate::key(KeyStroke::named(key), Role::Reload))))
}
