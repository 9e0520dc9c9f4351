//! One game of a lesson: what is on the screen, what that is taken to mean, and what follows.

use itertools::Itertools;

use crate::board::{Board, Cell, Position, Rule};
use crate::bot::thinking::steer_clear;
use crate::learning::{Findings, Hint, Sample, Snapshot, label_tiles};
use crate::solver::{Level, Solver};

/// In levels. A cell that is as near to how it began is still covered.
const UNCHANGED: f32 = 1.0;

#[derive(Clone)]
pub(super) struct Game {
    /// The game as it began, with its covered cells known.
    first: Snapshot,
    /// The cells that the bot has opened and marked.
    deeds: Vec<Hint>,
    pub page: Snapshot,
    pub board: Board,
    /// Whether every look has a name that could be right, and every opening is whole.
    pub is_sound: bool,
    pub obeys_rules: bool,
}

/// What the rules say of a board, by cell index.
pub(super) struct Outlook {
    /// Those that are covered and have no mark.
    pub safe: Vec<usize>,
    pub mines: Vec<usize>,
    pub best: Option<usize>,
    /// Whether opening the safe cells leaves only mines.
    pub is_decided: bool,
}

/// On a board with too few numbers to go by, the covered cells are those that look like most.
fn most_alike(page: &Snapshot) -> Vec<bool> {
    let blank = page.looks.iter().map(|look| look.is_blank()).collect_vec();
    if blank.iter().filter(|&&blank| blank).count() * 2 > blank.len() {
        return blank;
    }
    let alike =
        |one: usize| page.looks.iter().map(|look| look.is_like(&page.looks[one])).collect_vec();
    let sets = page.size.scattered(9).map(alike);
    sets.max_by_key(|set| set.iter().filter(|&&is_in| is_in).count()).unwrap_or(blank)
}

fn study_with(past: &[Snapshot], page: &Snapshot) -> Findings {
    label_tiles(&[page].into_iter().chain(past).collect_vec(), &|_| false)
}

impl Game {
    pub(super) fn begin(mut page: Snapshot, past: &[Snapshot]) -> Self {
        let findings = study_with(past, &page);
        let is_covered = if findings.is_convincing(0) {
            findings.boards[0].cells().iter().map(|&cell| cell == Cell::Covered).collect()
        } else {
            most_alike(&page)
        };
        let hint = |is_covered| if is_covered { Hint::Is(Cell::Covered) } else { Hint::None };
        page.hints = is_covered.into_iter().map(hint).collect();
        let mut game = Self {
            deeds: vec![Hint::None; page.size.area()],
            board: Board::covered(page.size, None),
            first: page.clone(),
            page: page.clone(),
            is_sound: false,
            obeys_rules: false,
        };
        game.see(page, past);
        game
    }

    /// The cells that are covered here, and were so in the very same look as `earlier` began.
    /// The ends of games need not show every corner covered.
    pub(super) fn covered_as_in(&self, earlier: &Self) -> Vec<Sample> {
        let covered = self.board.indices(|cell| cell == Cell::Covered);
        let same = covered.filter(|&cell| earlier.is_untouched(&self.page, cell));
        same.map(|cell| Sample { cell: Cell::Covered, look: self.page.looks[cell].clone() })
            .collect()
    }

    pub(super) fn note(&mut self, cell: usize, deed: Hint) {
        self.deeds[cell] = deed;
    }

    pub(super) fn is_untouched(&self, page: &Snapshot, cell: usize) -> bool {
        self.first.hints[cell] == Hint::Is(Cell::Covered)
            && self.first.looks[cell].levels_from(&page.looks[cell]) < UNCHANGED
    }

    pub(super) fn see(&mut self, mut page: Snapshot, past: &[Snapshot]) {
        let hint = |cell: usize| match self.deeds[cell] {
            _ if self.is_untouched(&page, cell) => Hint::Is(Cell::Covered),
            Hint::None
                if self.first.hints[cell] != Hint::None
                    && self.first.looks[cell].is_unlike(&page.looks[cell]) =>
            {
                Hint::Opened
            }
            deed => deed,
        };
        page.hints = (0..page.size.area()).map(hint).collect();
        let mut findings = study_with(past, &page);
        self.obeys_rules = findings.is_convincing(0);
        self.board = findings.boards.swap_remove(0);
        let is_whole = self.board.indices(|cell| cell == Cell::Open(0)).all(|cell| {
            page.size.neighbours(cell).all(|other| {
                self.board.at(other) != Cell::Covered
                    || self.first.looks[cell].is_like(&page.looks[cell])
            })
        });
        let mut unexplained = findings.doubts.iter().filter(|doubt| doubt.options.is_empty());
        self.is_sound = is_whole
            && !findings.breaks_rules
            && unexplained.all(|doubt| doubt.cells.iter().all(|&(page, _)| page != 0));
        self.page = page;
    }

    /// The cells that look like another tile on `page` than they did.
    pub(super) fn changes(&self, page: &Snapshot) -> Vec<usize> {
        let cells = 0..page.size.area();
        cells.filter(|&cell| !self.page.looks[cell].is_like(&page.looks[cell])).collect()
    }

    /// The board with every cell that is not opened for certain as covered.
    pub(super) fn plain_board(&self) -> Board {
        let plain = |&cell: &Cell| if cell.is_open() { cell } else { Cell::Covered };
        Board::from_cells(self.page.size, self.board.cells().iter().map(plain).collect(), None)
    }

    pub(super) fn outlook(&self) -> Option<Outlook> {
        let (board, size) = (self.plain_board(), self.page.size);
        let mut solution = Solver::new(Level::Fast).solve(&board, Rule::default(), false).ok()?;
        let is_decided =
            solution.safe.len() + solution.certain_mines.len() == board.count(Cell::is_closed);
        let barred =
            self.board.indices(|cell| !cell.is_open() && cell != Cell::Covered).collect_vec();
        steer_clear(&mut solution, size, &barred);
        let indices =
            |cells: &[Position]| cells.iter().filter_map(|&cell| size.index(cell)).collect();
        Some(Outlook {
            safe: indices(&solution.safe),
            mines: indices(&solution.certain_mines),
            best: solution.best.and_then(|best| size.index(best)),
            is_decided,
        })
    }
}
