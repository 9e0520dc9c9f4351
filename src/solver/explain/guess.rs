//! Why a guess was chosen.

use serde::Serialize;

use super::words::percent;
use crate::board::{Board, Position};
use crate::solver::field::{Fact, Field};
use crate::solver::{Basis, Solution, Solver};

/// Risks this close are equal but for rounding.
const TIE: f64 = 1e-9;

/// Why a guess was chosen. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GuessExplanation {
    /// The cell to open.
    pub cell: Position,
    /// The chance that it holds a mine.
    pub risk: f64,
    /// The safest cell, where that is not the guess.
    pub safest: Option<Position>,
    /// The reason in words. The wording may change.
    pub text: String,
}

impl std::fmt::Display for GuessExplanation {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} is the guess: {}.", self.cell, self.text)
    }
}

impl Solver {
    /// `None` unless the solution's best move is a guess.
    pub(super) fn explain_guess(
        &mut self,
        board: &Board,
        solution: &Solution,
        trust_flags: bool,
    ) -> Option<GuessExplanation> {
        let (size, cell) = (board.size(), solution.best.filter(|_| solution.safe.is_empty())?);
        let mut field = Field::new(board, trust_flags);
        self.weigh(&mut field).ok()?;
        let risk = self.chances.risk(&field, size.index(cell)?);
        if field.unknown_count() == size.area() {
            let text =
                "it is the first click, which most games protect, and the best place for one";
            return Some(GuessExplanation { cell, risk, safest: None, text: text.into() });
        }
        let risks = field.cells(Fact::Unknown).map(|cell| (cell, self.chances.risk(&field, cell)));
        let safest =
            risks.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|safest| safest.1 < risk - TIE);
        let guess = self.guess(&mut field).ok()??;
        let mut worth = |cell| {
            self.guesser.rate(&mut field, &mut self.engine, &self.chances, cell);
            self.guesser.ratings.first().map(|rated| f64::from(rated.worth))
        };
        let why = match (guess.basis, safest) {
            (Basis::Unavoidable, _) => {
                "nothing elsewhere can ever help here, so this risk has to be taken anyway".into()
            }
            (Basis::Endgame(chance), _) => {
                format!(
                    "a search of every layout shows that it wins {}, and no cell wins more",
                    percent(chance)
                )
            }
            (_, None) => "nothing is certain".into(),
            (Basis::Heuristic, Some(_)) => "its number is likelier to settle other cells".into(),
            (Basis::Book | Basis::Lookahead, Some((other, _))) => {
                match worth(guess.cell).zip(worth(other)) {
                    Some((ours, theirs)) if ours - theirs >= 0.001 => format!(
                        "what it can show helps more: about {} of games are won after it, and {} after the safest",
                        percent(ours),
                        percent(theirs)
                    ),
                    _ => "it is a close call, and looking further ahead favours this one".into(),
                }
            }
        };
        let compared = safest.map_or_else(
            || "and no cell is safer".to_owned(),
            |(other, risk)| format!("against {} at {}", percent(risk), size.position(other)),
        );
        let text = format!("{why}. Its risk is {}, {compared}", percent(risk));
        Some(GuessExplanation {
            cell,
            risk,
            safest: safest.map(|(cell, _)| size.position(cell)),
            text,
        })
    }
}
