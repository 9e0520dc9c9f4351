//! What `simulate` prints, and how reports on separate ranges of games are added up.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::board::{Position, Rule};
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::simulation::{Results, Score};

/// What was played. Reports can be added up only if all of it agrees.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Trial {
    pub board: String,
    pub rule: Rule,
    pub first: Position,
    pub level: String,
    /// `None` where the layouts were not drawn at random.
    pub seed: Option<u64>,
    /// The names of the patterns of `--rules`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Standing {
    wins: u64,
    win_rate: f64,
    ci95: [f64; 2],
    cpu_ms_per_game: f64,
}

#[derive(Serialize, Deserialize)]
struct Rival {
    level: String,
    #[serde(flatten)]
    standing: Standing,
    won_by_both: u64,
    /// The level's win rate less this one's.
    lead: f64,
    lead_ci95: [f64; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    games: u64,
    #[serde(flatten)]
    standing: Standing,
    #[serde(flatten)]
    trial: Trial,
    /// The games played, each pair from its first number up to but not including its second.
    ranges: Vec<[u64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Rival>,
}

impl Report {
    pub(super) fn new(
        trial: Trial,
        rival: Option<String>,
        ranges: Vec<[u64; 2]>,
        results: Results,
    ) -> Self {
        // Every layout once is no sample.
        let interval =
            |value: f64, interval| if trial.seed.is_some() { interval } else { [value; 2] };
        let standing = |score: Score, seconds: f64| Standing {
            wins: score.wins,
            win_rate: score.rate(),
            ci95: interval(score.rate(), score.interval()),
            cpu_ms_per_game: seconds * 1000.0 / score.games as f64,
        };
        let [ours, theirs] =
            [0, 1].map(|side| standing(results.scores()[side], results.cpu_seconds[side]));
        let against = rival.map(|level| Rival {
            level,
            standing: theirs,
            won_by_both: results.won_by_both,
            lead: results.lead(),
            lead_ci95: interval(results.lead(), results.lead_interval()),
        });
        Self { games: results.games, standing: ours, trial, ranges, against }
    }

    fn rival_level(&self) -> Option<String> {
        self.against.as_ref().map(|rival| rival.level.clone())
    }

    fn results(&self) -> Results {
        let rival = self.against.as_ref();
        let sides = [Some(&self.standing), rival.map(|rival| &rival.standing)];
        let seconds = |side: &Standing| side.cpu_ms_per_game * self.games as f64 / 1000.0;
        Results {
            games: self.games,
            wins: sides.map(|side| side.map_or(0, |side| side.wins)),
            cpu_seconds: sides.map(|side| side.map_or(0.0, seconds)),
            won_by_both: rival.map_or(0, |rival| rival.won_by_both),
        }
    }

    fn checked(read: serde_json::Result<Self>) -> Result<Self> {
        let report = read.map_err(|cause| {
            Error::bad_input(format!("this is no result of `simulate --json`: {cause}"))
        })?;
        let Results { games, wins, won_by_both, .. } = report.results();
        let length = |&[from, to]: &[u64; 2]| to.checked_sub(from).filter(|&games| games > 0);
        let in_ranges =
            report.ranges.iter().try_fold(0u64, |sum, range| sum.checked_add(length(range)?));
        if in_ranges != Some(games)
            || games == 0
            || wins.iter().any(|&wins| wins > games || wins < won_by_both)
        {
            return Err(Error::bad_input("the counts of games and wins do not fit together"));
        }
        Ok(report)
    }

    /// Adds up the reports in `files`, each of which may hold several.
    pub(super) fn sum(files: &[PathBuf]) -> Result<Self> {
        let mut sum: Option<Self> = None;
        for file in files {
            let text = read_text(file)?;
            for (number, read) in (1..).zip(serde_json::Deserializer::from_str(&text).into_iter()) {
                let add = |next| if let Some(sum) = &sum { sum.plus(&next) } else { Ok(next) };
                let place = format!("{}: result {number}", file.display());
                sum = Some(Self::checked(read).and_then(add).map_err(|error| error.at(place))?);
            }
        }
        let names = || files.iter().map(PathBuf::as_path).map(Path::display).join(", ");
        sum.ok_or_else(|| Error::bad_input("there is no result to add up").at(names()))
    }

    fn plus(&self, other: &Self) -> Result<Self> {
        if self.trial != other.trial || self.rival_level() != other.rival_level() {
            let message =
                "the board, rule, first click, levels, rules or seed differ from those before";
            return Err(Error::bad_input(message));
        }
        let mut ranges: Vec<[u64; 2]> = Vec::new();
        for &[from, to] in self.ranges.iter().chain(&other.ranges).sorted() {
            match ranges.last_mut() {
                Some([_, end]) if from < *end => {
                    return Err(Error::bad_input(format!("game {from} would be counted twice")));
                }
                Some([_, end]) if from == *end => *end = to,
                _ => ranges.push([from, to]),
            }
        }
        let results = self.results() + other.results();
        Ok(Self::new(self.trial.clone(), self.rival_level(), ranges, results))
    }

    pub(super) fn describe(&self) -> String {
        let Self { games, trial, .. } = self;
        let interval = |[low, high]: [f64; 2], unit: &str| match trial.seed {
            Some(_) => {
                format!("95% interval {:.2}{unit} to {:.2}{unit}", low * 100.0, high * 100.0)
            }
            None => "every layout".to_owned(),
        };
        let line = |level: &str, &Standing { wins, win_rate, ci95, cpu_ms_per_game }| {
            format!(
                "{}, {level}: won {wins} of {games}, {:.2}% ({}), {cpu_ms_per_game:.3} CPU ms a game",
                trial.board,
                win_rate * 100.0,
                interval(ci95, "%"),
            )
        };
        let mut text = line(&trial.level, &self.standing);
        if let Some(rival) = &self.against {
            let [ours, theirs] = self.results().won_alone();
            let _ = write!(
                text,
                "\n{}\n{} less {}: {:+.2} points ({}); won by the first alone {ours}, by the second alone {theirs}",
                line(&rival.level, &rival.standing),
                trial.level,
                rival.level,
                rival.lead * 100.0,
                interval(rival.lead_ci95, ""),
            );
        }
        text
    }
}
