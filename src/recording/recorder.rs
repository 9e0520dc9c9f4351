//! An observer that writes games down.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::journal::{JOURNAL, Line, Step};
use super::sidecar::FORMAT;
use super::{Recording, Sidecar};
use crate::board::State;
use crate::bot::{Decision, Event, Move, Observer};
use crate::error::{Error, Result};
use crate::files::file_error;
use crate::frame::Rect;
use crate::solver::GUESSING;

/// Passes every event on to another observer.
pub(crate) struct Recorder<'a> {
    inner: &'a mut dyn Observer,
    folder: PathBuf,
    /// Opened with the first step, so that a play that never starts replaces nothing.
    journal: Option<File>,
    game: usize,
    step: usize,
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

impl<'a> Recorder<'a> {
    /// Fails if `folder` holds a recording that may not be replaced, or cannot be made.
    pub(crate) fn check_folder(folder: &Path, may_replace: bool) -> Result<()> {
        if Recording::is_in(folder) && !may_replace {
            return Err(Error::bad_input("this folder holds a recording already")
                .with_help("name another folder, or add --force to replace it")
                .at(folder.display()));
        }
        fs::create_dir_all(folder).map_err(file_error(folder))
    }

    /// Replaces the recording in `folder`, if there is one. Other files there are left alone.
    pub(crate) fn new(folder: &Path, inner: &'a mut dyn Observer) -> Self {
        Self { inner, folder: folder.to_owned(), journal: None, game: 1, step: 0 }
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
    fn append(&mut self, line: &Line) -> Result<()> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        let mut write =
            || journal.write_all(format!("{}\n", serde_json::to_string(line)?).as_bytes());
        write().map_err(file_error(&self.folder.join(JOURNAL)))
    }

    fn write_step(&mut self, decision: &Decision) -> Result<()> {
        let &Decision { target, picture: Some(picture), board, options, patterns, style, moves } =
            decision
        else {
            return Ok(());
        };
        if self.journal.is_none() {
            self.journal = Some(self.start().map_err(file_error(&self.folder))?);
            for text in patterns.texts() {
                self.append(&Line::Rules { format: FORMAT, text: text.to_owned() })?;
            }
        }
        self.step += 1;
        let name = picture_name(self.game, self.step);
        // The picture comes first, so that the journal never names one that is missing.
        picture.save_png(&self.folder.join(&name))?;
        let (bounds, area) = (target.grid.bounds(), picture.area());
        let grid = Rect { x: bounds.x - area.x, y: bounds.y - area.y, ..bounds };
        let state = match moves {
            _ if board.is_lost() => State::Lost,
            [] => State::Won,
            _ => State::Playing,
        };
        self.append(&Line::Step(Box::new(Step {
            game: self.game,
            picture: name,
            labels: Sidecar::without_total(&target.profile.name, grid, board, state),
            solved_with: board.mines(),
            level: options.level.name().to_owned(),
            guessing: GUESSING,
            rule: options.rule,
            style,
            moves: moves.to_vec(),
        })))
    }
}

impl Observer for Recorder<'_> {
    fn observe(&mut self, event: &Event) -> Result<()> {
        self.inner.observe(event)?;
        match event {
            Event::Decided(decision) => self.write_step(decision),
            Event::GameOver(report) => {
                self.append(&Line::End {
                    format: FORMAT,
                    game: self.game,
                    result: report.outcome,
                })?;
                (self.game, self.step) = (self.game + 1, 0);
                Ok(())
            }
            Event::Found(_) | Event::Note(_) | Event::Learned(..) => Ok(()),
        }
    }

    fn ask_for_a_move(&mut self, suggestion: Move) -> bool {
        self.inner.ask_for_a_move(suggestion)
    }

    fn wants_pictures(&self) -> bool {
        true
    }
}
