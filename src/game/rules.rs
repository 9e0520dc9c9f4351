//! The rules of one game on a dealt layout.

use super::layout::Layout;
use super::openings::Openings;
use crate::board::{Board, Cell, Setup, State};

/// One game in progress. It holds the layout and the board that the player sees, and applies
/// opens, marks and chords to them.
pub(crate) struct Game {
    setup: Setup,
    /// Dealt at the first click. Marks may come before it.
    truth: Option<Layout>,
    seen: Board,
    /// Built when a click needs it, and dropped when a mark changes which cells take part.
    openings: Option<Openings>,
    safe_cells_left: usize,
    state: State,
}

impl Game {
    pub(crate) fn new(setup: Setup) -> Self {
        Self {
            setup,
            truth: None,
            seen: Board::covered(setup.size, Some(setup.mines)),
            openings: None,
            safe_cells_left: setup.size.area() - setup.mines,
            state: State::Playing,
        }
    }

    /// A game whose mines are placed before the first click.
    pub(crate) fn on(setup: Setup, layout: Layout) -> Self {
        Self { truth: Some(layout), ..Self::new(setup) }
    }

    pub(crate) fn deal_once(&mut self, deal: impl FnOnce() -> Layout) {
        self.truth.get_or_insert_with(deal);
    }

    pub(crate) fn setup(&self) -> Setup {
        self.setup
    }

    pub(crate) fn seen(&self) -> &Board {
        &self.seen
    }

    pub(crate) fn state(&self) -> State {
        self.state
    }

    /// A left click. Flags are proof against it, and question marks are not.
    pub(crate) fn open(&mut self, index: usize) {
        if self.state == State::Playing {
            self.uncover(index);
            self.finish_if_over();
        }
    }

    /// Opens the neighbours of a number that has exactly its flags.
    pub(crate) fn chord(&mut self, index: usize) {
        let around = self.setup.size.neighbours(index);
        let flags = around.clone().filter(|&cell| self.seen.at(cell) == Cell::Flag).count();
        if self.state == State::Playing && self.seen.at(index) == Cell::Open(flags as u8) {
            around.for_each(|cell| self.uncover(cell));
            self.finish_if_over();
        }
    }

    /// A right click: flag, then question mark if those are in use, then nothing.
    pub(crate) fn mark(&mut self, index: usize, question_marks: bool) {
        let next = match self.seen.at(index) {
            _ if self.state != State::Playing => return,
            Cell::Covered => Cell::Flag,
            Cell::Flag if question_marks => Cell::Question,
            Cell::Flag | Cell::Question => Cell::Covered,
            _ => return,
        };
        self.seen.set(index, next);
        self.openings = None;
    }

    fn uncover(&mut self, index: usize) {
        let Some(truth) = &self.truth else { return };
        match self.seen.at(index) {
            Cell::Covered => {}
            Cell::Question => {
                self.seen.set(index, Cell::Covered);
                self.openings = None;
            }
            _ => return,
        }
        let (size, seen) = (self.setup.size, &mut self.seen);
        let Some(count) = truth.count(index) else {
            seen.set(index, Cell::MineHit);
            self.state = State::Lost;
            return;
        };
        let mut shown = vec![index];
        if count == 0 {
            let openings = self.openings.get_or_insert_with(|| {
                Openings::new(size, |cell| {
                    truth.count(cell) == Some(0) && seen.at(cell) == Cell::Covered
                })
            });
            shown.extend(openings.cells_with(index).flat_map(|cell| size.neighbours(cell)));
        }
        for cell in shown {
            if let (Cell::Covered, Some(count)) = (seen.at(cell), truth.count(cell)) {
                seen.set(cell, Cell::Open(count));
                self.safe_cells_left -= 1;
            }
        }
    }

    /// A win flags the mines. A loss shows them, and the wrong flags.
    fn finish_if_over(&mut self) {
        if self.state == State::Playing && self.safe_cells_left == 0 {
            self.state = State::Won;
        }
        let Some(truth) = self.truth.as_ref().filter(|_| self.state != State::Playing) else {
            return;
        };
        for index in 0..self.setup.size.area() {
            let shown = match (truth.count(index), self.seen.at(index)) {
                (None, _) if self.state == State::Won => Cell::Flag,
                (None, Cell::Covered | Cell::Question) => Cell::Mine,
                (Some(_), Cell::Flag) => Cell::WrongFlag,
                (_, unchanged) => unchanged,
            };
            self.seen.set(index, shown);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::{Rule, Size};
    use crate::game::Dealer;
    use crate::testing::seeded;

    fn flood_fill(board: &mut Board, truth: &Layout, index: usize) {
        let count = truth.count(index).unwrap();
        board.set(index, Cell::Open(count));
        for cell in board.size().neighbours(index) {
            if count == 0 && board.at(cell) == Cell::Covered {
                flood_fill(board, truth, cell);
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn joined_runs_open_what_a_flood_fill_opens(
            width in 1..20usize, height in 1..20usize, percent in 0..25usize, seed: u64,
            moves in prop::collection::vec((any::<usize>(), 0..4u8), 1..80),
        ) {
            let size = Size { width, height };
            let setup = Setup { size, mines: size.area() * percent / 100 };
            let truth = Dealer::new(seed, 0).deal(setup, Rule::Classic, 0);
            let mut game = Game::on(setup, truth.clone());
            for (pick, kind) in moves {
                let index = pick % size.area();
                if kind > 0 || truth.count(index).is_none() {
                    game.mark(index, kind == 1);
                    continue;
                }
                let mut expected = game.seen().clone();
                if matches!(expected.at(index), Cell::Covered | Cell::Question) {
                    flood_fill(&mut expected, &truth, index);
                }
                game.open(index);
                for cell in (0..size.area()).filter(|&cell| truth.count(cell).is_some()) {
                    prop_assert_eq!(game.seen().at(cell), expected.at(cell));
                }
                prop_assert_eq!(game.state() == State::Won, expected.count(|c| !c.is_open()) == setup.mines);
            }
        }

        #[test]
        fn a_deal_has_its_total_and_keeps_its_promise(mines in 0..81usize, first in 0..81usize, seed: u64) {
            let setup = Setup { mines, ..Setup::BEGINNER };
            for rule in [Rule::Classic, Rule::Modern] {
                let layout = Dealer::new(seed, 3).deal(setup, rule, first);
                prop_assert_eq!((0..81).filter(|&cell| layout.count(cell).is_none()).count(), mines);
                prop_assert!(layout.count(first).is_some());
                if rule == Rule::Modern && mines <= 72 {
                    prop_assert_eq!(layout.count(first), Some(0));
                }
            }
        }
    }

    fn two_mines() -> Game {
        let setup = "3x3/2".parse::<Setup>().unwrap();
        let mut game = Game::on(setup, Layout::new(setup.size, &[0, 2]));
        game.open(4);
        game
    }

    #[test]
    fn a_chord_needs_all_its_flags_and_a_win_keeps_them() {
        let mut game = two_mines();
        game.mark(0, true);
        game.chord(4);
        assert_eq!(game.seen().rows(), ["F##", "#2#", "###"]);
        game.mark(2, true);
        game.chord(4);
        assert_eq!(
            (game.state(), game.seen().rows()),
            (State::Won, vec!["F2F".into(), "121".into(), "...".into()])
        );
    }

    #[test]
    fn a_chord_on_a_wrong_flag_loses_and_shows_it() {
        let mut game = two_mines();
        game.mark(0, true);
        game.mark(1, true);
        game.chord(4);
        assert_eq!((game.state(), game.seen().rows()[0].as_str()), (State::Lost, "FX!"));
    }
}
