//! `minesight profiles`.

use std::env::consts::OS;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use itertools::Itertools;
use serde_json::json;

use super::arguments::ShelfArgument;
use super::output::{Output, say};
use crate::error::Result;
use crate::profile::{Shelf, Tile};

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
            format!("{:width$}  {}{origin}", profile.name, profile.description)
        });
        lines.join("\n")
    })?;
    if let Some(folder) = &shelf.user_folder {
        say(format_args!("your own profiles go in {}", folder.display()));
    }
    Ok(())
}

fn check(shelf: &Shelf, file: &Path, output: &mut Output) -> Result<()> {
    let source = shelf.source(file)?;
    let profile = shelf.resolve(source.clone(), OS)?;
    for system in ["linux", "macos", "windows"] {
        shelf.resolve(source.clone(), system)?;
    }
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
