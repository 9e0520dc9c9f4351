//! All that the assistant has to say of one board.

use itertools::Itertools;

use crate::board::{Board, State};
use crate::bot::{LocatedGame, PlayOptions};
use crate::error::Result;
use crate::frame::Rect;
use crate::learning::BehaviourEvidence;
use crate::solver::{Explanations, Solution, Solver, Style, plan, with_culprits};

/// One board of the user's game with its solution, for the assistant's window to show.
pub(crate) struct Advice {
    pub profile: String,
    pub grid: Rect,
    /// The game's window, where its place is known.
    pub window: Option<Rect>,
    /// Whether that shows the game alone, which a browser's does not.
    pub is_own_window: bool,
    /// With the total that the solution used.
    pub board: Board,
    /// Whether that is only the usual total for the board's size.
    pub is_total_assumed: bool,
    /// Cells that could not be read, and count as covered.
    pub unread: usize,
    pub solution: Solution,
    /// Left out while the bot plays.
    pub reasons: Option<Explanations>,
    pub state: State,
}

fn solver_for(options: &PlayOptions) -> Solver {
    Solver::new(options.level).with_patterns(options.patterns.clone())
}

impl Advice {
    /// `counted` is the total by the game's counter. A total of the bot's own finding is dropped
    /// if the board contradicts it.
    pub(super) fn new(
        located: &LocatedGame,
        seen: &Board,
        counted: Option<usize>,
        options: &PlayOptions,
    ) -> Result<Self> {
        let mut usual = BehaviourEvidence::unknown().behaviour().clone();
        usual.win_needs_flags = false;
        let game = located.own_profile().map_or(&usual, |profile| &profile.behaviour);
        let mut solver = solver_for(options);
        let mut board = seen.clone();
        let mut solve_with = |total| {
            board.set_mines(total);
            solver.solve(&board, options.for_solver(game).rule, false)
        };
        let found = [counted, game.usual_mines(seen.size())].into_iter().flatten().dedup();
        let mut found = found.filter(|_| options.mines.is_none());
        let solution = found.find_map(|total| solve_with(Some(total)).ok());
        let solution = solution.map_or_else(|| solve_with(options.mines), Ok);
        let solution = solution.map_err(|error| with_culprits(error, &board, false))?;
        let state = match plan(&board, &solution, Style::Open, game.click_rules()).as_slice() {
            _ if board.is_lost() => State::Lost,
            [] => State::Won,
            _ => State::Playing,
        };
        Ok(Self {
            profile: located.profile_name().to_owned(),
            grid: located.grid.bounds(),
            window: located.window.as_ref().map(|window| window.client),
            is_own_window: located.own_window().is_some(),
            is_total_assumed: board.mines().is_some() && board.mines() != options.mines.or(counted),
            unread: 0,
            reasons: None,
            board,
            solution,
            state,
        })
    }

    pub(super) fn explained(
        located: &LocatedGame,
        seen: &Board,
        counted: Option<usize>,
        options: &PlayOptions,
    ) -> Result<Self> {
        let advice = Self::new(located, seen, counted, options)?;
        let reasons = (advice.state == State::Playing)
            .then(|| solver_for(options).explain(&advice.board, &advice.solution, false));
        Ok(Self { reasons, ..advice })
    }
}
