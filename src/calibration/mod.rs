//! Finds the grid in a frame, and the profile that fits it.
//!
//! [`locate_boards`] looks for the skins that profiles describe. At each of the [`seeds`] it tries
//! their exact signatures first, and then their patches. [`detect_grids()`] is the detector that
//! needs no profile: it finds the grids of unknown skins for the learner, and those of learned skins
//! again.

mod annotation;
mod by_patches;
mod by_signature;
mod detector;
mod graph_paper;
mod growth;
mod measure;
mod on_grid;
mod reading;
mod seed_match;
mod seeds;
mod surround;

use std::cmp::Reverse;

use itertools::Itertools;

pub(crate) use annotation::{annotate, annotate_refusal, label, magnified_for};
pub(crate) use detector::{DetectedGrid, MOST_OBLONG, detect_grids, detect_unusual_grids};
pub(crate) use graph_paper::{spans_page, without_graph_paper};
pub(crate) use measure::{add_patches_for, measure};
pub use reading::{Reading, read};
pub(crate) use reading::{read_in, read_on};
pub(crate) use surround::side_unlike_frame;

use crate::board::{Board, Cell};
use crate::classifier::{
    Classifier, Features, LUMA_LENGTH, TextLine, Tint, features_at, read_total, text_around,
};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Grid, Rect};
use crate::profile::{Profile, Side};
use surround::BorderFit;

/// Fewer cells than this could be a few buttons, unless a game's border is around them.
const FEWEST_CELLS: usize = 12;

/// No more cells than these look empty because a chord holds them down.
pub(crate) const HELD_CELLS: usize = 9;

/// A tile whose colour differences reach this many levels cannot be mistaken for a grey one.
const COLOURFUL: f32 = 12.0;

/// The cells of the largest level that games offer. More blank ones may be paper behind a game.
const LARGEST_USUAL: usize = 30 * 24;

/// Room around a region for the game's border and counter.
const SURROUND: i32 = 256;

/// Profiles that have the same tiles.
type SameSkinProfiles<'a> = Vec<&'a Profile>;

/// A board that a profile has found in a frame, with the classifier that reads it there again.
#[derive(Clone)]
pub(crate) struct LocatedBoard<'a> {
    pub grid: Grid,
    pub classifier: Classifier<'a>,
    pub board: Board,
    /// The profiles whose tiles these are, the best fit first.
    pub profiles: Vec<&'a Profile>,
    /// Whether the border of the first profile's game is there.
    pub border_fits: bool,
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

    pub(crate) fn is_all_read(&self) -> bool {
        self.readable() == self.grid.size().area()
    }

    /// Whether the grid of a learned skin has grown over a ground that looks like its empty tile.
    /// Such cells lie beside covered ones, all along a side.
    fn has_overrun_board(&self) -> bool {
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
        let is_few = board.count(|cell| cell != Cell::Unreadable) < FEWEST_CELLS;
        if grid.size().area() == 1 && telling == 0 {
            return None;
        }
        if !framed && (telling == 0 || is_few) {
            tracing::trace!("`{}` reads too little of a {}", profiles[0].name, grid.describe());
            return None;
        }
        let (_, likeliest) = fits.iter().rev().max_by_key(|(_, fit)| fit.whole_sides())?;
        let hidden_side = surround::cut_sides(frame, &grid)
            .next()
            .or_else(|| classifier.exact_scale.and(likeliest.hidden_side()))
            .or_else(|| {
                fits[0]
                    .0
                    .geometry
                    .framed
                    .then(|| surround::side_unlike_frame(frame, &grid))
                    .flatten()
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

    /// Whether it has only blank cells that resemble the skin's, as a table or squared paper may.
    fn may_be_table(&self) -> bool {
        let is_blank =
            |cell: &Cell| matches!(cell, Cell::Covered | Cell::Open(0) | Cell::Unreadable);
        self.board.cells().iter().all(is_blank)
            && !self.border_fits
            && self.classifier.exact_scale.is_none()
    }

    /// Whether there is more of a game than blank cells: a number or a mark, the game's exact tiles
    /// or border, its counter, or a word for mines.
    pub(crate) fn has_signs_of_game(&self, frame: &Frame) -> bool {
        let has_signs = !self.may_be_table()
            || self.total(frame).is_some()
            || self.classifier.skin.by_edges
            || text_around(frame, &self.grid).iter().any(TextLine::speaks_of_mines);
        if !has_signs {
            tracing::debug!("the {} has blank cells and nothing else of a game", self.describe());
        }
        has_signs
    }

    /// False if the picture is grey where the skin is not. Its tiles may then pass for each other.
    pub(crate) fn has_its_colours(&self, frame: &Frame) -> bool {
        let colour = |features: &Features| {
            features[LUMA_LENGTH..].iter().fold(0.0, |most, value| value.abs().max(most))
        };
        let templates = self.classifier.matcher.templates();
        let is_drained = |cell: usize| {
            let of_tile = templates.iter().filter(|known| known.tile.cell() == self.board.at(cell));
            let least =
                of_tile.map(|known| colour(&known.features)).reduce(f32::min).unwrap_or(0.0);
            (least > COLOURFUL)
                .then(|| colour(&features_at(frame, self.grid.spans(cell), Tint::NONE)) < 1.0)
        };
        self.grid.size().scattered(200).find_map(is_drained) != Some(true)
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
        match (self.hidden_side, larger) {
            (Some(side), _) => Err(surround::cut_off(&self.grid, side)),
            (None, Some(size)) => {
                let grid = self.describe();
                let message = format!(
                    "found a {grid}, but its counter fits a {size} board, so the rest may be scrolled out of view"
                );
                Err(Error::new(ErrorKind::NoBoard, message)
                    .with_help("bring the whole board into view, or enlarge its window"))
            }
            (None, None) => Ok(self),
        }
    }
}

/// The best reading that any of `profiles` has for `grid`, which is stated to be a whole board.
pub(crate) fn locate_on<'a>(
    frame: &Frame,
    grid: &Grid,
    profiles: &'a [Profile],
) -> Option<LocatedBoard<'a>> {
    let fits =
        families(profiles).into_iter().filter_map(|family| on_grid::fitted(frame, grid, &family));
    let (_, best) = fits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(LocatedBoard { hidden_side: None, ..best })
}

/// Every board in `frame`, or in `region` of it, the one with the most cells first.
pub(crate) fn locate_boards<'a>(
    frame: &Frame,
    region: Option<Rect>,
    profiles: &'a [Profile],
) -> Vec<LocatedBoard<'a>> {
    locate_with(Effort::Thorough, frame, region, profiles)
}

/// How long the skins of profiles are sought before giving up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Only where a grid is clearest. That finds nearly all boards in a tenth of the time.
    Glance,
    Thorough,
}

pub(crate) fn locate_with<'a>(
    effort: Effort,
    frame: &Frame,
    region: Option<Rect>,
    profiles: &'a [Profile],
) -> Vec<LocatedBoard<'a>> {
    let Some(region) = region else { return boards_anywhere(frame, profiles, effort) };
    let around = frame.cropped(region.grown(SURROUND).intersection(frame.area()).unwrap_or(region));
    let mut found = boards_anywhere(&around, profiles, effort);
    found.retain(|located| {
        region.grown(located.grid.pitch() as i32 / 4).encloses(located.grid.bounds())
    });
    found
}

fn families(profiles: &[Profile]) -> Vec<SameSkinProfiles<'_>> {
    let mut families: Vec<SameSkinProfiles> = Vec::new();
    for profile in profiles {
        match families.iter_mut().find(|family| family[0].skin == profile.skin) {
            Some(family) => family.push(profile),
            None => families.push(vec![profile]),
        }
    }
    families
}

fn boards_anywhere<'a>(
    frame: &Frame,
    profiles: &'a [Profile],
    effort: Effort,
) -> Vec<LocatedBoard<'a>> {
    let families = families(profiles);
    let mut found = by_patches::locate_boards(frame, &families, effort);
    // Growing by patches can stop short, and the detector then knows the whole board.
    let has_stopped = |family: &SameSkinProfiles| {
        found.iter().any(|one| {
            one.hidden_side.is_some()
                && !one.may_be_table()
                && std::ptr::eq(one.classifier.skin, &raw const family[0].skin)
        })
    };
    let learned = families
        .iter()
        .filter(|family| family[0].skin.by_edges || has_stopped(family))
        .collect_vec();
    // Covered tiles alone can leave a learned skin's grid too far off for its digits.
    let is_settled = |located: &LocatedBoard| {
        let is_placed =
            located.classifier.exact_scale.is_some() || !located.classifier.skin.by_edges;
        is_placed
            && located.hidden_side.is_none()
            && located.is_all_read()
            && !located.has_overrun_board()
    };
    if !learned.is_empty() && !found.iter().any(is_settled) {
        // In front, so that it wins a tie with a part of the same board.
        found.splice(0..0, on_grid::locate_boards(frame, &learned));
    }
    // A scan for signatures is slow. It finds what is too small to repeat, and skins without patches.
    let is_backdrop = |located: &LocatedBoard| {
        located.may_be_table() && located.grid.size().area() > LARGEST_USUAL
    };
    let is_empty = (effort == Effort::Thorough || !found.is_empty())
        && found.iter().all(|located| located.hidden_side.is_some() || is_backdrop(located));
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
    found.sort_by_cached_key(|located| {
        (is_backdrop(located), located.has_overrun_board(), Reverse(located.readable()))
    });
    for located in found {
        let bounds = located.grid.bounds();
        if distinct.iter().all(|kept| kept.grid.bounds().intersection(bounds).is_none()) {
            tracing::debug!(readable = located.readable(), ?located.hidden_side, located.border_fits, "`{}` finds a {}", located.profile().name, located.describe());
            distinct.push(located);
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

/// The error for a grey picture of a skin whose tiles differ by their colours.
pub(crate) fn without_colour() -> Error {
    Error::new(ErrorKind::Unreadable, "the picture is grey, and this game's tiles differ by colour")
        .with_help("use a picture in colour")
}
