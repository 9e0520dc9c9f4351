//! Looking at and clicking on a grid whose tiles are not known. Every click and key of a lesson
//! goes through here.

use std::time::Duration;

use crate::bot::Desk;
use crate::bot::seat::abandoned;
use crate::desktop::{Window, WindowId};
use crate::error::Result;
use crate::frame::{Frame, Grid, Pixel, Rect};
use crate::input::{Button, KeyStroke};
use crate::learning::{AppearanceCache, Snapshot};

const POLL: Duration = Duration::from_millis(8);
/// The least wait for an effect that may not come, and how many times the slowest so far it is.
const NO_EFFECT: Duration = Duration::from_millis(400);
const NO_EFFECT_FACTOR: u32 = 3;
/// The wait for an effect that should come, and for an animation to end.
pub(super) const PATIENCE: Duration = Duration::from_millis(2500);
/// Escape comes first because it agrees to nothing.
pub(super) const DIALOG_KEYS: [&str; 2] = ["Escape", "Return"];
const DIALOG_PATIENCE: Duration = Duration::from_millis(900);
/// In pixels, how far the grid may turn out to be off.
const MAX_SHIFT: i32 = 3;
const MAX_DIALOGS: usize = 4;

pub(super) struct Hands<'d> {
    pub desk: &'d mut Desk,
    pub grid: Grid,
    pub window: Option<Window>,
    /// Those that have closed a dialog.
    pub dialog_keys: Vec<KeyStroke>,
    /// Whether a right click has opened a menu, as on a web page that marks cells in another way.
    pub has_menu: bool,
    /// Whether the game took an answer to its dialog for a wish to quit.
    pub has_quit: bool,
    album: AppearanceCache,
    slowest: Duration,
}

impl<'d> Hands<'d> {
    pub(super) fn new(desk: &'d mut Desk, grid: Grid, window: Option<Window>) -> Self {
        let (album, dialog_keys) = (AppearanceCache::default(), Vec::new());
        let (has_menu, has_quit) = (false, false);
        Self { desk, grid, window, album, dialog_keys, has_menu, has_quit, slowest: Duration::ZERO }
    }

    /// How long to wait before saying that something has no effect.
    pub(super) fn no_effect(&self) -> Duration {
        (self.slowest * NO_EFFECT_FACTOR).clamp(NO_EFFECT, PATIENCE / 2)
    }

    pub(super) fn capture(&mut self) -> Result<Frame> {
        self.desk.screen.capture(self.grid.bounds().grown(MAX_SHIFT + 1))
    }

    /// A fresh board hardly shows where one tile ends and the next begins, but a change does. Moves
    /// the grid to where the change since `before` touches the fewest cells, and cuts `before` anew.
    pub(super) fn realign(&mut self, before: &Frame) -> Result<Snapshot> {
        let (now, reach) = (self.capture()?, ((self.grid.pitch() / 8.0) as i32).min(MAX_SHIFT));
        for direction in [0, 1] {
            let moved = (-reach..=reach).map(|by| (self.grid.moved(direction, by), by.abs()));
            let touched = |grid: &Grid| {
                let cells = (0..grid.size().area())
                    .filter_map(|cell| grid.cell(cell).intersection(now.area()));
                cells.filter(|&cell| !now.same_in(before, cell)).count()
            };
            let best = moved.min_by_key(|(grid, shift)| (touched(grid), *shift));
            self.grid = best.map_or(self.grid.clone(), |(grid, _)| grid);
        }
        Ok(Snapshot::new(&mut self.album, before, &self.grid))
    }

    /// The grid and all that a face above it could take up.
    pub(super) fn surroundings(&mut self) -> Result<Frame> {
        let around = self.grid.bounds().grown((self.grid.pitch() as i32 * 5).max(100));
        let screen = self.desk.screen.area();
        self.desk.screen.capture(around.intersection(screen).unwrap_or(screen))
    }

    /// Takes the pointer off the grid, where it might hide a cell or light it up.
    pub(super) fn park(&mut self) -> Result<()> {
        self.desk.park_beside(self.grid.bounds())
    }

    /// The cells, once they have stayed as they are for `stillness`.
    pub(super) fn page(&mut self, stillness: Duration) -> Result<Snapshot> {
        self.park()?;
        let start = self.desk.now();
        let (mut frame, mut since) = (self.capture()?, start);
        while self.desk.since(since) < stillness && self.desk.since(start) < PATIENCE {
            self.desk.pause(POLL)?;
            let next = self.capture()?;
            if !next.same_in(&frame, self.grid.bounds()) {
                (frame, since) = (next, self.desk.now());
            }
        }
        Ok(Snapshot::new(&mut self.album, &frame, &self.grid))
    }

    fn differs(&self, frame: &Frame, page: &Snapshot, cell: usize) -> bool {
        frame.cropped(self.grid.cell(cell)).pixels() != page.looks[cell].pixels.pixels()
    }

    /// Whether `cell` still has the pixels that it has on `page`.
    pub(super) fn shows(&mut self, page: &Snapshot, cell: usize) -> Result<bool> {
        let frame = self.desk.screen.capture(self.grid.cell(cell))?;
        Ok(!self.differs(&frame, page, cell))
    }

    /// Waits for any of `cells` to differ from `page`, or for a dialog. Returns whether it came.
    pub(super) fn wait_for_change(
        &mut self,
        page: &Snapshot,
        cells: &[usize],
        patience: Duration,
    ) -> Result<bool> {
        let start = self.desk.now();
        loop {
            let frame = self.capture()?;
            if cells.iter().any(|&cell| self.differs(&frame, page, cell))
                || self.dialog()?.is_some()
            {
                self.slowest = self.slowest.max(self.desk.since(start));
                return Ok(true);
            }
            if self.desk.since(start) > patience {
                return Ok(false);
            }
            self.desk.pause(POLL)?;
        }
    }

    /// Like [`Hands::wait_for_change`], with the pointer out of the way.
    pub(super) fn effect_on(
        &mut self,
        page: &Snapshot,
        cells: &[usize],
        patience: Duration,
    ) -> Result<bool> {
        self.park()?;
        self.wait_for_change(page, cells, patience)
    }

    pub(super) fn click_cell(&mut self, cell: usize, buttons: &[Button]) -> Result<bool> {
        self.click(self.grid.cell(cell).centre(), buttons)
    }

    /// Returns false, having sent nothing, if a dialog of the game is open.
    pub(super) fn click(&mut self, pixel: Pixel, buttons: &[Button]) -> Result<bool> {
        if self.desk.click_in(self.window.as_ref(), pixel, buttons)? {
            if self.desk.screen.shows_pointer() {
                self.park()?;
            }
            return Ok(true);
        }
        // A dialog is on top before the window list has it.
        let start = self.desk.now();
        while self.dialog()?.is_none() {
            if self.desk.since(start) > DIALOG_PATIENCE {
                return Err(abandoned("the game's window has moved, or another lies over it")
                    .with_help("keep it in place and in view while it is being learned"));
            }
            self.desk.pause(POLL)?;
        }
        Ok(false)
    }

    /// Returns whether the game had the focus, and so got the key.
    pub(super) fn type_key(&mut self, stroke: &KeyStroke) -> Result<bool> {
        self.desk.type_into(self.window.as_ref().map(|window| window.id), stroke)
    }

    pub(super) fn dialog(&mut self) -> Result<Option<WindowId>> {
        self.window.as_ref().map_or(Ok(None), |game| self.desk.dialog_of(game.id))
    }

    /// Whether something that is no dialog lies over a corner of `cell`.
    fn is_overlaid(&mut self, cell: usize) -> Result<bool> {
        let Some(window) = &self.window else { return Ok(false) };
        // A menu leaves the focus where it is. Another program's window takes it.
        Ok(!self.desk.is_on_top_of(window, self.grid.cell(cell).grown(-2))?
            && self.desk.dialog_of(window.id)?.is_none()
            && self.desk.windows.focused()? == Some(window.id))
    }

    /// Closes the menu that a right click on `cell` has opened. Returns whether there was one.
    pub(super) fn close_menu(&mut self, cell: usize) -> Result<bool> {
        if !self.is_overlaid(cell)? {
            return Ok(false);
        }
        self.has_menu = true;
        self.type_key(&KeyStroke::named("Escape"))?;
        let start = self.desk.now();
        while self.is_overlaid(cell)? && self.desk.since(start) < DIALOG_PATIENCE {
            self.desk.pause(POLL)?;
        }
        Ok(true)
    }

    fn is_closed(&mut self) -> Result<bool> {
        let Some(game) = &self.window else { return Ok(false) };
        Ok(self.desk.windows.list()?.iter().all(|window| window.id != game.id))
    }

    fn closes(&mut self, dialog: WindowId, stroke: &KeyStroke) -> Result<bool> {
        self.desk.type_into(Some(dialog), stroke)?;
        let start = self.desk.now();
        while self.dialog()? == Some(dialog) && self.desk.since(start) < DIALOG_PATIENCE {
            self.desk.pause(POLL)?;
        }
        Ok(self.dialog()? != Some(dialog))
    }

    /// Closes the game's dialogs until none has come for `quiet`. Returns whether there was one.
    pub(super) fn dismiss_dialogs(&mut self, quiet: Duration) -> Result<bool> {
        let (mut closed, mut since) = (0, self.desk.now());
        loop {
            let Some(dialog) = self.dialog()? else {
                if self.desk.since(since) >= quiet {
                    if closed > 0 && self.is_closed()? {
                        self.has_quit = true;
                        self.dialog_keys.clear();
                    }
                    return Ok(closed > 0);
                }
                self.desk.pause(POLL)?;
                continue;
            };
            let mut closer = None;
            for stroke in DIALOG_KEYS.repeat(2).into_iter().map(KeyStroke::named) {
                if closer.is_none() && closed < MAX_DIALOGS && self.closes(dialog, &stroke)? {
                    closer = Some(stroke);
                }
            }
            let closer = closer.ok_or_else(|| {
                abandoned("a dialog of the game goes away on neither Escape nor Return")
                    .with_help("turn the dialog off in the game, or calibrate from pictures")
            })?;
            if !self.dialog_keys.contains(&closer) {
                self.dialog_keys.push(closer);
            }
            (closed, since) = (closed + 1, self.desk.now());
        }
    }

    pub(super) fn client(&self) -> Rect {
        self.window.as_ref().map_or(self.desk.screen.area(), |window| window.client)
    }
}
