//! The window that a game was started from, where that stays open beside the board's own.

use itertools::Itertools;

use super::candidate::{Candidate, Role};
use super::sources::Context;
use crate::calibration::detect_grids;
use crate::conventions::ButtonKind;
use crate::error::Result;
use crate::tracking::surroundings::{Label, labels_in};

/// Its buttons for a level or a new game. It is raised to be read, and stays in front if it has one.
pub(super) fn buttons(Context { session, .. }: &mut Context) -> Result<Vec<Candidate>> {
    let Some((launcher, game)) = session.open_launcher()?.zip(session.game.window_id()) else {
        return Ok(Vec::new());
    };
    let Some(in_view) = launcher.client.intersection(session.devices.screen.area()) else {
        return Ok(Vec::new());
    };
    session.raise(launcher.id)?;
    let picture = session.devices.screen.capture(in_view)?;
    let labels = labels_in(&picture, picture.area(), None);
    let title = session.devices.windows.title(launcher.id)?;
    let conventions = &session.options.conventions;
    // A program that only hosts the game has buttons such as "New" too, and so has a second game.
    let is_level =
        |label: &&Label| matches!(conventions.button(&label.text), Some((ButtonKind::Level, ..)));
    let is_launcher = (conventions.is_title_of_game(&title)
        || labels.iter().any(|label| conventions.has_name_of_game(&label.text))
        || labels.iter().filter(is_level).count() >= 2)
        && detect_grids(&picture, None).is_empty();
    let buttons = labels.iter().filter(|_| is_launcher).filter_map(|label| {
        let (kind, rank, words) = conventions.button_or_size(&label.text)?;
        let button = Candidate::button(words, label, Role::Answer);
        matches!(kind, ButtonKind::NewGame | ButtonKind::Start | ButtonKind::Level)
            .then(|| ((kind, rank), Candidate { target: Some(launcher.clone()), ..button }))
    });
    let buttons = buttons.sorted_by_key(|ranked| ranked.0).map(|ranked| ranked.1).collect_vec();
    if buttons.is_empty() {
        session.raise(game)?;
    }
    Ok(buttons)
}
