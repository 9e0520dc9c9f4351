//! Learning random skins by watching a person play them.

use itertools::Itertools;

use super::*;
use crate::board::{Cell, Rule};
use crate::bot::fake::{Ending, FakeDesktop, FakeGame, Quirk};
use crate::bot::tests::{Log, games, log_if_asked};
use crate::profile::Profile;
use crate::review::Verdict;
use crate::solver::{Level, Solver};

impl Session<FakeDesktop> {
    fn beside(mut game: FakeGame) -> Self {
        game.behaviour.rule = Rule::Modern;
        let (desktop, search) =
            (FakeDesktop::new(game), Search { any_skin: true, ..Search::among(&[]) });
        let options = PlayOptions { level: Level::Fast, ..PlayOptions::default() };
        let assistant = Assistant::new(search, options, None);
        let mut session = Self { devices: desktop.devices(), desktop, assistant, news: Vec::new() };
        session.watch_for(300);
        session
    }

    fn game(&self) -> std::cell::RefMut<'_, FakeGame> {
        self.desktop.game.borrow_mut()
    }

    /// A person points at a cell, clicks, and looks at what comes of it. Any hint that they get
    /// must be for the numbers that the game shows. Returns whether there was one.
    fn click(&mut self, cell: usize, button: Button) -> bool {
        let place = self.game().grid().cell(cell).centre();
        self.game().pointer = place;
        self.watch_for(200);
        self.news.retain(|update| matches!(update, Update::Review(_)));
        self.game().click_by_hand(cell, button);
        self.watch_for(450);
        let Some(Update::Board(advice)) = self.news.last() else { return false };
        let game = self.game();
        for cell in advice.board.indices(Cell::is_open).filter(|_| game.state == State::Playing) {
            assert_eq!(
                advice.board.at(cell),
                game.board.at(cell),
                "{}\n{}",
                advice.board,
                game.board
            );
        }
        true
    }

    /// Plays a new game as a person who knows the mines and flags two. If `loses`, the first mine
    /// that is proven after that gets a click. Returns the clicks that brought a hint.
    fn play(&mut self, loses: bool) -> usize {
        self.game().start_anew(None);
        self.watch_for(1000);
        let size = self.game().board.size();
        let mut hints = usize::from(self.click(size.width * 4 + 4, Button::Left));
        while self.game().state == State::Playing {
            let board = self.game().board.clone();
            let solution = Solver::new(Level::Fast).solve(&board, Rule::Classic, false).unwrap();
            let covered = |cells: &[_]| {
                let mut indices = cells.iter().filter_map(|&cell| size.index(cell));
                indices.find(|&cell| board.at(cell) == Cell::Covered)
            };
            let unproven = board
                .indices(|cell| cell == Cell::Covered)
                .find(|&cell| !self.game().is_mine(cell));
            let (cell, button) =
                match (covered(&solution.certain_mines), covered(&solution.safe).or(unproven)) {
                    (Some(mine), _) if board.count(|cell| cell == Cell::Flag) < 2 => {
                        (mine, Button::Right)
                    }
                    (Some(mine), _) if loses => (mine, Button::Left),
                    (_, Some(safe)) => (safe, Button::Left),
                    _ => {
                        (board.indices(|cell| cell == Cell::Covered).next().unwrap(), Button::Right)
                    }
                };
            hints += usize::from(self.click(cell, button));
        }
        hints
    }

    /// The result in the review of the game that has ended, and the verdict on its fatal click.
    fn ending(&mut self) -> Option<(State, Option<Verdict>)> {
        self.watch_for(1000);
        std::mem::take(&mut self.news).into_iter().find_map(|update| {
            let Update::Review(reviewed) = update else { return None };
            let fatal = reviewed.review.moves.iter().find(|made| made.fatal);
            Some((reviewed.game.result, fatal.map(|made| made.verdict)))
        })
    }

    fn saved_profile(&mut self, folder: &Path) -> Profile {
        let shelf = Shelf { user_folder: Some(folder.to_owned()), offers_shipped: false };
        self.assistant
            .save_for_user(&shelf, None)
            .into_iter()
            .for_each(|saved| drop(saved.unwrap()));
        shelf.all().unwrap().all().iter().exactly_one().unwrap().clone()
    }
}

const BLUNDER: Option<(State, Option<Verdict>)> = Some((State::Lost, Some(Verdict::KnownMine)));
const WIN: Option<(State, Option<Verdict>)> = Some((State::Won, None));

/// Runs `test` on each seed, and names all those on which it fails.
fn on_seeds(seeds: std::ops::Range<u64>, test: impl Fn(u64) + std::panic::RefUnwindSafe) {
    let _log = log_if_asked();
    let fails = |&seed: &u64| std::panic::catch_unwind(|| test(seed)).is_err();
    assert_eq!(seeds.filter(fails).collect_vec(), [0; 0]);
}

#[test]
fn three_watched_games_get_hints_and_reviews_and_give_a_profile_that_plays() {
    on_seeds(0..6, |seed| {
        let (mut session, folder) =
            (Session::beside(FakeGame::seeded(seed)), tempfile::tempdir().unwrap());
        for (loses, expected) in [(false, WIN), (true, BLUNDER), (false, WIN)] {
            assert!(session.play(loses) > 0, "seed {seed}");
            assert_eq!(session.ending(), expected, "seed {seed}");
            session.saved_profile(folder.path());
        }
        assert_eq!(session.game().input.sent(), (0, 0));
        let profile = session.saved_profile(folder.path());
        session.game().start_anew(None);
        Log::new(&session.desktop).play(Some(&profile), &games(3)).check().unwrap();
    });
}

#[test]
fn highlights_animations_and_a_lone_mine_mislead_no_hint_and_no_review() {
    let quirks = [Quirk::Hover, Quirk::Fades, Quirk::SlowPaint, Quirk::OneMine];
    on_seeds(0..4, |seed| {
        let (mut game, quirk) = (FakeGame::seeded(seed), quirks[seed as usize % quirks.len()]);
        (game.behaviour.quirks, game.behaviour.ending) = (vec![quirk], Ending::Nothing);
        let mut session = Session::beside(game);
        for (loses, expected) in [(true, BLUNDER), (false, WIN)] {
            assert!(session.play(loses) > 0, "seed {seed}, {quirk:?}");
            assert_eq!(session.ending(), expected, "seed {seed}, {quirk:?}");
        }
    });
}

#[test]
fn a_message_that_hides_the_last_click_blames_nobody_until_it_is_closed() {
    let mut game = FakeGame::seeded(3);
    game.behaviour.quirks = vec![Quirk::Browser];
    game.behaviour.win_needs_flags = false;
    game.behaviour.ending = Ending::Overlay(["You win!", "Game over", "Close"]);
    let mut session = Session::beside(game);
    for (loses, result) in [(true, State::Lost), (false, State::Won), (true, State::Lost)] {
        assert!(session.play(loses) > 0);
        assert_eq!(session.ending(), Some((result, None)));
    }
    // Once the message has been closed, the board shows the click after all.
    session.game().ended_at = None;
    assert_eq!(session.ending(), BLUNDER);
}

#[test]
fn an_overlay_that_hides_everything_and_only_offers_another_game_tells_no_result() {
    let mut game = FakeGame::seeded(3);
    game.behaviour.quirks = vec![Quirk::Browser, Quirk::OpaqueOverlay];
    game.behaviour.win_needs_flags = false;
    game.behaviour.ending = Ending::Overlay(["Uzvara!", "Zaudejums", "Play again"]);
    let mut session = Session::beside(game);
    session.play(false);
    assert_eq!(session.ending(), None);
}

#[test]
fn it_follows_the_user_to_another_game_and_back_and_keeps_a_profile_for_each() {
    let (_log, folder) = (log_if_asked(), tempfile::tempdir().unwrap());
    let shelf = Shelf { user_folder: Some(folder.path().to_owned()), offers_shipped: false };
    let mut session = Session::beside(FakeGame::seeded(3));
    for seed in [3, 7, 3] {
        session.game().has_quit = true;
        session.watch_for(500);
        assert!(session.news.iter().any(|update| matches!(update, Update::Closed)));
        let mut next = FakeGame::seeded(seed);
        (next.now, next.behaviour.rule) = (session.devices.now(), Rule::Modern);
        *session.game() = next;
        session.devices = FakeDesktop::sharing(&session.desktop).devices();
        assert!(session.play(false) > 0);
        assert_eq!(session.ending(), WIN);
        assert!(session.assistant.save_for_user(&shelf, None).iter().all(Result::is_ok));
    }
    assert_eq!(shelf.all().unwrap().all().len(), 2);
}

#[test]
fn a_grid_that_shows_no_numbers_gets_no_hint_and_teaches_nothing() {
    let mut session = Session::beside(FakeGame::seeded(3));
    assert!(matches!(session.news(), Some(Update::Learning(_))));
    assert!(session.assistant.learned().is_none());
}
