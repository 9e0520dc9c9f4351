//! Teaches the efficient style's scorer by self-play, with policy gradients.
//!
//! Each click is drawn at random, the likelier the higher its score. The weights then move
//! towards the clicks after which the game went better than the [`Critic`] expected.

use multiversion::multiversion;

use super::FIRST_SEED;
use super::critic::{Critic, Truth};
use super::fit::{Adam, add, fill_at_random, slope};
use crate::board::{Rule, Setup, Size, State};
use crate::game::{Dealer, Game};
use crate::simulation::play::lucky_guess;
use crate::solver::efficient::{
    CENTRE_INPUTS, ClickCandidates, Inputs, Layers, PAIR_INPUTS, POOLED, SUM_SCALE, Scorer, UNITS,
    activity, dot,
};
use crate::solver::network::{Network, layer};
use crate::solver::{Action, Effort, Solver};

/// The games from which one step of the weights is taken.
const BATCH: u64 = 8;
/// The games between two refits of the critic, and between two reports.
const ROUND: u64 = 2_000;
/// The size of the first steps. It falls to nothing by the last game.
const RATE: f32 = 0.006;
/// How much of the credit for a surprise goes on to the click before.
const CREDIT_DECAY: f32 = 0.9;
/// A click with less than this share of the best one's chance is never drawn, which saves time.
const NEGLIGIBLE: f32 = 0.01;

/// Starts from the first estimate of each click alone. `report` is told the games played so far,
/// and the efficiency of the latest ones.
pub(crate) fn train_clicks(games: u64, mut report: impl FnMut(u64, f64)) -> Scorer {
    let mut trainer = Trainer::new();
    let (mut adam, mut efficiency) = (Adam::default(), 0.0);
    for game in 1..=games {
        efficiency += trainer.play(&mut Dealer::new(2 * FIRST_SEED, game));
        if game % BATCH == 0 {
            let mut gradient = std::mem::replace(&mut trainer.gradient, Scorer::ZERO);
            let rate = RATE * (1.0 - game as f32 / games as f32);
            adam.step(trainer.scorer.weights_mut().zip(gradient.weights_mut()), rate);
        }
        // The first refits come sooner, since the critic starts with no knowledge.
        if game % ROUND == 0 || game == 64 || game == 500 {
            trainer.critic.refit();
        }
        if game % ROUND == 0 {
            report(game, std::mem::take(&mut efficiency) / ROUND as f64);
        }
    }
    trainer.scorer
}

/// One of the clicks that could have been drawn in a position.
struct Alternative {
    inputs: Inputs,
    /// How a higher score for this click would change the log of the drawn click's chance.
    by_chance: f32,
}

/// Plays games with the scorer, and adds up the gradient of the loss over them.
struct Trainer {
    scorer: Scorer,
    gradient: Scorer,
    critic: Critic,
    solver: Solver,
}

impl Trainer {
    fn new() -> Self {
        let (mut scorer, mut dealer) = (Scorer::ZERO, Dealer::new(FIRST_SEED, 1));
        for Layers { pair, pooled, gain, .. } in &mut scorer.0 {
            fill_at_random(pair.as_flattened_mut(), PAIR_INPUTS, &mut dealer);
            fill_at_random(pooled.as_flattened_mut(), POOLED, &mut dealer);
            // At first, one click of gain makes a candidate about 150 times as likely.
            *gain = 5.0;
        }
        Self {
            scorer,
            gradient: Scorer::ZERO,
            critic: Critic::new(),
            solver: Solver::custom(Effort::LEAST, Network::shipped()),
        }
    }

    /// Plays one game, in which every guess is lucky, and adds to the gradient. Small boards teach
    /// as much for each click as large ones, and take less time. Returns the efficiency.
    fn play(&mut self, dealer: &mut Dealer) -> f64 {
        let size = Size { width: 12 + dealer.below(11), height: 10 + dealer.below(7) };
        let percent = [13, 16, 19, 21, 21, 22][dealer.below(6)];
        let setup = Setup { size, mines: size.area() * percent / 100 };
        let layout = dealer.deal(setup, Rule::Classic, 0);
        let (truth, mut game) = (Truth::new(setup, &layout), Game::on(setup, layout.clone()));
        let (mut steps, mut draws) = (Vec::new(), Vec::new());
        game.open(0);
        while game.state() == State::Playing {
            let Ok(solution) = self.solver.solve(game.seen(), Rule::Classic, false) else { break };
            let counts = truth.counts(&game, &solution);
            let (clicks, draw) = if solution.safe.is_empty() {
                let Some(cell) = lucky_guess(&solution, &layout) else { break };
                (vec![(Action::Guess, cell)], Vec::new())
            } else {
                let mut candidates = ClickCandidates::new(game.seen(), &solution, false);
                let (drawn, draw) = self.draw(&mut candidates, dealer);
                (candidates.with_flags(candidates.clicks[drawn], game.seen()).collect(), draw)
            };
            steps.push((counts, clicks.len() as f32));
            draws.push(draw);
            for (action, cell) in clicks {
                match action {
                    Action::Open | Action::Guess => game.open(cell),
                    Action::Flag | Action::Unmark => game.mark(cell, false),
                    Action::Chord => game.chord(cell),
                }
            }
        }
        let mut advantage = 0.0;
        for (surprise, draw) in self.critic.surprises(&steps).into_iter().zip(draws).rev() {
            advantage = surprise + CREDIT_DECAY * advantage;
            for Alternative { inputs, by_chance } in draw {
                let kind = usize::from(inputs.is_chord);
                let loss = -advantage * by_chance;
                add_gradient(&self.scorer.0[kind], &inputs, loss, &mut self.gradient.0[kind]);
            }
        }
        let clicks: f32 = steps.iter().map(|step| step.1).sum();
        layout.three_bv(size) as f64 / f64::from(clicks + 1.0)
    }

    /// Draws one of the candidates by the softmax of their scores.
    fn draw(
        &self,
        candidates: &mut ClickCandidates,
        dealer: &mut Dealer,
    ) -> (usize, Vec<Alternative>) {
        let scores = self.scorer.scores(candidates);
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let mut odds: Vec<f32> = scores.iter().map(|score| libm::expf(score - best)).collect();
        odds.iter_mut().filter(|odds| **odds < NEGLIGIBLE).for_each(|odds| *odds = 0.0);
        let total: f32 = odds.iter().sum();
        let mut left = total * dealer.below(1 << 16) as f32 / 65_536.0;
        let is_drawn = |&odds: &f32| {
            left -= odds;
            left < 0.0
        };
        let drawn = odds.iter().position(is_drawn).unwrap_or_default();
        let possible = (0..odds.len()).filter(|&at| odds[at] > 0.0);
        let describe = |at: usize| {
            let (mut inputs, chance) = (Inputs::default(), odds[at] / total);
            candidates.describe(candidates.clicks[at], &mut inputs);
            Alternative { inputs, by_chance: f32::from(at == drawn) - chance }
        };
        (drawn, possible.filter(|&at| odds[at] < total).map(describe).collect())
    }
}

/// Adds `factor` times the gradient of the click's score.
#[multiversion(targets("x86_64+avx2"))]
fn add_gradient(layers: &Layers, inputs: &Inputs, factor: f32, gradient: &mut Layers) {
    let activity = activity(layers, inputs);
    gradient.gain += factor * inputs.gain;
    add(&mut gradient.last, &activity.hidden, factor);
    let hidden: [f32; UNITS] =
        std::array::from_fn(|unit| factor * layers.last[unit] * slope(activity.hidden[unit]));
    for (row, &input) in gradient.pooled.iter_mut().zip(&activity.pooled) {
        add(row, &hidden, input);
    }
    let mut by_pooled = [0.0; 2 * UNITS];
    for (sum, row) in by_pooled.iter_mut().zip(&layers.pooled[CENTRE_INPUTS..]) {
        *sum = dot(row, &hidden);
    }
    let (by_sum, by_maximum) = by_pooled.split_at(UNITS);
    let maxima = &activity.pooled[CENTRE_INPUTS + UNITS..];
    for pair in &inputs.pairs {
        let units = layer(pair, &layers.pair, [0.0; UNITS]);
        let mut by_unit = [0.0; UNITS];
        for unit in 0..UNITS {
            let through_maximum = if units[unit] >= maxima[unit] { by_maximum[unit] } else { 0.0 };
            by_unit[unit] = (by_sum[unit] * SUM_SCALE + through_maximum) * slope(units[unit]);
        }
        for (row, &input) in gradient.pair.iter_mut().zip(pair) {
            add(row, &by_unit, input);
        }
    }
}
