//! The three ways to choose the next moves: by the solver, by the user's strategy, and by the
//! learner's open questions.

#[cfg(feature = "desktop")]
mod command;
mod experiments;
mod probe;
mod strategy;

#[cfg(feature = "desktop")]
pub(crate) use command::CommandStrategy;
pub(super) use probe::Probe;
pub use strategy::Strategy;
pub(super) use strategy::StrategyDriver;

use super::analysis::Analysis;
use super::session::GameSession;
use super::{Chooser, PlayOptions};
use crate::board::{Position, Size};
use crate::error::Result;
use crate::learning::Question;
use crate::profile::Behaviour;
use crate::solver::{Action, Move, Style, plan};

/// The moves to make next. There are none if the game is won, or is to be left unfinished.
pub(super) struct Choice {
    pub moves: Vec<Move>,
    pub chooser: Chooser,
}

/// Chooses moves for the game loop, which sends them and keeps every safety rule.
pub(super) trait Driver {
    /// `is_live` says that the game is known to take clicks, so that one without effect says
    /// something about that kind of click.
    fn choose(
        &mut self,
        session: &mut GameSession,
        analysis: &Analysis,
        is_live: bool,
    ) -> Result<Choice>;

    /// Whether it can do without a mine that has been hit, in a game that goes on after that.
    fn plays_on_after_lost_life(&self) -> bool {
        false
    }
}

/// Whether a right click is still to be tried, before which no mine should get one.
fn has_untested_marks(options: &PlayOptions, behaviour: &Behaviour) -> bool {
    behaviour.overlays && behaviour.marks.is_none() && options.learns && !options.dry_run
}

/// The style that was asked for, as far as the game allows it.
pub(super) fn style_for(options: &PlayOptions, behaviour: &Behaviour) -> Style {
    let is_allowed = behaviour.has_marks() || options.style == Style::Efficient;
    if is_allowed && !has_untested_marks(options, behaviour) { options.style } else { Style::Open }
}

/// Where every first click wins, the middle is the quickest. The opened region then grows on all
/// sides at once, so the bot waits for fewer repaints.
fn middle_click(analysis: &Analysis) -> Move {
    let Size { width, height } = analysis.board.size();
    Move::new(Action::Guess, Position::new(width / 2, height / 2))
}

/// The moves for a game in which a mine has been hit. They open each cell by itself, since a chord may
/// or may not count that mine. A win may need a flag on it, which gets one try since it is never seen.
fn moves_after_lost_life(session: &GameSession, analysis: &Analysis) -> Vec<Move> {
    let (survived, rules) = (session.tracker.survived_mines(), session.behaviour().click_rules());
    let mut moves = plan(&analysis.board, &analysis.solution, Style::Open, rules);
    moves.retain(|next| {
        !(survived.contains(&next.index(&analysis.board))
            && session.tracker.right_clicks().contains(next))
    });
    moves
}

/// Plays to win, in the style of the options.
pub(super) struct SolverDriver;

impl Driver for SolverDriver {
    fn plays_on_after_lost_life(&self) -> bool {
        true
    }

    fn choose(
        &mut self,
        session: &mut GameSession,
        analysis: &Analysis,
        is_live: bool,
    ) -> Result<Choice> {
        if session.behaviour().no_guess && analysis.board.is_all_covered() {
            return Ok(Choice { moves: vec![middle_click(analysis)], chooser: Chooser::Profile });
        }
        let options = session.options;
        let will_flag = session.behaviour().win_needs_flags || options.style != Style::Open;
        let is_untested = has_untested_marks(options, session.behaviour());
        if is_untested
            && will_flag
            && is_live
            && let Some(flag) = experiments::harmless_flag(analysis)
        {
            return Ok(Choice { moves: vec![flag], chooser: Chooser::Probe });
        }
        if !session.tracker.survived_mines().is_empty() {
            return Ok(Choice {
                moves: moves_after_lost_life(session, analysis),
                chooser: Chooser::Solver,
            });
        }
        let wants_chords = matches!(options.style, Style::Chord | Style::Efficient);
        let may_try_chords =
            options.learns && !options.dry_run && session.evidence.is_open(Question::Chord);
        if let Some(moves) = experiments::chord_trial(analysis)
            .filter(|_| wants_chords && may_try_chords && !is_untested)
        {
            return Ok(Choice { moves, chooser: Chooser::Probe });
        }
        if options.style == Style::Chord && session.behaviour().chord().is_none() && !may_try_chords
        {
            session.reporter.note("this game has no known chord, so the style is `flag`")?;
        }
        let behaviour = session.behaviour();
        let moves = plan(
            &analysis.board,
            &analysis.solution,
            style_for(options, behaviour),
            behaviour.click_rules(),
        );
        Ok(Choice { moves, chooser: Chooser::Solver })
    }
}
