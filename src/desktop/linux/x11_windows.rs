//! Windows on X11, with or without a window manager.

use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{
    self, Atom, AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, EventMask,
    GetPropertyReply, InputFocus, MapState, StackMode,
};
use x11rb::{CURRENT_TIME, NONE};

use super::x11::{Display, connect, lost};
use crate::desktop::{Window, WindowId, Windows};
use crate::error::Result;
use crate::frame::{Pixel, Rect};

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_STATE,
        WM_PROTOCOLS,
        WM_DELETE_WINDOW,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_NAME,
        _NET_WM_PID,
    }
}

/// How deep window managers nest a program's window in their frames.
const FRAME_DEPTH: u8 = 3;
/// Tells the window manager that the user asked, so that it does not just flash the window.
const ON_USERS_BEHALF: u32 = 2;

type Reply<T> = std::result::Result<T, ReplyError>;

/// A window may vanish at any moment, which is no failure of the connection.
fn unless_gone<T>(reply: Reply<T>) -> Result<Option<T>> {
    match reply {
        Err(ReplyError::X11Error(_)) => Ok(None),
        other => other.map(Some).map_err(lost),
    }
}

pub(super) struct X11Windows {
    display: Display,
    atoms: Atoms,
    /// The last frame that was looked into, and the program's window in it.
    last_frame: Option<(xproto::Window, xproto::Window)>,
}

impl X11Windows {
    pub(super) fn open() -> Result<Self> {
        let display = connect()?;
        let atoms = Atoms::new(&display.connection).map_err(lost)?.reply().map_err(lost)?;
        Ok(Self { display, atoms, last_frame: None })
    }

    fn property(&self, window: xproto::Window, name: impl Into<Atom>) -> Reply<GetPropertyReply> {
        self.display.connection.get_property(false, window, name, AtomEnum::ANY, 0, 4096)?.reply()
    }

    fn numbers(&self, window: xproto::Window, name: impl Into<Atom>) -> Reply<Vec<u32>> {
        Ok(self.property(window, name)?.value32().into_iter().flatten().collect())
    }

    fn children(&self, window: xproto::Window) -> Reply<Vec<xproto::Window>> {
        Ok(self.display.connection.query_tree(window)?.reply()?.children)
    }

    fn has_manager(&self) -> Reply<bool> {
        Ok(!self.numbers(self.display.root(), self.atoms._NET_SUPPORTING_WM_CHECK)?.is_empty())
    }

    /// The program's window in `frame`, which is the one that has `WM_STATE`.
    fn client_in(&self, frame: xproto::Window, depth: u8) -> Reply<Option<xproto::Window>> {
        if self.property(frame, self.atoms.WM_STATE)?.type_ != NONE {
            return Ok(Some(frame));
        }
        let children = if depth > 0 { self.children(frame)? } else { Vec::new() };
        children
            .into_iter()
            .rev()
            .find_map(|child| self.client_in(child, depth - 1).transpose())
            .transpose()
    }

    fn client_of(&mut self, frame: xproto::Window) -> Reply<xproto::Window> {
        if let Some((_, client)) = self.last_frame.filter(|&(known, _)| known == frame) {
            return Ok(client);
        }
        let client = self.client_in(frame, FRAME_DEPTH)?.unwrap_or(frame);
        self.last_frame = Some((frame, client));
        Ok(client)
    }

    fn area(&self, window: xproto::Window) -> Reply<Rect> {
        let size = self.display.connection.get_geometry(window)?;
        let corner = self
            .display
            .connection
            .translate_coordinates(window, self.display.root(), 0, 0)?
            .reply()?;
        let size = size.reply()?;
        Ok(Rect::new(
            corner.dst_x.into(),
            corner.dst_y.into(),
            size.width.into(),
            size.height.into(),
        ))
    }

    fn describe(&self, window: xproto::Window) -> Reply<Window> {
        let classes = self.property(window, AtomEnum::WM_CLASS)?.value;
        let state = self.display.connection.get_window_attributes(window)?.reply()?.map_state;
        Ok(Window {
            id: WindowId(window.into()),
            client: self.area(window)?,
            classes: String::from_utf8_lossy(&classes)
                .split_terminator('\0')
                .map(str::to_owned)
                .collect(),
            process: self.numbers(window, self.atoms._NET_WM_PID)?.first().copied(),
            owner: self
                .numbers(window, AtomEnum::WM_TRANSIENT_FOR)?
                .first()
                .map(|&id| WindowId(id.into())),
            visible: state == MapState::VIEWABLE,
        })
    }

    fn send(
        &self,
        to: xproto::Window,
        mask: EventMask,
        about: xproto::Window,
        kind: Atom,
        word: u32,
    ) -> Reply<()> {
        let event = ClientMessageEvent::new(32, about, kind, [word, CURRENT_TIME, 0, 0, 0]);
        self.display.connection.send_event(false, to, mask, event)?.check()
    }

    fn try_top_at(&mut self, pixel: Pixel) -> Reply<Option<(WindowId, Rect)>> {
        let root = self.display.root();
        let request = self.display.connection.translate_coordinates(
            root,
            root,
            pixel.x as i16,
            pixel.y as i16,
        )?;
        // Mostly it is the same window again, so that one's place is asked for in the same trip.
        let last = self.last_frame.map(|(frame, client)| (frame, client, self.area(client)));
        let frame = request.reply()?.child;
        if let Some((_, client, area)) = last.filter(|last| last.0 == frame) {
            return Ok(Some((WindowId(client.into()), area?)));
        }
        if frame == NONE {
            return Ok(None);
        }
        let client = self.client_of(frame)?;
        Ok(Some((WindowId(client.into()), self.area(client)?)))
    }

    fn try_focused(&mut self) -> Reply<Option<WindowId>> {
        let mut window = self.display.connection.get_input_focus()?.reply()?.focus;
        // Toolkits give the focus to a child, and "none" and "follows the pointer" are no windows.
        loop {
            let parent = self.display.connection.query_tree(window)?.reply()?.parent;
            if parent == self.display.root() {
                return Ok(Some(WindowId(self.client_of(window)?.into())));
            }
            window = parent;
        }
    }

    fn try_activate(&self, window: xproto::Window) -> Reply<()> {
        if self.has_manager()? {
            let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            return self.send(
                self.display.root(),
                to_manager,
                window,
                self.atoms._NET_ACTIVE_WINDOW,
                ON_USERS_BEHALF,
            );
        }
        let connection = &self.display.connection;
        connection
            .configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?
            .check()?;
        connection.set_input_focus(InputFocus::PARENT, window, CURRENT_TIME)?.check()?;
        Ok(connection.flush()?)
    }
}

impl Windows for X11Windows {
    /// Tk names no process on its windows, so the server is asked whose they are.
    fn are_of_one_program(&self, one: &Window, other: &Window) -> bool {
        let process = |window: &Window| {
            let wanted =
                ClientIdSpec { client: window.id.0 as u32, mask: ClientIdMask::LOCAL_CLIENT_PID };
            let reply =
                self.display.connection.res_query_client_ids(&[wanted]).ok()?.reply().ok()?;
            reply.ids.first()?.value.first().copied()
        };
        // The server has forgotten a window that is closed, but that may have named its process.
        let [one, other] = [one, other].map(|window| process(window).or(window.process));
        one.is_some() && one == other
    }

    fn list(&mut self) -> Result<Vec<Window>> {
        let root = self.display.root();
        let managed = self.has_manager().map_err(lost)?;
        let stack = if managed {
            self.numbers(root, self.atoms._NET_CLIENT_LIST_STACKING)
        } else {
            self.children(root)
        };
        let mut windows = Vec::new();
        for id in stack.map_err(lost)?.into_iter().rev() {
            // Without a manager nothing is minimised, and hidden windows are toolkits' helpers.
            windows
                .extend(unless_gone(self.describe(id))?.filter(|window| managed || window.visible));
        }
        Ok(windows)
    }

    fn top_at(&mut self, pixel: Pixel) -> Result<Option<(WindowId, Rect)>> {
        let top = unless_gone(self.try_top_at(pixel))?;
        if top.is_none() {
            self.last_frame = None;
        }
        Ok(top.flatten())
    }

    fn title(&mut self, id: WindowId) -> Result<String> {
        for name in [self.atoms._NET_WM_NAME, AtomEnum::WM_NAME.into()] {
            let title = unless_gone(self.property(id.0 as u32, name))?;
            if let Some(title) = title.filter(|title| !title.value.is_empty()) {
                return Ok(String::from_utf8_lossy(&title.value).into_owned());
            }
        }
        Ok(String::new())
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        Ok(unless_gone(self.try_focused())?.flatten())
    }

    fn activate(&mut self, id: WindowId) -> Result<()> {
        unless_gone(self.try_activate(id.0 as u32)).map(drop)
    }

    fn close(&mut self, id: WindowId) -> Result<()> {
        let (window, atoms) = (id.0 as u32, &self.atoms);
        unless_gone(self.send(
            window,
            EventMask::NO_EVENT,
            window,
            atoms.WM_PROTOCOLS,
            atoms.WM_DELETE_WINDOW,
        ))
        .map(drop)
    }
}
