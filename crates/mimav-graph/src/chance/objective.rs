//! What a play is worth, and how closely that is wanted.

use mimav_core::{Scalar, Side};

use super::solution::Solution;

/// What play is worth that never reaches a terminal node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Endless {
    /// Nothing beyond the rewards on the way. In a game that is a draw.
    #[default]
    Zero,
    /// More to this side than any number. Model checkers count the reward until a target as +∞ if
    /// the target may be missed, which is `Favours(Side::Max)` for maximising and minimising alike.
    Favours(Side),
}

/// The question to ask of a graph. By default a play is worth its rewards plus its final payoff.
#[derive(Clone, Debug)]
#[must_use]
pub struct Objective<'a, S = f64> {
    pub(super) discount: S,
    pub(super) endless: Endless,
    pub(super) tolerance: f64,
    pub(super) start: Option<&'a [S]>,
}

impl<S: Scalar> Default for Objective<'_, S> {
    fn default() -> Self {
        Self { discount: S::one(), endless: Endless::Zero, tolerance: 1e-9, start: None }
    }
}

impl<'a, S: Scalar> Objective<'a, S> {
    /// No discount, endless play worth 0, and a tolerance of 1e-9.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a chance node worth Σ p (reward + `discount` · value), for a discount from 0 to 1.
    /// A player's move takes no time. With a discount below 1, only play that avoids chance for
    /// ever counts as endless.
    pub fn discount(self, discount: S) -> Self {
        Self { discount, ..self }
    }

    /// Sets what endless play is worth. Anything but [`Endless::Zero`] needs a graph in which only
    /// one side moves.
    pub fn endless(self, endless: Endless) -> Self {
        Self { endless, ..self }
    }

    /// Sets the error that `f64` values may have, as a share of the largest payoff, reward or
    /// value.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Starts from the solution of a similar graph with as many nodes. That saves time, and changes
    /// no value by more than the error bound.
    pub fn start_from(self, solution: &'a Solution<S>) -> Self {
        self.start_from_values(&solution.values)
    }

    /// The same with a guess at the value of each node.
    pub fn start_from_values(self, values: &'a [S]) -> Self {
        Self { start: Some(values), ..self }
    }
}
