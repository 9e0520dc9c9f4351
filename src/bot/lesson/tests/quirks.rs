//! Games that do what the rules of Minesweeper say nothing of.

use super::arcade::Arcade;
use super::invention::Invention;
use super::machine::{Machine, Manners, Quirk};
use super::{lesson, machine, play_with, profile_of};
use crate::board::Cell;
use crate::game::Dealer;
use crate::input::KeyStroke;

fn arcade_with(quirk: Quirk) -> Arcade {
    let mut machine = machine(1);
    machine.manners.dialog_key = Some(KeyStroke::named("Escape"));
    (machine.quirk, machine.manners.win_needs_flags) = (Some(quirk), false);
    Arcade::new(machine)
}

#[test]
fn a_menu_on_the_right_button_is_closed_and_the_game_played_without_flags() {
    let arcade = arcade_with(Quirk::Menu);
    arcade.machine.borrow_mut().manners.dialog_key = None;
    let lore = lesson(&arcade, None).unwrap();
    assert!(lore.samples.iter().all(|sample| sample.cell != Cell::Flag));
    play_with(&arcade, &profile_of(&lore, &lore.samples), 3, true).unwrap();
    assert_eq!(arcade.machine.borrow().stray_clicks, 0);
}

#[test]
fn the_pointer_leaves_a_grid_on_which_it_brings_up_a_tip() {
    let arcade = arcade_with(Quirk::Tip);
    let lore = lesson(&arcade, None).unwrap();
    assert!(lore.habits.hover);
    play_with(&arcade, &profile_of(&lore, &lore.samples), 3, true).unwrap();
}

#[test]
fn a_key_that_quits_the_game_is_not_kept_for_its_dialogs() {
    let arcade = arcade_with(Quirk::Quits);
    let lore = lesson(&arcade, None).unwrap();
    let machine = arcade.machine.borrow();
    assert_eq!((machine.has_quit, machine.stray_clicks), (true, 0));
    assert_eq!(lore.habits.dialog_keys, []);
}

#[test]
fn a_page_in_the_colour_of_the_empty_tile_is_no_part_of_the_board() {
    let mut chance = Dealer::new(1, 0);
    let skin = Invention::new(&mut chance).on_bare_page();
    let arcade = Arcade::new(Machine::new(skin, Manners::new(&mut chance), chance));
    let lore = lesson(&arcade, None).unwrap();
    play_with(&arcade, &profile_of(&lore, &lore.samples), 3, true).unwrap();
}
