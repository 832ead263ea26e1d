//! A validated decision process.

use std::sync::Arc;

use mimav_core::Scalar;
use mimav_graph::Rows;

use super::moves::Moves;
use crate::chain::{Chain, Node, Nodes, Tolerance};
use crate::error::FuelError;

/// A random process with rewards, a discount and interventions: a Markov decision process in which
/// some choices cost fuel. A [`ProcessBuilder`](crate::ProcessBuilder) makes one.
///
/// `N` is the type of the node ids, and `S` is `f64` or [`Rational`](mimav_core::Rational).
/// Clones share their data.
#[derive(Clone, Debug)]
pub struct Process<N, S = f64> {
    /// A node's rank here is its position in the user's order.
    pub(crate) nodes: Arc<Nodes<N>>,
    pub(crate) model: Arc<Model<S>>,
    pub(crate) tolerance: Tolerance,
}

/// What a policy does at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    /// The node is a sink, or its value is unbounded.
    Nothing,
    /// The move in this row.
    Row(u32),
    /// A unit forces the best arc to this node.
    Force(u32),
}

/// The numbers of a process. If it minimises, rewards and payoffs have their signs changed, so that
/// every solver maximises.
#[derive(Debug)]
pub(crate) struct Model<S> {
    pub(crate) moves: Moves<S>,
    /// The rows of each node's moves, with the drift first. A sink has none.
    pub(crate) rows: Rows<()>,
    pub(crate) payoffs: Vec<Option<S>>,
    pub(crate) discount: S,
    /// The largest payoff or reward in size.
    pub(crate) stakes: f64,
    /// The most arcs that a move has.
    pub(crate) widest: usize,
    /// The distinct prices of all that costs fuel.
    pub(crate) prices: Vec<u32>,
    /// It spares a miss of the cache for each move of a model checker's process.
    pub(crate) all_moves_are_free: bool,
    pub(crate) minimises: bool,
    /// Whether a unit forces any arc.
    pub(crate) forces: bool,
    /// Whether a walk that never ends is worth +∞, before any change of sign.
    pub(crate) endless_is_infinite: bool,
    /// The same process as a chain on the positions, if it is Upton's pure model.
    pub(crate) pure: Option<Chain<u32, S>>,
    /// What a file calls the nodes. It may be empty.
    pub(crate) names: Arc<Vec<String>>,
}

impl<S: Scalar> Model<S> {
    pub(crate) fn len(&self) -> usize {
        self.payoffs.len()
    }

    /// Turns the user's number into the model's, and back.
    pub(crate) fn signed(&self, number: &S) -> S {
        if self.minimises { S::zero().minus(number) } else { number.clone() }
    }

    /// The moves of a node that cost no fuel.
    #[inline]
    pub(crate) fn free_rows(&self, node: usize) -> impl Iterator<Item = usize> {
        self.rows.targets(node).filter(|&row| self.is_free(row))
    }

    /// Whether a move costs no fuel.
    #[inline]
    pub(crate) fn is_free(&self, row: usize) -> bool {
        self.all_moves_are_free || self.moves.price(row) == 0
    }

    /// The targets that a unit can force from a node, with their rewards.
    pub(crate) fn forceable(&self, node: usize) -> impl Iterator<Item = (usize, S)> {
        let rows = self.free_rows(node).filter(|_| self.forces);
        rows.flat_map(|row| self.moves.outcomes(row)).map(|(target, _, reward)| (target, reward))
    }

    /// The fuel that a pick takes.
    #[inline]
    pub(crate) fn price_of(&self, pick: Pick) -> u32 {
        match pick {
            Pick::Nothing => 0,
            Pick::Row(row) => self.moves.price(row as usize),
            Pick::Force(_) => 1,
        }
    }

    /// Shows each target of a pick, with its probability and its reward.
    #[inline]
    pub(crate) fn visit_outcomes(
        &self,
        node: usize,
        pick: Pick,
        mut visit: impl FnMut(usize, &S, S),
    ) {
        match pick {
            Pick::Nothing => {}
            Pick::Row(row) => {
                self.moves.outcomes(row as usize).for_each(|(to, p, r)| visit(to, p, r));
            }
            Pick::Force(target) => {
                let arcs = self.forceable(node).filter(|arc| arc.0 == target as usize);
                let best = arcs.map(|arc| arc.1).max_by(S::compare);
                visit(target as usize, &S::one(), best.unwrap_or_else(S::zero));
            }
        }
    }
}

impl<N: Node, S: Scalar> Process<N, S> {
    /// Sets the error that an `f64` result may have, as a share of the largest payoff, reward or
    /// value. A result that cannot be guaranteed so is refused. The default is 1e-9.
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

    /// What a node pays, if it is a sink.
    pub fn payoff(&self, node: N) -> Option<S> {
        let payoff = self.model.payoffs[self.nodes.rank(node).ok()?].as_ref()?;
        Some(self.model.signed(payoff))
    }

    /// A node as an error message calls it.
    pub(crate) fn describe(&self, node: usize) -> String {
        self.nodes.describe(node, &self.model.names)
    }
}
