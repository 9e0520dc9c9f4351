//! The built-in game, played on a desktop in memory.

use std::sync::LazyLock;
use std::time::Duration;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use crate::board::{Board, Cell, Position, Rule, State};
use crate::bot::fake::classic::{ClassicDesktop, Faults, World};
use crate::bot::{
    Event, GameReport, GameRunner, Observer, Outcome, PlayOptions, Search, StuckReason, UserRequest,
};
use crate::error::{ErrorKind, Result};
use crate::frame::{Pixel, Rect};
use crate::game::{Look, Table, TableOptions};
use crate::input::Button;
use crate::profile::Profiles;
use crate::simulation::needs_no_guess;
use crate::solver::{Action, Level, Move, Solver, Style};

pub(in crate::bot) static CLASSIC: LazyLock<Profiles> =
    LazyLock::new(|| Profiles::load("winxp").unwrap().and(Profiles::load("win98").unwrap()));

pub(in crate::bot) fn table(board: &str, seed: u64) -> TableOptions {
    TableOptions {
        setup: board.parse().unwrap(),
        rule: Rule::Classic,
        seed,
        look: Look::WindowsXp,
        filter: None,
    }
}

pub(in crate::bot) fn world(options: TableOptions) -> World {
    World::new(Table::new(options), options.seed)
}

/// A world whose games need no guess.
pub(in crate::bot) fn fair_world(board: &str) -> World {
    world(TableOptions { filter: Some(needs_no_guess), ..table(board, 1) })
}

struct Run {
    desktop: ClassicDesktop,
    result: Result<()>,
    profile: String,
    notes: Vec<String>,
    reports: Vec<GameReport>,
    /// Whether a user is there, who knows where the mines are.
    has_user: bool,
}

impl Observer for Run {
    fn observe(&mut self, event: &Event) -> Result<()> {
        match *event {
            Event::Found(game) => self.profile = game.profile_name().into(),
            Event::Note(text) => self.notes.push(text.into()),
            Event::GameOver(report) => self.reports.push(*report),
            Event::Decided(_) | Event::Learned(_) | Event::Saw(..) => {}
        }
        Ok(())
    }

    fn ask(&mut self, request: UserRequest) -> bool {
        let UserRequest::OpenACell(suggestion) = request else { return false };
        let mut world = self.desktop.world.borrow_mut();
        if self.has_user {
            let cell = suggestion.index(world.table.game().seen());
            world.pointer = Pixel { x: 3, y: 3 };
            world.click_by_hand(cell, Button::Left);
        }
        self.has_user
    }
}

impl Run {
    fn new(world: World, options: &PlayOptions) -> Self {
        Self::with(world, options, false, None)
    }

    fn with(
        world: World,
        options: &PlayOptions,
        has_user: bool,
        strategy: Option<&mut dyn crate::bot::Strategy>,
    ) -> Self {
        let desktop = ClassicDesktop::new(world);
        let mut devices = desktop.devices();
        let mut run = Self {
            desktop,
            result: Ok(()),
            profile: String::new(),
            notes: vec![],
            reports: vec![],
            has_user,
        };
        let search = Search::among(CLASSIC.all());
        run.result = search.find_and_raise(&mut devices).and_then(|game| {
            GameRunner::new(&mut devices, &search, game, options, &mut run)?.play(strategy)
        });
        run
    }

    fn world(&self) -> std::cell::Ref<'_, World> {
        self.desktop.world.borrow()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.reports.iter().map(|report| report.outcome).collect()
    }

    fn failure(&self) -> (ErrorKind, String) {
        let error = self.result.as_ref().unwrap_err();
        (error.kind(), error.to_string())
    }

    /// The play ended well, the game agrees with every report, and no rule of safety was broken.
    fn assert_sound(&self, context: &str) {
        assert!(self.result.is_ok(), "{context}: {:?}", self.result);
        let verdict = |game: &crate::game::Finished| {
            if game.result == State::Won { Outcome::Won } else { Outcome::Lost }
        };
        assert_eq!(
            self.outcomes(),
            self.world().results.iter().map(verdict).collect::<Vec<_>>(),
            "{context}"
        );
        assert!(
            self.reports.iter().all(|game| game.outcome == Outcome::Won || game.lost_on_guess),
            "{context}"
        );
        assert_eq!(self.world().stray_clicks, 0, "{context}");
    }
}

fn knowing(mines: usize) -> PlayOptions {
    PlayOptions { mines: Some(mines), ..PlayOptions::default() }
}

/// Runs `action` once, after the bot's fifth click.
fn in_mid_game(mut world: World, action: fn(&mut World)) -> World {
    world.after_click = Some(Box::new(move |world| {
        if world.clicks.len() == 5 {
            action(world);
        }
    }));
    world
}

#[test]
fn each_style_wins_with_its_own_buttons() {
    for (style, flags, chords) in [
        (Style::Open, false, false),
        (Style::Flag, true, false),
        (Style::Chord, true, true),
        (Style::Efficient, true, true),
    ] {
        let run = Run::new(fair_world("30x16/99"), &PlayOptions { style, games: 2, ..knowing(99) });
        run.assert_sound(&format!("{style:?}"));
        assert_eq!(run.outcomes(), [Outcome::Won; 2]);
        let sent = |buttons: &[Button]| run.world().clicks.iter().any(|click| click == buttons);
        assert_eq!((sent(&[Button::Right]), sent(&[Button::Left, Button::Right])), (flags, chords));
        assert_eq!(run.reports[0].clicks, run.world().results[0].clicks);
        assert_eq!(run.reports[0].guesses, 0);
    }
}

#[test]
fn xp_and_98_are_told_apart_with_and_without_a_window_list() {
    for (look, name) in [(Look::WindowsXp, "winxp"), (Look::Windows98, "win98")] {
        for has_window_list in [true, false] {
            let world =
                World { has_window_list, ..world(TableOptions { look, ..table("9x9/10", 1) }) };
            assert_eq!(Run::new(world, &knowing(10)).profile, name);
        }
    }
}

#[test]
fn two_thousand_games_with_faults_have_no_stray_click_and_no_loss_on_a_certain_cell() {
    let faults = Faults { dropped: 25, late: 15, doubled: 25, torn: 100, moved: 6, covered: 6 };
    let wins: usize = (0..500u64)
        .into_par_iter()
        .map(|seed| {
            let (board, mines) = if seed % 25 == 0 { ("30x16/99", 99) } else { ("12x9/16", 16) };
            let world =
                World { faults, has_window_list: seed % 2 == 0, ..world(table(board, seed)) };
            let style =
                [Style::Open, Style::Flag, Style::Chord, Style::Efficient][seed as usize / 2 % 4];
            let run = Run::new(world, &PlayOptions { style, games: 4, ..knowing(mines) });
            run.assert_sound(&format!("seed {seed}"));
            assert_eq!(run.reports.len(), 4);
            run.outcomes().iter().filter(|&&outcome| outcome == Outcome::Won).count()
        })
        .sum();
    assert!(wins > 1400, "{wins}");
}

#[test]
fn a_half_played_game_with_wrong_marks_is_taken_over() {
    for style in [Style::Open, Style::Flag, Style::Chord] {
        let mut world = fair_world("16x16/40");
        world.click_by_hand(0, Button::Left);
        for cell in (0..256).step_by(5).chain((0..256).step_by(15)) {
            world.click_by_hand(cell, Button::Right);
        }
        assert!(world.table.game().seen().count(|cell| cell == Cell::Question) > 5);
        let run = Run::new(world, &PlayOptions { style, ..knowing(40) });
        run.assert_sound(&format!("{style:?}"));
        assert_eq!(run.outcomes(), [Outcome::Won]);
    }
}

#[test]
fn a_finished_game_on_the_screen_is_not_counted() {
    let mut world = world(table("9x9/70", 1));
    (0..81).for_each(|cell| world.click_by_hand(cell, Button::Left));
    assert_eq!(world.results.drain(..).len(), 1);
    let run = Run::new(world, &knowing(70));
    run.assert_sound("");
    assert_eq!(run.reports.len(), 1);
}

#[test]
fn a_board_that_stays_covered_gets_no_further_click() {
    let cover =
        |world: &mut World| world.cover = Some((Rect::new(200, 150, 30, 30), Duration::MAX));
    let run = Run::new(in_mid_game(fair_world("30x16/99"), cover), &knowing(99));
    let (kind, message) = run.failure();
    assert_eq!(
        (kind, run.outcomes(), run.world().clicks.len()),
        (ErrorKind::Abandoned, vec![Outcome::Stuck], 5)
    );
    assert!(message.contains("could not be read"), "{message}");
}

#[test]
fn a_board_with_a_hidden_side_is_not_played_as_a_smaller_one() {
    // The cover starts exactly at a cell's edge, and then inside a cell.
    for (x, has_window_list) in itertools::iproduct!([37 + 12 + 320, 37 + 12 + 327], [true, false])
    {
        let cover = Some((Rect::new(x, 0, 300, 420), Duration::MAX));
        let run =
            Run::new(World { has_window_list, cover, ..fair_world("30x16/99") }, &knowing(99));
        assert_eq!((run.failure().0, run.world().clicks.len()), (ErrorKind::NoBoard, 0));
    }
}

#[test]
fn a_game_that_ignores_clicks_is_given_up_after_a_few() {
    let deaf = |world: &mut World| world.faults.dropped = 1000;
    let run = Run::new(in_mid_game(fair_world("9x9/10"), deaf), &knowing(10));
    assert!(run.failure().1.contains("did not react to"), "{:?}", run.result);
    assert!(run.world().clicks.len() < 100);
}

#[test]
fn a_game_that_is_given_up_can_be_logged_to_two_places_at_once() {
    use tracing_subscriber::prelude::*;
    let layer = || tracing_subscriber::fmt::layer().with_writer(std::io::sink);
    let both = tracing_subscriber::registry().with(layer().and_then(layer()));
    let _log = tracing::subscriber::set_default(both);
    let deaf = |world: &mut World| world.faults.dropped = 1000;
    let run = Run::new(in_mid_game(fair_world("9x9/10"), deaf), &knowing(10));
    assert_eq!(run.outcomes(), [Outcome::Stuck]);
}

#[test]
fn a_game_that_freezes_after_a_corner_3_is_not_taken_for_won() {
    let shows_3 = |world: &World| world.table.game().seen().at(0) == Cell::Open(3);
    let clicked = |seed| {
        let mut world = world(table("7x9/30", seed));
        world.click_by_hand(0, Button::Left);
        world
    };
    let mut world = (0..1000).map(clicked).find(shows_3).unwrap();
    world.faults.dropped = 1000;
    assert_eq!(Run::new(world, &PlayOptions::default()).outcomes(), [Outcome::Stuck]);
}

#[test]
fn the_stop_switch_and_a_moved_mouse_each_stop_it_before_the_next_click() {
    let actions: [fn(&mut World); 2] = [|world| world.stop.throw(), |world| world.pointer.x += 20];
    for action in actions {
        let run = Run::new(in_mid_game(fair_world("30x16/99"), action), &knowing(99));
        assert_eq!((run.failure().0, run.outcomes()), (ErrorKind::Stopped, vec![Outcome::Stopped]));
        assert_eq!(run.world().clicks.len(), 5);
    }
}

#[test]
fn without_guessing_it_is_stuck_alone_and_goes_on_with_a_user() {
    let options = PlayOptions { may_guess: false, games: 6, ..knowing(99) };
    let alone = Run::new(world(table("30x16/99", 2)), &options);
    assert!(alone.result.is_ok() && alone.outcomes().contains(&Outcome::Stuck));
    assert!(!alone.outcomes().contains(&Outcome::Lost));
    let helped = Run::with(world(table("30x16/99", 2)), &options, true, None);
    helped.assert_sound("");
    assert!(helped.reports.iter().any(|game| game.outcome == Outcome::Won && game.guesses > 0));
}

#[test]
fn a_wrong_total_is_reported_once_the_board_contradicts_it() {
    let run = Run::new(fair_world("16x16/40"), &knowing(200));
    assert_eq!(
        run.failure(),
        (ErrorKind::Contradiction, "no layout of 200 mines explains the board".into())
    );
}

#[test]
fn with_no_total_or_a_wrongly_assumed_one_its_reports_stay_true() {
    for board in ["7x9/9", "7x9/22"] {
        Run::new(world(table(board, 5)), &PlayOptions { games: 40, ..PlayOptions::default() })
            .assert_sound(board);
    }
    // A sticker hides the counter.
    let cover = Some((Rect::new(50, 34, 46, 30), Duration::MAX));
    let run = Run::new(
        World { cover, ..world(table("9x9/4", 5)) },
        &PlayOptions { games: 10, ..PlayOptions::default() },
    );
    run.assert_sound("assumed");
    assert!(
        run.notes.iter().any(|note| note.contains("does not have 10 mines")),
        "{:?}",
        run.notes
    );
}

#[test]
fn the_counter_gives_the_total_of_a_custom_board() {
    let run = Run::new(
        fair_world("20x13/47"),
        &PlayOptions { may_guess: false, games: 5, ..PlayOptions::default() },
    );
    run.assert_sound("");
    assert_eq!(
        (run.outcomes(), &run.notes[..]),
        (vec![Outcome::Won; 5], &["the counter gives 47 mines".to_owned()][..])
    );
}

/// A begun game whose counter goes on counting the flag on a cell that is proven safe. Also gives
/// that cell.
fn with_flag_that_stays_counted(board: &str, seed: u64) -> (World, usize) {
    let mut world = world(TableOptions { filter: Some(needs_no_guess), ..table(board, seed) });
    world.click_by_hand(0, Button::Left);
    let seen = world.table.game().seen();
    let safe = Solver::new(Level::Fast).solve(seen, Rule::Classic, false).unwrap().safe[0];
    let safe = seen.size().index(safe).unwrap();
    world.click_by_hand(safe, Button::Right);
    world.frozen = Some(world.shown.cropped(Rect::new(13, 13, 46, 30)));
    (world, safe)
}

#[test]
fn a_flag_that_goes_and_is_still_counted_does_not_lower_the_total() {
    let (mut world, flag) = with_flag_that_stays_counted("20x13/47", 1);
    world.after_click = Some(Box::new(move |world| {
        if world.table.game().seen().at(flag) == Cell::Flag {
            world.click_by_hand(flag, Button::Right);
        }
    }));
    let run = Run::new(world, &PlayOptions::default());
    run.assert_sound("");
    assert_eq!(run.notes, ["the counter gives 47 mines"]);
}

#[test]
fn a_flag_that_went_before_the_bot_came_leaves_the_total_an_assumption() {
    for seed in 0..20 {
        let (mut world, flag) = with_flag_that_stays_counted("16x16/40", seed);
        world.click_by_hand(flag, Button::Right);
        let run = Run::new(world, &PlayOptions::default());
        run.assert_sound(&format!("seed {seed}"));
        assert_eq!(run.notes[0], "the counter gives 39 mines");
    }
}

#[test]
fn a_dry_run_sends_nothing() {
    let run =
        Run::new(fair_world("9x9/10"), &PlayOptions { dry_run: true, games: 3, ..knowing(10) });
    assert_eq!(
        (run.result.is_ok(), run.world().clicks.len(), run.world().pointer),
        (true, 0, Pixel::default())
    );
}

#[test]
fn a_late_echo_of_its_own_move_is_not_taken_for_the_user() {
    let (mut world, mut earlier) = (fair_world("16x16/40"), None);
    world.after_click = Some(Box::new(move |world| {
        world.pointer = earlier.replace(world.pointer).unwrap_or(world.pointer);
    }));
    Run::new(world, &knowing(40)).assert_sound("an echo after each click");
}

#[test]
fn the_first_click_of_a_game_makes_no_double_click_with_the_last_of_the_game_before() {
    // With one safe cell, the first click wins.
    let mut world = world(table("9x9/80", 1));
    let moments = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
    let log = moments.clone();
    world.after_click =
        Some(Box::new(move |world| log.borrow_mut().push((world.now, world.pointer))));
    Run::new(world, &PlayOptions { games: 2, ..PlayOptions::default() }).assert_sound("");
    let [(first, place), (second, same_place)] = moments.take().try_into().unwrap();
    assert!(place == same_place && second > first + Duration::from_millis(500));
}

#[test]
fn a_won_game_reports_the_3bv_of_its_layout_and_chords_beat_it() {
    let efficiency = |style| {
        let run = Run::new(fair_world("30x16/99"), &PlayOptions { style, ..knowing(99) });
        let (world, report) = (run.world(), run.reports[0]);
        let board = world.table.game().seen();
        let layout = crate::game::Layout::new(
            board.size(),
            &board.indices(Cell::is_closed).collect::<Vec<_>>(),
        );
        assert_eq!(report.three_bv, Some(layout.three_bv(board.size())));
        report.efficiency().unwrap()
    };
    assert!(efficiency(Style::Open) <= 1.0 && efficiency(Style::Efficient) > 1.0);
}

#[test]
fn a_strategy_chooses_the_moves_and_its_unproven_clicks_count_as_guesses() {
    let mut first_covered = |board: &Board| {
        let cells = board.indices(|cell| cell == Cell::Covered);
        Ok(cells.map(|cell| Move::new(Action::Open, board.size().position(cell))).collect())
    };
    let options = PlayOptions { games: 5, ..knowing(10) };
    let run = Run::with(world(table("9x9/10", 1)), &options, false, Some(&mut first_covered));
    run.assert_sound("");
    assert_eq!(run.outcomes(), [Outcome::Lost; 5]);
}

#[test]
fn a_strategy_that_names_a_cell_off_the_board_or_no_move_gets_no_click() {
    let open = |column| Move::new(Action::Open, Position::new(column, 0));
    for (moves, cause) in
        [(vec![open(0), open(9)], "9,0, which is off this 9x9 board"), (vec![], "no move")]
    {
        let run = Run::with(
            fair_world("9x9/10"),
            &knowing(10),
            false,
            Some(&mut |_: &Board| Ok(moves.clone())),
        );
        assert!(run.failure().1.contains(cause), "{:?}", run.result);
        assert_eq!(
            (run.world().clicks.len(), run.reports[0].reason),
            (0, Some(StuckReason::Strategy))
        );
    }
}

#[test]
fn after_a_suspension_it_looks_again_and_does_not_mind_where_the_mouse_has_gone() {
    let suspend = |world: &mut World| {
        world.stop.suspension.hold().count += 1;
        (world.pointer, world.corner) = (Pixel { x: 600, y: 400 }, Pixel { x: 69, y: 37 });
    };
    let world = World { after_capture: Some((40, suspend)), ..fair_world("30x16/99") };
    let run = Run::new(world, &knowing(99));
    run.assert_sound("");
    assert_eq!(run.world().stop.suspension.hold().count, 1);
}

#[test]
fn a_program_with_the_games_name_is_a_profiles_own_only_if_it_has_that_games_border() {
    let are_own = [false, true].map(|is_bare| {
        let mut world = fair_world("9x9/10");
        (world.class, world.is_bare) = ("Minesweeper", is_bare);
        let game = Search::among(CLASSIC.all()).look(&mut ClassicDesktop::new(world).devices());
        game.unwrap().own_profile().is_some()
    });
    assert_eq!(are_own, [true, false]);
}
