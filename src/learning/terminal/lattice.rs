//! The lattice on which the digits of a board stand.

use std::cell::LazyCell;
use std::cmp::Reverse;

use itertools::{Itertools, iproduct};

use super::ink::{Digits, Ink};
use super::thresholds::{IN_LINE, LEAST_DIGITS, LONGEST_STEP, MAX_CLUSTERS};
use crate::frame::{Axis, DisjointSets, Grid, Rect, median};

/// Places all over a picture, of which some are the cells of a board.
pub(super) struct Lattice {
    /// A digit stands in the middle of its place.
    pub grid: Grid,
    /// In pixels.
    pub digit_height: f32,
    /// The places of a cluster of digits, which may include coordinates.
    pub cluster: Vec<usize>,
}

fn middle(shape: Rect, direction: usize) -> f32 {
    shape.spans()[direction].centre()
}

fn is_about(distance: f32, pitch: f32) -> bool {
    (distance - pitch).abs() <= 1.0 + pitch / 20.0
}

/// How far `other` lies beyond `shape` in `direction`, if both are of one height and stand in line.
fn step(shape: Rect, other: Rect, direction: usize) -> Option<f32> {
    let [along, aside] = [direction, 1 - direction].map(|d| middle(other, d) - middle(shape, d));
    let height = shape.height as f32;
    let is_in_line = aside.abs().max((other.height as f32 - height).abs()) <= IN_LINE * height;
    (is_in_line && along > 0.0 && along <= LONGEST_STEP * height).then_some(along)
}

/// The commonest distance from one of `digits` to the next in `direction`. Digits often face each other
/// across mines or empty rows, so the least distance that is fairly common comes before it.
fn rough_pitches(digits: &[Rect], direction: usize) -> Vec<f32> {
    let to_next =
        |&digit: &Rect| digits.iter().filter_map(|&it| step(digit, it, direction)).reduce(f32::min);
    let steps = digits.iter().filter_map(to_next).collect_vec();
    let near = |pitch: f32| steps.iter().copied().filter(move |&step| is_about(step, pitch));
    let commonest = steps.iter().max_by_key(|&&it| (near(it).count(), Reverse(it as u32)));
    let Some(&commonest) = commonest else { return Vec::new() };
    let most = near(commonest).count();
    let is_common = |&pitch: &f32| near(pitch).count() * 3 >= most;
    let least = steps.iter().copied().filter(is_common).fold(commonest, f32::min);
    let pitches = [least, commonest].into_iter().filter_map(|pitch| median(near(pitch)));
    pitches.dedup_by(|&a, &b| is_about(a, b)).collect()
}

/// The mean distance between like `shapes` that are about `pitch` apart. The digits span too few cells to
/// place the far end of a board, but the errors of rounding cancel along its rows of covered cells.
fn exact_pitch(shapes: &[Rect], direction: usize, pitch: f32) -> f32 {
    let tracks = shapes.iter().into_group_map_by(|shape| {
        let across = shape.spans()[1 - direction];
        (across.start as i32, across.length as i32)
    });
    let steps = tracks.into_values().flat_map(|track| {
        let places = track.into_iter().map(|shape| shape.spans()[direction]);
        let places = places.sorted_by(|a, b| a.start.total_cmp(&b.start)).collect_vec();
        let to_next = |at: usize| {
            let like = places[at..].iter().filter(|it| (it.length - places[at].length).abs() < 2.0);
            let distances = like.map(|other| other.centre() - places[at].centre());
            distances.take_while(|&it| it < 2.0 * pitch).find(|&it| is_about(it, pitch))
        };
        (0..places.len()).filter_map(to_next).collect_vec()
    });
    let steps = steps.chain([pitch]).collect_vec();
    steps.iter().sum::<f32>() / steps.len() as f32
}

/// The sets of `digits` that touch each other on a lattice with this `pitch`, the largest first. Those in
/// one straight line may be coordinates alone, and come last.
fn clusters(digits: &[Rect], pitch: [f32; 2]) -> Vec<Vec<Rect>> {
    let mut sets = DisjointSets::new(digits.len());
    for ((a, &one), (b, &other)) in digits.iter().enumerate().tuple_combinations() {
        let is_near = |d: usize| {
            let distance = (middle(one, d) - middle(other, d)).abs();
            distance.min((distance - pitch[d]).abs()) <= IN_LINE * one.height as f32
        };
        if (0..2).all(is_near) {
            sets.merge(a, b);
        }
    }
    let found = (0..digits.len()).map(|at| (sets.root(at), digits[at])).into_group_map();
    let rank = |(root, cluster): &(usize, Vec<Rect>)| {
        let is_line = cluster.iter().copied().reduce(Rect::union).is_some_and(|bounds| {
            (0..2).any(|direction| bounds.spans()[direction].length < 1.3 * pitch[direction])
        });
        (is_line, Reverse(cluster.len()), *root)
    };
    let large = found.into_iter().filter(|(_, cluster)| cluster.len() >= LEAST_DIGITS);
    large.sorted_by_key(rank).map(|(_, cluster)| cluster).take(MAX_CLUSTERS).collect()
}

impl Lattice {
    /// Those of the largest clusters of digits in `ink`.
    pub(super) fn all(ink: &Ink) -> Vec<Self> {
        let Digits { all: digits, unmistakable } = ink.digits();
        let of_pitch = |(across, down): (f32, f32)| {
            let pitch = LazyCell::new(|| {
                [exact_pitch(&ink.shapes, 0, across), exact_pitch(&ink.shapes, 1, down)]
            });
            let clusters = clusters(&digits, [across, down]).into_iter();
            clusters
                .filter_map(|cluster| {
                    Self::through(&cluster, &unmistakable, *pitch, ink.frame.area())
                })
                .collect_vec()
        };
        iproduct!(rough_pitches(&digits, 0), rough_pitches(&digits, 1)).flat_map(of_pitch).collect()
    }

    fn through(
        digits: &[Rect],
        unmistakable: &[Rect],
        pitch: [f32; 2],
        picture: Rect,
    ) -> Option<Self> {
        let axis = |direction: usize| {
            let (pitch, view) = (pitch[direction], picture.spans()[direction]);
            let first = middle(digits[0], direction);
            let offsets = digits.iter().map(|&digit| {
                let cells = (middle(digit, direction) - first) / pitch;
                (cells - cells.round()) * pitch
            });
            let line = first + offsets.sum::<f32>() / digits.len() as f32 - pitch / 2.0;
            let start = line - ((line - view.start) / pitch).ceil() * pitch;
            Axis::even(start, pitch, ((view.start + view.length - start) / pitch).ceil() as usize)
        };
        let grid = Grid { columns: axis(0), rows: axis(1) };
        // Most of a cluster may be slashes, which are a little taller than its digits.
        let others = digits.iter().filter(|it| unmistakable.contains(it)).take(5);
        let height = |digit: &Rect| digit.height as f32;
        let digit_height = median(others.map(height)).or(median(digits.iter().map(height)))?;
        let lattice = Self { grid, digit_height, cluster: Vec::new() };
        let places = digits.iter().map(|&it| lattice.place_at([0, 1].map(|d| middle(it, d))));
        Some(Self { cluster: places.flatten().collect(), ..lattice })
    }

    /// The place that holds `point`.
    pub(super) fn place_at(&self, point: [f32; 2]) -> Option<usize> {
        let [column, row] = [0, 1].map(|direction| {
            let axis = self.grid.axis(direction);
            let nth = ((point[direction] - axis.0[0]) / axis.pitch()).floor();
            (0.0..axis.cells() as f32).contains(&nth).then_some(nth as usize)
        });
        Some(row? * self.grid.size().width + column?)
    }

    /// The pixels from `from` to `to` around the middle of `place`, each across and down in digit heights.
    pub(super) fn area(&self, place: usize, from: [f32; 2], to: [f32; 2]) -> Rect {
        let [[left, top], [right, bottom]] = [from, to].map(|by| {
            let at = |d: usize| self.grid.spans(place)[d].centre() + by[d] * self.digit_height;
            [0, 1].map(|d| at(d).round() as i32)
        });
        Rect::between(left, top, right.max(left), bottom.max(top))
    }
}
