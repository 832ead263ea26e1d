//! A validated Markov chain, addressed by the user's own node ids.

use std::sync::Arc;

use mimav_core::Scalar;

use super::matrix::Matrix;
use super::nodes::{Node, Nodes};
use super::tolerance::Tolerance;
use crate::error::FuelError;

/// A Markov chain in which every node can reach a sink, and every sink has a payoff.
///
/// `N` is the type of the node ids, and `S` is `f64` or [`Rational`](mimav_core::Rational).
/// Clones share their data.
#[derive(Clone, Debug)]
pub struct Chain<N, S = f64> {
    pub(crate) nodes: Arc<Nodes<N>>,
    pub(crate) matrix: Arc<Matrix<S>>,
    pub(crate) tolerance: Tolerance,
}

impl<N: Node, S: Scalar> Chain<N, S> {
    /// Sets the error that an `f64` result may have, as a share of its largest value: for payoffs,
    /// that is the largest payoff in size. A result that cannot be guaranteed so is refused with
    /// [`FuelError::Inaccurate`]. The default is 1e-9.
    ///
    /// # Errors
    /// If the tolerance is negative or NaN.
    pub fn tolerance(self, tolerance: f64) -> Result<Self, FuelError> {
        Ok(Self { tolerance: Tolerance::new(tolerance)?, ..self })
    }

    /// The nodes, in the graph's order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = N> {
        self.nodes.listed().map(|(node, _)| node)
    }

    /// The arcs that leave a node, with their probabilities. Parallel arcs have been added up, and
    /// those of weight 0 dropped. A sink has none, and nor has a node that is not in the chain.
    pub fn arcs(&self, node: N) -> impl Iterator<Item = (N, &S)> {
        let arcs = self.nodes.rank(node).into_iter().flat_map(|rank| self.matrix.given().row(rank));
        arcs.map(|(target, probability)| (self.nodes.id(target), probability))
    }

    /// What a node pays, if it is a sink.
    pub fn payoff(&self, node: N) -> Option<&S> {
        self.matrix.payoffs.get(self.nodes.rank(node).ok()?)
    }

    /// The payoff of each node that has one, in the graph's order.
    pub(crate) fn payoffs(&self) -> Vec<Option<S>> {
        self.nodes.listed().map(|(_, rank)| self.matrix.payoffs.get(rank).cloned()).collect()
    }
}
