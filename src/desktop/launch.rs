//! Programs that minesight starts, and ends again.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// How long a program gets to save its scores and remove its sockets.
const GRACE: Duration = Duration::from_secs(2);

/// A running program. Dropping it ends the program and those that it started.
pub(crate) struct Launched(Child);

/// Debian keeps games in a folder that root's PATH lacks.
fn locate(program: &OsStr) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    let game = Path::new("/usr/games").join(program);
    if cfg!(unix) && !on_path && game.is_file() { game } else { program.into() }
}

impl Launched {
    /// Runs `program` through no shell. Its output can be had from [`Launched::take_output`]
    /// if `output` is a pipe.
    pub(crate) fn start(program: &OsStr, arguments: &[String], output: Stdio) -> Result<Self> {
        let mut command = Command::new(locate(program));
        command.args(arguments).stdin(Stdio::null()).stdout(output).stderr(Stdio::null());
        // In a group of its own, Ctrl-C reaches it only after the bot has let go of the mouse.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(target_os = "linux")]
        end_with_this_process(&mut command);
        command.spawn().map(Self).map_err(|cause| {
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

    pub(crate) fn id(&self) -> u32 {
        self.0.id()
    }

    pub(crate) fn take_output(&mut self) -> Option<ChildStdout> {
        self.0.stdout.take()
    }

    /// `None` while the program runs.
    pub(crate) fn exit_status(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().ok().flatten()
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
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::TERM);
        }
        #[cfg(not(target_os = "linux"))]
        let _ = self.0.kill();
        self.wait_for_exit(GRACE);
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
