//! Opening the window, and keeping it beside the game.

use winit::dpi::{LogicalPosition, PhysicalPosition, PhysicalSize, Position};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::AssistWindow;
use crate::desktop::{DesktopKind, named_window};
use crate::error::Result;
use crate::frame::{Pixel, Rect};
use crate::ui::assist::layout::{Layout, Shape};
use crate::ui::assist::placement::Scene;
use crate::ui::canvas::{Canvas, desktop_scale};

impl AssistWindow {
    /// Pixels of the window for each unit of the pointer.
    fn density(&self, scale: f64) -> f64 {
        if self.session.has_logical_places() { scale } else { 1.0 }
    }

    fn scene(&self, scale: f64) -> Option<Scene> {
        let advice = self.knowledge.advice()?;
        let monitor = self.monitors.iter().find(|one| one.pixels.contains(advice.grid.centre()))?;
        Some(Scene {
            monitors: self.monitors.iter().map(|monitor| monitor.points.0).collect(),
            board: advice.board.size(),
            grid: monitor.points_of(advice.grid).0,
            window: advice.window.map(|window| monitor.points_of(window).0),
            is_own_window: advice.is_own_window,
            zoom: scale / self.density(scale),
        })
    }

    pub(super) fn is_over_game(&self) -> bool {
        let Some((_, grid)) = self.placed else { return false };
        let Some(window) = self.canvas.as_ref().map(Canvas::window) else { return false };
        let (corner, size) = (window.outer_position().unwrap_or_default(), window.outer_size());
        let area = [corner.x, corner.y, size.width as i32, size.height as i32]
            .map(|pixels| (f64::from(pixels) / self.density(window.scale_factor())) as i32);
        Rect::from(area).intersection(grid).is_some()
    }

    pub(super) fn shape(&self) -> Shape {
        self.placed.map_or(Shape { map: None }, |(spot, _)| spot.shape)
    }

    /// Opens the window, and moves it if the game has moved or lies under it.
    pub(super) fn place(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let window = self.canvas.as_ref().map(Canvas::window);
        let scale = window.map_or_else(|| desktop_scale(event_loop), Window::scale_factor);
        let wanted = self.scene(scale).map(|scene| (scene.spot(), scene.grid)).or(self.placed);
        let has_moved = std::mem::replace(&mut self.placed, wanted) != wanted;
        let Rect { width, height, .. } = Layout::new(self.shape(), scale).whole;
        let size = PhysicalSize::new(width as u32, height as u32);
        let corner = wanted.map(|(spot, _)| -> Position {
            let Pixel { x, y } = spot.area.corner();
            if self.session.has_logical_places() {
                LogicalPosition::new(x, y).into()
            } else {
                PhysicalPosition::new(x, y).into()
            }
        });
        let window = match window {
            Some(_) if !has_moved && !self.is_over_game() => return Ok(()),
            Some(window) => window,
            None => {
                // sway tiles a window that can be resized, and centres any other, over the game.
                let may_be_tiled = self.session == DesktopKind::Wlroots;
                let mut attributes = named_window("minesight-assist")
                    .with_inner_size(size)
                    .with_resizable(may_be_tiled);
                attributes.position = corner;
                self.canvas.insert(Canvas::open(event_loop, attributes)?).window()
            }
        };
        // The new size arrives as an event.
        let _ = window.request_inner_size(size);
        // Even a new window, since some window managers choose its first place themselves.
        if let Some(corner) = corner {
            window.set_outer_position(corner);
        }
        Ok(())
    }
}
