//! Picks the first click of a game.

use super::effort::Effort;
use super::endgame;
use super::layouts::Area;
use crate::board::{Position, Rule, Size};
use crate::solver::field::{Fact, Field};

/// The largest board on which each first click is searched to the end.
const SEARCHED_AREA: usize = 25;

/// The best first click. Nothing may be known about the field yet.
pub(in crate::solver) fn first_click(
    field: &mut Field,
    rule: Rule,
    effort: Option<&Effort>,
) -> usize {
    let searched = effort.and_then(|effort| by_search(field, rule, effort));
    searched.unwrap_or_else(|| usual_cell(field.size(), rule))
}

/// A corner has the best chance of an opening. Where one is promised, it should be a large one.
fn usual_cell(size: Size, rule: Rule) -> usize {
    let inset = match rule {
        Rule::Classic => 0,
        Rule::Modern if size.width.min(size.height) >= 16 => 3,
        Rule::Modern => 2,
    };
    inset.min((size.height - 1) / 2) * size.width + inset.min((size.width - 1) / 2)
}

/// `None` if the board is too large for the effort.
fn by_search(field: &mut Field, rule: Rule, effort: &Effort) -> Option<usize> {
    let (size, mines) = (field.size(), field.total()?);
    if size.area() > SEARCHED_AREA {
        return None;
    }
    let is_mirror_image = |Position { column, row }| {
        let is_turned = size.width == size.height && row > column;
        is_turned || 2 * column >= size.width || 2 * row >= size.height
    };
    let firsts = (0..size.area()).filter(|&cell| !is_mirror_image(size.position(cell)));
    let work = effort.endgame_work;
    let mut best: Option<(usize, f64)> = None;
    for first in firsts {
        let start = field.moment();
        field.learn(first, Fact::Safe);
        if rule == Rule::Modern {
            size.neighbours(first).for_each(|cell| field.learn(cell, Fact::Safe));
        }
        let room = field.unknown_count();
        let layouts =
            (0..mines.min(room)).map(|placed| (room - placed) as f64 / (placed + 1) as f64);
        let area = (mines <= room && layouts.product::<f64>() <= effort.endgame_layouts + 0.5)
            .then(|| Area::list(field, (0..size.area()).collect(), mines, work));
        field.rewind(start);
        let chance = endgame::solve(&area??, work)?.chance;
        if best.is_none_or(|(_, best)| chance > best) {
            best = Some((first, chance));
        }
    }
    best.map(|(first, _)| first)
}
