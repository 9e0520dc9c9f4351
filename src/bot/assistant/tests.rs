use super::*;
use crate::board::State;
use crate::bot::fake::classic::{ClassicDesktop, World};
use crate::bot::fake::{FakeDesktop, FakeGame};
use crate::bot::tests::playing::{CLASSIC, fair_world, table, world};
use crate::frame::{Grid, Pixel, Rect};
use crate::game::Look;
use crate::input::Button;

struct Session {
    desktop: ClassicDesktop,
    devices: Devices,
    assistant: Assistant<'static>,
    /// What the last request showed last.
    shown: Option<Sight>,
}

impl Session {
    fn new(world: World) -> Self {
        let search = Search::among(CLASSIC.all());
        let desktop = ClassicDesktop::new(world);
        let assistant = Assistant::new(search, PlayOptions::default());
        Self { devices: desktop.devices(), desktop, assistant, shown: None }
    }

    fn world(&self) -> std::cell::RefMut<'_, World> {
        self.desktop.world.borrow_mut()
    }

    /// The last news of three seconds.
    fn news(&mut self) -> Option<Sight> {
        let mut last = self.shown.take();
        for _ in 0..30 {
            self.devices.pause(Duration::from_millis(100)).unwrap();
            last = self.assistant.watch(&mut self.devices).unwrap().or(last);
        }
        last
    }

    #[track_caller]
    fn advice(&mut self) -> Advice {
        let Some(Sight::Board(advice)) = self.news() else { panic!("there was no advice") };
        *advice
    }

    /// The clicks that it took.
    fn ask(&mut self, request: Request) -> usize {
        let before = self.world().clicks.len();
        let show = &mut |sight| self.shown = Some(sight);
        self.assistant.run_request(&mut self.devices, request, show).unwrap();
        self.world().clicks.len() - before
    }
}

#[test]
fn it_follows_the_user_and_never_clicks_unasked() {
    let mut session = Session::new(fair_world("16x16/40"));
    assert!(session.advice().board.is_unopened());
    session.world().click_by_hand(100, Button::Left);
    let advice = session.advice();
    assert_eq!(advice.board.cells(), session.world().table.game().seen().cells());
    assert_eq!((advice.board.mines(), advice.is_total_assumed), (Some(40), false));
    assert!(!advice.solution.safe.is_empty() && advice.reasons.is_some());
    assert!(session.news().is_none());

    session.world().corner = Pixel { x: 300, y: 60 };
    assert_eq!(session.advice().grid.x, 312);
    session.world().cover = Some((Rect::new(0, 0, 640, 420), Duration::MAX));
    assert!(matches!(session.news(), Some(Sight::Nothing(_))));
    assert!(session.world().clicks.is_empty());
}

#[test]
fn a_cell_that_is_held_down_for_long_is_not_taken_for_an_opened_one() {
    let mut session = Session::new(fair_world("16x16/40"));
    session.advice();
    {
        let mut world = session.world();
        let size = world.table.game().setup().size;
        world.table.point(Grid::even(Look::grid_rect(size).corner(), 16, size).cell(100).centre());
        world.table.press(Button::Left);
        world.shown = world.table.draw(world.now);
    }
    assert!(session.advice().board.is_unopened());
}

#[test]
fn each_request_does_what_it_says_and_gives_the_pointer_back() {
    let mut session = Session::new(world(table("30x16/99", 2)));
    let resting = Pixel { x: 600, y: 400 };
    session.world().pointer = resting;
    assert_eq!((session.ask(Request::Step), session.ask(Request::Step)), (1, 1));
    session.ask(Request::PlayCertain);
    let stuck = session.advice();
    assert_eq!((stuck.state, stuck.solution.safe.len()), (State::Playing, 0));
    assert_eq!(session.ask(Request::PlayCertain), 0);

    assert!(session.ask(Request::PlayToEnd) > 0);
    let verdict = session.world().results[0].result;
    assert_eq!((session.advice().state, session.ask(Request::PlayToEnd)), (verdict, 0));
    session.ask(Request::NewGame);
    assert!(session.advice().board.is_unopened());
    assert_eq!(session.world().pointer, resting);
    assert_eq!(session.world().stray_clicks, 0);
}

#[test]
fn on_an_unknown_skin_it_gives_hints_once_the_numbers_make_sense_and_sends_nothing() {
    let desktop = FakeDesktop::new(FakeGame::seeded(3));
    let (mut devices, search) =
        (desktop.devices(), Search { any_skin: true, ..Search::among(&[]) });
    let mut assistant = Assistant::new(search, PlayOptions::default());
    let mut news = || (0..4).filter_map(|_| assistant.watch(&mut devices).unwrap()).last();
    for _ in 0..2 {
        desktop.game.borrow_mut().start_anew(None);
        news();
        desktop.game.borrow_mut().open_safe_cells_by_hand(40);
        let Some(Sight::Board(advice)) = news() else { panic!("there was no advice") };
        assert_eq!(advice.board.cells(), desktop.game.borrow().board.cells());
    }
    assert_eq!(desktop.game.borrow().input.sent(), (0, 0));
}
