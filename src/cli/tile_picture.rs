//! Draws a tile in the terminal, for a question about it.

use std::fmt::Write as _;
use std::io::{Write, stderr};

use anstream::{AutoStream, ColorChoice};
use anstyle::{Color, RgbColor};
use itertools::Itertools;

use crate::frame::{Frame, Rgb, apart, luma};

/// The characters across a tile. Each is about twice as high as it is wide.
const COLUMNS: usize = 24;
/// From the tile's ground to its strongest ink, for a terminal without colour.
const SHADES: [char; 5] = [' ', '.', '+', '#', '@'];

/// The nearest of the 256 colours, which more terminals have than true colour.
fn terminal_colour(colour: Rgb) -> Color {
    let [red, green, blue] = colour.map(|level| level.round() as u8);
    anstyle_lossy::rgb_to_xterm(RgbColor(red, green, blue)).into()
}

/// Each character is half a block, with a colour for its upper half and one for its lower.
fn in_colour(tile: &Frame, rows: usize) -> Vec<String> {
    let samples = tile.resample(tile.area().spans(), COLUMNS, 2 * rows);
    let line = |(upper, lower): (&[Rgb], &[Rgb])| {
        upper.iter().zip(lower).fold(String::new(), |mut line, (&upper, &lower)| {
            let style = terminal_colour(upper).on(terminal_colour(lower));
            let _ = write!(line, "{style}\u{2580}{style:#}");
            line
        })
    };
    samples.chunks(COLUMNS).tuples().map(line).collect()
}

fn in_shades(tile: &Frame, rows: usize) -> Vec<String> {
    let samples = tile.resample(tile.area().spans(), COLUMNS, rows);
    let by_lightness = samples.iter().copied().sorted_by(|a, b| luma(*a).total_cmp(&luma(*b)));
    let ground = by_lightness.collect_vec()[samples.len() / 2];
    let strongest = samples.iter().map(|&sample| apart(sample, ground)).fold(1.0, f32::max);
    let shade = |&sample: &Rgb| {
        SHADES[(apart(sample, ground) / strongest * (SHADES.len() - 1) as f32).round() as usize]
    };
    let edge = format!("+{}+", "-".repeat(COLUMNS));
    let lines = samples.chunks(COLUMNS).map(|row| format!("|{}|", row.iter().map(shade).join("")));
    [edge.clone()].into_iter().chain(lines).chain([edge]).collect()
}

/// Draws `tile` on stderr: in colour, unless the terminal has none or `NO_COLOR` is set.
pub(super) fn show_tile(tile: &Frame) {
    let rows = (COLUMNS * tile.height() as usize / (2 * tile.width() as usize)).clamp(4, COLUMNS);
    let has_colour = AutoStream::auto(stderr()).current_choice() != ColorChoice::Never;
    let lines = if has_colour { in_colour(tile, rows) } else { in_shades(tile, rows) };
    // The lines hold no text from outside, so their colour codes need not be escaped.
    let _ = writeln!(stderr(), "\n  {}", lines.join("\n  "));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{Colour, Rect};

    #[test]
    fn a_bar_on_a_tile_is_drawn_where_it_is_with_colour_and_without() {
        let mut tile = Frame::filled(Rect::new(40, 40, 24, 24), Colour(0x00FF_FFFF));
        tile.fill(Rect::new(50, 46, 4, 12), Colour(0x00FF_0000));
        let shaded = in_shades(&tile, 12);
        assert_eq!(
            (shaded.len(), shaded[6].find("@@@@"), shaded[1].find('@')),
            (14, Some(11), None)
        );
        let reds =
            in_colour(&tile, 12).iter().map(|line| line.matches("38;5;196m").count()).collect_vec();
        assert_eq!(reds, [0, 0, 0, 4, 4, 4, 4, 4, 4, 0, 0, 0]);
    }
}
