//! Reads the board of a game in which the user's pointer comes and goes.

use std::rc::Rc;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use crate::board::{Board, Cell};
use crate::bot::{Devices, LocatedGame};
use crate::calibration::HELD_CELLS;
use crate::desktop::Window;
use crate::error::Result;
use crate::frame::{Frame, Grid, Rect};
use crate::learning::Appearance;
use crate::solver::{Action, Move};
use crate::tracking::{Block, FrameCheck, Tracker, without_held_cells};

/// A pointer hides or lights up no more cells than this.
pub(super) const POINTER_CELLS: usize = 4;
/// A board that never keeps still is looked into this often all the same.
const LONGEST_LEARNING_DELAY: Duration = Duration::from_millis(700);
/// This many cells stand for the whole board where a check of each would be slow.
const SAMPLED_CELLS: usize = 12;
/// A grid that is found again may be cut this many pixels differently.
const RECUT: i32 = 4;

/// Where the user's pointer is, and where it was when the board last changed.
#[derive(Default)]
pub(super) struct Pointer {
    pub cell: Option<usize>,
    /// The cell that it was on both before and after the largest change since the last believed
    /// frame. Smaller changes are mostly cells that light up or are held down.
    pub rested_on: Option<usize>,
    largest_change: usize,
}

/// A tracker on one game, with what it takes to tell the user's moves from their pointer's doings.
pub(super) struct BoardView<'a> {
    pub game: LocatedGame<'a>,
    pub tracker: Tracker<'a>,
    pub pointer: Pointer,
    pub changed_at: Duration,
    /// How long the frame must have kept still before it is looked into, or `None` once it has been.
    awaited_rest: Option<Duration>,
    awaited_since: Duration,
    /// The last capture. The tracker may hold a copy with some cells painted over.
    frame: Option<Frame>,
    has_painted_over: bool,
    /// Whether the tracker's believed picture is of the game on the screen.
    has_believed: bool,
}

impl<'a> BoardView<'a> {
    pub(super) fn new(game: LocatedGame<'a>, now: Duration) -> Self {
        let mut tracker = Tracker::new(game.grid.clone(), game.classifier());
        tracker.is_look_alike = game.own_profile().is_none();
        Self {
            game,
            tracker,
            pointer: Pointer::default(),
            changed_at: now,
            awaited_rest: Some(Duration::ZERO),
            awaited_since: now,
            frame: None,
            has_painted_over: false,
            has_believed: false,
        }
    }

    pub(super) fn seen(&self) -> &Board {
        self.tracker.seen()
    }

    pub(super) fn unread(&self) -> usize {
        self.tracker.unread().count()
    }

    /// Whether the grid is known to be a game, by a profile or by its numbers.
    pub(super) fn is_game(&self) -> bool {
        self.tracker.has_profile_tiles() || self.tracker.learner.has_seen_real_game()
    }

    /// Whether a profile that was written for this very game reads it.
    pub(super) fn has_full_profile(&self) -> bool {
        self.game.own_profile().is_some_and(|profile| {
            !profile.behaviour.overlays && !profile.behaviour.restart_steps().is_empty()
        })
    }

    pub(super) fn is_closed(&self, windows: &[Window]) -> bool {
        self.game.window_id().is_some_and(|own| windows.iter().all(|window| window.id != own))
    }

    pub(super) fn is_same_program(&self, other: &LocatedGame) -> bool {
        let classes = |game: &LocatedGame| game.window.as_ref().map(|one| one.classes.clone());
        classes(&self.game) == classes(other)
    }

    pub(super) fn looks(&mut self) -> Vec<Rc<Appearance>> {
        let Tracker { learner, reader, .. } = &mut self.tracker;
        learner.snapshot(reader.picture(), &reader.grid).looks
    }

    /// How the cells looked in the believed frame.
    pub(super) fn believed_looks(&mut self) -> Vec<Rc<Appearance>> {
        let picture = self.tracker.believed_picture().clone();
        self.tracker.learner.snapshot(&picture, &self.tracker.reader.grid).looks
    }

    /// Captures the board. Returns how long it has kept still, if it is time to look into it.
    pub(super) fn update(&mut self, devices: &mut Devices) -> Result<Option<Duration>> {
        let (block, now) = (Block::whole(self.seen().size()), devices.now());
        let frame = devices.screen.capture(self.tracker.reader.area_of(&block))?;
        let grid = self.tracker.grid();
        let cell = devices
            .pointer()?
            .filter(|&at| grid.bounds().contains(at))
            .and_then(|at| (0..grid.size().area()).find(|&cell| grid.cell(cell).contains(at)));
        let has_rested = std::mem::replace(&mut self.pointer.cell, cell) == cell;
        if self.frame.as_ref() != Some(&frame) || (self.has_painted_over && !has_rested) {
            let before = self.seen().clone();
            let change = self.tracker.update(&frame, &block);
            (self.frame, self.has_painted_over) = (Some(frame), false);
            let pairs = before.cells().iter().zip(self.seen().cells());
            let changed = pairs.filter(|(was, is)| was != is).count();
            if changed >= self.pointer.largest_change.max(1) {
                self.pointer.largest_change = changed;
                self.pointer.rested_on = cell.filter(|_| has_rested);
            }
            if change.tiles || change.unread_pixels {
                self.changed_at = now;
                if self.awaited_rest.replace(Duration::ZERO).is_none() {
                    self.awaited_since = now;
                }
                let is_restless =
                    !change.tiles && devices.since(self.awaited_since) > LONGEST_LEARNING_DELAY;
                return Ok(self
                    .awaited_rest
                    .take_if(|_| is_restless)
                    .map(|_| LONGEST_LEARNING_DELAY / 2));
            }
        }
        let rest = devices.since(self.changed_at);
        Ok(self.awaited_rest.take_if(|awaited| rest >= *awaited).map(|_| rest))
    }

    /// Has the frame looked into once more, when it has kept still for `rest`.
    pub(super) fn await_rest(&mut self, rest: Duration) {
        self.awaited_rest = Some(rest);
    }

    /// Has the screen read and looked into again, even if it has not changed.
    pub(super) fn look_again(&mut self) {
        (self.frame, self.awaited_rest) = (None, Some(Duration::ZERO));
    }

    /// Whether no other window lies over the board, as far as the system tells.
    pub(super) fn is_in_front(&self, devices: &mut Devices) -> Result<bool> {
        let Some(window) = &self.game.window else { return Ok(true) };
        let grid = self.tracker.grid();
        let unread = self.tracker.unread().map(|cell| grid.cell(cell)).collect_vec();
        // The corners of the grid may touch the frame of its window, so the very rim is left out.
        let areas = unread.iter().copied().reduce(Rect::union).into_iter().chain([grid.bounds()]);
        let outlines =
            areas.flat_map(|area| area.grown(-1).corners().into_iter().chain([area.centre()]));
        let sample = unread.iter().step_by(unread.len() / SAMPLED_CELLS + 1);
        for pixel in outlines.chain(sample.map(|cell| cell.centre())) {
            if !devices.is_on_top(window, pixel)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Shows the tracker the cells that are only lit up, held down or under a tip as they were
    /// before. The learner would take them for new tiles.
    pub(super) fn paint_over_highlights(&mut self) {
        let (unread, looks) = (self.tracker.unread().collect_vec(), self.looks());
        let (seen, believed, grid) = (self.seen(), self.tracker.believed(), self.tracker.grid());
        let was_opened =
            |cell| believed.at(cell).is_open() || self.tracker.unknown_digits().contains(&cell);
        let shows_new_number = believed.indices(Cell::is_closed).any(|cell| {
            matches!(seen.at(cell), Cell::Open(1..))
                || (seen.at(cell) == Cell::Unreadable && !looks[cell].is_blank())
        });
        let covered_beside =
            |cell| seen.size().neighbours(cell).find(|&other| seen.at(other) == Cell::Covered);
        let is_highlight = |&cell: &usize| {
            let (look, is_pointed) = (&looks[cell], self.pointer.cell == Some(cell));
            // An empty cell opens all its neighbours, and brings up numbers.
            let may_be_empty = shows_new_number && covered_beside(cell).is_none();
            let is_new_drawing = !is_pointed || look.leans_to_digit() || look.resembles_flag();
            (is_pointed || unread.len() <= HELD_CELLS)
                && (was_opened(cell)
                    || !(if look.is_blank() { may_be_empty } else { is_new_drawing }))
        };
        let mut picture = self.tracker.reader.picture().clone();
        for cell in unread.iter().copied().filter(is_highlight) {
            let (from, source) = match covered_beside(cell) {
                _ if self.has_believed => (self.tracker.believed_picture(), cell),
                Some(other) if looks[cell].is_blank() => (self.tracker.reader.picture(), other),
                _ => continue,
            };
            picture.paste_at(&from.cropped(grid.cell(source)), grid.cell(cell).corner());
        }
        if picture != *self.tracker.reader.picture() {
            self.tracker.update(&picture, &Block::whole(self.seen().size()));
            self.has_painted_over = true;
        }
    }

    /// Whether the learner has anything to name in the last frame.
    pub(super) fn has_new_tiles(&self) -> bool {
        self.unread() > 0 || self.tracker.may_settle_unknown_digits()
    }

    /// Shows the learner a frame at rest: as the next step of the game, or else as a new game.
    pub(super) fn learn(&mut self, proven_mines: &[usize]) {
        let unread = self.tracker.unread().collect_vec();
        // Such a profile lacks nothing but rare digits, and its game may flash in other colours.
        if self.has_full_profile() && !self.tracker.are_new_drawings(&unread) {
            return;
        }
        // The rules cannot name a mark, so the learner is told of the right clicks.
        let (looks, believed) = (self.looks(), self.tracker.believed());
        let is_marked = |&cell: &usize| {
            !looks[cell].is_blank()
                && !looks[cell].resembles_digit()
                && (believed.at(cell) == Cell::Flag
                    || (believed.at(cell) == Cell::Covered
                        && (looks[cell].resembles_flag() || proven_mines.contains(&cell))))
        };
        let size = believed.size();
        if self.has_believed
            && unread.len() <= POINTER_CELLS
            && unread.iter().all(is_marked)
            && believed.count(Cell::is_open) == self.seen().count(Cell::is_open)
        {
            for cell in unread {
                self.tracker.note_click(Move::new(Action::Flag, size.position(cell)));
            }
        }
        let is_named = self.tracker.learn();
        self.tracker.let_user_play();
        if !is_named {
            self.learn_new_game();
        }
        self.game.grid = self.tracker.grid().clone();
    }

    /// Has the learner name the last frame only if it is that of a new game.
    pub(super) fn learn_new_game(&mut self) {
        if self.unread() > 0 && !self.has_full_profile() {
            self.tracker.learn_new_game();
            self.has_believed &= self.unread() > 0;
        }
    }

    /// Whether the last frame cannot be a later one of the game whose last board was `last`.
    pub(super) fn contradicts(&self, last: &Board) -> bool {
        let seen = self.seen();
        let is_undone = |cell| match (last.at(cell), seen.at(cell)) {
            (Cell::Open(_), Cell::Covered) => true,
            (Cell::Open(was), Cell::Open(is)) => was != is && self.unread() <= POINTER_CELLS,
            // Some games can take back the click that lost, and the game is then the same.
            (was, _) => was.shows_loss() && seen.is_unopened(),
        };
        seen.cells().contains(&Cell::Covered) && (0..seen.size().area()).any(is_undone)
    }

    pub(super) fn begin_game(&mut self) {
        self.tracker.end_game();
        self.tracker.begin_game();
        self.has_believed = false;
    }

    /// Believes the last frame, unless it may show held cells or half an opening. Those are gone
    /// from a frame that `is_steady`, or else show no new number.
    pub(super) fn believe(&mut self, is_steady: bool, is_pressed: bool) -> bool {
        let (seen, believed) = (self.seen(), self.tracker.believed());
        let unheld = without_held_cells(seen, is_pressed);
        let new = || believed.indices(Cell::is_closed);
        let may_be_held = new().any(|cell| unheld.at(cell) != seen.at(cell));
        let has_new_number = new().any(|cell| matches!(seen.at(cell), Cell::Open(1..)));
        let is_credible = match self.tracker.check(None) {
            FrameCheck::Lost | FrameCheck::Obscured => false,
            FrameCheck::Sound if !may_be_held => true,
            _ => is_steady && (has_new_number || !may_be_held),
        };
        if is_credible {
            self.tracker.believe();
            (self.has_believed, self.pointer.largest_change) = (true, 0);
        }
        is_credible
    }

    /// The grid to read `found` on, if that has this game's skin. `frame` shows it.
    pub(super) fn grid_if_same_skin(&self, found: &LocatedGame, frame: &Frame) -> Option<Grid> {
        if found.skin.is_some() {
            return self.game.skin.is_some().then(|| found.grid.clone());
        }
        let (own, there) = (self.tracker.grid(), found.grid.bounds());
        let is_like_own =
            own.size() == found.grid.size() && (own.pitch() - found.grid.pitch()).abs() <= 0.5;
        // A part of a board that is otherwise hidden is a smaller grid, but no fresh one.
        if self.tracker.has_profile_tiles() || !(is_like_own || found.looks_fresh) {
            return None;
        }
        let base = if is_like_own {
            own.moved(0, there.x - own.bounds().x).moved(1, there.y - own.bounds().y)
        } else {
            found.grid.clone()
        };
        let samples = self.tracker.learner.samples().iter();
        let tiles: FxHashSet<_> = samples.map(|sample| sample.look.pixels.pixels()).collect();
        let known = |grid: &Grid| {
            let cells = grid.size().scattered(SAMPLED_CELLS);
            cells.filter(|&cell| tiles.contains(frame.cropped(grid.cell(cell)).pixels())).count()
        };
        let cuts =
            iproduct!(-RECUT..=RECUT, -RECUT..=RECUT).map(|(x, y)| base.moved(0, x).moved(1, y));
        let best = cuts.max_by_key(|grid| (known(grid), grid.bounds() == own.bounds()))?;
        (known(&best) * 3 >= SAMPLED_CELLS).then_some(best)
    }

    /// Follows the board to where it is now. Returns whether anything has changed.
    pub(super) fn move_to(&mut self, game: LocatedGame<'a>) -> bool {
        let place =
            |game: &LocatedGame<'a>| (game.grid.bounds(), game.grid.size(), game.profile_name());
        let (has_moved, has_other_window) =
            (place(&game) != place(&self.game), game.window != self.game.window);
        if has_moved {
            self.has_believed &= game.grid.size() == self.game.grid.size();
            self.tracker.move_to(game.grid.clone(), game.classifier());
            self.pointer = Pointer::default();
        }
        if has_moved || has_other_window {
            // Many games put their state in the title, and a profile needs the plain one.
            let title = std::mem::take(&mut self.game.title);
            self.game = LocatedGame { grid: self.tracker.grid().clone(), title, ..game };
            self.look_again();
        }
        has_moved || has_other_window
    }

    pub(super) fn dialog(&self, devices: &mut Devices) -> Result<Option<Window>> {
        let windows = devices.windows.list()?;
        self.game.dialog(devices, &windows, !self.has_full_profile())
    }

    /// The game's window, as far as it is on the screen.
    pub(super) fn capture_window(&self, devices: &mut Devices) -> Result<Frame> {
        let area = self.game.window_area(&*devices.screen);
        devices.screen.capture(area)
    }
}
