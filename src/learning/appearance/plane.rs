//! A small picture of one value a pixel, and the shapes in it.

use itertools::{Itertools, iproduct};

use crate::frame::{Rect, Span};

#[derive(Clone)]
pub(super) struct Plane {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

impl Plane {
    pub(super) fn from_fn(
        width: usize,
        height: usize,
        value: impl Fn(usize, usize) -> f32,
    ) -> Self {
        let values = iproduct!(0..height, 0..width).map(|(y, x)| value(x, y)).collect();
        Self { width, height, values }
    }

    /// 0 outside.
    pub(super) fn at(&self, x: i32, y: i32) -> f32 {
        let is_inside = (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y);
        if is_inside { self.values[y as usize * self.width + x as usize] } else { 0.0 }
    }

    pub(super) fn place(&self, index: usize) -> (i32, i32) {
        ((index % self.width) as i32, (index / self.width) as i32)
    }

    pub(super) fn bounds_of(&self, indices: impl Iterator<Item = usize>) -> Option<Rect> {
        indices
            .map(|index| self.place(index))
            .map(|(x, y)| Rect::new(x, y, 1, 1))
            .reduce(Rect::union)
    }

    /// Around the pixels that are about half covered or more.
    pub(super) fn solid_bounds(&self) -> Option<Rect> {
        self.bounds_of(self.values.iter().positions(|&value| value >= 0.45))
    }

    /// The sets of touching pixels that reach `level`.
    pub(super) fn blobs(&self, level: f32) -> Vec<Vec<usize>> {
        let mut is_free = self.values.iter().map(|&value| value >= level).collect_vec();
        let mut blobs = Vec::new();
        for start in 0..is_free.len() {
            if !std::mem::take(&mut is_free[start]) {
                continue;
            }
            let (mut blob, mut next) = (vec![start], 0);
            while let Some((x, y)) = blob.get(next).map(|&index| self.place(index)) {
                for (x, y) in iproduct!(x - 1..=x + 1, y - 1..=y + 1) {
                    let index = || y as usize * self.width + x as usize;
                    if self.at(x, y) >= level && std::mem::take(&mut is_free[index()]) {
                        blob.push(index());
                    }
                }
                next += 1;
            }
            blobs.push(blob);
        }
        blobs
    }

    /// An area as `width` by `height` samples, each a mean under a tent at least a pixel wide.
    pub(super) fn scaled(&self, [across, down]: [Span; 2], width: usize, height: usize) -> Self {
        let taps = |span: Span, samples: usize| {
            let step = span.length / samples as f32;
            let reach = step.max(1.0);
            let around = |sample: usize| {
                let centre = span.start + (sample as f32 + 0.5) * step - 0.5;
                let pixels = (centre - reach).ceil() as i32..=(centre + reach).floor() as i32;
                let weight = |at: i32| (1.0 - (at as f32 - centre).abs() / reach) / reach;
                pixels.map(|at| (at, weight(at))).collect_vec()
            };
            (0..samples).map(around).collect_vec()
        };
        let (columns, rows) = (taps(across, width), taps(down, height));
        let narrow = Self::from_fn(width, self.height, |x, y| {
            columns[x].iter().map(|&(at, weight)| self.at(at, y as i32) * weight).sum()
        });
        Self::from_fn(width, height, |x, y| {
            rows[y].iter().map(|&(at, weight)| narrow.at(x as i32, at) * weight).sum()
        })
    }
}

/// Scales `values` to a length of 1, so that a dot product is a cosine.
pub(in crate::learning) fn normalise(values: &mut [f32]) {
    let length = crate::classifier::dot(values, values).sqrt().max(f32::EPSILON);
    for value in values {
        *value /= length;
    }
}
