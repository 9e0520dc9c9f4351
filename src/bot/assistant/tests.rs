use super::*;
use crate::board::State;
use crate::bot::rehearsal::{Rehearsal, World};
use crate::bot::tests::{CLASSIC, fair_world, table, world};
use crate::frame::{Grid, Pixel, Rect};
use crate::game::Look;
use crate::input::Button;

struct Session {
    rehearsal: Rehearsal,
    desk: Desk,
    assistant: Assistant<'static>,
    /// What the last errand showed last.
    shown: Option<Sight>,
}

impl Session {
    fn new(world: World) -> Self {
        let search = Search { profiles: CLASSIC.all(), region: None, process: None };
        let rehearsal = Rehearsal::new(world);
        let assistant = Assistant::new(search, PlayOptions::default());
        Self { desk: rehearsal.desk(), rehearsal, assistant, shown: None }
    }

    fn world(&self) -> std::cell::RefMut<'_, World> {
        self.rehearsal.world.borrow_mut()
    }

    /// The last news of three seconds.
    fn news(&mut self) -> Option<Sight> {
        let mut last = self.shown.take();
        for _ in 0..30 {
            self.desk.pause(Duration::from_millis(100)).unwrap();
            last = self.assistant.watch(&mut self.desk).unwrap().or(last);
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
        self.assistant.obey(&mut self.desk, request, show).unwrap();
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
