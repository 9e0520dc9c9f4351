//! `minesight calibrate`.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::arguments::{PlaceArguments, ShelfArgument};
use super::output::{Output, counted, say};
use super::questions::Questions;
use super::read::{open_input, read_text_board};
use super::tile_picture::show_tile;
use crate::board::Cell;
use crate::error::{Error, ErrorKind, Result};
use crate::files::{FileKind, Input, OutputGuard};
use crate::frame::Frame;
use crate::learning::{
    Appearance, Doubt, Draft, FrameWithGrid, Picture, PictureSet, Sample, locate_in_shot, sheet,
};
use crate::profile::{Shelf, Tile, from_file};
use crate::solver;

#[derive(Args)]
pub(super) struct Arguments {
    /// Pictures of whole boards with many opened cells [default: play the game on the screen]
    #[arg(value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// The profile to write. One that exists is extended
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the profile instead, and the recording
    #[arg(long)]
    force: bool,
    /// A text board that names the cells of a picture, with ~ for any. Once for each, in order
    #[arg(long, value_name = "BOARD", requires = "images")]
    labels: Vec<PathBuf>,
    /// Where to draw the tiles with their names [default: beside the profile, as NAME.tiles.png]
    #[arg(long, value_name = "OUT.png")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    place: PlaceArguments,
    #[command(flatten)]
    shelf: ShelfArgument,
    #[command(flatten)]
    questions: Questions,
    #[cfg(feature = "desktop")]
    #[command(flatten)]
    probe: super::probe::ProbeArguments,
}

/// What was learned, to be written down.
pub(super) struct Learned<'a> {
    pub samples: &'a [Sample],
    pub shots: &'a [FrameWithGrid<'a>],
    /// For each look that has no name, where it is, what it may be, and how it looks.
    pub doubts: Vec<(String, &'a Doubt, &'a Appearance)>,
}

fn tile_names(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(|&cell| Tile::Of(cell).to_string()).collect()
}

fn describe(place: &str, doubt: &Doubt) -> String {
    let cells = format!("the tile at {place} ({})", counted(doubt.cells.len(), "cell", "cells"));
    match tile_names(&doubt.options).join(", ") {
        names if names.is_empty() => format!("nothing explains {cells}"),
        names => format!("{cells} may be any of: {names}"),
    }
}

impl Arguments {
    fn sheet(&self) -> PathBuf {
        self.sheet.clone().unwrap_or_else(|| self.out.with_extension("tiles.png"))
    }

    /// Fails before any work is done if its result could not be kept.
    fn draft<'a>(&self, shelf: &'a Shelf) -> Result<Draft<'a>> {
        let mut guard = OutputGuard::new(self.images.iter().chain(&self.labels), self.force);
        // Whether the file is a profile is found out below, with a message that names the line.
        guard.check(&self.out, FileKind { name: "a profile", begins: |_| true })?;
        guard.check(&self.sheet(), FileKind::PNG)?;
        if self.force || !self.out.exists() {
            return Ok(Draft::new(shelf, &self.out, "Learned by `minesight calibrate`"));
        }
        from_file(&self.out).and_then(|source| Draft::of(shelf, source)).map_err(|error| {
            error.with_help("mend the profile to extend it, or replace it with --force")
        })
    }

    fn pictures(&self) -> Result<Vec<Picture>> {
        if self.place.monitor.is_some() {
            return Err(Error::bad_input("--monitor does not apply to a picture"));
        }
        if self.labels.len() > self.images.len() {
            return Err(Error::bad_input("there are more --labels than pictures"));
        }
        let labels = |path: &PathBuf| {
            let board = read_text_board(Input::open(path)?)?;
            solver::judge(&board)
                .map(|_| board)
                .map_err(|error| Error::bad_input(error.to_string()).at(path.display()))
        };
        let picture = |(at, path): (usize, &PathBuf)| {
            let frame = Frame::from_input(open_input(path)?)?;
            let (name, region) = (path.display().to_string(), self.place.region_in(frame.area())?);
            Ok(Picture {
                name,
                grid: self.place.grid_in(frame.area())?,
                frame,
                region,
                labels: self.labels.get(at).map(labels).transpose()?,
            })
        };
        self.images.iter().enumerate().map(picture).collect()
    }

    /// Asks about each doubt, the largest first, since an answer may settle others.
    fn ask_about(&self, set: &mut PictureSet) {
        let mut passed = Vec::new();
        while let Some(doubt) =
            set.labelling.doubts.iter().find(|doubt| !passed.contains(&doubt.cells[0]))
        {
            let cells = doubt.cells.clone();
            if self.questions.can_ask() {
                let (page, cell) = cells[0];
                show_tile(&set.snapshots[page].looks[cell].pixels);
            }
            let question = format!(
                "{}\nIts name, or nothing to leave it out:",
                describe(&set.place(cells[0]), doubt)
            );
            let Some(answer) = self.questions.ask(&question) else { return };
            let by_symbol = answer.chars().exactly_one().ok().and_then(Cell::from_symbol);
            let name =
                by_symbol.map_or_else(|| Tile::try_from(answer.to_lowercase()).map(Tile::cell), Ok);
            match name {
                _ if answer.is_empty() || name == Ok(Cell::Unreadable) => passed.push(cells[0]),
                Ok(name) => set.settle(&cells, name).unwrap_or_else(|error| {
                    say(&error);
                    error.help().into_iter().for_each(say);
                }),
                Err(mistake) => say(mistake),
            }
        }
    }

    /// Writes the profile and its sheet, and reports on them.
    fn finish(&self, draft: &Draft, learned: &Learned, output: &mut Output) -> Result<()> {
        let (profile, sheet_path) = (draft.profile()?, self.sheet());
        for (place, doubt, _) in &learned.doubts {
            say(format_args!("left out: {}", describe(place, doubt)));
        }
        let is_found = learned.shots.iter().all(|&shot| locate_in_shot(&profile, shot).is_some());
        let lacks_numbers = learned
            .doubts
            .iter()
            .any(|(_, doubt, _)| doubt.options.iter().any(|cell| cell.is_open()));
        let verdict = verdict(is_found, lacks_numbers);
        // A profile that is only extended loses nothing by the numbers that are left out.
        if self.out.is_file() && (self.force || !is_found) {
            let kept = format!("{} was left as it is", self.out.display());
            verdict.clone().map_err(|error| error.at(kept))?;
        }
        self.shelf.shelf().save(&self.out, &draft.text())?;
        let unnamed = learned.doubts.iter().map(|&(_, _, look)| look).take(24).collect_vec();
        sheet(&profile.skin, learned.samples, &unnamed).save_png(&sheet_path)?;
        let tiles = Tile::all().filter(|&tile| tile != Tile::PressedQuestion);
        let (known, missing): (Vec<_>, Vec<_>) = tiles.partition(|&tile| profile.skin.knows(tile));
        let [known, missing] =
            [known, missing].map(|tiles| tiles.iter().map(Tile::to_string).collect_vec());
        let doubts = learned.doubts.iter().map(|(place, doubt, _)| {
            json!({ "place": place, "cells": doubt.cells.len(), "options": tile_names(&doubt.options) })
        });
        let json = json!({
            "profile": profile.name, "file": self.out.display().to_string(),
            "sheet": sheet_path.display().to_string(),
            "tiles": known, "missing_tiles": missing, "doubts": doubts.collect_vec(),
        });
        output.result(&json, || {
            let never = if missing.is_empty() { "none".into() } else { missing.join(", ") };
            let (out, sheet) = (self.out.display(), sheet_path.display());
            format!(
                "wrote {out}; check its tiles in {sheet}\ntiles: {}\nnever seen: {never}",
                known.join(", ")
            )
        })?;
        verdict
    }
}

/// Fails if the learned profile would not serve for the pictures that it was learned from.
fn verdict(is_found: bool, lacks_numbers: bool) -> Result<()> {
    if !is_found {
        return Err(Error::new(
            ErrorKind::NoBoard,
            "the profile does not find its board in every picture",
        )
        .with_help("add a picture that shows more tiles, or raise `noise` and `slack` in it"));
    }
    if lacks_numbers {
        return Err(Error::new(
            ErrorKind::Unreadable,
            "the pictures leave more than one naming of the numbers",
        )
        .with_help(
            "add pictures, give a text board with --labels, or run in a terminal to be asked",
        ));
    }
    Ok(())
}

#[cfg(feature = "desktop")]
fn by_playing(arguments: &Arguments, mut draft: Draft, output: &mut Output) -> Result<()> {
    let found = arguments.probe.learn(
        &arguments.place,
        &arguments.questions,
        arguments.force,
        &mut draft,
    )?;
    // It is the board as it is now that `play` must find.
    let shots = Vec::from_iter(found.shots.last().map(|frame| (frame, &found.grid)));
    arguments.finish(
        &draft,
        &Learned { samples: &found.samples, shots: &shots, doubts: Vec::new() },
        output,
    )
}

#[cfg(not(feature = "desktop"))]
fn by_playing(_: &Arguments, _: Draft, _: &mut Output) -> Result<()> {
    Err(super::no_desktop())
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let shelf = arguments.shelf.shelf();
    let mut draft = arguments.draft(&shelf)?;
    if arguments.images.is_empty() {
        return by_playing(arguments, draft, output);
    }
    let pictures = arguments.pictures()?;
    let mut set = PictureSet::new(&pictures, &draft)?;
    arguments.ask_about(&mut set);
    let (samples, shots) = (set.samples(), set.shots());
    set.write_into(&mut draft)?;
    let doubts = set.labelling.doubts.iter().map(|doubt| {
        let (page, cell) = doubt.cells[0];
        (set.place((page, cell)), doubt, &*set.snapshots[page].looks[cell])
    });
    arguments.finish(
        &draft,
        &Learned { samples: &samples, shots: &shots, doubts: doubts.collect() },
        output,
    )
}
