//! Finds the grid in a frame, and the profile that fits it.

mod annotation;
mod by_edges;
mod by_patches;
mod by_signature;
mod foothold;
mod growth;
mod lattice;
mod measure;
mod reading;
mod surround;
mod survey;

use std::cmp::Reverse;

use itertools::Itertools;

pub(crate) use annotation::{annotate, label, magnified_for};
pub(crate) use measure::{cover, measure};
pub(crate) use reading::read_in;
pub use reading::{Reading, read};
pub(crate) use surround::odd_side;
pub(crate) use survey::{Lattice, survey};

use crate::board::{Board, Cell};
use crate::classifier::{Classifier, read_total};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Grid, Rect};
use crate::profile::{Profile, Side};
use surround::BorderFit;

/// Fewer cells than this could be a few buttons, unless a game's border is around them.
const FEWEST_CELLS: usize = 12;

/// No more cells than these look empty because a chord holds them down.
pub(crate) const HELD_CELLS: usize = 9;

/// Room around a region for the game's border and counter.
const SURROUND: i32 = 256;

/// Profiles that have the same tiles.
type Family<'a> = Vec<&'a Profile>;

/// A board in a frame.
#[derive(Clone)]
pub(crate) struct LocatedBoard<'a> {
    pub grid: Grid,
    pub classifier: Classifier<'a>,
    pub board: Board,
    /// The profiles whose tiles these are, the best fit first.
    pub profiles: Vec<&'a Profile>,
    /// Whether the border of the first profile's game is there.
    border_fits: bool,
    /// A side on which the board may go on out of view.
    pub hidden_side: Option<Side>,
}

impl<'a> LocatedBoard<'a> {
    pub(crate) fn profile(&self) -> &'a Profile {
        self.profiles[0]
    }

    pub(crate) fn describe(&self) -> String {
        self.grid.describe()
    }

    fn is_all_read(&self) -> bool {
        self.readable() == self.grid.size().area()
    }

    /// Whether the grid of a learned skin has grown over a ground that looks like its empty tile.
    /// Such cells lie beside covered ones, all along a side.
    fn has_spilt(&self) -> bool {
        let (board, size) = (&self.board, self.grid.size());
        let is_false =
            |&cell: &usize| size.neighbours(cell).any(|at| board.at(at) == Cell::Covered);
        self.classifier.skin.by_edges
            && board.indices(|cell| cell == Cell::Open(0)).filter(is_false).count() > HELD_CELLS
    }

    pub(crate) fn readable(&self) -> usize {
        self.board.count(|cell| cell != Cell::Unreadable)
    }

    fn new(
        frame: &Frame,
        grid: Grid,
        classifier: Classifier<'a>,
        profiles: &[&'a Profile],
    ) -> Option<Self> {
        let board = classifier.read_board(frame, &grid);
        let fits = profiles
            .iter()
            .map(|&profile| (profile, BorderFit::new(frame, &grid, classifier.tint, profile)));
        let fits = fits.sorted_by_key(|(_, fit)| Reverse(fit.score())).collect_vec();
        let framed = fits.iter().any(|(_, fit)| fit.whole_sides() == 4);
        // Any table with thin lines looks like opened cells, but a board has mines somewhere.
        let telling = board.count(|cell| !matches!(cell, Cell::Open(_) | Cell::Unreadable));
        if !framed && (telling == 0 || board.count(|cell| cell != Cell::Unreadable) < FEWEST_CELLS)
        {
            return None;
        }
        let (_, likeliest) = fits.iter().rev().max_by_key(|(_, fit)| fit.whole_sides())?;
        let hidden_side = surround::cut_side(frame, &grid)
            .or_else(|| classifier.exact_scale.and(likeliest.hidden_side()))
            .or_else(|| {
                fits[0].0.geometry.framed.then(|| surround::odd_side(frame, &grid)).flatten()
            });
        Some(Self {
            grid,
            classifier,
            board,
            hidden_side,
            border_fits: fits[0].1.score() > 0,
            profiles: fits.iter().map(|&(profile, _)| profile).collect(),
        })
    }

    /// The total by the game's counter, if that is beyond doubt.
    pub(crate) fn total(&self, frame: &Frame) -> Option<usize> {
        read_total(frame, self.profile().counter.as_ref()?, &self.grid, &self.board)
    }

    /// Fails if the board may be larger than what is seen of it. Such a board reads as a valid
    /// smaller one, and its edge numbers would mislead the solver.
    pub(crate) fn whole(self, total: Option<usize>) -> Result<Self> {
        let larger =
            total.and_then(|mines| self.profile().behaviour.larger_board(self.grid.size(), mines));
        let doubt = match (self.hidden_side, larger) {
            (Some(side), _) => format!("its {} side is hidden or cut off", side.name()),
            (None, Some(size)) => {
                format!("its counter fits a {size} board, so the rest may be scrolled out of view")
            }
            (None, None) => return Ok(self),
        };
        let message = format!("found a {}, but {doubt}", self.describe());
        Err(Error::new(ErrorKind::NoBoard, message)
            .with_help("bring the whole board into view, or enlarge its window"))
    }
}

/// Every board in `frame`, or in `region` of it, the one with the most cells first.
pub(crate) fn locate_boards<'a>(
    frame: &Frame,
    region: Option<Rect>,
    profiles: &'a [Profile],
) -> Vec<LocatedBoard<'a>> {
    let Some(region) = region else { return sightings_anywhere(frame, profiles) };
    let around = frame.cropped(region.grown(SURROUND).intersection(frame.area()).unwrap_or(region));
    let mut found = sightings_anywhere(&around, profiles);
    found.retain(|sighting| {
        region.grown(sighting.grid.pitch() as i32 / 4).encloses(sighting.grid.bounds())
    });
    found
}

fn sightings_anywhere<'a>(frame: &Frame, profiles: &'a [Profile]) -> Vec<LocatedBoard<'a>> {
    let mut families: Vec<Family> = Vec::new();
    for profile in profiles {
        match families.iter_mut().find(|family| family[0].skin == profile.skin) {
            Some(family) => family.push(profile),
            None => families.push(vec![profile]),
        }
    }
    let mut found = by_patches::locate_boards(frame, &families);
    let learned = families.iter().filter(|family| family[0].skin.by_edges).collect_vec();
    // Covered tiles alone can leave a learned skin's grid too far off for its digits.
    let is_settled = |sighting: &LocatedBoard| {
        let is_placed =
            sighting.classifier.exact_scale.is_some() || !sighting.classifier.skin.by_edges;
        is_placed
            && sighting.hidden_side.is_none()
            && sighting.is_all_read()
            && !sighting.has_spilt()
    };
    if !learned.is_empty() && !found.iter().any(is_settled) {
        // In front, so that it wins a tie with a part of the same board.
        found.splice(0..0, by_edges::locate_boards(frame, &learned));
    }
    // A scan for signatures is slow. It finds what is too small to repeat, and skins without patches.
    let is_empty = found.iter().all(|sighting| sighting.hidden_side.is_some());
    for family in families.iter().filter(|family| is_empty || family[0].skin.patches.is_empty()) {
        let skin = &family[0].skin;
        for (grid, scale) in
            skin.signatures.iter().flat_map(|signatures| by_signature::grids(frame, signatures))
        {
            let classifier = Classifier { exact_scale: Some(scale), ..Classifier::new(skin) };
            found.extend(LocatedBoard::new(frame, grid, classifier, family));
        }
    }
    let mut distinct: Vec<LocatedBoard> = Vec::new();
    found.sort_by_cached_key(|sighting| (sighting.has_spilt(), Reverse(sighting.readable())));
    for sighting in found {
        let bounds = sighting.grid.bounds();
        if distinct.iter().all(|kept| kept.grid.bounds().intersection(bounds).is_none()) {
            distinct.push(sighting);
        }
    }
    distinct
}

pub(crate) fn no_board(profiles: &[Profile]) -> Error {
    let help = match profiles {
        [] => "no profile is in use: name one with --profile".to_owned(),
        [only] => format!(
            "only the profile `{}` was tried: the whole board must be in view, in that skin",
            only.name
        ),
        _ => {
            "the whole board must be in view, in a skin that `minesight profiles` lists".to_owned()
        }
    };
    Error::new(ErrorKind::NoBoard, "no Minesweeper board was found").with_help(help)
}
