//! An observer that writes games down.

use std::fs;
use std::path::Path;

use super::journal::{Line, Step};
use super::sidecar::FORMAT;
use super::{Recording, RecordingWriter, Sidecar};
use crate::bot::{Decision, Event, Observer, UserRequest};
use crate::error::{Error, Result};
use crate::files::file_error;
use crate::frame::Rect;
use crate::solver::GUESSING;
use crate::tracking::ending::state_of;

/// Passes every event on to another observer.
pub(crate) struct Recorder<'a> {
    inner: &'a mut dyn Observer,
    writer: RecordingWriter,
    has_rules: bool,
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
        Self { inner, writer: RecordingWriter::new(folder), has_rules: false }
    }

    fn write_step(&mut self, decision: &Decision) -> Result<()> {
        let &Decision { picture: Some(picture), board, options, patterns, style, moves, .. } =
            decision
        else {
            return Ok(());
        };
        let name = self.writer.write_picture(picture)?;
        if !std::mem::replace(&mut self.has_rules, true) {
            for text in patterns.texts() {
                self.writer.append(&Line::Rules { format: FORMAT, text: text.to_owned() })?;
            }
        }
        let (bounds, area) = (decision.grid.bounds(), picture.area());
        let grid = Rect { x: bounds.x - area.x, y: bounds.y - area.y, ..bounds };
        let state = state_of(board, moves);
        self.writer.append(&Line::Step(Box::new(Step {
            game: self.writer.game(),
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
            is_inferred: decision.is_inferred,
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
                let picture = self.writer.write_picture(picture)?;
                self.writer.append(&Line::Picture {
                    format: FORMAT,
                    game: self.writer.game(),
                    picture,
                    shows: (*shows).to_owned(),
                })
            }
            Event::GameOver(report) => {
                self.writer.end_game(report.outcome, Some(report.seconds), Some(report.clicks))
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
