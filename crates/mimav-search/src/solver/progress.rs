//! Telling the caller that work goes on.

use mimav_core::Score;

use crate::common::ScoreRange;

/// How far a solver or a prover has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The positions that a solver has visited, or that a prover has expanded.
    pub nodes: u64,
    /// The least that the value can be, as far as is known.
    pub low: Score,
    /// The most that it can be.
    pub high: Score,
}

impl Progress {
    pub(super) fn new(nodes: u64, ScoreRange { low, high }: ScoreRange) -> Self {
        Self { nodes, low, high }
    }
}
