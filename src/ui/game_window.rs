//! The built-in game in a real window.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Instant;

use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, MouseButton, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use crate::board::Setup;
use crate::desktop::named_window;
use crate::error::{Error, Result};
use crate::frame::Pixel;
use crate::game::{Finished, Table};
use crate::input::Button;

pub(crate) const MAX_SCALE: i32 = 8;
/// X11 counts pixels in 16 bits, and a picture of the window must stay within our own limit.
const MAX_WINDOW_SIDE: i32 = 8_192;

pub(crate) const KEYS_HELP: &str = "\
Left click opens, right click marks, and the middle button or both buttons chord.
F2 or N: new game.  1, 2, 3: beginner, intermediate, expert.  + and -: zoom.
M: question marks on or off.  Q: quit.";

type Canvas = Surface<Rc<Window>, Rc<Window>>;

struct GameWindow<'a> {
    table: Table,
    /// `None` until the monitor's own scale is known.
    scale: Option<i32>,
    canvas: Option<Canvas>,
    opened_at: Instant,
    on_finished: &'a mut dyn FnMut(Finished) -> Result<()>,
    outcome: Result<()>,
}

fn refused(cause: impl std::fmt::Display) -> Error {
    Error::desktop(format!("the game's window cannot be shown: {cause}"))
        .with_help("on Linux it needs X11 or Xwayland, with libxkbcommon-x11, libxcursor and libxi")
}

/// Returns when the window is closed.
pub(crate) fn show_game(
    table: Table,
    scale: Option<i32>,
    on_finished: &mut dyn FnMut(Finished) -> Result<()>,
) -> Result<()> {
    // winit panics where a library that it loads at run time is missing.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let event_loop = std::panic::catch_unwind(EventLoop::new);
    std::panic::set_hook(hook);
    let event_loop =
        event_loop.map_err(|_| refused("a system library is missing"))?.map_err(refused)?;

    let mut game = GameWindow {
        table,
        scale,
        canvas: None,
        opened_at: Instant::now(),
        on_finished,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut game).map_err(refused)?;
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
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        self.scale = self.scale.or(monitor.map(|monitor| monitor.scale_factor().round() as i32));
        let attributes =
            named_window("minesight").with_inner_size(self.size()).with_resizable(false);
        let window = Rc::new(event_loop.create_window(attributes).map_err(refused)?);
        // Without a window manager, nothing else would give it the keyboard.
        window.focus_window();
        let context = Context::new(Rc::clone(&window)).map_err(refused)?;
        self.canvas = Some(Surface::new(&context, window).map_err(refused)?);
        Ok(())
    }

    fn paint(&mut self) -> Result<()> {
        let picture = self.table.draw(self.opened_at.elapsed()).magnified(self.scale());
        let Some(canvas) = &mut self.canvas else { return Ok(()) };
        // A tiling window manager gives the window whatever size it likes.
        let PhysicalSize { width, height } = canvas.window().inner_size();
        let (Some(columns), Some(rows)) = (NonZeroU32::new(width), NonZeroU32::new(height)) else {
            return Ok(());
        };
        canvas.resize(columns, rows).map_err(refused)?;
        let mut buffer = canvas.buffer_mut().map_err(refused)?;
        if (width, height) != (picture.width(), picture.height()) {
            buffer.fill(0);
        }
        for (target, source) in
            buffer.chunks_mut(width as usize).zip(picture.pixels().chunks(picture.width() as usize))
        {
            target.iter_mut().zip(source).for_each(|(pixel, colour)| *pixel = colour.0);
        }
        buffer.present().map_err(refused)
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
