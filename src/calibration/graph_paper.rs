//! Takes graph paper out of a page. A board on it whose cells are about as large as its squares is
//! otherwise found only as a part of it.

use itertools::Itertools;

use crate::frame::{Colour, Frame, Grid, Rect};

/// The squares that are compared in search of one with nothing on it.
const SAMPLE: usize = 24;
/// The levels (0 to 255) by which the paper may differ from that square, as under a gradient.
const SHADING: u8 = 4;

/// Whether `grid` reaches from one side of `page` to the other, as graph paper does.
pub(crate) fn spans_page(grid: &Grid, page: Rect) -> bool {
    page.width - grid.bounds().width < 3 * grid.pitch() as i32
}

/// The least and the most of each channel in `square`.
fn range_of(square: &Frame) -> [(u8, u8); 3] {
    let levels = |channel: usize| square.pixels().iter().map(move |it| it.channels()[channel]);
    [0, 1, 2].map(|channel| levels(channel).minmax().into_option().unwrap_or_default())
}

/// The part of `frame` that `paper` covers, with one plain colour in place of all those of its squares.
pub(crate) fn without_graph_paper(frame: &Frame, paper: &Grid) -> Frame {
    let ranges = paper.size().scattered(SAMPLE).map(|at| range_of(&frame.cropped(paper.cell(at))));
    let spread = |range: &[(u8, u8); 3]| range.iter().map(|(least, most)| most - least).max();
    let ranges = ranges.sorted_by_key(spread).collect_vec();
    let usual = ranges[ranges.len() / 2];
    let is_paper = |colour: Colour| {
        colour.channels().into_iter().zip(usual).all(|(level, (least, most))| {
            (least.saturating_sub(SHADING)..=most.saturating_add(SHADING)).contains(&level)
        })
    };
    let (page, plain) = (frame.cropped(paper.bounds()), Colour::of(usual.map(|range| range.1)));
    let pixels = page.pixels().iter().map(|&colour| if is_paper(colour) { plain } else { colour });
    Frame::from_pixels(page.area(), pixels.collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::calibration::detect_grids;
    use crate::frame::Pixel;

    #[test]
    fn a_board_with_nearly_the_pitch_of_the_paper_is_found_once_that_has_gone() {
        let mut frame = Frame::filled(Rect::new(0, 0, 960, 704), Colour(0x00A6_B8D2));
        let paper = Grid::even(Pixel { x: 0, y: 0 }, 32, Size { width: 30, height: 22 });
        let board = Grid::even(Pixel { x: 325, y: 210 }, 31, Size { width: 10, height: 10 });
        for cell in 0..paper.size().area() {
            frame.fill(Rect { width: 31, height: 31, ..paper.cell(cell) }, Colour(0x00B0_C4DE));
        }
        frame.fill(board.bounds(), Colour(0x0068_6868));
        for cell in 0..board.size().area() {
            frame.fill(board.cell(cell).grown(-1), Colour(0x00B8_C4D4));
        }
        let found = detect_grids(&frame, None).swap_remove(0).grid;
        assert!(spans_page(&found, frame.area()) && !spans_page(&board, frame.area()));
        let found = detect_grids(&without_graph_paper(&frame, &found), None).swap_remove(0);
        assert_eq!((found.grid.bounds(), found.hidden_sides), (board.bounds(), vec![]));
    }
}
