//! What `simulate` prints, and how reports on separate ranges of games are added up.

use std::fmt::{self, Write as _};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::score::{Mean, Results};
use super::{Contestant, Simulated};
use crate::board::{Position, Rule};
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::solver::Style;

/// A contestant as a report names it. The level is text, so that the reports of a version with
/// other levels can be added up too.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ContestantName {
    level: String,
    #[serde(default)]
    style: Style,
}

impl From<Contestant> for ContestantName {
    fn from(Contestant { level, style }: Contestant) -> Self {
        Self { level: level.name().to_owned(), style }
    }
}

impl fmt::Display for ContestantName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.style {
            Style::Open => write!(out, "{}", self.level),
            style => write!(out, "{} in the {} style", self.level, style.name()),
        }
    }
}

/// What was played. Reports can be added up only if all of it agrees.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Conditions {
    pub board: String,
    pub rule: Rule,
    pub first: Position,
    #[serde(flatten)]
    pub contestant: ContestantName,
    /// `None` where the layouts were not drawn at random.
    pub seed: Option<u64>,
    /// The names of the patterns of `--rules`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
}

/// How one contestant did.
#[derive(Serialize, Deserialize)]
struct Standing {
    wins: u64,
    win_rate: f64,
    ci95: [f64; 2],
    cpu_ms_per_game: f64,
    /// These are `None` with too few wins, and where a report that lacks them was added in.
    efficiency: Option<f64>,
    efficiency_ci95: Option<[f64; 2]>,
    efficiency_sd: Option<f64>,
}

impl Standing {
    fn efficiency_sample(&self) -> Mean {
        let sample = |mean| Mean::of(self.wins, mean, self.efficiency_sd.unwrap_or_default());
        self.efficiency.map(sample).unwrap_or_default()
    }
}

#[derive(Serialize, Deserialize)]
struct Rival {
    #[serde(flatten)]
    name: ContestantName,
    #[serde(flatten)]
    standing: Standing,
    won_by_both: u64,
    /// The contestant's win rate less this one's.
    lead: f64,
    lead_ci95: [f64; 2],
}

/// The outcome of a `Run`, in the form that `simulate --json` prints and `--sum` reads.
#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    games: u64,
    #[serde(flatten)]
    standing: Standing,
    #[serde(flatten)]
    conditions: Conditions,
    /// The games played, each pair from its first number up to but not including its second.
    ranges: Vec<[u64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Rival>,
}

impl Report {
    pub(super) fn new(
        conditions: Conditions,
        rival: Option<ContestantName>,
        ranges: Vec<[u64; 2]>,
        results: Results,
    ) -> Self {
        // Playing every layout once gives an exact figure, with no interval around it.
        let is_sample = conditions.seed.is_some();
        let interval = |value: f64, interval| if is_sample { interval } else { [value; 2] };
        let [ours, theirs] = [0, 1].map(|side| {
            let score = results.scores()[side];
            let sample = Some(results.efficiency[side]).filter(|all| all.count == score.wins);
            let (sample, exact) = (sample.unwrap_or_default(), |value| [value; 2]);
            Standing {
                wins: score.wins,
                win_rate: score.rate(),
                ci95: interval(score.rate(), score.interval()),
                cpu_ms_per_game: results.cpu_seconds[side] * 1000.0 / score.games as f64,
                efficiency: sample.value(),
                efficiency_ci95: if is_sample {
                    sample.interval()
                } else {
                    sample.value().map(exact)
                },
                efficiency_sd: sample.deviation(),
            }
        });
        let against = rival.map(|name| Rival {
            name,
            standing: theirs,
            won_by_both: results.won_by_both,
            lead: results.lead(),
            lead_ci95: interval(results.lead(), results.lead_interval()),
        });
        Self { games: results.games, standing: ours, conditions, ranges, against }
    }

    pub(super) fn summary(&self) -> Simulated {
        let Standing { wins, ci95, efficiency, efficiency_ci95, .. } = self.standing;
        Simulated { games: self.games, wins, win_rate_ci95: ci95, efficiency, efficiency_ci95 }
    }

    fn rival_name(&self) -> Option<ContestantName> {
        self.against.as_ref().map(|rival| rival.name.clone())
    }

    fn results(&self) -> Results {
        let rival = self.against.as_ref();
        let sides = [Some(&self.standing), rival.map(|rival| &rival.standing)];
        let seconds = |side: &Standing| side.cpu_ms_per_game * self.games as f64 / 1000.0;
        Results {
            games: self.games,
            wins: sides.map(|side| side.map_or(0, |side| side.wins)),
            cpu_seconds: sides.map(|side| side.map_or(0.0, seconds)),
            efficiency: sides.map(|side| side.map(Standing::efficiency_sample).unwrap_or_default()),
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
    pub(crate) fn sum(files: &[PathBuf]) -> Result<Self> {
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
        if self.conditions != other.conditions || self.rival_name() != other.rival_name() {
            let message = "the board, rule, first click, levels, styles, rules or seed differ from those before";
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
        Ok(Self::new(self.conditions.clone(), self.rival_name(), ranges, results))
    }

    pub(crate) fn describe(&self) -> String {
        let Self { games, conditions, .. } = self;
        let interval = |[low, high]: [f64; 2], unit: &str| match conditions.seed {
            Some(_) => {
                format!("95% interval {:.2}{unit} to {:.2}{unit}", low * 100.0, high * 100.0)
            }
            None => "every layout".to_owned(),
        };
        let line = |name: &ContestantName, standing: &Standing| {
            let Standing { wins, win_rate, ci95, cpu_ms_per_game, .. } = *standing;
            let mut line = format!(
                "{}, {name}: won {wins} of {games}, {:.2}% ({}), {cpu_ms_per_game:.3} CPU ms a game",
                conditions.board,
                win_rate * 100.0,
                interval(ci95, "%"),
            );
            if let Some(efficiency) = standing.efficiency {
                let _ = write!(line, ", efficiency {:.2}%", efficiency * 100.0);
            }
            if let Some(ci95) = standing.efficiency_ci95 {
                let _ = write!(line, " ({})", interval(ci95, "%"));
            }
            line
        };
        let mut text = line(&conditions.contestant, &self.standing);
        if let Some(rival) = &self.against {
            let [ours, theirs] = self.results().won_alone();
            let _ = write!(
                text,
                "\n{}\n{} less {}: {:+.2} points ({}); won by the first alone {ours}, by the second alone {theirs}",
                line(&rival.name, &rival.standing),
                conditions.contestant,
                rival.name,
                rival.lead * 100.0,
                interval(rival.lead_ci95, ""),
            );
        }
        text
    }
}
