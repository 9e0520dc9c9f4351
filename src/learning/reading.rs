//! Reads a picture in a skin that no profile describes, or with tiles that its profile lacks.

use super::appearance::AppearanceCache;
use super::excluded_digits::unlikely_digits;
use super::naming::{Findings, label_tiles};
use super::snapshot::Snapshot;
use crate::board::Cell;
use crate::calibration::{Lattice, Reading, locate_boards, read_in, survey};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Rect};
use crate::profile::{Profiles, Tile};

/// What a reading gives as its profile when there is none.
const NO_PROFILE: &str = "learned";
/// Grids that are studied in one picture.
const MAX_GRIDS: usize = 6;
/// A profile that leaves one cell in this many unread may be that of a like skin.
const POOR_FIT: usize = 12;

/// A board that was found and read with no profile.
pub(crate) struct Discovery {
    pub lattice: Lattice,
    pub page: Snapshot,
    pub findings: Findings,
}

impl Discovery {
    pub(crate) fn new(frame: &Frame, lattice: Lattice) -> Self {
        let page = Snapshot::new(&mut AppearanceCache::default(), frame, &lattice.grid);
        Self { findings: label_tiles(&[&page], &|_| false), lattice, page }
    }

    pub(crate) fn obeys_rules(&self) -> bool {
        self.findings.is_convincing(0)
    }

    /// The largest of `lattices` whose numbers obey the rules, or else the largest.
    pub(crate) fn likeliest(frame: &Frame, lattices: Vec<Lattice>) -> Option<Self> {
        let studied = lattices.into_iter().take(MAX_GRIDS).map(|lattice| Self::new(frame, lattice));
        itertools::Itertools::find_or_first(studied, Self::obeys_rules)
    }

    /// The error for a grid that cannot be taken for a board.
    pub(crate) fn refusal(&self) -> Error {
        let (cause, help) = if self.page.looks.iter().filter(|look| !look.is_blank()).count() < 8 {
            (
                "it shows too few numbers to learn from",
                "open more cells, or run `minesight calibrate --out my-skin.toml` while the game \
                 is visible",
            )
        } else {
            (
                "its cells do not obey the rules of Minesweeper",
                "the whole board must be in view, with nothing over it",
            )
        };
        let grid = self.lattice.grid.describe();
        Error::new(ErrorKind::NoBoard, format!("found a {grid} that no profile knows, and {cause}"))
            .with_help(help)
    }

    fn into_reading(self) -> Result<Reading> {
        if !self.obeys_rules() {
            return Err(self.refusal());
        }
        self.lattice.check_whole()?;
        let board = self.findings.boards[0].clone();
        let mut reading = Reading::new(NO_PROFILE, self.lattice.grid, board);
        reading.has_profile = false;
        Ok(reading)
    }
}

fn unread(reading: &Reading) -> usize {
    reading.board().count(|cell| cell == Cell::Unreadable)
}

/// Fills in the digits that the profile lacks. A look of a tile that it has is left unread, since
/// something may hide a part of the cell.
fn with_new_digits(frame: &Frame, mut reading: Reading, profiles: &Profiles) -> Reading {
    let Some(profile) = profiles.all().iter().find(|profile| profile.name == reading.profile())
    else {
        return reading;
    };
    let has_digit = |digit| profile.skin.knows(Tile::Of(Cell::Open(digit)));
    if (1..=8).all(has_digit) {
        return reading;
    }
    let page = Snapshot::new(&mut AppearanceCache::default(), frame, &reading.grid)
        .labelled(reading.board());
    let unread = reading.board().indices(|cell| cell == Cell::Unreadable);
    let unread: Vec<_> = unread.map(|cell| &*page.looks[cell]).collect();
    let unlikely = unlikely_digits(&profile.skin, &[], &unread);
    let named = label_tiles(&[&page], &|digit| unlikely.contains(&digit)).boards.remove(0);
    let is_new = |cell| matches!(cell, Cell::Open(digit @ 1..) if !has_digit(digit));
    reading.fill_in(named.indices(is_new).map(|index| (index, named.at(index))));
    reading
}

/// Like [`read_in`], but learns from the picture what the profiles do not say. A whole skin is
/// learned only if `any_skin`.
pub(crate) fn read_or_learn(
    frame: &Frame,
    region: Option<Rect>,
    profiles: &Profiles,
    any_skin: bool,
) -> Result<Reading> {
    let discover = || {
        let lattices = if any_skin { survey(frame, region) } else { Vec::new() };
        Discovery::likeliest(frame, lattices).map(Discovery::into_reading)
    };
    match read_in(frame, region, profiles) {
        Ok(reading) if reading.check().is_ok() => Ok(reading),
        Ok(reading) => {
            let reading = with_new_digits(frame, reading, profiles);
            let area = reading.board().size().area();
            let misfit = if unread(&reading) == 0 { area } else { unread(&reading) };
            if reading.check().is_ok() || misfit * POOR_FIT < area {
                return Ok(reading);
            }
            let is_better = |learned: &Reading| {
                learned.board().size().area() >= area && unread(learned) * 2 < misfit
            };
            Ok(discover().and_then(Result::ok).filter(is_better).unwrap_or(reading))
        }
        Err(error) => {
            // A profile that finds its board cut off knows better, unless the whole is larger.
            let seen = locate_boards(frame, region, profiles.all());
            let seen = seen.first().map(|sighting| sighting.grid.size().area());
            match (discover(), seen) {
                (Some(learned), None) => learned,
                (Some(Ok(learned)), Some(area)) if learned.board().size().area() > area => {
                    Ok(learned)
                }
                _ => Err(error),
            }
        }
    }
}
