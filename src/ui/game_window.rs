//! The built-in game in a real window.

use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, MouseButton, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

use super::canvas::{Canvas, desktop_scale, event_loop, refused};
use crate::board::Setup;
use crate::desktop::named_window;
use crate::error::Result;
use crate::frame::{Colour, Pixel};
use crate::game::{Finished, Table};
use crate::input::Button;

pub(crate) const MAX_SCALE: i32 = 8;
/// X11 counts pixels in 16 bits, and a picture of the window must stay within our own limit.
const MAX_WINDOW_SIDE: i32 = 8_192;

pub(crate) const KEYS_HELP: &str = "\
Left click opens, right click marks, and the middle button or both buttons chord.
F2 or N: new game.  1, 2, 3: beginner, intermediate, expert.  + and -: zoom.
M: question marks on or off.  Q: quit.";

struct GameWindow<'a> {
    table: Table,
    /// `None` until the monitor's own scale is known.
    scale: Option<i32>,
    canvas: Option<Canvas>,
    opened_at: Instant,
    on_finished: &'a mut dyn FnMut(Finished) -> Result<()>,
    outcome: Result<()>,
}

/// Returns when the window is closed.
pub(crate) fn show_game(
    table: Table,
    scale: Option<i32>,
    on_finished: &mut dyn FnMut(Finished) -> Result<()>,
) -> Result<()> {
    let mut game = GameWindow {
        table,
        scale,
        canvas: None,
        opened_at: Instant::now(),
        on_finished,
        outcome: Ok(()),
    };
    event_loop::<()>()?.run_app(&mut game).map_err(refused)?;
    game.outcome
}

impl GameWindow<'_> {
    fn scale(&self) -> i32 {
        let (width, height) = self.table.client_size();
        self.scale.unwrap_or(1).clamp(1, MAX_SCALE.min(MAX_WINDOW_SIDE / width.max(height)))
    }

    fn size(&self) -> PhysicalSize<u32> {
        let (width, height) = self.table.client_size();
        PhysicalSize::new((width * self.scale()) as u32, (height * self.scale()) as u32)
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.scale = self.scale.or_else(|| Some(desktop_scale(event_loop).round() as i32));
        let attributes =
            named_window("minesight").with_inner_size(self.size()).with_resizable(false);
        // Without a window manager, nothing else would give it the keyboard.
        self.canvas.insert(Canvas::open(event_loop, attributes)?).window().focus_window();
        Ok(())
    }

    fn paint(&mut self) -> Result<()> {
        let picture = self.table.draw(self.opened_at.elapsed()).magnified(self.scale());
        self.canvas.as_mut().map_or(Ok(()), |canvas| canvas.show(&picture, Colour::BLACK))
    }

    fn on_key(&mut self, event_loop: &ActiveEventLoop, key: &Key) {
        let size_before = self.size();
        let text = key.to_text().unwrap_or_default().to_lowercase();
        match (key, text.as_str()) {
            (Key::Named(NamedKey::F2), _) | (_, "n") => {
                self.table.new_game(self.table.game().setup());
            }
            (_, "1") => self.table.new_game(Setup::BEGINNER),
            (_, "2") => self.table.new_game(Setup::INTERMEDIATE),
            (_, "3") => self.table.new_game(Setup::EXPERT),
            (_, "+" | "=") => self.scale = Some(self.scale() + 1),
            (_, "-") => self.scale = Some(self.scale() - 1),
            (_, "m") => self.table.toggle_question_marks(),
            (_, "q") => event_loop.exit(),
            _ => {}
        }
        if let Some(canvas) = self.canvas.as_ref().filter(|_| self.size() != size_before) {
            // The new size arrives as an event.
            let _ = canvas.window().request_inner_size(self.size());
        }
    }

    fn on_button(&mut self, button: MouseButton, state: ElementState) -> Result<()> {
        let button = match button {
            MouseButton::Left => Button::Left,
            MouseButton::Middle => Button::Middle,
            MouseButton::Right => Button::Right,
            _ => return Ok(()),
        };
        if state.is_pressed() {
            self.table.press(button);
        } else if let Some(finished) = self.table.release(button, self.opened_at.elapsed()) {
            (self.on_finished)(finished)?;
        }
        Ok(())
    }

    fn on_event(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.paint(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::CursorMoved { position, .. } => {
                let unscaled = |pixels: f64| (pixels / f64::from(self.scale())).floor() as i32;
                if !self.table.point(Pixel { x: unscaled(position.x), y: unscaled(position.y) }) {
                    return Ok(());
                }
            }
            WindowEvent::MouseInput { button, state, .. } => self.on_button(button, state)?,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                self.on_key(event_loop, &event.logical_key);
            }
            // The system would stretch the window, and the game keeps its pixels.
            WindowEvent::ScaleFactorChanged { mut inner_size_writer, .. } => {
                let _ = inner_size_writer.request_inner_size(self.size());
            }
            WindowEvent::Resized(_) => {}
            _ => return Ok(()),
        }
        self.redraw();
        Ok(())
    }

    fn redraw(&self) {
        if let Some(canvas) = &self.canvas {
            canvas.window().request_redraw();
        }
    }

    fn end_on_failure(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for GameWindow<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self.open(event_loop);
        self.end_on_failure(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.on_event(event_loop, event);
        self.end_on_failure(event_loop, outcome);
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            self.redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let tick = self.table.next_tick(self.opened_at.elapsed());
        event_loop.set_control_flow(
            tick.map_or(ControlFlow::Wait, |tick| ControlFlow::WaitUntil(self.opened_at + tick)),
        );
    }
}
