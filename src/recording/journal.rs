//! A recording: a folder with one picture for each decision, and a journal of JSON lines.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Sidecar;
use super::relearning::Relearning;
use super::replay::{compare, compare_on_grid};
use super::sidecar::parse_versioned;
use crate::board::Rule;
use crate::bot::{Chooser, Outcome};
use crate::error::{Error, Result};
use crate::files::{file_error, read_line};
use crate::frame::Frame;
use crate::profile::Profiles;
use crate::solver::{Action, ClickRules, GUESSING, Level, Move, Patterns, Solver, Style, plan};

pub(super) const JOURNAL: &str = "recording.jsonl";

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Line {
    /// A rules file that the solver was given.
    Rules {
        format: u32,
        text: String,
    },
    Step(Box<Step>),
    /// A frame that is no board to decide on, such as an ending or a failure.
    Picture {
        format: u32,
        game: usize,
        picture: String,
        shows: String,
    },
    End(End),
    /// A kind that a later version writes.
    #[serde(other)]
    Unknown,
}

/// How a game ended.
#[derive(Serialize, Deserialize)]
pub(super) struct End {
    pub format: u32,
    pub game: usize,
    pub result: Outcome,
    /// Older recordings lack the time, and the count of the clicks that were really sent.
    pub seconds: Option<f64>,
    pub clicks: Option<usize>,
}

/// One look at the game, and what the bot made of it.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub game: usize,
    /// A file in the recording's folder.
    pub picture: String,
    #[serde(flatten)]
    pub labels: Sidecar,
    /// The total that the solver was given, which may be an assumed one.
    pub solved_with: Option<usize>,
    pub level: String,
    /// The [`GUESSING`] of the version that played.
    #[serde(default)]
    pub guessing: u32,
    pub rule: Rule,
    pub style: Style,
    /// What was known of the game's clicks. Older recordings leave that to the profile.
    #[serde(default)]
    pub click_rules: Option<ClickRules>,
    #[serde(default)]
    pub chosen_by: Chooser,
    /// Whether the learner read the board, with no profile's help.
    #[serde(default)]
    pub is_learned: bool,
    /// Whether a part of the board was worked out, because the picture does not show it plainly.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_inferred: bool,
    pub moves: Vec<Move>,
}

pub(crate) struct Recording {
    folder: PathBuf,
    patterns: Patterns,
    pub(super) steps: Vec<Step>,
    pub(super) ends: Vec<End>,
}

impl Recording {
    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(JOURNAL).is_file()
    }

    /// The folder of the recording that `path` names, which may be its journal.
    pub(crate) fn folder_of(path: &Path) -> Option<&Path> {
        let folder = if path.ends_with(JOURNAL) { path.parent()? } else { path };
        Self::is_in(folder).then_some(folder)
    }

    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(JOURNAL);
        let mut journal = BufReader::new(File::open(&path).map_err(file_error(&path))?);
        let (mut steps, mut ends, mut patterns) = (Vec::new(), Vec::new(), Patterns::default());
        for number in 1.. {
            let at_line = |error: Error| error.at(format!("{}: line {number}", path.display()));
            let bytes = match read_line(&mut journal).map_err(file_error(&path))? {
                Some(line) => line.map_err(at_line)?,
                None => break,
            };
            let line = String::from_utf8_lossy(&bytes);
            match parse_versioned(&line) {
                Ok(Line::Step(step))
                    if Path::new(&step.picture).file_name() != Some(step.picture.as_ref()) =>
                {
                    return Err(at_line(Error::bad_input(
                        "`picture` must name a file in the recording's folder",
                    )));
                }
                Ok(Line::Step(step)) => steps.push(*step),
                Ok(Line::End(end)) => ends.push(end),
                Ok(Line::Rules { text, .. }) => {
                    patterns = patterns.and(Patterns::parse(&text).map_err(at_line)?);
                }
                // A kill may cut the last line short.
                Err(error) if line.ends_with('\n') && !line.trim().is_empty() => {
                    return Err(at_line(error));
                }
                _ => {}
            }
        }
        if steps.is_empty() {
            return Err(Error::bad_input("the recording holds no step").at(path.display()));
        }
        Ok(Self { folder: folder.to_owned(), patterns, steps, ends })
    }

    pub(super) fn picture(&self, step: &Step) -> Result<Frame> {
        Frame::open(self.folder.join(&step.picture))
    }

    /// Reads each picture and plans each batch of moves again.
    pub(super) fn differences(&self, profiles: &Profiles) -> Result<Vec<String>> {
        let (mut all, mut relearning) = (Vec::new(), Relearning::default());
        // After a lost life the bot's pictures still show its boards, but not all that its moves rest on.
        let is_in_picture = |step: &&Step| !step.is_inferred || step.chosen_by == Chooser::Solver;
        for step in self.steps.iter().filter(is_in_picture) {
            let picture = self.picture(step)?;
            let mut differences = if step.is_learned {
                relearning.differences(&picture, step)?
            } else if step.chosen_by == Chooser::User {
                compare_on_grid(&picture, &step.labels, profiles)?
            } else {
                compare(&picture, &step.labels, profiles)?
            };
            differences.extend(step.move_differences(profiles, &self.patterns));
            all.extend(
                differences.iter().map(|difference| format!("{}: {difference}", step.picture)),
            );
        }
        Ok(all)
    }
}

impl Step {
    fn move_differences(&self, profiles: &Profiles, patterns: &Patterns) -> Vec<String> {
        if self.labels.board.is_lost() || self.is_inferred || self.chosen_by != Chooser::Solver {
            return Vec::new();
        }
        let name = self.labels.profile.as_deref().unwrap_or_default();
        let profile = profiles.all().iter().find(|profile| profile.name == name);
        let Some(click_rules) = self.click_rules.or(profile.map(|one| one.behaviour.click_rules()))
        else {
            return vec![format!(
                "the moves were made with the profile `{name}`: give it with --profile"
            )];
        };
        let Some(level) = Level::named(&self.level) else {
            return vec![format!(
                "the moves were made at the level `{}`, which this version lacks",
                self.level
            )];
        };
        let mut board = self.labels.board.clone();
        board.set_mines(self.solved_with);
        let mut solver = Solver::new(level).with_patterns(patterns.clone());
        let solution = match solver.solve(&board, self.rule, false) {
            Ok(solution) => solution,
            Err(error) => return vec![error.to_string()],
        };
        let planned = plan(&board, &solution, self.style, click_rules);
        // Which cell a level guesses improves from version to version, and the better cell may be
        // the riskier. So another version's guess replays if it is a guess today too.
        let is_doubtful = |guess: &Move| {
            let risk = solution
                .probabilities
                .get(guess.cell.row)
                .and_then(|row| row.get(guess.cell.column));
            matches!(risk, Some(&Some(risk)) if risk < 1.0)
        };
        if let ([then], [now]) = (self.moves.as_slice(), planned.as_slice())
            && self.guessing != GUESSING
            && [then, now].iter().all(|made| matches!(made.action, Action::Guess | Action::Unmark))
            && solution.safe.is_empty()
            && is_doubtful(then)
        {
            return Vec::new();
        }
        let dropped = self.moves.iter().filter(|made| !planned.contains(made));
        let added = planned.iter().filter(|next| !self.moves.contains(next));
        dropped
            .map(|made| format!("`{made}` was planned then, and is not now"))
            .chain(added.map(|next| format!("`{next}` is planned now, and was not then")))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn differences(guessing: u32, cell: [usize; 2]) -> usize {
        let step = json!({
            "game": 1, "picture": "a.png", "format": 1, "profile": "winxp", "grid": [0, 0, 96, 16],
            "board": ["#1####"], "mines": null, "state": "playing", "solved_with": 3,
            "level": "basic", "guessing": guessing, "rule": "classic", "style": "open",
            "moves": [{"action": "guess", "cell": cell}],
        });
        let step = serde_json::from_value::<Step>(step).unwrap();
        step.move_differences(&Profiles::builtin(), &Patterns::default()).len()
    }

    #[test]
    fn only_another_version_may_have_guessed_another_cell() {
        assert_eq!([differences(GUESSING, [0, 0]), differences(GUESSING, [4, 0])], [0, 2]);
        assert_eq!([differences(0, [4, 0]), differences(0, [1, 0])], [0, 2]);
    }
}
