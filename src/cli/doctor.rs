//! `minesight doctor`.

use std::time::Instant;

use clap::Args;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::demo::BuiltInGame;
use super::live::{PrivacyArguments, explain, mention_display};
use super::output::{Output, counted};
use crate::bot::{
    DesktopSession, Event, GameReport, GameRunner, Observer, PlayOptions, enter_privately,
};
use crate::capture::{Screen, desktop_screen};
use crate::desktop::{DesktopKind, Permission, Privacy, is_installed, system_name};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::Rect;
use crate::input::StopSwitch;
use crate::profile::{Shelf, user_folder};
use crate::solver::Style;

const TIMED_CAPTURES: usize = 9;
/// The classic expert window.
const BOARD: (i32, i32) = (500, 320);

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    privacy: PrivacyArguments,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// Something is missing that most play does without.
    Note,
    Fail,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    status: Status,
    detail: String,
    help: Option<String>,
}

#[derive(Default)]
struct Checks(Vec<Check>);

impl Checks {
    fn pass(&mut self, name: &'static str, detail: String) {
        self.0.push(Check { name, status: Status::Ok, detail, help: None });
    }

    fn note(&mut self, name: &'static str, detail: String, help: String) {
        self.0.push(Check { name, status: Status::Note, detail, help: Some(help) });
    }

    /// Notes a failure, or what `describe` makes of a success.
    fn record<T>(
        &mut self,
        name: &'static str,
        outcome: Result<T>,
        describe: impl FnOnce(&T) -> String,
    ) -> Option<T> {
        match &outcome {
            Ok(found) => self.pass(name, describe(found)),
            Err(error) => {
                let help = error.help().unwrap_or("please report this, with all of this output");
                let (detail, help) = (error.to_string(), Some(help.to_owned()));
                self.0.push(Check { name, status: Status::Fail, detail, help });
            }
        }
        outcome.ok()
    }

    fn text(&self) -> String {
        let line = |check: &Check| {
            let status = ["ok", "note", "FAIL"][check.status as usize];
            let help = check.help.as_ref().map(|help| format!("\n{:18}help: {help}", ""));
            format!("{status:<5}{:<13}{}{}", check.name, check.detail, help.unwrap_or_default())
        };
        self.0.iter().map(line).join("\n")
    }
}

fn describe_monitors(screen: &dyn Screen) -> String {
    let describe = |(number, monitor): (usize, &crate::frame::Monitor)| {
        let Rect { x, y, width, height } = monitor.pixels;
        format!(
            "{number}: {width}x{height} at {x},{y}, scale {}",
            (monitor.scale * 100.0).round() / 100.0
        )
    };
    screen.monitors().iter().enumerate().map(describe).join("; ")
}

fn time_captures(screen: &mut dyn Screen) -> Result<String> {
    let first = screen.monitors()[0].pixels;
    let board =
        Rect { width: BOARD.0.min(first.width), height: BOARD.1.min(first.height), ..first };
    let (method, whole) = (screen.method(), screen.area());
    let mut median = |area| -> Result<f64> {
        let timed = (0..TIMED_CAPTURES).map(|_| {
            let start = Instant::now();
            screen.capture(area).map(|_| start.elapsed())
        });
        let times: Vec<_> = timed.try_collect()?;
        Ok(times.iter().sorted().collect_vec()[TIMED_CAPTURES / 2].as_secs_f64() * 1000.0)
    };
    let (whole, board) = (median(whole)?, median(board)?);
    Ok(format!("{method}: {whole:.1} ms for the screen, {board:.1} ms for an expert board"))
}

struct Reports(Vec<GameReport>);

impl Observer for Reports {
    fn observe(&mut self, event: &Event) -> Result<()> {
        if let Event::GameOver(report) = event {
            self.0.push(**report);
        }
        Ok(())
    }
}

/// Shows a small game, finds it, and wins it with every kind of click.
fn round_trip(checks: &mut Checks, desktop: &mut DesktopSession) -> Option<()> {
    let profiles = BuiltInGame::profiles().ok()?;
    let started =
        BuiltInGame::start(desktop, &["--board=9x9/10".into(), "--seed=1".into()], &profiles);
    let (game, search, located) = checks.record("window", started, |(.., located)| {
        format!("showed a game, and found its {}", located.grid.describe())
    })?;
    let (options, mut reports) = (
        BuiltInGame::options(10, PlayOptions { style: Style::Chord, ..PlayOptions::default() }),
        Reports(Vec::new()),
    );
    let played = GameRunner::new(&mut desktop.devices, &search, located, &options, &mut reports)
        .and_then(|mut runner| runner.play(None))
        .and_then(|()| game.confirm(&reports.0))
        .and_then(|wins| {
            reports.0.first().filter(|_| wins == 1).ok_or_else(|| {
                Error::desktop("a game that needs no guess was not won, so clicks went astray")
            })
        });
    let describe = |report: &&GameReport| {
        format!(
            "won it with {} left, right and chord clicks in {:.2} s",
            report.clicks, report.seconds
        )
    };
    checks.record("clicks", played, describe).map(drop)
}

fn examine_screen(checks: &mut Checks, screen: &mut dyn Screen) -> Option<()> {
    checks.pass("monitors", describe_monitors(screen));
    checks.record("capture", time_captures(screen), String::clone).map(drop)
}

/// Goes on for as long as what failed is not needed for the next check.
fn examine_desktop(checks: &mut Checks, privacy: Option<Privacy>, stop: StopSwitch) -> Option<()> {
    let session =
        checks.record("display", DesktopKind::current(), |session| session.name().into())?;
    let describe_mouse = |desktop: &DesktopSession| {
        format!("it can be driven; to stop the bot, {}", desktop.ways_to_stop())
    };
    let open = || DesktopSession::with_privacy(privacy, stop, &explain);
    let mut desktop = if session == DesktopKind::Portal {
        // One share gives the screen and the mouse, and each further one would ask the user again.
        let granted = |_: &_| "the desktop shares the screen and the mouse".into();
        let mut desktop = checks.record("permissions", open(), granted)?;
        examine_screen(checks, &mut *desktop.devices.screen)?;
        checks.pass("mouse", describe_mouse(&desktop));
        desktop
    } else {
        let permissions = Permission::require_all(&[Permission::Capture, Permission::Input]);
        checks.record("permissions", permissions, |()| {
            if session == DesktopKind::MacOs {
                "Screen Recording and Accessibility"
            } else {
                "none needed"
            }
            .into()
        })?;
        match desktop_screen(&explain) {
            Ok(mut screen) => examine_screen(checks, &mut *screen)?,
            failure => drop(checks.record("monitors", failure, |_| String::new())),
        }
        checks.record("mouse", open(), describe_mouse)?
    };
    if let Err(error) = DesktopKind::check_windows() {
        let help = error.help().unwrap_or_default().to_owned();
        checks.note("window", format!("no round trip, and no `game` or `assist`: {error}"), help);
        return None;
    }
    round_trip(checks, &mut desktop)
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let (mut checks, stop) = (Checks::default(), StopSwitch::on_signals()?);
    checks.pass("minesight", env!("CARGO_PKG_VERSION").into());
    checks.pass("system", format!("{}, {}", system_name(), std::env::consts::ARCH));
    let shelf = Shelf { user_folder: user_folder(), offers_shipped: true };
    checks.record("profiles", shelf.all(), |profiles| {
        let folder =
            shelf.user_folder.as_ref().map(|folder| format!("; yours go in {}", folder.display()));
        format!("{} load{}", profiles.all().len(), folder.unwrap_or_default())
    });
    for (name, privacy) in [("--headless", Privacy::Headless), ("--nested", Privacy::Nested)] {
        match (std::env::consts::OS, privacy.server()) {
            ("linux", server) if is_installed(server.as_ref()) => {
                checks.pass(name, format!("{server} is installed"));
            }
            ("linux", server) => {
                checks.note(name, format!("{server} is missing"), privacy.how_to_install());
            }
            _ => {}
        }
    }
    let privacy = arguments.privacy.for_launch(true)?;
    match privacy
        .map(|privacy| enter_privately(privacy, (0, 0)).inspect(mention_display))
        .transpose()
    {
        Ok(_display) => drop(examine_desktop(&mut checks, privacy, stop.clone())),
        failure => drop(checks.record("display", failure, |_| String::new())),
    }
    let failed = checks.0.iter().filter(|check| check.status == Status::Fail).count();
    output.result(&json!({ "ok": failed == 0, "checks": checks.0 }), || checks.text())?;
    stop.check()?;
    if failed > 0 {
        return Err(Error::new(
            ErrorKind::Desktop,
            format!("{} failed", counted(failed, "check", "checks")),
        ));
    }
    Ok(())
}
