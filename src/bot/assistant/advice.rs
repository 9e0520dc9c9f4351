//! All that the assistant has to say of one board.

use itertools::Itertools;

use crate::board::{Board, State};
use crate::bot::search::game_owns;
use crate::bot::{PlayOptions, Style, Target, plan};
use crate::error::Result;
use crate::frame::Rect;
use crate::solver::{Explanations, Solution, Solver, with_culprits};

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
        target: &Target,
        seen: &Board,
        counted: Option<usize>,
        options: &PlayOptions,
    ) -> Result<Self> {
        let (game, mut solver) = (&target.profile.behaviour, solver_for(options));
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
        let state = match plan(&board, &solution, Style::Open, game).as_slice() {
            _ if board.is_lost() => State::Lost,
            [] => State::Won,
            _ => State::Playing,
        };
        Ok(Self {
            profile: target.profile.name.clone(),
            grid: target.grid.bounds(),
            window: target.window.as_ref().map(|window| window.client),
            is_own_window: target.window.iter().any(|window| game_owns(target.profile, window)),
            is_total_assumed: board.mines().is_some() && board.mines() != options.mines.or(counted),
            unread: 0,
            reasons: None,
            board,
            solution,
            state,
        })
    }

    pub(super) fn explained(
        target: &Target,
        seen: &Board,
        counted: Option<usize>,
        options: &PlayOptions,
    ) -> Result<Self> {
        let advice = Self::new(target, seen, counted, options)?;
        let reasons = (advice.state == State::Playing)
            .then(|| solver_for(options).explain(&advice.board, &advice.solution, false));
        Ok(Self { reasons, ..advice })
    }
}
