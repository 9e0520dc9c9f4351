//! Takes away the outer rows and columns of a grid that are no part of its board: the coordinates in
//! a terminal, a row of counters, or a strip of the page.

use itertools::Itertools;

use super::UnknownBoard;
use crate::board::Cell;
use crate::calibration::DetectedGrid;
use crate::frame::Frame;
use crate::learning::appearance::{Appearance, AppearanceCache};
use crate::learning::snapshot::Snapshot;
use crate::profile::Side;

/// Of ten coordinates, at least this many look like no other. A corner is blank, and a few letters
/// pass for each other. A side of a board has no more than five numbers and some marks.
const OWN_DRAWINGS_IN_TEN: usize = 7;
/// So many digits in a row that count up are coordinates. The numbers of a board hardly ever do that.
const COUNTED: usize = 5;
/// Coordinates are sought in this many lines at each side, which is fewer than any grid has.
const DEEPEST_COORDINATES: usize = 3;
/// The opened cells along a side that show it to be the board's own edge, if the rules hold there.
pub(in crate::learning) const EDGE_CELLS: usize = 4;

/// Whether the `digits` of a row or a column count up somewhere, as coordinates do.
pub(in crate::learning) fn counts_up(digits: &[Option<u8>]) -> bool {
    digits
        .windows(COUNTED)
        .any(|run| run.iter().tuple_windows().all(|(a, b)| a.is_some_and(|a| Some(a + 1) == *b)))
}

fn looks_along(snapshot: &Snapshot, side: Side) -> Vec<&Appearance> {
    side.cells_of(snapshot.size).map(|cell| &*snapshot.looks[cell]).collect()
}

/// Nearly all coordinates have a drawing of their own, while the side of a board repeats a few tiles.
fn has_coordinates(snapshot: &Snapshot, side: Side) -> bool {
    let looks = looks_along(snapshot, side);
    let is_new = |&at: &usize| {
        !looks[at].is_blank() && looks[..at].iter().all(|other| !other.is_like(looks[at]))
    };
    (0..looks.len()).filter(is_new).count() * 10 >= looks.len() * OWN_DRAWINGS_IN_TEN
}

/// How many rows or columns at `side` lie outside the board, to judge by its coordinates. Those may
/// take two lines, and have a line of counters or a prompt beyond them. They count up even where they
/// repeat their last digits.
fn depth_of_coordinates(snapshot: &Snapshot, side: Side) -> usize {
    let step = [1, snapshot.size.width][side.direction()];
    let is_counted = |depth: &usize| {
        let inward =
            |cell| if side.is_at_end() { cell - depth * step } else { cell + depth * step };
        let digits =
            side.cells_of(snapshot.size).map(|cell| snapshot.looks[inward(cell)].likely_digit());
        counts_up(&digits.collect_vec())
    };
    let deepest = (0..DEEPEST_COORDINATES).rfind(is_counted);
    deepest.map_or(usize::from(has_coordinates(snapshot, side)), |depth| depth + 1)
}

/// Whether no cell along `side` looks like the one in the middle of the grid, and some have a drawing.
/// The outer tiles of a board may take in a strip of the page, but keep their own middle. Those of a
/// column that stands a little apart are all alike.
fn has_counters(snapshot: &Snapshot, side: Side) -> bool {
    let (middle, looks) = (&snapshot.looks[snapshot.size.middle()], looks_along(snapshot, side));
    let has_drawing = |look: &&Appearance| !look.is_blank() && !look.has_middle_of(middle);
    looks.iter().all(|look| !look.is_like(middle))
        && looks.iter().any(has_drawing)
        && looks.iter().any(|look| !look.is_like(looks[0]))
}

/// Whether `side` has no digit, and is mostly plain in the colour that the digits stand on, although
/// it touches a cell of another colour. A side of empty cells would touch no covered one.
fn may_be_page(snapshot: &Snapshot, side: Side) -> bool {
    let looks = looks_along(snapshot, side);
    let is_on_ground_of_digits = |look: &Appearance| {
        snapshot.looks.iter().any(|digit| digit.resembles_digit() && digit.has_ground_of(look))
    };
    let plain = looks.iter().filter(|look| look.is_blank() && is_on_ground_of_digits(look));
    let mut beside = side.cells_of(snapshot.size).flat_map(|cell| snapshot.size.neighbours(cell));
    plain.count() * 2 > looks.len()
        && beside.any(|cell| !is_on_ground_of_digits(&snapshot.looks[cell]))
        && looks.iter().all(|look| look.sure_digit().is_none())
}

/// Of the covered cells that are not `along` the sides, how many have the colour of one that is, and
/// how many have another.
fn covered_by_colour(whole: &UnknownBoard, along: &[usize]) -> (usize, usize) {
    let (board, looks) = (whole.board(), &whole.snapshot.looks);
    let within = board.indices(|cell| cell == Cell::Covered).filter(|cell| !along.contains(cell));
    let (alike, others): (Vec<usize>, Vec<usize>) = within
        .partition(|&cell| along.iter().any(|&outer| looks[outer].has_ground_of(&looks[cell])));
    (alike.len(), others.len())
}

/// Whether `sides` have been taken for covered, although the covered cells have another colour.
fn pass_for_covered(whole: &UnknownBoard, sides: &[Side]) -> bool {
    let board = whole.board();
    let along = sides.iter().flat_map(|side| side.cells_of(board.size())).collect_vec();
    let (alike, others) = covered_by_colour(whole, &along);
    along.iter().all(|&cell| !board.at(cell).is_open()) && others > alike
}

/// Whether `side` has no opened cell and looks like no cell within, and has drawings or a colour of its
/// own, or touches empty cells. It is then a status bar, or the board's frame with some of the page.
fn is_frame(whole: &UnknownBoard, side: Side) -> bool {
    let (board, looks) = (whole.board(), &whole.snapshot.looks);
    let (size, along) = (board.size(), side.cells_of(board.size()).collect_vec());
    let mut beside = along.iter().flat_map(|&cell| size.neighbours(cell));
    let is_like_side = |cell: usize| along.iter().any(|&other| looks[other].is_like(&looks[cell]));
    // Where no other cell is covered, the side may hold the last ones.
    let has_own_colour = matches!(covered_by_colour(whole, &along), (0, 1..));
    // Where the detector suspects more cells beyond it, such a row is a banner over the board.
    let may_be_status_bar = (has_own_colour
        || along.iter().any(|&cell| board.at(cell) != Cell::Covered))
        && !whole.detected.hidden_sides.contains(&side);
    along.iter().all(|&cell| !board.at(cell).is_open())
        && (may_be_status_bar || beside.any(|cell| board.at(cell) == Cell::Open(0)))
        && !(0..size.area()).filter(|cell| !along.contains(cell)).any(is_like_side)
}

/// Whether numbered coordinates stand beyond `side` of `detected`. Letters may as well be those of a
/// message that hides a row.
pub(super) fn ends_at_coordinates(frame: &Frame, detected: &DetectedGrid, side: Side) -> bool {
    detected.extended(frame, side).is_some_and(|grid| {
        let snapshot = Snapshot::new(&mut AppearanceCache::default(), frame, &grid);
        let looks = looks_along(&snapshot, side);
        let digits = looks.iter().filter(|look| look.resembles_digit()).count();
        has_coordinates(&snapshot, side) && digits * 2 > looks.len()
    })
}

/// The board inside the margins of `whole`, if that has faults and the board makes more sense.
pub(super) fn board_inside(frame: &Frame, whole: &UnknownBoard) -> Option<UnknownBoard> {
    // Empty cells that run on into the page may be taken for covered ones, and so obey the rules.
    let has_opening =
        |one: &UnknownBoard| one.obeys_rules() && one.board().cells().contains(&Cell::Open(0));
    let without_frame = Side::ALL
        .into_iter()
        .find(|&side| whole.obeys_rules() && is_frame(whole, side))
        // Under a banner that hides only a part of the last row, that row still begins as cells do.
        .and_then(|side| whole.detected.without(side).filter(|inner| !inner.is_cut_at(frame, side)))
        .map(|inner| UnknownBoard::new(frame, inner))
        .filter(|inner| inner.faults() <= whole.faults());
    if without_frame.is_some() {
        return without_frame;
    }
    let pages = Side::ALL.into_iter().filter(|&side| may_be_page(&whole.snapshot, side));
    let pages = pages.collect_vec();
    let is_sound = has_opening(whole) && (pages.is_empty() || !pass_for_covered(whole, &pages));
    if whole.is_uniform() || (whole.is_faultless() && is_sound) {
        return None;
    }
    let without = |depth: fn(&Snapshot, Side) -> usize| {
        let lines = |side| std::iter::repeat_n(side, depth(&whole.snapshot, side));
        let sides = Side::ALL.into_iter().flat_map(lines).collect_vec();
        let inner = sides.iter().try_fold(whole.detected.clone(), |grid, &side| grid.without(side));
        Some((UnknownBoard::new(frame, inner.filter(|_| !sides.is_empty())?), sides))
    };
    // A part of a board obeys the rules as well as the whole, unless it has numbers along the cut.
    let has_own_edges = |(inner, sides): &(UnknownBoard, Vec<Side>)| {
        let board = inner.board();
        let opened = |side: &Side| {
            side.cells_of(board.size()).filter(|&cell| board.at(cell).is_open()).count()
        };
        !is_sound && has_opening(inner) && sides.iter().all(|side| opened(side) >= EDGE_CELLS)
    };
    // Where the detector suspects more cells, such a row is a banner over the board.
    let is_whole_and_fresh = |(inner, _): &(UnknownBoard, Vec<Side>)| {
        inner.is_uniform() && whole.detected.hidden_sides.is_empty()
    };
    without(depth_of_coordinates)
        .filter(|inside| inside.0.is_better_than(whole) || is_whole_and_fresh(inside))
        .or_else(|| without(|it, side| has_counters(it, side).into()).filter(is_whole_and_fresh))
        .or_else(|| without(|it, side| may_be_page(it, side).into()).filter(has_own_edges))
        .map(|(inner, _)| inner)
}
