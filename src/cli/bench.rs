//! `minesight bench`: the figures of the manual's page on performance.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use clap::Args;
use cpu_time::ThreadTime;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::output::Output;
use crate::board::{Board, Setup};
use crate::calibration::{locate_boards, read};
use crate::classifier::Classifier;
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::frame::Frame;
use crate::learning::read_or_learn;
use crate::profile::Profiles;
use crate::solver::{Level, Solver};

#[derive(Args)]
pub(super) struct Arguments {
    #[arg(required_unless_present_any = ["positions", "review"])]
    pictures: Vec<PathBuf>,
    /// Time a probability pass on each expert board in these lines of {"board": [...], "mines": N}
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Time the review of each game in this recording or replay file, with its page
    #[arg(long, value_name = "PATH")]
    review: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Position {
    board: Vec<String>,
    mines: Option<usize>,
}

/// In processor time, which a busy machine changes least.
fn median_ms<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let mut timed = || {
        let start = ThreadTime::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1000.0
    };
    std::iter::repeat_with(&mut timed)
        .take(runs)
        .sorted_by(f64::total_cmp)
        .nth(runs / 2)
        .unwrap_or_default()
}

fn time_passes(path: &Path, output: &mut Output) -> Result<()> {
    let (mut solver, mut times) = (Solver::new(Level::Fast), Vec::new());
    for line in read_text(path)?.lines() {
        let position: Position =
            serde_json::from_str(line).map_err(|cause| Error::bad_input(cause.to_string()))?;
        let mut board = Board::from_rows(&position.board)?;
        board.set_mines(position.mines);
        if board.size() == Setup::EXPERT.size && solver.pass(&board)? {
            times.push(median_ms(201, || solver.pass(&board)) * 1000.0);
        }
    }
    times.sort_by(f64::total_cmp);
    let (Some(median), Some(worst)) = (times.get(times.len() / 2), times.last()) else {
        return Err(Error::bad_input("there is no expert board with a total"));
    };
    output.result(&json!({ "positions": times.len(), "median_us": median, "worst_us": worst }), || {
        let count = times.len();
        format!("one pass on {count} expert boards: median {median:.1}, worst {worst:.1} microseconds")
    })
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    if let Some(path) = &arguments.positions {
        time_passes(path, output).map_err(|error| error.at(path.display()))?;
    }
    if let Some(path) = &arguments.review {
        super::review::time(path, output)?;
    }
    let profiles = Profiles::builtin();
    for path in &arguments.pictures {
        let frame = Frame::open(path)?;
        let reading = read_or_learn(&frame, None, &profiles, true);
        let found = locate_boards(&frame, None, profiles.all()).into_iter().next();
        let Some(found) = found.filter(|_| reading.as_ref().is_ok_and(|one| one.has_profile))
        else {
            let find = median_ms(3, || read_or_learn(&frame, None, &profiles, true));
            let outcome = if reading.is_ok() { "learned and read" } else { "refused" };
            output.result(&json!({ "find_ms": find }), || {
                format!("{}: {outcome} in {find:.0} ms", path.display())
            })?;
            continue;
        };
        let again =
            |classifier: &Classifier| median_ms(101, || classifier.read_board(&frame, &found.grid));
        let find = median_ms(21, || read(&frame, &profiles));
        let by_signature = found.classifier.exact_scale.map(|_| again(&found.classifier));
        let by_patch = again(&Classifier { exact_scale: None, ..found.classifier.clone() });
        let json =
            json!({ "find_ms": find, "by_signature_ms": by_signature, "by_patch_ms": by_patch });
        output.result(&json, || {
            let by_signature = by_signature.map(|ms| format!(", {ms:.3} ms by signature")).unwrap_or_default();
            let (size, name) = (found.grid.size(), path.display());
            format!("{name}: {size} found and read in {find:.1} ms; read again in {by_patch:.2} ms by patch{by_signature}")
        })?;
    }
    Ok(())
}
