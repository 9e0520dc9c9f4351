//! The events of the assistant's window.

mod placing;

use std::sync::mpsc::Sender;

use winit::application::ApplicationHandler;
use winit::event::{ElementState, MouseButton, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

use super::layout::{Layout, Shape};
use super::placement::Spot;
use super::state::{Command, Knowledge};
use super::stepping::Step;
use super::{News, panel};
use crate::bot::Request;
use crate::desktop::DesktopKind;
use crate::error::{ErrorKind, Result};
use crate::frame::{Monitor, Pixel, Rect};
use crate::input::StopSwitch;
use crate::ui::canvas::Canvas;

pub(super) struct AssistWindow {
    session: DesktopKind,
    /// Dropped to ask the other thread to end.
    asks: Option<Sender<Request>>,
    stop: StopSwitch,
    knowledge: Knowledge,
    monitors: Vec<Monitor>,
    /// It opens after the first look, so that it cannot hide the game from that.
    canvas: Option<Canvas>,
    layout: Layout,
    /// Where it was last put, and the grid that it was put beside. The user may move it from there.
    placed: Option<(Spot, Rect)>,
    pressed_button: Option<usize>,
    pressed_key: Option<Key>,
    outcome: Result<()>,
}

impl AssistWindow {
    pub(super) fn new(session: DesktopKind, asks: Sender<Request>, stop: StopSwitch) -> Self {
        Self {
            session,
            asks: Some(asks),
            stop,
            knowledge: Knowledge::default(),
            monitors: Vec::new(),
            canvas: None,
            layout: Layout::new(Shape { map: None }, 1.0),
            placed: None,
            pressed_button: None,
            pressed_key: None,
            outcome: Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.quit();
        self.outcome
    }

    /// The loop runs on until the other thread has ended, since that may need it to type a key.
    fn quit(&mut self) {
        self.asks = None;
        self.stop.throw();
    }

    fn run(&mut self, command: Command) {
        match (command, &self.asks) {
            _ if !self.knowledge.is_enabled(command) => {}
            (Command::Ask(request), Some(asks)) => {
                self.stop.reset();
                self.knowledge.is_playing = asks.send(request).is_ok();
                self.knowledge.failure = None;
            }
            (Command::Ask(_) | Command::Stop, _) => self.stop.throw(),
            _ => self.knowledge.browse(command),
        }
    }

    /// Keys that only move in the review act as they go down, so that holding one runs through it.
    fn on_key_down(&mut self, key: &Key) {
        let step = match key {
            Key::Named(NamedKey::ArrowLeft) => Step::Back,
            Key::Named(NamedKey::ArrowRight) => Step::Next,
            Key::Named(NamedKey::Home) => Step::First,
            Key::Named(NamedKey::End) => Step::End,
            _ => return,
        };
        self.run(Command::Go(step));
    }

    fn on_key(&mut self, key: &Key) {
        let text = key.to_text().unwrap_or_default().to_uppercase();
        match (key, self.knowledge.buttons().into_iter().find(|(.., key)| *key == text)) {
            (_, Some((command, ..))) => self.run(command),
            (Key::Named(NamedKey::F2), _) => self.run(Command::Ask(Request::NewGame)),
            (Key::Named(NamedKey::Space), _) => self.run(Command::Ask(Request::Step)),
            (Key::Named(NamedKey::Escape), _) if self.knowledge.is_playing => {
                self.run(Command::Stop);
            }
            (Key::Named(NamedKey::Escape), _) => self.run(Command::LeaveReview),
            _ if text == "R" => self.run(Command::OpenReview),
            _ if text == "Q" => self.quit(),
            _ => {}
        }
    }

    /// Returns whether that changes the picture.
    fn point(&mut self, pixel: Option<Pixel>) -> bool {
        let known = &mut self.knowledge;
        let before = (known.pointed_cell, known.pointed_button);
        known.pointed_cell = pixel.and_then(|pixel| self.layout.cell_at(pixel));
        known.pointed_button = pixel
            .and_then(|pixel| self.layout.buttons.iter().position(|area| area.contains(pixel)));
        before != (known.pointed_cell, known.pointed_button)
    }

    /// Buttons and keys act as they come up. A key that is still down would go on to the game.
    fn on_event(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.paint(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.quit(),
            WindowEvent::CursorMoved { position, .. } => {
                if !self.point(Some(Pixel { x: position.x as i32, y: position.y as i32 })) {
                    return Ok(());
                }
            }
            WindowEvent::CursorLeft { .. } => drop(self.point(None)),
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                let pointed = self.knowledge.pointed_button;
                if state == ElementState::Pressed {
                    self.pressed_button = pointed;
                } else if let Some(nth) =
                    self.pressed_button.take().filter(|&nth| Some(nth) == pointed)
                {
                    self.run(self.knowledge.buttons()[nth].0);
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if event.state.is_pressed() {
                    self.on_key_down(&event.logical_key);
                    self.pressed_key = Some(event.logical_key);
                } else if self.pressed_key.take().as_ref() == Some(&event.logical_key) {
                    self.on_key(&event.logical_key);
                }
            }
            WindowEvent::Resized(_) | WindowEvent::Moved(_) => {}
            _ => return Ok(()),
        }
        self.redraw();
        Ok(())
    }

    fn on_news(&mut self, event_loop: &ActiveEventLoop, news: News) -> Result<()> {
        let known = &mut self.knowledge;
        match news {
            News::Desktop { system, monitors, ways_to_stop } => {
                (known.system, known.ways_to_stop, self.monitors) =
                    (system, ways_to_stop, monitors);
            }
            News::Seen(update) => {
                known.take_in(update);
                self.place(event_loop)?;
            }
            News::Done(outcome) => {
                known.is_playing = false;
                known.failure = outcome.err().filter(|error| error.kind() != ErrorKind::Stopped);
            }
            News::Over => event_loop.exit(),
        }
        self.redraw();
        Ok(())
    }

    fn redraw(&self) {
        if let Some(canvas) = &self.canvas {
            canvas.window().request_redraw();
        }
    }

    fn paint(&mut self) -> Result<()> {
        self.knowledge.is_over_game = self.is_over_game();
        let shape = self.shape();
        let Some(canvas) = self.canvas.as_mut().filter(|_| self.asks.is_some()) else {
            return Ok(());
        };
        let (size, scale) = (canvas.window().inner_size(), canvas.window().scale_factor());
        self.layout = Layout::within(shape, scale, [size.width as i32, size.height as i32]);
        canvas.show(&panel::draw(&self.layout, &self.knowledge), panel::GROUND)?;
        canvas.window().set_title(&format!("{} - minesight", self.knowledge.headline()));
        Ok(())
    }

    fn quit_on_failure(&mut self, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            self.quit();
        }
    }
}

impl ApplicationHandler<News> for AssistWindow {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, news: News) {
        let outcome = self.on_news(event_loop, news);
        self.quit_on_failure(outcome);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.on_event(event);
        self.quit_on_failure(outcome);
    }
}
