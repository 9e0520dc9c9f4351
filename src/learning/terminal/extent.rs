//! Which places of a lattice are the board. It grows from a cluster of digits, a line at a time,
//! and stops at coordinates, frames and words.

use itertools::{Itertools, iproduct};

use super::ink::Ink;
use super::lattice::Lattice;
use super::signs::{Gap, Place, Signs};
use super::thresholds::{COMMON_SIGN, LABEL_REACH, MAX_CELLS, NEAR_MIDDLE, NEW_SIGNS};
use crate::board::{Position, Size};
use crate::frame::{Rect, oriented};
use crate::learning::unknown_board::counts_up;
use crate::profile::Side;

/// What a row or a column beside the board is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strip {
    Cells,
    /// It is filled with a sign that the board lacks so far, and that may be its covered or its empty one.
    NewSign,
    Blank,
    Other,
}

/// The places of a lattice, with what is known of them. Its rectangles count places, not pixels.
pub(super) struct Page<'a> {
    ink: &'a Ink<'a>,
    lattice: &'a Lattice,
    signs: &'a Signs,
    contents: Vec<Place>,
    is_coordinate: Vec<bool>,
    /// Whether the board has a bar on either side of a cell.
    has_bars: bool,
}

/// The `nth` row or column beyond `side` of `board`, where the first is number 0.
fn strip_beyond(board: Rect, side: Side, nth: i32) -> Rect {
    match side {
        Side::Left => Rect { x: board.x - 1 - nth, width: 1, ..board },
        Side::Right => Rect { x: board.right() + nth, width: 1, ..board },
        Side::Top => Rect { y: board.y - 1 - nth, height: 1, ..board },
        Side::Bottom => Rect { y: board.bottom() + nth, height: 1, ..board },
    }
}

/// For each place, whether it is in a line whose digits count up.
fn coordinates(signs: &Signs, size: Size) -> Vec<bool> {
    let mut found = vec![false; size.area()];
    let rows = (0..size.height).map(|y| (y * size.width..).take(size.width).collect_vec());
    let columns = (0..size.width).map(|x| (x..size.area()).step_by(size.width).collect_vec());
    for line in rows.chain(columns) {
        if counts_up(&line.iter().map(|&place| signs.digit_at(place)).collect_vec()) {
            for place in line {
                found[place] = true;
            }
        }
    }
    found
}

impl<'a> Page<'a> {
    pub(super) fn new(ink: &'a Ink, lattice: &'a Lattice, signs: &'a Signs) -> Self {
        let is_coordinate = coordinates(signs, lattice.grid.size());
        let digits = lattice.cluster.iter().filter(|&&place| !is_coordinate[place]);
        let barred = digits.clone().filter(|&&place| signs.gaps[place] == Gap::Bar).count();
        Self {
            ink,
            lattice,
            signs,
            contents: signs.families(),
            has_bars: barred * 4 > digits.count() * 3,
            is_coordinate,
        }
    }

    /// The places of `area`, row by row, as far as they lie on the lattice.
    pub(super) fn places(&self, area: Rect) -> impl Iterator<Item = usize> + Clone {
        let size = self.lattice.grid.size();
        iproduct!(area.y..area.bottom(), area.x..area.right()).filter_map(move |(y, x)| {
            size.index(Position { column: x.try_into().ok()?, row: y.try_into().ok()? })
        })
    }

    fn gaps_beside(&self, place: usize) -> [Gap; 2] {
        [place.saturating_sub(1), place].map(|at| self.signs.gaps[at])
    }

    /// Whether `place` cannot be a cell, whatever the board's signs are.
    fn is_foreign(&self, place: usize) -> bool {
        let gaps = self.gaps_beside(place);
        let lacks_bars = match self.contents[place] {
            Place::Line | Place::Cut => return true,
            Place::Blank => gaps != [Gap::Bar; 2],
            // An outer cell may have no bar on its outer side.
            Place::Sign(_) => !gaps.contains(&Gap::Bar),
        };
        self.is_coordinate[place] || gaps == [Gap::Letter; 2] || (self.has_bars && lacks_bars)
    }

    /// Whether `strip` is a row with letters between its places.
    fn has_words(&self, strip: Rect) -> bool {
        let letters = self.places(strip).filter(|&place| self.signs.gaps[place] == Gap::Letter);
        strip.height == 1 && letters.count() > 1 + strip.width as usize / 8
    }

    /// What `strip` is, beside the cells of `board`.
    fn judge(&self, strip: Rect, board: Rect) -> Strip {
        let (places, contents) = (self.places(strip), &self.contents);
        let is_blank = |&place: &usize| contents[place] == Place::Blank && !self.has_bars;
        let drawn = places.clone().filter(|place| !is_blank(place)).collect_vec();
        let foreign = drawn.iter().filter(|&&place| self.is_foreign(place)).count();
        let signs = places.clone().unique_by(|&place| self.signs.places[place]).collect_vec();
        // A few letters pass for digits, and a few for each other.
        let letters = signs.iter().filter(|&&place| !self.signs.is_number(place)).count();
        let has_alphabet = letters > NEW_SIGNS && signs.len() * 5 >= strip.area() * 4;
        if places.count() < strip.area()
            || self.has_words(strip)
            || has_alphabet
            || foreign * 4 > drawn.len()
        {
            return Strip::Other;
        }
        let closed_or_empty = self.places(board).filter(|&place| !self.signs.is_number(place));
        let known = closed_or_empty.counts_by(|place| contents[place]);
        let lacks_sign = known.values().filter(|&&cells| cells >= COMMON_SIGN).count() < 2;
        let others = self.places(strip).filter(|&place| !self.signs.is_number(place));
        let new = others.map(|it| contents[it]).filter(|it| !known.contains_key(it)).collect_vec();
        let new_signs = new.iter().filter(|&&it| it != Place::Blank);
        // Blanks are no evidence for a line in which only a prompt such as ">" is drawn.
        let is_mostly_known =
            new.len() * 2 <= strip.area() && new_signs.clone().count() * 2 <= drawn.len();
        let is_filled =
            drawn.len() * 2 > strip.area() || drawn.iter().any(|&it| self.signs.is_number(it));
        match new_signs.unique().count() {
            0 if drawn.is_empty() && (lacks_sign || new.is_empty()) => Strip::Blank,
            ..=NEW_SIGNS if is_mostly_known => Strip::Cells,
            ..=NEW_SIGNS if lacks_sign && is_filled => Strip::NewSign,
            _ => Strip::Other,
        }
    }

    /// Whether the coordinates or the frame that run along `board` go on along the `strip` that lies
    /// beyond one of its sides in `direction`.
    fn is_labelled(&self, board: Rect, strip: Rect, direction: usize) -> bool {
        let step = self.lattice.grid.axis(1 - direction).pitch() / self.lattice.digit_height;
        // Each band is a letter deep, and lies at some distance before or behind the cells.
        let depths = (0..).map(|nth| step / 2.0 + nth as f32 * 0.4);
        let bands = iproduct!(
            Side::ends_of(1 - direction),
            depths.take_while(|&it| it < step / 2.0 + LABEL_REACH)
        );
        let is_inked = |area: Rect, (side, depth): (Side, f32)| {
            let start = if side.is_at_end() { depth } else { -depth - 0.8 };
            let [from, to] = [(-NEAR_MIDDLE, start), (NEAR_MIDDLE, start + 0.8)]
                .map(|(along, across)| oriented(direction, along, across));
            let mut outer = self.places(strip_beyond(area, side, -1));
            outer.all(|place| self.ink.share_in(self.lattice.area(place, from, to)) > 0.0)
        };
        let labels = bands.filter(|&band| is_inked(board, band)).collect_vec();
        // A narrow coordinate, such as a 1, misses a band that the others reach.
        labels.iter().filter(|&&band| is_inked(strip, band)).count() * 4 > labels.len() * 3
    }

    /// Whether a blank line may lie at `side` of `board`. Covered and empty cells never touch, so a common
    /// sign at that side must be one that touches blank cells within the board too.
    fn may_have_blanks_at(&self, board: Rect, side: Side) -> bool {
        let (contents, size) = (&self.contents, self.lattice.grid.size());
        let cells = self.places(board).collect_vec();
        let is_blank = |place: &usize| contents[*place] == Place::Blank;
        let may_touch_blank = |sign: Place| {
            let copies = cells.iter().filter(|&&place| contents[place] == sign);
            let mut around = copies.clone().flat_map(|&place| size.neighbours(place));
            copies.count() < COMMON_SIGN || around.any(|it| is_blank(&it) && cells.contains(&it))
        };
        let outer = self.places(strip_beyond(board, side, -1));
        let outer = outer.filter(|place| !is_blank(place) && !self.signs.is_number(*place));
        outer.map(|place| contents[place]).unique().all(may_touch_blank)
    }

    /// `board` with the blank lines at `side`, if coordinates or a frame go on beside the first, or
    /// if they are an opening with more numbers beyond it.
    fn over_blanks(&self, board: Rect, side: Side) -> Option<Rect> {
        let strips = (0..).map(|nth| strip_beyond(board, side, nth));
        let blanks = strips.take_while(|&it| self.judge(it, board) == Strip::Blank).count() as i32;
        let (longer, beyond) = (strip_beyond(board, side, 0), strip_beyond(board, side, blanks));
        let is_edge_of_opening = |strip: Rect| {
            let mut drawn = self.places(strip).filter(|&it| self.contents[it] != Place::Blank);
            drawn.all(|place| self.signs.is_number(place))
        };
        let is_opening = self.judge(beyond, board) == Strip::Cells
            && [strip_beyond(board, side, -1), beyond].into_iter().all(is_edge_of_opening);
        if blanks > 0
            && self.may_have_blanks_at(board, side)
            && self.is_labelled(board, longer, side.direction())
        {
            Some(board.union(longer))
        } else {
            (blanks > 0 && is_opening).then(|| board.union(beyond))
        }
    }

    /// The places of the board, if the lattice's cluster has digits that may be its own.
    pub(super) fn board(&self) -> Option<Rect> {
        let size = self.lattice.grid.size();
        let digits = self.lattice.cluster.iter().copied().filter(|&it| !self.is_foreign(it));
        let digits_around = |&place: &usize| {
            size.neighbours(place)
                .filter(|&it| self.signs.is_number(it) && !self.is_foreign(it))
                .count()
        };
        let Position { column, row } = size.position(digits.max_by_key(digits_around)?);
        let mut board = Rect::new(column as i32, row as i32, 1, 1);
        // Twice, because a short piece of a line of text can pass for cells.
        for _ in 0..2 {
            while let Some(larger) = self.grown(board) {
                board = Some(larger).filter(|it| it.area() <= MAX_CELLS)?;
            }
            while let Some(smaller) = self.trimmed(board) {
                board = smaller;
            }
        }
        Some(board)
    }

    /// `board` with one more line. The longest is taken, since it has the most to go by. A new sign comes
    /// last, when the board is most likely to have shown its own.
    fn grown(&self, board: Rect) -> Option<Rect> {
        let strips = Side::ALL.map(|side| strip_beyond(board, side, 0));
        let strips = strips.map(|strip| (strip, self.judge(strip, board)));
        let with = |wanted: Strip| {
            let has_number = |strip: Rect| self.places(strip).any(|it| self.signs.is_number(it));
            let found = strips.into_iter().filter(|it| it.1 == wanted).map(|it| it.0);
            found.max_by_key(|&it| (has_number(it), it.area())).map(|strip| board.union(strip))
        };
        with(Strip::Cells)
            .or_else(|| Side::ALL.into_iter().find_map(|side| self.over_blanks(board, side)))
            .or_else(|| with(Strip::NewSign))
            .filter(|it| Size::new(it.width as usize, it.height as usize).is_ok())
    }

    /// `board` without an outer line that would not be added to the rest.
    fn trimmed(&self, board: Rect) -> Option<Rect> {
        let without = |side: Side| {
            let [right, down] = oriented(side.direction(), 1, 0);
            let moved = i32::from(!side.is_at_end());
            let (x, y) = (board.x + moved * right, board.y + moved * down);
            let rest = Rect::new(x, y, board.width - right, board.height - down);
            let is_false = match self.judge(strip_beyond(rest, side, 0), rest) {
                Strip::Blank => self.over_blanks(rest, side).is_none(),
                kind => kind == Strip::Other,
            };
            (rest.area() > 0 && is_false).then_some(rest)
        };
        Side::ALL.into_iter().find_map(without)
    }

    /// The sides of `board` beyond which the picture cuts a line of signs. It may cut only the widest.
    pub(super) fn cut_sides(&self, board: Rect) -> Vec<Side> {
        let is_cut = |&side: &Side| {
            let strip = strip_beyond(board, side, 0);
            let cut = self.places(strip).filter(|&place| self.contents[place] == Place::Cut);
            let drawn = self.places(strip).filter(|&place| self.contents[place] != Place::Blank);
            let least = if drawn.count() * 2 > strip.area() { 1 } else { 2 };
            cut.count() >= least && !self.has_words(strip)
        };
        Side::ALL.into_iter().filter(is_cut).collect()
    }
}
