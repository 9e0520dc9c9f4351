//! Works out which click led from one board to the next, for a game that was only watched.

use itertools::Itertools;

use super::recorded::uncover;
use crate::board::{Board, Cell};
use crate::solver::{Action, Move};

fn can_open(cell: Cell) -> bool {
    matches!(cell, Cell::Covered | Cell::Question)
}

/// The right clicks that `after` shows, and `before` with them made.
fn marks(before: &Board, after: &Board) -> (Vec<Move>, Board) {
    let (mut clicks, mut marked) = (Vec::new(), before.clone());
    // Many games flag the rest at a win, and some take marks off at a loss.
    let is_won = !after.is_lost()
        && !after.cells().contains(&Cell::Covered)
        && after.count(Cell::is_open) > before.count(Cell::is_open);
    for cell in before.indices(Cell::is_closed).filter(|_| !is_won) {
        let (action, mark) = match (before.at(cell), after.at(cell)) {
            (Cell::Covered, Cell::Flag | Cell::WrongFlag) => (Action::Flag, Cell::Flag),
            (was, is) if was == is || after.is_lost() => continue,
            (_, is) if is.is_closed() => (Action::Unmark, is),
            (Cell::Flag, _) => (Action::Unmark, Cell::Covered),
            _ => continue,
        };
        marked.set(cell, mark);
        clicks.push(Move::new(action, before.size().position(cell)));
    }
    (clicks, marked)
}

/// The cells that `click` opens by itself, and not through an empty cell.
fn targets(board: &Board, click: Move) -> Vec<usize> {
    let cell = click.index(board);
    match click.action {
        Action::Chord => {
            board.size().neighbours(cell).filter(|&next| can_open(board.at(next))).collect()
        }
        _ => vec![cell],
    }
}

/// Every left click and chord on `before` that would alone have led to `after`.
pub(crate) fn possible_clicks(before: &Board, after: &Board) -> Vec<Move> {
    let size = before.size();
    let click = |action, cell| Move::new(action, size.position(cell));
    let newly = |wanted: fn(Cell) -> bool| {
        after.indices(wanted).filter(|&cell| can_open(before.at(cell))).collect_vec()
    };
    let (opened, hits) = (newly(Cell::is_open), newly(|cell| cell == Cell::MineHit));
    // Where the mine that was hit is drawn like the others, it may be any of them.
    let suspects = if hits.is_empty() { newly(|cell| cell == Cell::Mine) } else { hits.clone() };
    let explains = |&click: &Move| {
        let (mut board, cells) = (before.clone(), targets(before, click));
        for &cell in &cells {
            uncover(&mut board, after, cell);
        }
        cells.iter().all(|cell| after.at(*cell).is_open() || suspects.contains(cell))
            && cells.iter().any(|cell| suspects.contains(cell)) == after.is_lost()
            && opened.iter().chain(&hits).all(|&cell| board.at(cell) == after.at(cell))
    };
    let has_its_flags = |&number: &usize| {
        let flags = size.neighbours(number).filter(|&cell| before.at(cell) == Cell::Flag).count();
        flags > 0 && before.at(number) == Cell::Open(flags as u8)
    };
    let beside = opened.iter().chain(&suspects).flat_map(|&cell| size.neighbours(cell));
    let chords = beside.filter(has_its_flags).unique().map(|number| click(Action::Chord, number));
    let chords = chords.filter(explains).collect_vec();

    let mut cells =
        opened.iter().copied().filter(|&cell| after.at(cell) == Cell::Open(0)).collect_vec();
    if after.is_lost() {
        // Some games open every cell at a loss, which says nothing of the click.
        let is_laid_open = !after.cells().contains(&Cell::Covered) && chords.is_empty();
        let is_alone = opened.is_empty() && !after.cells().contains(&Cell::Unreadable);
        cells = if hits.len() <= 1 && (is_alone || is_laid_open) { suspects } else { Vec::new() };
    } else if cells.is_empty() && opened.len() == 1 {
        cells = opened;
    } else if !cells.first().is_some_and(|&empty| explains(&click(Action::Open, empty))) {
        // The empty cells of one opening all have the same effect, so one answers for them all.
        cells.clear();
    }
    cells.into_iter().map(|cell| click(Action::Open, cell)).chain(chords).collect()
}

/// The clicks that are sure to have been made between two boards. `pointed` is the cell on which
/// the pointer rested meanwhile. Nothing is named that opens cells, unless the boards and the
/// pointer leave no doubt about which cells were put at risk.
pub(crate) fn clicks_between(before: &Board, after: &Board, pointed: Option<usize>) -> Vec<Move> {
    let (mut clicks, marked) = marks(before, after);
    let possible = possible_clicks(&marked, after);
    let under_pointer = possible.iter().find(|click| Some(click.index(before)) == pointed);
    let are_alike = || possible.iter().map(|&click| targets(&marked, click)).all_equal();
    clicks.extend(under_pointer.or_else(|| possible.first().filter(|_| are_alike())));
    clicks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Rule, Setup, State};
    use crate::game::{Dealer, Game};

    fn clicks(before: &str, after: &str, pointed: Option<usize>) -> String {
        clicks_between(&before.parse().unwrap(), &after.parse().unwrap(), pointed).iter().join("; ")
    }

    #[test]
    fn an_opening_or_an_unmarked_mine_is_placed_only_by_the_pointer() {
        assert_eq!(clicks("#####", "..1##", None), "");
        assert_eq!(clicks("#####", "..1##", Some(1)), "open 1,0");
        assert_eq!(clicks("#####", "..1##", Some(2)), "");
        assert_eq!(clicks("#1###", "*1#*#", None), "");
        assert_eq!(clicks("#1###", "*1#*#", Some(3)), "open 3,0");
        assert_eq!(clicks("#1###", "!1#*#", Some(3)), "open 0,0");
    }

    #[test]
    fn two_left_clicks_in_one_frame_are_not_named_and_a_flag_with_its_chord_is() {
        assert_eq!(clicks("#####", "1#1##", Some(0)), "");
        assert_eq!(clicks("#1##\n####", "F11#\n111#", None), "flag 0,0; chord 1,0");
    }

    #[test]
    fn what_a_game_does_at_its_end_is_no_click() {
        assert_eq!(clicks("#1##", "F11F", None), "open 2,0");
        assert_eq!(clicks("#1###", "!11*1", None), "open 0,0");
    }

    #[test]
    fn the_real_click_is_always_possible_and_no_other_cells_are_ever_blamed() {
        let (setup, mut named) = ("6x5/5".parse::<Setup>().unwrap(), [0; 2]);
        for seed in 0..1500 {
            let mut dealer = Dealer::new(seed, 0);
            let mut game = Game::on(setup, dealer.deal(setup, Rule::Classic, 0));
            while game.state() == State::Playing {
                let (before, cell) = (game.seen().clone(), dealer.below(setup.size.area()));
                let action = match (before.at(cell), dealer.below(3)) {
                    (Cell::Open(1..), _) => Action::Chord,
                    (Cell::Covered, 0) => Action::Open,
                    _ => Action::Flag,
                };
                match action {
                    Action::Chord => game.chord(cell),
                    Action::Open => game.open(cell),
                    _ => game.mark(cell, false),
                }
                let (made, after) = (Move::new(action, setup.size.position(cell)), game.seen());
                if action == Action::Flag || before == *after {
                    continue;
                }
                assert_eq!(clicks_between(&before, after, Some(cell)), [made], "{before}\n{after}");
                for told in clicks_between(&before, after, None) {
                    assert_eq!(targets(&before, told), targets(&before, made), "{before}\n{after}");
                    named[usize::from(told.action == Action::Chord)] += 1;
                }
            }
        }
        assert!(named.iter().all(|&count| count > 100), "{named:?}");
    }
}
