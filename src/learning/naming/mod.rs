//! Names the looks on some pages. A naming is right only if some layout of mines explains every
//! number. Among those that are, the shapes of the glyphs choose.

mod costs;
mod groups;
mod marks;
mod propagator;
mod search;

use itertools::Itertools;

use super::appearance::Symbol;
use super::snapshot::{Hint, Snapshot};
use crate::board::{Board, Cell};
use costs::{Costs, Name};
use groups::Group;

/// Smaller groups than the largest this many stay unnamed.
const MAX_GROUPS: usize = 160;
/// A glyph that resembles a digit this much never gets a name that it resembles this much less.
const PLAIN_GLYPH: f32 = 0.86;
const UNLIKE: f32 = 0.11;
/// What a mark may be, where its shape does not tell.
const MARKS: [Cell; 5] = [Cell::Flag, Cell::Question, Cell::Mine, Cell::MineHit, Cell::WrongFlag];

/// Cells that look alike, and for which the evidence leaves more than one name.
pub(crate) struct Doubt {
    /// Each as a page and an index.
    pub cells: Vec<(usize, usize)>,
    /// The likeliest first. None if nothing fits.
    pub options: Vec<Cell>,
}

pub(crate) struct Findings {
    /// One for each page. Cells in doubt are unreadable.
    pub boards: Vec<Board>,
    pub doubts: Vec<Doubt>,
    /// Whether several cells show a plain digit that the rules do not allow them.
    pub breaks_rules: bool,
}

impl Findings {
    /// Whether the numbers on a page could hardly obey the rules by chance.
    pub(crate) fn is_convincing(&self, page: usize) -> bool {
        let board = &self.boards[page];
        let around = |cell| board.size().neighbours(cell).map(|other| board.at(other));
        let numbers = board.indices(|cell| matches!(cell, Cell::Open(1..))).collect_vec();
        let on_opening =
            numbers.iter().filter(|&&cell| around(cell).any(|other| other == Cell::Open(0)));
        let crowded = numbers
            .iter()
            .filter(|&&cell| around(cell).filter(|other| other.is_open()).count() >= 3);
        let unexplained = self.doubts.iter().filter(|doubt| doubt.options.is_empty());
        let unexplained = unexplained.flat_map(|doubt| &doubt.cells).filter(|cell| cell.0 == page);
        !self.breaks_rules
            && unexplained.count() * 4 <= numbers.len()
            && board.count(|cell| cell == Cell::Unreadable) * 2 < board.size().area()
            && (on_opening.count() >= 3 || crowded.count() >= 20)
    }
}

/// Whether `group` plainly shows a digit, and has been given only `names` that it looks nothing like.
fn is_misnamed(group: &Group, names: &[Name]) -> bool {
    let Some(glyph) = group.resemblance.as_ref().filter(|_| !matches!(group.hint, Hint::Is(_)))
    else {
        return false;
    };
    let Some(best @ Symbol::Digit(1..)) = glyph.symbol(PLAIN_GLYPH, 0.0) else { return false };
    let trails = |name: &Name| match *name {
        Name::Number(number) => glyph.to(best) - glyph.to(Symbol::Digit(number)) > UNLIKE,
        Name::Closed => glyph.to(best) - glyph.without_digits().best_of(|_| true) > UNLIKE / 2.0,
        Name::Stranger => true,
    };
    names.iter().all(trails)
}

/// `has_digit` says which digits have a known look already, so that a new look is likelier another.
pub(crate) fn label_tiles(pages: &[&Snapshot], has_digit: &dyn Fn(u8) -> bool) -> Findings {
    let keenness = groups::keenness(pages);
    let mut groups = groups::groups(pages, keenness);
    groups.truncate(MAX_GROUPS);
    let unread = |page: &&Snapshot| {
        Board::from_cells(page.size, vec![Cell::Unreadable; page.size.area()], None)
    };
    let boards = pages.iter().map(unread).collect();
    let mut findings = Findings { boards, doubts: Vec::new(), breaks_rules: false };
    let costs = Costs::new(pages, &groups, keenness, has_digit);
    let Some(verdict) = search::search(pages, &groups, &costs) else {
        return Findings { breaks_rules: true, ..findings };
    };
    let named = || groups.iter().zip(&verdict.names);
    let closed = named().filter(|(_, names)| names[0] == Name::Closed).map(|(group, _)| group);
    let mut marks = marks::name_closed(closed.collect(), &verdict.ledgers).into_iter();
    for (group, names) in named() {
        let mark = if names[0] == Name::Closed { marks.next().flatten() } else { None };
        let cells = |name: &Name| match (*name, mark) {
            (Name::Number(number), _) => vec![Cell::Open(number)],
            (Name::Closed, Some(mark)) => vec![mark],
            (Name::Closed, None) if group.is_blank() => vec![Cell::Covered, Cell::Flag, Cell::Mine],
            (Name::Closed, None) => MARKS.to_vec(),
            (Name::Stranger, _) => Vec::new(),
        };
        let mut options = names.iter().flat_map(cells).collect_vec();
        if is_misnamed(group, names) {
            findings.breaks_rules |= group.cells.len() > 3;
            options.clear();
        }
        match options[..] {
            [only] if !names.contains(&Name::Stranger) => {
                group.cells.iter().for_each(|&(page, cell)| findings.boards[page].set(cell, only));
            }
            _ => findings.doubts.push(Doubt { cells: group.cells.clone(), options }),
        }
    }
    findings
}
