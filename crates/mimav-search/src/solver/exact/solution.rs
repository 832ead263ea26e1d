//! What the solver found.

use std::ops::RangeInclusive;

use mimav_core::Score;

use crate::common::ScoreRange;

/// The value of a position with the line that leads to it, or as much as the limits allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution<M> {
    pub(crate) range: ScoreRange,
    pub(crate) solved: bool,
    pub(crate) line: Vec<M>,
    pub(crate) nodes: u64,
}

impl<M> Solution<M> {
    /// The exact value from Max's view; `None` if the limits ran out first.
    pub fn value(&self) -> Option<Score> {
        self.solved.then_some(self.range.low)
    }

    /// What is certain of the value, even if the limits ran out.
    pub fn range(&self) -> RangeInclusive<Score> {
        self.range.low..=self.range.high
    }

    /// The move to play; `None` only if the game is over. If the limits ran out, it is the move
    /// with the best guarantee so far.
    pub fn best_move(&self) -> Option<&M> {
        self.line.first()
    }

    /// Best play to the end of the game, or to the repetition that draws it: the winner hurries
    /// and the loser delays. If the limits ran out, it holds the best move alone.
    pub fn line(&self) -> &[M] {
        &self.line
    }

    /// The positions visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
