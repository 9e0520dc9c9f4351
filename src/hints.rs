//! The solver's findings, drawn on a picture of the board.
//!
//! Shape and lightness carry every meaning, so none of it depends on telling red from green.

use crate::board::{Board, Cell};
use crate::frame::{Colour, Frame, Rect, glyph_dots};
use crate::solver::Solution;

const SAFE: Colour = Colour::of([0, 90, 200]);
const MINE: Colour = Colour::of([25, 20, 25]);
const WARNING: Colour = Colour::of([255, 170, 0]);
const WHITE: Colour = Colour::of([255; 3]);
/// From no risk to a certain mine, ever darker.
const HEAT: [[u8; 3]; 5] =
    [[255, 252, 225], [255, 215, 110], [240, 140, 60], [170, 55, 80], [75, 20, 85]];
const DIGITS: [&str; 5] = [
    "### .#. ### ### #.# ### ### ### ### ###",
    "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.#",
    "#.# .#. ### .## ### ### ### ..# ### ###",
    "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..#",
    "### ### ### ### ..# ### ### ..# ### ###",
];
/// The smallest cell in which two digits can be read with ease.
pub(crate) const LEGIBLE_CELL: f32 = 24.0;

/// What is shown on one cell that is not opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hint {
    /// A white ring on blue.
    Safe,
    /// The same ring, crossed out in amber: the flag on it must go.
    WrongFlag,
    /// A white cross on black.
    Mine,
    /// A percentage, on a colour of the heat map.
    Risk(f64),
    /// The same in a heavy blue frame.
    BestGuess(f64),
}

impl Hint {
    /// `None` for an opened cell, and for one that a lost game shows.
    pub(crate) fn of(board: &Board, solution: &Solution, index: usize) -> Option<Self> {
        let place = board.size().position(index);
        let risk = solution.probabilities[place.row][place.column]
            .filter(|_| board.at(index).is_closed())?;
        Some(match risk {
            0.0 if board.at(index) == Cell::Flag => Self::WrongFlag,
            0.0 => Self::Safe,
            1.0 => Self::Mine,
            _ if solution.best == Some(place) => Self::BestGuess(risk),
            _ => Self::Risk(risk),
        })
    }

    /// The colours of its ground and of its ink.
    pub(crate) fn colours(self) -> (Colour, Colour) {
        match self {
            Self::Safe | Self::WrongFlag => (SAFE, WHITE),
            Self::Mine => (MINE, WHITE),
            Self::Risk(risk) | Self::BestGuess(risk) => {
                (heat(risk), if risk < 0.62 { MINE } else { WHITE })
            }
        }
    }

    /// The chance of a mine, where that is to be written on the cell.
    pub(crate) fn risk(self) -> Option<f64> {
        if let Self::Risk(risk) | Self::BestGuess(risk) = self { Some(risk) } else { None }
    }

    /// `dot` is the side of one dot of a digit.
    fn draw(self, frame: &mut Frame, cell: Rect, dot: i32) {
        self.draw_shape(frame, cell);
        if let Some(risk) = self.risk() {
            write_percent(frame, cell, dot, risk, self.colours().1);
        }
    }

    /// All but the percentage. A gap of a pixel keeps neighbours apart.
    pub(crate) fn draw_shape(self, frame: &mut Frame, cell: Rect) {
        let (cell, (ground, ink)) = (cell.grown(-1), self.colours());
        frame.fill(cell, ground);
        let ring = |x: f32, y: f32| (x.hypot(y) - 0.52).abs() < 0.13;
        let stroke = |along: f32, across: f32| along.abs() < 0.7 && across.abs() < 0.13;
        let diagonal = |x: f32, y: f32| stroke((x + y) * 0.707, (x - y) * 0.707);
        match self {
            Self::Safe => paint(frame, cell, ink, ring),
            Self::WrongFlag => {
                paint(frame, cell, ink, ring);
                paint(frame, cell, WARNING, |x, y| (x + y).abs() < 0.3);
            }
            Self::Mine => paint(frame, cell, ink, |x, y| diagonal(x, y) || diagonal(-x, y)),
            Self::Risk(_) => {}
            Self::BestGuess(_) => {
                frame.fill(cell.grown(1), SAFE);
                frame.fill(cell.grown(-(cell.height / 10).max(1)), ground);
            }
        }
    }
}

/// Never 0 or 100, since those would claim certainty.
pub(crate) fn whole_percent(risk: f64) -> usize {
    (risk * 100.0).round().clamp(1.0, 99.0) as usize
}

fn heat(risk: f64) -> Colour {
    let place = risk as f32 * (HEAT.len() - 1) as f32;
    let below = (place as usize).min(HEAT.len() - 2);
    Colour::of(HEAT[below]).mixed(Colour::of(HEAT[below + 1]), place - below as f32)
}

/// `covers` is asked about points from -1 to 1 across the cell, nine to a pixel for smooth edges.
fn paint(frame: &mut Frame, cell: Rect, ink: Colour, covers: impl Fn(f32, f32) -> bool) {
    let place = |pixel: i32, part: u8, length: i32| {
        (pixel as f32 + (f32::from(part) + 0.5) / 3.0) / length as f32 * 2.0 - 1.0
    };
    for (y, x) in itertools::iproduct!(0..cell.height, 0..cell.width) {
        let inside =
            (0..9).filter(|n| covers(place(x, n % 3, cell.width), place(y, n / 3, cell.height)));
        frame.tint(cell.x + x, cell.y + y, ink, inside.count() as f32 / 9.0);
    }
}

fn write_percent(frame: &mut Frame, cell: Rect, dot: i32, risk: f64, ink: Colour) {
    let percent = whole_percent(risk);
    let digits = if percent < 10 { &[percent][..] } else { &[percent / 10, percent % 10] };
    let left = cell.x + (cell.width - (4 * digits.len() as i32 - 1) * dot) / 2;
    let top = cell.y + (cell.height - 5 * dot) / 2;
    for (nth, &digit) in (0..).zip(digits) {
        for (x, y, _) in glyph_dots(&DIGITS, digit) {
            frame.fill(Rect::new(left + (4 * nth + x) * dot, top + y * dot, dot, dot), ink);
        }
    }
}

/// `place` gives each cell's pixels in `frame`.
pub(crate) fn draw_hints(
    frame: &mut Frame,
    board: &Board,
    solution: &Solution,
    place: impl Fn(usize) -> Rect,
) {
    // One size for all, since the cells of some games differ by a pixel.
    let dot = place(0).width.min(place(0).height) / 12;
    for index in 0..board.size().area() {
        if let Some(hint) = Hint::of(board, solution, index) {
            hint.draw(frame, place(index), dot);
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn lightness(colour: Colour) -> u32 {
        colour
            .channels()
            .into_iter()
            .zip([2126, 7152, 722])
            .map(|(c, share)| u32::from(c) * share)
            .sum::<u32>()
            / 10_000
    }

    #[test]
    fn hints_can_be_told_apart_with_no_colour_at_all() {
        assert!(
            (0..=20).map(|step| lightness(heat(f64::from(step) / 20.0))).is_sorted_by(|a, b| a > b)
        );
        let cell = Rect::new(0, 0, 24, 24);
        let in_grey = |hint: Hint| {
            let mut frame = Frame::filled(cell, WHITE);
            hint.draw(&mut frame, cell, 2);
            frame.pixels().iter().copied().map(lightness).collect_vec()
        };
        let hints = [
            Hint::Safe,
            Hint::WrongFlag,
            Hint::Mine,
            Hint::Risk(0.2),
            Hint::BestGuess(0.2),
            Hint::Risk(0.9),
        ];
        for (a, b) in hints.into_iter().tuple_combinations() {
            let differing =
                in_grey(a).into_iter().zip(in_grey(b)).filter(|(a, b)| a.abs_diff(*b) > 60);
            assert!(differing.count() > 40, "{a:?} {b:?}");
        }
    }
}
