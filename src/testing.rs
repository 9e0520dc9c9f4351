//! Helpers that unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests see the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
