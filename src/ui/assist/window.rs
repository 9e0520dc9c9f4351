//! The events of the assistant's window.

use std::sync::mpsc::Sender;

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalPosition, PhysicalPosition, PhysicalSize, Position};
use winit::event::{ElementState, MouseButton, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

use super::layout::{Layout, Shape};
use super::placement::{Scene, Spot};
use super::state::{BUTTONS, Knowledge};
use super::{News, panel};
use crate::bot::{Request, Sight};
use crate::desktop::{Session, named_window};
use crate::error::{ErrorKind, Result};
use crate::frame::{Monitor, Pixel, Rect};
use crate::input::StopSwitch;
use crate::ui::canvas::{Canvas, desktop_scale};

pub(super) struct AssistWindow {
    session: Session,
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
    pub(super) fn new(session: Session, asks: Sender<Request>, stop: StopSwitch) -> Self {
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

    fn is_over(&self, grid: Rect) -> bool {
        let Some(window) = self.canvas.as_ref().map(Canvas::window) else { return false };
        let (corner, size) = (window.outer_position().unwrap_or_default(), window.outer_size());
        let area = [corner.x, corner.y, size.width as i32, size.height as i32]
            .map(|pixels| (f64::from(pixels) / self.density(window.scale_factor())) as i32);
        Rect::from(area).intersection(grid).is_some()
    }

    /// Opens the window, and moves it if the game has moved or lies under it.
    fn place(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let window = self.canvas.as_ref().map(Canvas::window);
        let scale =
            window.map_or_else(|| desktop_scale(event_loop), winit::window::Window::scale_factor);
        let wanted = self.scene(scale).map(|scene| (scene.spot(), scene.grid)).or(self.placed);
        let is_due = wanted != self.placed || wanted.is_some_and(|(_, grid)| self.is_over(grid));
        self.placed = wanted;
        self.layout =
            Layout::new(wanted.map_or(Shape { map: None }, |(spot, _)| spot.shape), scale);
        let size =
            PhysicalSize::new(self.layout.whole.width as u32, self.layout.whole.height as u32);
        let Pixel { x, y } = wanted.map(|(spot, _)| spot.area.corner()).unwrap_or_default();
        let corner: Position = if self.session.has_logical_places() {
            LogicalPosition::new(x, y).into()
        } else {
            PhysicalPosition::new(x, y).into()
        };
        if let Some(window) = window {
            if window.inner_size() != size {
                // The new size arrives as an event.
                let _ = window.request_inner_size(size);
            }
            if is_due {
                window.set_outer_position(corner);
            }
            return Ok(());
        }
        let mut attributes =
            named_window("minesight-assist").with_inner_size(size).with_resizable(false);
        attributes.position = wanted.map(|_| corner);
        let canvas = self.canvas.insert(Canvas::open(event_loop, attributes)?);
        // Some window managers choose the first place themselves.
        if wanted.is_some() {
            canvas.window().set_outer_position(corner);
        }
        Ok(())
    }

    fn ask(&mut self, request: Option<Request>) {
        match (request, &self.asks) {
            _ if !self.knowledge.is_enabled(request) => {}
            (Some(request), Some(asks)) => {
                self.stop.reset();
                self.knowledge.is_playing = asks.send(request).is_ok();
                self.knowledge.failure = None;
            }
            _ => self.stop.throw(),
        }
    }

    fn on_key(&mut self, key: &Key) {
        let text = key.to_text().unwrap_or_default().to_uppercase();
        match (key, BUTTONS.iter().find(|(.., key)| *key == text)) {
            (_, Some(&(request, ..))) => self.ask(request),
            (Key::Named(NamedKey::F2), _) => self.ask(Some(Request::NewGame)),
            (Key::Named(NamedKey::Space), _) => self.ask(Some(Request::Step)),
            (Key::Named(NamedKey::Escape), _) => self.ask(None),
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
    fn on_event(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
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
                    self.ask(BUTTONS[nth].0);
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if event.state.is_pressed() {
                    self.pressed_key = Some(event.logical_key);
                } else if self.pressed_key.take().as_ref() == Some(&event.logical_key) {
                    self.on_key(&event.logical_key);
                }
            }
            WindowEvent::Resized(_)
                if self.canvas.as_ref().is_some_and(|canvas| {
                    canvas.window().scale_factor().total_cmp(&self.layout.scale).is_ne()
                }) =>
            {
                self.place(event_loop)?;
            }
            WindowEvent::Resized(_) => {}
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
            News::Seen(sight) => {
                // A failure is shown until the user plays on.
                if let (Sight::Board(now), Some(before)) = (&sight, known.advice())
                    && now.board.cells() != before.board.cells()
                {
                    known.failure = None;
                }
                known.sight = Some(sight);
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
        let Some(canvas) = self.canvas.as_mut().filter(|_| self.asks.is_some()) else {
            return Ok(());
        };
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

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.on_event(event_loop, event);
        self.quit_on_failure(outcome);
    }
}
