//! What each cell is expected to hold, and what opening it would add to the 3BV that is cleared.

use crate::board::{Board, Cell, Size};
use crate::solver::Solution;
use crate::solver::around::{MIDDLE, window, window_cells};
use crate::solver::field::{CellFacts, Fact, Field};

/// The rows of margin above and below the board. They let a cell's surroundings be read at fixed
/// offsets, with no test for an edge.
const MARGIN_ROWS: usize = 3;
/// The columns of margin between one row and the next.
const MARGIN_COLUMNS: usize = 2;

/// One cell of an [`Outlook`]. A cell of the margin has the default.
#[derive(Clone, Copy, Default)]
pub(super) struct CellOutlook {
    /// `None` in the margin.
    pub fact: Option<Fact>,
    /// Whether it is a proven mine that a chord would have to pay a flag for.
    pub needs_flag: bool,
    /// Whether it is unknown and touches a number.
    is_frontier: bool,
    /// The chance of a mine in a cell that is unknown, and otherwise 0.
    pub risk: f32,
    /// The chance that it has no mine around it but the proven ones, so that it can be chorded.
    pub ready: f32,
    /// The chance that it is covered and empty, so that it starts an opening.
    pub empty: f32,
    /// The chance that it is a covered number that touches no opening, and so one unit of 3BV.
    pub lone: f32,
}

/// A position as the efficient style sees it. It is made from the solver's probabilities alone.
/// Its cells are stored with a margin, and an index into them is called a place.
pub(super) struct Outlook {
    pub field: Field,
    pub cells: Vec<CellOutlook>,
    pub stride: usize,
}

impl Outlook {
    pub(super) fn new(board: &Board, solution: &Solution, flags_are_free: bool) -> Self {
        let size = board.size();
        let shown = |cell: &Cell| if cell.is_open() { Fact::Number } else { Fact::Unknown };
        let mut facts: Vec<Fact> = board.cells().iter().map(shown).collect();
        for (cells, fact) in [(&solution.safe, Fact::Safe), (&solution.certain_mines, Fact::Mine)] {
            cells.iter().filter_map(|&at| size.index(at)).for_each(|cell| facts[cell] = fact);
        }
        let field = Field::with_facts(board, &facts);
        let stride = size.width + MARGIN_COLUMNS;
        let cells = vec![CellOutlook::default(); stride * (size.height + 2 * MARGIN_ROWS)];
        let mut outlook = Self { field, cells, stride };
        let mut risks = Vec::with_capacity(size.area());
        for row in &solution.probabilities {
            risks.extend(row.iter().map(|risk| risk.unwrap_or(0.0) as f32));
        }
        for (cell, place) in places(size) {
            let CellFacts { fact, numbers, .. } = outlook.field.facts(cell);
            outlook.cells[place] = CellOutlook {
                fact: Some(fact),
                needs_flag: fact == Fact::Mine && board.at(cell) != Cell::Flag && !flags_are_free,
                is_frontier: fact == Fact::Unknown && numbers != 0,
                risk: if fact == Fact::Unknown { risks[cell] } else { 0.0 },
                ..CellOutlook::default()
            };
        }
        outlook.find_empty_cells(&risks);
        outlook.find_lone_cells();
        outlook
    }

    pub(super) fn place(&self, cell: usize) -> usize {
        let at = self.field.size().position(cell);
        (at.row + MARGIN_ROWS) * self.stride + at.column
    }

    #[inline]
    pub(super) fn around(&self, place: usize) -> [usize; 8] {
        let (above, below) = (place - self.stride, place + self.stride);
        [above - 1, above, above + 1, place - 1, place + 1, below - 1, below, below + 1]
    }

    fn find_empty_cells(&mut self, risks: &[f32]) {
        for (cell, place) in places(self.field.size()) {
            let facts = self.field.facts(cell);
            let (ready, empty) = match facts.fact {
                Fact::Number => (f32::from(facts.missing() == 0), 0.0),
                Fact::Mine => continue,
                // Beside a mine, a cell without proof is neither empty nor chorded soon.
                Fact::Unknown if facts.mines != 0 => continue,
                Fact::Safe | Fact::Unknown => {
                    let safeties = self.around(place).map(|other| 1.0 - self.cells[other].risk);
                    let alone = (1.0 - self.cells[place].risk) * safeties.iter().product::<f32>();
                    // Most covered cells are far from every number, and need no correction.
                    let is_near = self.around(place).iter().any(|&at| self.cells[at].is_frontier);
                    let clear =
                        if is_near { alone * dependence(&self.field, risks, cell) } else { alone };
                    (clear, if facts.mines == 0 { clear } else { 0.0 })
                }
            };
            (self.cells[place].ready, self.cells[place].empty) = (ready, empty);
        }
    }

    fn find_lone_cells(&mut self) {
        for (_, place) in places(self.field.size()) {
            let own = self.cells[place];
            if !matches!(own.fact, Some(Fact::Safe | Fact::Unknown)) {
                continue;
            }
            let safety = (1.0 - own.risk).max(f32::EPSILON);
            let (mut likeliest, mut none) = (own.empty / safety, 1.0 - own.empty / safety);
            for other in self.around(place) {
                let empty = (self.cells[other].empty / safety).min(1.0);
                likeliest = likeliest.max(empty);
                none *= 1.0 - empty;
            }
            // Empty cells come in clusters, so the chance that there is none nearby lies between
            // what independent cells would give and what the likeliest one alone leaves.
            self.cells[place].lone = safety * (none + 1.0 - likeliest) / 2.0;
        }
    }
}

/// Each cell of the board, with its place.
fn places(size: Size) -> impl Iterator<Item = (usize, usize)> {
    (0..size.height).flat_map(move |row| {
        let start = (row + MARGIN_ROWS) * (size.width + MARGIN_COLUMNS);
        (0..size.width).map(move |column| (row * size.width + column, start + column))
    })
}

/// The cells of one number are not independent: if some are clear, the others must hold its
/// mines. This is the factor by which the tightest such number lowers the chance that `cell` and
/// its unknown neighbours are all clear.
fn dependence(field: &Field, risks: &[f32], cell: usize) -> f32 {
    let (facts, width) = (field.facts(cell), field.size().width);
    let own = u64::from(facts.fact == Fact::Unknown) << MIDDLE;
    let block = window(facts.unknown, MIDDLE) | own;
    let numbers = field.numbers_sharing(cell);
    let mut least = 1.0f32;
    for (bit, number) in window_cells(numbers, cell, width) {
        let number = field.facts(number);
        let shared = window(number.unknown, bit) & block;
        if shared.is_power_of_two() {
            continue;
        }
        let (mut mines, mut independent) = (0.0, 1.0);
        let (missing, room) = (number.missing() as f32, number.degree() as f32);
        let mut outside = room;
        for (_, other) in window_cells(shared, cell, width) {
            mines += risks[other];
            independent *= 1.0 - risks[other];
            outside -= 1.0;
        }
        if outside < missing {
            return 0.0;
        }
        // The mines are drawn one by one from the number's cells, of which the shared ones count
        // by their risk. This is exact for one mine, and for cells of equal risk.
        let draws = (0..number.missing()).map(|drawn| room - drawn as f32);
        let clear: f32 = draws.map(|left| (1.0 - mines * room / missing / left).max(0.0)).product();
        least = least.min(clear / independent.max(f32::EPSILON));
    }
    least
}
