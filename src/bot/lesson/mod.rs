//! Learns an unknown game by playing it: its tiles, its gestures, how it ends and starts anew.

mod ending;
mod experiments;
mod game;
mod hands;
mod playing;
mod restart;
mod stranger;
#[cfg(test)]
mod tests;

use std::time::Duration;

use itertools::Itertools;

pub(crate) use stranger::Stranger;

use super::Desk;
use crate::board::{Board, Cell, Position, Setup};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Grid};
use crate::input::KeyStroke;
use crate::learning::{Habits, Sample, Snapshot, label_tiles};
use crate::profile::{FirstClick, NewGame};
use ending::Wreck;
use experiments::{GESTURES, no_game};
use game::Game;
use hands::{DIALOG_KEYS, Hands};

/// How long the cells must stay as they are after a click, and after anything that may animate.
const SETTLED: Duration = Duration::from_millis(40);
const STILL: Duration = Duration::from_millis(350);
/// From the start of the lesson: until when games are played for their digits, until when for a
/// win, when a game in progress is given up for the loss, and when all is.
const FOR_DIGITS: Duration = Duration::from_secs(8);
const FOR_A_WIN: Duration = Duration::from_secs(24);
const LAST_CALL: Duration = Duration::from_secs(36);
const TIME_UP: Duration = Duration::from_secs(45);
/// With no win, and one game in this many muddled, the tiles have been misnamed.
const MUDDLED: usize = 4;
/// Rarer digits are left for `play` to learn.
const COMMON_DIGITS: u8 = 4;
/// A window whose grid takes up less than this share shows other things too, as a browser's does.
const OWN_WINDOW: f32 = 0.25;

/// All that a lesson has found out.
pub(crate) struct Lore {
    pub grid: Grid,
    pub samples: Vec<Sample>,
    /// The grid with its surroundings, as the lesson began, in the middle of a game, and as it ended.
    pub shots: Vec<Frame>,
    pub habits: Habits,
}

struct Lesson<'d> {
    hands: Hands<'d>,
    start: Duration,
    habits: Habits,
    is_minesweeper: bool,
    /// The last sound page of each game.
    past: Vec<Snapshot>,
    shots: Vec<Frame>,
    /// The flag first.
    marks: Vec<Sample>,
    after_loss: Vec<Sample>,
    /// Of the latest new game.
    covered: Vec<Sample>,
    /// For each of [`GESTURES`] that was tried, whether it chords.
    chords: Vec<bool>,
    /// For each first click, whether it made an opening. `None` if it lost.
    first_clicks: Vec<Option<bool>>,
    opens_itself: bool,
    has_lost_on_purpose: bool,
    /// Games that stopped making sense well before their end.
    muddled: usize,
    /// Of the last game, if it was lost.
    wreck: Option<Wreck>,
    way: Option<NewGame>,
    /// Ways to start that deal the same mines again.
    replaying: Vec<NewGame>,
}

impl Lesson<'_> {
    fn elapsed(&self) -> Duration {
        self.hands.desk.since(self.start)
    }

    fn is_out_of_time(&self) -> bool {
        self.elapsed() > TIME_UP
    }

    fn has_own_window(&self) -> bool {
        let share = self.hands.grid.bounds().area() as f32 / self.hands.client().area() as f32;
        share >= OWN_WINDOW || !self.hands.dialog_keys.is_empty()
    }

    fn samples_in_play(&self) -> Vec<Sample> {
        let findings = label_tiles(&self.past.iter().collect_vec(), &|_| false);
        let samples =
            self.past.iter().zip(&findings.boards).flat_map(|(page, board)| page.samples(board));
        samples.collect()
    }

    fn wants_another_win(&self) -> bool {
        let lacks_digits = || {
            let samples = self.samples_in_play();
            (1..=COMMON_DIGITS)
                .any(|digit| samples.iter().all(|sample| sample.cell != Cell::Open(digit)))
        };
        let lacks_chords = !self.marks.is_empty() && self.chords.len() < GESTURES.len();
        self.past.is_empty()
            || (self.elapsed() < FOR_A_WIN
                && (self.habits.win_needs_flags.is_none() || lacks_chords))
            || (self.elapsed() < FOR_DIGITS && lacks_digits())
    }

    /// The game on the screen, or a new one if its numbers show that it is over.
    fn first_game(&mut self) -> Result<Game> {
        let game = Game::begin(self.hands.page(STILL)?, &[]);
        self.is_minesweeper = game.obeys_rules;
        let is_over = game.obeys_rules
            && (game.board.is_lost()
                || game.outlook().is_none_or(|outlook| outlook.best.is_none()));
        if !is_over {
            return Ok(game);
        }
        self.restart()?.ok_or_else(|| {
            super::seat::abandoned(
                "the game on the screen is over, and no new one could be started",
            )
            .with_help("start one by hand, or say how with --new-game")
        })
    }

    fn run(&mut self, tell: &mut dyn FnMut(&str)) -> Result<()> {
        let mut game = self.first_game()?;
        let size = game.page.size;
        let middle = size.index(Position::new(size.width / 2, size.height / 2)).unwrap_or(0);
        let covered = game.board.indices(|cell| cell == Cell::Covered).next();
        self.test_hover(&game, covered.ok_or_else(|| no_game("no cell looks covered"))?)?;
        self.shots.push(self.hands.surroundings()?);
        let mut is_way_proven = self.way.is_some();
        for number in 1.. {
            // Beginning on the last fatal mine shows whether the mines are the same again.
            let last = self.wreck.take();
            let has_met_loss = last.is_some();
            let first = last.as_ref().map_or(middle, |wreck| wreck.fatal);
            let begun = game.clone();
            let end = self.play(&mut game, first, self.wants_another_win())?;
            tell(&format!("game {number}: {}", self.conclude(game, &end)?));
            if self.hands.has_quit {
                tell("the game quit when its dialog was answered, so its dialogs are left to you");
                break;
            }
            let is_replay = last.zip(self.wreck.as_ref()).is_some_and(|(last, now)| {
                last.fatal == now.fatal && last.mines.iter().all(|mine| now.mines.contains(mine))
            });
            is_way_proven |= has_met_loss && !is_replay;
            if is_replay && self.way.is_none() {
                self.first_clicks.pop();
                self.replaying.extend(self.habits.new_game.take());
            }
            let Some(next) = self.restart()? else { break };
            game = next;
            if game.board.is_unopened() {
                self.covered = game.covered_as_in(&begun);
            }
            self.opens_itself = !game.board.is_unopened();
            let has_seen_loss = self.has_lost_on_purpose
                || self.elapsed() > LAST_CALL && !self.after_loss.is_empty();
            let is_done =
                has_seen_loss && (is_way_proven || self.opens_itself || self.elapsed() > LAST_CALL);
            if is_done || self.is_out_of_time() {
                self.shots.push(self.hands.surroundings()?);
                break;
            }
        }
        Ok(())
    }

    fn first_click(&self) -> FirstClick {
        let all = |wanted: fn(&Option<bool>) -> bool| {
            self.first_clicks.len() >= 2 && self.first_clicks.iter().all(wanted)
        };
        if self.opens_itself {
            FirstClick::Automatic
        } else if all(|click| *click == Some(true)) && self.first_clicks.len() > 2 {
            FirstClick::Opening
        } else if all(Option::is_some) {
            FirstClick::Safe
        } else {
            FirstClick::Unprotected
        }
    }

    /// Fails unless the games have borne the names of the tiles out.
    fn check_names(&self) -> Result<()> {
        let findings = label_tiles(&self.past.iter().collect_vec(), &|_| false);
        // A few numbers fit the rules by chance, even on a grid that is cut wrongly.
        if !(0..self.past.len()).any(|page| findings.is_convincing(page)) {
            if self.habits.new_game.is_none() && (self.wreck.is_some() || self.hands.has_quit) {
                let message =
                    "the game ended too soon to learn from, and no new one could be started";
                return Err(super::seat::abandoned(message)
                    .with_help("start one by hand and try again, or say how with --new-game"));
            }
            return Err(no_game("it showed no numbers that obey the rules"));
        }
        let cells = || findings.boards.iter().flat_map(Board::cells);
        let named = cells().filter(|cell| matches!(cell, Cell::Open(1..))).count();
        let unnamed = cells().filter(|&&cell| cell == Cell::Unreadable).count();
        let is_muddled = self.muddled * MUDDLED >= self.past.len() || unnamed * 2 > named;
        if is_muddled && self.habits.win_needs_flags.is_none() {
            let message = "the tiles could not be told apart well enough to play a game through";
            return Err(Error::new(ErrorKind::Unreadable, message)
                .with_help("enlarge the game's cells, or calibrate from pictures with --labels"));
        }
        Ok(())
    }

    fn into_lore(self) -> Result<Lore> {
        self.check_names()?;
        let in_play = self.samples_in_play();
        let mut habits = Habits { first_click: self.first_click(), ..self.habits.clone() };
        if self.chords.len() == GESTURES.len() {
            let working = GESTURES.into_iter().zip(&self.chords).filter(|&(_, &works)| works);
            habits.chord = Some(working.map(|(gesture, _)| gesture).collect());
        }
        if self.marks.is_empty() {
            habits.win_needs_flags = Some(false);
        }
        let size = self.hands.grid.size();
        let standard = [Setup::BEGINNER, Setup::INTERMEDIATE, Setup::EXPERT];
        habits.setup = habits.setup.or(standard.into_iter().find(|setup| setup.size == size));
        if let Some(window) = self.hands.window.as_ref().filter(|_| self.has_own_window()) {
            habits.window_class = window.classes.iter().take(1).cloned().collect();
            // The dialog of a win has not been seen if there was no win.
            let usual = DIALOG_KEYS
                .into_iter()
                .filter(|_| habits.win_needs_flags.is_none() && !self.hands.has_quit);
            for stroke in self.hands.dialog_keys.iter().cloned().chain(usual.map(KeyStroke::named))
            {
                if !habits.dialog_keys.contains(&stroke) {
                    habits.dialog_keys.push(stroke);
                }
            }
        }
        let samples = [in_play, self.covered, self.marks, self.after_loss].concat();
        Ok(Lore { grid: self.hands.grid, samples, shots: self.shots, habits })
    }
}

/// Plays the game at `stranger` for under a minute, and leaves a new game on the screen if it
/// finds out how. `way` is how the user says that one starts.
pub(crate) fn learn(
    desk: &mut Desk,
    stranger: Stranger,
    way: Option<NewGame>,
    tell: &mut dyn FnMut(&str),
) -> Result<Lore> {
    // Some games swallow a click that only gives them the focus.
    if let Some(window) = &stranger.window {
        desk.windows.activate(window.id)?;
        desk.focus(window.id)?;
    }
    let mut lesson = Lesson {
        start: desk.now(),
        hands: Hands::new(desk, stranger.grid, stranger.window),
        habits: Habits { new_game: way.clone(), ..Habits::default() },
        is_minesweeper: false,
        past: Vec::new(),
        shots: Vec::new(),
        marks: Vec::new(),
        after_loss: Vec::new(),
        covered: Vec::new(),
        chords: Vec::new(),
        first_clicks: Vec::new(),
        opens_itself: false,
        has_lost_on_purpose: false,
        muddled: 0,
        wreck: None,
        way,
        replaying: Vec::new(),
    };
    lesson.run(tell)?;
    lesson.into_lore()
}
