//! Wins, efficiency, and their intervals.

use std::ops::Add;

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    pub games: u64,
    pub wins: u64,
}

impl Score {
    pub(crate) fn rate(self) -> f64 {
        self.wins as f64 / self.games as f64
    }

    /// Wilson's 95% interval, which stays sound for few games and for rates near 0 and 1.
    pub(crate) fn interval(self) -> [f64; 2] {
        let (games, rate) = (self.games as f64, self.rate());
        let centre = rate + Z * Z / (2.0 * games);
        let spread = Z * (rate * (1.0 - rate) / games + Z * Z / (4.0 * games * games)).sqrt();
        [centre - spread, centre + spread]
            .map(|bound| (bound / (1.0 + Z * Z / games)).clamp(0.0, 1.0))
    }
}

/// The mean of a sample of small positive numbers. The sums are kept in fixed point, so that the
/// result does not depend on the order in which threads finish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mean {
    pub count: u64,
    sum: u128,
    sum_of_squares: u128,
}

impl Mean {
    const ONE: f64 = (1u64 << 52) as f64;

    /// The sample of `count` numbers that has this mean and this standard deviation.
    pub(crate) fn of(count: u64, mean: f64, deviation: f64) -> Self {
        let size = count as f64;
        let squares = size * mean * mean + (size - 1.0) * deviation * deviation;
        let [sum, sum_of_squares] = [size * mean, squares].map(|sum| (sum * Self::ONE) as u128);
        Self { count, sum, sum_of_squares }
    }

    pub(crate) fn record(&mut self, value: f64) {
        *self = *self + Self::of(1, value, 0.0);
    }

    pub(crate) fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / Self::ONE / self.count as f64)
    }

    /// The sample's standard deviation, which takes two numbers.
    pub(crate) fn deviation(self) -> Option<f64> {
        let (mean, size) = (self.value().filter(|_| self.count > 1)?, self.count as f64);
        let spread = self.sum_of_squares as f64 / Self::ONE - size * mean * mean;
        Some((spread.max(0.0) / (size - 1.0)).sqrt())
    }

    /// The normal 95% interval of the mean.
    pub(crate) fn interval(self) -> Option<[f64; 2]> {
        let (mean, spread) = (self.value()?, Z * self.deviation()? / (self.count as f64).sqrt());
        Some([mean - spread, mean + spread])
    }
}

impl Add for Mean {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum.saturating_add(other.sum),
            sum_of_squares: self.sum_of_squares.saturating_add(other.sum_of_squares),
        }
    }
}

/// The same games as played by a contestant and, where there is one, by a rival.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Results {
    pub games: u64,
    /// These three hold the contestant's figure and then the rival's.
    pub wins: [u64; 2],
    pub cpu_seconds: [f64; 2],
    pub efficiency: [Mean; 2],
    pub won_by_both: u64,
}

impl Results {
    pub(crate) fn scores(self) -> [Score; 2] {
        self.wins.map(|wins| Score { games: self.games, wins })
    }

    /// The games that only the contestant won, and those that only the rival won.
    pub(crate) fn won_alone(self) -> [u64; 2] {
        self.wins.map(|wins| wins - self.won_by_both)
    }

    /// The contestant's win rate less the rival's.
    pub(crate) fn lead(self) -> f64 {
        (self.wins[0] as f64 - self.wins[1] as f64) / self.games as f64
    }

    /// Agresti and Min's 95% interval for paired games: half a game is added to each outcome, so
    /// that it is not empty where the two never differed.
    pub(crate) fn lead_interval(self) -> [f64; 2] {
        let games = self.games as f64 + 2.0;
        let [ours, theirs] = self.won_alone().map(|wins| wins as f64 + 0.5);
        let lead = (ours - theirs) / games;
        let spread = Z * (((ours + theirs) / games - lead * lead) / games).sqrt();
        [lead - spread, lead + spread].map(|bound| bound.clamp(-1.0, 1.0))
    }
}

impl Add for Results {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            wins: [0, 1].map(|side| self.wins[side] + other.wins[side]),
            cpu_seconds: [0, 1].map(|side| self.cpu_seconds[side] + other.cpu_seconds[side]),
            efficiency: [0, 1].map(|side| self.efficiency[side] + other.efficiency[side]),
            won_by_both: self.won_by_both + other.won_by_both,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: [f64; 2], expected: [f64; 2]) {
        assert!((0..2).all(|end| (found[end] - expected[end]).abs() < 5e-5), "{found:?}");
    }

    #[test]
    fn wilsons_interval_has_its_textbook_values() {
        assert_near(Score { games: 100, wins: 50 }.interval(), [0.4038, 0.5962]);
        assert_near(Score { games: 10, wins: 0 }.interval(), [0.0, 0.2775]);
    }

    #[test]
    fn a_mean_has_its_textbook_interval_however_it_is_added_up() {
        let mut mean = Mean::default();
        mean.record(1.0);
        assert_eq!((mean.value(), mean.interval()), (Some(1.0), None));
        // With 2 and 3, the mean is 2 and the standard deviation is 1.
        assert_near((mean + Mean::of(2, 2.5, 0.5f64.sqrt())).interval().unwrap(), [0.8684, 3.1316]);
    }

    #[test]
    fn only_the_games_that_differ_widen_the_paired_interval() {
        let results = |won_by_both| Results {
            games: 998,
            wins: [won_by_both + 30, won_by_both + 10],
            won_by_both,
            ..Results::default()
        };
        // 0.02 +- 1.96 * sqrt((0.041 - 0.0004) / 1000)
        assert_near(results(0).lead_interval(), [0.00751, 0.03249]);
        assert_near(results(900).lead_interval(), [0.00751, 0.03249]);
    }
}
