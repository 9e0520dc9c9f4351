//! `minesight assist`.

use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use clap::Args;

use super::arguments::{MinesArgument, SightArguments};
use super::live::{self, LaunchArgument};
use super::output::say;
use super::play::MannerArguments;
use crate::bot::{Assistant, DesktopSession, PlayOptions, Update, enter_privately};
use crate::desktop::{DesktopKind, Privacy, system_name};
use crate::error::{Error, ErrorKind, Result};
use crate::input::StopSwitch;
use crate::recording::Recorder;
use crate::ui::{Line, News, show_assistant};

/// Between two looks at the game. Clicks that are less than two looks apart cannot be told apart.
pub(super) const LOOK_INTERVAL: Duration = Duration::from_millis(25);

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sight: SightArguments,
    #[command(flatten)]
    launch: LaunchArgument,
    /// Linux: run the game and the assistant on a private display in a window (Xephyr)
    #[arg(long, requires = "launch")]
    nested: bool,
    #[command(flatten)]
    total: MinesArgument,
    #[command(flatten)]
    manner: MannerArguments,
    /// Keep your games in this folder, for `review`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Replace the recording that is in that folder
    #[arg(long, requires = "record")]
    force: bool,
}

/// Whether there is a desktop to open the assistant on.
pub(super) fn has_desktop() -> bool {
    DesktopKind::check_windows().is_ok()
}

/// A search that finds nothing names options, which are of no use to someone at a window.
pub(super) fn with_remedy(sight: Update) -> Update {
    match sight {
        Update::Nothing(error)
            if error.to_string() == crate::calibration::no_board(&[]).to_string() =>
        {
            Update::Nothing(error.with_help("open a game, with all of its board in view"))
        }
        other => other,
    }
}

/// Says where what was learned went. A failure to save it is no reason to stop.
fn save(assistant: &mut Assistant, sight: &SightArguments) {
    for saved in assistant.save_for_user(&sight.shelf.shelf(), sight.profile.as_deref()) {
        match saved {
            Ok(path) => say(format_args!("saved what was learned in {}", path.display())),
            Err(error) => {
                say(format_args!("warning: what was learned could not be saved: {error}"));
            }
        }
    }
}

fn serve(
    desktop: &mut DesktopSession,
    assistant: &mut Assistant,
    arguments: &SightArguments,
    line: &Line,
    stop: &StopSwitch,
) -> Result<()> {
    line.tell(News::Desktop {
        system: format!("{}, {}", system_name(), DesktopKind::current()?.name()),
        monitors: desktop.devices.screen.monitors().to_vec(),
        ways_to_stop: desktop.ways_to_stop(),
    });
    while !stop.is_ended() {
        let news = assistant.watch(&mut desktop.devices)?;
        let is_between_games =
            news.iter().any(|sight| matches!(sight, Update::Review(_) | Update::Closed));
        for sight in news {
            line.tell(News::Seen(with_remedy(sight)));
        }
        if is_between_games {
            save(assistant, arguments);
        }
        let request = match line.requests.recv_timeout(LOOK_INTERVAL) {
            Ok(request) => request,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        let show = &mut |sight| line.tell(News::Seen(sight));
        let outcome = assistant.run_request(&mut desktop.devices, request, show);
        line.tell(News::Done(outcome));
    }
    Err(Error::new(ErrorKind::Stopped, "stopped by the user"))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let profiles = arguments.sight.profiles()?;
    let launch = arguments.launch.words(&arguments.sight, &profiles)?;
    let options = PlayOptions {
        mines: arguments.total.mines,
        learns: !arguments.sight.no_learn,
        ..arguments.manner.options()?
    };
    let folder = arguments.record.as_deref();
    folder.map_or(Ok(()), |folder| Recorder::check_folder(folder, arguments.force))?;
    let stop = StopSwitch::on_signals()?;
    let display =
        arguments.nested.then(|| enter_privately(Privacy::Nested, (1400, 0))).transpose()?;
    display.iter().for_each(live::mention_display);
    stop.guard_against_suspension()?;
    DesktopKind::current()?.check_pointer()?;
    show_assistant(&stop, |line| {
        let mut desktop = DesktopSession::here(stop.clone(), &live::explain)?;
        let search = live::search_for(&arguments.sight, &profiles, &desktop)?;
        // A game that is minimised or covered is brought up, once.
        match live::find_or_launch(&mut desktop, &search, launch.as_deref(), true) {
            Err(error) if launch.is_some() || error.kind() != ErrorKind::NoBoard => {
                return Err(error);
            }
            _ => {}
        }
        let mut assistant = Assistant::new(search, options, folder);
        let served = serve(&mut desktop, &mut assistant, &arguments.sight, &line, &stop);
        let recorded = assistant.stop_watching();
        save(&mut assistant, &arguments.sight);
        recorded.and(served)
    })
}
