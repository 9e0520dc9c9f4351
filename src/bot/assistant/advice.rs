//! All that the assistant has to say of one board.

use itertools::Itertools;

use crate::board::{Board, Cell, State};
use crate::bot::{LocatedGame, PlayOptions};
use crate::error::Result;
use crate::frame::Rect;
use crate::profile::Behaviour;
use crate::review::{FatalClick, fatal_click};
use crate::solver::{
    Action, ClickRules, Explanations, Move, Solution, Solver, Style, plan, with_culprits,
};
use crate::tracking::ending::state_of;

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
    /// The next click of the efficient style, after the flags that it needs if it is a chord.
    pub fewest_clicks: Vec<Move>,
    /// What a lost board tells by itself of its last click.
    pub fatal_click: Option<FatalClick>,
    pub state: State,
}

fn solver_for(options: &PlayOptions) -> Solver {
    Solver::new(options.level).with_patterns(options.patterns.clone())
}

/// A person does not click on a number by accident, and is told of flags only where a game is
/// known to need them.
fn click_rules(game: &Behaviour) -> ClickRules {
    let win_needs_flags = game.win_needs_flags && !game.overlays;
    ClickRules { left_click_may_chord: false, win_needs_flags, ..game.click_rules() }
}

/// The first click that the efficient style plans, with the flags before it if it is a chord.
fn fewest_clicks(board: &Board, solution: &Solution, game: &Behaviour) -> Vec<Move> {
    let mut moves = plan(board, solution, Style::Efficient, click_rules(game));
    moves
        .truncate(moves.iter().position(|next| next.action != Action::Flag).map_or(1, |at| at + 1));
    // A question mark may stand for a cell that is held down or was not read.
    moves.retain(|next| board.get(next.cell) != Some(Cell::Question));
    moves
}

impl Advice {
    /// `counted` is the total by the game's counter. A total of the bot's own finding is dropped
    /// if the board contradicts it.
    pub(super) fn new(
        located: &LocatedGame,
        game: &Behaviour,
        seen: &Board,
        counted: Option<usize>,
        options: &PlayOptions,
    ) -> Result<Self> {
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
        let state = state_of(&board, &plan(&board, &solution, Style::Open, click_rules(game)));
        Ok(Self {
            profile: located.profile_name().to_owned(),
            grid: located.grid.bounds(),
            window: located.window.as_ref().map(|window| window.client),
            is_own_window: located.own_window().is_some(),
            is_total_assumed: board.mines().is_some() && board.mines() != options.mines.or(counted),
            unread: 0,
            reasons: None,
            fewest_clicks: Vec::new(),
            fatal_click: None,
            board,
            solution,
            state,
        })
    }

    pub(super) fn explained(
        located: &LocatedGame,
        game: &Behaviour,
        seen: &Board,
        counted: Option<usize>,
        options: &PlayOptions,
    ) -> Result<Self> {
        let mut advice = Self::new(located, game, seen, counted, options)?;
        let (board, solution) = (&advice.board, &advice.solution);
        if advice.state == State::Playing {
            advice.reasons = Some(solver_for(options).explain(board, solution, false));
            advice.fewest_clicks = fewest_clicks(board, solution, game);
        }
        advice.fatal_click = fatal_click(board)?;
        Ok(advice)
    }
}
