//! Every way to start a new game that the bot knows of, the likeliest first.

#![expect(clippy::unnecessary_wraps, reason = "every source of candidates has the same signature")]

use itertools::Itertools;

use super::candidate::{Candidate, Role};
use super::contents::{ButtonCache, WindowContents, distance, is_board_gone, page_top};
use super::dialogs::{self, Goal};
use super::step::Effect;
use super::{Attempt, forms, launcher};
use crate::board::Cell;
use crate::bot::Input;
use crate::bot::session::GameSession;
use crate::classifier::icons;
use crate::conventions::{ButtonKind, WindowKind};
use crate::error::Result;
use crate::input::KeyStroke;
use crate::profile::RestartStep;
use crate::tracking::surroundings::{Label, labels_in};

/// A short word such as "New" or "Play" counts within this many pixels of the board.
const NEAR_BOARD: i32 = 250;

/// What a source of candidates may use.
pub(super) struct Context<'c, 's, 'a> {
    pub session: &'c mut GameSession<'s, 'a>,
    pub contents: &'c mut WindowContents,
    pub cache: &'c mut ButtonCache,
    pub attempt: &'c Attempt,
    pub goal: Goal,
}

pub(super) type Source = fn(&mut Context) -> Result<Vec<Candidate>>;

/// The ways to a new game for a game whose own way is not known or has failed, in order.
pub(super) const WAYS_TO_TRY: &[Source] = &[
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
    launcher::buttons,
    reload,
    click_on_mine,
    mine_above_board,
];

/// The click on the board again, if it has just dealt another game and opened a mine in it. The click
/// works, then, and nothing else need be tried.
pub(super) fn repeated_deal(context: &mut Context) -> Result<Vec<Candidate>> {
    let Context { session, contents, attempt, .. } = context;
    let tracker = &session.tracker;
    let has_clicked_board = attempt.0.last().is_some_and(|(taken, effect)| {
        *effect == Effect::Changed
            && matches!((&taken.step, &taken.input), (RestartStep::Click(_), &Input::Click(place))
                if tracker.grid().bounds().contains(place))
    });
    let has_dealt = has_clicked_board
        && contents.dialog.is_none()
        && !is_board_gone(session)
        && tracker.opened_at_end().iter().any(|&cell| tracker.seen().at(cell) == Cell::Covered);
    let clicks = if has_dealt { click_on_board(context)? } else { Vec::new() };
    Ok(clicks.into_iter().map(|click| Candidate { role: Role::Redeal, ..click }).collect())
}

pub(super) fn answers(
    Context { session, contents, goal, .. }: &mut Context,
) -> Result<Vec<Candidate>> {
    Ok(dialogs::answers(session, contents, *goal))
}

pub(super) fn known_steps(
    Context { session, contents, cache, .. }: &mut Context,
) -> Result<Vec<Candidate>> {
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

/// A mine in the place where most games have their face. It may as well be the icon of a counter, or a
/// switch between digging and flagging, so it comes last. On a web page it may be a logo that is a link.
fn mine_above_board(
    Context { session, contents, cache, .. }: &mut Context,
) -> Result<Vec<Candidate>> {
    let (labels, board) = (contents.all_labels(session, cache)?, session.tracker.grid().bounds());
    let is_in_place = |Label { text, bounds, .. }: &&Label| {
        text == "✹"
            && session.game.own_window().is_some()
            && (0..NEAR_BOARD / 2).contains(&(board.y - bounds.bottom()))
            && (bounds.centre().x - board.centre().x).abs() <= bounds.width
    };
    let places = labels.iter().filter(is_in_place).map(|label| label.bounds.centre());
    let places = places.filter(|&place| contents.is_free_of_overlay_at(place));
    Ok(places.map(|place| Candidate::click(session, place)).collect())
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
