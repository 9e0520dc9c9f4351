//! `minesight demo`: the built-in game in a process of its own, played like any other game.

use std::io::{BufRead, BufReader};
use std::process::{ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use clap::Args;

use super::game::TableArguments;
use super::output::{Output, counted, say};
use super::play::BotArguments;
use super::stage::Stage;
use crate::board::{Rule, State};
use crate::bot::{self, Outcome, PlayOptions, Search, Target};
use crate::desktop::{Extent, Launched, Privacy, Session};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Finished;
use crate::profile::Profiles;

/// How long the last board stays up for a person to see.
const CURTAIN: Duration = Duration::from_millis(1500);
const VERDICT_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    bot: BotArguments,
    #[command(flatten)]
    table: TableArguments,
}

fn open_stage(arguments: &Arguments) -> Result<Stage> {
    let TableArguments { board, skin, scale, .. } = arguments.table;
    let (width, height) = skin.client_size(board.size);
    let least = (width * scale.unwrap_or(1), height * scale.unwrap_or(1));
    let session = || Session::check_windows().and_then(|()| Session::current());
    let privacy = arguments.bot.privacy.for_launch(true)?.or_else(|| match session() {
        Ok(Session::Portal) => Some(Privacy::Nested),
        Ok(_) => None,
        Err(error) => {
            say(format_args!("{error}; playing headless"));
            Some(Privacy::Headless)
        }
    });
    Stage::open(privacy, least)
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
        PlayOptions { mines: Some(mines), rule: Some(Rule::Modern), ..wanted }
    }

    /// Starts it with these further `arguments`, and finds it.
    pub(super) fn start<'a>(
        stage: &mut Stage,
        arguments: &[String],
        profiles: &'a Profiles,
    ) -> Result<(Self, Search<'a>, Target<'a>)> {
        let program = std::env::current_exe().map_err(|cause| {
            Error::desktop(format!("minesight cannot find its own program: {cause}"))
        })?;
        let anyones = Search { profiles: profiles.all(), region: None, process: None };
        if stage.desk.windows.extent() == Extent::Unknown && anyones.finds_any(&mut stage.desk)? {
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
        let target =
            stage.wait_for(game, "minesight game", |stage| search.bring_up(&mut stage.desk))?;
        Ok((Self { verdicts }, search, target))
    }

    /// The wins. Fails unless the game saw each game end as the bot did.
    pub(super) fn confirm(&self, outcomes: impl Iterator<Item = Outcome>) -> Result<usize> {
        let mut wins = 0;
        for (number, outcome) in (1..).zip(outcomes) {
            let claimed = match outcome {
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
    let (mut stage, profiles) = (open_stage(arguments)?, BuiltInGame::profiles()?);
    let (game, search, target) =
        BuiltInGame::start(&mut stage, &arguments.table.to_words(), &profiles)?;
    let mut narrator = stage.narrator(output, &options);
    let played = arguments.bot.observed(&mut narrator, |observer| {
        bot::play(&mut stage.desk, &search, target, &options, observer)
    });
    narrator.finish(played)?;
    let wins = game.confirm(narrator.outcomes())?;
    say(format_args!("the game itself confirms {}", counted(wins, "win", "wins")));
    if stage.is_seen() {
        stage.desk.pause(CURTAIN)?;
    }
    Ok(())
}
