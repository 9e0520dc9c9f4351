//! Weighs a guess by the positions that it can lead to.

use std::sync::Arc;

use super::candidate::{Candidate, shortlist};
use super::coin_flips::unavoidable;
use super::effort::Effort;
use super::features::Features;
use super::network::Network;
use super::regions::Regions;
use crate::solver::around::count;
use crate::solver::engine::{Chances, Engine, Failure};
use crate::solver::field::Field;
use crate::solver::rules;

/// The numbers that a cell could show are tried from the lowest, until less than this share of
/// their chance is left.
const NEGLIGIBLE: f64 = 0.004;
/// What judging one region costs, in the engine's units of work.
const JUDGING_WORK: usize = 200;

/// With more unknown cells than this, each unit of work takes several times as long, and one guess
/// matters little. Look-ahead then gets a quarter of its work.
const HUGE: usize = 4_096;

/// A guess, with the chance to win the game after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RatedGuess {
    pub cell: usize,
    pub worth: f32,
}

/// What one level of the search keeps, so that the next search need not allocate it.
#[derive(Default)]
struct Ply {
    chances: Chances,
    candidates: Vec<Candidate>,
    ratings: Vec<RatedGuess>,
}

/// The network that judges positions, and the buffers that one [`Search`] leaves to the next.
pub(super) struct Lookahead {
    pub network: Arc<Network>,
    spare: Vec<Ply>,
    regions: Regions,
}

pub(super) struct OutOfWork;

/// The look-ahead for one guess. It opens cells in the field, has the engine count what follows,
/// and rewinds both.
pub(super) struct Search<'a> {
    lookahead: &'a mut Lookahead,
    engine: &'a mut Engine,
    field: &'a mut Field,
    effort: &'a Effort,
    start: usize,
    work_left: usize,
}

/// How a position was reached, which decides whether to look beyond it.
#[derive(Clone, Copy)]
struct Path {
    chance: f64,
    moves_left: u8,
}

const NO_FURTHER: Path = Path { chance: 0.0, moves_left: 0 };

impl Lookahead {
    pub(super) fn new(network: Arc<Network>) -> Self {
        Self { network, spare: Vec::new(), regions: Regions::default() }
    }

    /// The field must have no safe cell left to open, and the engine must hold its chances.
    pub(super) fn search<'a>(
        &'a mut self,
        engine: &'a mut Engine,
        field: &'a mut Field,
        effort: &'a Effort,
    ) -> Search<'a> {
        let start = field.moment();
        let slowness = if field.unknown_count() > HUGE { 4 } else { 1 };
        let work_left = effort.lookahead_work / slowness;
        Search { lookahead: self, engine, field, effort, start, work_left }
    }
}

impl Search<'_> {
    /// Rates `cells`, and leaves the best first. If the work runs out, those that were
    /// rated by then are left.
    pub(super) fn rank(
        &mut self,
        chances: &Chances,
        cells: impl Iterator<Item = usize>,
        ratings: &mut Vec<RatedGuess>,
    ) {
        let path = Path { chance: 1.0, moves_left: self.effort.further_moves };
        if self.rate(chances, cells, ratings).is_err() || path.moves_left == 0 {
            return;
        }
        let least = ratings.first().map_or(0.0, |best| best.worth * self.effort.close_call);
        let close = ratings.iter().take_while(|other| other.worth >= least).count();
        let close = close.min(self.effort.second_looks);
        if close < 2 {
            return;
        }
        for at in 0..close {
            let Ok(worth) = self.worth(chances, ratings[at].cell, path) else {
                return best_first(&mut ratings[..at]);
            };
            ratings[at].worth = worth;
        }
        best_first(&mut ratings[..close]);
    }

    fn rate(
        &mut self,
        chances: &Chances,
        mut cells: impl Iterator<Item = usize>,
        ratings: &mut Vec<RatedGuess>,
    ) -> Result<(), OutOfWork> {
        ratings.clear();
        let outcome = cells.try_for_each(|cell| {
            self.worth(chances, cell, NO_FURTHER)
                .map(|worth| ratings.push(RatedGuess { cell, worth }))
        });
        best_first(ratings);
        outcome
    }

    fn worth(&mut self, chances: &Chances, cell: usize, path: Path) -> Result<f32, OutOfWork> {
        let mut ply = self.lookahead.spare.pop().unwrap_or_default();
        let worth = self.worth_with(chances, cell, path, &mut ply);
        self.lookahead.spare.push(ply);
        worth
    }

    fn worth_with(
        &mut self,
        chances: &Chances,
        cell: usize,
        path: Path,
        next: &mut Ply,
    ) -> Result<f32, OutOfWork> {
        let (facts, safety) = (self.field.facts(cell), 1.0 - chances.risk(self.field, cell));
        let (mut covered, mut won) = (0.0, 0.0);
        for shown in count(facts.mines)..=count(facts.mines) + facts.degree() {
            let (moment, mark) = (self.field.moment(), self.engine.mark());
            let outcome = self.outcome(chances, (cell, shown as u8), path, next);
            self.field.rewind(moment);
            self.engine.rewind(mark);
            let (chance, value) = outcome?;
            covered += chance;
            won += chance * f64::from(value);
            if covered >= safety * (1.0 - NEGLIGIBLE) {
                break;
            }
        }
        Ok(if covered > 0.0 { (won / covered * safety) as f32 } else { 0.0 })
    }

    /// The chance that a cell shows a number, and the chance to win from there.
    fn outcome(
        &mut self,
        chances: &Chances,
        (cell, shown): (usize, u8),
        path: Path,
        next: &mut Ply,
    ) -> Result<(f64, f32), OutOfWork> {
        self.field.open(cell, shown);
        let counted = rules::apply_basic(self.field).map_err(Failure::from).and_then(|()| {
            self.engine.follow(self.field, chances, &mut next.chances, &mut self.work_left)
        });
        match counted {
            Ok(()) => {}
            Err(Failure::Contradiction(_)) => return Ok((0.0, 0.0)),
            Err(Failure::OverBudget) => return Err(OutOfWork),
        }
        let chance = next.chances.chance_after(chances);
        let path = Path { chance: path.chance * chance, ..path };
        Ok((chance, self.value(next, path)?))
    }

    fn value(&mut self, ply: &mut Ply, path: Path) -> Result<f32, OutOfWork> {
        if self.field.unknown_count() == 0 {
            return Ok(1.0);
        }
        if path.moves_left > 0 && path.chance >= self.effort.least_chance {
            let path = Path { moves_left: path.moves_left - 1, ..path };
            if let Some(value) = self.value_after_a_move(ply, path)? {
                return Ok(value);
            }
        }
        let Lookahead { network, regions, .. } = &mut *self.lookahead;
        let regions = regions.find(self.field, &ply.chances, self.start);
        self.work_left =
            self.work_left.checked_sub(regions.len() * JUDGING_WORK).ok_or(OutOfWork)?;
        let features = regions.iter().map(|region| Features::of(self.field, &ply.chances, region));
        Ok(features.map(|features| network.chance(&features)).product())
    }

    fn value_after_a_move(&mut self, ply: &mut Ply, path: Path) -> Result<Option<f32>, OutOfWork> {
        let Ply { chances, candidates, ratings } = ply;
        let field = &*self.field;
        candidates.clear();
        candidates
            .extend(field.safe_since(self.start).map(|cell| Candidate::of(field, chances, cell)));
        candidates.retain(|safe| !safe.teaches_nothing());
        if candidates.len() > self.effort.safe_cells_followed {
            return Ok(None);
        }
        if let Some(safe) = candidates.iter().max_by(|a, b| a.rest_clear.total_cmp(&b.rest_clear)) {
            return self.worth(chances, safe.cell, path).map(Some);
        }
        if let Some(cell) = unavoidable(field, chances) {
            return self.worth(chances, cell, path).map(Some);
        }
        shortlist(field, chances, self.effort.later_candidates, candidates);
        self.rate(chances, candidates.iter().map(|candidate| candidate.cell), ratings)?;
        match ratings.first() {
            Some(best) if path.moves_left > 0 && path.chance >= 2.0 * self.effort.least_chance => {
                self.worth(chances, best.cell, path).map(Some)
            }
            best => Ok(best.map(|best| best.worth)),
        }
    }
}

/// Cells of equal worth keep their order, which is that of their first estimates.
fn best_first(ratings: &mut [RatedGuess]) {
    ratings.sort_by(|a, b| b.worth.total_cmp(&a.worth));
}
