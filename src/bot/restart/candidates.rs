//! Every way to start a new game that the bot knows of, the likeliest first.

#![expect(clippy::unnecessary_wraps, reason = "every source of candidates has the same signature")]

use itertools::Itertools;

use super::contents::{ButtonCache, WindowContents, distance, is_board_gone, page_top};
use super::dialogs::{self, Goal};
use super::forms::{self, Entry};
use super::step::Effect;
use super::{Attempt, kind_of};
use crate::board::Cell;
use crate::bot::Input;
use crate::bot::session::GameSession;
use crate::conventions::{ButtonKind, Setting, WindowKind};
use crate::desktop::Window;
use crate::error::Result;
use crate::frame::Pixel;
use crate::input::KeyStroke;
use crate::profile::RestartStep;
use crate::tracking::icons;
use crate::tracking::surroundings::{Label, labels_in};

/// A short word such as "New" or "Play" counts within this many pixels of the board.
const NEAR_BOARD: i32 = 250;
/// On an expert's board, a click loses the game that it deals this often in a row once in 300,000.
const LOST_DEALS: usize = 8;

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
    fn new(step: RestartStep, input: Input, role: Role) -> Self {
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

    fn click(session: &GameSession, place: Pixel) -> Self {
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

/// What a source of candidates may use.
struct Context<'c, 's, 'a> {
    session: &'c mut GameSession<'s, 'a>,
    contents: &'c mut WindowContents,
    cache: &'c mut ButtonCache,
    goal: Goal,
}

type Source = fn(&mut Context) -> Result<Vec<Candidate>>;

/// The ways to a new game for a game whose own way is not known or has failed, in order.
const WAYS_TO_TRY: &[Source] = &[
    labelled_buttons,
    form_in_place_of_board,
    instructions,
    buttons_with_result,
    icons_near_board,
    name_for_best_time,
    overlay_exits,
    usual_keys,
    click_on_board,
    menus,
    reload,
    click_on_mine,
];

/// The next step to take, after those of `attempt`.
pub(super) fn next(
    session: &mut GameSession,
    contents: &mut WindowContents,
    cache: &mut ButtonCache,
    poor_steps: &[RestartStep],
    attempt: &Attempt,
) -> Result<Option<Candidate>> {
    let has_grid = !session.has_left_board();
    // "New game" may be the title of a menu too.
    let follows_menu = attempt.0.iter().any(|(taken, effect)| {
        taken.role == Role::Menu
            || (*effect == Effect::Changed
                && kind_of(session, &taken.step) == Some(ButtonKind::NewGame))
    });
    let goal = if follows_menu { Goal::NewGameInMenu } else { Goal::NewGame };
    let allows = &|candidate: &Candidate| {
        attempt.allows(candidate) && (has_grid || !matches!(candidate.step, RestartStep::Click(_)))
    };
    let may_guess = session.is_unfamiliar() && session.options.new_game.is_none();
    let mut sources: Vec<Source> =
        vec![|context| Ok(dialogs::answers(context.session, context.contents, context.goal))];
    // A dialog or a menu takes all input for as long as it is open.
    if contents.dialog.is_none()
        && !(contents.menu.is_some() && session.close_menu_unless(contents, goal, allows)?)
    {
        sources.push(known_steps);
        sources.extend(WAYS_TO_TRY.iter().filter(|_| may_guess));
    }
    let mut context = Context { session, contents, cache, goal };
    if may_guess
        && has_dealt_lost_game(&context, attempt)
        && let Some(again) = click_on_board(&mut context)?.pop()
    {
        return Ok(Some(again));
    }
    let mut last_resort = None;
    for (nth, source) in sources.into_iter().enumerate() {
        if context.contents.offers.len() == nth {
            let offer = source(&mut context)?;
            context.contents.offers.push(offer);
        }
        // A step that has not led to a game may need another first, as "Play" needs a level.
        let offer = context.contents.offers[nth].clone().into_iter();
        let offer = offer.filter(|it| allows(it) || attempt.has_failed_without_entries(it));
        for candidate in offer.sorted_by_key(|candidate| attempt.tries_of(candidate)) {
            let is_allowed = allows(&candidate);
            if poor_steps.contains(&candidate.step) {
                last_resort = last_resort.or(is_allowed.then_some(candidate));
            } else if !matches!(&candidate.input, Input::Key(stroke) if !context.session.allows_key(stroke))
            {
                let Context { session, contents, cache, .. } = &mut context;
                let has_failed = attempt.tries_of(&candidate) > 0;
                let filled = forms::with_entries(session, contents, cache, candidate, has_failed)?;
                // A button that has had its tries gets one more if there is a form to fill in first.
                if is_allowed || !filled.entries.is_empty() {
                    return Ok(Some(filled));
                }
            }
        }
    }
    let refusal = last_resort.as_ref().and_then(|_| dialogs::refusal_of_reset(session, contents));
    Ok(refusal.filter(allows).or(last_resort))
}

/// Whether the last step was a click on the board that has dealt another game, and opened a mine in it.
/// The click works, then, and nothing else need be tried.
fn has_dealt_lost_game(Context { session, contents, .. }: &Context, attempt: &Attempt) -> bool {
    let tracker = &session.tracker;
    let is_on_board = |taken: &Candidate| {
        matches!((&taken.step, &taken.input), (RestartStep::Click(_), &Input::Click(place))
            if tracker.grid().bounds().contains(place))
    };
    let clicks = attempt.0.iter().rev();
    let in_a_row = clicks.take_while(|(it, effect)| is_on_board(it) && *effect == Effect::Changed);
    (1..LOST_DEALS).contains(&in_a_row.count())
        && contents.dialog.is_none()
        && !is_board_gone(session)
        && tracker.opened_at_end().iter().any(|&cell| tracker.seen().at(cell) == Cell::Covered)
}

impl GameSession<'_, '_> {
    /// Closes the open menu, unless it offers a new game. Returns whether it is still open.
    fn close_menu_unless(
        &mut self,
        contents: &mut WindowContents,
        goal: Goal,
        allows: &dyn Fn(&Candidate) -> bool,
    ) -> Result<bool> {
        if dialogs::answers(self, contents, goal).iter().any(allows) {
            return Ok(true);
        }
        self.close_menu()?;
        *contents = WindowContents::new(self)?;
        Ok(contents.menu.is_some())
    }
}

fn known_steps(Context { session, contents, cache, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let (steps, mut candidates) = (session.behaviour().restart_steps(), Vec::new());
    for step in &steps {
        match step {
            // The key would become a part of the name, which is typed unless the user has chosen the step.
            RestartStep::Key(_)
                if session.options.new_game.is_none()
                    && forms::is_name_asked(session, contents) => {}
            RestartStep::Key(stroke) => {
                let is_reload =
                    session.game.window_kind == WindowKind::Browser && !stroke.is_left_to_page();
                candidates.push(Candidate::key(
                    stroke.clone(),
                    if is_reload { Role::Reload } else { Role::Known },
                ));
            }
            &RestartStep::Click(offset) => {
                let place = Some(session.place_of_step(offset))
                    .filter(|&place| contents.is_free_of_overlay_at(place));
                candidates.extend(
                    place.map(|place| {
                        Candidate::new(step.clone(), Input::Click(place), Role::Known)
                    }),
                );
            }
            RestartStep::Button(words) => {
                let kind = session.options.conventions.button(words).map(|found| found.0);
                // An answer is pressed only in its dialog, where `dialogs` finds it, or on its form.
                if !matches!(
                    kind,
                    Some(ButtonKind::Yes | ButtonKind::Dismiss | ButtonKind::Forbidden)
                ) {
                    let role =
                        if kind == Some(ButtonKind::Menu) { Role::Menu } else { Role::Known };
                    let labels = contents.find(session, cache, words)?;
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

/// Whether a short word at `label` is likely to be meant for the game. In the game's own window, and
/// on a page whose board has gone, it may stand anywhere.
fn is_in_reach(session: &GameSession, label: &Label) -> bool {
    distance(label.bounds, session.tracker.grid().bounds()) <= NEAR_BOARD
        || session.game.own_window().is_some()
        || is_board_gone(session)
}

/// Buttons such as "New game", wherever they are in the window.
fn labelled_buttons(
    Context { session, contents, cache, .. }: &mut Context,
) -> Result<Vec<Candidate>> {
    let (labels, board) = (contents.all_labels(session, cache)?, session.tracker.grid().bounds());
    let ranked = labels.iter().filter_map(|label| {
        let (kind, rank, words) = session.options.conventions.button(&label.text)?;
        let is_near = distance(label.bounds, board) <= NEAR_BOARD;
        let role = match kind {
            ButtonKind::NewGame => Role::Guess,
            ButtonKind::Start if is_in_reach(session, label) => Role::Guess,
            // A form in place of the board may have no more than an "OK". Further down, that word
            // may be the user's consent to something.
            ButtonKind::Dismiss
                if is_board_gone(session)
                    && label.bounds.y < board.centre().y
                    && !session.options.conventions.is_forbidden_in_menu(words) =>
            {
                Role::Answer
            }
            _ => return None,
        };
        Some(((!is_near, kind, rank), Candidate::button(words, label, role)))
    });
    Ok(ranked.sorted_by_key(|ranked| ranked.0).map(|ranked| ranked.1).collect())
}

fn form_in_place_of_board(
    Context { session, contents, cache, .. }: &mut Context,
) -> Result<Vec<Candidate>> {
    let labels = contents.all_labels(session, cache)?;
    Ok(Vec::from_iter(forms::submit_button(session, &labels)?))
}

/// The buttons that may start a board which is shown already, such as "Start" or a level. The
/// likeliest is first.
pub(super) fn start_buttons(
    session: &mut GameSession,
    cache: &mut ButtonCache,
) -> Result<Vec<Candidate>> {
    let labels = WindowContents::new(session)?.all_labels(session, cache)?;
    let ranked = labels.iter().filter_map(|label| {
        let (kind, rank, words) = session.options.conventions.button(&label.text)?;
        // Above a choice of levels, "Start game" is only a heading.
        let kinds = [ButtonKind::Level, ButtonKind::Start, ButtonKind::NewGame];
        let rank = (kinds.iter().position(|&wanted| wanted == kind)?, rank);
        Some((rank, Candidate::button(words, label, Role::Guess)))
    });
    Ok(ranked.sorted_by_key(|ranked| ranked.0).map(|ranked| ranked.1).collect())
}

/// What a line such as "Press R to restart" or "Click to play again" says.
fn instructions(Context { session, contents, cache, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let (labels, conventions) =
        (contents.all_labels(session, cache)?, &session.options.conventions);
    let keys = labels.iter().filter_map(|label| conventions.key_for_new_game(&label.text));
    let clicks = contents
        .new_labels
        .iter()
        .filter(|label| conventions.asks_for_click(&label.text))
        .map(|label| Candidate::click(session, label.bounds.centre()));
    Ok(keys.map(|stroke| Candidate::key(stroke, Role::Guess)).chain(clicks).collect())
}

/// A result such as "You won!", where a button for a new game stood when the game began.
fn buttons_with_result(Context { session, contents, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let (conventions, at_start) = (&session.options.conventions, &session.window_at_start);
    let is_result =
        |label: &&Label| conventions.message([label.text.as_str()].into_iter()).is_some();
    let was_button = |&&Label { bounds, .. }: &&Label| {
        let earlier =
            at_start.iter().flat_map(|old| labels_in(old, bounds.grown(bounds.width), None));
        earlier
            .filter(|old| old.bounds.intersection(bounds).is_some())
            .any(|old| matches!(conventions.button(&old.text), Some((ButtonKind::NewGame, ..))))
    };
    // A message of an overlay may lie over such a button, and is not pressed.
    let is_clear = !session.tracker.may_have_moved();
    let places =
        contents.new_labels.iter().filter(|_| is_clear).filter(is_result).filter(was_button);
    Ok(places.map(|label| Candidate::click(session, label.bounds.centre())).collect())
}

/// A face, and a round arrow.
fn icons_near_board(
    Context { session, contents, cache, .. }: &mut Context,
) -> Result<Vec<Candidate>> {
    let labels = contents.all_labels(session, cache)?;
    let window = contents.window(session)?;
    let grid = session.tracker.grid();
    let written_faces = labels.iter().filter(|label| {
        icons::is_written_face(&label.text) && distance(label.bounds, grid.bounds()) <= NEAR_BOARD
    });
    let faces = icons::faces(grid, session.window_at_start.as_ref(), window);
    let places = (faces.places)
        .into_iter()
        .chain(icons::round_arrow(grid, window))
        .chain(written_faces.map(|label| label.bounds.centre()))
        .filter(|&place| contents.is_free_of_overlay_at(place))
        // A face that is in view lies under no overlay, whatever new text stands beside it.
        .chain(faces.in_view)
        .filter(|place| place.y >= page_top(session));
    Ok(places.map(|place| Candidate::click(session, place)).collect())
}

fn name_for_best_time(Context { session, contents, .. }: &mut Context) -> Result<Vec<Candidate>> {
    Ok(Vec::from_iter(forms::name_for_best_time(session, contents)))
}

/// The ways out of an overlay that has no button with known words.
fn overlay_exits(Context { session, contents, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let is_hidden = session.tracker.is_overlaid(&[]) && !contents.new_labels.is_empty();
    Ok(if is_hidden { dialogs::closing_actions(session, contents) } else { Vec::new() })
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
fn click_on_board(Context { session, contents, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let (grid, size) = (session.tracker.grid(), session.seen().size());
    let mut corners = [0, size.width - 1, size.area() - size.width, size.area() - 1];
    // The click may open its cell in the new game too. If that was the only one opened in the old
    // game, nothing would be covered again to show that this is another.
    corners.sort_by_key(|&cell| session.tracker.opened_at_end() == [cell]);
    let place = corners
        .map(|cell| grid.cell(cell).centre())
        .into_iter()
        .find(|&place| contents.is_free_of_overlay_at(place));
    Ok(Vec::from_iter(place.map(|place| Candidate::click(session, place))))
}

/// A menu such as "Game", near the board. Its entries are answered as a dialog's buttons are.
fn menus(Context { session, contents, cache, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let labels = contents.all_labels(session, cache)?;
    let conventions = &session.options.conventions;
    // Levels stand in a line, and the easiest may be the furthest. A harder one may not fit the screen.
    let is_among_levels = |label: &Label| {
        labels.iter().any(|other| {
            let (a, b) = (label.bounds.centre(), other.bounds.centre());
            (a.x - b.x).abs().min((a.y - b.y).abs()) < label.bounds.height
                && matches!(conventions.button_or_size(&other.text), Some((ButtonKind::Level, ..)))
                && is_in_reach(session, other)
        })
    };
    let menus = labels.iter().filter_map(|label| {
        let (kind, rank, words) = conventions.button_or_size(&label.text)?;
        // In many games the button of a level starts a game of that level.
        let (role, order) = match kind {
            ButtonKind::Menu if is_in_reach(session, label) => (Role::Menu, None),
            ButtonKind::Level if is_among_levels(label) => (Role::Guess, Some(rank)),
            _ => return None,
        };
        Some((order, Candidate::button(words, label, role)))
    });
    Ok(menus.sorted_by_key(|ranked| ranked.0).map(|ranked| ranked.1).collect())
}

/// In a browser this comes after every way of the game's own. The gate asks for the user's word.
fn reload(Context { session, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let is_browser = session.game.window_kind == WindowKind::Browser;
    Ok(Vec::from_iter(is_browser.then(|| Candidate::key(KeyStroke::reload(), Role::Reload))))
}

/// Some games have no ending but a loss, or wait for flags that the bot cannot set. They offer another
/// game only once a mine has been opened.
fn click_on_mine(Context { session, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let (tracker, is_cleared) = (&session.tracker, session.has_won_last_game);
    let is_unchanged = is_cleared && tracker.may_show_moved_cursor();
    let mine = tracker.seen().indices(|cell| cell == Cell::Covered).next();
    let place = mine.filter(|_| is_unchanged).map(|mine| tracker.grid().cell(mine).centre());
    let forfeit = |place| Candidate { role: Role::Forfeit, ..Candidate::click(session, place) };
    Ok(Vec::from_iter(place.map(forfeit)))
}
