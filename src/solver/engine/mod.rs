//! Exact probabilities, by counting the layouts that explain the board.
//!
//! Budgets count work, not time, so a board always gets the same answer. Beyond them the engine
//! first drops the total, and then estimates the parts that are too tangled to sweep.

mod frontier;
mod join;
mod sweep;
mod weight;

use super::knowledge::{Fact, Knowledge};
use super::{Odds, estimate, rules};
use crate::error::Result;
use frontier::Part;
use join::{Product, dot, ways_down_from};
use sweep::{Failure, Sweep, Tally};
use weight::{MAX_CELLS_FOR_F64, Weight, Wide};

/// Choices tried in one round of sweeps.
const SWEEP_BUDGET: usize = 3_000_000;
/// Weights multiplied in one pass over all sweeps. It bounds their memory too.
const COUNTING_BUDGET: usize = 10_000_000;
/// The widest spread of mine counts that is joined. The cost is its square.
const MAX_JOINED_SPREAD: usize = 6_000;

/// Cells with one probability, and the weights for and against a mine in each.
struct Verdict<'a, W> {
    cells: &'a [usize],
    mine: W,
    safe: W,
}

/// Needs the basic rules applied. Records in `knowledge` the cells that turn out certain.
pub(super) fn weigh(knowledge: &mut Knowledge) -> Result<Odds> {
    let mut swept = sweep_parts(knowledge)?;
    if !swept.tangled.is_empty() {
        // The rule on two numbers often cuts a tangle into parts that can be swept.
        let unknown_before = knowledge.unknown_count();
        rules::apply_advanced(knowledge)?;
        if knowledge.unknown_count() < unknown_before {
            swept = sweep_parts(knowledge)?;
        }
    }
    let ranges = || swept.parts.iter().map(|(_, sweep)| sweep.mine_range());
    let work: usize = swept.parts.iter().map(|(_, sweep)| sweep.counting_work()).sum();
    let affordable = swept.tangled.is_empty()
        && work <= COUNTING_BUDGET
        && ranges().map(|(fewest, most)| most - fewest).sum::<usize>() <= MAX_JOINED_SPREAD;
    let spare = match knowledge.mines_left()? {
        Some(left) => {
            let fewest: usize = ranges().map(|(fewest, _)| fewest).sum();
            Some(left.checked_sub(fewest).ok_or_else(|| knowledge.total_clash())?)
        }
        None => None,
    };
    match spare.filter(|_| affordable) {
        Some(spare) if knowledge.unknown_count() <= MAX_CELLS_FOR_F64 => {
            with_total::<f64>(knowledge, &swept.parts, spare)
        }
        Some(spare) => with_total::<Wide>(knowledge, &swept.parts, spare),
        None => Ok(without_total(knowledge, &swept)),
    }
}

struct Swept {
    parts: Vec<(Part, Sweep)>,
    /// The numbers of the parts that were over the budget.
    tangled: Vec<usize>,
}

fn sweep_parts(knowledge: &Knowledge) -> Result<Swept> {
    let mut parts = frontier::split(knowledge);
    // Small parts first, so that one tangle cannot starve them.
    parts.sort_by_key(|part| part.groups.len());
    let mut swept = Swept { parts: Vec::new(), tangled: Vec::new() };
    let mut budget = SWEEP_BUDGET;
    for part in parts {
        match Sweep::new(knowledge, &part, &mut budget) {
            Ok(sweep) => swept.parts.push((part, sweep)),
            Err(Failure::OverBudget) => swept.tangled.extend(part.numbers),
            Err(Failure::Clash(number)) => return Err(knowledge.clash_at(number)),
        }
    }
    Ok(swept)
}

/// `spare` is the mines left once every part holds its fewest.
fn with_total<W: Weight>(
    knowledge: &mut Knowledge,
    parts: &[(Part, Sweep)],
    spare: usize,
) -> Result<Odds> {
    let mut on_frontier = vec![false; knowledge.board.size().area()];
    for &cell in parts.iter().flat_map(|(part, _)| &part.groups).flat_map(|group| &group.cells) {
        on_frontier[cell] = true;
    }
    let interior: Vec<usize> =
        knowledge.unopened(Fact::Unknown).filter(|&cell| !on_frontier[cell]).collect();

    let forwards: Vec<_> =
        parts.iter().map(|(_, sweep)| sweep.forward::<W>(Tally::ByCount)).collect();
    let no_part = [W::of(1.0)];
    let series: Vec<&[W]> =
        forwards.iter().map(sweep::Forward::totals).chain([&no_part[..]]).collect();
    let frontier = Product::of(&series);
    let length = frontier.series.len();
    let interior_ways = ways_down_from::<W>(interior.len(), spare, length);
    if dot(&frontier.series, &interior_ways).is_zero() {
        return Err(knowledge.total_clash());
    }
    let mut outsides = Vec::new();
    frontier.distribute(interior_ways, &mut outsides);

    let mut odds = Odds { of_mine: knowledge.probabilities(0.0), exact: true };
    for (((part, sweep), forward), outside) in parts.iter().zip(&forwards).zip(&outsides) {
        record_part(knowledge, &mut odds, part, sweep.backward(forward, outside));
    }
    if let Some(others) = interior.len().checked_sub(1) {
        let layouts = |mines| dot(&frontier.series, &ways_down_from::<W>(others, mines, length));
        let mine = spare.checked_sub(1).map_or(W::ZERO, layouts);
        record(knowledge, &mut odds, &Verdict { cells: &interior, mine, safe: layouts(spare) });
    }
    Ok(odds)
}

/// Takes each cell for a mine with the same independent chance. A cell that is certain here is
/// certain for every total.
fn without_total(knowledge: &mut Knowledge, swept: &Swept) -> Odds {
    let density = knowledge.density();
    let mut odds = Odds { of_mine: knowledge.probabilities(density), exact: false };
    estimate::balance(knowledge, &swept.tangled, &mut odds.of_mine);
    for (part, sweep) in &swept.parts {
        let forward = sweep.forward::<Wide>(Tally::ByOdds(density / (1.0 - density)));
        record_part(knowledge, &mut odds, part, sweep.backward(&forward, &[Wide::of(1.0)]));
    }
    odds.exact = knowledge.unknown_count() == 0;
    odds
}

fn record_part<W: Weight>(
    knowledge: &mut Knowledge,
    odds: &mut Odds,
    part: &Part,
    weights: Vec<(W, W)>,
) {
    for (group, (mine, safe)) in part.groups.iter().zip(weights) {
        record(knowledge, odds, &Verdict { cells: &group.cells, mine, safe });
    }
}

fn record<W: Weight>(knowledge: &mut Knowledge, odds: &mut Odds, verdict: &Verdict<W>) {
    let &Verdict { cells, mine, safe } = verdict;
    for &cell in cells {
        odds.of_mine[cell] = if mine.is_zero() {
            knowledge.learn(cell, Fact::Safe);
            0.0
        } else if safe.is_zero() {
            knowledge.learn(cell, Fact::Mine);
            1.0
        } else {
            // Rounding must not make a doubtful cell look certain.
            mine.share_of(mine + safe).clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON)
        };
    }
}
