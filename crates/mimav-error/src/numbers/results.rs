//! Probabilities, distributions and rankings of leaves.

use mimav_core::{Fractions, Rational, Scalar};
use mimav_tree::NodeId;

use super::Number;
use crate::sample::WideEstimate;

/// How likely an event is. Both sides are computed directly, so the small one keeps its digits.
#[derive(Clone, Debug, PartialEq)]
pub struct Probability {
    pub(crate) success: Number,
    pub(crate) error: Number,
}

impl Probability {
    /// The probability that the event holds: the paper's q.
    pub fn success(&self) -> &Number {
        &self.success
    }

    /// The probability that it fails.
    pub fn error(&self) -> &Number {
        &self.error
    }

    /// From the sampled chances that the goal of an attack is reached, and that it is missed.
    pub(crate) fn sampled(chances: [WideEstimate; 2]) -> Self {
        let [error, success] = chances.map(Number::sampled);
        Self { success, error }
    }
}

/// The values that a node can be evaluated as, with their probabilities.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution<S = f64> {
    pub(crate) outcomes: Vec<(S, Number)>,
}

impl<S: Scalar> Distribution<S> {
    /// The values of positive probability, in rising order.
    pub fn outcomes(&self) -> &[(S, Number)] {
        &self.outcomes
    }

    /// The probability of a value, unless it is 0. A float also finds an outcome from which it
    /// differs only by rounding, as a mean does that was computed in floats.
    pub fn probability_of(&self, value: &S) -> Option<&Number> {
        let found = self.outcomes.binary_search_by(|outcome| outcome.0.compare(value));
        let gap = |at: &usize| (self.outcomes[*at].0.as_f64() - value.as_f64()).abs();
        let nearest = |next: usize| {
            let around = next.saturating_sub(1)..self.outcomes.len().min(next + 1);
            let nearest = around.min_by(|a, b| gap(a).total_cmp(&gap(b)));
            nearest.filter(|at| !S::EXACT && gap(at) <= 1e-14 * value.as_f64().abs())
        };
        found.map_or_else(nearest, Some).map(|at| &self.outcomes[at].1)
    }

    /// Merges the exact values, given in rising order, that round to the same `S`.
    pub(super) fn new(
        outcomes: impl IntoIterator<Item = (Rational, Number)>,
        fractions: &Fractions,
    ) -> Self {
        let possible = outcomes.into_iter().filter(|(_, chance)| !chance.is_zero());
        let mut outcomes: Vec<_> =
            possible.map(|(value, p)| (fractions.rounded::<S>(&value), p)).collect();
        outcomes.dedup_by(|next, kept| {
            let repeats = next.0 == kept.0;
            if repeats {
                kept.1 = match kept.1.exact().zip(next.1.exact()) {
                    Some((a, b)) => Number::from_exact(a.plus(b)),
                    None => Number::from_wide(kept.1.wide() + next.1.wide()),
                };
            }
            repeats
        });
        Self { outcomes }
    }
}

/// How much each leaf matters to an event.
///
/// A leaf's influence is the probability of failure if it is wrong, less that if it is right: the
/// derivative in its error rate. Making the leaf certain takes its influence times its error rate
/// off the probability of failure. It is negative where an error tends to undo others.
#[derive(Clone, Debug, PartialEq)]
pub struct Influences {
    pub(crate) ranked: Vec<(NodeId, Number)>,
}

impl Influences {
    /// The leaves whose influence is not 0, from the greatest down; equals from left to right.
    pub fn ranked(&self) -> &[(NodeId, Number)] {
        &self.ranked
    }

    /// The influence of one leaf, unless it is 0. This searches the whole ranking.
    pub fn of(&self, leaf: NodeId) -> Option<&Number> {
        self.ranked.iter().find(|entry| entry.0 == leaf).map(|entry| &entry.1)
    }
}
