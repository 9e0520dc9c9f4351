//! Replays the steps that were read with no profile, by learning their tiles again.

use super::journal::Step;
use crate::board::Cell;
use crate::bot::Chooser;
use crate::error::Result;
use crate::frame::{Axis, Frame, Grid};
use crate::tracking::{Block, Tracker};

/// Shows a recording's pictures and moves to a tracker, as the bot did when it played.
#[derive(Default)]
pub(super) struct Relearning {
    tracker: Option<Tracker<'static>>,
    game: usize,
}

impl Relearning {
    /// How the learner of today reads the step's picture otherwise, a line each.
    pub(super) fn differences(&mut self, picture: &Frame, step: &Step) -> Result<Vec<String>> {
        step.labels.check_fit(picture)?;
        let (area, recorded) = (step.labels.grid, &step.labels.board);
        let axis = |start: i32, length: i32, cells| {
            Axis::even(start as f32, length as f32 / cells as f32, cells)
        };
        let grid = Grid {
            columns: axis(area.x, area.width, recorded.width()),
            rows: axis(area.y, area.height, recorded.height()),
        };
        let tracker = self.tracker.get_or_insert_with(|| Tracker::new(grid.clone(), None));
        if tracker.grid().bounds() != grid.bounds() || tracker.grid().size() != grid.size() {
            tracker.move_to(grid, None);
        }
        if std::mem::replace(&mut self.game, step.game) != step.game {
            tracker.end_game();
            tracker.begin_game();
        }
        let block = Block::whole(recorded.size());
        tracker.update(&picture.cropped(tracker.reader.area_of(&block)), &block);
        // The mines of a lost game are learned from its verdict, which a picture does not give.
        if recorded.is_lost() {
            return Ok(Vec::new());
        }
        if !tracker.learn() {
            return Ok(vec!["the learner does not take the picture for this game's board".into()]);
        }
        tracker.believe();
        // The moves of a watched game are only those that could be told.
        step.moves
            .iter()
            .filter(|made| recorded.get(made.cell).is_some() && step.chosen_by != Chooser::User)
            .for_each(|&made| tracker.note_click(made));
        let is_unknown = |cell: Cell| cell == Cell::Question;
        let pairs = recorded.cells().iter().zip(tracker.seen().cells()).enumerate();
        let differing = pairs.filter(|(_, (then, now))| then != now && !is_unknown(**then));
        let describe = |(cell, (then, now)): (usize, (&Cell, &Cell))| {
            format!(
                "cell {} was learned as {}, and is {} now",
                recorded.size().position(cell),
                then.symbol(),
                now.symbol()
            )
        };
        Ok(differing.map(describe).collect())
    }
}
