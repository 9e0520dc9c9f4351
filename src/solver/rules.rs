//! The rules that players use: on one number, on the total, and on two numbers.

use super::around::{MIDDLE, window, window_cells};
use super::field::{CellFacts, Contradiction, Fact, Field};

/// Applies the rules on one number and on the total until they give nothing more.
pub(super) fn apply_basic(field: &mut Field) -> Result<(), Contradiction> {
    loop {
        while let Some(number) = field.unchecked.pop() {
            let number = number as usize;
            let (missing, room) = (field.facts(number).missing(), field.facts(number).degree());
            let fact = match usize::try_from(missing) {
                Ok(0) => Fact::Safe,
                Ok(missing) if missing < room => continue,
                Ok(missing) if missing == room => Fact::Mine,
                _ => return Err(Contradiction::Number(number)),
            };
            field.unknown_around(number).for_each(|cell| field.learn(cell, fact));
        }
        let fact = match field.mines_left()? {
            _ if field.unknown_count() == 0 => return Ok(()),
            Some(0) => Fact::Safe,
            Some(left) if left == field.unknown_count() => Fact::Mine,
            _ => return Ok(()),
        };
        (0..field.size().area()).for_each(|cell| field.learn(cell, fact));
    }
}

/// Applies the rule on two numbers, and the basic rules after it, until they give nothing more.
pub(super) fn apply_advanced(field: &mut Field) -> Result<(), Contradiction> {
    let mut numbers: Vec<usize> = field.cells_where(CellFacts::is_live_number).collect();
    while !numbers.is_empty() {
        let moment = field.moment();
        for number in numbers.drain(..) {
            compare_with_neighbours(field, number);
        }
        apply_basic(field)?;
        // Only a pair with a changed number can give more.
        numbers
            .extend(field.changes_since(moment).flat_map(|(cell, _)| field.numbers_around(cell)));
        numbers.sort_unstable();
        numbers.dedup();
    }
    Ok(())
}

/// If one number misses as many more mines than another as it has cells of its own, those are
/// mines and the other's own cells are safe. With no cells of its own, this is the subset rule.
fn compare_with_neighbours(field: &mut Field, number: usize) {
    let width = field.size().width;
    for (bit, other) in window_cells(field.numbers_sharing(number) & !(1 << MIDDLE), number, width)
    {
        let (ours, theirs) = (field.facts(number), field.facts(other));
        let (our_cells, their_cells) = (window(ours.unknown, MIDDLE), window(theirs.unknown, bit));
        let (only_ours, only_theirs) = (our_cells & !their_cells, their_cells & !our_cells);
        let (mines, safe) = match ours.missing() - theirs.missing() {
            more if more == only_ours.count_ones() as i32 => (only_ours, only_theirs),
            more if -more == only_theirs.count_ones() as i32 => (only_theirs, only_ours),
            _ => continue,
        };
        for (cells, fact) in [(mines, Fact::Mine), (safe, Fact::Safe)] {
            window_cells(cells, number, width).for_each(|(_, cell)| field.learn(cell, fact));
        }
    }
}
