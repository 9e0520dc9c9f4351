//! Draws the models of `strokes.txt`.

use itertools::{Itertools, iproduct};

use super::glyph::Symbol;
use super::plane::Plane;

type Point = [f32; 2];

/// Pixels for each unit of a model, and units of margin around it.
const SCALE: f32 = 2.0;
const MARGIN: f32 = 3.0;
const CANVAS: [usize; 2] = [40, 40];
/// Half the width of a light, a regular and a bold pen, in units.
const PENS: [f32; 3] = [0.65, 1.15, 1.8];

/// Cuts each corner, which draws a line towards a curve.
fn rounded(points: &[Point]) -> Vec<Point> {
    let between = |a: Point, b: Point, share: f32| [0, 1].map(|d| a[d] + (b[d] - a[d]) * share);
    let inner =
        points.iter().tuple_windows().flat_map(|(&a, &b)| [0.25, 0.75].map(|at| between(a, b, at)));
    points.first().copied().into_iter().chain(inner).chain(points.last().copied()).collect()
}

struct Stroke {
    points: Vec<Point>,
    is_filled: bool,
}

impl Stroke {
    fn parse(text: &str) -> Self {
        let point = |word: &str| {
            let (x, y) = word.split_once(',')?;
            Some([x.parse().ok()?, y.parse().ok()?])
        };
        let points = text.split_whitespace().filter_map(point).collect_vec();
        Self {
            points: if text.contains("curve") { rounded(&rounded(&points)) } else { points },
            is_filled: text.contains("fill"),
        }
    }

    /// From `point` to the line, or 0 inside a filled shape.
    fn distance(&self, [x, y]: Point) -> f32 {
        let (mut nearest, mut is_inside) = (f32::INFINITY, false);
        for (&[ax, ay], &[bx, by]) in self.points.iter().tuple_windows() {
            let (dx, dy) = (bx - ax, by - ay);
            let along = ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(f32::EPSILON);
            let along = along.clamp(0.0, 1.0);
            nearest = nearest.min((x - ax - along * dx).powi(2) + (y - ay - along * dy).powi(2));
            is_inside ^= (ay > y) != (by > y) && x < ax + (y - ay) * dx / dy;
        }
        if is_inside && self.is_filled { 0.0 } else { nearest.sqrt() }
    }
}

/// Each model with each pen.
pub(super) fn models() -> impl Iterator<Item = (Symbol, Plane)> {
    let lines = include_str!("strokes.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(':')).flat_map(|(name, strokes)| {
        let symbol = match name {
            "question" => Symbol::Question,
            "flag" => Symbol::Flag,
            "mine" => Symbol::Mine,
            "cross" => Symbol::Cross,
            digit => Symbol::Digit(digit.parse().expect("a model is named by its digit")),
        };
        let strokes = strokes.split(';').map(Stroke::parse).collect_vec();
        let distances = Plane::from_fn(CANVAS[0], CANVAS[1], |x, y| {
            let point = [x, y].map(|at| (at as f32 + 0.5) / SCALE - MARGIN);
            strokes.iter().map(|stroke| stroke.distance(point)).fold(f32::INFINITY, f32::min)
        });
        // A flag may fly either way.
        let sides = [false, true].into_iter().filter(move |&flip| !flip || symbol == Symbol::Flag);
        iproduct!(PENS, sides).map(move |(pen, flip)| {
            let pen = if matches!(symbol, Symbol::Flag | Symbol::Mine) { pen / 2.0 } else { pen };
            let cover = |x: usize, y: usize| {
                let x = if flip { CANVAS[0] - 1 - x } else { x };
                ((pen - distances.at(x as i32, y as i32)) * SCALE + 0.5).clamp(0.0, 1.0)
            };
            (symbol, Plane::from_fn(CANVAS[0], CANVAS[1], cover))
        })
    })
}
