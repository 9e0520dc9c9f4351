//! Places and rectangles in captured pixels.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Span;
use crate::error::{Error, Result};

/// A place in captured pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pixel {
    pub x: i32,
    pub y: i32,
}

/// A rectangle of pixels. In JSON it is `[x, y, width, height]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
pub struct Rect {
    /// The left edge.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// Pixels across.
    pub width: i32,
    /// Pixels down.
    pub height: i32,
}

impl Pixel {
    /// The larger of the distances across and down.
    pub(crate) fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

impl Rect {
    pub(crate) const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) fn between(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self::new(left, top, right - left, bottom - top)
    }

    pub(crate) fn right(self) -> i32 {
        self.x + self.width
    }

    pub(crate) fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub(crate) fn area(self) -> usize {
        self.width.max(0) as usize * self.height.max(0) as usize
    }

    pub(crate) fn corner(self) -> Pixel {
        Pixel { x: self.x, y: self.y }
    }

    /// The stretch that it takes up across, and down.
    pub(crate) fn spans(self) -> [Span; 2] {
        [(self.x, self.width), (self.y, self.height)]
            .map(|(start, length)| Span { start: start as f32, length: length as f32 })
    }

    pub(crate) fn corners(self) -> [Pixel; 4] {
        let (left, top, right, bottom) = (self.x, self.y, self.right() - 1, self.bottom() - 1);
        [(left, top), (right, top), (left, bottom), (right, bottom)].map(|(x, y)| Pixel { x, y })
    }

    pub(crate) fn centre(self) -> Pixel {
        Pixel { x: self.x + self.width / 2, y: self.y + self.height / 2 }
    }

    pub(crate) fn contains(self, Pixel { x, y }: Pixel) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.intersection(other) == Some(other)
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self::between(
            self.x.max(other.x),
            self.y.max(other.y),
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        );
        (shared.area() > 0).then_some(shared)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::between(
            self.x.min(other.x),
            self.y.min(other.y),
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        )
    }

    /// The pixels between this and the edges of `outer`: left, top, right and bottom.
    pub(crate) fn room_in(self, outer: Self) -> [i32; 4] {
        [
            self.x - outer.x,
            self.y - outer.y,
            outer.right() - self.right(),
            outer.bottom() - self.bottom(),
        ]
    }

    /// Larger by `margin` on every side.
    pub(crate) fn grown(self, margin: i32) -> Self {
        Self::between(
            self.x - margin,
            self.y - margin,
            self.right() + margin,
            self.bottom() + margin,
        )
    }
}

impl From<[i32; 4]> for Rect {
    fn from([x, y, width, height]: [i32; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Rect> for [i32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x, rect.y, rect.width, rect.height]
    }
}

/// `X,Y,W,H`, as `--region` takes it.
impl fmt::Display for Rect {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

impl FromStr for Rect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number =
            |part: &str| part.trim().parse().ok().filter(|n: &i32| n.unsigned_abs() < 1 << 20);
        match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y, width, height]) if width > 0 && height > 0 => {
                Ok(Self { x, y, width, height })
            }
            _ => Err(Error::bad_input("expected X,Y,W,H in pixels, with W and H above 0")),
        }
    }
}
