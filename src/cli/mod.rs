//! Arguments and printing. No logic of its own.

mod arguments;
#[cfg(feature = "desktop")]
mod assist;
mod bench;
mod calibrate;
mod clipboard;
#[cfg(feature = "desktop")]
mod demo;
#[cfg(feature = "desktop")]
mod doctor;
#[cfg(feature = "desktop")]
mod game;
#[cfg(feature = "desktop")]
mod live;
mod logging;
mod manual;
#[cfg(feature = "desktop")]
mod narrator;
mod output;
#[cfg(feature = "desktop")]
mod play;
#[cfg(feature = "desktop")]
mod probe;
mod profiles;
mod questions;
mod read;
mod replay;
mod review;
mod simulate;
mod solve;
mod tile_picture;
mod tune;
#[cfg(feature = "desktop")]
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, ErrorKind, Result};
use logging::LoggingArguments;
use output::Output;

/// A Minesweeper bot that plays by sight: it reads the screen and uses the mouse.
#[derive(Parser)]
#[command(name = "minesight", version, arg_required_else_help = true, max_term_width = 100)]
#[command(
    after_help = "`minesight FILE` solves the board in a picture or a text file, and explains the moves.\n\n\
                  Exit codes: 0 done, 1 no usable board or an unfinished game, 2 bad arguments or \
                        file, 3 the desktop refuses, 130 stopped."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Print JSON alone on stdout
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    #[command(flatten)]
    logging: LoggingArguments,
}

#[derive(Subcommand)]
enum Command {
    /// Open the built-in game and play it through the real screen and mouse
    #[cfg(feature = "desktop")]
    Demo(demo::Arguments),
    /// Find a game on the screen and play it
    #[cfg(feature = "desktop")]
    Play(play::Arguments),
    /// Show live hints in a window beside the game, and play when asked
    #[cfg(feature = "desktop")]
    #[command(after_help = crate::ui::ASSIST_KEYS_HELP)]
    Assist(assist::Arguments),
    /// Print the board in a picture, or on the screen
    Read(read::Arguments),
    /// Find safe cells, mines, probabilities and the best move
    Solve(solve::Arguments),
    /// Judge a recorded game or a replay file move by move
    Review(review::Arguments),
    /// Learn a skin and write its profile, from pictures, by playing the game, or by watching you
    Calibrate(calibrate::Arguments),
    /// Check labelled pictures and recordings against this version, without a display
    Replay(replay::Arguments),
    /// Measure the solver's win rate without a screen
    Simulate(simulate::Arguments),
    /// The built-in Minesweeper, for people and for the bot
    #[cfg(feature = "desktop")]
    #[command(after_help = crate::ui::KEYS_HELP)]
    Game(game::Arguments),
    /// Time the reading of pictures, or the weighing of positions, on one core
    #[command(hide = true)]
    Bench(bench::Arguments),
    /// Make the solver's weights or opening book again
    #[command(hide = true)]
    Tune(tune::Arguments),
    /// List, show and check profiles
    Profiles(profiles::Arguments),
    /// Say what works on this desktop, and how to mend what does not
    #[cfg(feature = "desktop")]
    Doctor(doctor::Arguments),
    /// Print the completions for a shell
    Completions(manual::CompletionsArguments),
    /// Print the manual page, or write one for each command
    Man(manual::ManArguments),
    #[cfg(not(feature = "desktop"))]
    #[command(hide = true, aliases = ["assist", "demo", "doctor", "game"])]
    Play {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

#[cfg(not(feature = "desktop"))]
fn no_desktop() -> Error {
    Error::desktop("this build cannot use the screen or the mouse")
        .with_help("build minesight without --no-default-features")
}

fn run(command: Command, output: &mut Output) -> Result<()> {
    match command {
        #[cfg(feature = "desktop")]
        Command::Demo(arguments) => demo::run(&arguments, output),
        #[cfg(feature = "desktop")]
        Command::Play(arguments) => play::run(&arguments, output),
        #[cfg(feature = "desktop")]
        Command::Game(arguments) => game::run(&arguments, output),
        #[cfg(feature = "desktop")]
        Command::Assist(arguments) => assist::run(&arguments),
        #[cfg(feature = "desktop")]
        Command::Doctor(arguments) => doctor::run(&arguments, output),
        #[cfg(not(feature = "desktop"))]
        Command::Play { .. } => Err(no_desktop()),
        Command::Bench(arguments) => bench::run(&arguments, output),
        Command::Tune(arguments) => tune::run(&arguments),
        Command::Read(arguments) => read::run(&arguments, output),
        Command::Solve(arguments) => solve::run(&arguments, output),
        Command::Calibrate(arguments) => calibrate::run(&arguments, output),
        Command::Replay(arguments) => replay::run(&arguments, output),
        Command::Review(arguments) => review::run(&arguments, output),
        Command::Simulate(arguments) => simulate::run(&arguments, output),
        Command::Profiles(arguments) => profiles::run(&arguments, output),
        Command::Completions(arguments) => {
            manual::completions(&arguments, CommandLine::command(), output)
        }
        Command::Man(arguments) => manual::man(&arguments, CommandLine::command(), output),
    }
}

fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::NoBoard
        | ErrorKind::Unreadable
        | ErrorKind::Contradiction
        | ErrorKind::Abandoned
        | ErrorKind::Differs => 1,
        ErrorKind::BadInput => 2,
        ErrorKind::Desktop => 3,
        ErrorKind::Stopped => 130,
    }
}

/// Whether `word` names a file and no command.
fn is_file_to_solve(word: &OsString) -> bool {
    let is_command = || word == "help" || CommandLine::command().find_subcommand(word).is_some();
    // A word with an extension was meant as a file, and gets the error for a missing one.
    let path = std::path::Path::new(word);
    !word.as_encoded_bytes().starts_with(b"-")
        && (path.exists() || path.extension().is_some())
        && !is_command()
}

/// With no argument, a desktop gets the assistant. A file in place of a command is solved.
fn words() -> impl Iterator<Item = OsString> {
    #[cfg(feature = "desktop")]
    let implied = (std::env::args_os().len() == 1 && assist::has_desktop()).then_some("assist");
    #[cfg(not(feature = "desktop"))]
    let implied: Option<&str> = None;
    let mut words: Vec<OsString> = std::env::args_os().chain(implied.map(OsString::from)).collect();
    if words.get(1).is_some_and(is_file_to_solve) {
        let explains = words.iter().any(|word| word == "--explain");
        words.splice(
            1..1,
            ["solve", "--explain"].into_iter().take(2 - usize::from(explains)).map(OsString::from),
        );
    }
    words.into_iter()
}

/// The whole of the `minesight` command. It is public only for the binary's sake.
#[must_use]
pub fn run_command_line() -> ExitCode {
    let wants_json = || std::env::args_os().any(|argument| argument == "--json");
    // clap repeats a wrong argument as it is, and a shell's `*` can make that any file's name.
    let has_controls =
        || std::env::args_os().any(|word| word.to_string_lossy().contains(char::is_control));
    let (mut output, logging, command) = match CommandLine::try_parse_from(words()) {
        Ok(line) => (Output::new(line.json), line.logging, Ok(line.command)),
        Err(usage) if usage.use_stderr() && (wants_json() || has_controls()) => {
            let text = usage.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            let cause = cause.lines().map(str::trim).collect::<Vec<_>>().join(" ");
            (Output::new(wants_json()), LoggingArguments::default(), Err(Error::bad_input(cause)))
        }
        Err(usage) => usage.exit(),
    };
    match logging.start().and(command).and_then(|command| run(command, &mut output)) {
        Err(error) if !output.is_closed() => {
            output.failure(&error);
            if let Some(hint) = logging.hint_for(&error) {
                output::say(format_args!("  more: {hint}"));
            }
            ExitCode::from(exit_code(error.kind()))
        }
        // A reader that has had enough, such as `head`, is no failure.
        _ => ExitCode::SUCCESS,
    }
}
