//! The clicks that the efficient style chooses from, each described by the numbers that the scorer reads.

use super::outlook::{CellOutlook, Outlook};
use crate::board::{Board, Cell};
use crate::solver::Solution;
use crate::solver::field::Fact;
use crate::solver::moves::{Action, Click};

/// How many numbers say what one cell brings to a chord beside it. The constants below give their
/// order. They are summed over the neighbours of a cell.
const CONTENTS: usize = 8;
/// For a safe cell: its chance to be a lone number, its chance to be empty, and a fixed count.
const SAFE_LONE: usize = 0;
const SAFE_EMPTY: usize = 1;
const SAFE: usize = 2;
/// For a proven mine: 1 if it needs a flag.
const FLAGS: usize = 3;
/// For an unknown cell: the same three as for a safe one. Its risk comes last.
const UNKNOWN_LONE: usize = 4;
const UNKNOWN_EMPTY: usize = 5;
const UNKNOWN: usize = 6;

/// How many numbers describe one cell as the centre of a chord, now or later.
pub(crate) const CENTRE_INPUTS: usize = CONTENTS + 8;
/// How many describe such a centre together with a click nearby.
pub(crate) const PAIR_INPUTS: usize = CENTRE_INPUTS + CONTENTS + 6;

/// The first estimate of a click charges this share of the gain that it takes from another chord,
/// since that chord might not have been made.
const SPOILED_SHARE: f32 = 0.5;
/// It gives back this share of each flag's click, since a later chord may use the flag too.
const FLAG_REUSE: f32 = 0.3;

type Contents = [f32; CONTENTS];

/// One click as the scorer reads it. It is the same under every rotation and mirror image.
#[derive(Clone, Default)]
pub(crate) struct Inputs {
    pub is_chord: bool,
    /// A first estimate, which the network corrects: the 3BV that the click is expected to clear,
    /// less the clicks that it takes with its flags, plus what it does for the best next chord.
    pub gain: f32,
    pub own: [f32; CENTRE_INPUTS],
    /// One for each cell nearby whose chord the click would make cheaper, possible or needless.
    pub pairs: Vec<[f32; PAIR_INPUTS]>,
}

/// The safe clicks of one position: a left click on each safe cell, and each useful chord.
pub(crate) struct ClickCandidates {
    outlook: Outlook,
    pub clicks: Vec<Click>,
    /// These two go by the outlook's places. A centre is worked out when it is first needed.
    contents: Vec<Contents>,
    centres: Vec<Option<[f32; CENTRE_INPUTS]>>,
}

impl ClickCandidates {
    /// Where `flags_are_free`, every mine must be flagged anyway, so a chord pays for no flag.
    pub(crate) fn new(board: &Board, solution: &Solution, flags_are_free: bool) -> Self {
        let outlook = Outlook::new(board, solution, flags_are_free);
        let field = &outlook.field;
        // A chord that opens one cell is never better than a click on that cell.
        let numbers = field.cells_where(|facts| {
            facts.fact == Fact::Number
                && facts.shown > 0
                && facts.unknown == 0
                && facts.safe().count_ones() > 1
        });
        let opens = field.cells(Fact::Safe).map(|cell| (Action::Open, cell));
        let clicks = opens.chain(numbers.map(|number| (Action::Chord, number))).collect();
        let contents = outlook.cells.iter().map(|cell| match cell.fact {
            Some(Fact::Safe) => [cell.lone, cell.empty, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0],
            Some(Fact::Unknown) => [0.0, 0.0, 0.0, 0.0, cell.lone, cell.empty, 0.25, cell.risk],
            _ => [0.0, 0.0, 0.0, f32::from(cell.needs_flag), 0.0, 0.0, 0.0, 0.0],
        });
        let (contents, centres) = (contents.collect(), vec![None; outlook.cells.len()]);
        Self { outlook, clicks, contents, centres }
    }

    #[inline]
    fn centre(&mut self, place: usize) -> [f32; CENTRE_INPUTS] {
        *self.centres[place].get_or_insert_with(|| {
            let (own, mut sums) = (self.outlook.cells[place], [0.0; CONTENTS]);
            for other in self.outlook.around(place) {
                add(&mut sums, &self.contents[other]);
            }
            let gain = chord_gain(&sums);
            let is = |fact| f32::from(own.fact == Some(fact));
            let state = [is(Fact::Number), is(Fact::Safe), own.risk, own.lone, own.empty];
            let mut inputs = [0.0; CENTRE_INPUTS];
            inputs[..CONTENTS].copy_from_slice(&sums);
            inputs[CONTENTS..][..5].copy_from_slice(&state);
            inputs[CONTENTS + 5..].copy_from_slice(&[own.ready, own.ready * gain.max(0.0), 1.0]);
            inputs
        })
    }

    /// Fills in `inputs` for one of the clicks.
    pub(crate) fn describe(&mut self, (action, cell): Click, inputs: &mut Inputs) {
        let (place, stride) = (self.outlook.place(cell), self.outlook.stride);
        let (clicked, is_chord) = (self.outlook.cells[place], action == Action::Chord);
        let own = self.centre(place);
        let (cleared, mut most_helped) = if is_chord {
            (own[SAFE_LONE] + own[SAFE_EMPTY].min(1.0) - own[FLAGS], 0.0)
        } else {
            (clicked.lone + clicked.empty, clicked.ready * chord_gain(&own).max(0.0))
        };
        let mut most_spoiled = 0.0f32;
        inputs.pairs.clear();
        for (at, shared) in self.shared_neighbours(place).iter().enumerate() {
            let other = place + at / 5 * stride + at % 5 - 2 * stride - 2;
            let CellOutlook { fact, ready, .. } = self.outlook.cells[other];
            let is_beside = AROUND_MIDDLE.contains(&at);
            let matters = is_beside || shared[SAFE] + shared[FLAGS] + shared[UNKNOWN] > 0.0;
            if at == MIDDLE || !matters || matches!(fact, None | Some(Fact::Mine)) {
                continue;
            }
            let centre = self.centre(other);
            let (is_number, is_safe) = (fact == Some(Fact::Number), fact == Some(Fact::Safe));
            if is_number && centre[SAFE] + centre[UNKNOWN] == 0.0 {
                continue;
            }
            // What a chord on the other cell is expected to gain, before the click and after it.
            let change = match (is_chord, is_beside) {
                (true, _) => shared[FLAGS] - shared[SAFE_LONE] - shared[SAFE_EMPTY].min(1.0),
                (false, true) => -cleared,
                (false, false) => 0.0,
            };
            let will_be_number = is_number || (is_chord && is_beside && is_safe);
            let before = f32::from(is_number) * ready * chord_gain(&centre).max(0.0);
            let after = f32::from(will_be_number) * ready * (chord_gain(&centre) + change).max(0.0);
            most_helped = most_helped.max(after - before);
            most_spoiled = most_spoiled.max(before - after);
            let mut pair = [0.0; PAIR_INPUTS];
            pair[..CENTRE_INPUTS].copy_from_slice(&centre);
            pair[CENTRE_INPUTS..][..CONTENTS].copy_from_slice(shared);
            if is_beside {
                let beside = [1.0, f32::from(is_safe), clicked.lone, clicked.empty];
                pair[CENTRE_INPUTS + CONTENTS..][..4].copy_from_slice(&beside);
            }
            pair[PAIR_INPUTS - 2..].copy_from_slice(&[before, after]);
            inputs.pairs.push(pair);
        }
        let reuse = if is_chord { FLAG_REUSE * own[FLAGS] } else { 0.0 };
        inputs.gain = cleared - 1.0 + (most_helped - SPOILED_SHARE * most_spoiled + reuse);
        (inputs.is_chord, inputs.own) = (is_chord, own);
    }

    /// For each cell of the 5x5 square around `place`, the contents of the neighbours that the
    /// two have in common.
    fn shared_neighbours(&self, place: usize) -> [Contents; 25] {
        let mut shared = [[0.0; CONTENTS]; 25];
        for (other, middle) in self.outlook.around(place).into_iter().zip(AROUND_MIDDLE) {
            for step in AROUND_MIDDLE {
                add(&mut shared[middle + step - MIDDLE], &self.contents[other]);
            }
        }
        shared
    }

    /// The click, after the flags that it needs.
    pub(crate) fn with_flags(
        &self,
        (action, cell): Click,
        board: &Board,
    ) -> impl Iterator<Item = Click> {
        let field = &self.outlook.field;
        let mines = field.around(cell, field.facts(cell).mines);
        let flags =
            mines.filter(move |&mine| action == Action::Chord && board.at(mine) != Cell::Flag);
        flags.map(|mine| (Action::Flag, mine)).chain([(action, cell)])
    }
}

/// The middle of a 5x5 square whose cells are counted row by row, and its eight neighbours.
const MIDDLE: usize = 12;
const AROUND_MIDDLE: [usize; 8] = [6, 7, 8, 11, 13, 16, 17, 18];

/// The 3BV that a chord would clear, less its clicks. `sums` begins with what is around it.
#[inline]
fn chord_gain(sums: &[f32]) -> f32 {
    // Empty cells around one centre mostly belong to one opening.
    let opening = (sums[SAFE_EMPTY] + sums[UNKNOWN_EMPTY]).min(1.0);
    sums[SAFE_LONE] + sums[UNKNOWN_LONE] + opening - sums[FLAGS] - 1.0
}

#[inline]
fn add(sums: &mut Contents, terms: &Contents) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
