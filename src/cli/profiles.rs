//! `minesight profiles`.

use std::env::consts::OS;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use itertools::Itertools;
use serde_json::json;

use super::arguments::ShelfArgument;
use super::output::{Output, escaped, say};
use crate::calibration;
use crate::error::Result;
use crate::frame::Frame;
use crate::profile::{Shelf, Tile};
use crate::recording::Sidecar;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    shelf: ShelfArgument,
}

#[derive(Subcommand)]
enum Action {
    /// List the built-in profiles and the user's own (the default)
    List,
    /// Print a profile's file
    Show { name: PathBuf },
    /// Check a profile for mistakes, as it would be on each system
    Check { file: PathBuf },
    /// Print the patches that a profile needs to read labelled pictures as well
    Measure {
        #[arg(value_name = "NAME|FILE")]
        profile: PathBuf,
        /// Each has its labels beside it, as `read --json` prints them
        #[arg(required = true)]
        pictures: Vec<PathBuf>,
    },
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let shelf = arguments.shelf.shelf();
    match &arguments.action {
        None | Some(Action::List) => list(&shelf, output),
        Some(Action::Show { name }) => {
            let source = shelf.source(name)?;
            let json = json!({ "name": source.name, "file": shown(source.path.as_deref()), "toml": source.text });
            output.result(&json, || source.text.trim_end().to_owned())
        }
        Some(Action::Check { file }) => check(&shelf, file, output),
        Some(Action::Measure { profile, pictures }) => measure(&shelf, profile, pictures, output),
    }
}

fn shown(path: Option<&Path>) -> Option<String> {
    path.map(|path| path.display().to_string())
}

fn list(shelf: &Shelf, output: &mut Output) -> Result<()> {
    let mut entries = Vec::new();
    for source in shelf.sources()? {
        entries.push((shown(source.path.as_deref()), shelf.resolve(source, OS)?));
    }
    let json = entries.iter().map(|(file, profile)| json!({ "name": profile.name, "description": profile.description, "file": file }));
    output.result(&json!({ "profiles": json.collect_vec() }), || {
        let width = entries
            .iter()
            .map(|(_, profile)| profile.name.chars().count())
            .max()
            .unwrap_or_default();
        let mut lines = entries.iter().map(|(file, profile)| {
            let origin = file.as_ref().map(|file| format!(" ({file})")).unwrap_or_default();
            escaped(format_args!("{:width$}  {}{origin}", profile.name, profile.description))
        });
        lines.join("\n")
    })?;
    if let Some(folder) = &shelf.user_folder {
        say(format_args!("your own profiles go in {}", folder.display()));
    }
    Ok(())
}

fn check(shelf: &Shelf, file: &Path, output: &mut Output) -> Result<()> {
    let profile = shelf.check(&shelf.source(file)?)?;
    let missing = Tile::all()
        .filter(|&tile| !profile.skin.knows(tile))
        .map(|tile| tile.to_string())
        .collect_vec();
    output.result(&json!({ "name": profile.name, "missing_tiles": missing }), || {
        match missing.as_slice() {
            [] => format!("{}: no mistakes", file.display()),
            _ => format!(
                "{}: no mistakes; it has no tile for: {}",
                file.display(),
                missing.join(", ")
            ),
        }
    })
}

fn measure(shelf: &Shelf, profile: &Path, pictures: &[PathBuf], output: &mut Output) -> Result<()> {
    let profile = shelf.resolve(shelf.source(profile)?, OS)?;
    let mut labelled = Vec::new();
    for path in pictures {
        let (frame, sidecar) = (Frame::open(path)?, Sidecar::open(&path.with_extension("json"))?);
        sidecar.check_fit(&frame).map_err(|error| error.at(path.display()))?;
        labelled.push((frame, sidecar));
    }
    let pictures = labelled.iter().map(|(frame, sidecar)| (frame, sidecar.grid, &sidecar.board));
    let patches = calibration::measure(&profile.skin, pictures);
    let mut lines = Tile::all().filter_map(|tile| {
        let looks = patches
            .iter()
            .filter(|(of, _)| *of == tile)
            .map(|(_, patch)| format!("\"{patch}\""))
            .collect_vec();
        match looks.as_slice() {
            [] => None,
            [only] => Some(format!("{tile} = {only}")),
            _ => Some(format!("{tile} = [\n    {},\n]", looks.join(",\n    "))),
        }
    });
    let table = format!("[skin.patches]\n{}", lines.join("\n"));
    output.result(&json!({ "toml": table }), || table.clone())
}
