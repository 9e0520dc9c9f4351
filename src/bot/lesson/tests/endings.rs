//! Ends of games that are easily mistaken.

use super::arcade::Arcade;
use super::machine::flood;
use super::{lesson, lesson_told, machine};
use crate::board::{Board, Cell, Setup, State};
use crate::game::Layout;
use crate::input::KeyStroke;

/// One of `a` and `b` is a mine, and the other a 5 that no number can tell from it.
const FIELD: [&str; 9] = [
    "..*ab*...",
    "..****...",
    ".........",
    ".........",
    ".*....*..",
    ".........",
    "...*...*.",
    ".*.......",
    ".....*...",
];

/// Plays the last guess on a skin whose 5 is no digit to look at. Returns how the game ended, what
/// the lesson said of it, and whether it took the guessed cell for a mine that was hit.
fn last_guess(mine: char, win_shows_flags: bool) -> (State, String, bool) {
    let places = |signs: &[char]| -> Vec<usize> {
        FIELD.concat().match_indices(signs).map(|(cell, _)| cell).collect()
    };
    let (mines, pair) = (places(&['*', mine]), places(&['a', 'b']));
    let mut machine = machine(1);
    let setup = Setup { mines: mines.len(), .."9x9/10".parse().unwrap() };
    machine.skin.scrawled = Some(5);
    (machine.manners.setup, machine.manners.win_needs_flags) = (setup, false);
    machine.manners.dialog_key = win_shows_flags.then(|| KeyStroke::named("Escape"));
    let (truth, mut board) = (Layout::new(setup.size, &mines), Board::covered(setup.size, None));
    for cell in places(&['.']) {
        flood(&mut board, &truth, cell);
    }
    machine.resume(truth, board);

    let (arcade, mut said) = (Arcade::new(machine), Vec::new());
    let lore = lesson_told(&arcade, None, &mut |line| said.push(line.to_owned())).unwrap();
    let mut hits = lore.samples.iter().filter(|sample| sample.cell == Cell::MineHit);
    let is_hit = hits.any(|hit| {
        pair.iter().any(|&cell| lore.grid.cell(cell).contains(hit.look.pixels.area().centre()))
    });
    (arcade.machine.borrow().results[0], said.swap_remove(0), is_hit)
}

#[test]
fn a_win_on_a_strange_digit_is_not_learned_as_a_loss() {
    for win_shows_flags in [true, false] {
        let mut ends = ['a', 'b'].map(|mine| last_guess(mine, win_shows_flags));
        ends.sort_by_key(|end| end.0 == State::Lost);
        let [(won, said, is_hit), lost] = ends;
        assert_eq!((won, is_hit), (State::Won, false));
        // Without flags the one new look leaves the result in doubt.
        assert!(said == "game 1: won" || !win_shows_flags, "{said}");
        assert_eq!(lost, (State::Lost, "game 1: lost".into(), true));
    }
}

#[test]
fn an_early_loss_with_no_way_to_a_new_game_is_named_as_the_cause() {
    let mut machine = machine(1);
    (machine.manners.setup, machine.manners.new_game) =
        ("9x9/10".parse().unwrap(), Some(KeyStroke::named("Alt+G")));
    let size = machine.manners.setup.size;
    let mines: Vec<usize> = (0..10).map(|nth| nth * 8).collect();
    machine.resume(Layout::new(size, &mines), Board::covered(size, None));
    let error = lesson(&Arcade::new(machine), None).map(drop).unwrap_err();
    assert!(error.to_string().contains("no new one could be started"), "{error}");
}
