//! Plays a video's presses and releases as the classic game takes them, and counts its clicks as
//! the programs that rank players do.

use itertools::Itertools;

use super::{Button, Event, Gesture, Video, damaged};
use crate::board::{Board, Cell, Position, Setup, State};
use crate::error::{Error, Result};
use crate::game::{Game, Layout};
use crate::review::{PlayedGame, Turn};
use crate::solver::Action;

/// Each turn keeps a board, so these two bound the memory. The second allows 6,000 clicks on a
/// board of 100x100.
const MAX_TURNS: usize = 20_000;
const MAX_KEPT_CELLS: usize = 60_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Left {
    #[default]
    Up,
    Down,
    /// Held with Shift, so that its release chords.
    Shifted,
    /// Still held after a chord, so that its release does nothing.
    Spent,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Right {
    #[default]
    Up,
    Down,
    /// Pressed where there is nothing to mark. That is a wasted click, unless a chord follows.
    Idle(Option<usize>),
}

/// A game in progress, with the state of the mouse's buttons and the clicks so far.
struct Playback<'a> {
    video: &'a Video,
    game: Game,
    /// Kept apart from the game, since openings in these programs do not stop at question marks.
    questioned: Vec<usize>,
    question_marks: bool,
    left: Left,
    right: Right,
    is_middle_down: bool,
    turns: Vec<Turn>,
    stray_clicks: usize,
    /// When the first cell was opened.
    start_ms: Option<i64>,
}

impl Playback<'_> {
    fn board(&self) -> Board {
        let mut board = self.game.seen().clone();
        for &cell in
            self.questioned.iter().filter(|&&cell| self.game.seen().at(cell) == Cell::Covered)
        {
            board.set(cell, Cell::Question);
        }
        board
    }

    fn is_down(&self, button: Button) -> bool {
        match button {
            Button::Left => self.left != Left::Up,
            Button::Right => self.right != Right::Up,
            Button::Middle => self.is_middle_down,
        }
    }

    /// `cell` is `None` outside the board.
    fn take(&mut self, gesture: Gesture, cell: Option<usize>) {
        match gesture {
            Gesture::Toggle(button) if self.is_down(button) => self.release(button, cell),
            Gesture::Release(button) => self.release(button, cell),
            Gesture::Press(button) | Gesture::Toggle(button) => self.press(button, cell),
            Gesture::PressBoth => {
                self.press(Button::Left, cell);
                self.press(Button::Right, cell);
            }
            Gesture::ShiftPress => self.left = Left::Shifted,
            Gesture::EarlierFlag => self.click(Action::Flag, cell),
            Gesture::SwitchQuestionMarks => self.question_marks = !self.question_marks,
        }
    }

    fn press(&mut self, button: Button, cell: Option<usize>) {
        match button {
            // A release is lost when the window loses the focus.
            _ if self.is_down(button) => {}
            Button::Left => self.left = Left::Down,
            Button::Middle => self.is_middle_down = true,
            Button::Right if self.is_down(Button::Left) => self.right = Right::Down,
            Button::Right if cell.is_some_and(|cell| self.game.seen().at(cell).is_closed()) => {
                self.right = Right::Down;
                self.click(Action::Flag, cell);
            }
            Button::Right => self.right = Right::Idle(cell),
        }
    }

    fn release(&mut self, button: Button, cell: Option<usize>) {
        let are_both_down = self.is_down(Button::Left) && self.is_down(Button::Right);
        match button {
            Button::Middle => {
                self.is_middle_down = false;
                self.click(Action::Chord, cell);
            }
            _ if are_both_down => {
                (self.left, self.right) = if button == Button::Left {
                    (Left::Up, Right::Down)
                } else {
                    (Left::Spent, Right::Up)
                };
                self.click(Action::Chord, cell);
            }
            Button::Left => {
                let is_number = cell.is_some_and(|cell| self.game.seen().at(cell).is_open());
                match std::mem::take(&mut self.left) {
                    Left::Down if !(is_number && self.video.left_click_chords) => {
                        self.click(Action::Open, cell);
                    }
                    Left::Down | Left::Shifted => self.click(Action::Chord, cell),
                    Left::Up | Left::Spent => {}
                }
            }
            Button::Right => {
                if let Right::Idle(pressed) = std::mem::take(&mut self.right) {
                    self.click(Action::Flag, pressed);
                }
            }
        }
    }

    fn click(&mut self, mut action: Action, cell: Option<usize>) {
        let Some(cell) = cell else {
            // Dragging a chord off the board is the way to call it off, and counts as no click.
            self.stray_clicks += usize::from(action != Action::Chord);
            return;
        };
        let before = self.board();
        match (action, before.at(cell)) {
            (Action::Open, _) => self.game.open(cell),
            (Action::Chord, _) => self.game.chord(cell),
            (_, Cell::Question) => {
                self.questioned.retain(|&other| other != cell);
                action = Action::Unmark;
            }
            (_, Cell::Flag) => {
                self.game.mark(cell, false);
                self.questioned.extend(self.question_marks.then_some(cell));
                action = Action::Unmark;
            }
            _ => self.game.mark(cell, false),
        }
        self.turns.push(Turn { cell: before.size().position(cell), before, action });
    }

    /// Clicks before the first opened cell count only while they have left a mark.
    fn note_start(&mut self, ms: i64) {
        if self.start_ms.is_some() || (self.turns.is_empty() && self.stray_clicks == 0) {
            return;
        }
        let board = self.game.seen();
        if !board.is_unopened() {
            self.start_ms = Some(ms);
        } else if self.questioned.is_empty() && !board.cells().contains(&Cell::Flag) {
            self.turns.clear();
            self.stray_clicks = 0;
        }
    }
}

fn mine_indices(video: &Video) -> Result<Vec<usize>> {
    let size = video.size()?;
    let index = |&mine: &Position| {
        size.index(mine)
            .ok_or_else(|| damaged(format_args!("the mine at {mine} is not on a board of {size}")))
    };
    let mines: Vec<usize> = video.mines.iter().map(index).try_collect()?;
    if !mines.iter().all_unique() {
        return Err(damaged("two mines are on one cell"));
    }
    if mines.len() == size.area() {
        return Err(damaged("every cell is a mine"));
    }
    Ok(mines)
}

pub(super) fn play(video: &Video) -> Result<PlayedGame> {
    let (size, mines) = (video.size()?, mine_indices(video)?);
    if video.cell_side == 0 {
        return Err(damaged("its cells have no size"));
    }
    let mut playback = Playback {
        video,
        game: Game::on(Setup { size, mines: mines.len() }, Layout::new(size, &mines)),
        questioned: Vec::new(),
        question_marks: video.question_marks,
        left: Left::Up,
        right: Right::Up,
        is_middle_down: false,
        turns: Vec::new(),
        stray_clicks: 0,
        start_ms: None,
    };
    let most_turns = MAX_TURNS.min(MAX_KEPT_CELLS / size.area());
    let mut end_ms = 0;
    for (nth, &Event { gesture, ms, x, y }) in video.events.iter().enumerate() {
        if playback.game.state() != State::Playing {
            break;
        }
        // A click is four gestures at most.
        if playback.turns.len() > most_turns || nth > 4 * most_turns {
            return Err(Error::bad_input(format!(
                "the game has over {most_turns} clicks, the limit for a board of {size}"
            )));
        }
        let [column, row] =
            [x, y].map(|pixel| usize::try_from(pixel.div_euclid(video.cell_side)).ok());
        let cell = column.zip(row).and_then(|(column, row)| size.index(Position::new(column, row)));
        playback.take(gesture, cell);
        playback.note_start(ms);
        end_ms = ms;
    }
    let result = playback.game.state();
    let start_ms = playback.start_ms.ok_or_else(|| {
        Error::bad_input("no cell is opened in this game, so the file may be cut off")
    })?;
    if let Some(stated) = video.result.filter(|&stated| stated != result) {
        let stated = if stated == State::Won { "won" } else { "lost" };
        return Err(Error::bad_input(format!(
            "the file says that the game was {stated}, but its clicks do not end so; it is cut off or damaged, or has other rules"
        )));
    }
    Ok(PlayedGame {
        end: playback.board(),
        clicks: playback.turns.len() + playback.stray_clicks,
        turns: playback.turns,
        result,
        mines: Some(mines),
        seconds: Some(video.ms.unwrap_or(end_ms - start_ms) as f64 / 1000.0),
        unseen_moves: Vec::new(),
        player: Some(video.player.trim().to_owned())
            .filter(|name| name.contains(|sign| sign != char::REPLACEMENT_CHARACTER)),
    })
}
