//! The moves of a process. A move is one row of probabilities: a node's drift, or an intervention.

use std::sync::Arc;

use mimav_core::Scalar;
use mimav_graph::Rows;

use crate::chain::{Chain, Node, Unchecked};
use crate::error::ChainError;

#[derive(Clone, Debug)]
pub(crate) struct Intervention {
    pub(crate) node: u32,
    pub(crate) price: u32,
    pub(crate) name: Arc<str>,
}

/// Nodes are positions in the user's order.
#[derive(Clone, Debug)]
pub(crate) struct Moves<S> {
    /// The drift of each node, which may be empty, and then a row for each intervention.
    pub(crate) arcs: Rows<S>,
    /// The reward of each arc. Arcs past its end have none.
    pub(crate) rewards: Vec<S>,
    pub(crate) interventions: Vec<Intervention>,
}

impl<S: Scalar> Moves<S> {
    /// A chain's arcs as the drift.
    pub(crate) fn of_chain<N: Node>(chain: &Chain<N, S>) -> Self {
        let (given, positions) = (chain.matrix.given(), chain.nodes.positions());
        let mut arcs = Rows::with_capacity(given.len(), given.arc_count());
        for (_, rank) in chain.nodes.listed() {
            given.row(rank).for_each(|(to, p)| arcs.push(to, p.clone()));
            arcs.end_row();
        }
        arcs.renumber_targets(&positions);
        Self::of_drift(arcs)
    }

    pub(crate) fn of_drift(arcs: Rows<S>) -> Self {
        Self { arcs, rewards: Vec::new(), interventions: Vec::new() }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.arcs.len() - self.interventions.len()
    }

    #[inline]
    pub(crate) fn intervention(&self, row: usize) -> Option<&Intervention> {
        self.interventions.get(row.checked_sub(self.node_count())?)
    }

    /// The node that a row leaves.
    pub(crate) fn node(&self, row: usize) -> usize {
        self.intervention(row).map_or(row, |intervention| intervention.node as usize)
    }

    #[inline]
    pub(crate) fn price(&self, row: usize) -> u32 {
        self.intervention(row).map_or(0, |intervention| intervention.price)
    }

    /// A row's targets, each with its weight and its reward.
    #[inline]
    pub(crate) fn outcomes(&self, row: usize) -> impl Iterator<Item = (usize, &S, S)> + Clone {
        self.arcs.row(row).zip(self.arcs.span(row)).map(|((target, weight), arc)| {
            (target, weight, self.rewards.get(arc).cloned().unwrap_or_else(S::zero))
        })
    }

    /// Whether a row can lead to another node than its own.
    pub(crate) fn leaves(&self, row: usize) -> bool {
        let node = self.node(row);
        self.arcs.row(row).any(|(target, weight)| target != node && !weight.is_zero())
    }

    /// Adds an arc to the row that is being written.
    #[inline]
    pub(crate) fn push(&mut self, target: usize, weight: S, reward: S) {
        if !reward.is_zero() {
            self.rewards.resize(self.arcs.arc_count(), S::zero());
            self.rewards.push(reward);
        }
        self.arcs.push(target, weight);
    }

    /// Gives a node a free move that leads back to it.
    pub(crate) fn add_wait(&mut self, node: usize) {
        self.push(node, S::one(), S::zero());
        self.arcs.end_row();
        self.interventions.push(Intervention { node: node as u32, price: 0, name: "wait".into() });
    }

    /// The same without the moves of the nodes at which the walk `ends`, and without arcs of
    /// weight 0.
    pub(crate) fn without(&self, ends: impl Fn(usize) -> bool) -> Self {
        let arcs = Rows::with_capacity(self.arcs.len(), self.arcs.arc_count());
        let mut kept = Self::of_drift(arcs);
        for row in 0..self.arcs.len() {
            let (ends, intervention) = (ends(self.node(row)), self.intervention(row));
            if ends && intervention.is_some() {
                continue;
            }
            for (target, weight, reward) in self.outcomes(row).filter(|_| !ends) {
                if !weight.is_zero() {
                    kept.push(target, weight.clone(), reward);
                }
            }
            kept.arcs.end_row();
            kept.interventions.extend(intervention.cloned());
        }
        kept
    }
}

/// A move whose row is not known yet, because the nodes are still being counted.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Row {
    Drift(u32),
    Intervention(u32),
}

/// Arcs in any order, from which [`Moves`] are made.
#[derive(Debug)]
pub(crate) struct MoveList<S> {
    /// An intervention's row is the complement of its index.
    triples: Vec<(u32, u32, S)>,
    rewards: Vec<S>,
    pub(crate) interventions: Vec<Intervention>,
}

impl<S: Scalar> MoveList<S> {
    pub(crate) fn new() -> Self {
        Self { triples: Vec::new(), rewards: Vec::new(), interventions: Vec::new() }
    }

    pub(crate) fn arc_count(&self) -> usize {
        self.triples.len()
    }

    /// Adds an intervention, and returns its index.
    pub(crate) fn list(&mut self, node: u32, name: Arc<str>, price: u32) -> u32 {
        self.interventions.push(Intervention { node, price, name });
        self.interventions.len() as u32 - 1
    }

    #[inline]
    pub(crate) fn push(&mut self, row: Row, target: u32, weight: S) {
        let row = match row {
            Row::Drift(node) => node,
            Row::Intervention(index) => !index,
        };
        self.triples.push((row, target, weight));
    }

    /// Sets the reward of the arc that was pushed last.
    #[inline]
    pub(crate) fn reward(&mut self, reward: S) {
        if !reward.is_zero() {
            self.rewards.resize(self.triples.len() - 1, S::zero());
            self.rewards.push(reward);
        }
    }

    /// Replaces each node by its entry in `numbers`.
    pub(crate) fn renumber(&mut self, numbers: &[u32]) {
        let ends = self.triples.iter_mut().flat_map(|(row, target, _)| [row, target]);
        for node in ends.chain(self.interventions.iter_mut().map(|listed| &mut listed.node)) {
            // The row of an intervention lies past all nodes.
            *node = numbers.get(*node as usize).copied().unwrap_or(*node);
        }
    }

    pub(crate) fn finish(self, nodes: usize) -> Result<Moves<S>, ChainError> {
        let Self { mut triples, mut rewards, interventions } = self;
        let rows = nodes + interventions.len();
        for (row, ..) in triples.iter_mut().filter(|(row, ..)| *row as usize >= nodes) {
            *row = (nodes as u32).wrapping_add(!*row);
        }
        let arcs = Unchecked::arcs(rows, &triples)?;
        if !rewards.is_empty() {
            rewards.resize(triples.len(), S::zero());
            let paid = triples.iter().zip(&rewards).map(|(arc, r)| (arc.0, arc.1, r.clone()));
            rewards = Rows::group(rows, paid).weights;
        }
        Ok(Moves { arcs, rewards, interventions })
    }
}
