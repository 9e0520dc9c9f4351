//! The built-in game with no window.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::devices::{Mouse, Screen};
use crate::board::{Rule, State};
use crate::error::Result;
use crate::frame::{Frame, Pixel};
use crate::game::{Look, Table, TableOptions};
use crate::input::Button;

/// The built-in game, drawn into memory. It is both a [`Screen`] and a [`Mouse`], and its clones
/// share one game, so a [`Bot`](crate::Bot) can play it with no display.
#[derive(Clone)]
pub struct MemoryGame(Rc<RefCell<(Table, Vec<State>)>>);

impl MemoryGame {
    /// A game such as `30x16/99` or `beginner`, under the classic rule. The same `seed` deals the
    /// same games.
    ///
    /// # Errors
    /// If `board` is no size with a total that fits it.
    pub fn new(board: &str, seed: u64) -> Result<Self> {
        let options = TableOptions {
            setup: board.parse()?,
            rule: Rule::Classic,
            seed,
            look: Look::WindowsXp,
            filter: None,
        };
        Ok(Self(Rc::new(RefCell::new((Table::new(options), Vec::new())))))
    }

    /// How each finished game has ended, by the game's own account.
    #[must_use]
    pub fn results(&self) -> Vec<State> {
        self.0.borrow().1.clone()
    }
}

impl Screen for MemoryGame {
    fn capture(&mut self) -> Result<Frame> {
        Ok(self.0.borrow().0.draw(Duration::ZERO))
    }
}

impl Mouse for MemoryGame {
    fn click(&mut self, x: i32, y: i32, buttons: &[Button]) -> Result<()> {
        let (table, results) = &mut *self.0.borrow_mut();
        table.point(Pixel { x, y });
        for &button in buttons {
            table.press(button);
        }
        let finished =
            buttons.iter().rev().filter_map(|&button| table.release(button, Duration::ZERO));
        results.extend(finished.map(|game| game.result));
        Ok(())
    }

    fn type_key(&mut self, key: &str) -> Result<()> {
        let table = &mut self.0.borrow_mut().0;
        if key == "F2" {
            table.new_game(table.game().setup());
        }
        Ok(())
    }
}
