//! The partial layouts of a sweep. Those that owe the same to the half-decided numbers are merged.

use rustc_hash::FxHashMap;

use crate::solver::around::{Around, count};
use crate::solver::field::Field;

/// The mines still owed to each half-decided number, four bits a slot.
type Owed = u128;
const SLOTS: u32 = Owed::BITS / 4;
const NO_SLOT: u8 = u8::MAX;
/// Up to this many states, a search is quicker than a hash.
const FEW_STATES: usize = 24;
/// Bounds the memory of one layer, which is built before its work can be counted.
const MOST_STATES: usize = 200_000;

#[derive(Clone, Copy)]
pub(super) struct State {
    owed: Owed,
    /// The fewest and the most counted mines on a path to here.
    pub fewest: u32,
    pub most: u32,
    /// Where its weights begin.
    pub start: u32,
}

/// The choice to put `mines` in a group, between two states.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub from: u32,
    pub to: u32,
    pub mines: u8,
}

/// One layer of a sweep: the states before and after a group, and the choices that join them.
#[derive(Default)]
pub(super) struct States {
    pub before: Vec<State>,
    pub after: Vec<State>,
    pub choices: Vec<Choice>,
    /// By number: its slot, and its undecided cells.
    slots: Vec<(u8, u8)>,
    slots_in_use: u64,
    index: FxHashMap<Owed, u32>,
}

impl States {
    /// Leaves the one state before any group, with its weight at `start`, in `after`.
    pub(super) fn begin(&mut self, field: &Field, numbers: &[usize], start: usize) {
        self.slots.resize(field.size().area(), (NO_SLOT, 0));
        for &number in numbers {
            self.slots[number] = (NO_SLOT, field.facts(number).degree() as u8);
        }
        self.slots_in_use = 0;
        self.after.clear();
        self.after.push(State { owed: 0, fewest: 0, most: 0, start: start as u32 });
    }

    /// Decides one more group. Each mine adds `counted`, which is 0 or 1, to a path's count.
    /// Returns false if the part is too tangled for that.
    pub(super) fn decide(&mut self, field: &Field, mut group: Around, counted: u32) -> bool {
        if self.after.len() > MOST_STATES {
            return false;
        }
        let size = count(group.mask) as u8;
        // For each number of the group: where its slot is, and its cells in later groups.
        let (mut limits, mut limit_count) = ([(0u32, 0u8); 8], 0);
        let (mut newly_owed, mut one_each, mut freed): (Owed, Owed, u64) = (0, 0, 0);
        for number in group.next().into_iter().flat_map(|cell| field.numbers_around(cell)) {
            let (slot, cells) = &mut self.slots[number];
            if *slot == NO_SLOT {
                let free = self.slots_in_use.trailing_ones();
                if free >= SLOTS {
                    return false;
                }
                *slot = free as u8;
                self.slots_in_use |= 1 << free;
                newly_owed |= (field.facts(number).missing() as Owed) << (free * 4);
            }
            *cells -= size;
            freed |= u64::from(*cells == 0) << *slot;
            one_each |= 1 << (*slot * 4);
            limits[limit_count] = (u32::from(*slot) * 4, *cells);
            limit_count += 1;
        }
        self.slots_in_use &= !freed;

        std::mem::swap(&mut self.before, &mut self.after);
        self.after.clear();
        self.choices.clear();
        let is_crowded = self.before.len() > FEW_STATES;
        for from in 0..self.before.len() {
            let State { owed, fewest, most, .. } = self.before[from];
            let owed = owed | newly_owed;
            let (mut least, mut greatest) = (0, size);
            for &(shift, cells_after) in &limits[..limit_count] {
                let due = (owed >> shift) as u8 % 16;
                least = least.max(due.saturating_sub(cells_after));
                greatest = greatest.min(due);
            }
            for mines in least..=greatest {
                let owed = owed.wrapping_sub(one_each.wrapping_mul(Owed::from(mines)));
                let added = u32::from(mines) * counted;
                let state = State { owed, fewest: fewest + added, most: most + added, start: 0 };
                let to = self.merge(state, is_crowded);
                self.choices.push(Choice { from: from as u32, to, mines });
            }
        }
        if is_crowded {
            // Clearing would cost the map's capacity, which one wide layer can make large.
            for state in &self.after {
                self.index.remove(&state.owed);
            }
        }
        true
    }

    fn merge(&mut self, state: State, is_crowded: bool) -> u32 {
        let new = self.after.len();
        let at = if is_crowded {
            *self.index.entry(state.owed).or_insert(new as u32) as usize
        } else {
            self.after.iter().position(|known| known.owed == state.owed).unwrap_or(new)
        };
        match self.after.get_mut(at) {
            Some(known) => {
                known.fewest = known.fewest.min(state.fewest);
                known.most = known.most.max(state.most);
            }
            None => self.after.push(state),
        }
        at as u32
    }
}
