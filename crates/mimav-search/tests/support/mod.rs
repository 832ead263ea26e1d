//! Games and oracles that the tests of every searcher share.

#![allow(dead_code, unused_imports, reason = "each test program uses its own part")]

mod graph;
pub(crate) mod matches;
mod oracle;

pub(crate) use graph::{Graph, Node, Shape, estimate};
pub(crate) use oracle::{assert_line, minimax, move_values};
use proptest::test_runner::{Config, RngSeed};

/// The settings of a property test that runs the same cases every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
