//! Perfect play, by searching the tree of all that the remaining layouts can show.

use rustc_hash::FxHashMap;

use super::layouts::{Area, MAX_CELLS};

/// What a mine "shows". No number has this bit.
const MINE: u8 = 0x80;
/// What a position costs beside its layouts, in layouts looked at.
const POSITION_WORK: usize = 12;

/// The best cell, and the share of the layouts that it wins.
#[derive(Clone, Copy)]
pub(super) struct Perfect {
    pub cell: usize,
    pub chance: f64,
}

/// `None` if it takes more than `work`. A cell that is safe in every layout is opened for free,
/// and is the answer if it teaches something.
pub(super) fn solve(area: &Area, work: usize) -> Option<Perfect> {
    match area.cells.len() {
        ..=16 => Search::<16>::run(area, work),
        17..=32 => Search::<32>::run(area, work),
        _ => Search::<MAX_CELLS>::run(area, work),
    }
}

/// What is known of the wins in one set of layouts.
#[derive(Clone, Copy)]
struct Wins {
    count: u32,
    /// Otherwise `count` is only the most that there can be.
    is_exact: bool,
    cell: u8,
}

/// A set of layouts is a range of `stack`.
type Set = (usize, usize);

struct Search<const CELLS: usize> {
    /// For each layout, what each cell shows.
    shows: Vec<[u8; CELLS]>,
    /// A random-looking key for each layout. The sum of the keys is the hash of a set of layouts.
    keys: Vec<u64>,
    stack: Vec<u32>,
    known: FxHashMap<u64, Wins>,
    work_left: usize,
}

/// The finaliser of the `SplitMix64` generator.
fn scrambled(index: u64) -> u64 {
    let key = (index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let key = (key ^ key >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let key = (key ^ key >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    key ^ key >> 31
}

impl<const CELLS: usize> Search<CELLS> {
    fn run(area: &Area, work: usize) -> Option<Perfect> {
        let shows = |&layout: &u64| {
            let mut shows = [MINE; CELLS];
            for (cell, around) in area.neighbours.iter().enumerate() {
                if layout >> cell & 1 == 0 {
                    shows[cell] = (layout & around).count_ones() as u8;
                }
            }
            shows
        };
        let count = area.layouts.len();
        let mut search = Self {
            shows: area.layouts.iter().map(shows).collect(),
            keys: (0..count as u64).map(scrambled).collect(),
            stack: (0..count as u32).collect(),
            known: FxHashMap::default(),
            work_left: work,
        };
        let wins = search.search((0, count), 0)?;
        let cell = *area.cells.get(usize::from(wins.cell))?;
        Some(Perfect { cell, chance: f64::from(wins.count) / count as f64 })
    }

    /// The layouts of `set` that perfect play wins. An answer of at most `to_beat` may be too high.
    fn wins(&mut self, set: Set, to_beat: u32) -> Option<u32> {
        if set.1 - set.0 == 1 {
            return Some(1);
        }
        let keys = self.stack[set.0..set.1].iter().map(|&layout| self.keys[layout as usize]);
        let key = keys.fold(0, u64::wrapping_add);
        if let Some(known) = self.known.get(&key)
            && (known.is_exact || known.count <= to_beat)
        {
            return Some(known.count);
        }
        let wins = self.search(set, to_beat)?;
        self.known.insert(key, wins);
        Some(wins.count)
    }

    fn search(&mut self, set: Set, to_beat: u32) -> Option<Wins> {
        let size = (set.1 - set.0) as u32;
        self.work_left = self.work_left.checked_sub(size as usize + POSITION_WORK)?;
        let (safe_in, varies) = self.analyse(set);
        let (mut moves, mut move_count) = ([(0, 0u8); CELLS], 0);
        for cell in (0..CELLS).filter(|&cell| varies[cell]) {
            if safe_in[cell] == size {
                let count = self.wins_after(set, cell, to_beat)?;
                return Some(Wins { count, is_exact: count > to_beat, cell: cell as u8 });
            }
            moves[move_count] = (size - safe_in[cell], cell as u8);
            move_count += 1;
        }
        if move_count == 0 {
            // No number tells any two layouts apart, so only one of them can be won.
            let doubtful = (0..CELLS).filter(|&cell| safe_in[cell] < size);
            let cell = doubtful.min_by_key(|&cell| size - safe_in[cell]).unwrap_or_default();
            return Some(Wins { count: 1, is_exact: true, cell: cell as u8 });
        }
        let moves = &mut moves[..move_count];
        moves.sort_unstable();
        let mut best = Wins { count: 0, is_exact: false, cell: 0 };
        for &mut (mines, cell) in moves {
            let bar = to_beat.max(best.count);
            if size - mines <= bar {
                best.count = best.count.max(size - mines);
                break;
            }
            let count = self.wins_after(set, usize::from(cell), bar)?;
            if count > best.count {
                best = Wins { count, is_exact: count > bar, cell };
            }
        }
        Some(best)
    }

    /// For each cell, the layouts in which it is safe, and whether it shows different numbers.
    fn analyse(&self, set: Set) -> ([u32; CELLS], [bool; CELLS]) {
        let (mut safe_in, mut lowest, mut highest) = ([0u32; CELLS], [MINE; CELLS], [0; CELLS]);
        // Counted in bytes, since sixteen of those are added at once.
        for layouts in self.stack[set.0..set.1].chunks(usize::from(u8::MAX)) {
            let mut safe = [0u8; CELLS];
            for &layout in layouts {
                let shows = &self.shows[layout as usize];
                for cell in 0..CELLS {
                    safe[cell] = safe[cell].wrapping_add(u8::from(shows[cell] != MINE));
                    lowest[cell] = lowest[cell].min(shows[cell]);
                    highest[cell] = highest[cell].max(shows[cell] & !MINE);
                }
            }
            for cell in 0..CELLS {
                safe_in[cell] = safe_in[cell].wrapping_add(u32::from(safe[cell]));
            }
        }
        (safe_in, std::array::from_fn(|cell| lowest[cell] < highest[cell]))
    }

    /// Like [`Search::wins`], after `cell` is opened.
    fn wins_after(&mut self, set: Set, cell: usize, to_beat: u32) -> Option<u32> {
        self.work_left = self.work_left.checked_sub(set.1 - set.0)?;
        let base = self.stack.len();
        let bin = |shows: &[u8; CELLS]| usize::from(shows[cell].min(9));
        let mut ends = [0; 10];
        for &layout in &self.stack[set.0..set.1] {
            ends[bin(&self.shows[layout as usize])] += 1;
        }
        let (sizes, mut start) = (ends, base);
        for end in &mut ends {
            start += std::mem::replace(end, start);
        }
        self.stack.resize(start, 0);
        for at in set.0..set.1 {
            let layout = self.stack[at];
            let end = &mut ends[bin(&self.shows[layout as usize])];
            self.stack[*end] = layout;
            *end += 1;
        }
        // All that are safe may be won, until a search shows otherwise.
        let mut wins = (set.1 - set.0 - sizes[9]) as u32;
        for shown in (0..9).filter(|&shown| sizes[shown] > 1) {
            if wins <= to_beat {
                break;
            }
            let others = wins - sizes[shown] as u32;
            let subset = (ends[shown] - sizes[shown], ends[shown]);
            wins = others + self.wins(subset, to_beat.saturating_sub(others))?;
        }
        self.stack.truncate(base);
        Some(wins)
    }
}
