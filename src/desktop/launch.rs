//! Programs that minesight starts, and ends again.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::{Window, Windows};
use crate::error::{Error, Result};

/// How long a program gets to save its scores and remove its sockets.
const GRACE: Duration = Duration::from_secs(2);
/// How long a launched game gets to end by itself once its window was asked to close.
const CLOSE_PATIENCE: Duration = Duration::from_millis(500);

/// A running program. Dropping it ends the program and those that it started, and nothing else.
pub(crate) struct Launched {
    child: Child,
    /// The windows that were there before it, where [`Launched::among`] has named them.
    earlier_windows: Option<Vec<Window>>,
}

/// Whether closing `window` takes away nothing that was there with the `earlier` windows. A
/// browser that is running already shows a launched page in a window of the user's.
fn is_new(window: &Window, earlier: &[Window], closing_quits_program: bool) -> bool {
    !earlier
        .iter()
        .any(|old| old.id == window.id || (closing_quits_program && old.process == window.process))
}

pub(crate) fn is_installed(program: &OsStr) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

/// Debian keeps games in a folder that root's PATH lacks.
fn locate(program: &OsStr) -> PathBuf {
    let game = Path::new("/usr/games").join(program);
    if cfg!(unix) && !is_installed(program) && game.is_file() { game } else { program.into() }
}

/// The program and arguments of a command line, with quotes as in a shell.
pub(crate) fn split_command(command: &str) -> Result<Vec<String>> {
    if Path::new(command).is_absolute() && Path::new(command).exists() {
        return Ok(vec![command.to_owned()]);
    }
    split_words(command, cfg!(windows))
}

fn split_words(command: &str, backslash_is_plain: bool) -> Result<Vec<String>> {
    // No command line can hold a zero, so it can stand in for the backslash.
    let hidden = if backslash_is_plain { command.replace('\\', "\0") } else { command.to_owned() };
    let words = shell_words::split(&hidden).map_err(|cause| Error::bad_input(cause.to_string()))?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A macOS application is a folder, which `open` starts and waits for.
fn command_for(program: &OsStr, has_applications: bool) -> Command {
    if has_applications && Path::new(program).extension().is_some_and(|kind| kind == "app") {
        let mut command = Command::new("open");
        command.args(["-W", "-a"]).arg(program).arg("--args");
        return command;
    }
    Command::new(locate(program))
}

impl Launched {
    /// Runs `program` through no shell. Its output can be had from [`Launched::take_output`]
    /// if `output` is a pipe.
    pub(crate) fn start(program: &OsStr, arguments: &[String], output: Stdio) -> Result<Self> {
        let mut command = command_for(program, cfg!(target_os = "macos"));
        command.args(arguments).stdin(Stdio::null()).stdout(output).stderr(Stdio::null());
        // In a group of its own, Ctrl-C reaches it only after the bot has let go of the mouse.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP,
        );
        #[cfg(target_os = "linux")]
        end_with_this_process(&mut command);
        command.spawn().map(|child| Self { child, earlier_windows: None }).map_err(|cause| {
            let name = program.display();
            match cause.kind() {
                io::ErrorKind::NotFound => {
                    Error::desktop(format!("the program `{name}` was not found"))
                        .with_help("install it, or give its full path")
                }
                _ => Error::desktop(format!("`{name}` could not be started: {cause}")),
            }
        })
    }

    /// Names the windows that were open before the program was started.
    pub(crate) fn among(mut self, earlier_windows: Vec<Window>) -> Self {
        self.earlier_windows = Some(earlier_windows);
        self
    }

    /// Asks the game's `window` to close, if it came with the program. That lets the game save its
    /// scores, and reaches one that a launcher has handed to another process.
    pub(crate) fn close(&mut self, window: &Window, windows: &mut dyn Windows) {
        let came_with_it = |earlier: &[Window]| is_new(window, earlier, cfg!(target_os = "macos"));
        let is_own = window.process == Some(self.id())
            || self.earlier_windows.as_deref().is_some_and(came_with_it);
        if is_own && windows.close(window.id).is_ok() {
            self.wait_for_exit(CLOSE_PATIENCE);
        }
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn take_output(&mut self) -> Option<ChildStdout> {
        self.child.stdout.take()
    }

    /// `None` while the program runs.
    pub(crate) fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub(crate) fn wait_for_exit(&mut self, patience: Duration) {
        let start = Instant::now();
        while self.exit_status().is_none() && start.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

/// Covers the case that minesight is killed outright.
#[cfg(target_os = "linux")]
fn end_with_this_process(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    let arrange = || Ok(set_parent_process_death_signal(Some(Signal::TERM))?);
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, arrange) };
}

impl Drop for Launched {
    fn drop(&mut self) {
        // Each step fails only if the program is gone already.
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::TERM);
        }
        #[cfg(not(target_os = "linux"))]
        let _ = self.child.kill();
        self.wait_for_exit(GRACE);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_new_only_if_closing_it_leaves_the_earlier_ones() {
        let window = |id, process| Window {
            id: crate::desktop::WindowId(id),
            client: crate::frame::Rect::default(),
            classes: Vec::new(),
            process: Some(process),
            owner: None,
            visible: true,
        };
        let browser = [window(1, 100)];
        assert!(!is_new(&window(1, 100), &browser, false));
        assert!(is_new(&window(2, 100), &browser, false));
        assert!(!is_new(&window(2, 100), &browser, true));
        assert!(is_new(&window(2, 200), &browser, true));
    }

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let line = r#""C:\Program Files\mines.exe" \\host\x 'a b'"#;
        let words = [r"C:\Program Files\mines.exe", r"\\host\x", "a b"];
        assert_eq!(split_words(line, true).unwrap(), words);
        assert_eq!(split_words(r"my\ mines -x", false).unwrap(), ["my mines", "-x"]);
    }

    #[test]
    fn a_path_with_spaces_needs_no_quotes() {
        let file = tempfile::Builder::new().prefix("my mines").tempfile().unwrap();
        let path = file.path().to_str().unwrap();
        assert_eq!(split_command(path).unwrap(), [path]);
    }

    #[test]
    fn a_macos_application_is_started_with_open() {
        let command = command_for("Mines.app".as_ref(), true);
        assert_eq!(command.get_program(), "open");
        assert_eq!(command.get_args().collect::<Vec<_>>(), ["-W", "-a", "Mines.app", "--args"]);
        assert_eq!(command_for("Mines.app".as_ref(), false).get_program(), "Mines.app");
    }
}
