//! The user's node ids, and their ranks in the order of solving.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::OnceLock;

use mimav_core::text::excerpt;
use rustc_hash::FxHashMap;

use crate::FuelError;

/// A node id. Those of petgraph's `Graph`, `StableGraph` and `GraphMap` all qualify.
pub trait Node: Copy + Eq + Hash + Debug {}

impl<N: Copy + Eq + Hash + Debug> Node for N {}

#[derive(Debug)]
pub(crate) struct Nodes<N> {
    by_rank: Vec<N>,
    /// The rank of each node, in the user's order.
    listed: Vec<u32>,
    index: OnceLock<FxHashMap<N, u32>>,
}

impl<N: Node> Nodes<N> {
    /// The ids in the user's order, with a permutation that gives each its rank.
    pub(crate) fn new(ids: &[N], ranks: Vec<u32>) -> Self {
        let mut by_rank = ids.to_vec();
        ids.iter().zip(&ranks).for_each(|(&id, &rank)| by_rank[rank as usize] = id);
        Self { by_rank, listed: ranks, index: OnceLock::new() }
    }

    pub(crate) fn id(&self, rank: usize) -> N {
        self.by_rank[rank]
    }

    pub(crate) fn rank(&self, node: N) -> Result<usize, FuelError> {
        let index = self.index.get_or_init(|| self.by_rank.iter().copied().zip(0..).collect());
        let rank = index.get(&node).map(|&rank| rank as usize);
        rank.ok_or_else(|| FuelError::UnknownNode { node: format!("{node:?}") })
    }

    /// The rank of the node at a position in the user's order.
    pub(crate) fn rank_at(&self, position: usize) -> usize {
        self.listed[position] as usize
    }

    /// For each rank, its position in the user's order.
    pub(crate) fn positions(&self) -> Vec<u32> {
        let mut positions = vec![0; self.listed.len()];
        self.listed.iter().zip(0..).for_each(|(&rank, at)| positions[rank as usize] = at);
        positions
    }

    /// A node in an error message: by its name if there is one for its rank, or else by its id.
    pub(crate) fn describe(&self, rank: usize, names: &[String]) -> String {
        names.get(rank).map_or_else(|| format!("{:?}", self.id(rank)), |name| excerpt(name))
    }

    /// Each node with its rank, in the user's order.
    pub(crate) fn listed(&self) -> impl ExactSizeIterator<Item = (N, usize)> + Clone {
        self.listed.iter().map(|&rank| (self.id(rank as usize), rank as usize))
    }

    /// The nodes whose ranks pass a test, in the user's order.
    pub(crate) fn select(&self, test: impl Fn(usize) -> bool) -> Vec<N> {
        self.listed().filter(|&(_, rank)| test(rank)).map(|(node, _)| node).collect()
    }
}
