//! Tells the digits and the slash of a text counter apart.

use std::sync::LazyLock;

use itertools::iproduct;

use crate::classifier::{dot, subtract_mean};
use crate::frame::{Colour, Frame, Rect, Span, luma};

const COLUMNS: usize = 10;
const ROWS: usize = 12;
/// A shape spans this many heights of its glyph, across and down.
const REACH: [f32; 2] = [1.0, 1.2];
const LEAST_LIKENESS: f32 = 0.86;
/// The runner-up must be this many times as unlike.
const LEAD: f32 = 1.5;

/// Around its mean, and of length 1, so that a product is a correlation.
type Shape = [f32; COLUMNS * ROWS];

fn normalised(mut shape: Shape) -> Shape {
    subtract_mean(&mut shape);
    let length = dot(&shape, &shape).sqrt().max(f32::EPSILON);
    shape.map(|value| value / length)
}

static SHAPES: LazyLock<Vec<(char, Shape)>> = LazyLock::new(|| {
    let parse = |line: &str| {
        let (symbol, ink) = line.split_once(' ')?;
        let ink: Vec<f32> =
            ink.chars().filter_map(|digit| Some(digit.to_digit(16)? as f32)).collect();
        Some((symbol.chars().next()?, normalised(ink.try_into().ok()?)))
    };
    let lines = include_str!("glyphs.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| parse(line).expect("glyphs.txt holds whole shapes")).collect()
});

/// The digit or slash whose ink fills `outline`, if that is clear.
pub(super) fn recognise(frame: &Frame, outline: Rect) -> Option<char> {
    // On paper of its own, so that its neighbours do not show.
    let near = outline.grown(1).intersection(frame.area())?;
    let paper = frame
        .cropped(near)
        .pixels()
        .iter()
        .copied()
        .max_by_key(|colour| colour.channels()[1])
        .unwrap_or(Colour::BLACK);
    let mut alone = Frame::filled(outline.grown(outline.height), paper);
    alone.paste(&frame.cropped(Rect { x: outline.x, width: outline.width, ..near }));

    let height = outline.height as f32;
    let centre = [outline.x as f32 + outline.width as f32 / 2.0, outline.y as f32 + height / 2.0];
    let mut likeness = [0.0f32; 128];
    for shift in iproduct!([-0.04, 0.0, 0.04], [-0.04, 0.0, 0.04]).map(<[f32; 2]>::from) {
        let place = [0, 1].map(|d| Span::centred(centre[d] + shift[d] * height, REACH[d] * height));
        let samples = alone.resample(place, COLUMNS, ROWS);
        let seen = normalised(std::array::from_fn(|index| -luma(samples[index])));
        for (symbol, shape) in SHAPES.iter() {
            likeness[*symbol as usize] = likeness[*symbol as usize].max(dot(&seen, shape));
        }
    }
    let (symbol, best) = (0u8..).zip(likeness).max_by(|a, b| a.1.total_cmp(&b.1))?;
    likeness[usize::from(symbol)] = 0.0;
    let runner_up = likeness.into_iter().fold(0.0, f32::max);
    (best >= LEAST_LIKENESS && 1.0 - runner_up >= LEAD * (1.0 - best)).then_some(symbol.into())
}
