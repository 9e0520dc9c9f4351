//! Finds out how a new game starts: by one of the usual keys, or by a face above the grid.

use itertools::{Itertools, iproduct};

use super::game::Game;
use super::hands::PATIENCE;
use super::{Lesson, SETTLED, STILL};
use crate::board::Cell;
use crate::calibration::survey;
use crate::error::Result;
use crate::frame::{Frame, Grid, Pixel, Rect};
use crate::input::{Button, KeyStroke};
use crate::learning::Snapshot;
use crate::profile::NewGame;

/// Tried in this order, with the face after the first. Where `n` starts a game `s` may solve it,
/// and where Ctrl+R starts one Ctrl+N may open a menu.
const KEYS: [&str; 9] = ["F2", "n", "Ctrl+R", "Ctrl+N", "r", "s", "Space", "Return", "F5"];
/// In a browser it opens a window.
const ONLY_IN_OWN_WINDOW: &str = "Ctrl+N";

/// The place of a face, from the middle of the grid's top edge: a small patch right above the
/// middle that has changed since the game began, or else is yellow.
fn face(grid: &Grid, client: Rect, before: Option<&Frame>, now: &Frame) -> Option<[i16; 2]> {
    let (bounds, unit) = (grid.bounds(), (grid.pitch() as i32).max(16));
    let middle = bounds.centre().x;
    let area = Rect::between(
        middle - unit * 3 / 2,
        bounds.y - 5 * unit,
        middle + unit * 3 / 2,
        bounds.y - 2,
    );
    let area = area.intersection(client)?.intersection(now.area())?;
    let has_changed = |x, y| {
        let both = before.and_then(|before| before.get(x, y)).zip(now.get(x, y));
        both.is_some_and(|(was, is)| was.distance(is) > 40)
    };
    let is_yellow = |x, y| {
        now.get(x, y)
            .is_some_and(|colour| matches!(colour.channels(), [200..=255, 170..=255, 0..=110]))
    };
    let patch = |wanted: &dyn Fn(i32, i32) -> bool| {
        let pixels =
            iproduct!(area.x..area.right(), area.y..area.bottom()).filter(|&(x, y)| wanted(x, y));
        let patch = pixels.map(|(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union)?;
        let (short, long) = (patch.width.min(patch.height), patch.width.max(patch.height));
        let off = patch.centre().x - middle;
        (short >= 4 && long <= short * 3 && long <= unit * 5 / 2 && off.abs() <= long / 3)
            .then(|| [0, (patch.centre().y - bounds.y) as i16])
    };
    patch(&has_changed).or_else(|| patch(&is_yellow))
}

impl Lesson<'_> {
    /// The game that `page` shows, if it is a new one.
    fn as_new_game(&mut self, old: &Snapshot, page: Snapshot) -> Result<Option<Game>> {
        let is_gone = |cell: usize| {
            !old.looks[cell].is_blank() && !old.looks[cell].is_like(&page.looks[cell])
        };
        if !(0..page.size.area()).any(is_gone) {
            return Ok(None);
        }
        let game = Game::begin(page, &self.past);
        let is_plain =
            game.board.cells().iter().all(|&cell| cell == Cell::Covered || cell.is_open());
        if !(game.is_sound && is_plain && (game.board.is_unopened() || game.obeys_rules)) {
            return Ok(None);
        }
        // An empty window has nothing on its cells either.
        let (frame, grid) = (self.hands.surroundings()?, &self.hands.grid);
        let is_same = |shot: &Frame| shot.same_in(&frame, grid.bounds());
        let has_grid = self.shots.first().is_some_and(is_same)
            || survey(&frame, Some(grid.bounds()))
                .iter()
                .any(|found| found.grid.size() == grid.size());
        Ok((has_grid && game.board.count(|cell| cell == Cell::Covered) > 0).then_some(game))
    }

    /// `Err(true)` if the board has changed, but to no new game.
    fn try_way(&mut self, way: &NewGame, is_sure: bool) -> Result<std::result::Result<Game, bool>> {
        let old = self.hands.page(SETTLED)?;
        let is_sent = match *way {
            NewGame::Key(ref stroke) => self.hands.type_key(stroke)?,
            NewGame::Click([right, down]) => {
                let bounds = self.hands.grid.bounds();
                let at = Pixel {
                    x: bounds.centre().x + i32::from(right),
                    y: bounds.y + i32::from(down),
                };
                self.hands.click(at, &[Button::Left])?
            }
        };
        let cells = (0..old.size.area()).collect_vec();
        let patience = if is_sure { PATIENCE } else { self.hands.no_effect() };
        let (start, mut page) = (self.hands.desk.now(), old.clone());
        let mut wait = patience;
        while is_sent
            && self.hands.desk.since(start) < 2 * PATIENCE
            && self.hands.effect_on(&page, &cells, wait)?
        {
            self.hands.dismiss_dialogs(std::time::Duration::ZERO)?;
            page = self.hands.page(STILL / 2)?;
            if let Some(game) = self.as_new_game(&old, page.clone())? {
                return Ok(Ok(game));
            }
            wait = patience.max(PATIENCE / 2);
        }
        let gone = cells.iter().filter(|&&cell| !old.looks[cell].is_like(&page.looks[cell]));
        Ok(Err(gone.count() * 2 > cells.len()))
    }

    fn ways(&mut self) -> Result<Vec<NewGame>> {
        let now = self.hands.surroundings()?;
        let face = face(&self.hands.grid, self.hands.client(), self.shots.first(), &now);
        let keys =
            KEYS.into_iter().filter(|&key| key != ONLY_IN_OWN_WINDOW || self.has_own_window());
        let mut ways = keys.map(|key| NewGame::Key(KeyStroke::named(key))).collect_vec();
        ways.splice(1..1, face.map(NewGame::Click));
        ways.retain(|way| !self.replaying.contains(way));
        Ok(ways)
    }

    /// The new game, unless no way to start one works.
    pub(super) fn restart(&mut self) -> Result<Option<Game>> {
        if let Some(way) = self.habits.new_game.clone() {
            // A game can be deaf for a moment after a dialog.
            for _ in 0..2 {
                if let Ok(game) = self.try_way(&way, true)? {
                    return Ok(Some(game));
                }
            }
            self.habits.new_game = None;
        }
        if self.way.is_some() {
            return Ok(None);
        }
        for way in self.ways()? {
            match self.try_way(&way, false)? {
                Ok(game) => {
                    self.habits.new_game = Some(way);
                    return Ok(Some(game));
                }
                // The board is gone, and further keys would go to who knows what.
                Err(true) => break,
                Err(false) => {}
            }
        }
        Ok(None)
    }
}
