//! Writes the files of a recording.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Sidecar;
use super::journal::{End, JOURNAL, Line, Step};
use super::sidecar::FORMAT;
use crate::board::{Board, Rule, State};
use crate::bot::{Chooser, Outcome};
use crate::error::Result;
use crate::files::file_error;
use crate::frame::{Frame, Rect};
use crate::solver::{GUESSING, Level, Move, Style};

/// The pictures and the journal of one recording, which the bot and the assistant both write to.
pub(crate) struct RecordingWriter {
    folder: PathBuf,
    /// Opened with the first step, so that a play that never starts replaces nothing.
    journal: Option<File>,
    game: usize,
    step: usize,
}

/// A picture of a game that the user plays, and how its board was read.
pub(crate) struct WatchedPicture {
    pub frame: Frame,
    /// Where the cells are on the screen.
    pub grid: Rect,
    pub profile: String,
    /// These two are as in a step of the journal.
    pub is_learned: bool,
    pub is_inferred: bool,
}

fn picture_name(game: usize, step: usize) -> String {
    format!("game-{game:04}-step-{step:04}.png")
}

fn is_picture_name(name: &str) -> bool {
    let numbers =
        name.strip_prefix("game-").and_then(|rest| rest.strip_suffix(".png")?.split_once("-step-"));
    numbers
        .is_some_and(|(game, step)| game.parse::<usize>().is_ok() && step.parse::<usize>().is_ok())
}

impl RecordingWriter {
    /// Replaces the recording in `folder`, if there is one. Other files there are left alone.
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), journal: None, game: 1, step: 0 }
    }

    /// The number of the game that the next step belongs to, from 1.
    pub(crate) fn game(&self) -> usize {
        self.game
    }

    fn start(&self) -> std::io::Result<File> {
        let journal = File::create(self.folder.join(JOURNAL))?;
        for entry in self.folder.read_dir()? {
            let entry = entry?;
            if entry.file_name().to_str().is_some_and(is_picture_name) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(journal)
    }

    /// One write for each line, so that a kill can spoil only the last.
    pub(super) fn append(&mut self, line: &Line) -> Result<()> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        let mut write =
            || journal.write_all(format!("{}\n", serde_json::to_string(line)?).as_bytes());
        write().map_err(file_error(&self.folder.join(JOURNAL)))
    }

    /// Saves the next picture, and returns its name. It comes before its line, so that the journal
    /// never names one that is missing.
    pub(super) fn write_picture(&mut self, picture: &Frame) -> Result<String> {
        if self.journal.is_none() {
            self.journal = Some(self.start().map_err(file_error(&self.folder))?);
        }
        self.step += 1;
        let name = picture_name(self.game, self.step);
        picture.save_png(&self.folder.join(&name)).map(|()| name)
    }

    /// Writes a board of the user's game, and the `moves` that were made on it.
    pub(crate) fn write_watched(
        &mut self,
        picture: &WatchedPicture,
        board: &Board,
        state: State,
        moves: &[Move],
    ) -> Result<()> {
        let (name, area) = (self.write_picture(&picture.frame)?, picture.frame.area());
        let grid = Rect { x: picture.grid.x - area.x, y: picture.grid.y - area.y, ..picture.grid };
        self.append(&Line::Step(Box::new(Step {
            game: self.game,
            picture: name,
            labels: Sidecar::without_total(&picture.profile, grid, board, state),
            solved_with: board.mines(),
            level: Level::default().name().to_owned(),
            guessing: GUESSING,
            rule: Rule::default(),
            style: Style::default(),
            click_rules: None,
            chosen_by: Chooser::User,
            is_learned: picture.is_learned,
            is_inferred: picture.is_inferred,
            moves: moves.to_vec(),
        })))
    }

    pub(crate) fn end_game(
        &mut self,
        result: Outcome,
        seconds: Option<f64>,
        clicks: Option<usize>,
    ) -> Result<()> {
        self.append(&Line::End(End { format: FORMAT, game: self.game, result, seconds, clicks }))?;
        (self.game, self.step) = (self.game + 1, 0);
        Ok(())
    }

    /// Ends the game that is being written, if there is one, as unfinished.
    pub(crate) fn leave_game(&mut self) -> Result<()> {
        if self.step == 0 { Ok(()) } else { self.end_game(Outcome::Stopped, None, None) }
    }
}
