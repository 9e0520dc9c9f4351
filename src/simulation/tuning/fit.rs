//! Fits the network to lessons by gradient descent, with Adam's step sizes.

use super::self_play::Lesson;
use crate::game::Dealer;
use crate::solver::INPUTS;
use crate::solver::network::{Activity, FIRST, LEAK, Network, SECOND};

const BATCH: usize = 512;

pub(super) struct Fitter {
    pub network: Network,
    /// Running means of each weight's gradient, and of its square.
    momentum: Network,
    energy: Network,
    steps: i32,
}

pub(super) fn random_network(dealer: &mut Dealer) -> Network {
    let mut network = Network::ZERO;
    let mut fill = |weights: &mut [f32], inputs: usize| {
        let reach = (3.0 / inputs as f32).sqrt();
        weights.fill_with(|| (dealer.below(2001) as f32 / 1000.0 - 1.0) * reach);
    };
    fill(network.first.as_flattened_mut(), INPUTS);
    fill(network.second.as_flattened_mut(), FIRST);
    fill(&mut network.last, SECOND);
    network
}

impl Fitter {
    pub(super) fn new(network: &Network) -> Self {
        Self { network: *network, momentum: Network::ZERO, energy: Network::ZERO, steps: 0 }
    }

    /// Learns from `count` lessons drawn at random, at a rate that falls from `rate` to nothing.
    /// Returns the root mean square of the errors.
    pub(super) fn fit(
        &mut self,
        lessons: &[Lesson],
        count: usize,
        rate: f32,
        dealer: &mut Dealer,
    ) -> f64 {
        let (batches, mut squares) = (count.div_ceil(BATCH), 0.0);
        for batch in 0..batches {
            let mut gradient = Network::ZERO;
            let drawn: Vec<&Lesson> =
                (0..BATCH).map(|_| &lessons[dealer.below(lessons.len())]).collect();
            for lesson in drawn {
                squares += f64::from(self.learn(lesson, &mut gradient)).powi(2);
            }
            self.step(&mut gradient, rate * (1.0 - batch as f32 / batches as f32));
        }
        (squares / (batches * BATCH) as f64).sqrt()
    }

    /// Adds the gradient of the cross entropy, and returns the error.
    fn learn(&self, lesson: &Lesson, gradient: &mut Network) -> f32 {
        let activities: Vec<Activity> =
            lesson.regions.iter().map(|region| self.network.activity(&region.inputs)).collect();
        let chance: f32 = activities.iter().map(|activity| activity.chance).product();
        let ceiling: f32 = lesson.regions.iter().map(|region| region.ceiling).product();
        let error = chance * ceiling - lesson.chance;
        for (region, activity) in lesson.regions.iter().zip(&activities) {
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
        let slope = |output: f32| if output > 0.0 { 1.0 } else { LEAK };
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

    fn step(&mut self, gradient: &mut Network, rate: f32) {
        self.steps += 1;
        let warm_up = (self.steps as f32 / 500.0).min(1.0);
        let state = self.momentum.weights_mut().zip(self.energy.weights_mut());
        let weights = self.network.weights_mut().zip(gradient.weights_mut());
        for ((weight, &mut gradient), (momentum, energy)) in weights.zip(state) {
            *momentum += 0.1 * (gradient - *momentum);
            *energy += 0.005 * (gradient * gradient + 1e-12 - *energy);
            *weight -= warm_up * rate * (*momentum / energy.sqrt() + 0.002 * *weight);
        }
    }
}

fn add<const N: usize>(sums: &mut [f32; N], settings: &[f32; N], factor: f32) {
    sums.iter_mut().zip(settings).for_each(|(sum, term)| *sum += term * factor);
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
        let lesson = |a, b, chance| Lesson { regions: vec![region(a), region(b)], chance };
        let lessons = [lesson(0, 1, 0.9 * 0.5), lesson(1, 2, 0.5 * 0.7), lesson(0, 2, 0.9 * 0.7)];
        let mut dealer = Dealer::new(1, 0);
        let mut fitter = Fitter::new(&random_network(&mut dealer));
        fitter.fit(&lessons, 300_000, 0.01, &mut dealer);
        for (input, chance) in [0.9, 0.5, 0.7].into_iter().enumerate() {
            assert!((fitter.network.chance(&region(input)) - chance).abs() < 0.01, "{input}");
        }
    }
}
