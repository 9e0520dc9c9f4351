//! The game's window around the board: its dialogs, its text, and pictures of it.

use std::time::Duration;

use itertools::Itertools;

use super::GameSession;
use crate::bot::Event;
use crate::desktop::{Window, WindowId};
use crate::error::Result;
use crate::frame::{Colour, Frame, Pixel, Rect};
use crate::tracking::WindowChanges;
use crate::tracking::surroundings::{Label, changed_pixels, has_only_moved, labels_in, new_labels};

/// How long a window gets to come to the front and paint itself.
const RAISING_TIME: Duration = Duration::from_millis(300);

impl GameSession<'_, '_> {
    /// Whether the game's window is on top at `pixel`, as far as the system tells.
    pub(in crate::bot) fn is_on_top_at(&mut self, pixel: Pixel) -> Result<bool> {
        self.game.window.as_ref().map_or(Ok(true), |window| self.devices.is_on_top(window, pixel))
    }

    /// Whether no other program's window lies over the board.
    pub(in crate::bot) fn is_in_front(&mut self) -> Result<bool> {
        let bounds = self.tracker.bounds_on_screen();
        for pixel in bounds.corners().into_iter().chain([bounds.centre()]) {
            if !self.is_on_top_at(pixel)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The topmost dialog window of the game, unless its profile says that it opens none. Between two
    /// games, its launcher counts as one.
    pub(in crate::bot) fn dialog(&mut self) -> Result<Option<Window>> {
        if !self.behaviour().may_interrupt() {
            return Ok(None);
        }
        let (is_unfamiliar, windows) = (self.is_unfamiliar(), self.devices.windows.list()?);
        Ok(match self.game.dialog(self.devices, &windows, is_unfamiliar)? {
            None if is_unfamiliar && self.tracker.is_between_games() => {
                self.game.launcher(self.devices, &windows)
            }
            dialog => dialog,
        })
    }

    /// The one other window that the game's program has had from the start. Where it had several, any of
    /// them may hold the user's work.
    pub(in crate::bot) fn open_launcher(&mut self) -> Result<Option<Window>> {
        let Some(game) = self.game.own_window() else { return Ok(None) };
        let windows = self.devices.windows.list()?;
        let is_launcher = |window: &Window| {
            window.visible
                && self.first_windows.contains(&window.id)
                && self.devices.windows.are_of_one_program(window, game)
        };
        Ok(windows.into_iter().filter(is_launcher).exactly_one().ok())
    }

    /// Brings `window` to the front, and gives it the time to paint itself.
    pub(in crate::bot) fn raise(&mut self, window: WindowId) -> Result<()> {
        self.devices.windows.activate(window)?;
        self.devices.pause(RAISING_TIME)
    }

    /// Gets past a `dialog` that no answer closes, and returns whether it is out of the way. The game is
    /// raised over a plain window, since closing one may end its program. A dialog that names the game
    /// as its owner would stay in front, so that is closed, unless it `is_question`.
    pub(in crate::bot) fn get_past(&mut self, dialog: &Window, is_question: bool) -> Result<bool> {
        let Some(game) = self.game.own_window().map(|window| window.id) else { return Ok(false) };
        tracing::debug!("no answer closes the dialog, whose owner is {:?}", dialog.owner);
        match dialog.owner {
            None => {
                self.game.left_dialogs.push(dialog.id);
                self.devices.windows.activate(game)?;
            }
            Some(_) if is_question || !self.is_unfamiliar() => return Ok(false),
            Some(_) => self.devices.windows.close(dialog.id)?,
        }
        self.devices.pause(RAISING_TIME)?;
        Ok(self.dialog()?.is_none_or(|next| next.id != dialog.id))
    }

    pub(in crate::bot) fn window_area(&self) -> Rect {
        self.game.window_area(&*self.devices.screen)
    }

    pub(in crate::bot) fn capture_window(&mut self) -> Result<Frame> {
        let area = self.window_area();
        self.devices.screen.capture(area)
    }

    /// Whether something has opened or closed in the window since `changes` last said so.
    pub(in crate::bot) fn has_notable_change(
        &mut self,
        changes: &mut WindowChanges,
    ) -> Result<bool> {
        let frame = self.capture_window()?;
        Ok(changes.is_notable(frame, self.devices.now(), &mut self.animated_blocks))
    }

    /// Whether the board has been followed to another place since the last game began. The next game
    /// usually takes it back, and a fresh board looks fresh wherever it is cut.
    pub(in crate::bot) fn has_board_moved(&self) -> bool {
        let (now, slack) = (self.tracker.grid().bounds(), self.tracker.grid().pitch() as i32 / 8);
        self.place_at_start.is_some_and(|was| was.corner().distance(now.corner()) > slack)
    }

    /// Whether a side of the board borders on other things than when the last game began. A larger
    /// board may then stand in its place, with its cells in line with the old ones.
    pub(in crate::bot) fn has_border_changed(&mut self) -> Result<bool> {
        let Some(at_start) = &self.window_at_start else { return Ok(false) };
        let (board, depth) = (self.tracker.grid().bounds(), self.tracker.grid().pitch() as i32);
        let around = board.grown(depth);
        let sides = [
            Rect { x: around.x, width: depth, ..board },
            Rect { x: board.right(), width: depth, ..board },
            Rect { y: around.y, height: depth, ..board },
            Rect { y: board.bottom(), height: depth, ..board },
        ];
        for side in sides.into_iter().filter_map(|side| side.intersection(at_start.area())) {
            if changed_pixels(at_start, &self.devices.screen.capture(side)?) * 4 > side.area() * 3 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Paints over the cells that show a tile. No message lies on those, their digits would take
    /// most of the time of reading a window, and a mine may be read as a short word.
    pub(in crate::bot) fn erase_read_cells(&self, frames: &mut [&mut Frame]) {
        let (grid, picture) = (self.tracker.grid(), self.tracker.reader.picture());
        for cell in self.tracker.reader.cells_with_tiles().into_iter().map(|cell| grid.cell(cell)) {
            // The screen may have changed since the board was read.
            let is_as_read =
                |frame: &&mut Frame| frame.area().encloses(cell) && frame.same_in(picture, cell);
            if frames.last().is_some_and(is_as_read) {
                for frame in &mut *frames {
                    frame.fill(cell, Colour(0x0080_8080));
                }
            }
        }
    }

    /// The text that the game has put up since it began: in its dialog, or else in its window.
    pub(in crate::bot) fn new_labels(&mut self) -> Result<Vec<Label>> {
        let dialog = self.dialog()?;
        self.new_labels_with(dialog.as_ref())
    }

    fn new_labels_with(&mut self, dialog: Option<&Window>) -> Result<Vec<Label>> {
        let mut labels = match dialog {
            Some(dialog) => {
                labels_in(&self.devices.screen.capture(dialog.client)?, dialog.client, None)
            }
            None => Vec::new(),
        };
        if let Some(mut at_start) = self.window_at_start.clone().filter(|_| labels.is_empty()) {
            // The digits that the game has shown so far are no message.
            at_start.paste(self.tracker.believed_picture());
            let mut now = self.capture_window()?;
            self.erase_read_cells(&mut [&mut at_start, &mut now]);
            labels = new_labels(&at_start, &now);
        }
        tracing::debug!(
            "new text: {:?}",
            labels.iter().map(|label| &label.text).collect::<Vec<_>>()
        );
        Ok(labels)
    }

    pub(super) fn title(&mut self) -> Result<Option<String>> {
        self.game.window_id().map(|id| self.devices.windows.title(id)).transpose()
    }

    /// The lines of [`GameSession::new_labels`], and the title of the game's dialog, or else that of
    /// its window if it has changed since the game began.
    pub(in crate::bot) fn new_lines(&mut self) -> Result<Vec<String>> {
        let dialog = self.dialog()?;
        let title = match &dialog {
            Some(dialog) => Some(self.devices.windows.title(dialog.id)?),
            None => self
                .title()?
                .filter(|now| self.title_at_start.as_ref().is_some_and(|old| old != now)),
        };
        let mut labels = self.new_labels_with(dialog.as_ref())?;
        if dialog.is_none() && !labels.is_empty() {
            // The rules of the game speak of winning and losing too, and may have been pushed along.
            let now = self.capture_window()?;
            let at_start = self.window_at_start.as_ref();
            labels.retain(|it| at_start.is_none_or(|old| !has_only_moved(old, &now, it.bounds)));
        }
        Ok(labels.into_iter().map(|label| label.text).chain(title).collect())
    }

    /// Keeps a picture of the window for `--debug-dir` and `--record`. `what` is a file's name.
    pub(in crate::bot) fn keep_picture(&mut self, what: &str) -> Result<()> {
        if !self.reporter.wants_pictures() && !crate::debug::is_on() {
            return Ok(());
        }
        let picture =
            if self.is_unfamiliar() { self.picture_near_board()? } else { self.picture_of_game()? };
        crate::debug::picture(what, || picture.clone());
        self.reporter.tell(&Event::Saw(&picture, what))
    }

    /// The board and the part of its window in which its buttons and messages are likely to be.
    fn picture_near_board(&mut self) -> Result<Frame> {
        let (window, near) = (self.window_area(), self.tracker.grid().bounds().grown(400));
        self.devices.screen.capture(near.intersection(window).unwrap_or(window))
    }

    /// The game's own pixels and no others: its client area, or else just the grid.
    pub(in crate::bot) fn picture_of_game(&mut self) -> Result<Frame> {
        /// The most that a title bar adds to a client area.
        const WINDOW_FRAME: i32 = 48;
        let grid = self.tracker.grid().bounds();
        let mut area = grid;
        if let Some(game) = self.game.own_window().cloned() {
            let windows = self.devices.windows.list()?;
            let mut above = windows
                .iter()
                .take_while(|window| window.id != game.id)
                .filter(|window| window.visible);
            let is_clear = above.all(|window| {
                window.client.grown(WINDOW_FRAME).intersection(game.client).is_none()
            });
            if is_clear
                && self.devices.windows.top_at(grid.centre())? == Some((game.id, game.client))
            {
                area = self.window_area();
            }
        }
        let mut picture = self.devices.screen.capture(area)?;
        picture.paste(&self.tracker.reader.picture().cropped(grid));
        Ok(picture)
    }
}
