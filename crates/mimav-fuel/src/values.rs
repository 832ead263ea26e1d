//! A number for each node.

use std::ops::Index;
use std::sync::Arc;

use mimav_core::Scalar;
use mimav_graph::linear::magnitude;

use crate::chain::Nodes;
use crate::{Chain, FuelError, Node};

/// A number for each node of a chain, indexed by the user's node ids.
#[derive(Clone, Debug)]
pub struct Values<N, S = f64> {
    pub(crate) nodes: Arc<Nodes<N>>,
    pub(crate) by_rank: Vec<S>,
    pub(crate) error_bound: f64,
}

impl<N: Node, S: Scalar> Values<N, S> {
    /// Wraps the result of passes up to level `fuel`, if its accuracy is good enough.
    pub(crate) fn checked(
        chain: &Chain<N, S>,
        by_rank: Vec<S>,
        fuel: u32,
        solve_error: f64,
    ) -> Result<Self, FuelError> {
        let scale = if S::EXACT { 0.0 } else { magnitude(&by_rank) };
        let error_bound = chain
            .tolerance
            .guarantee::<S>(solve_error + chain.matrix.rounding(fuel) * scale, scale)?;
        Ok(Self { nodes: chain.nodes.clone(), by_rank, error_bound })
    }

    /// The number of a node, if that is in the chain.
    pub fn get(&self, node: N) -> Option<&S> {
        Some(&self.by_rank[self.nodes.rank(node).ok()?])
    }

    /// Each node with its number, in the graph's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (N, &S)> {
        self.nodes.listed().map(|(node, rank)| (node, &self.by_rank[rank]))
    }

    /// How far any of the numbers can be from the truth. It is 0 for exact ones.
    pub fn error_bound(&self) -> f64 {
        self.error_bound
    }
}

impl<N: Node, S: Scalar> Index<N> for Values<N, S> {
    type Output = S;

    /// # Panics
    /// If the node is not in the chain; [`get`](Values::get) does not.
    #[track_caller]
    fn index(&self, node: N) -> &S {
        self.get(node).unwrap_or_else(|| panic!("node {node:?} is not in the chain"))
    }
}
