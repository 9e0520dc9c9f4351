//! What the end of a game teaches: how a win and a loss look, and whether a win needs flags.

use std::time::Duration;

use itertools::Itertools;

use super::game::Game;
use super::playing::End;
use super::{Lesson, STILL};
use crate::board::{Cell, Setup};
use crate::bot::thinking::may_be_won;
use crate::error::Result;
use crate::learning::{Appearance, Hint, Loss, Snapshot};

/// How long a game gets to open a dialog, and to stop flashing.
const AFTERMATH: Duration = Duration::from_millis(600);

/// The mines that a loss has shown.
pub(super) struct Wreck {
    pub fatal: usize,
    pub mines: Vec<usize>,
}

impl Lesson<'_> {
    /// `game` as `page` shows it, if that is a win. Also whether the game has marked mines itself.
    fn as_won(&self, game: &Game, mut page: Snapshot, mines: &[usize]) -> Option<(Game, bool)> {
        let (mut won, mut has_marked) = (game.clone(), false);
        for cell in game.changes(&page) {
            if !game.board.at(cell).is_closed() {
                // A message may lie over it.
                page.looks[cell] = game.page.looks[cell].clone();
            } else if self.marks.first().is_some_and(|flag| flag.look.is_like(&page.looks[cell])) {
                won.note(cell, Hint::Is(Cell::Flag));
                has_marked = true;
            } else if mines.contains(&cell) {
                // Mines that a win shows in a look of its own say nothing of the tiles in play.
                page.looks[cell] = game.page.looks[cell].clone();
                has_marked = true;
            }
        }
        won.see(page, &self.past);
        let is_won = won.is_sound && !won.board.is_lost() && may_be_won(&won.plain_board());
        is_won.then_some((won, has_marked))
    }

    /// Whether the game has flagged covered cells itself, and shows no mine. That is a win even
    /// if the last click has opened a digit that resembles nothing.
    fn has_flagged_the_rest(&self, game: &Game, page: &Snapshot) -> bool {
        let changed = game.changes(page).into_iter();
        let looks = changed.filter(|&cell| game.board.at(cell) == Cell::Covered);
        let is_flag =
            |look: &&Appearance| self.marks.first().is_some_and(|flag| flag.look.is_like(look));
        let (flags, others): (Vec<_>, Vec<_>) =
            looks.map(|cell| &*page.looks[cell]).partition(is_flag);
        flags.len() > others.len() && others.iter().filter(|look| look.resembles_mine()).count() < 2
    }

    /// A game that is won takes no more flags. One that takes them gets them all.
    fn needs_flags(&mut self, game: &mut Game) -> Result<Option<bool>> {
        let unflagged = game.board.indices(|cell| cell == Cell::Covered).collect_vec();
        let Some((&first, rest)) = unflagged.split_first() else { return Ok(None) };
        if !self.flag(game, first)? {
            return Ok(Some(false));
        }
        for &cell in rest {
            if self.hands.shows(&game.page, cell)? {
                self.hands.click_cell(cell, &[crate::input::Button::Right])?;
            }
        }
        self.hands.dismiss_dialogs(AFTERMATH)?;
        Ok(Some(true))
    }

    /// Learns from the end of `game`, and says how it went.
    pub(super) fn conclude(&mut self, mut game: Game, end: &End) -> Result<&'static str> {
        let had_dialog = self.hands.dismiss_dialogs(AFTERMATH)?;
        if self.hands.has_quit {
            self.past.extend(game.is_sound.then_some(game.page));
            return Ok("over");
        }
        let page = self.hands.page(STILL)?;
        let outlook = game.outlook();
        let mines = outlook.as_ref().map_or(&[][..], |outlook| &outlook.mines);
        let risked = if let End::Risked { cell, .. } = *end { Some(cell) } else { None };
        let won = self.as_won(&game, page.clone(), mines);
        let is_perhaps_won = won.is_some() && risked.is_some_and(|cell| !mines.contains(&cell));
        let won = won.filter(|(won, _)| {
            risked.is_none_or(|cell| {
                let look = &page.looks[cell];
                !mines.contains(&cell)
                    && (won.board.at(cell).is_closed() || look.is_blank() || look.resembles_digit())
            })
        });
        self.wreck = None;
        let result = if let Some((won, has_marked)) = won {
            game = won;
            let needs_flags =
                if had_dialog || has_marked { Some(false) } else { self.needs_flags(&mut game)? };
            self.habits.win_needs_flags = self.habits.win_needs_flags.or(needs_flags);
            if game.board.count(|cell| cell == Cell::Unreadable) == 0 {
                self.habits.setup =
                    Some(Setup { size: page.size, mines: game.board.count(Cell::is_closed) });
            }
            "won"
        } else if had_dialog
            && risked.is_none()
            && outlook.as_ref().is_some_and(|outlook| outlook.is_decided)
        {
            // Only a win ends a game on safe clicks, whatever now hides its last cells.
            self.habits.win_needs_flags.get_or_insert(false);
            self.habits.setup = Some(Setup { size: page.size, mines: mines.len() });
            "won"
        } else if risked.is_some_and(|cell| !mines.contains(&cell))
            && self.has_flagged_the_rest(&game, &page)
        {
            self.habits.win_needs_flags.get_or_insert(false);
            "won"
        } else if let End::Risked { cell: fatal, wrong_flag } = *end
            && !game.is_untouched(&page, fatal)
        {
            let changed = &game.changes(&page);
            let loss = Loss {
                before: &game.board,
                after: &page,
                changed,
                fatal,
                proven_mines: mines,
                wrong_flag,
            };
            // The one new look of a game that may as well be won could be a rare digit.
            if !is_perhaps_won
                || page.looks[fatal].resembles_mine()
                || !loss.shown_mines().is_empty()
            {
                self.after_loss.extend(loss.samples().into_iter().chain(loss.redrawn(&game.page)));
            }
            self.wreck = Some(Wreck { fatal, mines: loss.shown_mines() });
            "lost"
        } else {
            // A game with nothing left to find out may have been won, in a look that is not known.
            let is_decided = outlook.as_ref().is_some_and(|outlook| outlook.is_decided);
            self.muddled += usize::from(!is_decided && !self.is_out_of_time());
            "left unfinished"
        };
        if game.is_sound {
            self.past.push(game.page);
        }
        Ok(result)
    }
}
