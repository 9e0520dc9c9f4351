//! `minesight replay`.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::arguments::ForceArgument;
use super::output::{Output, say};
use crate::error::{Error, ErrorKind, Result};
use crate::files::FileKind;
use crate::profile::Profiles;
use crate::recording::{Recording, Replayed, replay};

#[derive(Args)]
pub(super) struct Arguments {
    /// Labelled pictures, recordings, or folders of any depth that hold them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A profile to try before the shipped ones. May be given more than once
    #[arg(long, value_name = "NAME|FILE")]
    profile: Vec<PathBuf>,
    /// Use only the profiles given with --profile
    #[arg(long, requires = "profile")]
    no_builtin_profiles: bool,
    /// Also write the recording as an animation
    #[arg(long, value_name = "OUT.gif")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgument,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let shipped = (!arguments.no_builtin_profiles).then(|| Ok(Profiles::builtin()));
    let profiles: Vec<Profiles> =
        arguments.profile.iter().map(Profiles::load).chain(shipped).try_collect()?;
    let profiles = profiles.into_iter().reduce(Profiles::and).unwrap_or_else(Profiles::builtin);
    if let Some(gif) = &arguments.gif {
        arguments.force.guard(&arguments.paths).check(gif, FileKind::GIF)?;
        match arguments.paths.as_slice() {
            [folder] if Recording::is_in(folder) => Recording::open(folder)?.save_gif(gif)?,
            _ => {
                return Err(Error::bad_input(
                    "--gif takes one PATH: the folder that `play --record` wrote",
                ));
            }
        }
        say(format_args!("wrote {}", gif.display()));
    }
    let cases: Vec<Replayed> =
        arguments.paths.iter().map(|path| replay(path, &profiles)).flatten_ok().try_collect()?;
    let passed = cases.iter().filter(|case| case.passed()).count();
    let failed = cases.len() - passed;
    let each = cases.iter().map(
        |case| json!({ "path": case.path.display().to_string(), "differences": case.differences }),
    );
    let json = json!({ "passed": passed, "failed": failed, "cases": each.collect_vec() });
    output.result(&json, || {
        format!("{}\n{passed} passed, {failed} failed", cases.iter().join("\n"))
    })?;
    if failed > 0 {
        return Err(Error::new(
            ErrorKind::Differs,
            format!("{failed} of {} did not replay", cases.len()),
        ));
    }
    Ok(())
}
