//! A window that shows a frame.

use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::dpi::PhysicalSize;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowAttributes};

use crate::desktop::DesktopKind;
use crate::error::{Error, Result, without_panic};
use crate::frame::{Colour, Frame};

pub(super) struct Canvas(Surface<Rc<Window>, Rc<Window>>);

pub(super) fn refused(cause: impl std::fmt::Display) -> Error {
    Error::desktop(format!("a window cannot be shown: {cause}"))
        .with_help("on Linux it needs X11 or Xwayland, with libxkbcommon-x11, libxcursor and libxi")
}

/// `T` is what other threads send to it.
pub(super) fn event_loop<T>() -> Result<EventLoop<T>> {
    DesktopKind::check_windows()?;
    // winit panics where a library that it loads at run time is missing.
    without_panic(|| EventLoop::with_user_event().build()).map_err(refused)?.map_err(refused)
}

/// How much the desktop wants windows enlarged, before there is one to ask.
pub(super) fn desktop_scale(event_loop: &ActiveEventLoop) -> f64 {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    monitor.map_or(1.0, |monitor| monitor.scale_factor())
}

impl Canvas {
    pub(super) fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let window = Rc::new(event_loop.create_window(attributes).map_err(refused)?);
        let context = Context::new(Rc::clone(&window)).map_err(refused)?;
        Surface::new(&context, window).map(Self).map_err(refused)
    }

    pub(super) fn window(&self) -> &Window {
        self.0.window()
    }

    /// `ground` fills the rest, since a tiling window manager gives a window any size it likes.
    pub(super) fn show(&mut self, picture: &Frame, ground: Colour) -> Result<()> {
        let PhysicalSize { width, height } = self.window().inner_size();
        let (Some(columns), Some(rows)) = (NonZeroU32::new(width), NonZeroU32::new(height)) else {
            return Ok(());
        };
        self.0.resize(columns, rows).map_err(refused)?;
        let mut buffer = self.0.buffer_mut().map_err(refused)?;
        if (width, height) != (picture.width(), picture.height()) {
            buffer.fill(ground.0);
        }
        let sources = picture.pixels().chunks(picture.width() as usize);
        for (target, source) in buffer.chunks_mut(width as usize).zip(sources) {
            target.iter_mut().zip(source).for_each(|(pixel, colour)| *pixel = colour.0);
        }
        buffer.present().map_err(refused)
    }
}
