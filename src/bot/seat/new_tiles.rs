//! Learns, in the middle of a game, a tile that the profile lacks.

use std::time::Duration;

use itertools::Itertools;

use super::Seat;
use crate::board::{Board, Cell};
use crate::bot::{Action, Event, Move};
use crate::error::Result;
use crate::frame::Frame;
use crate::learning::{
    AppearanceCache, Hint, Loss, Sample, Snapshot, label_tiles, unlikely_digits,
};

/// How long the pixels must stay as they are, so that no step of an animation is learned.
const STILL: Duration = Duration::from_millis(120);
/// In levels, how near an unreadable cell must be to a covered one to be covered too.
const NEARLY: f32 = 4.0;

/// What the bot knew and did before the cells appeared that it cannot read.
pub(in crate::bot) struct Context<'a> {
    pub believed: &'a Board,
    pub proven_mines: &'a [usize],
    pub sent: &'a [Move],
    pub gamble: Option<usize>,
}

impl Context<'_> {
    fn hint(&self, seen: &Board, page: &Snapshot, cell: usize) -> Hint {
        let action = self.sent.iter().find(|made| made.index(seen) == cell).map(|made| made.action);
        let look = &page.looks[cell];
        // A new opening has opened the cell, but a message may lie over it in colours of its own.
        let is_opened_by = |empty: usize| {
            let is_new =
                self.believed.at(empty).is_closed() && self.believed.at(cell) == Cell::Covered;
            seen.at(empty) == Cell::Open(0)
                && (look.resembles_digit()
                    || is_new && !look.is_blank() && look.has_ground_of(&page.looks[empty]))
        };
        match (action, self.believed.at(cell)) {
            (Some(Action::Flag), _) => Hint::Is(Cell::Flag),
            (Some(Action::Unmark), Cell::Flag) => Hint::Is(Cell::Question),
            (Some(Action::Open | Action::Guess), _) => Hint::Opened,
            _ if seen.size().neighbours(cell).any(is_opened_by) => Hint::Opened,
            _ => Hint::None,
        }
    }

    /// The mines, if a guess has shown something that is no number, and is a mine or not alone.
    fn mines(&self, page: &Snapshot, unread: &[usize]) -> Option<Vec<Sample>> {
        let fatal = self.gamble.filter(|cell| unread.contains(cell))?;
        let (look, proven_mines) = (&page.looks[fatal], self.proven_mines);
        let loss = Loss {
            before: self.believed,
            after: page,
            changed: unread,
            fatal,
            proven_mines,
            wrong_flag: None,
        };
        let is_loss = !look.is_blank()
            && (look.resembles_mine() || (!look.resembles_digit() && loss.shown_mines().len() > 1));
        is_loss.then(|| loss.samples())
    }
}

impl Seat<'_, '_> {
    /// The grid's pixels, if they are still and no other window lies over `cells`.
    fn clear_view(&mut self, cells: &[usize]) -> Result<Option<Frame>> {
        let area = self.target.grid.bounds();
        let frame = self.desk.screen.capture(area.grown(1))?;
        if self.riddles.len() < cells.len() {
            self.desk.pause(STILL)?;
        }
        if self.look()? || !frame.same_in(self.eye.picture(), area) {
            return Ok(None);
        }
        if let Some(window) = &self.target.window {
            for &cell in cells {
                if !self.desk.is_on_top_of(window, self.target.grid.cell(cell))? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(frame))
    }

    /// The names of the `unread` cells, and those that are opened but not yet told. `None` if any
    /// cannot be accounted for, since then something hides the board.
    fn name(
        &self,
        mut page: Snapshot,
        unread: &[usize],
        context: &Context,
    ) -> Option<(Vec<Sample>, Vec<usize>)> {
        let seen = self.seen();
        let is_won = seen.count(|cell| cell == Cell::Covered) == 0 && !seen.is_unopened();
        for &cell in unread {
            page.hints[cell] = match context.hint(seen, &page, cell) {
                _ if self.riddles.contains(&cell) => Hint::Opened,
                // Many games flag the rest as they are won.
                Hint::None if is_won && context.proven_mines.contains(&cell) => {
                    Hint::Is(Cell::Flag)
                }
                hint => hint,
            };
        }
        let looks = unread.iter().map(|&cell| &*page.looks[cell]).collect_vec();
        let unlikely = unlikely_digits(self.target.classifier.skin, &self.learned, &looks);
        let findings = label_tiles(&[&page], &|digit| unlikely.contains(&digit));
        let board = &findings.boards[0];
        let is_nearly_covered = |cell: usize| {
            let mut covered = seen.indices(|cell| cell == Cell::Covered);
            covered.any(|other| page.looks[other].levels_from(&page.looks[cell]) < NEARLY)
        };
        let (mut samples, mut riddles) = (Vec::new(), Vec::new());
        for &cell in unread {
            let beside = |wanted: fn(Cell) -> bool| {
                page.size.neighbours(cell).any(|other| wanted(board.at(other)))
            };
            let is_clicked = context.sent.iter().any(|made| made.index(seen) == cell);
            match board.at(cell) {
                name if context.believed.at(cell).is_open()
                    && name != context.believed.at(cell) =>
                {
                    return None;
                }
                Cell::Unreadable => {
                    let doubt =
                        findings.doubts.iter().find(|doubt| doubt.cells.contains(&(0, cell)))?;
                    let is_number = |option: &Cell| matches!(option, Cell::Open(1..));
                    (!doubt.options.is_empty() && doubt.options.iter().all(is_number))
                        .then_some(())?;
                    riddles.push(cell);
                }
                // A lit or a held cell. One beside an opening may just have a shadow on it.
                Cell::Covered
                    if is_clicked || !(beside(Cell::is_open) || is_nearly_covered(cell)) =>
                {
                    return None;
                }
                Cell::Open(0) if beside(|other| other == Cell::Covered) => return None,
                name => samples.push(Sample { cell: name, look: page.looks[cell].clone() }),
            }
        }
        // A plain window over the whole board would pass for empty cells.
        (board.count(|cell| cell != Cell::Open(0)) > 0).then_some((samples, riddles))
    }

    /// Learns what it can of the cells that are unreadable or riddles. Returns whether the board
    /// reads differently for it.
    pub(in crate::bot) fn learn_tiles(&mut self, context: &Context) -> Result<bool> {
        let unreadable = self.seen().indices(|cell| cell == Cell::Unreadable);
        let unread = unreadable.chain(self.riddles.iter().copied()).collect_vec();
        if !self.options.learns || unread.is_empty() {
            return Ok(false);
        }
        let Some(frame) = self.clear_view(&unread)? else { return Ok(false) };
        let mut page = Snapshot::new(&mut AppearanceCache::default(), &frame, &self.target.grid)
            .labelled(self.seen());
        for &cell in &unread {
            // Equal pixels may still lie differently under the grid, by a fraction of one.
            page.looks[cell] = AppearanceCache::default().look(&frame, &self.target.grid, cell);
        }
        let found = match context.mines(&page, &unread) {
            Some(mines) => Some((mines, self.riddles.clone())),
            None => self.name(page, &unread, context),
        };
        let Some((samples, riddles)) = found else { return Ok(false) };
        if samples.is_empty() && riddles.iter().sorted().eq(self.riddles.iter().sorted()) {
            return Ok(false);
        }
        if !samples.is_empty() {
            self.observer.observe(&Event::Learned(&self.target, &samples))?;
        }
        self.learned.extend(samples);
        self.riddles = riddles;
        self.refresh_eye();
        Ok(true)
    }
}
