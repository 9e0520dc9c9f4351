//! Fills in the size, the mines, the level or a name where a game asks for them before it deals a board.

use itertools::Itertools;

use super::candidate::{Candidate, Role};
use super::contents::{ButtonCache, WindowContents, distance, is_board_gone};
use super::{Attempt, kind_of};
use crate::bot::Input;
use crate::bot::session::GameSession;
use crate::conventions::{ButtonKind, Setting};
use crate::error::Result;
use crate::frame::{Pixel, Rect};
use crate::input::KeyStroke;
use crate::tracking::fields::{EmptyField, empty_fields};
use crate::tracking::surroundings::Label;

/// The density of a beginner's board, which is asked for where the total is not known.
const BEGINNERS_CELLS_PER_MINE: usize = 8;

/// Some games take only three letters, and a table of best times should show who has played.
const PLAYER_NAME: &str = "bot";

/// The fields of a form stand within this many pixels of its button.
const FORM_REACH: i32 = 600;

/// What is typed before a button is pressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub setting: Setting,
    /// Where its field is clicked first. The one field of a prompt has the focus already.
    pub field: Option<Pixel>,
    text: String,
}

impl Entry {
    /// What `setting` was in the game that has ended, as far as that is known. A level is the easiest
    /// of those in the `lines` of its prompt.
    fn new(session: &GameSession, setting: Setting, lines: &[&str]) -> Option<Self> {
        let size = session.seen().size();
        let mines = session.options.mines.or(session.behaviour().usual_mines(size));
        let text = match setting {
            Setting::Columns | Setting::Side => size.width.to_string(),
            Setting::Rows => size.height.to_string(),
            Setting::Mines => mines.unwrap_or(size.area() / BEGINNERS_CELLS_PER_MINE).to_string(),
            Setting::Level => session.options.conventions.easiest_level_in(lines)?,
            Setting::Name => PLAYER_NAME.to_owned(),
        };
        Some(Self { setting, field: None, text })
    }

    /// The answer to a prompt with these `lines`, if they are those of one.
    pub(super) fn for_prompt(session: &GameSession, lines: &[&str]) -> Option<Self> {
        Self::new(session, session.options.conventions.setting_asked_by(lines)?, lines)
    }

    pub(super) fn inputs(&self) -> Vec<Input> {
        let signs = self.text.matches(|sign: char| sign.is_ascii_alphanumeric());
        let keys = signs.map(KeyStroke::named).map(Input::Key);
        self.field.map(Input::Click).into_iter().chain(keys).collect()
    }
}

/// `button` with the empty fields that must be filled in before it can start a game. Beside a board
/// those are usually for a custom level, so they are left alone unless the button has failed.
pub(super) fn with_entries(
    session: &mut GameSession,
    contents: &mut WindowContents,
    cache: &mut ButtonCache,
    button: Candidate,
    attempt: &Attempt,
) -> Result<Candidate> {
    use ButtonKind::{Dismiss, NewGame, Start};
    let has_failed = attempt.tries_of(&button) > 0;
    let is_in_place_of_board = contents.dialog.is_some() || is_board_gone(session);
    let may_send_form = session.is_unfamiliar()
        && matches!(kind_of(session, &button.step), Some(NewGame | Start | Dismiss))
        && button.entries.is_empty()
        && (has_failed || is_in_place_of_board);
    let (Input::Click(place), true) = (button.input.clone(), may_send_form) else {
        return Ok(button);
    };
    // The button of an overlay has nothing to do with a form that lies under it. A page that
    // has been loaded again has no such overlay, and its captions stand where they stood before.
    let labels =
        if button.role == Role::Answer && (button.target.is_some() || !attempt.has_reloaded()) {
            contents.new_labels.clone()
        } else {
            contents.all_labels(session, cache)?
        };
    let area = button.target.as_ref().map_or(session.window_area(), |dialog| dialog.client);
    let board = Some(session.tracker.grid().bounds()).filter(|_| !is_in_place_of_board);
    let form = Form::around(session, place, area, &labels, board)?;
    Ok(Candidate { entries: form.entries, ..button })
}

/// The "Submit" of a form that stands in place of the board and asks only for settings, filled in. Any
/// other form may send a name or a score.
pub(super) fn submit_button(
    session: &mut GameSession,
    labels: &[Label],
) -> Result<Option<Candidate>> {
    let conventions = &session.options.conventions;
    let found =
        labels.iter().find_map(|label| Some((conventions.submit_button(&label.text)?, label)));
    let Some((words, label)) = found.filter(|_| is_board_gone(session)) else { return Ok(None) };
    let button = Candidate::button(words, label, Role::Answer);
    let Form { entries, has_other_fields } =
        Form::around(session, label.bounds.centre(), session.window_area(), labels, None)?;
    Ok((!entries.is_empty() && !has_other_fields).then_some(Candidate { entries, ..button }))
}

/// Whether the game has drawn a question for a name into its own window, where it takes every letter.
/// A web page is left out, since it may send the name to a public table.
pub(super) fn is_name_asked(session: &GameSession, contents: &WindowContents) -> bool {
    session.game.own_window().is_some()
        && contents.new_labels.iter().any(|it| session.options.conventions.asks_for_name(&it.text))
}

/// A name and Return, if the game asks for that.
pub(super) fn name_for_best_time(
    session: &GameSession,
    contents: &WindowContents,
) -> Option<Candidate> {
    let name =
        Entry::new(session, Setting::Name, &[]).filter(|_| is_name_asked(session, contents))?;
    let enter = Candidate::key(KeyStroke::named("Return"), Role::Answer);
    Some(Candidate { entries: vec![name], ..enter })
}

/// The empty fields near a button.
#[derive(Default)]
struct Form {
    /// For those that name a setting.
    entries: Vec<Entry>,
    has_other_fields: bool,
}

impl Form {
    /// The form in `area`, whose text is `labels`, around `button` and outside `board`.
    fn around(
        session: &mut GameSession,
        button: Pixel,
        area: Rect,
        labels: &[Label],
        board: Option<Rect>,
    ) -> Result<Self> {
        let conventions = &session.options.conventions;
        if labels.iter().all(|label| conventions.setting_named_by(&label.text).is_none()) {
            return Ok(Self::default());
        }
        let fields = empty_fields(&session.devices.screen.capture(area)?, labels).into_iter();
        let from_button =
            |field: &EmptyField| distance(field.bounds, Rect::new(button.x, button.y, 1, 1));
        let fields = fields
            .filter(|field| from_button(field) <= FORM_REACH)
            .filter(|field| board.is_none_or(|board| !board.contains(field.bounds.centre())))
            .sorted_by_key(from_button)
            .map(|field| Some((conventions.setting_named_by(&field.caption.text)?, field.bounds)))
            .collect_vec();
        // A counter of the mines may be an empty field too, but stands further from the button. Two
        // fields for one side are those of both sides, with a caption such as "Rows" for the width.
        let entries = fields
            .iter()
            .flatten()
            .unique_by(|&&(setting, bounds)| {
                (setting != Setting::Mines).then_some((bounds.x, bounds.y))
            })
            .sorted_by_key(|(_, bounds)| (bounds.y, bounds.x))
            .filter_map(|&(setting, bounds)| {
                // A field for numbers has its arrows on the right.
                let field = Rect { width: bounds.width / 2, ..bounds }.centre();
                Some(Entry { field: Some(field), ..Entry::new(session, setting, &[])? })
            });
        Ok(Self { entries: entries.collect(), has_other_fields: fields.contains(&None) })
    }
}
