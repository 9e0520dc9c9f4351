//! Turns what the solver knows about a board into the clicks of a style.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Solution, efficient};
use crate::board::{Board, Cell, Position};

/// Which kinds of click a player uses. Every style guesses only when no cell is certainly safe,
/// and guesses the same cell, so all of them win the same games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// Left clicks only.
    #[default]
    Open,
    /// Flags every mine.
    Flag,
    /// Flags every mine, and chords wherever that opens something.
    Chord,
    /// Opens, flags and chords so as to win with the fewest clicks.
    Efficient,
}

impl Style {
    /// As the command line and JSON name them.
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("open", Self::Open),
        ("flag", Self::Flag),
        ("chord", Self::Chord),
        ("efficient", Self::Efficient),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(_, style)| style == self).map_or("", |(name, _)| name)
    }
}

/// What one click does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// A left click on a cell that is proven safe.
    Open,
    /// A left click without proof.
    Guess,
    /// A right click on a cell with no mark.
    Flag,
    /// A right click on a mark. It may take two to clear the cell.
    Unmark,
    /// A click on a number that has all its flags, which opens its other neighbours.
    Chord,
}

/// One click. A strategy chooses it, and the bot or a simulation carries it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Move {
    /// What the click does.
    pub action: Action,
    /// The cell that gets it.
    pub cell: Position,
}

impl Move {
    /// A click on `cell`.
    #[must_use]
    pub fn new(action: Action, cell: Position) -> Self {
        Self { action, cell }
    }

    pub(crate) fn index(self, board: &Board) -> usize {
        self.cell.row * board.width() + self.cell.column
    }

    pub(crate) fn opens_its_cell(self) -> bool {
        matches!(self.action, Action::Open | Action::Guess)
    }

    pub(crate) fn is_right_click(self) -> bool {
        matches!(self.action, Action::Flag | Action::Unmark)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", format!("{:?}", self.action).to_lowercase(), self.cell)
    }
}

/// How a game takes clicks, as far as that changes a plan. The default is the classic game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ClickRules {
    pub has_chord: bool,
    /// Whether a left click on a number may open its neighbours.
    pub left_click_may_chord: bool,
    /// Whether a game is won only once every mine is flagged.
    pub win_needs_flags: bool,
}

impl Default for ClickRules {
    fn default() -> Self {
        Self { has_chord: true, left_click_may_chord: false, win_needs_flags: false }
    }
}

/// The clicks to make, in order, before the solver is asked again. There is at least one while
/// the game goes on. `solution` is the solver's answer for `board`, whose marks may be wrong.
///
/// An earlier click may start an opening that uncovers the cell of a later one. The later click
/// is then harmless, and a caller that sees this can leave it out.
pub(crate) fn plan(
    board: &Board,
    solution: &Solution,
    style: Style,
    rules: ClickRules,
) -> Vec<Move> {
    let size = board.size();
    let planner = Planner::new(board, solution, rules);
    let mut clicks = match solution.best.and_then(|best| size.index(best)) {
        Some(best) => planner.clicks(style, best),
        None if rules.win_needs_flags && !board.is_lost() => planner.missing_flags().collect(),
        None => Vec::new(),
    };
    // What a left click does to a mark differs from game to game, so a mark is cleared first.
    for (action, cell) in &mut clicks {
        if *action != Action::Chord && board.at(*cell) != Cell::Covered {
            *action = Action::Unmark;
        }
    }
    // An opening stops at marks, so they are cleared in a batch of their own.
    if solution.best.is_some() && clicks.iter().any(|&(action, _)| action == Action::Unmark) {
        clicks.retain(|&(action, _)| action == Action::Unmark);
    }
    clicks.into_iter().map(|(action, cell)| Move { action, cell: size.position(cell) }).collect()
}

/// A move, with its cell as an index.
pub(crate) type Click = (Action, usize);

/// A board and its solution, with the certain cells as indices.
struct Planner<'a> {
    board: &'a Board,
    solution: &'a Solution,
    rules: ClickRules,
    safe: Vec<usize>,
    is_mine: Vec<bool>,
}

impl<'a> Planner<'a> {
    fn new(board: &'a Board, solution: &'a Solution, rules: ClickRules) -> Self {
        let size = board.size();
        let indices = |cells: &'a [Position]| cells.iter().filter_map(move |&at| size.index(at));
        let mut is_mine = vec![false; size.area()];
        for mine in indices(&solution.certain_mines) {
            is_mine[mine] = true;
        }
        Self { board, solution, rules, safe: indices(&solution.safe).collect(), is_mine }
    }

    fn missing_flags(&self) -> impl Iterator<Item = Click> {
        let unflagged = self.board.indices(|cell| cell != Cell::Flag);
        unflagged.filter(|&cell| self.is_mine[cell]).map(|mine| (Action::Flag, mine))
    }

    fn clicks(&self, style: Style, best: usize) -> Vec<Click> {
        // A click can land on a cell that an opening has just turned into a number. Where that
        // chords, a wrong flag nearby would lose the game.
        if self.rules.left_click_may_chord {
            let flags = self.board.indices(|cell| cell == Cell::Flag);
            let unproven = flags.filter(|&flag| !self.is_mine[flag]);
            let clicks: Vec<Click> = unproven.map(|flag| (Action::Unmark, flag)).collect();
            if !clicks.is_empty() {
                return clicks;
            }
        }
        let mut clicks = match style {
            Style::Open => self.opens().collect(),
            Style::Chord if self.rules.has_chord => self.flags_and_chords(),
            Style::Flag | Style::Chord => self.missing_flags().chain(self.opens()).collect(),
            // The marks on safe cells must go in any case, and would spoil a chord.
            Style::Efficient if self.safe.iter().any(|&c| self.board.at(c) != Cell::Covered) => {
                self.opens().collect()
            }
            Style::Efficient => efficient::clicks(self.board, self.solution, self.rules),
        };
        if clicks.is_empty() {
            clicks.push((Action::Guess, best));
        }
        clicks
    }

    fn opens(&self) -> impl Iterator<Item = Click> {
        self.safe.iter().map(|&cell| (Action::Open, cell))
    }

    /// Chords the numbers whose mines are all proven and whose other neighbours carry no mark,
    /// those that open the most first. The safe cells that are left get a click each.
    fn flags_and_chords(&self) -> Vec<Click> {
        let (board, size) = (self.board, self.board.size());
        let to_open = |number| {
            size.neighbours(number).filter(|&c| !self.is_mine[c] && board.at(c).is_closed())
        };
        let is_ready = |&number: &usize| {
            let mines = size.neighbours(number).filter(|&cell| self.is_mine[cell]).count();
            board.at(number) == Cell::Open(mines as u8)
                && to_open(number).all(|cell| board.at(cell) == Cell::Covered)
        };
        let mut numbers: Vec<usize> =
            board.indices(|cell| matches!(cell, Cell::Open(1..))).filter(is_ready).collect();
        numbers.sort_by_cached_key(|&number| Reverse(to_open(number).count()));
        let mut opened = vec![false; size.area()];
        numbers.retain(|&number| {
            to_open(number).filter(|&cell| !std::mem::replace(&mut opened[cell], true)).count() > 0
        });
        let chords = numbers.into_iter().map(|number| (Action::Chord, number));
        let rest = self.opens().filter(|&(_, cell)| !opened[cell]);
        self.missing_flags().chain(chords).chain(rest).collect()
    }
}
