//! `minesight calibrate`.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::arguments::{PlaceArguments, ShelfArgument};
use super::output::{Output, counted, say};
use super::questions::Questions;
use super::read::open_input;
use crate::board::{Board, Cell};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{read_text, write_whole};
use crate::frame::Frame;
use crate::learning::{
    Appearance, Doubt, Draft, Picture, Portfolio, Sample, Shot, sheet, sighting_of,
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
    /// Replace the profile instead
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
    live: super::lesson::LiveArguments,
}

/// What was learned, to be written down.
pub(super) struct Harvest<'a> {
    pub samples: &'a [Sample],
    pub shots: &'a [Shot<'a>],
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
        let sheet = self.sheet();
        for path in [&self.out, &sheet] {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let is_input =
                self.images.iter().chain(&self.labels).any(|input| is_same_file(input, path));
            let fault = if path.is_dir() {
                "this is a folder"
            } else if folder.is_some_and(|folder| !folder.is_dir()) {
                "its folder does not exist"
            } else if is_input || sheet == self.out {
                "this file is named twice, and would be overwritten"
            } else {
                continue;
            };
            return Err(Error::bad_input(fault).at(path.display()));
        }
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
            let board = read_text(path)?.parse::<Board>().and_then(|board| {
                solver::judge(&board).map_err(|error| Error::bad_input(error.to_string()))?;
                Ok(board)
            });
            board.map_err(|error| error.at(path.display()))
        };
        let picture = |(at, path): (usize, &PathBuf)| {
            let frame = Frame::from_input(open_input(path)?)?;
            let (name, region) = (path.display().to_string(), self.place.region_in(frame.area())?);
            Ok(Picture {
                name,
                frame,
                region,
                labels: self.labels.get(at).map(labels).transpose()?,
            })
        };
        self.images.iter().enumerate().map(picture).collect()
    }

    /// Asks about each doubt, the largest first, since an answer may settle others.
    fn ask_about(&self, portfolio: &mut Portfolio) {
        let mut passed = Vec::new();
        while let Some(doubt) =
            portfolio.findings.doubts.iter().find(|doubt| !passed.contains(&doubt.cells[0]))
        {
            let cells = doubt.cells.clone();
            let question = format!(
                "{}\nIts name, or nothing to leave it out:",
                describe(&portfolio.place(cells[0]), doubt)
            );
            let Some(answer) = self.questions.ask(&question) else { return };
            let by_symbol = answer.chars().exactly_one().ok().and_then(Cell::from_symbol);
            let name =
                by_symbol.map_or_else(|| Tile::try_from(answer.to_lowercase()).map(Tile::cell), Ok);
            match name {
                _ if answer.is_empty() || name == Ok(Cell::Unreadable) => passed.push(cells[0]),
                Ok(name) => portfolio.settle(&cells, name).unwrap_or_else(|error| {
                    say(&error);
                    error.help().into_iter().for_each(say);
                }),
                Err(mistake) => say(mistake),
            }
        }
    }

    /// Writes the profile and its sheet, and reports on them.
    fn finish(&self, draft: &Draft, harvest: &Harvest, output: &mut Output) -> Result<()> {
        let (profile, sheet_path) = (draft.profile()?, self.sheet());
        write_whole(&self.out, draft.text().as_bytes())?;
        let unnamed = harvest.doubts.iter().map(|&(_, _, look)| look).take(24).collect_vec();
        sheet(&profile.skin, harvest.samples, &unnamed).save_png(&sheet_path)?;
        let tiles = Tile::all().filter(|&tile| tile != Tile::PressedQuestion);
        let (known, missing): (Vec<_>, Vec<_>) = tiles.partition(|&tile| profile.skin.knows(tile));
        let [known, missing] =
            [known, missing].map(|tiles| tiles.iter().map(Tile::to_string).collect_vec());
        let doubts = harvest.doubts.iter().map(|(place, doubt, _)| {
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
        for (place, doubt, _) in &harvest.doubts {
            say(format_args!("left out: {}", describe(place, doubt)));
        }
        if harvest.shots.iter().any(|&shot| sighting_of(&profile, shot).is_none()) {
            return Err(Error::new(
                ErrorKind::NoBoard,
                "the profile does not find its board in every picture",
            )
            .with_help("add a picture that shows more tiles, or raise `noise` and `slack` in it"));
        }
        if harvest
            .doubts
            .iter()
            .any(|(_, doubt, _)| doubt.options.iter().any(|cell| cell.is_open()))
        {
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
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

#[cfg(feature = "desktop")]
fn by_playing(arguments: &Arguments, mut draft: Draft, output: &mut Output) -> Result<()> {
    let lore = arguments.live.learn(&arguments.place, &arguments.questions, &mut draft)?;
    // It is the board as it is now that `play` must find.
    let shots = Vec::from_iter(lore.shots.last().map(|frame| (frame, &lore.grid)));
    arguments.finish(
        &draft,
        &Harvest { samples: &lore.samples, shots: &shots, doubts: Vec::new() },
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
    let mut portfolio = Portfolio::new(&pictures, &draft)?;
    arguments.ask_about(&mut portfolio);
    let (samples, shots) = (portfolio.samples(), portfolio.shots());
    draft.add_tiles(&samples, &shots)?;
    let doubts = portfolio.findings.doubts.iter().map(|doubt| {
        let (page, cell) = doubt.cells[0];
        (portfolio.place((page, cell)), doubt, &*portfolio.pages[page].looks[cell])
    });
    arguments.finish(
        &draft,
        &Harvest { samples: &samples, shots: &shots, doubts: doubts.collect() },
        output,
    )
}
