//! What the learner goes by: the looks of a board's cells, and what is known of each.

use std::rc::Rc;

use itertools::Itertools;

use super::appearance::{Appearance, AppearanceCache};
use crate::board::{Board, Cell, Position, Size};
use crate::frame::{Frame, Grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hint {
    None,
    /// It shows a number, or is empty.
    Opened,
    Is(Cell),
}

impl Hint {
    pub(crate) fn of(cell: Cell) -> Self {
        if cell == Cell::Unreadable { Self::None } else { Self::Is(cell) }
    }

    pub(crate) fn is_opened(self) -> bool {
        matches!(self, Self::Opened | Self::Is(Cell::Open(_)))
    }

    /// What both say together, unless they disagree.
    pub(super) fn and(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::None, hint)
            | (hint, Self::None)
            | (Self::Opened, hint @ Self::Is(Cell::Open(_)))
            | (hint @ Self::Is(Cell::Open(_)), Self::Opened) => Some(hint),
            _ => (self == other).then_some(self),
        }
    }
}

/// One board at one moment.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub size: Size,
    pub looks: Vec<Rc<Appearance>>,
    pub hints: Vec<Hint>,
}

impl Snapshot {
    /// Whether all its cells are blank, in one colour, a chequer or a gradient, as those of a new
    /// game or an empty table are. One may have the focus.
    pub(crate) fn is_uniform(&self) -> bool {
        let focused = self.focused_cell();
        let is_blank = |cell: usize| self.looks[cell].is_blank() || Some(cell) == focused;
        (0..self.size.area()).all(|cell| is_blank(cell) && self.continues_ground(cell))
    }

    /// Whether `cell` has the ground of the nearest earlier cell that a chequer would give the same
    /// colour, or the two are on a gradient that goes on beyond one of them.
    fn continues_ground(&self, cell: usize) -> bool {
        let Position { column, row } = self.size.position(cell);
        let (right, down) = match (column, row) {
            (2.., _) => (2, 0),
            (_, 2..) => (0, 2),
            (1, 1) => (1, 1),
            _ => return true,
        };
        let look_at = |steps: isize| {
            let column = column.checked_add_signed(steps * right)?;
            let row = row.checked_add_signed(steps * down)?;
            Some(&*self.looks[self.size.index(Position { column, row })?])
        };
        let is_between = |middle: isize| {
            let [before, look, after] = [middle - 1, middle, middle + 1].map(look_at);
            Some(look?.has_ground_between(before?, after?))
        };
        look_at(-1).is_some_and(|earlier| earlier.has_ground_of(&self.looks[cell]))
            || [-1, 0].into_iter().any(|middle| is_between(middle) == Some(true))
    }

    /// Whether it is uniform, or all its cells have one drawing that is no number and no mine. Some
    /// games put a question mark or a logo on their covered cells.
    pub(crate) fn looks_fresh(&self) -> bool {
        let first = &self.looks[0];
        let is_cover = |look: &Rc<Appearance>| {
            !(look.is_blank()
                || look.leans_to_digit()
                || look.resembles_mine()
                || look.is_unlike(first))
                && look.has_ground_of(first)
        };
        self.is_uniform() || self.looks.iter().all(is_cover) || self.has_one_plain_middle()
    }

    /// Whether all cells have the middle of a blank one, and no clear symbol. A glossy tile that is
    /// scaled to uneven sizes has a gleam at its rim that passes for a drawing on some cells.
    fn has_one_plain_middle(&self) -> bool {
        self.looks.iter().find(|look| look.is_blank()).is_some_and(|blank| {
            self.looks.iter().all(|look| {
                look.has_middle_of(blank)
                    && look.has_ground_of(blank)
                    && look.sure_digit().is_none()
                    && !(look.resembles_flag() || look.resembles_mine())
            })
        })
    }

    /// How many of its cells look like `cell`, that one included.
    pub(crate) fn count_like(&self, cell: usize) -> usize {
        self.looks.iter().filter(|look| look.is_like(&self.looks[cell])).count()
    }

    /// The only cell with a drawing, if that may be the ring of the focus on a fresh board.
    pub(super) fn focused_cell(&self) -> Option<usize> {
        let cell = self.looks.iter().positions(|look| !look.is_blank()).exactly_one().ok()?;
        let mut around = self.size.neighbours(cell);
        around.all(|other| self.looks[cell].may_be_focused(&self.looks[other])).then_some(cell)
    }

    pub(crate) fn new(cache: &mut AppearanceCache, frame: &Frame, grid: &Grid) -> Self {
        let size = grid.size();
        Self { size, looks: cache.looks(frame, grid), hints: vec![Hint::None; size.area()] }
    }

    /// The board that its looks make by the rules alone, if all its cells get a name.
    pub(crate) fn named_by_itself(&self) -> Option<Board> {
        let alone = Self { hints: vec![Hint::None; self.size.area()], ..self.clone() };
        let labelling = super::naming::label_tiles(&[&alone], &|_| false);
        let board = labelling.is_convincing(0).then(|| labelling.with_guessed_marks(0))?;
        (!board.cells().contains(&Cell::Unreadable)).then_some(board)
    }

    /// Takes every readable cell of `labels` as known.
    pub(crate) fn labelled(self, labels: &Board) -> Self {
        Self { hints: labels.cells().iter().copied().map(Hint::of).collect(), ..self }
    }

    /// The cells that `board` names.
    pub(crate) fn samples(&self, board: &Board) -> Vec<Sample> {
        let named = board.indices(|cell| cell != Cell::Unreadable);
        named
            .map(|index| Sample { cell: board.at(index), look: self.looks[index].clone() })
            .collect()
    }
}

/// A look whose meaning is known.
#[derive(Clone)]
pub(crate) struct Sample {
    pub cell: Cell,
    pub look: Rc<Appearance>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{Colour, Pixel, Rect};

    #[test]
    fn a_board_of_question_marks_looks_fresh_and_one_with_a_number_does_not() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 24, Size { width: 3, height: 2 });
        let are_fresh = ["??????", "????1?", "111111"].map(|signs| {
            let mut frame = Frame::filled(grid.bounds(), Colour(0x00EE_EEEE));
            for (cell, sign) in signs.matches(|_| true).enumerate() {
                crate::testing::write_in(&mut frame, grid.cell(cell), sign, Colour::BLACK);
            }
            Snapshot::new(&mut AppearanceCache::default(), &frame, &grid).looks_fresh()
        });
        assert_eq!(are_fresh, [true, false, false]);
    }

    #[test]
    fn a_gleam_at_the_rim_of_some_tiles_leaves_a_board_fresh_and_a_digit_there_does_not() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 60, Size { width: 3, height: 2 });
        let are_fresh = [false, true].map(|is_digit| {
            let mut frame = Frame::filled(grid.bounds(), Colour(0x0040_50C0));
            for Pixel { x, y } in [1, 5].map(|cell| grid.cell(cell).corner()) {
                let (place, white) = (Rect::new(x + 6, y + 20, 9, 14), Colour(0x00FF_FFFF));
                if is_digit {
                    crate::testing::write_in(&mut frame, place.grown(2), "2", white);
                } else {
                    let disc =
                        itertools::iproduct!(-5..=5, -5..=5).filter(|(a, b)| a * a + b * b <= 30);
                    for (a, b) in disc {
                        frame.fill(Rect::new(x + 10 + a, y + 26 + b, 1, 1), white);
                    }
                }
            }
            let snapshot = Snapshot::new(&mut AppearanceCache::default(), &frame, &grid);
            (snapshot.is_uniform(), snapshot.looks_fresh())
        });
        assert_eq!(are_fresh, [(false, true), (false, false)]);
    }

    #[test]
    fn a_gradient_is_uniform_and_a_board_with_an_opening_is_not() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 20, Size { width: 16, height: 16 });
        let is_uniform = |red: fn(usize) -> usize| {
            let mut frame = Frame::filled(grid.bounds(), Colour::BLACK);
            for cell in 0..grid.size().area() {
                frame.fill(grid.cell(cell).grown(-1), Colour::of([red(cell) as u8, 0, 160]));
            }
            Snapshot::new(&mut AppearanceCache::default(), &frame, &grid).is_uniform()
        };
        assert!(is_uniform(|cell| cell / 16 * 6));
        assert!(is_uniform(|cell| cell % 16 * 12));
        assert!(!is_uniform(|cell| cell % 16 / 8 * 24));
        assert!(!is_uniform(|cell| cell / 128 * 90));
    }
}
