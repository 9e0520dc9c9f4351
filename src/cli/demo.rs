//! `minesight demo`: the built-in game in a process of its own, played like any other game.

use std::io::{BufRead, BufReader};
use std::process::{ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use clap::Args;

use super::game::TableArguments;
use super::live;
use super::narrator::Narrator;
use super::output::{Output, counted, say};
use super::play::BotArguments;
use super::questions::Questions;
use crate::board::{Rule, State};
use crate::bot::{
    DesktopSession, GameReport, GameRunner, LocatedGame, Outcome, PlayOptions, Search,
};
use crate::desktop::{DesktopKind, Extent, Launched, Privacy};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Finished;
use crate::profile::Profiles;

/// How long the last board stays up for a person to see.
const LAST_VIEW: Duration = Duration::from_millis(1500);
const VERDICT_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    bot: BotArguments,
    #[command(flatten)]
    table: TableArguments,
}

fn open_desktop(arguments: &Arguments) -> Result<DesktopSession> {
    let TableArguments { board, skin, scale, .. } = arguments.table;
    let (width, height) = skin.client_size(board.size);
    let least = (width * scale.unwrap_or(1), height * scale.unwrap_or(1));
    let session = || DesktopKind::check_windows().and_then(|()| DesktopKind::current());
    let privacy = arguments.bot.privacy.for_launch(true)?.or_else(|| match session() {
        Ok(session) => session.check_pointer().err().map(|error| {
            say(format_args!("{error}; playing in a nested display"));
            Privacy::Nested
        }),
        Err(error) => {
            say(format_args!("{error}; playing headless"));
            Some(Privacy::Headless)
        }
    });
    live::open_desktop(privacy, least)
}

/// The game's own results, as it prints them.
fn verdicts(output: Option<ChildStdout>) -> Receiver<State> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = output
            .into_iter()
            .flat_map(|output| BufReader::new(output).lines())
            .map_while(std::io::Result::ok);
        lines
            .filter_map(|line| serde_json::from_str::<Finished>(&line).ok())
            .try_for_each(|game| sender.send(game.result))
    });
    receiver
}

/// The built-in game in a process of its own, dealing boards that need no guess.
pub(super) struct BuiltInGame {
    verdicts: Receiver<State>,
}

impl BuiltInGame {
    pub(super) fn profiles() -> Result<Profiles> {
        Ok(Profiles::load("winxp")?.and(Profiles::load("win98")?))
    }

    pub(super) fn options(mines: usize, wanted: PlayOptions) -> PlayOptions {
        PlayOptions { mines: Some(mines), rule: Some(Rule::Modern), learns: false, ..wanted }
    }

    /// Starts it with these further `arguments`, and finds it.
    pub(super) fn start<'a>(
        desktop: &mut DesktopSession,
        arguments: &[String],
        profiles: &'a Profiles,
    ) -> Result<(Self, Search<'a>, LocatedGame<'a>)> {
        let program = std::env::current_exe().map_err(|cause| {
            Error::desktop(format!("minesight cannot find its own program: {cause}"))
        })?;
        let anyones = Search { is_profile_named: true, ..Search::among(profiles.all()) };
        if desktop.devices.windows.extent() == Extent::Unknown
            && anyones.finds_any(&mut desktop.devices)?
        {
            return Err(Error::desktop(
                "a game like the built-in one is open, and Wayland does not tell them apart",
            )
            .with_help("close it, or add --nested"));
        }
        let words = ["game", "--json", "--rule=modern", "--no-guess"].map(String::from);
        let mut game =
            Launched::start(program.as_os_str(), &[&words, arguments].concat(), Stdio::piped())?;
        let verdicts = verdicts(game.take_output());
        let search = Search { process: Some(game.id()), ..anyones };
        let located = desktop.wait_for(game, "minesight game", &search)?;
        Ok((Self { verdicts }, search, located))
    }

    /// The wins. Fails unless the game saw each game end as the bot did.
    pub(super) fn confirm(&self, reports: &[GameReport]) -> Result<usize> {
        let mut wins = 0;
        for (number, report) in (1..).zip(reports) {
            let claimed = match report.outcome {
                Outcome::Won => State::Won,
                Outcome::Lost => State::Lost,
                Outcome::Stuck | Outcome::Stopped => continue,
            };
            if self.verdicts.recv_timeout(VERDICT_PATIENCE) != Ok(claimed) {
                let message =
                    format!("the game does not confirm the bot's result for game {number}");
                return Err(Error::new(ErrorKind::Abandoned, message)
                    .with_help("this is a bug: please report it"));
            }
            wins += usize::from(claimed == State::Won);
        }
        Ok(wins)
    }
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let options = BuiltInGame::options(arguments.table.board.mines, arguments.bot.options()?);
    arguments.bot.check_recording()?;
    let (mut desktop, profiles) = (open_desktop(arguments)?, BuiltInGame::profiles()?);
    let (game, search, located) =
        BuiltInGame::start(&mut desktop, &arguments.table.to_words(), &profiles)?;
    let questions = Questions::default();
    let mut narrator = Narrator::new(output, &options, &questions, &desktop);
    let played = live::recorded(arguments.bot.record.as_ref(), &mut narrator, |observer| {
        GameRunner::new(&mut desktop.devices, &search, located, &options, observer)?.play(None)
    });
    narrator.finish(played)?;
    let wins = game.confirm(narrator.reports())?;
    say(format_args!("the game itself confirms {}", counted(wins, "win", "wins")));
    if desktop.is_visible_to_user {
        desktop.devices.pause(LAST_VIEW)?;
    }
    Ok(())
}
