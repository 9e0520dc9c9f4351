//! The thread that takes the shared monitors' pictures from PipeWire, and keeps the latest.

use std::collections::VecDeque;
use std::os::fd::OwnedFd;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use pipewire::buffer::Buffer;
use pipewire::channel::{Receiver, Sender};
use pipewire::context::ContextRc;
use pipewire::keys::{MEDIA_CATEGORY, MEDIA_ROLE, MEDIA_TYPE};
use pipewire::main_loop::MainLoopRc;
use pipewire::properties::properties;
use pipewire::spa::buffer::ChunkFlags;
use pipewire::spa::buffer::meta::MetaCursor;
use pipewire::spa::param::ParamType;
use pipewire::spa::pod::Pod;
use pipewire::spa::utils::Direction;
use pipewire::stream::{Stream, StreamBox, StreamFlags, StreamListener, StreamState};

use super::formats::{buffer_requests, layout_of, readable_formats};
use crate::capture::wayland_pixels::Layout;
use crate::frame::{Pixel, Rect};

/// Reports of the pointer that nobody takes are dropped beyond this many.
const MOST_REPORTS: usize = 256;

pub(super) struct Picture {
    pub layout: Layout,
    pub bytes: Vec<u8>,
}

/// What has come from the desktop so far.
#[derive(Default)]
pub(super) struct Received {
    /// The latest of each monitor.
    pub pictures: Vec<Option<Picture>>,
    /// How many pictures have come in all.
    pub count: u64,
    /// Where the pointer has been, on the monitor of that index. The latest is last.
    pub pointer: VecDeque<(usize, Pixel)>,
    /// Why no more will come.
    pub failure: Option<String>,
}

#[derive(Default)]
struct Inbox {
    received: Mutex<Received>,
    has_news: Condvar,
}

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, Received> {
        self.received.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut Received)) {
        change(&mut self.lock());
        self.has_news.notify_all();
    }

    fn fail(&self, cause: &str) {
        self.update(|received| {
            received.failure.get_or_insert_with(|| cause.to_owned());
        });
    }
}

/// Dropping it ends the thread.
pub(super) struct Streams {
    inbox: Arc<Inbox>,
    quit: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Streams {
    pub(super) fn start(pipewire: OwnedFd, nodes: Vec<u32>) -> Self {
        let (inbox, (quit, told_to_quit)) = (Arc::<Inbox>::default(), pipewire::channel::channel());
        inbox.lock().pictures.resize_with(nodes.len(), || None);
        let shared = Arc::clone(&inbox);
        let thread = std::thread::spawn(move || {
            if let Err(cause) = run(pipewire, &nodes, &shared, told_to_quit) {
                shared.fail(&cause.to_string());
            }
        });
        Self { inbox, quit, thread: Some(thread) }
    }

    /// What has been received, once it `is_ready` or `patience` has run out.
    pub(super) fn wait(
        &self,
        patience: Duration,
        is_ready: impl Fn(&Received) -> bool,
    ) -> MutexGuard<'_, Received> {
        let (received, has_news) = (self.inbox.lock(), &self.inbox.has_news);
        let waited = has_news.wait_timeout_while(received, patience, |now| !is_ready(now));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

impl Drop for Streams {
    fn drop(&mut self) {
        if let (Ok(()), Some(thread)) = (self.quit.send(()), self.thread.take()) {
            // A panic of the thread has been printed, and nothing is left to do about it.
            let _ = thread.join();
        }
    }
}

fn run(
    pipewire: OwnedFd,
    nodes: &[u32],
    inbox: &Arc<Inbox>,
    told_to_quit: Receiver<()>,
) -> Result<(), pipewire::Error> {
    pipewire::init();
    let main_loop = MainLoopRc::new(None)?;
    let core = ContextRc::new(&main_loop, None)?.connect_fd_rc(pipewire, None)?;
    let open = |_| {
        let kind = properties! {
            *MEDIA_TYPE => "Video", *MEDIA_CATEGORY => "Capture", *MEDIA_ROLE => "Screen",
        };
        StreamBox::new(&core, "minesight", kind)
    };
    let streams = nodes.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let mut listeners = Vec::new();
    for (monitor, (stream, &node)) in streams.iter().zip(nodes).enumerate() {
        let reader = Reader { inbox: Arc::clone(inbox), monitor, layout: None, spare: Vec::new() };
        listeners.push(reader.listen_to(stream)?);
        // A stream whose monitor has gone must not be handed to another source, such as a camera.
        let flags =
            StreamFlags::AUTOCONNECT | StreamFlags::MAP_BUFFERS | StreamFlags::DONT_RECONNECT;
        stream.connect(Direction::Input, Some(node), flags, &mut pods(&[readable_formats()]))?;
    }
    let to_end = main_loop.clone();
    let _quit = told_to_quit.attach(main_loop.loop_(), move |()| to_end.quit());
    main_loop.run();
    Ok(())
}

fn pods(serialised: &[Vec<u8>]) -> Vec<&Pod> {
    serialised.iter().filter_map(|bytes| Pod::from_bytes(bytes)).collect()
}

/// Takes the buffers of one monitor's stream.
struct Reader {
    inbox: Arc<Inbox>,
    monitor: usize,
    layout: Option<Layout>,
    /// The memory of the picture before the latest, for the next to be copied into.
    spare: Vec<u8>,
}

impl Reader {
    fn listen_to(self, stream: &Stream) -> Result<StreamListener<Self>, pipewire::Error> {
        stream
            .add_local_listener_with_user_data(self)
            .state_changed(|_, reader, _, state| match state {
                StreamState::Error(cause) => reader.inbox.fail(&cause),
                StreamState::Unconnected => reader.inbox.fail("the stream has ended"),
                state => tracing::debug!("the stream of monitor {}: {state:?}", reader.monitor),
            })
            .param_changed(|stream, reader, id, value| {
                if let Some(format) = value.filter(|_| id == ParamType::Format.as_raw()) {
                    reader.take_format(stream, format);
                }
            })
            .process(|stream, reader| reader.take_buffers(stream))
            .register()
    }

    fn take_format(&mut self, stream: &Stream, format: &Pod) {
        self.layout = layout_of(format);
        if self.layout.is_none() {
            self.inbox.fail("their pixel format is unknown");
        } else if let Err(cause) = stream.update_params(&mut pods(&buffer_requests())) {
            self.inbox.fail(&cause.to_string());
        }
    }

    fn take_buffers(&mut self, stream: &Stream) {
        let Some(layout) = self.layout else { return };
        let mut buffers: Vec<Buffer> = std::iter::from_fn(|| stream.dequeue_buffer()).collect();
        let cursors = buffers.iter().filter_map(|buffer| buffer.find_meta::<MetaCursor>());
        let places: Vec<Pixel> = cursors
            .filter(|cursor| cursor.is_valid())
            .map(|cursor| Pixel { x: cursor.position().x, y: cursor.position().y })
            // A pointer just beyond the edge is reported too, if its picture reaches in.
            .filter(|&place| Rect::new(0, 0, layout.width, layout.height).contains(place))
            .collect();
        let picture = buffers.iter_mut().rev().find_map(|buffer| self.copy(buffer, layout));
        drop(buffers);
        self.inbox.update(|received| {
            received.pointer.extend(places.into_iter().map(|place| (self.monitor, place)));
            received.pointer.drain(..received.pointer.len().saturating_sub(MOST_REPORTS));
            if let Some(picture) = picture {
                let old = received.pictures[self.monitor].replace(picture);
                self.spare = old.map(|old| old.bytes).unwrap_or_default();
                received.count += 1;
            }
        });
    }

    /// `None` for a buffer that holds only the pointer's place. It is empty, or marked as corrupted.
    fn copy(&mut self, buffer: &mut Buffer, unpadded: Layout) -> Option<Picture> {
        let data = buffer.datas_mut().first_mut()?;
        let chunk = data.chunk();
        if chunk.size() == 0 || chunk.flags().contains(ChunkFlags::CORRUPTED) {
            return None;
        }
        let layout = Layout { stride: chunk.stride().max(unpadded.stride), ..unpadded };
        let (offset, length) =
            (chunk.offset() as usize, layout.stride as usize * layout.height as usize);
        let pixels = data.data().and_then(|memory| memory.get(offset..)?.get(..length));
        let Some(pixels) = pixels.filter(|_| layout.is_readable()) else {
            self.inbox.fail("a picture is not in memory, or not whole");
            return None;
        };
        let mut bytes = std::mem::take(&mut self.spare);
        pixels.clone_into(&mut bytes);
        Some(Picture { layout, bytes })
    }
}
