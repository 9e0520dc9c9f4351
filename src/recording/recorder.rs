//! An observer that writes games down.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::journal::{End, JOURNAL, Line, Step};
use super::sidecar::FORMAT;
use super::{Recording, Sidecar};
use crate::board::State;
use crate::bot::{Decision, Event, Observer, UserRequest};
use crate::error::{Error, Result};
use crate::files::file_error;
use crate::frame::{Frame, Rect};
use crate::solver::GUESSING;

/// Passes every event on to another observer.
pub(crate) struct Recorder<'a> {
    inner: &'a mut dyn Observer,
    folder: PathBuf,
    /// Opened with the first step, so that a play that never starts replaces nothing.
    journal: Option<File>,
    has_rules: bool,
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
        Self { inner, folder: folder.to_owned(), journal: None, has_rules: false, game: 1, step: 0 }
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

    /// Saves the next picture, and returns its name. It comes before its line, so that the journal
    /// never names one that is missing.
    fn write_picture(&mut self, picture: &Frame) -> Result<String> {
        if self.journal.is_none() {
            self.journal = Some(self.start().map_err(file_error(&self.folder))?);
        }
        self.step += 1;
        let name = picture_name(self.game, self.step);
        picture.save_png(&self.folder.join(&name)).map(|()| name)
    }

    fn write_step(&mut self, decision: &Decision) -> Result<()> {
        let &Decision { picture: Some(picture), board, options, patterns, style, moves, .. } =
            decision
        else {
            return Ok(());
        };
        let name = self.write_picture(picture)?;
        if !std::mem::replace(&mut self.has_rules, true) {
            for text in patterns.texts() {
                self.append(&Line::Rules { format: FORMAT, text: text.to_owned() })?;
            }
        }
        let (bounds, area) = (decision.grid.bounds(), picture.area());
        let grid = Rect { x: bounds.x - area.x, y: bounds.y - area.y, ..bounds };
        let state = match moves {
            _ if board.is_lost() => State::Lost,
            [] => State::Won,
            _ => State::Playing,
        };
        self.append(&Line::Step(Box::new(Step {
            game: self.game,
            picture: name,
            labels: Sidecar::without_total(decision.profile_name, grid, board, state),
            solved_with: board.mines(),
            level: options.level.name().to_owned(),
            guessing: GUESSING,
            rule: options.rule,
            style,
            click_rules: Some(decision.click_rules),
            chosen_by: decision.chooser,
            is_learned: decision.is_learned,
            moves: moves.to_vec(),
        })))
    }
}

impl Observer for Recorder<'_> {
    fn observe(&mut self, event: &Event) -> Result<()> {
        self.inner.observe(event)?;
        match event {
            Event::Decided(decision) => self.write_step(decision),
            Event::Saw(picture, shows) => {
                let picture = self.write_picture(picture)?;
                self.append(&Line::Picture {
                    format: FORMAT,
                    game: self.game,
                    picture,
                    shows: (*shows).to_owned(),
                })
            }
            Event::GameOver(report) => {
                self.append(&Line::End(End {
                    format: FORMAT,
                    game: self.game,
                    result: report.outcome,
                    seconds: Some(report.seconds),
                    clicks: Some(report.clicks),
                }))?;
                (self.game, self.step) = (self.game + 1, 0);
                Ok(())
            }
            Event::Found(_) | Event::Note(_) | Event::Learned(..) => Ok(()),
        }
    }

    fn ask(&mut self, request: UserRequest) -> bool {
        self.inner.ask(request)
    }

    fn wants_pictures(&self) -> bool {
        true
    }
}
