//! Several pictures of one skin, learned together.

use itertools::Itertools;

use super::draft::{Draft, FrameWithGrid, locate_in_shot};
use super::naming::Labelling;
use super::snapshot::{Hint, Sample, Snapshot};
use super::tile_learner::TileLearner;
use super::unknown_board::UnknownBoard;
use crate::board::{Board, Cell};
use crate::calibration::{DetectedGrid, detect_grids, locate_boards, locate_on};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Grid, Rect};
use crate::profile::{Profile, Skin};
use crate::solver;

pub(crate) struct Picture {
    /// For messages.
    pub name: String,
    pub frame: Frame,
    pub region: Option<Rect>,
    /// The cells as the user has stated them, which spares the search.
    pub grid: Option<Grid>,
    /// What the user says its cells are. Unreadable ones are left to the learner.
    pub labels: Option<Board>,
}

impl Picture {
    fn discover(&self) -> Result<UnknownBoard> {
        let mut detected_grids = match &self.grid {
            Some(grid) => vec![DetectedGrid::given(grid.clone())],
            None => detect_grids(&self.frame, self.region),
        };
        let largest = detected_grids.first().map(|detected| detected.grid.clone());
        if let Some(labels) = &self.labels {
            detected_grids.retain(|detected| detected.grid.size() == labels.size());
        }
        let unknown_board =
            UnknownBoard::likeliest(&self.frame, detected_grids).ok_or_else(|| match largest {
                Some(grid) => self.misfit(&grid),
                None => Error::new(ErrorKind::NoBoard, "no grid of cells was found").with_help(
                    "it takes a whole board of at least 5x5 cells, each of 8 to 240 pixels",
                ),
            })?;
        if self.labels.is_none() {
            unknown_board.detected.check_whole()?;
        }
        Ok(unknown_board)
    }

    fn misfit(&self, grid: &Grid) -> Error {
        let size = self.labels.as_ref().map_or(grid.size(), Board::size);
        Error::bad_input(format!("its labels are {size}, but it shows a {}", grid.describe()))
    }

    /// The grid and the board as a profile that is to be extended sees them.
    fn read_with(&self, profile: &Profile) -> Result<(Grid, Board)> {
        let profiles = std::slice::from_ref(profile);
        let found = match &self.grid {
            Some(grid) => locate_on(&self.frame, grid, profiles),
            None => locate_boards(&self.frame, self.region, profiles).into_iter().next(),
        };
        let located = found.ok_or_else(|| other_skin(profile))?.whole(None)?;
        if self.labels.as_ref().is_some_and(|labels| labels.size() != located.grid.size()) {
            return Err(self.misfit(&located.grid));
        }
        Ok((located.grid, located.board))
    }
}

/// The error for a profile that cannot be extended from what is in view.
pub(crate) fn other_skin(profile: &Profile) -> Error {
    let name = &profile.name;
    Error::bad_input(format!("the profile `{name}` exists, and finds no board of its skin here"))
        .with_help("give another file to --out, or replace this one with --force")
}

/// The snapshots of some pictures, and the learner's names for their tiles. The user's labels and
/// answers are hints to it.
pub(crate) struct PictureSet<'a> {
    pub pictures: &'a [Picture],
    grids: Vec<Grid>,
    pub snapshots: Vec<Snapshot>,
    learner: TileLearner,
    /// The skin of the profile that is being extended.
    skin: Option<Skin>,
    pub labelling: Labelling,
}

/// The grids of pictures in a new skin. They are cut alike, as a profile made from the most
/// telling one would find them.
fn new_grids(pictures: &[Picture], blank: &Draft) -> Result<Vec<Grid>> {
    let discover = |picture: &Picture| picture.discover().map_err(|error| error.at(&picture.name));
    let found: Vec<UnknownBoard> = pictures.iter().map(discover).try_collect()?;
    let opened = |found: &UnknownBoard| found.labelling.boards[0].count(Cell::is_open);
    let vouched = |&at: &usize| found[at].obeys_rules() || pictures[at].labels.is_some();
    let Some(best) = (0..found.len()).filter(vouched).max_by_key(|&at| opened(&found[at])) else {
        return Err(found[0].refusal().at(&pictures[0].name));
    };
    let mut grids = found.iter().map(|found| found.detected.grid.clone()).collect_vec();
    if pictures.len() > 1 {
        let mut draft = blank.clone();
        let samples = found[best].snapshot.samples(&found[best].labelling.boards[0]);
        draft.add_tiles(&samples, &[(&pictures[best].frame, &grids[best])])?;
        let profile = draft.profile()?;
        for (at, grid) in grids.iter_mut().enumerate().filter(|&(at, _)| at != best) {
            if let Some(located) = locate_in_shot(&profile, (&pictures[at].frame, grid)) {
                *grid = located.grid;
            }
        }
    }
    Ok(grids)
}

impl<'a> PictureSet<'a> {
    pub(crate) fn new(pictures: &'a [Picture], draft: &Draft) -> Result<Self> {
        let profile = draft.profile().ok().filter(|_| !draft.is_blank());
        let (grids, readings): (Vec<Grid>, Vec<Board>) = match &profile {
            None => (new_grids(pictures, draft)?, Vec::new()),
            Some(profile) => pictures
                .iter()
                .map(|picture| picture.read_with(profile).map_err(|error| error.at(&picture.name)))
                .collect::<Result<_>>()?,
        };
        let mut learner = TileLearner::default();
        let snapshot = |(at, picture): (usize, &Picture)| {
            let snapshot = learner.snapshot(&picture.frame, &grids[at]);
            // A reading that breaks the rules has taken a new tile for a known one.
            let reading = readings.get(at).filter(|board| solver::judge(board).is_ok());
            match picture.labels.as_ref().or(reading) {
                Some(labels) => snapshot.labelled(labels),
                None => snapshot,
            }
        };
        let snapshots = pictures.iter().enumerate().map(snapshot).collect_vec();
        let skin = profile.map(|profile| profile.skin);
        let labelling = learner.label(&snapshots.iter().collect_vec(), skin.as_ref());
        let set = Self { pictures, grids, snapshots, learner, skin, labelling };
        set.check_labels()?;
        set.check_rules()?;
        Ok(set)
    }

    pub(crate) fn place(&self, (snapshot, cell): (usize, usize)) -> String {
        format!(
            "{} in {}",
            self.snapshots[snapshot].size.position(cell),
            self.pictures[snapshot].name
        )
    }

    /// A slip in the labels gives two names to the very same pixels.
    fn check_labels(&self) -> Result<()> {
        let cells = self.snapshots.iter().enumerate().flat_map(|(number, snapshot)| {
            let named = move |(cell, hint): (usize, &Hint)| match *hint {
                // Some games draw the fatal mine like the others.
                Hint::Is(name) if name != Cell::MineHit => {
                    Some((&snapshot.looks[cell], (name, (number, cell))))
                }
                _ => None,
            };
            snapshot.hints.iter().enumerate().filter_map(named)
        });
        let by_look =
            cells.map(|(look, named)| (std::rc::Rc::as_ptr(look), named)).into_group_map();
        let clashes = by_look
            .values()
            .filter_map(|all| Some((all[0], *all.iter().find(|one| one.0 != all[0].0)?)));
        let Some(((first, here), (second, there))) = clashes.min() else { return Ok(()) };
        Err(Error::bad_input(format!(
            "the cells at {} and at {} look the same, but are labelled `{}` and `{}`",
            self.place(here),
            self.place(there),
            first.symbol(),
            second.symbol()
        )))
    }

    fn check_rules(&self) -> Result<()> {
        if !self.labelling.breaks_rules {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Contradiction,
            "no naming of the tiles obeys the rules in every picture",
        )
        .with_help("each must show a whole board of the same skin, with nothing over it"))
    }

    /// Takes the user's word for the cells of a doubt, and thinks the others over. Changes nothing
    /// if the rules refuse it, or allow it only by giving up tiles that have their names.
    pub(crate) fn settle(&mut self, cells: &[(usize, usize)], name: Cell) -> Result<()> {
        let mut snapshots = self.snapshots.clone();
        for &(snapshot, cell) in cells {
            snapshots[snapshot].hints[cell] = Hint::Is(name);
        }
        let labelling = self.learner.label(&snapshots.iter().collect_vec(), self.skin.as_ref());
        let unexplained = |labelling: &Labelling| {
            let doubts = labelling.doubts.iter().filter(|doubt| doubt.options.is_empty());
            doubts.map(|doubt| doubt.cells.len()).sum::<usize>()
        };
        let undoes_a_number =
            self.labelling.boards.iter().zip(&labelling.boards).any(|(old, new)| {
                old.indices(Cell::is_open).any(|cell| new.at(cell) != old.at(cell))
            });
        if labelling.breaks_rules
            || undoes_a_number
            || unexplained(&labelling) > unexplained(&self.labelling)
        {
            let message = format!("a `{}` there does not fit the other tiles", name.symbol());
            return Err(Error::new(ErrorKind::Contradiction, message)
                .with_help("if it is right, name the whole board with --labels"));
        }
        (self.snapshots, self.labelling) = (snapshots, labelling);
        Ok(())
    }

    pub(crate) fn samples(&self) -> Vec<Sample> {
        let boards = self.snapshots.iter().zip(&self.labelling.boards);
        boards.flat_map(|(snapshot, board)| snapshot.samples(board)).collect()
    }

    /// Adds the tiles to `draft`. The user's labels overrule the names that it has.
    pub(crate) fn write_into(&self, draft: &mut Draft) -> Result<()> {
        let labelled = self.snapshots.iter().zip(self.pictures);
        let labelled = labelled
            .filter_map(|(snapshot, picture)| Some(snapshot.samples(picture.labels.as_ref()?)));
        if !draft.is_blank() {
            draft.remove_misnamed(&labelled.flatten().collect_vec())?;
        }
        draft.add_tiles(&self.samples(), &self.shots())
    }

    pub(crate) fn shots(&self) -> Vec<FrameWithGrid<'_>> {
        self.pictures.iter().map(|picture| &picture.frame).zip(&self.grids).collect()
    }
}
