//! What the search believes of a value in a game with chance: its mean and its deviation.
//!
//! Averaging narrows a distribution far below the gap between two thresholds, and the dice scatter
//! the outcomes far beyond the last. A mean has neither trouble. Values here are scaled too.

/// The errors of a chance node's outcomes partly cancel, to this share of their mean size.
pub(super) const NARROWING: f32 = 0.8;
/// An evaluator can err alike over a whole run of throws, which no single move shows. So in
/// comparing two moves the deviations count this many times over.
const CAUTION: f32 = 2.0;

/// An evaluator's bias swings from turn to turn, and two moves are seldom searched to the same turn.
/// So a chance node keeps this share of its own estimate, which averages over the depths.
const DAMPING: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub(super) mean: f32,
    pub(super) deviation: f32,
    /// How far the most telling evaluation below this position can be expected to move the mean.
    pub(super) relevance: f32,
}

impl Moments {
    pub(super) fn estimate(mean: f32, deviation: f32) -> Self {
        Self { mean, deviation, relevance: deviation }
    }

    /// The chance that this value is in truth above the other, with errors as in
    /// [`Belief::of`](super::belief::Belief::of).
    pub(super) fn chance_above(&self, other: &Self) -> f32 {
        let gap = self.mean - other.mean;
        let doubt = self.deviation * self.deviation + other.deviation * other.deviation;
        let length = (gap * gap + doubt * (CAUTION * CAUTION)).sqrt();
        if length > 0.0 { 0.5 + 0.5 * gap / length } else { 0.5 }
    }

    /// Pulls a sum of outcomes toward the node's `own` estimate. The pull fades with the doubt that
    /// is left, so that values still converge.
    pub(super) fn damp(&mut self, own: &Self) {
        let doubt = (self.deviation / (NARROWING * own.deviation)).min(1.0);
        self.mean += DAMPING * doubt * (own.mean - self.mean);
    }

    /// Adds an outcome of this probability to a sum.
    pub(super) fn add(&mut self, outcome: &Self, probability: f32) {
        self.mean += probability * outcome.mean;
        self.deviation += probability * outcome.deviation * NARROWING;
        self.relevance = self.relevance.max(probability * outcome.relevance);
    }
}
