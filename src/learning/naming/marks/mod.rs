//! Names the groups that are not opened. The rules see no difference between a flag and a shown
//! mine, so these go by their shape, their ground and where they stand.
//!
//! Groups that are nearly the same form one [`Tile`]. The covered tile is found first. [`odds`] then
//! weighs the ways to name all the others together, since one mark that shows a loss bears on the rest.

mod odds;

use itertools::Itertools;

use super::groups::Group;
use super::propagator::{Propagator, Standing};
use crate::board::Cell;
use crate::classifier::Symbol;
use crate::frame::DisjointSets;
use crate::learning::appearance::{Appearance, LIKELY};
use crate::learning::snapshot::Hint;

/// Blank closed cells whose middles are within these levels are one tile. Their rims may differ, as
/// they do at the edge of a board.
const SAME_MIDDLE: f32 = 27.0;
/// The same for the distance between two cells with a drawing.
const SAME_DRAWING: f32 = 1.1;
/// A patterned tile is the covered one only if there are this many.
const MANY: usize = 8;

/// What a closed group shows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    Sure(Cell),
    /// The group is closed beyond doubt, but its mark is strange. That will do for advice, and not
    /// for a profile.
    Guessed(Cell),
    Unknown,
}

/// Closed groups that are nearly the same, and so get one name.
struct Tile<'a> {
    /// The largest first.
    groups: Vec<&'a Group>,
    name: Option<Cell>,
    /// How many of its cells have each [`Standing`].
    standings: [usize; 4],
    has_opened_ground: bool,
}

impl Tile<'_> {
    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.groups.iter().flat_map(|group| group.cells.iter().copied())
    }

    fn count(&self) -> usize {
        self.standings.iter().sum()
    }

    fn count_of(&self, standing: Standing) -> usize {
        self.standings[standing as usize]
    }

    fn is_blank(&self) -> bool {
        self.groups[0].is_blank()
    }

    /// The chance that its drawing is `symbol`, given that it is no digit.
    fn chance(&self, symbol: Symbol) -> f32 {
        let of = |group: &&Group| {
            let glyph = group.symbol_chances.as_ref();
            glyph.map_or(0.0, |it| it.without_digits().to(symbol)) * group.cells.len() as f32
        };
        self.groups.iter().map(of).sum::<f32>() / self.count() as f32
    }

    /// Between the nearest members.
    fn distance(&self, other: &Self, between: fn(&Appearance, &Appearance) -> f32) -> f32 {
        let pairs = itertools::iproduct!(&self.groups, &other.groups);
        pairs.map(|(a, b)| a.distance(b, between)).fold(f32::INFINITY, f32::min)
    }

    /// Marks stand on mines, and covered cells on safe ones too.
    fn is_common_off_mines(&self) -> bool {
        self.count() >= MANY && self.count_of(Standing::Mine) * 2 < self.count()
    }
}

fn hinted(group: &Group) -> Option<Cell> {
    if let Hint::Is(cell) = group.hint { Some(cell) } else { None }
}

fn are_one_tile(a: &Group, b: &Group) -> bool {
    if a.is_blank() && b.is_blank() {
        a.distance(b, Appearance::middle_rms_distance) < SAME_MIDDLE
    } else {
        a.distance(b, Appearance::distance) < SAME_DRAWING
    }
}

/// The tiles of `closed`, in the order of their first groups.
fn tiles<'a>(closed: &[&'a Group], opened: &[&Group], propagators: &[Propagator]) -> Vec<Tile<'a>> {
    let mut sets = DisjointSets::new(closed.len());
    let mut names = closed.iter().map(|group| hinted(group)).collect_vec();
    for (a, b) in (0..closed.len()).tuple_combinations() {
        let [first, second] = [a, b].map(|at| names[sets.root(at)]);
        if (first.is_none() || second.is_none()) && are_one_tile(closed[a], closed[b]) {
            sets.merge(a, b);
            names[sets.root(a)] = first.or(second);
        }
    }
    let roots = (0..closed.len()).map(|at| sets.root(at)).collect_vec();
    let tile = |&root: &usize| {
        let groups = roots.iter().positions(|&it| it == root).map(|at| closed[at]).collect();
        let has_opened_ground =
            opened.iter().any(|number| number.looks[0].has_ground_of(&closed[root].looks[0]));
        let mut tile = Tile { groups, name: names[root], standings: [0; 4], has_opened_ground };
        for (snapshot, cell) in tile.cells().collect_vec() {
            tile.standings[propagators[snapshot].standing(cell) as usize] += 1;
        }
        tile
    };
    roots.iter().unique().map(tile).collect()
}

fn name_covered(tiles: &mut [Tile]) {
    let is_covered = |tile: &Tile| tile.name == Some(Cell::Covered);
    if !tiles.iter().any(is_covered) {
        let unnamed = || tiles.iter().positions(|tile| tile.name.is_none());
        let is_patterned_cover = |&at: &usize| {
            let tile = &tiles[at];
            let is_mark = tile.chance(Symbol::Flag).max(tile.chance(Symbol::Mine)) >= LIKELY;
            tile.is_common_off_mines()
                && (!is_mark || tile.count_of(Standing::Safe) * 4 > tile.count_of(Standing::Mine))
        };
        let patterned = unnamed().next().filter(is_patterned_cover);
        let first = patterned.or_else(|| unnamed().find(|&at| tiles[at].is_blank()));
        if let Some(at) = first {
            tiles[at].name = Some(Cell::Covered);
        }
    }
    // The other colour of a chequer, or the far end of a gradient.
    let covered = tiles.iter().find(|tile| is_covered(tile)).map_or(0, Tile::count);
    for tile in tiles.iter_mut().filter(|tile| tile.name.is_none() && tile.is_blank()) {
        let is_no_mark = tile.count_of(Standing::Safe) > 0 || tile.count() * 2 > covered;
        tile.name = (tile.is_common_off_mines() && is_no_mark).then_some(Cell::Covered);
    }
}

/// What each of the `closed` groups shows.
pub(super) fn name_closed(
    closed: &[&Group],
    opened: &[&Group],
    propagators: &[Propagator],
) -> Vec<Mark> {
    let mut tiles = tiles(closed, opened, propagators);
    name_covered(&mut tiles);
    tiles.sort_by_key(|tile| tile.name.is_none());
    let marks = odds::marks(&tiles, propagators);
    let mark_of = |&group: &&Group| {
        let holds = |tile: &Tile| tile.groups.iter().any(|&other| std::ptr::eq(other, group));
        tiles.iter().position(holds).map_or(Mark::Unknown, |at| marks[at])
    };
    closed.iter().map(mark_of).collect()
}
