//! What the cells of the last frame say about the end of a game.

use itertools::Itertools;

use super::ending::{ClickedCells, EndSigns, names_mines};
use super::finished_picture::redrawn_cells;
use super::{Phase, Tracker, frame_check};
use crate::board::{Board, Cell};
use crate::classifier::read_lines;
use crate::learning::{RevealedMines, Snapshot, are_scattered};
use crate::profile::Side;
use crate::solver::{Action, Move};

/// A board looks cleared at a stroke if it has this many opened cells for each that is still closed or
/// was open before.
const OPENED_PER_OTHER: usize = 6;
/// A message is not the cause of every mine's change if it would hide them all less often than this.
/// Mines lie in clusters, so it is far below what would do for cells that are scattered evenly.
const HIDDEN_BY_CHANCE: f32 = 1e-6;

/// Whether `seen` has redrawn all the `proven_mines` that were covered, and has left another covered
/// cell alone. A message that hides mines hides numbers too, and their share tells how likely it is
/// to have hidden all of them.
fn leaves_safe_cells(believed: &Board, seen: &Board, proven_mines: &[usize]) -> bool {
    let is_kept = |cell: usize| believed.at(cell) == seen.at(cell);
    let (mines, others): (Vec<usize>, Vec<usize>) = believed
        .indices(|cell| cell == Cell::Covered)
        .partition(|cell| proven_mines.contains(cell));
    let hidden = believed.indices(Cell::is_open).filter(|&cell| !is_kept(cell)).count();
    let share = hidden as f32 / believed.count(Cell::is_open).max(1) as f32;
    mines.len() > 1
        && share.powi(mines.len() as i32) < HIDDEN_BY_CHANCE
        && !mines.into_iter().any(is_kept)
        && others.into_iter().any(is_kept)
}

/// Whether one stroke has opened nearly all of the board. Only a `clicked` cell that is empty can have
/// done that. Otherwise it is a loss that has opened everything, with a mine that passes for a digit.
fn looks_cleared(believed: &Board, seen: &Board, clicked: &[usize]) -> bool {
    let others = seen.count(Cell::is_closed) + believed.count(Cell::is_open);
    seen.count(Cell::is_open) > OPENED_PER_OTHER * others
        && (clicked.is_empty()
            || clicked.iter().any(|&cell| !matches!(seen.at(cell), Cell::Open(1..))))
}

/// Whether `after` is a cleared board on which the `clicked` cell is empty. If the first click wins a game
/// that then marks its mines, the learner does not take that frame, and none of its tiles has a name.
fn shows_first_click_win(after: &Snapshot, clicked: &[usize]) -> bool {
    let &[cell] = clicked else { return false };
    after.named_by_itself().is_some_and(|board| {
        board.at(cell) == Cell::Open(0)
            && looks_cleared(&Board::covered(board.size(), None), &board, clicked)
    })
}

impl Tracker<'_> {
    /// Whether the last frame has changed a cell that no click could have changed: an opened one,
    /// or a proven mine. On a fresh board, it is whether every cell has changed.
    pub(crate) fn is_overlaid(&self, proven_mines: &[usize]) -> bool {
        let (believed, seen) = (self.believed(), self.seen());
        let has_changed = |&cell: &usize| believed.at(cell) != seen.at(cell);
        let area = seen.size().area();
        believed
            .indices(Cell::is_open)
            .chain(proven_mines.iter().copied())
            .any(|cell| has_changed(&cell))
            || (0..area).filter(has_changed).count() == area
    }

    /// Whether the last frame has changed every closed cell. No move does that, since some are mines.
    pub(crate) fn has_changed_all_closed_cells(&self) -> bool {
        let (believed, seen) = (self.believed(), self.seen());
        believed.indices(Cell::is_closed).all(|cell| believed.at(cell) != seen.at(cell))
    }

    /// Whether the last frame has changed no more than a cursor would, in the cell that it has left
    /// and the one that it has come to.
    pub(crate) fn may_show_moved_cursor(&self) -> bool {
        let pairs = self.believed().cells().iter().zip(self.seen().cells());
        let mut changed = pairs.filter(|(was, is)| was != is);
        changed.clone().count() <= 2 && changed.all(|(_, is)| *is == Cell::Unreadable)
    }

    /// Whether the last frame has changed in several places that no opening joins to a click of
    /// `sent`. The mines of a lost game do that, whatever they look like.
    pub(crate) fn has_scattered_changes(&self, sent: &[Move]) -> bool {
        let (believed, seen, size) = (self.believed(), self.seen(), self.seen().size());
        let is_near_click = |cell: usize| {
            let is_clicked = |other| sent.iter().any(|made| made.index(seen) == other);
            size.neighbours(cell).chain([cell]).any(is_clicked)
        };
        let changed = (0..size.area()).filter(|&cell| believed.at(cell) != seen.at(cell));
        are_scattered(size, changed, is_near_click)
    }

    /// Whether the last frame could be the believed board in another place, since hardly a cell
    /// can be read.
    pub(crate) fn may_have_moved(&self) -> bool {
        self.unread().count() * 4 > self.seen().size().area() * 3
    }

    /// Whether most cells cannot be read, although many of those have kept the colour of their cover.
    /// A dimming would have changed that, and a message would have left the others as they were.
    pub(crate) fn has_unread_covered_cells(&mut self) -> bool {
        let area = self.seen().size().area();
        if self.unread().count() * 2 <= area {
            return false;
        }
        let (before, after) = (self.believed_snapshot().looks, self.snapshot().looks);
        let has_kept_colour = |&cell: &usize| {
            self.believed().at(cell) == Cell::Covered && before[cell].has_ground_of(&after[cell])
        };
        let kept = self.unread().filter(has_kept_colour).count();
        kept > self.seen().count(|cell| cell == Cell::Covered).max(area / 8)
    }

    /// Whether the last frame could be the game in play, pushed along. The cells of one side then show
    /// the page, which passes for an opening if the push is about as long as a cell.
    pub(crate) fn may_have_been_pushed(&self) -> bool {
        let seen = self.seen();
        let is_unread =
            |side: Side| side.cells_of(seen.size()).all(|it| seen.at(it) == Cell::Unreadable);
        self.phase == Phase::Playing && Side::ALL.into_iter().any(is_unread)
    }

    /// Whether the last frame could be a fresh board whose cells are cut in the wrong places.
    pub(crate) fn may_be_miscut_fresh_board(&self) -> bool {
        let is_plain = |cell: &Cell| matches!(cell, Cell::Covered | Cell::Unreadable);
        self.unread().next().is_some() && self.seen().cells().iter().all(is_plain)
    }

    /// Whether the last frame could be a fresh board in tiles that have not been learned.
    pub(crate) fn may_be_fresh_in_other_skin(&mut self) -> bool {
        !self.shows_finished_picture() && self.snapshot().looks_fresh()
    }

    /// Whether a cell of the last frame shows something that is sure to be no mine.
    pub(crate) fn shows_safe_cell(&mut self, cell: usize) -> bool {
        if !self.unknown_digits.contains(&cell)
            && self.reader.by_profile(self.reader.picture(), cell).is_open()
        {
            return true;
        }
        let look = self.look(cell);
        self.learner.is_surely_safe(&look)
    }

    /// Whether `cell` alone has been opened since `earlier`, on a ground that no opened cell has
    /// had. Some games show a hit only so, and draw the mine's number as they would any other.
    pub(crate) fn is_alone_on_new_ground(&mut self, cell: usize, earlier: &Board) -> bool {
        let covered = |board: &Board| board.count(|cell| cell == Cell::Covered);
        let is_alone = covered(self.seen()) + 1 == covered(earlier);
        if !is_alone || self.reader.by_profile(self.reader.picture(), cell).is_open() {
            return false;
        }
        let look = self.look(cell);
        let mut others: Vec<_> = earlier.indices(Cell::is_open).map(|it| self.look(it)).collect();
        others.extend(self.learner.earlier_opened_looks().cloned());
        match others.iter().filter(|other| other.has_ground_of(&look)).count() {
            // The one like cell may be the hit of a game that was over when the bot came.
            0 | 1 if look.has_red_ground() => true,
            like_cells => like_cells == 0 && !others.is_empty(),
        }
    }

    /// Whether the guessed `cell` shows a hit by its colour or by a word.
    pub(crate) fn is_marked_as_hit(&mut self, cell: usize) -> bool {
        self.is_red_hit(cell) || self.has_word_for_mine(cell)
    }

    /// Whether `cell` says "Bomb" or the like, as it does in place of a picture that is missing.
    fn has_word_for_mine(&self, cell: usize) -> bool {
        let lines = read_lines(self.reader.picture(), self.grid().cell(cell));
        lines.iter().any(|line| names_mines(&line.text))
    }

    /// Whether `cell` has turned red as a mine that is hit does. It must be the only red cell and show
    /// no digit, or be the only cell that has changed, whatever it shows.
    fn is_red_hit(&mut self, cell: usize) -> bool {
        let look = self.look(cell);
        if !look.has_red_ground() {
            return false;
        }
        if self.unread().eq([cell]) {
            return self.is_alone_on_new_ground(cell, &self.believed().clone());
        }
        !look.leans_to_digit()
            && self.snapshot().looks.iter().positions(|look| look.has_red_ground()).eq([cell])
    }

    /// Whether a cell of the last frame is drawn pixel for pixel as one that is open on `earlier`.
    pub(crate) fn repeats_open_cell(&mut self, cell: usize, earlier: &Board) -> bool {
        let look = self.look(cell);
        // A number that was unknown then stands as a question mark.
        let was_open = |&other: &usize| {
            earlier.at(other) != Cell::Covered && other != cell && self.seen().at(other).is_open()
        };
        let open: Vec<usize> = (0..earlier.size().area()).filter(was_open).collect();
        open.into_iter().any(|other| self.look(other).pixels.pixels() == look.pixels.pixels())
    }

    /// The first cell that `sent` has opened and that shows a mine now.
    pub(crate) fn hit_among(&mut self, sent: &[Move], proven_mines: &[usize]) -> Option<usize> {
        let clicked: Vec<usize> = sent
            .iter()
            .filter(|made| made.opens_its_cell())
            .map(|made| made.index(self.seen()))
            .collect();
        let (before, after) = (self.believed_snapshot(), self.snapshot());
        let revealed =
            RevealedMines { before: &before, after: &after, clicked: &clicked, proven_mines };
        clicked
            .iter()
            .copied()
            .find(|&cell| self.seen().at(cell).shows_loss())
            .or_else(|| revealed.hit(false))
    }

    /// What the cells of the last frame say of the end of the game, after the clicks of `sent`.
    /// With `by_shape` it also goes by the shapes in cells that cannot be read.
    pub(crate) fn signs(
        &mut self,
        sent: &[Move],
        proven_mines: &[usize],
        by_shape: bool,
    ) -> EndSigns {
        let boards = [self.believed(), self.seen()].map(|it| self.with_survived_mines_flagged(it));
        let [believed, seen] = boards.each_ref().map(|board| &**board);
        let in_view = proven_mines.iter().filter(|mine| !self.survived_mines.contains(mine));
        let proven_mines = &in_view.copied().collect_vec()[..];
        let clicked: Vec<usize> =
            sent.iter().filter(|made| made.opens_its_cell()).map(|made| made.index(seen)).collect();
        let is_same_game = frame_check::is_same_game(believed, seen);
        let is_hit = |&cell: &usize| matches!(seen.at(cell), Cell::Mine | Cell::MineHit);
        let is_chord_lost = sent.iter().any(|made| made.action == Action::Chord)
            && seen.cells().contains(&Cell::WrongFlag);
        // Where a mine has come to look empty, an empty cell is no sign of safety.
        let is_empty = |&cell: &usize| seen.at(cell) == Cell::Open(0);
        let is_safe = |cell: &usize| {
            seen.at(*cell).is_open() && !(is_empty(cell) && proven_mines.iter().any(is_empty))
        };
        let mut signs = EndSigns {
            clicked: if clicked.iter().any(is_hit) || (is_same_game && is_chord_lost) {
                ClickedCells::Mine
            } else if !clicked.is_empty() && clicked.iter().all(is_safe) {
                ClickedCells::Safe
            } else {
                ClickedCells::Hidden
            },
            shows_mines: seen.is_lost() && is_same_game,
            has_flagged_the_rest: !sent.is_empty() && self.has_flagged_the_rest(believed, seen),
            leaves_safe_cells: leaves_safe_cells(believed, seen, proven_mines),
            looks_cleared: is_same_game && looks_cleared(believed, seen, &clicked),
            ..EndSigns::default()
        };
        if by_shape && signs.clicked != ClickedCells::Mine && self.unread().next().is_some() {
            let (before, after) = (self.believed_snapshot(), self.snapshot());
            let revealed =
                RevealedMines { before: &before, after: &after, clicked: &clicked, proven_mines };
            let is_guess = sent.last().is_some_and(|made| made.action == Action::Guess);
            // The bot's own flags look the same, and are new too until their tile has been learned.
            let is_unasked = |flag: usize| {
                self.right_clicks().iter().all(|made| made.index(self.seen()) != flag)
            };
            signs.has_flagged_the_rest |= revealed.flags().into_iter().any(is_unasked);
            if signs.clicked == ClickedCells::Hidden {
                if revealed.hit(is_guess && !signs.has_flagged_the_rest).is_some()
                    || (is_guess && clicked.last().is_some_and(|&cell| self.is_marked_as_hit(cell)))
                {
                    signs.clicked = ClickedCells::Mine;
                } else if !clicked.is_empty()
                    && clicked.iter().all(|&cell| revealed.shows_digit(cell))
                {
                    signs.clicked = ClickedCells::Safe;
                    signs.looks_cleared &=
                        clicked.iter().any(|&cell| !after.looks[cell].resembles_digit());
                } else if self.believed().is_unopened() && shows_first_click_win(&after, &clicked) {
                    (signs.clicked, signs.looks_cleared) = (ClickedCells::Safe, true);
                }
            }
            signs.shows_mines |= !signs.has_flagged_the_rest && revealed.shows_mines_all_over();
        }
        signs
    }

    /// Whether covered cells in several places have other pixels, even if they still read as covered,
    /// and the game has not been dealt anew.
    fn has_redrawn_scattered_cells(&self) -> bool {
        let (believed, seen) = (self.believed(), self.seen());
        let redrawn = redrawn_cells(self.grid(), self.believed_picture(), self.reader.picture());
        let redrawn = redrawn.filter(|&cell| believed.at(cell) == Cell::Covered);
        believed.indices(Cell::is_open).all(|cell| seen.at(cell) != Cell::Covered)
            && are_scattered(seen.size(), redrawn, |_| false)
    }

    /// Learns how the last frame shows the mines, now that the click on `fatal` is known to have
    /// lost. `wrong_flag` is a flagged cell that is proven safe.
    pub(crate) fn learn_loss(
        &mut self,
        fatal: usize,
        proven_mines: &[usize],
        wrong_flag: Option<usize>,
    ) {
        let (before, after) = (self.believed_snapshot(), self.snapshot());
        let revealed =
            RevealedMines { before: &before, after: &after, clicked: &[fatal], proven_mines };
        self.learner.observe_loss(&revealed, wrong_flag);
        if self.has_scattered_changes(&[]) || self.has_redrawn_scattered_cells() {
            self.note_finished_picture();
        }
        self.note_looks_without_profile(&after);
        self.reader.set_names(self.seen().clone(), self.learner.samples());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_click_on_an_empty_cell_can_have_cleared_the_board() {
        let [believed, seen] = ["########", "......1#"].map(|board| board.parse().unwrap());
        assert_eq!([0, 6].map(|cell| looks_cleared(&believed, &seen, &[cell])), [true, false]);
    }

    #[test]
    fn a_covered_cell_is_safe_only_if_all_proven_mines_have_changed_and_no_number_has() {
        let leaves = |seen: &str| {
            leaves_safe_cells(&"#2#1###".parse().unwrap(), &seen.parse().unwrap(), &[0, 2])
        };
        assert!(leaves("~2~1~~#"));
        assert_eq!(["~2~1~~~", "#2~1~~#", "~~~1~~#"].map(leaves), [false; 3]);
    }

    #[test]
    fn a_message_over_a_few_numbers_does_not_explain_the_change_of_many_mines() {
        let believed: Board = format!("{}##", "1#1".repeat(8)).parse().unwrap();
        let mines = (0..8).map(|nth| 3 * nth + 1).collect_vec();
        let leaves = |under_message: usize| {
            let (hidden, rest) = ("~~~".repeat(under_message), "1~1".repeat(8 - under_message));
            leaves_safe_cells(&believed, &format!("{hidden}{rest}~#").parse().unwrap(), &mines)
        };
        assert_eq!([1, 5].map(leaves), [true, false]);
    }
}
