//! A strategy that is another program, which speaks the lines of `solve --stream`.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::Strategy;
use crate::board::{Board, Position};
use crate::error::{Error, Result};
use crate::files::read_line;
use crate::input::StopSwitch;
use crate::solver::{Action, Move, Style};

/// How long the program gets for each answer.
const ANSWER_PATIENCE: Duration = Duration::from_secs(10);
const STOP_CHECK: Duration = Duration::from_millis(10);

#[derive(Deserialize)]
struct Answer {
    moves: Option<Vec<Move>>,
    #[serde(default)]
    safe: Vec<Position>,
    best: Option<Position>,
    error: Option<String>,
}

/// The program of `play --strategy`. It runs for the whole play, and is ended when this is dropped.
pub(crate) struct CommandStrategy {
    child: Child,
    name: String,
    style: Style,
    requests: Sender<String>,
    answers: Receiver<Result<Vec<u8>>>,
    stop: StopSwitch,
}

impl CommandStrategy {
    /// Starts the program through no shell. Its stderr is the user's.
    pub(crate) fn start(words: &[String], style: Style, stop: StopSwitch) -> Result<Self> {
        let [program, arguments @ ..] = words else {
            return Err(Error::bad_input("--strategy needs a command"));
        };
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|cause| {
                Error::bad_input(format!("the strategy `{program}` could not be started: {cause}"))
            })?;
        // Each pipe has a thread, so that a program which neither reads nor writes cannot hang the bot.
        let ((requests, to_send), (received, answers)) =
            (mpsc::channel::<String>(), mpsc::channel());
        if let Some((mut stdin, stdout)) = child.stdin.take().zip(child.stdout.take()) {
            std::thread::spawn(move || {
                to_send.iter().try_for_each(|line| writeln!(stdin, "{line}"))
            });
            let mut stdout = BufReader::new(stdout);
            std::thread::spawn(move || {
                std::iter::from_fn(|| read_line(&mut stdout).ok().flatten())
                    .try_for_each(|line| received.send(line))
            });
        }
        Ok(Self { child, name: program.clone(), style, requests, answers, stop })
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::bad_input(format!("the strategy `{}` {cause}", self.name))
    }

    fn next_line(&mut self) -> Result<Vec<u8>> {
        let start = Instant::now();
        while start.elapsed() < ANSWER_PATIENCE {
            let line = self.answers.recv_timeout(STOP_CHECK);
            // Ctrl-C ends the program too, and that is not its fault.
            self.stop.check()?;
            match line {
                Ok(Ok(line)) if line.trim_ascii().is_empty() => {}
                Ok(line) => {
                    return line
                        .map_err(|error| self.failure(format_args!("gave a bad answer: {error}")));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    std::thread::sleep(5 * STOP_CHECK);
                    let status =
                        self.child.try_wait().ok().flatten().map(|status| format!(" ({status})"));
                    return Err(self.failure(format_args!(
                        "ended without an answer{}",
                        status.unwrap_or_default()
                    )));
                }
            }
        }
        let seconds = ANSWER_PATIENCE.as_secs();
        Err(self
            .failure(format_args!("gave no answer within {seconds} s"))
            .with_help("it must print one line for each request, and flush its output"))
    }
}

impl Strategy for CommandStrategy {
    fn moves(&mut self, board: &Board) -> Result<Vec<Move>> {
        let request = json!({ "board": board.rows(), "mines": board.mines(), "style": self.style });
        // A program that has gone is noticed by its silence.
        let _ = self.requests.send(request.to_string());
        let line = self.next_line()?;
        let answer: Answer = serde_json::from_slice(&line)
            .map_err(|cause| self.failure(format_args!("gave a bad answer: {cause}")))?;
        if let Some(error) = answer.error {
            return Err(self.failure(format_args!("reported an error: {error}")));
        }
        let safe = answer.safe.into_iter().map(|cell| Move::new(Action::Open, cell));
        Ok(answer.moves.unwrap_or_else(|| {
            safe.chain(answer.best.map(|cell| Move::new(Action::Guess, cell))).collect()
        }))
    }
}

impl Drop for CommandStrategy {
    fn drop(&mut self) {
        // The end of its input tells the program to finish, and it gets a moment for that.
        self.requests = mpsc::channel().0;
        let _ = self.answers.recv_timeout(50 * STOP_CHECK);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
