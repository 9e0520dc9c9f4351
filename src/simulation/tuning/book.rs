//! Finds the positions that many games pass through, and searches each of them at length.

use std::collections::BTreeMap;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::FIRST_SEED;
use crate::game::Layout;
use crate::simulation::GameSettings;
use crate::solver::network::Network;
use crate::solver::{Effort, Player, Solver, Step, book_line};

const SAMPLE: u64 = 20_000;

/// The opened cells with their numbers.
type Seen = Vec<(usize, u8)>;

/// The lines of the book for the positions that at least `share` of all games reach.
pub(crate) fn book_lines(settings: GameSettings, share: f64) -> Vec<String> {
    let mut book = BTreeMap::new();
    let mut solver = Solver::custom(Effort::LEAST, Network::shipped());
    loop {
        let mut reached: BTreeMap<String, (Seen, u64)> = BTreeMap::new();
        for layout in settings.deals(FIRST_SEED, 0..SAMPLE) {
            if let Some((name, seen)) = leave_book(settings, &mut solver, &layout, &book) {
                reached.entry(name).or_insert((seen, 0)).1 += 1;
            }
        }
        reached.retain(|_, &mut (_, games)| games as f64 >= share * SAMPLE as f64);
        let search =
            |(name, (seen, _)): (String, (Seen, u64))| Some((name, guess(settings, &seen)?));
        let entries: Vec<_> = reached.into_par_iter().filter_map(search).collect();
        if entries.is_empty() {
            let size = settings.setup.size;
            return book.iter().map(|(name, &cell)| book_line(name, size.position(cell))).collect();
        }
        book.extend(entries);
    }
}

/// The first position of a game that needs a guess and is not in the book, if it could be.
fn leave_book(
    settings: GameSettings,
    solver: &mut Solver,
    layout: &Layout,
    book: &BTreeMap<String, usize>,
) -> Option<(String, Seen)> {
    let mut player = Player::new(solver, settings.setup);
    let (mut seen, mut cell) = (Seen::new(), settings.first);
    loop {
        let number = layout.count(cell)?;
        player.see(cell, number);
        seen.push((cell, number));
        let (step, name) = (player.next()?, player.book_name()?);
        cell = match (step, book.get(&name)) {
            (Step::Safe(cell), _) | (Step::Guess(_), Some(&cell)) => cell,
            (Step::Guess(_), None) => return Some((name, seen)),
            (Step::Finished, _) => return None,
        };
    }
}

fn guess(settings: GameSettings, seen: &Seen) -> Option<usize> {
    let mut solver = Solver::custom(Effort::BOOK, Network::shipped());
    let mut player = Player::new(&mut solver, settings.setup);
    for &(cell, number) in seen {
        player.see(cell, number);
    }
    if let Step::Guess(guess) = player.next()? { Some(guess.cell) } else { None }
}
