//! Reads a board that is printed in letters, as in a terminal.
//!
//! Such a board has no tiles for the detector to find. Its frames, coordinates and prompts are made of
//! the same letters as its cells, and any letter may stand for a covered or an empty cell.
//!
//! 1. [`ink`] finds the digits on the picture's plain ground.
//! 2. [`lattice`] lays places over the picture, so that those digits stand in their middles.
//! 3. [`signs`] says which places show the same letter, and what lies between them.
//! 4. [`extent`] finds the places that are the board.
//! 5. The board is drawn again with one tile for each letter, and its tiles are named as any others are.

mod extent;
mod ink;
mod lattice;
mod signs;
#[cfg(test)]
mod tests;
mod thresholds;

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};

use super::appearance::AppearanceCache;
use super::naming::label_tiles;
use super::snapshot::{Hint, Snapshot};
use super::unknown_board::UnknownBoard;
use crate::board::{Cell, Size};
use crate::calibration::DetectedGrid;
use crate::frame::{Axis, Colour, Frame, Grid, Pixel, Rect};
use extent::Page;
use ink::Ink;
use lattice::Lattice;
use signs::{Place, Sign, Signs};
use thresholds::{EMPTY_CELLS_PER_FAULT, FIRST_OPENINGS, INK_LEVELS, STRAY_CELLS};

/// The letters in the cells of a board.
struct PrintedBoard<'a> {
    size: Size,
    cells: Vec<Place>,
    /// Whether each cell seems to show a digit from 1 up.
    are_numbers: Vec<bool>,
    signs: &'a Signs,
    ground: Colour,
    /// Of the tile of each sign, in pixels.
    tile_side: i32,
}

impl PrintedBoard<'_> {
    /// What the cells show, the commonest first.
    fn contents(&self) -> impl Iterator<Item = Place> {
        let counts = self.cells.iter().counts();
        self.cells.iter().copied().unique().sorted_by_key(|content| Reverse(counts[content]))
    }

    /// Whether the cells with `content` lie as empty ones do, among each other and numbers. The
    /// openings of many simple games skip the corners, so only the sides count. A slash may pass for a
    /// digit, and only the rules can tell it from one.
    fn may_be_empty(&self, content: Place) -> bool {
        let is_beside_closed = |&cell: &usize| {
            let at = self.size.position(cell);
            self.size.neighbours(cell).any(|other| {
                let next = self.size.position(other);
                (next.row == at.row || next.column == at.column)
                    && !(self.cells[other] == content || self.are_numbers[other])
            })
        };
        let cells = self.cells.iter().positions(|&it| it == content).collect_vec();
        let faults = cells.iter().copied().filter(is_beside_closed).count();
        let is_other_digit = matches!(content, Place::Sign(sign)
            if matches!(self.signs.alphabet[sign].digit, Some(2..=6 | 8)));
        !is_other_digit && faults * EMPTY_CELLS_PER_FAULT <= cells.len()
    }

    /// The sign of the covered cells: one without which the closed cells are just the mines that the
    /// numbers count, or else the commonest that is no flag. `None` if the numbers need all closed cells
    /// for their mines. That game is over, and the shapes must tell whether it shows them.
    fn covered(&self, empty: Place) -> Option<Place> {
        let cells = || 0..self.size.area();
        let is_closed = |cell: usize| !self.are_numbers[cell] && self.cells[cell] != empty;
        let sign_at = |cell: usize| match self.cells[cell] {
            Place::Sign(number) => Some(&self.signs.alphabet[number]),
            _ => None,
        };
        let leaves_mines = |cover: Option<Place>| {
            let is_mine = |&cell: &usize| is_closed(cell) && Some(self.cells[cell]) != cover;
            cells().filter(|&cell| self.are_numbers[cell] && self.cells[cell] != empty).all(
                |cell| {
                    let mines = self.size.neighbours(cell).filter(is_mine).count();
                    sign_at(cell).and_then(|sign| sign.digit) == Some(mines as u8)
                },
            )
        };
        let is_far = |cell: usize| is_closed(cell) && self.size.neighbours(cell).all(is_closed);
        if leaves_mines(None) && !cells().any(is_far) {
            return None;
        }
        let may_be_cover = |&content: &Place| {
            let first = cells().find(|&cell| self.cells[cell] == content);
            first.is_some_and(|it| is_closed(it) && !sign_at(it).is_some_and(Sign::resembles_flag))
        };
        let signs = self.contents().filter(may_be_cover);
        signs.find_or_first(|&content| leaves_mines(Some(content)))
    }

    /// The signs that may be the empty one, the likeliest first. That is the commonest, except early in a
    /// game: the numbers around its first openings may fit just as well with those taken for covered.
    fn empty_signs(&self) -> Vec<Place> {
        let mut found = self.contents().filter(|&it| self.may_be_empty(it)).take(4).collect_vec();
        if let [common, rare, ..] = found[..] {
            let cells = self.cells.iter().positions(|&it| it == rare).collect_vec();
            if self.covered(common) == Some(rare)
                && self.size.patches(cells).len() <= FIRST_OPENINGS
            {
                found.swap(0, 1);
            }
        }
        found
    }

    /// The board with `empty` taken for its empty cells.
    fn named(&self, detected: &DetectedGrid, empty: Place) -> UnknownBoard {
        let covered = self.covered(empty);
        let grid = Grid::even(Pixel { x: 0, y: 0 }, self.tile_side, self.size);
        let (mut frame, mut hints) = (Frame::filled(grid.bounds(), self.ground), vec![]);
        for (cell, &content) in self.cells.iter().enumerate() {
            if let Place::Sign(sign) = content {
                frame.paste_at(&self.signs.alphabet[sign].tile, grid.cell(cell).corner());
            }
            hints.push(match content {
                it if it == empty => Hint::Is(Cell::Open(0)),
                it if Some(it) == covered => Hint::Is(Cell::Covered),
                _ => Hint::None,
            });
        }
        crate::debug::picture("printed-board", || frame.clone());
        let snapshot =
            Snapshot { hints, ..Snapshot::new(&mut AppearanceCache::default(), &frame, &grid) };
        let labelling = label_tiles(&[&snapshot], &|_| false);
        let named = UnknownBoard { detected: detected.clone(), snapshot, labelling };
        tracing::debug!(
            obeys_rules = named.obeys_rules(),
            "its letters read as\n{}",
            named.board()
        );
        named
    }
}

/// What `places` show, where a rare sign counts as the commoner one that it resembles. Compression makes
/// such copies, and they would pass for marks of their own. Two common signs may be alike and yet differ.
fn without_stray_signs(signs: &Signs, places: &[usize]) -> Vec<Place> {
    let (families, counts) = (signs.families(), places.iter().counts_by(|&it| signs.places[it]));
    let count = |place: &&usize| counts[&signs.places[**place]];
    let usual = |place: &usize| {
        let alike = places.iter().filter(|&&other| families[other] == families[*place]);
        let commonest = (count(&place) <= STRAY_CELLS).then(|| alike.max_by_key(count)).flatten();
        signs.places[*commonest.unwrap_or(place)]
    };
    places.iter().map(usual).collect()
}

/// The board around the digits of `lattice`, if its letters have names that obey the rules.
fn board_on(ink: &Ink, lattice: &Lattice) -> Option<UnknownBoard> {
    let signs = Signs::new(ink, lattice);
    let page = Page::new(ink, lattice, &signs);
    let area = page.board()?;
    let [columns, rows] = [0, 1].map(|direction| {
        let (lines, span) = (&lattice.grid.axis(direction).0, area.spans()[direction]);
        Axis(lines[span.start as usize..][..=span.length as usize].to_vec())
    });
    let mut detected = DetectedGrid::given(Grid { columns, rows });
    tracing::debug!("the digits stand in a printed {}", detected.grid.describe());
    if DetectedGrid::is_small(detected.grid.size()) {
        return None;
    }
    detected.hidden_sides = page.cut_sides(area);
    let board = PrintedBoard {
        size: detected.grid.size(),
        cells: without_stray_signs(&signs, &page.places(area).collect_vec()),
        are_numbers: page.places(area).map(|place| signs.is_number(place)).collect(),
        signs: &signs,
        ground: ink.ground,
        tile_side: ink::tile_side(lattice.digit_height),
    };
    let namings = board.empty_signs().into_iter().map(|empty| board.named(&detected, empty));
    let misfits = |named: &UnknownBoard| {
        let is_misfit = |&(&name, place): &(&Cell, usize)| {
            name == Cell::Unreadable
                || signs.digit_at(place).is_some_and(|digit| name != Cell::Open(digit))
        };
        named.board().cells().iter().zip(page.places(area)).filter(is_misfit).count()
    };
    namings.filter(UnknownBoard::obeys_rules).min_by_key(misfits)
}

/// The printed board in `frame`, or in `region` of it, if one obeys the rules.
pub(super) fn printed_board(frame: &Frame, region: Option<Rect>) -> Option<UnknownBoard> {
    let part = region.and_then(|it| it.intersection(frame.area())).map(|it| frame.cropped(it));
    let frame = part.as_ref().unwrap_or(frame);
    let tries = iproduct!(ink::grounds(frame), INK_LEVELS).flat_map(|(ground, levels)| {
        let ink = Ink::new(frame, ground, levels);
        Lattice::all(&ink).iter().find_map(|lattice| board_on(&ink, lattice))
    });
    tries.take_while_inclusive(|board| board.faults() > (false, 0)).min_by_key(UnknownBoard::faults)
}
