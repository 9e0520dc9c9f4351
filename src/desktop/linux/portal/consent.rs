//! Asking the user to share the screen, and the mouse with it, and naming each way that can fail.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use ashpd::desktop::remote_desktop::{
    DeviceType, RemoteDesktop, SelectDevicesOptions, StartOptions,
};
use ashpd::desktop::screencast::{
    CursorMode, IsScreencastSession, OpenPipeWireRemoteOptions, Screencast, SelectSourcesOptions,
    SourceType, StartCastOptions, Stream,
};
use ashpd::desktop::{CreateSessionOptions, PersistMode, ResponseError, Session};
use ashpd::enumflags2::BitFlags;
use ashpd::zbus::Connection;
use async_io::Timer;
use futures_lite::StreamExt;
use futures_lite::future::{block_on, or};

use super::restore_token::TokenFile;
use super::{Grant, RemoteInput, Share, SharedMonitor, answer_to, lost};
use crate::error::{Error, Result};
use crate::input::StopSwitch;

/// Between two checks for Ctrl-C while the dialog is open.
const STOP_CHECK: Duration = Duration::from_millis(20);
/// The first versions of the two portals that can remember the user's consent.
const REMEMBERING_REMOTE_DESKTOP: u32 = 2;
const REMEMBERING_SCREENCAST: u32 = 4;

const ASKS_FOR_SCREEN: &str = "the desktop will ask whether to share the screen: select the monitor \
    with the game. No picture leaves this computer";
const ASKS_FOR_INPUT: &str = "the desktop will ask whether to share the screen and the mouse: select \
    the monitor with the game, and turn on \"Allow remote interaction\" if that is offered. \
    No picture leaves this computer";

/// Why there is no share.
pub(crate) enum Failure {
    /// The user has said no, so they must not be asked in another way.
    Refused(Error),
    Unavailable(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Unavailable(error)
    }
}

impl Failure {
    fn into_error(self) -> Error {
        let (Self::Refused(error) | Self::Unavailable(error)) = self;
        error
    }
}

fn missing(portal: &str, cause: &ashpd::Error) -> Error {
    tracing::debug!("the {portal} portal: {cause}");
    Error::desktop(format!("this Wayland desktop has no {portal} portal")).with_help(
        "install xdg-desktop-portal-gnome or xdg-desktop-portal-kde, or add --nested and \
         --launch \"COMMAND\", to play in a window",
    )
}

fn connect() -> ashpd::Result<Connection> {
    answer_to(async { Ok(Connection::session().await?) })
}

fn remote_desktop() -> Result<(Connection, RemoteDesktop)> {
    let find = || {
        let connection = connect()?;
        let portal = answer_to(RemoteDesktop::with_connection(connection.clone()))?;
        // ashpd makes a proxy even where nothing answers, so only a question tells.
        let has_pointer = answer_to(portal.available_device_types())?.contains(DeviceType::Pointer);
        has_pointer.then_some((connection, portal)).ok_or(ashpd::Error::ParseError("no pointer"))
    };
    find().map_err(|cause| missing("RemoteDesktop", &cause))
}

/// Fails where no portal can move the pointer. It opens no dialog.
pub(crate) fn check_remote_desktop() -> Result<()> {
    remote_desktop().map(drop)
}

/// The portal, and the ways in which it can tell of the pointer.
fn screencast(connection: &Connection) -> Result<(Screencast, BitFlags<CursorMode>)> {
    let find = || {
        let portal = answer_to(Screencast::with_connection(connection.clone()))?;
        answer_to(portal.available_source_types())?;
        // The first version of the portal has no such modes.
        let modes = answer_to(portal.available_cursor_modes()).unwrap_or_default();
        Ok((portal, modes))
    };
    find().map_err(|cause| missing("ScreenCast", &cause))
}

fn all_monitors(cursor: Option<CursorMode>) -> SelectSourcesOptions {
    SelectSourcesOptions::default()
        .set_sources(BitFlags::from(SourceType::Monitor))
        .set_multiple(true)
        .set_cursor_mode(cursor)
}

/// Says what is about to happen, and waits for the user to answer the `dialog`.
fn ask_user<T>(
    announcement: &str,
    explain: &dyn Fn(&str),
    stop: &StopSwitch,
    dialog: impl Future<Output = ashpd::Result<T>>,
) -> Result<T, Failure> {
    explain(announcement);
    let answered = async {
        dialog.await.map_err(|cause| match cause {
            ashpd::Error::Response(ResponseError::Cancelled) => Failure::Refused(
                Error::desktop("sharing was refused in the desktop's dialog")
                    .with_help("run the command again, and choose Share"),
            ),
            ashpd::Error::Response(ResponseError::Other) => Failure::Refused(
                Error::desktop("the desktop did not start the sharing")
                    .with_help("choose Share in its dialog, and check that PipeWire is running"),
            ),
            cause => lost(cause).into(),
        })
    };
    block_on(or(answered, async {
        loop {
            stop.check().map_err(Failure::Refused)?;
            Timer::after(STOP_CHECK).await;
        }
    }))
}

/// Watches for the end of a `session` that has started, and opens its pictures.
fn grant<T: IsScreencastSession + Send + Sync + 'static>(
    connection: Connection,
    portal: &Screencast,
    session: Arc<Session<T>>,
    streams: &[Stream],
) -> Result<Grant> {
    if streams.is_empty() {
        return Err(Error::desktop("the desktop has shared no monitor")
            .with_help("run the command again, and choose the monitor with the game"));
    }
    let pipewire = portal.open_pipe_wire_remote(&session, OpenPipeWireRemoteOptions::default());
    let pipewire = answer_to(pipewire).map_err(lost)?;
    let is_closed = Arc::new(AtomicBool::new(false));
    let share = Rc::new(Share { connection, is_closed: Arc::clone(&is_closed) });
    // The thread ends with the connection, if the signal never comes.
    std::thread::spawn(move || {
        block_on(async {
            if let Ok(signals) = session.receive_closed().await {
                is_closed.store(std::pin::pin!(signals).next().await.is_some(), SeqCst);
            }
        });
    });
    let describe = |stream: &Stream| SharedMonitor {
        node: stream.pipe_wire_node_id(),
        position: stream.position(),
        size: stream.size(),
    };
    Ok(Grant { share, monitors: streams.iter().map(describe).collect(), pipewire })
}

/// Asks for the screen alone. `explain` gets what the user should know before the dialog opens.
pub(crate) fn share_screen(explain: &dyn Fn(&str)) -> Result<Grant, Failure> {
    let connection = connect().map_err(|cause| missing("ScreenCast", &cause))?;
    let (portal, modes) = screencast(&connection)?;
    let tokens = TokenFile::named("screen", portal.version() >= REMEMBERING_SCREENCAST);
    let cursor = Some(CursorMode::Hidden).filter(|&mode| modes.contains(mode));
    let (session, announcement) = tokens
        .offer(ASKS_FOR_SCREEN, |token| {
            let session = answer_to(portal.create_session(CreateSessionOptions::default()))?;
            let options = all_monitors(cursor)
                .set_persist_mode(tokens.is_kept().then_some(PersistMode::ExplicitlyRevoked))
                .set_restore_token(token);
            answer_to(portal.select_sources(&session, options))?.response()?;
            ashpd::Result::Ok(Arc::new(session))
        })
        .map_err(lost)?;
    let shared = ask_user(&announcement, explain, &StopSwitch::default(), async {
        portal.start(&session, None, StartCastOptions::default()).await?.response()
    })?;
    let grant = grant(connection, &portal, session, shared.streams())?;
    tokens.keep(shared.restore_token());
    Ok(grant)
}

/// Asks for the screen, the pointer and the keyboard, in one dialog.
pub(crate) fn share_screen_and_input(
    explain: &dyn Fn(&str),
    stop: &StopSwitch,
) -> Result<(Grant, RemoteInput)> {
    let (connection, portal) = remote_desktop()?;
    let (screens, modes) = screencast(&connection)?;
    if !modes.contains(CursorMode::Metadata) {
        return Err(Error::desktop(
            "this desktop's portal does not report the pointer, so the mouse could not stop the bot",
        )
        .with_help("add --nested and --launch \"COMMAND\", to play in a window"));
    }
    let tokens = TokenFile::named("input", portal.version() >= REMEMBERING_REMOTE_DESKTOP);
    let (session, announcement) = tokens
        .offer(ASKS_FOR_INPUT, |token| {
            let session = answer_to(portal.create_session(CreateSessionOptions::default()))?;
            let options = SelectDevicesOptions::default()
                .set_devices(DeviceType::Pointer | DeviceType::Keyboard)
                .set_persist_mode(tokens.is_kept().then_some(PersistMode::ExplicitlyRevoked))
                .set_restore_token(token);
            answer_to(portal.select_devices(&session, options))?.response()?;
            let sources = all_monitors(Some(CursorMode::Metadata));
            answer_to(screens.select_sources(&session, sources))?.response()?;
            ashpd::Result::Ok(Arc::new(session))
        })
        .map_err(lost)?;
    let shared = ask_user(&announcement, explain, stop, async {
        portal.start(&session, None, StartOptions::default()).await?.response()
    })
    .map_err(Failure::into_error)?;
    // The token of such a share is not kept, or the user would never be asked again.
    if !shared.devices().contains(DeviceType::Pointer) {
        return Err(Error::desktop("the screen was shared, but not the mouse").with_help(
            "run the command again, and turn on \"Allow remote interaction\" in the dialog",
        ));
    }
    let grant = grant(connection, &screens, Arc::clone(&session), shared.streams())?;
    tokens.keep(shared.restore_token());
    let has_keyboard = shared.devices().contains(DeviceType::Keyboard);
    let input = RemoteInput { share: Rc::clone(&grant.share), portal, session, has_keyboard };
    Ok((grant, input))
}
