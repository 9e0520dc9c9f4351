//! Describes the counter of an unknown skin as a profile would, once the total is known.

use itertools::Itertools;

use super::numbers::{Number, Value, numbers};
use super::{counter_area, numbers_in, read_total, text_around};
use crate::board::Board;
use crate::frame::{Frame, Grid, Rect};
use crate::profile::{Corner, Counter};

/// A counter that has given the right total once, with the `text` that a profile has for it.
#[derive(Clone, Debug)]
pub(crate) struct CounterCandidate {
    pub counter: Counter,
    pub text: String,
}

/// `area` in cells from the nearest corner of `grid`, to which it keeps on a board of another size.
fn from_nearest_corner(area: Rect, grid: &Grid) -> (Corner, [f32; 4]) {
    let (bounds, middle) = (grid.bounds(), area.centre());
    let (corner, x, y) = match (middle.x > bounds.centre().x, middle.y > bounds.centre().y) {
        (false, false) => (Corner::TopLeft, bounds.x, bounds.y),
        (true, false) => (Corner::TopRight, bounds.right(), bounds.y),
        (false, true) => (Corner::BottomLeft, bounds.x, bounds.bottom()),
        (true, true) => (Corner::BottomRight, bounds.right(), bounds.bottom()),
    };
    let pixels = [area.x - x, area.y - y, area.right() - x, area.bottom() - y];
    (corner, pixels.map(|pixels| (pixels as f32 / grid.pitch() * 100.0).round() / 100.0))
}

/// What `number` may count, the most usual first.
fn patterns(number: &Number) -> Vec<String> {
    // A slash in a pattern stands for that of a ratio.
    let label = number.label.replace('/', "-");
    match number.value {
        Value::Whole(_) => {
            ["{left}", "{total}"].map(|count| format!("{label} {count}").trim().to_owned()).into()
        }
        Value::Ratio(..) => ["{flags}/{total}", "{left}/{total}"].map(str::to_owned).into(),
        Value::Time | Value::Unread => Vec::new(),
    }
}

/// The counters that would read `total` in `frame`, while its cells show `board`. Only further
/// frames can tell the mines left from all mines, or either from a timer.
pub(crate) fn counters_showing(
    frame: &Frame,
    grid: &Grid,
    board: &Board,
    total: usize,
) -> Vec<CounterCandidate> {
    let mut found = Vec::new();
    let lines = numbers(&text_around(frame, grid)).into_iter().map(|number| number.bounds);
    for line in lines.dedup() {
        // The room at the sides is for a number that grows longer.
        let (across, down) = (line.height * 3 / 2, line.height * 2 / 3);
        let area = Rect { x: line.x - across, width: line.width + 2 * across, ..line.grown(down) };
        let (corner, area) = from_nearest_corner(area, grid);
        let Some(place) = Counter::of_text(corner, area, "{left}") else { continue };
        // The label is read again, since the area may hold only a part of it.
        let texts = numbers_in(frame, counter_area(&place, grid));
        for text in texts.iter().flat_map(patterns).unique() {
            let counter = Counter::of_text(corner, area, &text)
                .filter(|counter| read_total(frame, counter, grid, board) == Some(total));
            found.extend(counter.map(|counter| CounterCandidate { counter, text }));
        }
    }
    found
}
