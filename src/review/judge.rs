//! The verdict on one click, with its reason in words.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::Turn;
use crate::board::{Board, Cell, Position, Rule};
use crate::error::{Error, Result};
use crate::hints::whole_percent;
use crate::solver::{Action, Explanation, Level, Solution, Solver, percent};

/// How many of the safe cells near a mistake are searched for the one with the simplest proof.
const ALTERNATIVES: usize = 6;

/// What a click was, given all that the board showed. The outcome plays no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    /// The click could not lose the game.
    Safe,
    /// It could, and no cell was certainly safe.
    ForcedGuess,
    /// It could, although some cell was certainly safe.
    NeedlessGuess,
    /// It had to.
    KnownMine,
    /// It changed nothing, or placed or removed a mark that did not stay.
    Wasted,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::ForcedGuess => "forced guess",
            Self::NeedlessGuess => "needless guess",
            Self::KnownMine => "known mine",
            Self::Wasted => "wasted",
        }
    }
}

/// What the [`Judge`] says of a [`Turn`].
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Judgement {
    pub cell: Position,
    pub action: Action,
    pub verdict: Verdict,
    /// The chance that this click would lose the game.
    pub risk: f64,
    /// Whether it did.
    pub fatal: bool,
    /// A cell that was safe instead, or else the solver's own guess where that differs.
    pub better: Option<Position>,
    /// The numbers that prove what `text` says.
    pub numbers: Vec<Position>,
    pub text: String,
    /// Each cell's chance of a mine before the click, in whole percent. Only a certain cell has 0
    /// or 100, and an opened one has 0.
    #[serde(skip)]
    pub percents: Arc<[u8]>,
}

/// A position without its marks, which are only opinions, and all that follows from it.
struct Analysis {
    board: Board,
    solution: Solution,
    percents: Arc<[u8]>,
}

/// Judges turns with a solver. Marks and wasted clicks leave the position as it is, so the last
/// analysis is kept.
pub(super) struct Judge {
    solver: Solver,
    last: Option<Rc<Analysis>>,
}

impl Analysis {
    fn risk(&self, cell: Position) -> f64 {
        self.solution.probabilities[cell.row][cell.column].unwrap_or_default()
    }
}

pub(super) fn index_on(board: &Board, cell: Position) -> Result<usize> {
    let size = board.size();
    size.index(cell)
        .ok_or_else(|| Error::bad_input(format!("the cell {cell} is not on a board of {size}")))
}

fn distance(a: Position, b: Position) -> usize {
    a.column.abs_diff(b.column).max(a.row.abs_diff(b.row))
}

/// The cells that a left click or a chord opens, or else the reason why it opens none.
fn targets(turn: &Turn, index: usize) -> Result<Vec<usize>, String> {
    let (board, at) = (&turn.before, turn.cell);
    let can_open = |&cell: &usize| matches!(board.at(cell), Cell::Covered | Cell::Question);
    let around = board.size().neighbours(index);
    let flags = around.clone().filter(|&cell| board.at(cell) == Cell::Flag).count();
    match (turn.action == Action::Chord, board.at(index)) {
        (false, Cell::Flag) => Err(format!("{at} has a flag, so a left click does nothing.")),
        (false, Cell::Open(_)) => Err(format!("{at} was open already.")),
        (false, _) => Ok(vec![index]),
        (true, Cell::Open(_)) if !around.clone().any(|cell| can_open(&cell)) => {
            Err(format!("Nothing was left to open around {at}."))
        }
        (true, Cell::Open(number)) if usize::from(number) == flags => {
            Ok(around.filter(can_open).collect())
        }
        (true, Cell::Open(number)) => Err(format!(
            "The {number} at {at} had {flags} {} around it, so a chord does nothing.",
            if flags == 1 { "flag" } else { "flags" }
        )),
        (true, _) => Err(format!("{at} was not open, so a chord does nothing.")),
    }
}

/// Whether opening `cells` lost the game. Not every game marks the mine that was hit.
fn is_to_blame(cells: &[usize], lost: &Board) -> bool {
    let shows_hit = lost.cells().contains(&Cell::MineHit);
    cells
        .iter()
        .map(|&cell| lost.at(cell))
        .any(|cell| if shows_hit { cell == Cell::MineHit } else { !cell.is_open() })
}

impl Judge {
    pub(super) fn new() -> Self {
        Self { solver: Solver::new(Level::default()), last: None }
    }

    fn analyse(&mut self, seen: &Board) -> Result<Rc<Analysis>> {
        let unmarked = |&cell: &Cell| if cell.is_open() { cell } else { Cell::Covered };
        let board = Board::from_cells(
            seen.size(),
            seen.cells().iter().map(unmarked).collect(),
            seen.mines(),
        );
        if let Some(last) = self.last.as_ref().filter(|last| last.board == board) {
            return Ok(Rc::clone(last));
        }
        let solution = self.solver.solve(&board, Rule::Classic, false)?;
        let percents = solution.probabilities.iter().flatten().map(|risk| match *risk {
            None | Some(0.0) => 0,
            Some(1.0) => 100,
            Some(risk) => whole_percent(risk) as u8,
        });
        let percents = percents.collect();
        Ok(Rc::clone(self.last.insert(Rc::new(Analysis { board, solution, percents }))))
    }

    /// `lost` is the last board that was seen, if the game was lost and no later turn is known.
    pub(super) fn turn(&mut self, turn: &Turn, lost: Option<&Board>) -> Result<Judgement> {
        let (board, at) = (&turn.before, turn.cell);
        let index = index_on(board, at)?;
        let analysis = self.analyse(board)?;
        let mut judgement = Judgement {
            cell: at,
            action: if turn.action == Action::Guess { Action::Open } else { turn.action },
            verdict: Verdict::Wasted,
            risk: 0.0,
            fatal: false,
            better: None,
            numbers: Vec::new(),
            text: String::new(),
            percents: Arc::clone(&analysis.percents),
        };
        match (turn.action, board.at(index)) {
            (Action::Flag | Action::Unmark, Cell::Open(_)) => {
                judgement.text = format!("{at} was open already, so a right click does nothing.");
            }
            (Action::Flag, Cell::Covered) => self.flag(&analysis, &mut judgement),
            (Action::Flag | Action::Unmark, _) => {
                judgement.text = format!("This takes back the mark on {at}.");
            }
            _ => match targets(turn, index) {
                Ok(cells) => {
                    judgement.fatal = lost.is_some_and(|lost| is_to_blame(&cells, lost));
                    self.opening(&analysis, &cells, &mut judgement)?;
                }
                Err(why_none) => judgement.text = why_none,
            },
        }
        Ok(judgement)
    }

    fn flag(&mut self, analysis: &Analysis, judgement: &mut Judgement) {
        let (at, risk) = (judgement.cell, analysis.risk(judgement.cell));
        judgement.verdict = if risk > 0.0 { Verdict::Safe } else { Verdict::Wasted };
        if risk > 0.0 && risk < 1.0 {
            judgement.text = format!(
                "The flag is unproven: the chance of a mine at {at} was {}.",
                percent(risk)
            );
            return;
        }
        if risk == 0.0 {
            judgement.text.push_str("The flag is wrong.");
        }
        self.prove(analysis, &[at], judgement);
    }

    /// Judges a click that opens `cells`.
    fn opening(
        &mut self,
        analysis: &Analysis,
        cells: &[usize],
        judgement: &mut Judgement,
    ) -> Result<()> {
        let (at, solution) = (judgement.cell, &analysis.solution);
        let is_chord = judgement.action == Action::Chord;
        if analysis.board.is_unopened() && !judgement.fatal {
            judgement.verdict = Verdict::Safe;
            judgement.text = "This is the first click, which games protect.".into();
            return Ok(());
        }
        let risk = self.joint_risk(analysis, cells)?;
        let what = if is_chord { format!("The chord on {at}") } else { format!("Opening {at}") };
        let about = if solution.exact { "" } else { "about " };
        let odds = format!("{what} had a risk of {about}{}", percent(risk));
        judgement.risk = risk;
        (judgement.verdict, judgement.text) = match risk {
            0.0 if is_chord => {
                (Verdict::Safe, format!("{what} opens only cells that were proven safe."))
            }
            0.0 => (Verdict::Safe, String::new()),
            1.0 if is_chord => (Verdict::KnownMine, format!("{what} trusted a wrong flag.")),
            1.0 => (Verdict::KnownMine, String::new()),
            _ if solution.safe.is_empty() => {
                (Verdict::ForcedGuess, format!("No cell was certainly safe. {odds}."))
            }
            _ => (Verdict::NeedlessGuess, format!("{odds}, and there was no need to guess.")),
        };
        let places = cells.iter().map(|&cell| analysis.board.size().position(cell));
        if risk >= 1.0 || (risk == 0.0 && !is_chord) {
            let certain =
                places.filter(|&cell| risk == 0.0 || analysis.risk(cell) >= 1.0).collect_vec();
            self.prove(analysis, &certain, judgement);
        }
        if risk > 0.0 {
            self.suggest(analysis, judgement);
        }
        Ok(())
    }

    /// The chance that any of `cells` holds a mine. Their risks depend on each other, so each is
    /// weighed on the condition that those before it are safe.
    fn joint_risk(&mut self, analysis: &Analysis, cells: &[usize]) -> Result<f64> {
        let place = |cell| analysis.board.size().position(cell);
        let mut doubtful = cells.iter().copied().filter(|&cell| analysis.risk(place(cell)) > 0.0);
        let Some(mut last) = doubtful.next() else { return Ok(0.0) };
        let (mut board, mut risk) = (analysis.board.clone(), analysis.risk(place(last)));
        for cell in doubtful {
            if risk >= 1.0 {
                break;
            }
            // The solver takes a wrong flag for a safe cell whose number is not known.
            board.set(std::mem::replace(&mut last, cell), Cell::WrongFlag);
            let (solution, at) = (self.solver.solve(&board, Rule::Classic, false)?, place(cell));
            let next = solution.probabilities[at.row][at.column].unwrap_or_default();
            risk = 1.0 - (1.0 - risk) * (1.0 - next);
        }
        Ok(risk)
    }

    /// Adds what the player could have done instead.
    fn suggest(&mut self, analysis: &Analysis, judgement: &mut Judgement) {
        let (at, solution) = (judgement.cell, &analysis.solution);
        let nearest = solution
            .safe
            .iter()
            .copied()
            .k_smallest_by_key(ALTERNATIVES, |&cell| distance(cell, at));
        if let Some(safe) = self.prove(analysis, &nearest.collect_vec(), judgement) {
            judgement.better = Some(safe);
        } else if let Some(best) = solution.best {
            judgement.better = Some(best).filter(|&best| best != at);
            let risk = percent(analysis.risk(best));
            let advice = match judgement.better {
                Some(_) if risk == percent(judgement.risk) => {
                    format!(" The solver would try {best}, at the same risk.")
                }
                Some(_) => format!(" The solver would try {best}, at a risk of {risk}."),
                None => " The solver would choose it too.".into(),
            };
            judgement.text.push_str(&advice);
        }
    }

    /// Adds the proof for whichever of the certain `cells` has the simplest, and returns that cell.
    fn prove(
        &mut self,
        analysis: &Analysis,
        cells: &[Position],
        judgement: &mut Judgement,
    ) -> Option<Position> {
        // Explaining the whole board would be slow. A proof builds on the mines beside its numbers.
        let is_near = |mine: &Position| cells.iter().any(|&cell| distance(cell, *mine) <= 2);
        let Solution { safe, certain_mines, .. } = &analysis.solution;
        let part = Solution {
            safe: safe.iter().copied().filter(|cell| cells.contains(cell)).collect(),
            certain_mines: certain_mines.iter().copied().filter(is_near).collect(),
            best: None,
            probabilities: Vec::new(),
            ..analysis.solution
        };
        let proofs = self.solver.explain(&analysis.board, &part, false).explanations;
        let proof: Explanation =
            (proofs.into_iter().filter(|proof| cells.contains(&proof.cell)))
                .min_by_key(|proof| (proof.numbers.is_empty(), proof.numbers.len()))?;
        if !judgement.text.is_empty() {
            judgement.text.push(' ');
        }
        judgement.text.push_str(&proof.to_string());
        judgement.numbers.extend(proof.numbers);
        Some(proof.cell)
    }
}
