//! Finds the picture that some games draw on one opened cell in place of its number, such as a
//! marker on the starting cell. It hides another number in each game, so it must get no name.

use itertools::Itertools;

use super::groups::Group;
use crate::classifier::Symbol;
use crate::learning::appearance::LIKELY;
use crate::learning::snapshot::Hint;

/// Whether `group` is an opened picture, of which no snapshot has two.
fn is_lone_picture(group: &Group) -> bool {
    let is_picture = |symbol| !matches!(symbol, Symbol::Digit(_) | Symbol::Blank);
    group.hint == Hint::Opened
        && group.cells.iter().map(|&(snapshot, _)| snapshot).all_unique()
        && group.symbol_chances.as_ref().is_some_and(|it| it.chance(is_picture) >= LIKELY)
}

/// Takes the markers out of `groups`, and returns them. A skin whose common numbers resemble no
/// digits has none, since its rare numbers are lone pictures too.
pub(super) fn take_markers(groups: &mut Vec<Group>) -> Vec<Group> {
    let drawn = groups.iter().filter(|group| group.hint.is_opened() && !group.is_blank());
    let (strange, plain): (Vec<_>, Vec<_>) =
        drawn.filter(|group| !is_lone_picture(group)).partition(|group| group.is_unrecognised());
    let cells = |groups: &[&Group]| groups.iter().map(|group| group.cells.len()).sum::<usize>();
    let are_digits_plain = cells(&plain) >= cells(&strange);
    groups.extract_if(.., |group| are_digits_plain && is_lone_picture(group)).collect()
}
