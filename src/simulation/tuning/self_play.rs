//! Games of the solver against random layouts, as examples for its network.

use crate::board::{Rule, Setup, Size};
use crate::game::{Dealer, Layout};
use crate::simulation::GameSettings;
use crate::solver::network::Network;
use crate::solver::{Basis, Features, Guess, Level, Player, Solver, Step};

/// How much of an example comes from the rest of its game, and not from the network's opinion of
/// the next position.
const TRACE_DECAY: f32 = 0.3;
/// Positions are also noted after this many safe moves in a row. An example that looks only as far
/// as the next of these holds little of the luck of a long run.
const NOTED_AFTER: [usize; 6] = [4, 12, 28, 60, 120, 220];

/// A position, and the chance to win that its game showed.
pub(super) struct Example {
    pub regions: Vec<Features>,
    pub chance: f32,
}

/// One segment of a game, from the position in `regions` on.
pub(super) struct Segment {
    regions: Vec<Features>,
    end: End,
}

enum End {
    /// Safe play goes on.
    Midway,
    /// With the chance to win by the best guess, and whether that guess was made.
    Guess { outlook: f32, took_the_best: bool },
}

/// Mostly the standard boards, and enough others for the network to cope with any.
pub(super) fn random_settings(dealer: &mut Dealer) -> Option<GameSettings> {
    let setup = match dealer.below(20) {
        0..11 => Setup::EXPERT,
        11..14 => Setup::INTERMEDIATE,
        14..17 => Setup::BEGINNER,
        _ => {
            let size = Size { width: 6 + dealer.below(27), height: 6 + dealer.below(19) };
            Setup { size, mines: size.area() * (12 + dealer.below(15)) / 100 }
        }
    };
    let rule = if dealer.below(6) == 0 { Rule::Modern } else { Rule::Classic };
    GameSettings::new(setup, rule, None, Level::Basic).ok()
}

/// `pick` is told how many candidates a guess has, and says which to take, 0 being the best.
pub(super) fn play(
    settings: GameSettings,
    solver: &mut Solver,
    layout: &Layout,
    mut pick: impl FnMut(usize) -> usize,
) -> Vec<Segment> {
    let mut player = Player::new(solver, settings.setup);
    let (mut segments, mut cell, mut safe_moves) = (Vec::new(), settings.first, 0);
    while let Some(number) = layout.count(cell) {
        player.see(cell, number);
        if safe_moves == 0 || NOTED_AFTER.contains(&safe_moves) {
            let Some(regions) = player.features() else { return Vec::new() };
            segments.push(Segment { regions, end: End::Midway });
        }
        let (outlook, picked) = match player.next() {
            Some(Step::Safe(safe)) => {
                (cell, safe_moves) = (safe, safe_moves + 1);
                continue;
            }
            Some(Step::Guess(Guess { basis: Basis::Endgame(chance), .. })) => (chance as f32, None),
            Some(Step::Guess(guess)) => {
                let ratings = player.ratings(guess);
                let Some(best) = ratings.first() else { return Vec::new() };
                let picked = pick(ratings.len());
                (cell, safe_moves) = (ratings[picked].cell, 0);
                (best.worth, Some(picked))
            }
            Some(Step::Finished) | None => (1.0, None),
        };
        if let Some(segment) = segments.last_mut() {
            segment.end = End::Guess { outlook, took_the_best: picked == Some(0) };
        }
        if picked.is_none() {
            break;
        }
    }
    segments
}

/// The luck of each guess is left out of an example: its expected worth is known, so only the
/// surprises of the safe play after it are added.
pub(super) fn examples(segments: Vec<Segment>, network: &Network) -> Vec<Example> {
    let (mut examples, mut opinion, mut surprise) = (Vec::new(), 0.0, 0.0);
    for Segment { regions, end } in segments.into_iter().rev() {
        let chance = match end {
            End::Midway => opinion + TRACE_DECAY * surprise,
            End::Guess { outlook, took_the_best: true } => outlook + TRACE_DECAY * surprise,
            End::Guess { outlook, .. } => outlook,
        };
        opinion = regions.iter().map(|region| network.chance(region)).product();
        surprise = chance - opinion;
        if !regions.is_empty() {
            examples.push(Example { regions, chance });
        }
    }
    examples
}
