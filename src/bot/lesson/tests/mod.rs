//! Invented games, learned in memory.

mod arcade;
mod endings;
mod invention;
mod lettering;
mod machine;
mod quirks;

use std::path::Path;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::{Lore, Stranger, learn};
use crate::board::{Board, Cell, Rule, Setup, State};
use crate::bot::{Event, Observer, Outcome, PlayOptions, Search, play};
use crate::calibration::read;
use crate::error::{ErrorKind, Result};
use crate::game::Dealer;
use crate::input::KeyStroke;
use crate::learning::{Draft, Sample, read_or_learn};
use crate::profile::{NewGame, Profile, Profiles, Shelf, Tile};
use arcade::Arcade;
use invention::{Invention, Tiles};
use machine::{Machine, Manners, flood};

const SHELF: Shelf = Shelf { user_folder: None, offers_shipped: false };

/// `MINESIGHT_SKINS=7,200..400` tries others.
fn seeds(usual: &str) -> Vec<u64> {
    let list = std::env::var("MINESIGHT_SKINS").unwrap_or_else(|_| usual.into());
    let number = |text: &str| text.parse::<u64>().expect("a seed, or a range of seeds");
    let seeds = |item: &str| match item.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(item)..number(item) + 1,
    };
    list.split(',').flat_map(seeds).collect()
}

fn machine(seed: u64) -> Machine {
    let mut chance = Dealer::new(seed, 0);
    Machine::new(Invention::new(&mut chance), Manners::new(&mut chance), chance)
}

fn lesson(arcade: &Arcade, way: Option<NewGame>) -> Result<Lore> {
    lesson_told(arcade, way, &mut |_| ())
}

fn lesson_told(arcade: &Arcade, way: Option<NewGame>, tell: &mut dyn FnMut(&str)) -> Result<Lore> {
    let (mut desk, search) = (arcade.desk(), Search { profiles: &[], region: None, process: None });
    let stranger = Stranger::find(&mut desk, &search, &[])?
        .ok_or_else(|| crate::calibration::no_board(&[]))?;
    learn(&mut desk, stranger, way, tell)
}

fn profile_of(lore: &Lore, samples: &[Sample]) -> Profile {
    let mut draft = Draft::new(&SHELF, Path::new("invented.toml"), "");
    draft
        .add_tiles(samples, &lore.shots.iter().map(|frame| (frame, &lore.grid)).collect::<Vec<_>>())
        .unwrap();
    draft.add_habits(&lore.habits, lore.grid.pitch()).unwrap();
    draft.profile().unwrap()
}

/// A game in which about this many cells in ten are opened, and some mines flagged.
fn in_progress(setup: Setup, tenths: usize, seed: u64) -> Board {
    let (mut chance, mut board) = (Dealer::new(seed, 1), Board::covered(setup.size, None));
    let truth = chance.deal(setup, Rule::Modern, 0);
    flood(&mut board, &truth, 0);
    // Mines may wall the opened cells in.
    for _ in 0..20 * setup.size.area() {
        if board.count(Cell::is_open) * 10 >= setup.size.area() * tenths {
            break;
        }
        let cell = chance.below(setup.size.area());
        if setup.size.neighbours(cell).any(|other| board.at(other).is_open()) {
            flood(&mut board, &truth, cell);
            if truth.count(cell).is_none() && chance.below(4) == 0 {
                board.set(cell, Cell::Flag);
            }
        }
    }
    board
}

struct Log {
    arcade: Arcade,
    mislearned: Vec<(Cell, Cell)>,
    outcomes: Vec<(Outcome, bool)>,
    learned: Vec<Cell>,
}

impl Observer for Log {
    fn observe(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::GameOver(report) => self.outcomes.push((report.outcome, report.lost_on_guess)),
            Event::Learned(_, samples) => {
                let machine = self.arcade.machine.borrow();
                let grid = machine.grid();
                for sample in *samples {
                    let middle = sample.look.pixels.area().centre();
                    let place = (0..grid.size().area()).find(|&at| grid.cell(at).contains(middle));
                    let is = machine.board.at(place.unwrap());
                    self.mislearned.extend((is != sample.cell).then_some((is, sample.cell)));
                    self.learned.push(sample.cell);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Plays with `profile`. Fails unless the game itself saw the same wins, and losses on guesses
/// only, and every tile that was learned on the way has its true name.
fn play_with(
    arcade: &Arcade,
    profile: &Profile,
    games: usize,
    learns: bool,
) -> std::result::Result<Log, String> {
    let mut desk = arcade.desk();
    let (mislearned, outcomes, learned) = Default::default();
    let mut log = Log { arcade: arcade.clone(), mislearned, outcomes, learned };
    let search = Search { profiles: std::slice::from_ref(profile), region: None, process: None };
    let mines = Some(arcade.machine.borrow().manners.setup.mines);
    let options = PlayOptions {
        games,
        mines,
        learns,
        level: crate::solver::Level::Fast,
        ..PlayOptions::default()
    };
    arcade.machine.borrow_mut().results.clear();
    let played = search
        .look(&mut desk)
        .and_then(|target| play(&mut desk, &search, target, &options, &mut log));
    if let Some((is, name)) = log.mislearned.first() {
        return Err(format!("play learned {is:?} as {name:?}"));
    }
    played.map_err(|error| format!("play: {error}"))?;
    let expected = |&state: &State| {
        if state == State::Won { (Outcome::Won, false) } else { (Outcome::Lost, true) }
    };
    let results: Vec<_> = arcade.machine.borrow().results.iter().map(expected).collect();
    if log.outcomes == results {
        Ok(log)
    } else {
        Err(format!("{:?} for {results:?}", log.outcomes))
    }
}

/// Why the game of `seed` does not count as learned. Panics on a stray click or a wrong number.
fn fault_in_lesson(seed: u64) -> std::result::Result<(), String> {
    let arcade = Arcade::new(machine(seed));
    let lore = lesson(&arcade, None);
    assert_eq!(arcade.machine.borrow().stray_clicks, 0, "seed {seed}");
    let lore = lore.map_err(|error| error.to_string())?;
    let profile = profile_of(&lore, &lore.samples);
    {
        let Machine { skin, manners, .. } = &*arcade.machine.borrow();
        let habits = &lore.habits;
        let key = habits
            .new_game
            .clone()
            .map(|way| if let NewGame::Key(key) = way { Some(key) } else { None });
        let knows = |cell| profile.skin.knows(Tile::Of(cell));
        let is_right = habits.chord.as_ref() == Some(&manners.chord)
            && habits.win_needs_flags == Some(manners.win_needs_flags)
            && key.as_ref() == Some(&manners.new_game)
            && habits.dialog_keys == Vec::from_iter(manners.dialog_key.clone())
            && knows(Cell::Question) == manners.has_question_marks
            && [Cell::Open(2), Cell::Flag, Cell::Mine, Cell::MineHit, Cell::WrongFlag]
                .into_iter()
                .all(knows);
        if !is_right {
            return Err(format!("{habits:?} for {manners:?}"));
        }
        // A crowded board has the digits that the lesson has not seen.
        let crowded = Setup { mines: manners.setup.size.area() * 2 / 5, ..manners.setup };
        let board = in_progress(crowded, 5, seed);
        let reading =
            read(&skin.draw(&mut Tiles::default(), &board), &Profiles::of(profile.clone()));
        let seen = reading.iter().filter(|reading| reading.board().size() == board.size());
        for (&is, &read) in
            seen.flat_map(|reading| board.cells().iter().zip(reading.board().cells()))
        {
            if read != is && read != Cell::Unreadable {
                let fault = format!("{is:?} was read as {read:?}");
                // A wrong number loses a game. A cell that is taken for covered only stalls it.
                assert!(!read.is_open(), "seed {seed}: {fault}");
                return Err(fault);
            }
        }
    }
    play_with(&arcade, &profile, 3, true).map(drop)
}

/// Why one picture of the skin of `seed` is not read. Panics if it is misread and passes its check.
fn fault_in_reading(seed: u64) -> std::result::Result<(), String> {
    let skin = machine(seed).skin;
    let board = in_progress("14x12/30".parse().unwrap(), 6, seed);
    let frame = skin.draw(&mut Tiles::default(), &board);
    let reading = read_or_learn(&frame, None, &SHELF.all().unwrap(), true)
        .map_err(|error| error.to_string())?;
    let pairs = || board.cells().iter().zip(reading.board().cells());
    let is_right = reading.board().size() == board.size()
        && pairs().all(|(is, read)| is == read || (!is.is_open() && *read == Cell::Unreadable));
    assert!(
        is_right || reading.check().is_err(),
        "seed {seed}:\n{board}\nwas read as\n{}",
        reading.board()
    );
    if is_right {
        Ok(())
    } else {
        Err(format!("{:?}", pairs().filter(|(is, read)| is != read).take(3).collect::<Vec<_>>()))
    }
}

/// Prints the faults. Returns how many seeds have one, and how many were tried.
fn faults(usual: &str, fault: fn(u64) -> std::result::Result<(), String>) -> (usize, usize) {
    let seeds = seeds(usual);
    let count = seeds.len();
    let faults: Vec<_> =
        seeds.into_par_iter().filter_map(|seed| Some((seed, fault(seed).err()?))).collect();
    for (seed, fault) in &faults {
        println!("seed {seed}: {fault}\n    {:.0?}", machine(*seed).skin);
    }
    println!("{} of {count}", count - faults.len());
    (faults.len(), count)
}

fn assert_95_in_100(fault: fn(u64) -> std::result::Result<(), String>) {
    let (faults, count) = faults("0..200", fault);
    assert!(faults * 20 <= count);
}

#[test]
fn invented_games_are_learned_by_playing() {
    assert_95_in_100(fault_in_lesson);
}

#[test]
fn invented_skins_are_read_from_one_picture() {
    assert_95_in_100(fault_in_reading);
}

/// Rare kinds of skin, which the 95 in 100 could do without.
#[test]
fn faint_chequers_fractional_pitches_and_thin_bevels_are_learned() {
    assert_eq!(faults("26,79,98,110,132,158,183,202,254,303,319,394,876", fault_in_lesson).0, 0);
}

#[test]
fn a_game_whose_digits_cannot_be_told_apart_gives_no_profile() {
    let refusal = |seed| {
        let mut machine = machine(seed);
        machine.disguised = Some(2);
        let lore = lesson(&Arcade::new(machine), None);
        lore.err().map(|error| error.kind())
    };
    let kinds: Vec<_> = (0..12).into_par_iter().map(refusal).collect();
    assert!(!kinds.contains(&None) && kinds.contains(&Some(ErrorKind::Unreadable)), "{kinds:?}");
}

#[test]
fn a_grid_that_is_no_game_gets_one_click_and_no_key() {
    for (seed, mark) in
        (0..).zip([Cell::Covered, Cell::Open(0), Cell::Mine, Cell::WrongFlag, Cell::Flag])
    {
        let arcade = Arcade::new(machine(seed));
        arcade.machine.borrow_mut().impostor = Some(mark);
        let error = lesson(&arcade, None).map(drop).unwrap_err();
        assert!(error.to_string().contains("does not behave like Minesweeper"), "{error}");
        let machine = arcade.machine.borrow();
        assert_eq!(
            (error.kind(), machine.clicks, machine.keys),
            (ErrorKind::NoBoard, 1, 0),
            "{mark:?}"
        );
    }
}

#[test]
fn a_key_that_deals_the_same_mines_again_is_not_taken_for_a_new_game() {
    let mut machine = machine(1);
    (machine.manners.replay, machine.manners.new_game) =
        (Some(KeyStroke::named("F2")), Some(KeyStroke::named("r")));
    let lore = lesson(&Arcade::new(machine), None).unwrap();
    assert_eq!(lore.habits.new_game, Some(NewGame::Key(KeyStroke::named("r"))));
}

#[test]
fn an_unusual_key_is_found_only_if_it_is_named() {
    let odd = KeyStroke::named("Alt+G");
    for way in [None, Some(NewGame::Key(odd.clone()))] {
        let mut machine = machine(2);
        machine.manners.new_game = Some(odd.clone());
        assert_eq!(lesson(&Arcade::new(machine), way.clone()).unwrap().habits.new_game, way);
    }
}

/// Why play does not complete a profile that has only covered, empty, 1 and 2.
fn fault_in_completing(seed: u64) -> std::result::Result<(), String> {
    let arcade = Arcade::new(machine(seed));
    let lore = lesson(&arcade, None).map_err(|error| error.to_string())?;
    let mut samples = lore.samples.clone();
    samples.retain(|sample| matches!(sample.cell, Cell::Covered | Cell::Open(..=2)));
    let profile = profile_of(&lore, &samples);
    let refusal = play_with(&Arcade::new(machine(seed)), &profile, 25, false).err();
    assert!(refusal.is_some_and(|stop| stop.contains("could not be read")), "seed {seed}");
    let learned = play_with(&arcade, &profile, 25, true)?.learned;
    assert!(learned.contains(&Cell::Open(3)), "seed {seed}: {learned:?}");
    Ok(())
}

#[test]
fn play_learns_the_tiles_that_its_profile_lacks_unless_told_not_to() {
    assert_eq!(faults("0..12", fault_in_completing).0, 0);
}
