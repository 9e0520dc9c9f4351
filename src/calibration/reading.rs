//! A picture in, a checked board out.

use super::{locate_boards, no_board};
use crate::board::{Board, Cell, State};
use crate::error::{Error, Result};
use crate::frame::{Frame, Grid, Rect};
use crate::profile::Profiles;
use crate::solver;

/// The board that a picture shows.
#[derive(Clone, Debug)]
pub struct Reading {
    board: Board,
    pub(crate) grid: Grid,
    profile: String,
    /// False if the skin was learned from the picture. A user's profile may have any name.
    pub(crate) has_profile: bool,
    win_needs_flags: bool,
    state: State,
    contradiction: Option<Error>,
    others: Vec<Rect>,
}

/// Finds the board in `frame` and reads it. Of several, the one with the most cells is taken.
///
/// A board with unreadable cells is still a reading: [`Reading::check`] says whether to trust it.
///
/// ```no_run
/// use minesight::{Frame, Profiles, read};
///
/// let reading = read(&Frame::open("screenshot.png")?, &Profiles::builtin())?;
/// reading.check()?;
/// println!("{}", reading.board());
/// # Ok::<(), minesight::Error>(())
/// ```
///
/// # Errors
/// If there is no board, or a whole side of it is hidden or cut off.
pub fn read(frame: &Frame, profiles: &Profiles) -> Result<Reading> {
    read_in(frame, None, profiles)
}

/// Like [`read`], for a board that lies in `region`.
pub(crate) fn read_in(frame: &Frame, region: Option<Rect>, profiles: &Profiles) -> Result<Reading> {
    let mut found = locate_boards(frame, region, profiles.all()).into_iter();
    let sighting = found.next().ok_or_else(|| no_board(profiles.all()))?;
    let total = sighting.total(frame);
    let sighting = sighting.whole(total)?;
    let profile = sighting.profile();
    let mut reading = Reading {
        win_needs_flags: profile.behaviour.win_needs_flags,
        others: found.map(|other| other.grid.bounds()).collect(),
        ..Reading::unjudged(&profile.name, sighting.grid, sighting.board)
    };
    reading.set_mines(total);
    // The counter of a game that is over may be stale.
    if total.is_some() && reading.contradiction.is_some() {
        reading.set_mines(None);
    }
    Ok(reading)
}

/// A cell under the pointer, held down or lit up, looks empty in many games. A real empty cell
/// has opened its neighbours.
fn doubt_held_cells(board: &mut Board) {
    let is_alone = |&cell: &usize| {
        let mut around = board.size().neighbours(cell).map(|other| board.at(other));
        around.clone().any(|other| other == Cell::Covered)
            && around.all(|other| other != Cell::Open(0))
    };
    for cell in board.indices(|cell| cell == Cell::Open(0)).filter(is_alone).collect::<Vec<_>>() {
        board.set(cell, Cell::Unreadable);
    }
}

impl Reading {
    fn unjudged(profile: &str, grid: Grid, mut board: Board) -> Self {
        doubt_held_cells(&mut board);
        Self {
            board,
            grid,
            profile: profile.to_owned(),
            has_profile: true,
            win_needs_flags: false,
            state: State::Playing,
            contradiction: None,
            others: Vec::new(),
        }
    }

    pub(crate) fn new(profile: &str, grid: Grid, board: Board) -> Self {
        let mut reading = Self::unjudged(profile, grid, board);
        reading.set_mines(None);
        reading
    }

    /// Sets cells that were read in another way, and judges the board again.
    pub(crate) fn fill_in(&mut self, cells: impl Iterator<Item = (usize, Cell)>) {
        cells.for_each(|(index, cell)| self.board.set(index, cell));
        self.set_mines(self.board.mines());
    }

    /// The cells, with the total of mines if it is known.
    #[must_use]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The area of the cells, in the picture's pixels.
    #[must_use]
    pub fn grid(&self) -> Rect {
        self.grid.bounds()
    }

    /// The name of the profile that fitted best.
    #[must_use]
    pub fn profile(&self) -> &str {
        &self.profile
    }

    /// Whether the game is won, lost or still going.
    #[must_use]
    pub fn state(&self) -> State {
        self.state
    }

    /// Checks that every cell was read and that the board obeys the rules.
    ///
    /// # Errors
    /// If either is not so.
    pub fn check(&self) -> Result<()> {
        if let Some(error) = solver::unreadable_cells(&self.board) {
            return Err(error.with_help(
                "use a picture with nothing over the board, or learn its tiles with `minesight calibrate`",
            ));
        }
        self.contradiction.clone().map_or(Ok(()), Err)
    }

    /// Where the smaller boards in the picture are.
    pub(crate) fn others(&self) -> &[Rect] {
        &self.others
    }

    /// Sets the total, and judges the board with it.
    pub(crate) fn set_mines(&mut self, mines: Option<usize>) {
        self.board.set_mines(mines);
        let judged = solver::judge(&self.board);
        let fallback = if self.board.is_lost() { State::Lost } else { State::Playing };
        self.state = *judged.as_ref().unwrap_or(&fallback);
        let lacks_flags =
            self.board.cells().iter().any(|&cell| cell.is_closed() && cell != Cell::Flag);
        if self.state == State::Won && self.win_needs_flags && lacks_flags {
            self.state = State::Playing;
        }
        self.contradiction = judged.err();
    }
}
