//! Plays one game of a lesson to its end.

use super::experiments::no_game;
use super::game::{Game, Outlook};
use super::hands::PATIENCE;
use super::{LAST_CALL, Lesson, SETTLED, STILL};
use crate::board::Cell;
use crate::error::Result;
use crate::input::Button;
use crate::learning::{Hint, Snapshot};

/// How a game came to its end.
pub(super) enum End {
    /// On a click that could be on a mine, or was meant to be.
    Risked { cell: usize, wrong_flag: Option<usize> },
    /// On safe clicks, or with none left to make.
    Safely,
}

impl Lesson<'_> {
    /// Clicks those of `cells` that still look as they did, and returns the page after that.
    /// `None` if the game does not react.
    pub(super) fn open(&mut self, game: &Game, cells: &[usize]) -> Result<Option<Snapshot>> {
        let mut last = None;
        for &cell in cells {
            if self.hands.shows(&game.page, cell)? {
                if !self.hands.click_cell(cell, &[Button::Left])? {
                    break;
                }
                last = Some(cell);
            }
        }
        let Some(last) = last else { return self.hands.page(STILL).map(Some) };
        let start = self.hands.desk.now();
        while let Some(left) = PATIENCE.checked_sub(self.hands.desk.since(start))
            && self.hands.effect_on(&game.page, &[last], left)?
        {
            let page = self.hands.page(SETTLED)?;
            if !game.is_untouched(&page, last) || self.hands.dialog()?.is_some() {
                return Ok(Some(page));
            }
        }
        Ok(None)
    }

    /// Takes `page` in. Returns false if the game has ended, or makes no sense even when still.
    fn follow(&mut self, game: &mut Game, mut page: Snapshot, mines: &[usize]) -> Result<bool> {
        for is_last_look in [false, true] {
            let shows_mines = game.changes(&page).iter().any(|cell| mines.contains(cell));
            if self.hands.dialog()?.is_some() {
                break;
            }
            if !shows_mines {
                let mut next = game.clone();
                next.see(page, &self.past);
                if next.is_sound {
                    *game = next;
                    return Ok(true);
                }
            }
            if is_last_look {
                break;
            }
            page = self.hands.page(STILL)?;
        }
        Ok(false)
    }

    /// Opens a cell without proof. Returns whether the game goes on.
    fn guess(&mut self, game: &mut Game, cell: usize, mines: &[usize]) -> Result<bool> {
        let is_first = game.board.is_unopened();
        let page = if self.is_minesweeper {
            self.open(game, &[cell])?
        } else {
            Some(self.probe(game, cell)?)
        };
        let Some(mut page) = page else { return Ok(false) };
        // A held cell looks like an empty one that has opened nothing.
        if page.looks[cell].is_blank() && game.changes(&page).len() <= 1 {
            page = self.hands.page(STILL)?;
        }
        let look = &page.looks[cell];
        let others =
            game.changes(&page).into_iter().filter(|&other| game.board.at(other) == Cell::Covered);
        let has_shown_more =
            others.filter(|&other| other != cell && !page.looks[other].is_blank()).count() > 0;
        let goes_on = if look.is_blank() {
            true
        } else if self.hands.dialog()?.is_some() {
            false
        } else if has_shown_more {
            // The mines, or an opening in a skin that draws something on its empty cells.
            self.cycle_marks(game, &page)?
        } else if look.resembles_digit() && !look.may_be_mine() {
            true
        } else {
            self.cycle_marks(game, &page)? || (self.marks.is_empty() && !look.resembles_mine())
        };
        if is_first {
            self.first_clicks.push(goes_on.then(|| look.is_blank() || has_shown_more));
        }
        if !goes_on {
            return Ok(false);
        }
        game.note(cell, Hint::Opened);
        let is_followed = self.follow(game, page, mines)?;
        if !is_followed {
            game.note(cell, Hint::None);
        }
        Ok(is_followed)
    }

    /// Loses on purpose, with a wrong flag on the board, if the board allows.
    fn lose(&mut self, game: &mut Game, outlook: &Outlook) -> Result<Option<End>> {
        // Messages tend to cover the middle.
        let size = game.page.size;
        let off_centre = |&&cell: &&usize| {
            let at = size.position(cell);
            (2 * at.column).abs_diff(size.width) + 2 * (2 * at.row).abs_diff(size.height)
        };
        let unflagged = outlook.mines.iter().filter(|&&cell| game.board.at(cell) == Cell::Covered);
        let (Some(&cell), Some(&safe)) =
            (unflagged.max_by_key(off_centre), outlook.safe.iter().max_by_key(off_centre))
        else {
            return Ok(None);
        };
        let wrong_flag = self.flag(game, safe)?.then_some(safe);
        self.has_lost_on_purpose = true;
        self.open(game, &[cell])?;
        Ok(Some(End::Risked { cell, wrong_flag }))
    }

    /// `first` is where to begin a game in which nothing is open.
    pub(super) fn play(&mut self, game: &mut Game, first: usize, to_win: bool) -> Result<End> {
        let mut has_tried_marks = !self.marks.is_empty();
        loop {
            let Some(outlook) = game.outlook().filter(|_| !self.is_out_of_time()) else {
                return Ok(End::Safely);
            };
            if self.shots.len() == 1 && game.board.count(Cell::is_open) * 3 > game.page.size.area()
            {
                self.shots.push(self.hands.surroundings()?);
            }
            if !game.board.is_unopened() && self.is_minesweeper && !has_tried_marks {
                has_tried_marks = true;
                self.cycle_marks(game, &game.page.clone())?;
            }
            if (!to_win || self.elapsed() > LAST_CALL)
                && let Some(end) = self.lose(game, &outlook)?
            {
                return Ok(end);
            }
            let page = if self.is_minesweeper && self.test_chord(game, &outlook)? {
                Some(self.hands.page(SETTLED)?)
            } else if outlook.safe.is_empty() || !self.is_minesweeper {
                let is_fresh = game.board.is_unopened() && game.board.at(first) == Cell::Covered;
                let Some(cell) = is_fresh.then_some(first).or(outlook.best) else {
                    return if self.is_minesweeper {
                        Ok(End::Safely)
                    } else {
                        Err(no_game("no cell looks covered"))
                    };
                };
                if self.guess(game, cell, &outlook.mines)? {
                    continue;
                }
                return Ok(End::Risked { cell, wrong_flag: None });
            } else {
                // Any click may be the one that wins, and a dialog would get the rest.
                let batch = if outlook.is_decided { &outlook.safe[..1] } else { &outlook.safe };
                for &cell in batch {
                    game.note(cell, Hint::Opened);
                }
                self.open(game, batch)?
            };
            let Some(page) = page else { return Ok(End::Safely) };
            if !self.follow(game, page, &outlook.mines)? {
                return Ok(End::Safely);
            }
        }
    }
}
