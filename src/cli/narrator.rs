//! Tells the user what the bot is doing, and how its games went.

use std::io::{IsTerminal, stdin};

use itertools::Itertools;
use serde_json::json;

use super::output::{Output, counted, say};
use super::questions::Questions;
use super::read::mention_others;
use crate::bot::{
    DesktopSession, Event, GameReport, LocatedGame, Observer, Outcome, PlayOptions, StuckReason,
    UserRequest,
};
use crate::error::{Error, ErrorKind, Result};
use crate::profile::Tile;
use crate::solver::Move;

/// The observer of `play` and `demo`.
pub(super) struct Narrator<'a> {
    output: &'a mut Output,
    options: &'a PlayOptions,
    questions: &'a Questions,
    /// Said once, with the first board that is found.
    preamble: Option<String>,
    user_sees_game: bool,
    planned: Vec<Move>,
    reports: Vec<GameReport>,
}

/// Puts the bot's request to the user, if one is at a terminal.
pub(super) fn answer(request: UserRequest, questions: &Questions) -> bool {
    let text = match request {
        UserRequest::AllowClick(game) => {
            return questions.confirm(&format!(
                "found a {}. Click on it, to see if it is Minesweeper?",
                game.describe()
            ));
        }
        UserRequest::AllowReload => {
            return questions
                .confirm("nothing on the page starts a new game. Reload it after each game?");
        }
        UserRequest::OpenACell(suggestion) => {
            format!(
                "nothing is certain: open a cell, and the bot goes on (its guess would be {})",
                suggestion.cell
            )
        }
        UserRequest::StartAGame => {
            "no way to a new game was found: start one with the mouse, and the bot keeps the steps"
                .into()
        }
    };
    stdin().is_terminal().then(|| say(text)).is_some()
}

impl<'a> Narrator<'a> {
    pub(super) fn new(
        output: &'a mut Output,
        options: &'a PlayOptions,
        questions: &'a Questions,
        desktop: &DesktopSession,
    ) -> Self {
        let (method, ways) = (desktop.devices.screen.method(), desktop.ways_to_stop());
        Self {
            output,
            options,
            questions,
            preamble: Some(format!("capturing with {method}; to stop, {ways}")),
            user_sees_game: desktop.is_visible_to_user,
            planned: Vec::new(),
            reports: Vec::new(),
        }
    }

    pub(super) fn reports(&self) -> &[GameReport] {
        &self.reports
    }

    fn announce(&mut self, game: &LocatedGame) {
        let (size, bounds) = (game.grid.size(), game.grid.bounds());
        match game.profile() {
            Some(profile) => say(format_args!(
                "found a {size} board of `{}` at {},{}",
                profile.name, bounds.x, bounds.y
            )),
            None if self.preamble.is_some() => {
                say(format_args!("learning the {} by playing it", game.grid.describe()));
            }
            None => say(format_args!("found the {size} board again at {},{}", bounds.x, bounds.y)),
        }
        if self.preamble.is_some() && game.profile().is_some() && game.own_profile().is_none() {
            say(
                "note: only its tiles are that profile's, so its keys and habits are found out in play",
            );
        }
        mention_others(&game.others);
        self.preamble.take().into_iter().for_each(say);
    }

    fn report(&mut self, report: &GameReport) -> Result<()> {
        let &GameReport { outcome, seconds, clicks, guesses, lost_on_guess, .. } = report;
        let (size, rounded) = (format!("{}x{}", report.columns, report.rows), |value: f64| {
            (value * 1000.0).round() / 1000.0
        });
        let mut json = json!({
            "result": outcome, "board_size": size, "seconds": rounded(seconds),
            "clicks": clicks, "guesses": guesses, "lost_on_guess": lost_on_guess,
        });
        if outcome == Outcome::Won {
            json["three_bv"] = json!(report.three_bv);
            json["efficiency"] = json!(report.efficiency().map(rounded));
        } else if outcome == Outcome::Stuck {
            json["reason"] = json!(report.reason);
        }
        if self.options.dry_run {
            json["planned"] = json!(self.planned);
            return self.output.result(&json, || self.planned.iter().join("\n"));
        }
        self.reports.push(*report);
        let result = match outcome {
            Outcome::Won => "won",
            Outcome::Lost if lost_on_guess => "lost on a guess",
            Outcome::Lost => {
                "lost without a guess, which points to a fault of the bot, the game or --mines,"
            }
            Outcome::Stuck => "stuck",
            Outcome::Stopped => "stopped",
        };
        let (number, of) = (self.reports.len(), self.options.games);
        let effort = format!(
            "{}, {}",
            counted(clicks, "click", "clicks"),
            counted(guesses, "guess", "guesses")
        );
        let efficiency =
            report.efficiency().map(|share| format!(", efficiency {:.0}%", share * 100.0));
        let line = format!(
            "game {number} of {of}: {result} in {seconds:.2} s ({size}, {effort}{})",
            efficiency.unwrap_or_default()
        );
        if self.output.json {
            say(&line);
        }
        self.output.result(&json, || line)
    }

    /// Sums the games up, and passes on how the play ended. A stuck game is a failure.
    pub(super) fn finish(&self, played: Result<()>) -> Result<()> {
        let count = |wanted| self.reports.iter().filter(|game| game.outcome == wanted).count();
        let (won, lost, stuck) = (count(Outcome::Won), count(Outcome::Lost), count(Outcome::Stuck));
        if self.reports.len() > 1 {
            let wins = self.reports.iter().filter(|game| game.outcome == Outcome::Won);
            let times = wins.map(|game| game.seconds).sorted_by(f64::total_cmp).collect_vec();
            let times = times.first().map(|best| {
                format!("; a win took {:.2} s (median), {best:.2} s at best", times[won / 2])
            });
            let stuck = (stuck > 0).then(|| format!(", {stuck} stuck"));
            say(format_args!(
                "{won} won, {lost} lost{}{}",
                stuck.unwrap_or_default(),
                times.unwrap_or_default()
            ));
        }
        played?;
        let unclear = self
            .reports
            .iter()
            .filter(|game| game.reason == Some(StuckReason::UnclearEnding))
            .count();
        if unclear > 0 {
            let message =
                format!("{} ended with no sign of who won", counted(unclear, "game", "games"));
            return Err(Error::new(ErrorKind::Abandoned, message)
                .with_help("add the game's words for a win and a loss to conventions.toml"));
        }
        if stuck > 0 {
            let message =
                format!("{} could not go on without a guess", counted(stuck, "game", "games"));
            return Err(Error::new(ErrorKind::Abandoned, message)
                .with_help("leave out --no-guess, or run in a terminal to open a cell yourself"));
        }
        Ok(())
    }
}

impl Observer for Narrator<'_> {
    fn observe(&mut self, event: &Event) -> Result<()> {
        match *event {
            Event::Found(game) => self.announce(game),
            Event::Note(text) => say(format_args!("note: {text}")),
            Event::Learned(tiles) => {
                say(format_args!(
                    "learned a new look of: {}",
                    tiles.iter().copied().map(Tile::Of).format(", ")
                ));
            }
            Event::Decided(decision) if self.options.dry_run => {
                self.planned = decision.moves.to_vec();
            }
            Event::Decided(_) | Event::Saw(..) => {}
            Event::GameOver(report) => return self.report(report),
        }
        Ok(())
    }

    fn ask(&mut self, request: UserRequest) -> bool {
        self.user_sees_game && answer(request, self.questions)
    }
}
