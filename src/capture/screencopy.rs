//! Capture on wlroots, with one kept connection. A monitor is always copied whole, because a
//! region would be given in points, and rounded at a fractional scale.

use std::fs::File;
use std::os::fd::AsFd;

use memmap2::Mmap;
use rustix::fs::{MemfdFlags, memfd_create};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_output::{self, Transform, WlOutput};
use wayland_client::protocol::wl_shm::WlShm;
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum};
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1;
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::{self, ZxdgOutputV1};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_frame_v1::{
    self as copy, ZwlrScreencopyFrameV1,
};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1;

use super::wayland_pixels::Layout;
use super::{Screen, monitors_changed};
use crate::desktop::wayland::{Compositor, ignore_events, lost};
use crate::error::{Error, Result};
use crate::frame::{Colour, Frame, Monitor, PointerArea, Rect};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Placement {
    points: Rect,
    transform: Transform,
}

/// What the compositor has said of each output, and of the copy under way.
#[derive(Default)]
struct News {
    placements: Vec<Placement>,
    layout: Option<Result<Layout>>,
    is_upside_down: bool,
    outcome: Option<Result<()>>,
}

ignore_events!(News: WlShm, WlShmPool, WlBuffer, ZxdgOutputManagerV1, ZwlrScreencopyManagerV1);

impl Dispatch<WlOutput, usize> for News {
    fn event(
        news: &mut Self,
        _: &WlOutput,
        event: wl_output::Event,
        &output: &usize,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_output::Event::Geometry { transform: WEnum::Value(transform), .. } = event {
            news.placements[output].transform = transform;
        }
    }
}

impl Dispatch<ZxdgOutputV1, usize> for News {
    fn event(
        news: &mut Self,
        _: &ZxdgOutputV1,
        event: zxdg_output_v1::Event,
        &output: &usize,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let points = &mut news.placements[output].points;
        match event {
            zxdg_output_v1::Event::LogicalPosition { x, y } => (points.x, points.y) = (x, y),
            zxdg_output_v1::Event::LogicalSize { width, height } => {
                (points.width, points.height) = (width, height);
            }
            _ => {}
        }
    }
}

impl Dispatch<ZwlrScreencopyFrameV1, ()> for News {
    fn event(
        news: &mut Self,
        _: &ZwlrScreencopyFrameV1,
        event: copy::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            copy::Event::Buffer { format, width, height, stride } => {
                let [width, height, stride] = [width, height, stride].map(|size| size as i32);
                let layout =
                    format.into_result().map(|format| Layout { format, width, height, stride });
                news.layout =
                    Some(layout.ok().filter(|layout| layout.is_readable()).ok_or_else(|| {
                        Error::desktop(format!("a monitor has the unknown pixel format {format:?}"))
                            .with_help("set it to 8 bits a colour, or play with --nested")
                    }));
            }
            copy::Event::Flags { flags } => {
                news.is_upside_down = flags == WEnum::Value(copy::Flags::YInvert);
            }
            copy::Event::Ready { .. } => news.outcome = Some(Ok(())),
            copy::Event::Failed => {
                let refused = lost("it refused to copy a monitor");
                (news.layout, news.outcome) = (Some(Err(refused.clone())), Some(Err(refused)));
            }
            _ => {}
        }
    }
}

struct Output {
    handle: WlOutput,
    layout: Layout,
    buffer: WlBuffer,
    memory: Mmap,
}

pub(super) struct Screencopy {
    compositor: Compositor<News>,
    manager: ZwlrScreencopyManagerV1,
    outputs: Vec<Output>,
    /// As they were when the screen was opened.
    placements: Vec<Placement>,
    monitors: Vec<Monitor>,
}

impl Screencopy {
    pub(super) fn open() -> Result<Self> {
        let mut compositor = Compositor::connect(News::default())?;
        let (queue, places) = (compositor.handle(), compositor.bind::<ZxdgOutputManagerV1>(1..=2)?);
        let mut handles = Vec::new();
        for global in compositor.globals.contents().clone_list() {
            if global.interface == "wl_output" {
                let handle =
                    compositor.globals.registry().bind(global.name, 1, &queue, handles.len());
                places.get_xdg_output(&handle, &queue, handles.len());
                handles.push(handle);
            }
        }
        let unknown = Placement { points: Rect::default(), transform: Transform::Normal };
        compositor.state.placements = vec![unknown; handles.len()];
        compositor.synchronise()?;
        if handles.is_empty() {
            return Err(super::no_monitor());
        }
        let (manager, shm) = (compositor.bind(1..=1)?, compositor.bind(1..=1)?);
        let placements = compositor.state.placements.clone();
        let mut screen =
            Self { compositor, manager, placements, outputs: Vec::new(), monitors: Vec::new() };
        let mut shapes = Vec::new();
        for (handle, placement) in handles.into_iter().zip(screen.placements.clone()) {
            let output = screen.prepare(handle, &shm)?;
            let size = output.layout.upright_size(placement.transform);
            shapes.push((PointerArea(placement.points), size));
            screen.outputs.push(output);
        }
        screen.monitors = Monitor::arrange(&shapes);
        Ok(screen)
    }

    fn begin_copy(&mut self, output: &WlOutput) -> Result<(ZwlrScreencopyFrameV1, Layout)> {
        let copy = self.manager.capture_output(0, output, &self.compositor.handle(), ());
        Ok((copy, self.compositor.wait_for(|news| news.layout.take())??))
    }

    fn prepare(&mut self, handle: WlOutput, shm: &WlShm) -> Result<Output> {
        let (copy, layout) = self.begin_copy(&handle)?;
        copy.destroy();
        let (Layout { format, width, height, stride }, queue) = (layout, self.compositor.handle());
        let bytes = stride.checked_mul(height).ok_or_else(|| lost("a monitor is too large"))?;
        let file = File::from(memfd_create("minesight", MemfdFlags::CLOEXEC).map_err(lost)?);
        file.set_len(bytes as u64).map_err(lost)?;
        // SAFETY: only the compositor shares the file, and it writes only between a request of
        // `capture` and its answer, while nothing borrows the mapping.
        let memory = unsafe { Mmap::map(&file) }.map_err(lost)?;
        let pool = shm.create_pool(file.as_fd(), bytes, &queue, ());
        let buffer = pool.create_buffer(0, width, height, stride, format, &queue, ());
        pool.destroy();
        Ok(Output { handle, layout, buffer, memory })
    }
}

impl Screen for Screencopy {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        let mut frame = Frame::filled(area, Colour::BLACK);
        for index in 0..self.outputs.len() {
            let whole = self.monitors[index].pixels;
            let Some(part) = area.intersection(whole) else { continue };
            let (copy, layout) = self.begin_copy(&self.outputs[index].handle.clone())?;
            let output = &self.outputs[index];
            if layout != output.layout || self.compositor.state.placements != self.placements {
                return Err(monitors_changed());
            }
            copy.copy(&output.buffer);
            self.compositor.wait_for(|news| news.outcome.take())??;
            copy.destroy();
            let within = Rect { x: part.x - whole.x, y: part.y - whole.y, ..part };
            let (transform, news) = (self.placements[index].transform, &self.compositor.state);
            let pixels = layout.read(&output.memory, transform, news.is_upside_down, within);
            frame.paste_at(&pixels, part.corner());
        }
        Ok(frame)
    }

    fn waits_for_display(&self) -> bool {
        true
    }

    /// A pointer that the compositor draws in software shows, though it is not asked for.
    fn shows_pointer(&self) -> bool {
        true
    }

    fn method(&self) -> &'static str {
        "wlr-screencopy"
    }
}
