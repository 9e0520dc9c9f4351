//! `minesight completions` and `minesight man`, both made from the definitions of the arguments.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use serde_json::json;

use super::arguments::ForceArgument;
use super::output::Output;
use crate::error::{Error, Result};
use crate::files::{FileKind, file_error, write_whole};

/// Every page begins with a request to roff.
const PAGE: FileKind = FileKind { name: "a manual page", begins: |start| start.starts_with(b".") };

#[derive(Args)]
pub(super) struct CompletionsArguments {
    /// The shell to complete in
    shell: Shell,
}

#[derive(Args)]
pub(super) struct ManArguments {
    /// Write a page for each command into this folder [default: print the main page]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgument,
}

fn print(bytes: &[u8], output: &mut Output) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    output.result(&json!({ "text": text }), || text.trim_end().to_owned())
}

pub(super) fn completions(
    arguments: &CompletionsArguments,
    mut command: Command,
    output: &mut Output,
) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "minesight", &mut script);
    print(&script, output)
}

/// The file name and the text of the page of `command`, and then those of its subcommands.
fn pages(command: &Command, all: &mut Vec<(String, Vec<u8>)>) -> Result<()> {
    let source = concat!("minesight ", env!("CARGO_PKG_VERSION"));
    let (page, mut text) = (Man::new(command.clone()).source(source), Vec::new());
    page.render(&mut text).map_err(|cause| Error::bad_input(cause.to_string()))?;
    all.push((page.get_filename(), text));
    let mut shown = command.get_subcommands().filter(|command| !command.is_hide_set());
    shown.try_for_each(|command| pages(command, all))
}

pub(super) fn man(arguments: &ManArguments, command: Command, output: &mut Output) -> Result<()> {
    let (mut command, mut all) = (command.disable_help_subcommand(true), Vec::new());
    command.build();
    pages(&command, &mut all)?;
    let Some(folder) = &arguments.out else { return print(&all[0].1, output) };
    std::fs::create_dir_all(folder).map_err(file_error(folder))?;
    let mut guard = arguments.force.guard(None);
    all.iter().try_for_each(|(name, _)| guard.check(&folder.join(name), PAGE))?;
    for (name, text) in &all {
        write_whole(&folder.join(name), text)?;
    }
    let names: Vec<_> = all.iter().map(|(name, _)| name).collect();
    output.result(&json!({ "pages": names }), || {
        format!("wrote {} pages into {}", names.len(), folder.display())
    })
}
