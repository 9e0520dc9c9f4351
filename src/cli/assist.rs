//! `minesight assist`.

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use clap::Args;

use super::arguments::{MinesArgument, SightArguments};
use super::launching::LaunchArgument;
use super::play::MannerArguments;
use super::stage::{Stage, enter_privately};
use crate::bot::{Assistant, PlayOptions, Search, Sight};
use crate::desktop::{Privacy, Session, system_name};
use crate::error::{Error, ErrorKind, Result};
use crate::input::StopSwitch;
use crate::ui::{Line, News, show_assistant};

/// Between two looks at the game.
const LOOK_INTERVAL: Duration = Duration::from_millis(40);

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
}

/// Whether there is a desktop to open the assistant on.
pub(super) fn has_desktop() -> bool {
    Session::check_windows().is_ok()
}

/// The assistant learns no skin, since that takes clicks that nobody asked for.
fn with_remedy(sight: Sight) -> Sight {
    match sight {
        Sight::Nothing(error) if error.to_string() == crate::calibration::no_board(&[]).to_string() => {
            Sight::Nothing(error.with_help(
                "open a game, with all of its board in view. For a new skin, run `minesight play` once",
            ))
        }
        other => other,
    }
}

fn serve(
    stage: &mut Stage,
    mut assistant: Assistant,
    line: &Line,
    stop: &StopSwitch,
) -> Result<()> {
    line.tell(News::Desktop {
        system: format!("{}, {}", system_name(), Session::current()?.name()),
        monitors: stage.desk.screen.monitors().to_vec(),
        ways_to_stop: stage.ways_to_stop(),
    });
    while !stop.is_ended() {
        if let Some(sight) = assistant.watch(&mut stage.desk)? {
            line.tell(News::Seen(with_remedy(sight)));
        }
        let request = match line.requests.recv_timeout(LOOK_INTERVAL) {
            Ok(request) => request,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        let show = &mut |sight| line.tell(News::Seen(sight));
        let outcome = assistant.obey(&mut stage.desk, request, show);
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
    let stop = StopSwitch::on_signals()?;
    let _display =
        arguments.nested.then(|| enter_privately(Privacy::Nested, (1400, 0))).transpose()?;
    Session::current()?.check_pointer()?;
    show_assistant(&stop, |line| {
        let mut stage = Stage::here(stop.clone())?;
        let region = arguments.sight.place.region_on(&*stage.desk.screen)?;
        let search = Search { profiles: profiles.all(), region, process: None };
        // A game that is minimised or covered is brought up, once.
        match (search.bring_up(&mut stage.desk), &launch) {
            (Err(error), Some(words)) if error.kind() == ErrorKind::NoBoard => {
                stage.launch(words, &search, false)?;
            }
            (Err(error), _) if error.kind() != ErrorKind::NoBoard => return Err(error),
            _ => {}
        }
        serve(&mut stage, Assistant::new(search, options), &line, &stop)
    })
}
