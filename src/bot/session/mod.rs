//! The bot's place in front of one game: looking at it, and waiting for it.

mod animation;
mod announcements;
mod controls;
mod menus;
mod recovery;
mod reporter;
mod window;

use std::time::Duration;

pub(super) use reporter::Reporter;

use super::devices::POLL;
use super::game::LivesEvidence;
use super::profile_pictures::ProfilePictures;
use super::{Devices, Input, LocatedGame, Observer, PlayOptions, Search, Waiting};
use crate::board::{Board, Cell, Setup};
use crate::conventions::WindowKind;
use crate::desktop::WindowId;
use crate::error::{Error, Result};
use crate::frame::{Frame, Pixel, Rect};
use crate::learning::{BehaviourEvidence, Calibration, Question};
use crate::profile::{Behaviour, RestartStep};
use crate::tracking::{AnimatedBlocks, Block, Change, Tracker};
use animation::{AnimationFilter, ENDLESS};
use announcements::Announcements;
use controls::InputHistory;
use recovery::Recovery;

/// How long the board may be out of view or make no sense.
pub(super) const BOARD_PATIENCE: Duration = Duration::from_secs(10);
/// One frame of a usual display.
const DISPLAY_FRAME: Duration = Duration::from_millis(16);
/// The wait between two looks at a game that paints slowly anyway, and needs the processor for it.
const GENTLE_POLL: Duration = Duration::from_millis(5);
/// Cells that cannot be read must keep their pixels this long before they are learned. Less would
/// take the steps of an animation for tiles, and more would slow every new tile down.
const STILL: Duration = Duration::from_millis(45);
/// A board that never keeps still is shown to the learner this often all the same. By then the
/// [`AnimationFilter`] is on, so a light that runs over the board is not learned as a tile.
const LONGEST_LEARNING_DELAY: Duration = ENDLESS.saturating_add(Duration::from_millis(100));

/// How long the board has been as it is, during a wait.
pub(super) struct Stillness {
    /// Since the wait began.
    pub waited: Duration,
    /// Since any cell read as another tile. One that was only hidden for a moment does not count.
    pub since_tile_change: Duration,
    /// Since that, or since a cell that cannot be read changed its pixels.
    pub since_pixel_change: Duration,
    /// Whether the board reads differently than at the look before.
    pub is_new: bool,
    /// Whether the learner is still to see this frame, so that unreadable cells mean nothing yet.
    pub awaits_learner: bool,
}

/// One game on the screen, for as long as the bot plays it. It joins the devices to the tracker,
/// which reads the board, and to the evidence on how the game behaves.
pub(super) struct GameSession<'s, 'a> {
    pub devices: &'s mut Devices,
    pub options: &'s PlayOptions,
    pub reporter: Reporter<'s>,
    pub game: LocatedGame<'a>,
    pub tracker: Tracker<'a>,
    pub evidence: BehaviourEvidence,
    pub input_history: InputHistory,
    recovery: Recovery<'s, 'a>,
    looked_at: Duration,
    animation: AnimationFilter,
    animated_blocks: AnimatedBlocks,
    /// The game's window as this game began, if it may show messages.
    pub window_at_start: Option<Frame>,
    title_at_start: Option<String>,
    /// Where its board was then.
    place_at_start: Option<Rect>,
    pub has_won_last_game: bool,
    pub announcements: Announcements,
    /// The totals that were assumed for a board of their size, and proved wrong.
    pub wrong_totals: Vec<Setup>,
    /// The cell on which the last game was lost, if that was its first click.
    pub fatal_first_click: Option<usize>,
    /// How often an empty cell has left its neighbours covered.
    pub incomplete_openings: usize,
    /// Whether the board has taken another size, and has shown no number since. It may be no more
    /// than a picture on the button of a level.
    pub is_board_untried: bool,
    /// Whether columns or rows have changed their size in a game, so that any click may move them.
    pub has_shifting_cells: bool,
    pub lives: LivesEvidence,
    /// The windows that were open beside the board's own when the game was found.
    first_windows: Vec<WindowId>,
    pictures: ProfilePictures,
    /// What was learned of the game's last theme, in case the present one shows too little.
    earlier_skin: Option<Calibration>,
}

impl Waiting for GameSession<'_, '_> {
    fn devices(&mut self) -> &mut Devices {
        self.devices
    }
}

impl<'s, 'a> GameSession<'s, 'a> {
    pub(super) fn new(
        devices: &'s mut Devices,
        search: &'s Search<'a>,
        game: LocatedGame<'a>,
        options: &'s PlayOptions,
        observer: &'s mut dyn Observer,
    ) -> Result<Self> {
        let known = game.own_profile().map(|profile| profile.behaviour.clone());
        let mut session = Self {
            evidence: known.map_or_else(BehaviourEvidence::unknown, BehaviourEvidence::known),
            tracker: Tracker::new(game.grid.clone(), game.classifier()),
            reporter: Reporter::new(observer),
            input_history: InputHistory::default(),
            recovery: Recovery::new(search, devices.now()),
            looked_at: Duration::ZERO,
            animation: AnimationFilter::default(),
            animated_blocks: AnimatedBlocks::default(),
            window_at_start: None,
            title_at_start: None,
            place_at_start: None,
            has_won_last_game: false,
            announcements: Announcements::default(),
            wrong_totals: Vec::new(),
            fatal_first_click: None,
            incomplete_openings: 0,
            is_board_untried: false,
            has_shifting_cells: false,
            lives: LivesEvidence::default(),
            first_windows: (game.older_windows.iter().copied())
                .filter(|&id| Some(id) != game.window_id())
                .collect(),
            pictures: ProfilePictures::default(),
            earlier_skin: None,
            devices,
            options,
            game,
        };
        session.tracker.is_look_alike = session.game.own_profile().is_none();
        if session.game.window_kind == WindowKind::Browser {
            session.evidence.skip_middle_button();
        }
        if let Some(input) = &options.new_game {
            let step = session.step_for(input)?;
            session.evidence.note_restart_steps(vec![step]);
        }
        Ok(session)
    }

    pub(super) fn behaviour(&self) -> &Behaviour {
        self.evidence.behaviour()
    }

    pub(super) fn seen(&self) -> &Board {
        self.tracker.seen()
    }

    /// Whether no profile says in full how this game ends and goes on. The bot then watches its
    /// whole window, and finds its habits out by trying.
    pub(super) fn is_unfamiliar(&self) -> bool {
        self.behaviour().overlays
    }

    /// Whether an empty cell opens its neighbours, as it does unless the game has often shown otherwise.
    pub(super) fn makes_openings(&self) -> bool {
        self.incomplete_openings < 3
    }

    /// The question of how late the message about the last game's result comes.
    pub(super) fn delay_of_last_ending(&self) -> Question {
        if self.has_won_last_game { Question::WinDelay } else { Question::LossDelay }
    }

    fn step_scale(&self) -> f32 {
        self.game.step_scale(self.tracker.grid())
    }

    pub(super) fn place_of_step(&self, [right, down]: [i16; 2]) -> Pixel {
        let (bounds, scaled) =
            (self.tracker.grid().bounds(), |by: i16| (f32::from(by) * self.step_scale()) as i32);
        Pixel { x: bounds.centre().x + scaled(right), y: bounds.y + scaled(down) }
    }

    pub(super) fn step_at(&self, place: Pixel) -> RestartStep {
        let bounds = self.tracker.grid().bounds();
        let offset = [place.x - bounds.centre().x, place.y - bounds.y];
        RestartStep::Click(offset.map(|by| (by as f32 / self.step_scale()).round() as i16))
    }

    fn step_for(&self, input: &Input) -> Result<RestartStep> {
        match *input {
            Input::Key(ref stroke) => Ok(RestartStep::Key(stroke.clone())),
            Input::Click(at) if self.window_area().contains(at) => Ok(self.step_at(at)),
            Input::Click(Pixel { x, y }) => {
                Err(Error::bad_input(format!("--new-game {x},{y} is not in the game's window")))
            }
        }
    }

    /// Brings the cells of `block` up to date.
    fn look_at(&mut self, block: &Block) -> Result<Change> {
        let capture = |area| self.animation.capture(self.devices, area);
        let frame = self.tracker.frame_of(self.tracker.reader.area_of(block), capture)?;
        let change = self.tracker.update(&frame, block);
        self.animation.note_look(change.unread_pixels && self.is_unfamiliar(), self.devices.now());
        Ok(change)
    }

    /// After Ctrl-Z the terminal is in front, and anything may have happened to the game.
    fn begin_look(&mut self) -> Result<bool> {
        let was_suspended = self.devices.begin_look();
        if let Some(window) = self.game.window_id().filter(|_| was_suspended) {
            self.devices.windows.activate(window)?;
        }
        Ok(was_suspended)
    }

    pub(super) fn look(&mut self) -> Result<Change> {
        self.begin_look()?;
        let change = self.look_at(&Block::whole(self.seen().size()))?;
        self.looked_at = self.devices.now();
        Ok(change)
    }

    /// Brings the cells around `cell` up to date, as cheaply as the screen allows.
    ///
    /// If each capture waits for the display, one is reused until the display's next frame. That
    /// needs a known window, so that each click can still be checked against it.
    fn look_near(&mut self, cell: usize) -> Result<Block> {
        let block = Block::before_click(self.seen().size(), cell);
        if self.begin_look()? {
            self.look()?;
        } else if self.tracker.is_displaced() {
            self.look_at(&block)?;
        } else if !self.devices.screen.waits_for_display() || self.game.window.is_none() {
            let strips = self.tracker.reader.strips(&block, cell);
            let pixels = self.devices.screen.capture_strips(&strips)?;
            if !pixels
                .is_some_and(|pixels| self.tracker.reader.is_current(&block, &strips, &pixels))
            {
                self.look_at(&block)?;
            }
        } else if self.devices.since(self.looked_at) > DISPLAY_FRAME {
            self.look()?;
        }
        Ok(block)
    }

    /// The one wait on the board. It looks again and again, shows the learner what cannot be read
    /// once that is at rest, and asks `decide` after each look. `None` if `patience` runs out.
    pub(super) fn wait_on_board<T>(
        &mut self,
        patience: Duration,
        mut decide: impl FnMut(&mut Self, &Stillness) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let start = self.devices.now();
        let (mut tiles_at, mut pixels_at, mut learned_at, mut is_unlearned) =
            (start, start, start, true);
        let interval = if self.is_unfamiliar() { GENTLE_POLL } else { POLL };
        let mut last_read = self.seen().cells().to_vec();
        self.poll_until(patience, interval, |session| {
            let (change, now) = (session.look()?, session.devices.now());
            let mut is_new = change.tiles;
            if change.tiles || change.unread_pixels {
                (pixels_at, is_unlearned) = (now, true);
            }
            let tracker = &session.tracker;
            let has_unread = tracker.unread().next().is_some();
            let mut awaits_learner = session.options.learns
                && is_unlearned
                && (has_unread || tracker.may_settle_unknown_digits());
            let is_ready =
                !has_unread || now >= (pixels_at + STILL).min(learned_at + LONGEST_LEARNING_DELAY);
            if awaits_learner && is_ready && !(has_unread && session.follow_cells()?) {
                is_new |= session.learn()?;
                (learned_at, is_unlearned, awaits_learner) = (session.devices.now(), false, false);
            }
            let cells = last_read.iter_mut().zip(session.seen().cells()).filter(|_| is_new);
            for (last, &cell) in
                cells.filter(|(last, cell)| **cell != Cell::Unreadable && *last != *cell)
            {
                (*last, tiles_at) = (cell, now);
            }
            let since = |moment| now.saturating_sub(moment);
            let still = Stillness {
                waited: since(start),
                since_tile_change: since(tiles_at),
                since_pixel_change: since(pixels_at),
                is_new,
                awaits_learner,
            };
            decide(session, &still)
        })
    }

    /// Returns whether the learner has named the cells that could not be read.
    fn learn(&mut self) -> Result<bool> {
        let unread: Vec<usize> = self.tracker.unread().collect();
        // The grid may touch the frame of its window, or lose a strip of its last cells under it.
        let inside = self.window_area().grown(-1);
        let places = unread.iter().map(|&cell| self.tracker.place_of(cell).grown(-1));
        let places = places.map(|place| place.intersection(inside).unwrap_or(place));
        for pixel in places.flat_map(Rect::corners).collect::<Vec<_>>() {
            if !self.is_on_top_at(pixel)? {
                return Ok(false);
            }
        }
        // With no list of windows, a plain window over the board could pass for its blank tiles.
        let has_own_profile = self.tracker.has_profile_tiles() && !self.is_unfamiliar();
        if has_own_profile && self.game.window.is_none() && !self.tracker.are_new_drawings(&unread)
        {
            return Ok(false);
        }
        if self.is_under_message(&unread)? || !self.tracker.learn() {
            return Ok(false);
        }
        self.game.grid = self.tracker.grid().clone();
        if self.tracker.has_profile_tiles() {
            let named =
                unread.into_iter().filter(|cell| !self.tracker.unknown_digits().contains(cell));
            let tiles: Vec<Cell> = named.map(|cell| self.tracker.seen().at(cell)).collect();
            self.reporter.learned(tiles)?;
        }
        Ok(true)
    }

    /// Whether a skin may be learned, which it may not in place of one that the user has named.
    pub(super) fn may_learn_skin(&self) -> bool {
        self.options.learns && self.recovery.search.any_skin
    }

    /// Drops all that is known of the game's tiles, and keeps what is known of its behaviour.
    pub(super) fn forget_skin(&mut self) {
        self.earlier_skin = Some(self.calibration()).filter(|it| it.is_sure);
        self.tracker = Tracker::new(self.tracker.grid().clone(), None);
        self.pictures = ProfilePictures::default();
    }

    /// Makes the last frame the one that later frames must follow from.
    pub(super) fn believe(&mut self) -> Result<()> {
        self.tracker.believe();
        // A fresh board may be believed between two steps of its animation.
        if !self.seen().is_unopened() {
            self.animation.note_believed();
        }
        if !self.is_unfamiliar() {
            return Ok(());
        }
        if self.window_at_start.is_none() {
            self.place_at_start = Some(self.tracker.grid().bounds());
            self.window_at_start = Some(self.capture_window()?);
            self.title_at_start = self.title()?;
        }
        if let Some(window) = &self.window_at_start {
            self.pictures.offer(&self.tracker, window);
        }
        Ok(())
    }

    /// Keeps the believed board for checking a new profile, however few cells it has open.
    pub(super) fn keep_profile_picture(&mut self) {
        if let Some(window) = &self.window_at_start {
            self.pictures.add(&self.tracker, window);
        }
    }

    pub(super) fn calibration(&self) -> Calibration {
        let now = self.pictures.calibration(&self.game, &self.tracker, self.behaviour().clone());
        match self.earlier_skin.as_ref().filter(|_| !now.is_sure) {
            Some(earlier) => Calibration { behaviour: now.behaviour, ..earlier.clone() },
            None => now,
        }
    }
}
