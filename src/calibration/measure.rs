//! Measures a skin's patches from labelled pictures.

use std::borrow::Borrow;
use std::collections::HashMap;

use itertools::Itertools;

use super::growth::axis_through;
use super::seed_match::best_offset;
use crate::board::{Board, Cell};
use crate::classifier::{Features, Matcher, Tint, alignment_cost, features_at, to_patch};
use crate::frame::{Axis, Frame, Grid, Rect, Span};
use crate::profile::{Patch, Skin, Tile};

/// A labelled cell that fits worse than this, or less clearly, calls for another patch. Both leave
/// room for the scaling and compression of pictures to come.
const WORST_MISFIT: f32 = 0.4;
const LEAST_MARGIN: f32 = 0.65;

/// `skin`'s patches, and those that it takes to read every labelled cell of `pictures` well.
pub(crate) fn measure<'a>(
    skin: &Skin,
    pictures: impl Iterator<Item = (&'a Frame, Rect, &'a Board)>,
) -> Vec<(Tile, Patch)> {
    let mut matcher = Matcher::new(skin);
    let mut cells: Vec<(Tile, Features)> = Vec::new();
    for (frame, bounds, board) in pictures {
        let grid = aligned(frame, bounds, board, skin, &matcher);
        let labelled = board.indices(|cell| cell != Cell::Unreadable);
        cells.extend(labelled.map(|index| {
            (Tile::Of(board.at(index)), features_at(frame, grid.spans(index), Tint::NONE))
        }));
        add_patches_for(&mut matcher, &cells);
    }
    matcher
        .templates()
        .iter()
        .map(|template| (template.tile, to_patch(&template.features)))
        .collect()
}

/// Adds patches until every cell matches one. Each is the mean of a cell and those like it.
pub(crate) fn add_patches_for(matcher: &mut Matcher, cells: &[(Tile, Features)]) {
    for _ in 0..2 {
        for (tile, features) in cells {
            let is_matched = |matcher: &Matcher, features| {
                matcher.by_patch(features).is_some_and(|found| {
                    found.tile == *tile
                        && found.misfit <= WORST_MISFIT
                        && found.margin >= LEAST_MARGIN
                })
            };
            if is_matched(matcher, features) {
                continue;
            }
            let unserved = cells
                .iter()
                .filter(|(other, features)| other == tile && !is_matched(matcher, features));
            let mut alike = unserved
                .map(|(_, other)| other)
                .sorted_by_cached_key(|other| alignment_cost(features, other) as u32)
                .collect_vec();
            loop {
                matcher.add(*tile, &mean(&alike));
                if alike.len() == 1 || is_matched(matcher, features) {
                    break;
                }
                matcher.remove_last();
                alike.truncate(alike.len() * 2 / 3);
            }
        }
    }
}

/// A label gives only the grid's outline. Each line is moved to where its cells agree best with
/// the mean of their tiles, and then the whole to where `matcher` sees it, if it does.
fn aligned(frame: &Frame, bounds: Rect, board: &Board, skin: &Skin, matcher: &Matcher) -> Grid {
    let even = |start: i32, length: i32, cells: usize| {
        Axis::even(start as f32, length as f32 / cells as f32, cells)
    };
    let mut axes = [
        even(bounds.x, bounds.width, board.width()),
        even(bounds.y, bounds.height, board.height()),
    ];
    let outline = axes.clone();
    // Blank tiles say little about where they are, and must not lead an even grid astray.
    let leeway = if skin.uneven { f32::INFINITY } else { 0.6 };
    let near_outline = |mut axis: Axis, direction: usize| {
        for (edge, given) in axis.0.iter_mut().zip(&outline[direction].0) {
            *edge = edge.clamp(given - leeway, given + leeway);
        }
        axis
    };
    let as_grid = |[columns, rows]: [Axis; 2]| Grid { columns, rows };
    let look = |place| features_at(frame, place, Tint::NONE);
    for direction in [0, 1].repeat(5) {
        let grid = as_grid(axes.clone());
        let by_tile = (0..board.size().area())
            .map(|index| (board.at(index), look(grid.spans(index))))
            .into_group_map();
        let means: HashMap<Cell, Features> =
            by_tile.into_iter().map(|(cell, all)| (cell, mean(&all))).collect();
        let (axis, pitch) = (&axes[direction], axes[direction].pitch());
        let place_line = |line: usize| {
            let position = |other| {
                if direction == 0 {
                    other * board.width() + line
                } else {
                    line * board.width() + other
                }
            };
            let centre = axis.span(line).centre();
            let cost = |offset: f32| {
                let cell = |index| {
                    let mut place = grid.spans(index);
                    place[direction] = Span::centred(centre + offset, pitch);
                    alignment_cost(&look(place), &means[&board.at(index)])
                };
                (0..axes[1 - direction].cells()).map(position).map(cell).sum()
            };
            centre + best_offset(pitch / 40.0, cost)
        };
        axes[direction] = near_outline(
            axis_through(&(0..axis.cells()).map(place_line).collect_vec(), pitch, skin),
            direction,
        );
    }
    let mut moved = axes.clone();
    for direction in [0, 1, 0, 1] {
        let grid = as_grid(moved.clone());
        let cost = |offset: f32| {
            let cell = |index| {
                let mut place = grid.spans(index);
                place[direction].start += offset;
                matcher.nearest(&look(place)).map_or(0.0, |(distance, _)| distance.max(0.0).sqrt())
            };
            (0..board.size().area()).map(cell).sum()
        };
        let offset = best_offset(grid.pitch() / 60.0, cost);
        moved[direction] = near_outline(
            Axis(moved[direction].0.iter().map(|edge| edge + offset).collect()),
            direction,
        );
    }
    let moved = as_grid(moved);
    let fits = |&index: &usize| {
        let found = matcher.by_patch(&look(moved.spans(index)));
        found.is_some_and(|found| found.misfit < 2.0 && found.tile.cell() == board.at(index))
    };
    if (0..board.size().area()).filter(fits).count() * 3 > board.size().area() {
        moved
    } else {
        as_grid(axes)
    }
}

fn mean(cells: &[impl Borrow<Features>]) -> Features {
    std::array::from_fn(|index| {
        cells.iter().map(|cell| cell.borrow()[index]).sum::<f32>() / cells.len() as f32
    })
}
