//! Tells the user what the bot is doing, and how its games went.

use std::collections::BTreeMap;
use std::io::{IsTerminal, stdin};

use itertools::Itertools;
use serde_json::json;

use super::output::{Output, counted, say};
use super::read::mention_others;
use crate::bot::{Event, Move, Observer, Outcome, PlayOptions, Report};
use crate::error::{Error, ErrorKind, Result};
use crate::learning::Sample;
use crate::profile::Tile;

pub(super) struct Narrator<'a> {
    output: &'a mut Output,
    options: &'a PlayOptions,
    /// Said once, with the first board that is found.
    preamble: Option<String>,
    user_sees_game: bool,
    planned: Vec<Move>,
    /// Each finished game's outcome and seconds.
    games: Vec<(Outcome, f64)>,
    /// The tiles that were learned in play, by the name of the profile that lacks them.
    pub learned: BTreeMap<String, Vec<Sample>>,
}

impl<'a> Narrator<'a> {
    pub(super) fn new(
        output: &'a mut Output,
        options: &'a PlayOptions,
        preamble: String,
        user_sees_game: bool,
    ) -> Self {
        Self {
            output,
            options,
            preamble: Some(preamble),
            user_sees_game,
            planned: Vec::new(),
            games: Vec::new(),
            learned: BTreeMap::new(),
        }
    }

    pub(super) fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.games.iter().map(|&(outcome, _)| outcome)
    }

    fn report(&mut self, report: &Report) -> Result<()> {
        let &Report { outcome, size, seconds, clicks, guesses, lost_on_guess } = report;
        let mut json = json!({
            "result": outcome, "board_size": size.to_string(), "seconds": (seconds * 1000.0).round() / 1000.0,
            "clicks": clicks, "guesses": guesses, "lost_on_guess": lost_on_guess,
        });
        if self.options.dry_run {
            json["planned"] = json!(self.planned);
            return self.output.result(&json, || self.planned.iter().join("\n"));
        }
        self.games.push((outcome, seconds));
        let result = match outcome {
            Outcome::Won => "won",
            Outcome::Lost if lost_on_guess => "lost on a guess",
            Outcome::Lost => {
                "lost on a cell that was proven safe, which is a bug or a wrong --mines,"
            }
            Outcome::Stuck => "stuck",
            Outcome::Stopped => "stopped",
        };
        let (number, of) = (self.games.len(), self.options.games);
        let effort = format!(
            "{}, {}",
            counted(clicks, "click", "clicks"),
            counted(guesses, "guess", "guesses")
        );
        let line = format!("game {number} of {of}: {result} in {seconds:.2} s ({size}, {effort})");
        if self.output.json {
            say(&line);
        }
        self.output.result(&json, || line)
    }

    /// Sums the games up, and passes on how the play ended. A stuck game is a failure.
    pub(super) fn finish(&self, played: Result<()>) -> Result<()> {
        let count = |wanted| self.outcomes().filter(|&outcome| outcome == wanted).count();
        let (won, lost, stuck) = (count(Outcome::Won), count(Outcome::Lost), count(Outcome::Stuck));
        if self.games.len() > 1 {
            let wins = self.games.iter().filter(|(outcome, _)| *outcome == Outcome::Won);
            let times = wins.map(|&(_, seconds)| seconds).sorted_by(f64::total_cmp).collect_vec();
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
            Event::Found(target) => {
                let (size, bounds) = (target.grid.size(), target.grid.bounds());
                say(format_args!(
                    "found a {size} board of `{}` at {},{}",
                    target.profile.name, bounds.x, bounds.y
                ));
                mention_others(&target.others);
                self.preamble.take().into_iter().for_each(say);
            }
            Event::Note(text) => say(format_args!("note: {text}")),
            Event::Learned(target, samples) => {
                let tiles = samples.iter().map(|sample| sample.cell).unique().map(Tile::Of);
                say(format_args!("learned a new look of: {}", tiles.format(", ")));
                self.learned
                    .entry(target.profile.name.clone())
                    .or_default()
                    .extend_from_slice(samples);
            }
            Event::Decided(decision) if self.options.dry_run => {
                self.planned = decision.moves.to_vec();
            }
            Event::Decided(_) => {}
            Event::GameOver(report) => return self.report(report),
        }
        Ok(())
    }

    fn ask_for_a_move(&mut self, suggestion: Move) -> bool {
        let can_ask = stdin().is_terminal() && self.user_sees_game;
        if can_ask {
            say(format_args!(
                "nothing is certain: open a cell, and the bot goes on (its guess would be {})",
                suggestion.cell
            ));
        }
        can_ask
    }
}
