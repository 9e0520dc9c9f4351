//! Things tried on a game to see what it does.

use std::time::Duration;

use itertools::Itertools;

use super::game::{Game, Outlook};
use super::hands::PATIENCE;
use super::{Lesson, SETTLED, STILL};
use crate::board::Cell;
use crate::error::{Error, ErrorKind, Result};
use crate::input::Button;
use crate::learning::{Hint, Sample, Snapshot};
use crate::profile::Chord;

/// The gesture that cannot be taken for a plain click comes first.
pub(super) const GESTURES: [Chord; 3] = [Chord::Middle, Chord::Both, Chord::Left];
/// Right clicks that bring a cell back to where it was.
const LONGEST_CYCLE: usize = 4;
/// A game may ease into its highlight, or show a held cell for a moment.
const FADE: Duration = Duration::from_millis(200);

pub(super) fn no_game(cause: &str) -> Error {
    Error::new(ErrorKind::NoBoard, format!("the grid does not behave like Minesweeper: {cause}"))
        .with_help("if it is a game, start a new one and open a few cells, and then try again")
}

impl Lesson<'_> {
    pub(super) fn test_hover(&mut self, game: &Game, cell: usize) -> Result<()> {
        self.hands.desk.point_at(self.hands.grid.cell(cell).centre())?;
        // A tip beside the pointer hides other cells than the one under it.
        let cells = (0..game.page.size.area()).collect_vec();
        self.habits.hover =
            self.hands.wait_for_change(&game.page, &cells, self.hands.no_effect())?;
        self.hands.page(FADE).map(drop)
    }

    /// The first click on a grid that may be anything. Fails unless it shows a number, an opening
    /// whose numbers obey the rules, or the mines.
    pub(super) fn probe(&mut self, game: &mut Game, cell: usize) -> Result<Snapshot> {
        let before = self.hands.capture()?;
        self.open(game, &[cell])?;
        self.hands.page(STILL)?;
        *game = Game::begin(self.hands.realign(&before)?, &[]);
        let page = self.hands.page(SETTLED)?;
        let changes = game.changes(&page);
        let inked =
            changes.iter().copied().filter(|&cell| !page.looks[cell].is_blank()).collect_vec();
        let is_number = inked == [cell] && page.looks[cell].resembles_digit();
        let mines = inked.iter().filter(|&&cell| page.looks[cell].resembles_mine()).count();
        let mut opened = game.clone();
        opened.see(page.clone(), &[]);
        self.is_minesweeper =
            is_number || (mines > 3 && inked.contains(&cell)) || opened.obeys_rules;
        match changes[..] {
            _ if self.is_minesweeper => Ok(page),
            [] => Err(no_game("a click on a cell changed nothing")),
            _ => Err(no_game("a click on a cell showed no number")),
        }
    }

    /// The page after a right click on `cell`, if that changes the cell.
    pub(super) fn right_click(&mut self, page: &Snapshot, cell: usize) -> Result<Option<Snapshot>> {
        let patience =
            if self.marks.is_empty() { self.hands.no_effect() * 2 } else { self.hands.no_effect() };
        if self.hands.has_menu
            || !(self.hands.shows(page, cell)? && self.hands.click_cell(cell, &[Button::Right])?)
        {
            return Ok(None);
        }
        let start = self.hands.desk.now();
        // The first change may be only the pointer's highlight.
        while let Some(left) = patience.checked_sub(self.hands.desk.since(start))
            && self.hands.effect_on(page, &[cell], left)?
            && self.hands.dialog()?.is_none()
        {
            let after = self.hands.page(if self.habits.hover { FADE } else { SETTLED })?;
            if self.hands.close_menu(cell)? {
                return self.hands.page(STILL).map(|_| None);
            }
            if !self.hands.shows(page, cell)? {
                return Ok(Some(after));
            }
        }
        Ok(None)
    }

    /// Right clicks a covered cell until it is covered again, and learns the marks on the way.
    /// Returns whether the game took them, which one that is over does not.
    pub(super) fn cycle_marks(&mut self, game: &Game, page: &Snapshot) -> Result<bool> {
        let cells = page.size.scattered(page.size.area());
        let Some(cell) = cells.into_iter().find(|&cell| game.is_untouched(page, cell)) else {
            return Ok(false);
        };
        let (mut page, mut looks) = (page.clone(), Vec::new());
        while looks.len() < LONGEST_CYCLE
            && let Some(next) = self.right_click(&page, cell)?
        {
            page = next;
            if game.is_untouched(&page, cell) {
                break;
            }
            looks.push(page.looks[cell].clone());
        }
        let took_marks = !looks.is_empty();
        if self.marks.is_empty() {
            if looks.len() > 1 && looks[0].resembles_question() && !looks[1].resembles_question() {
                looks.swap(0, 1);
            }
            let names = [Cell::Flag].into_iter().chain(std::iter::repeat(Cell::Question));
            self.marks = names.zip(looks).map(|(cell, look)| Sample { cell, look }).collect();
        }
        Ok(took_marks)
    }

    /// Returns whether `cell` has a flag.
    pub(super) fn flag(&mut self, game: &mut Game, cell: usize) -> Result<bool> {
        for _ in 0..self.marks.len() {
            if game.board.at(cell) == Cell::Flag {
                break;
            }
            let Some(page) = self.right_click(&game.page, cell)? else { break };
            let like = |mark: &&Sample| mark.look.is_like(&page.looks[cell]);
            let mark = self.marks.iter().find(like).map_or(Cell::Flag, |mark| mark.cell);
            game.note(cell, Hint::Is(mark));
            game.board.set(cell, mark);
            game.page.looks[cell] = page.looks[cell].clone();
            game.page.hints[cell] = Hint::Is(mark);
        }
        Ok(game.board.at(cell) == Cell::Flag)
    }

    /// Tries the next gesture on a number whose mines are proven and which has cells to open.
    /// Returns whether there was such a number.
    pub(super) fn test_chord(&mut self, game: &mut Game, outlook: &Outlook) -> Result<bool> {
        let Some(&gesture) = GESTURES.get(self.chords.len()).filter(|_| !self.marks.is_empty())
        else {
            return Ok(false);
        };
        let size = game.page.size;
        let closed_around =
            |number| size.neighbours(number).filter(|&cell| !game.board.at(cell).is_open());
        let sites =
            game.board.indices(|cell| matches!(cell, Cell::Open(1..))).filter_map(|number| {
                let (mines, others): (Vec<_>, Vec<_>) =
                    closed_around(number).partition(|cell| outlook.mines.contains(cell));
                let is_ready =
                    !others.is_empty() && others.iter().all(|cell| outlook.safe.contains(cell));
                (is_ready && game.board.at(number) == Cell::Open(mines.len() as u8))
                    .then_some((number, mines, others))
            });
        let to_flag = |mines: &[usize]| {
            mines.iter().filter(|&&cell| game.board.at(cell) != Cell::Flag).count()
        };
        // A chord that wins the game would leave the result in doubt.
        let sites = sites.filter(|_| !outlook.is_decided).collect_vec();
        let Some((number, mines, others)) = sites.into_iter().min_by_key(|site| to_flag(&site.1))
        else {
            return Ok(false);
        };
        for mine in mines {
            if !self.flag(game, mine)? {
                return Ok(false);
            }
        }
        if !self.hands.click_cell(number, gesture.buttons())? {
            return Ok(false);
        }
        let start = self.hands.desk.now();
        let mut has_opened = false;
        while !has_opened
            && let Some(left) = self.hands.no_effect().checked_sub(self.hands.desk.since(start))
            && self.hands.effect_on(&game.page, &others, left.min(PATIENCE))?
        {
            let page = self.hands.page(FADE)?;
            has_opened = others.iter().all(|&cell| !game.is_untouched(&page, cell));
        }
        if !has_opened {
            // On a busy machine the effect can come just after the wait.
            let page = self.hands.page(STILL)?;
            has_opened = others.iter().all(|&cell| !game.is_untouched(&page, cell));
        }
        self.chords.push(has_opened);
        Ok(true)
    }
}
