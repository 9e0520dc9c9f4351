//! How much each level spends on a guess. All of it counts work, never time.

/// The limits of the guesser at one level.
#[derive(Clone, Debug)]
pub(crate) struct Effort {
    /// How many cells have every number that they could show judged.
    pub candidates: usize,
    /// The best few of them get a second look, if they have this share of the best one's worth.
    pub second_looks: usize,
    pub close_call: f32,
    /// A second look goes up to this many moves further, on paths with at least this chance.
    pub further_moves: u8,
    pub least_chance: f64,
    /// It stops where more cells than this are safe, and tries this many where none is.
    pub safe_cells_followed: usize,
    pub later_candidates: usize,
    pub lookahead_work: usize,
    /// Up to this many layouts, play is perfect if the search needs no more than this work.
    pub endgame_layouts: f64,
    pub endgame_work: usize,
    pub uses_book: bool,
}

impl Effort {
    pub(crate) const FAST: Self = Self {
        candidates: 10,
        second_looks: 0,
        close_call: 1.0,
        further_moves: 0,
        least_chance: 1.0,
        safe_cells_followed: 0,
        later_candidates: 0,
        lookahead_work: 500_000,
        endgame_layouts: 500.0,
        endgame_work: 100_000,
        uses_book: true,
    };

    /// For tuning that needs the certain cells and the probabilities, and no good guess.
    pub(crate) const LEAST: Self =
        Self { candidates: 1, endgame_layouts: 0.0, uses_book: false, ..Self::FAST };

    pub(crate) const STRONG: Self = Self {
        candidates: 24,
        second_looks: 4,
        close_call: 0.988,
        further_moves: 2,
        least_chance: 0.05,
        safe_cells_followed: 3,
        later_candidates: 5,
        lookahead_work: 5_000_000,
        endgame_layouts: 4_000.0,
        endgame_work: 800_000,
        uses_book: true,
    };

    pub(crate) const BEST: Self = Self {
        candidates: 40,
        second_looks: 6,
        close_call: 0.98,
        further_moves: 4,
        least_chance: 0.01,
        safe_cells_followed: 4,
        later_candidates: 8,
        lookahead_work: 30_000_000,
        endgame_layouts: 25_000.0,
        endgame_work: 12_000_000,
        uses_book: true,
    };

    /// What `book.txt` is made with.
    pub(crate) const BOOK: Self = Self {
        candidates: 60,
        second_looks: 10,
        close_call: 0.96,
        further_moves: 7,
        least_chance: 0.0005,
        safe_cells_followed: 6,
        later_candidates: 10,
        lookahead_work: 2_000_000_000,
        uses_book: false,
        ..Self::BEST
    };
}
