//! A headless GNOME with its real portal, on buses of its own.

use std::collections::HashMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use zbus::blocking::{Connection, Proxy};
use zbus::zvariant::Value;

use super::dialog::Dialog;
use crate::desktop::{Desktop, Running, Said, eventually};
use crate::portal::start_bus;

/// The shell hangs at some starts, and is started again after this long.
const START_PATIENCE: Duration = Duration::from_secs(30);
const SETTINGS: &str = "\
[org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n\
[org/gnome/desktop/interface]\nenable-animations=false\nenable-hot-corners=false\n\
[org/gnome/desktop/session]\nidle-delay=uint32 0\n\
[org/gnome/mutter]\nexperimental-features=['scale-monitor-framebuffer']\ncenter-new-windows=true\n";

pub(super) struct Gnome {
    pub address: String,
    pub bus: Connection,
    /// Each monitor's width and height in pixels.
    modes: Vec<(u32, u32)>,
    _shell: Running,
    pub desktop: Desktop,
}

pub(super) fn connect(address: &str) -> Connection {
    zbus::blocking::connection::Builder::address(address).unwrap().build().unwrap()
}

/// Returns the shell once it has started, and its log.
fn start_shell(desktop: &Desktop, modes: &[(u32, u32)]) -> Option<(Running, String)> {
    let mut command = desktop.line("gnome-shell --wayland --headless --wayland-display wayland-0");
    command.args(modes.iter().map(|(width, height)| format!("--virtual-monitor={width}x{height}")));
    let log = File::create(desktop.file("shell.log")).unwrap();
    command.env_remove("WAYLAND_DISPLAY").stdout(log.try_clone().unwrap()).stderr(log);
    let (shell, start) = (Running::start(&mut command), Instant::now());
    let log = eventually("GNOME Shell", || {
        let log = fs::read_to_string(desktop.file("shell.log")).unwrap();
        let is_up = log.contains("GNOME Shell started");
        (is_up || start.elapsed() > START_PATIENCE).then(|| is_up.then_some(log))
    });
    if log.is_none() {
        shell.signal(rustix::process::Signal::KILL);
    }
    Some((shell, log?))
}

impl Gnome {
    /// The monitors stand in a row, each with its width, height and scale.
    pub(super) fn with_monitors(monitors: &[(u32, u32, f64)]) -> Self {
        let mut desktop = Desktop::none();
        let runtime = desktop.file("run");
        fs::create_dir(&runtime).unwrap();
        fs::set_permissions(&runtime, Permissions::from_mode(0o700)).unwrap();
        desktop.write(".config/glib-2.0/settings/keyfile", SETTINGS);
        let address = format!("unix:path={}", runtime.join("bus").display());
        desktop.variables.extend([
            ("XDG_RUNTIME_DIR", runtime.display().to_string()),
            ("XDG_SESSION_TYPE", "wayland".into()),
            ("XDG_CURRENT_DESKTOP", "GNOME".into()),
            ("WAYLAND_DISPLAY", "wayland-0".into()),
            ("LIBGL_ALWAYS_SOFTWARE", "1".into()),
            ("DBUS_SESSION_BUS_ADDRESS", address.clone()),
        ]);
        start_bus(&mut desktop, "DBUS_SYSTEM_BUS_ADDRESS");
        let session_bus = format!("dbus-daemon --nofork --session --address={address}");
        for (server, socket) in [(&*session_bus, "bus"), ("pipewire", "pipewire-0")] {
            desktop.start(server);
            eventually(server, || runtime.join(socket).exists().then_some(()));
        }
        desktop.start("wireplumber");
        let modes: Vec<_> = monitors.iter().map(|&(width, height, _)| (width, height)).collect();
        let (shell, log) =
            (0..3).find_map(|_| start_shell(&desktop, &modes)).unwrap_or_else(|| {
                panic!("no shell: {}", fs::read_to_string(desktop.file("shell.log")).unwrap())
            });

        let (_, display) = log.split_once("Using public X11 display ").unwrap();
        desktop.display = display.split(',').next().map(str::to_owned);
        let mut files = fs::read_dir(&runtime).unwrap().map(|file| file.unwrap().path());
        let authority = files.find(|path| path.to_string_lossy().contains("Xwaylandauth")).unwrap();
        desktop.variables.push(("XAUTHORITY", authority.display().to_string()));

        let gnome = Self { bus: connect(&address), address, modes, _shell: shell, desktop };
        gnome.set_scales(&monitors.iter().map(|monitor| monitor.2).collect::<Vec<_>>());
        let shell = gnome.proxy("org.gnome.Shell");
        shell.set_property("OverviewActive", false).unwrap();
        gnome
    }

    pub(super) fn new() -> Self {
        Self::with_monitors(&[(1280, 800, 1.0)])
    }

    /// The object that has the same `name` as its service and its interface.
    pub(super) fn proxy(&self, name: &'static str) -> Proxy<'static> {
        Proxy::new(&self.bus, name, format!("/{}", name.replace('.', "/")), name).unwrap()
    }

    pub(super) fn set_scales(&self, scales: &[f64]) {
        const TEMPORARY: u32 = 1;
        let (displays, none) =
            (self.proxy("org.gnome.Mutter.DisplayConfig"), HashMap::<&str, Value>::new);
        let state = displays.call_method("GetCurrentState", &()).unwrap().body();
        let state: zbus::zvariant::Structure = state.deserialize().unwrap();
        let (serial, mut right) = (u32::try_from(&state.fields()[0]).unwrap(), 0);
        let row =
            self.modes.iter().zip(scales).enumerate().map(|(nth, (&(width, height), &scale))| {
                let x = right;
                right += (f64::from(width) / scale) as i32;
                let output = (format!("Meta-{nth}"), format!("{width}x{height}@60.000"), none());
                (x, 0, scale, 0_u32, nth == 0, vec![output])
            });
        let request = (serial, TEMPORARY, row.collect::<Vec<_>>(), none());
        displays.call_method("ApplyMonitorsConfig", &request).unwrap();
    }

    /// Starts minesight, and shares all that it asks for.
    pub(super) fn start_bot(&self, arguments: &str) -> Running {
        let bot = self.desktop.start_bot(arguments);
        Dialog::wait_for(self).share(0..self.modes.len());
        bot
    }

    pub(super) fn minesight(&self, arguments: &str) -> Said {
        self.start_bot(arguments).said()
    }

    /// Answers the dialog of `read`, which the restore token then makes the last.
    pub(super) fn let_read_see(&self) {
        self.minesight("read").says("will ask whether to share the screen:");
    }

    /// Starts a game, and returns what `read` makes of it.
    pub(super) fn start_game(&mut self, line: &str) -> serde_json::Value {
        self.let_read_see();
        self.desktop.start_game(line)
    }
}
