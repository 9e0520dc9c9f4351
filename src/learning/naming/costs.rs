//! How unlikely each name is for a group, before the rules have their say. "All covered" always
//! obeys the rules, so the name "closed" must cost something, and more for a larger group.
//! Costs are roughly negative logarithms of odds.

use itertools::Itertools;

use super::groups::Group;
use crate::board::Cell;
use crate::classifier::{Symbol, SymbolChances};
use crate::learning::appearance::Appearance;
use crate::learning::snapshot::{Hint, Snapshot};

/// A number whose glyph says nothing.
const UNKNOWN_GLYPH: f32 = 4.0;
/// The most that a glyph counts against being a number, and against being a mark.
const OTHER_GLYPH: f32 = 9.0;
const NO_MARK: f32 = 6.0;
/// Cells of one group beyond this many add no weight.
const ENOUGH: f32 = 14.0;
/// An empty cell opens its neighbours, unless they are marked.
const EMPTY_BESIDE_CLOSED: f32 = 2.5;
/// The share of that for a neighbour at a corner, which the openings of many simple games skip.
/// They leave such a cell plainly covered, so this holds only for a group of [`ENOUGH`] cells.
const AT_CORNER: f32 = 0.06;
/// A blank cell that is closed and has the ground of the digits, where most blank ones have another.
const CLOSED_IN_OPENED_COLOUR: f32 = 6.0;
/// A blank cell that is closed, although it is the very tile that the digits are drawn on.
const CLOSED_ON_OPENED_TILE: f32 = 3.0;
const LIKE_GROUPS_APART: f32 = 5.0;
const UNLIKE_GROUPS_TOGETHER: f32 = 6.0;
/// A second look for a tile that has one, or an empty cell with something drawn on it.
const DUPLICATE_TILE: f32 = 3.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Number(u8),
    /// Covered, marked, or a mine that is shown. The rules cannot tell these apart.
    Closed,
    /// Nothing fits.
    Unexplained,
}

/// Which glyphs have a say in the choice between one digit and another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TrustedGlyphs {
    All,
    /// For a font that the glyph reader has failed on, where its leanings are no evidence.
    OnlyCertain,
}

struct Pair {
    /// Between their drawings, and between their grounds.
    distance: f32,
    grounds: f32,
    /// How many cells of the later group touch the earlier one, and the reverse.
    touching: [f32; 2],
}

pub(super) struct Costs<'a> {
    groups: &'a [Group],
    /// For each group, the names that it may have.
    pub own: Vec<Vec<(Name, f32)>>,
    /// For each group, with each one before it.
    pairs: Vec<Vec<Pair>>,
    /// For each group, whether it is blank and digits are drawn on its tile.
    is_tile_of_digits: Vec<bool>,
}

/// The cost of each number from 0, and of being no number.
fn glyph_costs(glyph: &SymbolChances) -> ([f32; 9], f32) {
    let strange = glyph.chance(|symbol| matches!(symbol, Symbol::Other | Symbol::Blank));
    let number = |number: usize| {
        let chance = glyph.to(Symbol::Digit(number as u8)) + strange * (-UNKNOWN_GLYPH).exp();
        (-chance.ln()).min(OTHER_GLYPH)
    };
    let mark = glyph.chance(|symbol| !matches!(symbol, Symbol::Digit(_)));
    (std::array::from_fn(number), (-mark.ln()).min(NO_MARK))
}

/// Whether some digit `shares` its ground or its tile with the `blank` group.
fn has_digits_on(
    groups: &[Group],
    blank: &Group,
    shares: fn(&Appearance, &Appearance) -> bool,
) -> bool {
    let digits = groups.iter().filter(|group| group.certain_digit().is_some());
    let mut digits = digits.flat_map(|group| &group.looks);
    blank.is_blank() && digits.any(|digit| shares(digit, &blank.looks[0]))
}

/// `blank_closed` is what it costs to call the group closed, if it is blank.
fn own_costs(
    group: &Group,
    blank_closed: f32,
    has_digit: &dyn Fn(u8) -> bool,
    trusted: TrustedGlyphs,
) -> Vec<(Name, f32)> {
    let weight = (group.cells.len() as f32).min(ENOUGH);
    let mut costs = match (group.hint, &group.symbol_chances) {
        (Hint::Is(Cell::Open(number)), _) => return vec![(Name::Number(number), 0.0)],
        (Hint::Is(_), _) => return vec![(Name::Closed, 0.0)],
        (_, None) => vec![(Name::Number(0), 0.0), (Name::Closed, blank_closed)],
        (_, Some(glyph)) => {
            let (mut numbers, no_number) = glyph_costs(glyph);
            if trusted == TrustedGlyphs::OnlyCertain && group.certain_digit().is_none() {
                let least = numbers[1..].iter().copied().fold(f32::INFINITY, f32::min);
                numbers[1..].fill(least);
            }
            let number = |(number, cost): (u8, f32)| {
                let is_odd = number == 0 || has_digit(number);
                // Low numbers are commoner, which orders the search and decides nothing.
                let rarity = 0.05 * f32::from(number);
                // "All empty" obeys the rules too, so a drawing that is no 0 pays as a mark does.
                let pattern = if number == 0 && cost > 1.0 && group.hint != Hint::Opened {
                    weight
                } else {
                    0.0
                };
                (
                    Name::Number(number),
                    cost + rarity + pattern + if is_odd { DUPLICATE_TILE } else { 0.0 },
                )
            };
            (0..).zip(numbers).map(number).chain([(Name::Closed, weight + no_number)]).collect()
        }
    };
    costs.retain(|&(name, _)| group.hint == Hint::None || name != Name::Closed);
    costs.push((Name::Unexplained, 12.0 + 2.0 * weight));
    costs
}

impl<'a> Costs<'a> {
    pub(super) fn new(
        snapshots: &[&Snapshot],
        groups: &'a [Group],
        distance_scale: f32,
        has_digit: &dyn Fn(u8) -> bool,
        trusted: TrustedGlyphs,
    ) -> Self {
        let mut group_at =
            snapshots.iter().map(|snapshot| vec![None; snapshot.size.area()]).collect_vec();
        for (number, group) in groups.iter().enumerate() {
            group
                .cells
                .iter()
                .for_each(|&(snapshot, cell)| group_at[snapshot][cell] = Some(number));
        }
        let mut touching = vec![vec![0.0; groups.len()]; groups.len()];
        let mut own = Vec::new();
        let blank = groups.iter().filter(|group| group.is_blank());
        let commonest_blank = blank.max_by_key(|group| group.cells.len());
        let has_covered_colour = commonest_blank
            .is_some_and(|blank| !has_digits_on(groups, blank, Appearance::has_ground_of));
        let is_tile_of_digits = groups
            .iter()
            .map(|it| has_digits_on(groups, it, Appearance::has_tile_of))
            .collect_vec();
        for ((group, touching), &is_opened_tile) in
            groups.iter().zip(&mut touching).zip(&is_tile_of_digits)
        {
            let mut beside_ink: f32 = 0.0;
            let at_corner = if group.cells.len() as f32 >= ENOUGH { AT_CORNER } else { 1.0 };
            for &(snapshot, cell) in &group.cells {
                let (size, at) = (snapshots[snapshot].size, &group_at[snapshot]);
                let here = size.position(cell);
                let others = size.neighbours(cell).filter_map(|other| at[other]);
                let others = others.sorted_unstable().dedup().collect_vec();
                for &other in &others {
                    let places = size.neighbours(cell).filter(|&next| at[next] == Some(other));
                    let shares_side = places
                        .map(|next| size.position(next))
                        .any(|next| next.row == here.row || next.column == here.column);
                    touching[other] += if shares_side { 1.0 } else { at_corner };
                }
                beside_ink += f32::from(others.iter().any(|&other| !groups[other].is_blank()));
            }
            let for_look =
                if has_covered_colour && has_digits_on(groups, group, Appearance::has_ground_of) {
                    CLOSED_IN_OPENED_COLOUR
                } else {
                    CLOSED_ON_OPENED_TILE * f32::from(is_opened_tile)
                };
            let if_closed = 0.7 * beside_ink.min(ENOUGH) + for_look;
            own.push(own_costs(group, if_closed, has_digit, trusted));
        }
        let pair = |later: usize, earlier: usize| Pair {
            distance: groups[later].distance(&groups[earlier], Appearance::drawing_distance)
                * if groups[later].is_blank() { 1.0 } else { distance_scale },
            grounds: groups[later].distance(&groups[earlier], Appearance::ground_distance),
            touching: [touching[later][earlier], touching[earlier][later]],
        };
        let pairs = (0..groups.len()).map(|later| (0..later).map(|at| pair(later, at)).collect());
        Self { groups, own, pairs: pairs.collect(), is_tile_of_digits }
    }

    /// What `name` costs the next group, given the `names` of those before it.
    pub(super) fn cost_given_names(&self, names: &[Name], name: Name) -> f32 {
        let group = &self.groups[names.len()];
        if name == Name::Unexplained {
            return 0.0;
        }
        let (mut same, mut other, mut cost) = (f32::INFINITY, f32::INFINITY, 0.0);
        let mut same_ground = f32::INFINITY;
        for ((pair, &earlier), its) in self.pairs[names.len()].iter().zip(names).zip(self.groups) {
            let closed_beside_empty = match (name, earlier) {
                (_, Name::Unexplained) => continue,
                (Name::Closed, Name::Number(0)) if !its.is_surely_empty() => pair.touching[0],
                (Name::Number(0), Name::Closed) if !group.is_surely_empty() => pair.touching[1],
                _ => 0.0,
            };
            cost += EMPTY_BESIDE_CLOSED * closed_beside_empty.min(ENOUGH);
            if earlier == name {
                same_ground = same_ground.min(pair.grounds);
            }
            let nearest = if earlier == name { &mut same } else { &mut other };
            *nearest = nearest.min(pair.distance);
        }
        let ramp =
            |distance: f32, from: f32, to: f32| ((distance - from) / (to - from)).clamp(0.0, 1.0);
        if group.is_blank() && same.is_finite() && other.is_finite() {
            return cost
                + 2.0 * LIKE_GROUPS_APART * ((same - other) / (same + other + 0.1)).max(0.0);
        }
        if other < same {
            // Drawings that are no glyphs may differ only in a detail, such as a digit on a sign.
            let pull = if group.is_unrecognised() && other > 0.15 { 0.4 } else { 1.0 };
            cost += pull * LIKE_GROUPS_APART * ramp(other, 1.3, 0.7);
        }
        if same.is_finite() {
            cost += match name {
                // Compression can change a digit's colour, but hardly its shape.
                Name::Number(digit @ 1..) if !group.surely_shows(digit) => {
                    UNLIKE_GROUPS_TOGETHER * ramp(same, 1.2, 2.2)
                }
                Name::Closed if group.is_blank() => DUPLICATE_TILE * ramp(same, 0.6, 1.4),
                // A loss may open the rest of the board in another colour, digits and all.
                Name::Number(0) if group.is_blank() && !self.is_tile_of_digits[names.len()] => {
                    UNLIKE_GROUPS_TOGETHER * ramp(same_ground, 0.7, 1.3)
                }
                _ => 0.0,
            };
        }
        cost
    }
}
