//! What the last board of a game tells by itself.

use itertools::Itertools;
use serde::Serialize;

use super::judge::Judge;
use super::{Turn, Verdict};
use crate::board::{Board, Cell, Position, State};
use crate::error::Result;
use crate::game::Layout;
use crate::solver::Action;

/// The verdict on the click that lost a game, as far as one picture allows.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct FatalClick {
    /// These three are `None` where the board does not show which mine was hit.
    pub cell: Option<Position>,
    pub verdict: Option<Verdict>,
    pub risk: Option<f64>,
    pub text: String,
}

/// The indices of all the mines, if `end` shows them: they must explain every number and the total.
pub(crate) fn shown_mines(end: &Board, result: State) -> Option<Vec<usize>> {
    let mines = match result {
        _ if end.cells().contains(&Cell::Unreadable) => return None,
        State::Won => end.indices(|cell| !cell.is_open()).collect_vec(),
        // Some games show only the mine that was hit.
        State::Lost if end.mines().is_some() || end.cells().contains(&Cell::Mine) => {
            end.indices(|cell| matches!(cell, Cell::Mine | Cell::MineHit | Cell::Flag)).collect()
        }
        _ => return None,
    };
    let layout = Layout::new(end.size(), &mines);
    let explains = |index| layout.count(index).map(Cell::Open) == Some(end.at(index));
    let fits_total = end.mines().is_none_or(|total| total == mines.len());
    (fits_total && mines.len() < end.size().area() && end.indices(Cell::is_open).all(explains))
        .then_some(mines)
}

/// The board as it was before the loss was shown.
pub(super) fn before_loss(lost: &Board) -> Board {
    let cells = lost.cells().iter().map(|&cell| match cell {
        Cell::Mine | Cell::MineHit => Cell::Covered,
        Cell::WrongFlag => Cell::Flag,
        other => other,
    });
    let total = lost.mines().or_else(|| shown_mines(lost, State::Lost).map(|mines| mines.len()));
    Board::from_cells(lost.size(), cells.collect(), total)
}

/// Whether the game itself has opened the rest of the board. A player who had opened every safe
/// cell would have won.
pub(super) fn is_laid_open(lost: &Board) -> bool {
    !lost
        .cells()
        .iter()
        .any(|cell| matches!(cell, Cell::Covered | Cell::Question | Cell::WrongFlag))
        && lost.mines().is_none_or(|total| total == lost.count(|cell| !cell.is_open()))
        && lost.cells().contains(&Cell::Mine)
}

/// A number whose chord would have left `lost` as it is: its flags add up, one of them is wrong,
/// and all its other neighbours are opened or were hit.
fn chorded_number(lost: &Board, hits: &[usize]) -> Option<usize> {
    let size = lost.size();
    size.neighbours(hits[0]).find(|&number| {
        let around = size.neighbours(number).map(|cell| lost.at(cell)).collect_vec();
        let count = |wanted: fn(Cell) -> bool| around.iter().filter(|&&cell| wanted(cell)).count();
        let flags = count(|cell| matches!(cell, Cell::Flag | Cell::WrongFlag));
        lost.at(number) == Cell::Open(flags as u8)
            && count(|cell| cell == Cell::MineHit) == hits.len()
            && count(|cell| matches!(cell, Cell::Covered | Cell::Mine)) == 0
    })
}

/// Judges the click that lost the game. `None` unless `lost` shows a loss.
pub(crate) fn fatal_click(lost: &Board) -> Result<Option<FatalClick>> {
    if !lost.is_lost() {
        return Ok(None);
    }
    let unknown = |text: &str| {
        Ok(Some(FatalClick { cell: None, verdict: None, risk: None, text: text.into() }))
    };
    let mut hits = lost.indices(|cell| cell == Cell::MineHit).collect_vec();
    if hits.is_empty() && lost.count(|cell| cell == Cell::Mine) == 1 {
        hits.extend(lost.indices(|cell| cell == Cell::Mine));
    }
    let chorded = hits.first().and_then(|_| chorded_number(lost, &hits));
    if hits.is_empty() || (hits.len() > 1 && chorded.is_none()) {
        return unknown(
            "The board does not show which mine was hit, so the click cannot be judged.",
        );
    }
    if is_laid_open(lost) {
        return unknown(
            "The game has opened every cell, so the board does not show what was known at the click.",
        );
    }
    let (size, before) = (lost.size(), before_loss(lost));
    let has_total = before.mines().is_some();
    let turn = Turn { before, action: Action::Open, cell: size.position(hits[0]) };
    let judgement = Judge::new().turn(&turn, Some(lost))?;
    let mut sentences = vec![judgement.text];
    if let Some(number) = chorded {
        sentences.push(format!(
            "A chord on {} beside a wrong flag may have opened it. Other cells of that chord count as known here.",
            size.position(number)
        ));
    }
    if !has_total && judgement.verdict != Verdict::KnownMine {
        sentences.push("The total of mines is unknown, and might have settled more.".into());
    }
    Ok(Some(FatalClick {
        cell: Some(judgement.cell),
        verdict: Some(judgement.verdict),
        risk: Some(judgement.risk),
        text: sentences.join(" "),
    }))
}
