//! Makes the solver's two networks and its opening book, by self-play.

mod book;
mod clicks;
mod critic;
mod fit;
mod self_play;

use std::sync::Arc;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use crate::game::Dealer;
use crate::solver::network::Network;
use crate::solver::{Effort, Solver};
pub(crate) use book::book_lines;
pub(crate) use clicks::train_clicks;
use fit::Fitter;
use self_play::Example;

/// Tuning deals from the seeds from here up, so that the usual ones stay unseen.
const FIRST_SEED: u64 = 1 << 40;
const PRACTICE: Effort = Effort {
    candidates: 6,
    endgame_layouts: 200.0,
    endgame_work: 50_000,
    uses_book: false,
    ..Effort::FAST
};
/// In one guess of this many, another candidate than the best is tried, since look-ahead asks
/// the network about them all.
const EXPLORING: usize = 3;

/// How one round of training went.
pub(crate) struct Round {
    pub examples: usize,
    pub error: f64,
}

/// Learns from nothing. Each round plays more games than the one before, up to `games`, and then
/// fits the network to the latest two thirds of all examples.
pub(crate) fn train(rounds: u64, games: u64, mut report: impl FnMut(Round)) -> Network {
    let mut dealer = Dealer::new(FIRST_SEED, 0);
    let mut fitter = Fitter::new(&fit::random_network(&mut dealer));
    let (mut examples, mut all) = (Vec::new(), 0);
    for round in 1..=rounds {
        let games = (games * round * round).div_ceil(rounds * rounds);
        let new = practise(&Arc::new(fitter.network), FIRST_SEED + round, games);
        all += new.len();
        examples
            .drain(..(examples.len() + new.len()).saturating_sub(all * 2 / 3).min(examples.len()));
        examples.extend(new);
        let draws =
            if round == rounds { examples.len() * 6 } else { examples.len() + games as usize * 10 };
        let error = fitter.fit(&examples, draws, 0.002, &mut dealer);
        report(Round { examples: examples.len(), error });
    }
    fitter.network
}

fn practise(network: &Arc<Network>, seed: u64, games: u64) -> Vec<Example> {
    let play = |solver: &mut Solver, game| {
        let mut dealer = Dealer::new(seed, game);
        let Some(settings) = self_play::random_settings(&mut dealer) else { return Vec::new() };
        let layout = dealer.deal(settings.setup, settings.rule, settings.first);
        let pick =
            |candidates| if dealer.below(EXPLORING) == 0 { dealer.below(candidates) } else { 0 };
        self_play::examples(self_play::play(settings, solver, &layout, pick), network)
    };
    let solver = || Solver::custom(PRACTICE, Arc::clone(network));
    (0..games).into_par_iter().map_init(solver, play).flatten_iter().collect()
}
