//! Lays the built-in game out in the classic geometry, and paints it.

use super::art::{self, FACE, GREY, LED_HEIGHT, LED_WIDTH, SHADOW, TILE, WHITE, bevel};
use crate::board::{Board, Position, Size};
use crate::frame::{Frame, Pixel, Rect};

const GRID_ORIGIN: Pixel = Pixel { x: 12, y: 55 };
const COUNTER_WIDTH: i32 = 3 * LED_WIDTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    WindowsXp,
    /// Four more pixels at the right and the bottom.
    Windows98,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Face {
    Calm,
    Anxious,
    Pressed,
    Won,
    Lost,
}

pub(super) struct View<'a> {
    pub board: &'a Board,
    pub held: &'a [usize],
    pub face: Face,
    pub mines_left: i32,
    pub seconds: i32,
}

impl Look {
    pub(crate) fn grid_rect(size: Size) -> Rect {
        Rect::new(GRID_ORIGIN.x, GRID_ORIGIN.y, size.width as i32 * TILE, size.height as i32 * TILE)
    }

    pub(crate) fn face_rect(size: Size) -> Rect {
        Rect::new(Self::grid_rect(size).centre().x - FACE / 2, 16, FACE, FACE)
    }

    pub(super) fn cell_at(size: Size, pixel: Pixel) -> Option<usize> {
        let cells = |pixels: i32| usize::try_from(pixels.div_euclid(TILE)).ok();
        size.index(Position::new(cells(pixel.x - GRID_ORIGIN.x)?, cells(pixel.y - GRID_ORIGIN.y)?))
    }

    pub(crate) fn client_size(self, size: Size) -> (i32, i32) {
        let margin = if self == Self::WindowsXp { 8 } else { 12 };
        let grid = Self::grid_rect(size);
        (grid.right() + margin, grid.bottom() + margin + 1)
    }

    pub(super) fn draw(self, view: &View) -> Frame {
        let size = view.board.size();
        let (width, height) = self.client_size(size);
        let grid = Self::grid_rect(size);
        let mut frame = Frame::filled(Rect::new(0, 0, width, height), GREY);
        // In the XP look, the far side of this bevel falls outside the client area.
        bevel(&mut frame, Rect::new(0, 0, grid.right() + 12, grid.bottom() + 13), 3, WHITE, SHADOW);
        bevel(&mut frame, Rect::new(9, 9, grid.width + 6, 37), 2, SHADOW, WHITE);
        bevel(&mut frame, grid.grown(3), 3, SHADOW, WHITE);

        let face = Self::face_rect(size);
        frame.fill(face.grown(1), SHADOW);
        frame.paste_at(&art::face(view.face), face.corner());
        // On a narrow board the counters would run into the face.
        if grid.x + 5 + COUNTER_WIDTH + 2 <= face.x {
            draw_counter(&mut frame, grid.x + 5, view.mines_left);
            draw_counter(&mut frame, grid.right() - 5 - COUNTER_WIDTH, view.seconds);
        }
        for (index, &cell) in view.board.cells().iter().enumerate() {
            let Position { column, row } = size.position(index);
            let corner = Pixel { x: grid.x + column as i32 * TILE, y: grid.y + row as i32 * TILE };
            frame.paste_at(art::tile(cell, view.held.contains(&index)), corner);
        }
        frame
    }
}

fn draw_counter(frame: &mut Frame, x: i32, value: i32) {
    bevel(frame, Rect::new(x, 16, COUNTER_WIDTH, LED_HEIGHT).grown(1), 1, SHADOW, WHITE);
    for (place, symbol) in (0..).zip(format!("{:03}", value.clamp(-99, 999)).chars()) {
        frame.paste_at(&art::led(symbol), Pixel { x: x + place * LED_WIDTH, y: 16 });
    }
}
