use proptest::prelude::*;

use super::*;
use crate::board::Size;
use crate::testing::seeded;

fn solved(text: &str, level: Level) -> Result<Solution> {
    solve(&text.parse().unwrap(), &SolveOptions { level, ..SolveOptions::default() })
}

/// The board that shows the cells in `opened` of a layout.
pub(super) fn showing(
    size: Size,
    is_mine: impl Fn(usize) -> bool,
    opened: impl Fn(usize) -> bool,
) -> Board {
    let cell = |index| {
        if is_mine(index) || !opened(index) {
            return Cell::Covered;
        }
        Cell::Open(size.neighbours(index).filter(|&cell| is_mine(cell)).count() as u8)
    };
    let total = (0..size.area()).filter(|&index| is_mine(index)).count();
    Board::from_cells(size, (0..size.area()).map(cell).collect(), Some(total))
}

/// The number of layouts that explain `board`, and for each cell those with a mine there.
pub(super) fn brute_force(board: &Board) -> (u32, Vec<u32>) {
    let size = board.size();
    let covered = board.indices(Cell::is_closed).fold(0u32, |mask, index| mask | 1 << index);
    let numbers: Vec<(u32, Cell)> = board
        .indices(Cell::is_open)
        .map(|index| {
            (size.neighbours(index).fold(0, |mask, cell| mask | 1 << cell), board.at(index))
        })
        .collect();
    let (mut layouts, mut with_mine) = (0, vec![0; size.area()]);
    let subsets =
        std::iter::successors(Some(covered), |&set| (set != 0).then(|| (set - 1) & covered));
    for layout in subsets {
        if board.mines().is_none_or(|total| total == layout.count_ones() as usize)
            && numbers
                .iter()
                .all(|&(around, cell)| Cell::Open((layout & around).count_ones() as u8) == cell)
        {
            layouts += 1;
            (0..).zip(&mut with_mine).for_each(|(index, count)| *count += layout >> index & 1);
        }
    }
    (layouts, with_mine)
}

/// Small boards: true ones, and ones with a wrong number, a wrong total or no total.
pub(super) fn small_boards() -> impl Strategy<Value = Board> {
    (1..=6usize, 1..=4usize, any::<[u32; 4]>(), 0..8u8, any::<usize>()).prop_map(
        |(width, height, [a, b, c, d], twist, pick)| {
            let size = Size { width, height };
            let mut board =
                showing(size, |i| (a & b) >> i & 1 == 1, |i| (c | d & 0x00F0_F0F0) >> i & 1 == 1);
            match twist {
                0 => board.set(pick % size.area(), Cell::Open((pick / 64 % 4) as u8)),
                1 => board.set_mines(Some(pick % size.area())),
                2 | 3 => board.set_mines(None),
                _ => {}
            }
            board
        },
    )
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_level_agrees_with_brute_force(board in small_boards()) {
        let (layouts, with_mine) = brute_force(&board);
        let size = board.size();
        let cells_with = |count| -> Vec<Position> {
            board.indices(Cell::is_closed).filter(|&i| with_mine[i] == count).map(|i| size.position(i)).collect()
        };
        for level in [Level::Basic, Level::Advanced, Level::Fast, Level::Strong] {
            let outcome = solve(&board, &SolveOptions { level, ..SolveOptions::default() });
            if layouts == 0 {
                prop_assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Contradiction);
                continue;
            }
            let solution = outcome.unwrap();
            prop_assert!(solution.safe.iter().all(|cell| cells_with(0).contains(cell)));
            prop_assert!(solution.certain_mines.iter().all(|cell| cells_with(layouts).contains(cell)));
            if level.effort().is_none() {
                continue;
            }
            prop_assert!(solution.best.is_none_or(|best| !cells_with(layouts).contains(&best)));
            prop_assert_eq!(&solution.safe, &cells_with(0));
            prop_assert_eq!(&solution.certain_mines, &cells_with(layouts));
            if board.mines().is_some() {
                prop_assert!(solution.exact);
                for index in board.indices(Cell::is_closed) {
                    let found = solution.probabilities[index / size.width][index % size.width].unwrap();
                    prop_assert!((found - f64::from(with_mine[index]) / f64::from(layouts)).abs() < 1e-12);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Boards of 40x30 have too many cells for an `f64`.
    #[test]
    fn a_pass_that_reuses_parts_agrees_with_one_from_nothing(
        salt in 0..1_000_000usize, is_large: bool, picks: [usize; 4],
    ) {
        let size = if is_large { Size { width: 40, height: 34 } } else { Size { width: 14, height: 9 } };
        let is_mine = |cell| scattered(cell + salt, 5);
        let opened = |cell| scattered(cell + salt + 5_000, if is_large { 25 } else { 7 });
        let (truth, mut board) = (showing(size, is_mine, |_| true), showing(size, is_mine, opened));
        let (mut solver, mut field) = (Solver::new(Level::Fast), Field::new(&board, false));
        solver.weigh(&mut field).unwrap();
        let (before, start) = (format!("{field:?}"), field.moment());
        let mut earlier = std::mem::take(&mut solver.chances);
        for pick in picks {
            let closed: Vec<usize> = board.indices(Cell::is_closed).filter(|&cell| !is_mine(cell)).collect();
            let cell = closed[pick % closed.len()];
            let Cell::Open(number) = truth.at(cell) else { unreachable!() };
            board.set(cell, truth.at(cell));
            field.open(cell, number);
            rules::apply_basic(&mut field).unwrap();
            let mut chances = Chances::default();
            let mut budget = usize::MAX;
            prop_assert!(solver.engine.follow(&mut field, &earlier, &mut chances, &mut budget).is_ok());
            let (mut other, mut fresh) = (Solver::new(Level::Fast), Field::new(&board, false));
            other.weigh(&mut fresh).unwrap();
            prop_assert!((chances.chance_after(&other.chances) - 1.0).abs() < 1e-9);
            for cell in 0..size.area() {
                prop_assert_eq!(field.facts(cell).fact, fresh.facts(cell).fact);
                prop_assert!((chances.risk(&field, cell) - other.chances.risk(&fresh, cell)).abs() < 1e-9);
            }
            earlier = chances;
        }
        field.rewind(start);
        let cell_facts = |text: &str| text.split(", trail").next().unwrap().to_owned();
        prop_assert_eq!(cell_facts(&format!("{field:?}")), cell_facts(&before));
    }
}

#[test]
fn two_numbers_prove_what_one_cannot() {
    assert_eq!(solved("###\n121", Level::Basic).unwrap().safe, []);
    let advanced = solved("###\n121", Level::Advanced).unwrap();
    assert_eq!(advanced.safe, [Position::new(1, 0)]);
    assert_eq!(advanced.certain_mines, [Position::new(0, 0), Position::new(2, 0)]);
}

#[test]
fn a_flag_counts_only_when_it_is_trusted() {
    let board = "F1#".parse().unwrap();
    assert_eq!(solve(&board, &SolveOptions::default()).unwrap().safe, []);
    let trusting = SolveOptions { trust_flags: true, ..SolveOptions::default() };
    assert_eq!(solve(&board, &trusting).unwrap().safe, [Position::new(2, 0)]);
}

#[test]
fn a_finished_board_has_no_best_move() {
    assert_eq!(solved("3x1/1\n.1#", Level::Fast).unwrap().best, None);
    assert_eq!(solved("!1#", Level::Fast).unwrap().best, None);
}

#[test]
fn the_first_click_fits_the_rule() {
    let board = Board::covered(Size { width: 30, height: 16 }, Some(99));
    let first =
        |rule| solve(&board, &SolveOptions { rule, ..SolveOptions::default() }).unwrap().best;
    assert_eq!(first(Rule::Classic), Some(Position::new(0, 0)));
    assert_eq!(first(Rule::Modern), Some(Position::new(3, 3)));
}

fn scattered(index: usize, one_in: u64) -> bool {
    let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 33).is_multiple_of(one_in)
}

#[test]
fn the_largest_board_neither_overflows_nor_loses_precision() {
    let size = Size { width: 256, height: 256 };
    let board = showing(size, |i| scattered(i, 5), |i| scattered(i + 70_000, 40));
    let solution = solve(&board, &SolveOptions::default()).unwrap();
    assert!(solution.exact);
    let expected: f64 = solution.probabilities.iter().flatten().flatten().sum();
    assert!((expected - board.mines().unwrap() as f64).abs() < 1e-6);
}

#[test]
fn a_tangle_beyond_the_budget_is_estimated_and_its_certain_cells_are_true() {
    let size = Size { width: 80, height: 80 };
    let board = showing(size, |i| scattered(i, 3), |i| i % 2 == 0 && i / 80 % 2 == 0);
    let solution = solve(&board, &SolveOptions::default()).unwrap();
    assert!(!solution.exact);
    let is_mine = |cell: &Position| scattered(size.index(*cell).unwrap(), 3);
    assert!(!solution.safe.is_empty() && !solution.safe.iter().any(is_mine));
    assert!(solution.certain_mines.iter().all(is_mine));
    assert!(solution.probabilities.iter().flatten().flatten().all(|p| (0.0..=1.0).contains(p)));
}
