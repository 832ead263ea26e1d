//! Games and oracles that the tests of every searcher share.

#![allow(dead_code, unused_imports, reason = "each test program uses its own part")]

mod cyclic;
mod graph;
pub(crate) mod matches;
mod oracle;
mod wide;

pub(crate) use cyclic::{cyclic, long_winded, misleading};
pub(crate) use graph::{Estimates, Graph, Node, Shape, estimate};
use mimav_search::SearchError;
use mimav_tree::GameError;
pub(crate) use oracle::{assert_line, minimax, move_values};
use proptest::test_runner::{Config, RngSeed};
pub(crate) use wide::Wide;

/// Units of payoff in which every answer must be the same.
pub(crate) const UNITS: [f64; 4] = [1e-6, 0.1, 1e6, 1e200 / 3.0];

/// The settings of a property test that runs the same cases every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The line of play, with spaces, and the cause of a fault of the game.
#[track_caller]
pub(crate) fn fault_of(error: SearchError) -> (String, GameError) {
    match error {
        SearchError::Game { line, cause, .. } => (line.join(" "), cause),
        other => panic!("{other:?}"),
    }
}

/// Whether the error refuses a depth of one ply past the limit.
pub(crate) fn is_too_deep(error: &SearchError) -> bool {
    matches!(error, SearchError::TooDeep { depth: 1_001, limit: 1_000, .. })
}
