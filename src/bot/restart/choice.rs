//! Chooses the next step towards a new game, among those that the sources offer.

use itertools::Itertools;

use super::candidate::{Candidate, Role};
use super::contents::{ButtonCache, WindowContents};
use super::dialogs::{self, Goal};
use super::sources::{self, Context, Source, WAYS_TO_TRY};
use super::step::Effect;
use super::{Attempt, forms, kind_of};
use crate::bot::Input;
use crate::bot::session::GameSession;
use crate::conventions::ButtonKind;
use crate::error::Result;
use crate::profile::RestartStep;

/// The next step to take, after those of `attempt`.
pub(super) fn next_step(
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
    let mut sources = Vec::from_iter(may_guess.then_some(sources::repeated_deal as Source));
    sources.push(sources::answers);
    // A dialog or a menu takes all input for as long as it is open.
    if contents.dialog.is_none()
        && !(contents.menu.is_some() && session.close_menu_unless(contents, goal, allows)?)
    {
        sources.push(sources::known_steps);
        sources.extend(WAYS_TO_TRY.iter().filter(|_| may_guess));
    }
    let mut context = Context { session, contents, cache, attempt, goal };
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
                let filled = forms::with_entries(session, contents, cache, candidate, attempt)?;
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
