//! One cyclic component, as the algorithms on it see it.

use mimav_core::work::TooLarge;
use mimav_core::{Side, Stop};
use prefetch_index::prefetch_index;

use super::backup::size;
use crate::error::GraphError;
use crate::graph::Graph;
use crate::linear::Real;
use crate::rows::Rows;

/// The position of a node that is not in a component under way.
pub(super) const SOLVED: u32 = u32::MAX;

/// A component this large is first iterated where it lies, since a copy would double the memory.
const HUGE: usize = 1 << 19;

pub(super) fn is_huge(members: &[u32]) -> bool {
    members.len() >= HUGE
}

/// Why an attempt on a component has no result.
#[derive(Debug)]
pub(super) enum Failure {
    /// The values could not be proved. Another method, or more digits, may do.
    Unproved,
    /// The player has a cycle whose rewards grow without bound.
    Unbounded,
    TooLarge(TooLarge),
    Stopped,
}

impl From<TooLarge> for Failure {
    fn from(cause: TooLarge) -> Self {
        Self::TooLarge(cause)
    }
}

impl From<Failure> for GraphError {
    fn from(failure: Failure) -> Self {
        match failure {
            // Clear gains are found beforehand, so what is left of them is a matter of rounding.
            Failure::Unproved | Failure::Unbounded => Self::Inaccurate,
            Failure::TooLarge(cause) => cause.into(),
            Failure::Stopped => Self::Stopped,
        }
    }
}

/// What a component is solved under.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    /// The side that may not play for ever. With none, endless play is worth 0.
    pub(super) must_end: Option<Side>,
    /// The error that the component may add, as a share of its scale.
    pub(super) tolerance: f64,
    /// The largest payoff, reward or value that is known so far.
    pub(super) scale: f64,
    /// The threads that a huge component may use.
    pub(super) threads: usize,
    pub(super) stop: &'a Stop,
}

impl Terms<'_> {
    /// The error that is allowed in values of this size.
    pub(super) fn allowance(&self, size: f64) -> f64 {
        self.tolerance * size.max(self.scale)
    }
}

/// Some nodes of a graph. The values that go with it also cover the nodes that its exits lead to.
pub(super) struct Component<'a, T> {
    pub(super) graph: &'a Graph<T>,
    /// The nodes, with successors first as far as the cycles allow.
    pub(super) members: &'a [u32],
    pub(super) terms: Terms<'a>,
}

impl<T: Real> Component<'_, T> {
    pub(super) fn nodes(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.members.iter().map(|&node| node as usize)
    }

    /// In a component too large for the cache, asks for what a sweep will read after this `index`
    /// among the members. The members may descend, which the processor does not foresee.
    #[inline(always)]
    pub(super) fn prefetch_after(&self, index: usize, values: &[T]) {
        let ahead = self.members.get(index..=index + 96).filter(|_| is_huge(self.members));
        let Some(ahead) = ahead else { return };
        let ([next, soon, later], graph) = ([24, 48, 96].map(|by| ahead[by] as usize), self.graph);
        graph.arcs.prefetch_span(later);
        prefetch_index(&graph.kinds, later);
        prefetch_index(&graph.offsets, later);
        graph.arcs.prefetch(soon);
        prefetch_index(&graph.small_weights, graph.offsets[soon] as usize);
        graph.arcs.targets(next).for_each(|target| prefetch_index(values, target));
    }

    /// The error that is allowed, now that the values are roughly known.
    pub(super) fn allowance(&self, values: &[T]) -> f64 {
        self.terms.allowance(size(self.nodes().map(|node| &values[node])))
    }

    pub(super) fn check_stop(&self) -> Result<(), Failure> {
        if self.terms.stop.is_raised() { Err(Failure::Stopped) } else { Ok(()) }
    }

    /// For each node of the graph, whether a sweep in the members' order reads it before it writes
    /// it.
    pub(super) fn feedback(&self) -> Vec<bool> {
        let nodes = self.graph.node_count();
        let (mut pending, mut feedback) = (vec![false; nodes], vec![false; nodes]);
        self.nodes().for_each(|node| pending[node] = true);
        for node in self.nodes() {
            let early = self.graph.arcs.targets(node).filter(|&to| pending.get(to) == Some(&true));
            early.for_each(|target| feedback[target] = true);
            pending[node] = false;
        }
        feedback
    }
}

/// Copies a component, so that its nodes lie together in memory and count from 0 in the members'
/// order. Each exit leads to a number past the last node. Returns the copy, with all its values.
pub(super) fn extract<T: Real>(
    graph: &Graph<T>,
    members: &[u32],
    positions: &[u32],
    values: &[T],
) -> (Graph<T>, Vec<T>) {
    // Short loops let the processor wait for many cache misses at once.
    let nodes = members.iter().map(|&node| node as usize);
    let mut copy = Graph::new();
    copy.kinds = nodes.clone().map(|node| graph.kinds[node]).collect();
    let rows: Vec<_> = nodes.clone().map(|node| graph.arcs.target_ids(node)).collect();
    let ends = rows.iter().scan(0, |end, row| {
        *end += row.len() as u32;
        Some(*end)
    });
    let starts: Vec<_> = [0].into_iter().chain(ends).collect();
    let mut originals = Vec::with_capacity(starts[members.len()] as usize);
    rows.iter().for_each(|row| row.iter().for_each(|&target| originals.push(target)));
    let mut targets: Vec<_> = originals.iter().map(|&target| positions[target as usize]).collect();
    let mut sources = members.to_vec();
    for (target, &original) in
        targets.iter_mut().zip(&originals).filter(|(target, _)| **target == SOLVED)
    {
        *target = sources.len() as u32;
        sources.push(original);
    }
    copy.arcs = Rows::from_parts(starts, targets);
    copy.offsets = nodes.map(|node| copy.append_numbers(graph, node) as u32).collect();
    (copy, sources.iter().map(|&node| values[node as usize].clone()).collect())
}
