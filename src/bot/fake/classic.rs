//! A desktop in memory with the built-in game on it, where faults can be injected.
//! Time is counted, not waited for.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use crate::bot::Devices;
use crate::bot::clock::Clock;
use crate::capture::Screen;
use crate::desktop::{Window, WindowId, Windows};
use crate::error::Result;
use crate::frame::{Colour, Frame, Monitor, Pixel, PointerPoint, Rect};
use crate::game::{Dealer, Finished, Look, Table};
use crate::input::{Button, KeyStroke, Mouse, StopSwitch};

const SCREEN: Rect = Rect::new(0, 0, 640, 420);
const WALLPAPER: Colour = Colour(0x003A_6EA5);
const GAME: WindowId = WindowId(1);
const COVER: WindowId = WindowId(2);
const CAPTURE_TIME: Duration = Duration::from_micros(300);

/// Each is a chance in a thousand, drawn at every click.
#[derive(Clone, Copy, Default)]
pub(in crate::bot) struct Faults {
    pub dropped: usize,
    pub late: usize,
    pub doubled: usize,
    pub torn: usize,
    pub moved: usize,
    pub covered: usize,
}

pub(in crate::bot) enum Happening {
    Press(Pixel, Button),
    Release(Button),
    NewGame,
}

type Interruption = fn(&mut World);

/// Runs after each click that the bot sends.
pub(in crate::bot) type Hook = Box<dyn FnMut(&mut World)>;

pub(in crate::bot) struct World {
    pub table: Table,
    pub faults: Faults,
    pub has_window_list: bool,
    pub class: &'static str,
    /// Whether it shows the cells alone, as a program does that has only borrowed their tiles.
    pub is_bare: bool,
    pub stop: StopSwitch,
    pub corner: Pixel,
    pub pointer: Pixel,
    /// Another window, and when it goes away.
    pub cover: Option<(Rect, Duration)>,
    pub after_click: Option<Hook>,
    /// What happens right after this many more captures, between a look and its click.
    pub after_capture: Option<(usize, Interruption)>,
    pub now: Duration,
    pub clicks: Vec<Vec<Button>>,
    /// Clicks that went anywhere but to the grid.
    pub stray_clicks: usize,
    pub results: Vec<Finished>,
    pub chance: Dealer,
    pub queue: VecDeque<(Duration, Happening)>,
    /// The client area as the screen shows it.
    pub shown: Frame,
    /// A part of the client area that is never painted again.
    pub frozen: Option<Frame>,
    /// When a half-done repaint is finished.
    pub repaint_at: Option<Duration>,
}

impl World {
    pub(in crate::bot) fn new(table: Table, seed: u64) -> Self {
        Self {
            shown: table.draw(Duration::ZERO),
            table,
            faults: Faults::default(),
            has_window_list: true,
            class: "minesight",
            is_bare: false,
            stop: StopSwitch::default(),
            corner: Pixel { x: 37, y: 21 },
            pointer: Pixel::default(),
            cover: None,
            after_click: None,
            after_capture: None,
            now: Duration::ZERO,
            clicks: Vec::new(),
            stray_clicks: 0,
            results: Vec::new(),
            chance: Dealer::new(seed, u64::MAX),
            queue: VecDeque::new(),
            frozen: None,
            repaint_at: None,
        }
    }

    /// A click by a person, on a cell, at once.
    pub(in crate::bot) fn click_by_hand(&mut self, cell: usize, button: Button) {
        let size = self.table.game().setup().size;
        let grid = crate::frame::Grid::even(Look::grid_rect(size).corner(), 16, size);
        self.table.point(grid.cell(cell).centre());
        self.table.press(button);
        self.results.extend(self.table.release(button, self.now));
        self.shown = self.table.draw(self.now);
    }

    fn client(&self) -> Rect {
        Rect { x: self.corner.x, y: self.corner.y, ..self.shown.area() }
            .grown(20 * i32::from(self.is_bare))
    }

    fn happens(&mut self, in_a_thousand: usize) -> bool {
        self.chance.below(1000) < in_a_thousand
    }

    fn milliseconds_below(&mut self, bound: usize) -> Duration {
        Duration::from_millis(self.chance.below(bound) as u64)
    }

    /// The game takes its events in order, however late.
    fn enqueue(&mut self, delay: Duration, happening: Happening) {
        let last = self.queue.back().map_or(self.now, |&(due, _)| due.max(self.now));
        self.queue.push_back((last + delay, happening));
    }

    fn advance(&mut self, duration: Duration) {
        self.now += duration;
        self.cover = self.cover.filter(|&(_, until)| self.now < until);
        let mut has_changed = false;
        while let Some((_, happening)) = self.queue.pop_front_if(|(due, _)| *due <= self.now) {
            has_changed = true;
            match happening {
                Happening::Press(at, button) => {
                    self.table.point(at);
                    self.table.press(button);
                }
                Happening::Release(button) => {
                    self.results.extend(self.table.release(button, self.now));
                }
                Happening::NewGame => self.table.new_game(self.table.game().setup()),
            }
        }
        if has_changed && self.happens(self.faults.torn) {
            let picture = self.table.draw(self.now);
            let height = 1 + self.chance.below(picture.height() as usize) as i32;
            self.shown.paste(&picture.cropped(Rect { height, ..picture.area() }));
            self.repaint_at = Some(self.now + self.milliseconds_below(40));
        } else if has_changed || self.repaint_at.is_some_and(|due| due <= self.now) {
            (self.shown, self.repaint_at) = (self.table.draw(self.now), None);
        }
    }

    fn top_at(&self, pixel: Pixel) -> Option<(WindowId, Rect)> {
        let cover = self.cover.map(|(area, _)| (COVER, area));
        cover.into_iter().chain([(GAME, self.client())]).find(|(_, area)| area.contains(pixel))
    }

    fn somewhere_for(&mut self, width: i32, height: i32) -> Rect {
        let mut within = |room: i32| self.chance.below(room as usize) as i32;
        Rect::new(within(SCREEN.width - width), within(SCREEN.height - height), width, height)
    }

    fn click(&mut self, buttons: &[Button]) {
        self.clicks.push(buttons.to_vec());
        let at = Pixel { x: self.pointer.x - self.corner.x, y: self.pointer.y - self.corner.y };
        let on_grid = Look::grid_rect(self.table.game().setup().size).contains(at);
        self.stray_clicks +=
            usize::from(!on_grid || self.top_at(self.pointer).is_none_or(|(id, _)| id != GAME));
        let times = if self.happens(self.faults.dropped) {
            0
        } else {
            1 + usize::from(self.happens(self.faults.doubled))
        };
        for _ in 0..times {
            let [before, held] = [900, 400].map(|bound| {
                let bound = if self.happens(self.faults.late) { bound } else { 2 };
                self.milliseconds_below(bound)
            });
            for &button in buttons {
                self.enqueue(before / buttons.len() as u32, Happening::Press(at, button));
            }
            for &button in buttons.iter().rev() {
                self.enqueue(held / buttons.len() as u32, Happening::Release(button));
            }
        }
        if self.happens(self.faults.moved) {
            self.corner = self.somewhere_for(self.client().width, self.client().height).corner();
        }
        if self.happens(self.faults.covered) {
            self.cover =
                Some((self.somewhere_for(260, 200), self.now + self.milliseconds_below(1500)));
        }
        if let Some(mut hook) = self.after_click.take() {
            hook(self);
            self.after_click = Some(hook);
        }
    }
}

/// Every part of the devices, looking into one world.
#[derive(Clone)]
pub(in crate::bot) struct ClassicDesktop {
    pub world: Rc<RefCell<World>>,
    monitors: [Monitor; 1],
}

impl ClassicDesktop {
    pub(in crate::bot) fn new(world: World) -> Self {
        Self { world: Rc::new(RefCell::new(world)), monitors: [Monitor::unscaled(SCREEN)] }
    }

    pub(in crate::bot) fn devices(&self) -> Devices {
        let part = || Box::new(self.clone());
        Devices::new(part(), part(), part(), part(), self.world.borrow().stop.clone())
    }
}

impl Screen for ClassicDesktop {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        let mut world = self.world.borrow_mut();
        world.advance(CAPTURE_TIME);
        let mut frame = Frame::filled(area, WALLPAPER);
        if world.is_bare {
            let cells = crate::game::Look::grid_rect(world.table.game().seen().size());
            let corner = Pixel { x: world.corner.x + cells.x, y: world.corner.y + cells.y };
            frame.paste_at(&world.shown.cropped(cells), corner);
        } else {
            frame.paste_at(&world.shown, world.corner);
        }
        if let Some(frozen) = &world.frozen {
            let Pixel { x, y } = frozen.area().corner();
            frame.paste_at(frozen, Pixel { x: world.corner.x + x, y: world.corner.y + y });
        }
        if let Some((cover, _)) = world.cover {
            frame.fill(cover, Colour(0x00C0_C0C0));
        }
        match world.after_capture.take() {
            Some((0, happening)) => happening(&mut world),
            later => world.after_capture = later.map(|(left, happening)| (left - 1, happening)),
        }
        Ok(frame)
    }

    fn capture_strips(&mut self, strips: &[Rect]) -> Result<Option<Vec<Colour>>> {
        let whole = self.capture(strips.iter().copied().reduce(Rect::union).unwrap())?;
        Ok(Some(strips.iter().flat_map(|&strip| whole.cropped(strip).pixels().to_vec()).collect()))
    }

    fn method(&self) -> &'static str {
        "memory"
    }
}

impl Mouse for ClassicDesktop {
    fn move_to(&mut self, PointerPoint { x, y }: PointerPoint) -> Result<()> {
        self.world.borrow_mut().pointer = Pixel { x, y };
        Ok(())
    }

    fn click(&mut self, buttons: &[Button], _: Duration) -> Result<()> {
        self.world.borrow_mut().click(buttons);
        Ok(())
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        Ok(self.monitors[0].to_pointer(self.world.borrow().pointer))
    }

    fn type_key(&mut self, stroke: &KeyStroke, _hold: Duration) -> Result<()> {
        assert_eq!(Ok(stroke), KeyStroke::try_from("F2".to_owned()).as_ref());
        self.world.borrow_mut().enqueue(Duration::from_millis(1), Happening::NewGame);
        Ok(())
    }
}

impl Windows for ClassicDesktop {
    fn list(&mut self) -> Result<Vec<Window>> {
        let world = self.world.borrow();
        let window = Window {
            id: GAME,
            client: world.client(),
            classes: vec![world.class.into()],
            process: None,
            owner: None,
            visible: true,
        };
        Ok([window].into_iter().filter(|_| world.has_window_list).collect())
    }

    fn top_at(&mut self, pixel: Pixel) -> Result<Option<(WindowId, Rect)>> {
        let world = self.world.borrow();
        Ok(world.top_at(pixel).filter(|_| world.has_window_list))
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        Ok(self.world.borrow().has_window_list.then_some(GAME))
    }
}

impl Clock for ClassicDesktop {
    fn now(&self) -> Duration {
        self.world.borrow().now
    }

    fn sleep(&self, duration: Duration) {
        // Oversleeping, as a busy game does, keeps long waits cheap.
        self.world.borrow_mut().advance(duration.max(Duration::from_millis(4)));
    }
}
