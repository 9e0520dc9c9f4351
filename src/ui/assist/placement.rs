//! Finds room for the assistant's window beside the game. All is in the units of the pointer.

use super::layout::{CELL_SIZES, Layout, Shape};
use crate::board::Size;
use crate::frame::{Pixel, Rect};

/// Room for what a window manager adds to a window, at scale 1.
const TITLE_BAR: f64 = 32.0;
const BORDER: f64 = 6.0;
/// How many cells from the grid a game's counter and face may be.
const CONTROLS: i32 = 4;
/// A smaller map than this is worth less than the rest of a browser's window.
const LEAST_LEGIBLE: i32 = 14;

pub(super) struct Scene {
    pub monitors: Vec<Rect>,
    pub board: Size,
    pub grid: Rect,
    pub window: Option<Rect>,
    pub is_own_window: bool,
    /// Units for each pixel of a design at scale 1.
    pub zoom: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    pub shape: Shape,
    /// With the window's frame.
    pub area: Rect,
}

impl Scene {
    fn decorations(&self) -> [i32; 2] {
        [BORDER, TITLE_BAR].map(|length| (length * self.zoom).ceil() as i32)
    }

    fn outer_size(&self, shape: Shape) -> (i32, i32) {
        let (inner, [border, title]) = (Layout::new(shape, self.zoom).whole, self.decorations());
        (inner.width + 2 * border, inner.height + title + border)
    }

    /// To the right of `game`, to its left, below and above it, each moved onto `monitor` as far as
    /// that brings it no nearer.
    fn around(&self, shape: Shape, game: Rect, monitor: Rect) -> [Rect; 4] {
        let (width, height) = self.outer_size(shape);
        let (last_x, last_y) = (monitor.right() - width, monitor.bottom() - height);
        let (x, y) = (game.x.min(last_x).max(monitor.x), game.y.min(last_y).max(monitor.y));
        [
            Pixel { x: game.right().max(monitor.x), y },
            Pixel { x: (game.x - width).min(last_x), y },
            Pixel { x, y: game.bottom().max(monitor.y) },
            Pixel { x, y: (game.y - height).min(last_y) },
        ]
        .map(|Pixel { x, y }| Rect::new(x, y, width, height))
    }

    /// The largest map that has room beside the game's window, or else beside its grid. With no
    /// room at all, the window runs off the screen rather than over the grid.
    pub(super) fn spot(&self) -> Spot {
        let [border, title] = self.decorations();
        let controls = self.grid.grown(CONTROLS * self.grid.width / self.board.width as i32);
        let window = self.window.map_or(controls, |client| {
            client.grown(border).union(Rect { y: client.y - title, ..client })
        });
        let mut monitors = self.monitors.clone();
        monitors.sort_by_key(|monitor| !monitor.contains(self.grid.centre()));
        let shapes = CELL_SIZES.map(|cell| Shape { map: Some((self.board, cell)) });
        let (large, small) =
            shapes.split_at(CELL_SIZES.partition_point(|&cell| cell >= LEAST_LEGIBLE));
        let (bare, grid) = (&[Shape { map: None }][..], self.grid.grown(border));
        // A browser's window is mostly not the game, so a good map may go over the rest of it.
        let sparing = [small, bare].map(|shapes| (shapes, window));
        let sparing = sparing.into_iter().filter(|_| self.is_own_window);
        let crowding =
            [(large, controls), (small, controls), (large, grid), (small, grid), (bare, grid)];
        let tries = [(large, window)].into_iter().chain(sparing).chain(crowding);
        for (shapes, game) in tries {
            for (&monitor, &shape) in itertools::iproduct!(&monitors, shapes) {
                let mut areas = self.around(shape, game, monitor).into_iter();
                if let Some(area) = areas.find(|&area| monitor.encloses(area)) {
                    return Spot { shape, area };
                }
            }
        }
        let (shape, monitor) = (bare[0], monitors.first().copied().unwrap_or_default());
        let in_view = |area: &Rect| area.intersection(monitor).map(Rect::area);
        let area = self.around(shape, grid, monitor).into_iter().max_by_key(in_view);
        Spot { shape, area: area.unwrap_or_default() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SCREEN: Rect = Rect::new(0, 0, 1920, 1080);

    fn expert_at(x: i32, y: i32) -> Scene {
        let (board, grid) = (Size { width: 30, height: 16 }, Rect::new(x, y, 480, 256));
        Scene {
            monitors: vec![SCREEN],
            board,
            grid,
            window: Some(grid.grown(20)),
            is_own_window: true,
            zoom: 1.0,
        }
    }

    #[test]
    fn it_goes_to_the_side_that_has_room() {
        assert_eq!(expert_at(100, 100).spot().area.corner(), Pixel { x: 606, y: 48 });
        assert_eq!(expert_at(1400, 100).spot().area.right(), 1374);
    }

    #[test]
    fn the_map_shrinks_before_it_goes_over_the_games_window() {
        let scene = Scene { window: Some(Rect::new(470, 200, 980, 700)), ..expert_at(500, 400) };
        let Spot { shape, area } = scene.spot();
        assert_eq!((shape.map.map(|(_, cell)| cell), area.x), (Some(12), 1456));
    }

    #[test]
    fn a_browser_that_fills_the_screen_is_covered_only_if_there_is_no_other_monitor() {
        let alone = Scene { window: Some(SCREEN), is_own_window: false, ..expert_at(100, 300) };
        assert_eq!(alone.spot().area.x, 100 + 480 + 4 * 16);
        let second = Rect::new(-1280, 0, 1280, 1024);
        assert!(second.encloses(Scene { monitors: vec![second, SCREEN], ..alone }.spot().area));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn it_is_never_over_the_grid(
            (width, height) in (5..100_usize, 5..60_usize),
            (x, y, cell) in (0..1800, 0..1000, 11..60),
            quarters in 4..13,
        ) {
            let grid = Rect::new(x, y, width as i32 * cell, height as i32 * cell);
            let (board, zoom) = (Size { width, height }, f64::from(quarters) / 4.0);
            let spot = Scene { monitors: vec![SCREEN], board, grid, window: None, is_own_window: false, zoom }.spot();
            prop_assert_eq!(spot.area.intersection(grid), None);
            prop_assert!(SCREEN.encloses(spot.area) || spot.shape.map.is_none());
        }
    }
}
