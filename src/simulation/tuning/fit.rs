//! Fits the network to examples by gradient descent, with Adam's step sizes.

use super::self_play::Example;
use crate::game::Dealer;
use crate::solver::INPUTS;
use crate::solver::network::{Activity, FIRST, LEAK, Network, SECOND};

const BATCH: usize = 512;

/// The network for guesses, while it is being trained.
pub(super) struct Fitter {
    pub network: Network,
    adam: Adam,
}

/// The Adam optimiser, with a little weight decay.
#[derive(Default)]
pub(super) struct Adam {
    /// For each weight, the running means of its gradient and of the gradient's square.
    means: Vec<[f32; 2]>,
    steps: i32,
}

impl Adam {
    /// Moves each weight against the gradient that it is paired with.
    pub(super) fn step<'a>(
        &mut self,
        weights: impl Iterator<Item = (&'a mut f32, &'a mut f32)>,
        rate: f32,
    ) {
        self.steps += 1;
        let warm_up = (self.steps as f32 / 500.0).min(1.0);
        for (at, (weight, &mut gradient)) in weights.enumerate() {
            self.means.resize(self.means.len().max(at + 1), [0.0; 2]);
            let [mean, square] = &mut self.means[at];
            *mean += 0.1 * (gradient - *mean);
            *square += 0.005 * (gradient * gradient + 1e-12 - *square);
            *weight -= warm_up * rate * (*mean / square.sqrt() + 0.002 * *weight);
        }
    }
}

/// Gives a layer random weights that keep its outputs about as large as its inputs.
pub(super) fn fill_at_random(weights: &mut [f32], inputs: usize, dealer: &mut Dealer) {
    let reach = (3.0 / inputs as f32).sqrt();
    weights.fill_with(|| (dealer.below(2001) as f32 / 1000.0 - 1.0) * reach);
}

pub(super) fn random_network(dealer: &mut Dealer) -> Network {
    let mut network = Network::ZERO;
    fill_at_random(network.first.as_flattened_mut(), INPUTS, dealer);
    fill_at_random(network.second.as_flattened_mut(), FIRST, dealer);
    fill_at_random(&mut network.last, SECOND, dealer);
    network
}

impl Fitter {
    pub(super) fn new(network: &Network) -> Self {
        Self { network: *network, adam: Adam::default() }
    }

    /// Learns from `count` examples drawn at random, at a rate that falls from `rate` to nothing.
    /// Returns the root mean square of the errors.
    pub(super) fn fit(
        &mut self,
        examples: &[Example],
        count: usize,
        rate: f32,
        dealer: &mut Dealer,
    ) -> f64 {
        let (batches, mut squares) = (count.div_ceil(BATCH), 0.0);
        for batch in 0..batches {
            let mut gradient = Network::ZERO;
            let drawn: Vec<&Example> =
                (0..BATCH).map(|_| &examples[dealer.below(examples.len())]).collect();
            for example in drawn {
                squares += f64::from(self.learn(example, &mut gradient)).powi(2);
            }
            let weights = self.network.weights_mut().zip(gradient.weights_mut());
            self.adam.step(weights, rate * (1.0 - batch as f32 / batches as f32));
        }
        (squares / (batches * BATCH) as f64).sqrt()
    }

    /// Adds the gradient of the cross entropy, and returns the error.
    fn learn(&self, example: &Example, gradient: &mut Network) -> f32 {
        let activities: Vec<Activity> =
            example.regions.iter().map(|region| self.network.activity(&region.inputs)).collect();
        let chance: f32 = activities.iter().map(|activity| activity.chance).product();
        let ceiling: f32 = example.regions.iter().map(|region| region.ceiling).product();
        let error = chance * ceiling - example.chance;
        for (region, activity) in example.regions.iter().zip(&activities) {
            let blame = (1.001 - activity.chance) / (1.001 - chance);
            self.add_gradient(&region.inputs, activity, error * blame, gradient);
        }
        error
    }

    fn add_gradient(
        &self,
        inputs: &[f32; INPUTS],
        activity: &Activity,
        error: f32,
        gradient: &mut Network,
    ) {
        let network = &self.network;
        let second: [f32; SECOND] =
            std::array::from_fn(|unit| error * network.last[unit] * slope(activity.second[unit]));
        let first: [f32; FIRST] = std::array::from_fn(|unit| {
            let onward = network.second[unit].iter().zip(second).map(|(a, b)| a * b);
            onward.sum::<f32>() * slope(activity.first[unit])
        });
        gradient.last_bias += error;
        add(&mut gradient.last, &activity.second, error);
        add(&mut gradient.second_bias, &second, 1.0);
        add(&mut gradient.first_bias, &first, 1.0);
        gradient.second.iter_mut().zip(activity.first).for_each(|(row, by)| add(row, &second, by));
        gradient.first.iter_mut().zip(inputs).for_each(|(row, &by)| add(row, &first, by));
    }
}

/// The derivative of a unit that gave this output.
#[inline]
pub(super) fn slope(output: f32) -> f32 {
    if output > 0.0 { 1.0 } else { LEAK }
}

#[inline]
pub(super) fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::Features;

    #[test]
    fn the_chances_of_regions_are_learned_from_their_products() {
        let region = |input: usize| Features {
            inputs: std::array::from_fn(|at| f32::from(at == input)),
            ceiling: 1.0,
        };
        let example = |a, b, chance| Example { regions: vec![region(a), region(b)], chance };
        let examples =
            [example(0, 1, 0.9 * 0.5), example(1, 2, 0.5 * 0.7), example(0, 2, 0.9 * 0.7)];
        let mut dealer = Dealer::new(1, 0);
        let mut fitter = Fitter::new(&random_network(&mut dealer));
        fitter.fit(&examples, 300_000, 0.01, &mut dealer);
        for (input, chance) in [0.9, 0.5, 0.7].into_iter().enumerate() {
            assert!((fitter.network.chance(&region(input)) - chance).abs() < 0.01, "{input}");
        }
    }
}
