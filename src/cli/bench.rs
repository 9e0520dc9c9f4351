//! `minesight bench`: the figures of the manual's page on performance.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::output::Output;
use crate::calibration::{no_board, read, sightings};
use crate::classifier::Classifier;
use crate::error::Result;
use crate::frame::Frame;
use crate::profile::Profiles;

#[derive(Args)]
pub(super) struct Arguments {
    #[arg(required = true)]
    pictures: Vec<PathBuf>,
}

fn median_ms<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let mut timed = || {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1000.0
    };
    std::iter::repeat_with(&mut timed)
        .take(runs)
        .sorted_by(f64::total_cmp)
        .nth(runs / 2)
        .unwrap_or_default()
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let profiles = Profiles::builtin();
    for path in &arguments.pictures {
        let frame = Frame::open(path)?;
        let found = sightings(&frame, None, profiles.all()).into_iter().next();
        let found = found.ok_or_else(|| no_board(profiles.all()).at(path.display()))?;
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
