//! The values and the policy of a process for one amount of fuel.

use mimav_core::{Scalar, Side};
use mimav_graph::linear::magnitude;

use super::worth::Worth;
use crate::process::{Model, Pick};

#[derive(Clone, Debug)]
pub(super) struct Stage<S> {
    /// It holds 0 where the value is unbounded.
    pub(super) values: Vec<S>,
    /// The side that each node favours without bound. It is empty if none does.
    pub(super) unbounded: Vec<Option<Side>>,
    pub(super) picks: Vec<Pick>,
}

impl<S: Scalar> Stage<S> {
    #[inline]
    pub(super) fn side(&self, node: usize) -> Option<Side> {
        self.unbounded.get(node).copied().flatten()
    }

    #[inline]
    pub(super) fn worth(&self, node: usize) -> Worth<S> {
        match self.side(node) {
            None => Worth::Finite(self.values[node].clone()),
            Some(Side::Max) => Worth::Infinity,
            Some(Side::Min) => Worth::MinusInfinity,
        }
    }

    /// Keeps rounding from taking a value beyond all payoffs, such as a probability above 1.
    pub(super) fn clamped(mut self, model: &Model<S>) -> Self {
        if !S::EXACT && model.moves.rewards.is_empty() {
            let payoffs = model.payoffs.iter().flatten().map(S::as_f64);
            let (least, most) =
                payoffs.fold((0.0, 0.0), |(least, most), x| (x.min(least), x.max(most)));
            self.values.iter_mut().for_each(|x| *x = S::from_value(&x.as_f64().clamp(least, most)));
        }
        self
    }

    /// The largest bounded value in size.
    pub(super) fn magnitude(&self) -> f64 {
        magnitude(&self.values)
    }

    /// The largest difference between the values of two stages. Exact values differ by 0 or ∞.
    pub(super) fn distance(&self, other: &Self) -> f64 {
        let gap = |node: usize| match (&self.values[node], &other.values[node]) {
            _ if self.side(node) != other.side(node) => f64::INFINITY,
            (a, b) if S::EXACT && a.equals(b) => 0.0,
            _ if S::EXACT => f64::INFINITY,
            (a, b) => (a.as_f64() - b.as_f64()).abs(),
        };
        (0..self.values.len()).map(gap).fold(0.0, f64::max)
    }

    /// The memory that a stage of so many nodes takes, without the digits of fractions.
    pub(super) fn bytes(nodes: usize) -> u64 {
        (nodes * (size_of::<S>() + size_of::<Pick>())) as u64
    }
}
