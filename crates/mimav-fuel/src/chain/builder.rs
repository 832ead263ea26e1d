//! From an unchecked graph to a valid chain.

use std::sync::Arc;

use mimav_core::Scalar;
use mimav_core::work::{Meter, SizeLimit};
use mimav_graph::Rows;
use petgraph::Directed;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use super::matrix::Matrix;
use super::model::Chain;
use super::nodes::{Node, Nodes};
use super::order::Order;
use super::tolerance::Tolerance;
use super::weights;
use crate::error::ChainError;

/// Nodes and arcs are numbered in 32 bits, and some passes count each arc from both ends.
pub(crate) const ITEMS: SizeLimit = SizeLimit::new((1 << 31) - 1, "nodes or arcs");
/// Differences of payoffs must not overflow.
const LARGEST_PAYOFF: f64 = 1e300;

/// How to read a graph as a [`Chain`].
///
/// ```
/// use mimav_fuel::ChainBuilder;
/// use mimav_fuel::petgraph::graphmap::DiGraphMap;
///
/// // Counts of observed moves. Nodes 2 and 3 only lead to each other.
/// let counts = DiGraphMap::<u8, u32>::from_edges([(0, 1, 30), (0, 2, 10), (2, 3, 1), (3, 2, 1)]);
/// let builder = ChainBuilder::new().normalise().closed_class_payoff(0.0);
/// let chain = builder.build(&counts, |(_, _, &count)| f64::from(count), |_| Some(1.0))?;
/// assert_eq!(chain.harmonic_extension()?[0], 0.75);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ChainBuilder<S = f64> {
    row_tolerance: f64,
    closed_class_payoff: Option<S>,
}

/// A graph before its checks. Nodes are positions in the user's order.
pub(crate) struct Unchecked<'a, S> {
    pub(crate) arcs: Rows<S>,
    pub(crate) payoff: &'a mut dyn FnMut(usize) -> Option<S>,
    pub(crate) name: &'a dyn Fn(usize) -> String,
}

impl<S: Scalar> Default for ChainBuilder<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Scalar> ChainBuilder<S> {
    /// Weights are probabilities, and closed classes are refused.
    pub fn new() -> Self {
        Self { row_tolerance: weights::default_tolerance::<S>(), closed_class_payoff: None }
    }

    /// Takes weights as proportions: those that leave a node are divided by their sum.
    pub fn normalise(self) -> Self {
        self.row_tolerance(f64::INFINITY)
    }

    /// How far from 1 a node's probabilities may add up; they are then scaled to 1. The default
    /// is 1e-9 for `f64`, and 0 for exact numbers.
    pub fn row_tolerance(self, row_tolerance: f64) -> Self {
        Self { row_tolerance, ..self }
    }

    /// Makes each node of a closed class, a set that the walk can never leave, a sink with
    /// this payoff.
    pub fn closed_class_payoff(self, payoff: S) -> Self {
        Self { closed_class_payoff: Some(payoff), ..self }
    }

    /// The chain on a directed graph.
    ///
    /// Parallel arcs add up, and an arc of weight 0 counts as absent. `payoff` is asked only
    /// about nodes with no arc to another node: those that it gives a payoff are the sinks.
    ///
    /// # Errors
    /// Naming the node, if a weight is negative or not finite, probabilities do not add up to 1,
    /// a sink has no usable payoff, or a node cannot reach a sink. Also past 2³¹ − 1 nodes or arcs,
    /// and if exact weights over their common denominator pass 2²⁷ bits a node or 2³⁰ in all.
    pub fn build<G>(
        &self,
        graph: G,
        mut weight: impl FnMut(G::EdgeRef) -> S,
        mut payoff: impl FnMut(G::NodeId) -> Option<S>,
    ) -> Result<Chain<G::NodeId, S>, ChainError>
    where
        G: IntoEdgeReferences<NodeId: Node> + IntoNodeIdentifiers + NodeIndexable,
        G: GraphProp<EdgeType = Directed>,
    {
        let (ids, position) = numbered(graph);
        let triple =
            |arc: G::EdgeRef| (position(arc.source()), position(arc.target()), weight(arc));
        let arcs =
            Unchecked::arcs(ids.len(), &Vec::from_iter(graph.edge_references().map(triple)))?;
        let name = &|node: usize| format!("{:?}", ids[node]);
        self.finish(&ids, Unchecked { arcs, payoff: &mut |node| payoff(ids[node]), name })
    }

    pub(crate) fn finish<N: Node>(
        &self,
        ids: &[N],
        graph: Unchecked<'_, S>,
    ) -> Result<Chain<N, S>, ChainError> {
        Ok(self.finish_with_arcs(ids, graph)?.0)
    }

    /// The chain, and its checked arcs in the user's order.
    pub(crate) fn finish_with_arcs<N: Node>(
        &self,
        ids: &[N],
        graph: Unchecked<'_, S>,
    ) -> Result<(Chain<N, S>, Rows<S>), ChainError> {
        let name = graph.name;
        let (rows, payoffs) = self.probabilities(graph)?;
        let (order, mut payoffs) = (Order::of(&rows), payoffs.into_iter());

        let mut sink_payoff = |node: usize| {
            let payoff = if rows.span(node).is_empty() {
                payoffs.next()
            } else {
                self.closed_class_payoff.clone()
            };
            let payoff = payoff.ok_or_else(|| ChainError::ClosedClass { node: name(node) })?;
            check_payoff(&payoff, || name(node)).map(|()| payoff)
        };
        let sinks = order.nodes[..order.sinks].iter().map(|&node| sink_payoff(node as usize));
        let matrix = Arc::new(Matrix::new(&rows, sinks.collect::<Result<_, _>>()?, &order));
        let nodes = Arc::new(Nodes::new(ids, order.ranks));
        Ok((Chain { nodes, matrix, tolerance: Tolerance::DEFAULT }, rows))
    }

    /// Rows that add up to 1, and the payoffs of the empty ones in order.
    fn probabilities(&self, graph: Unchecked<'_, S>) -> Result<(Rows<S>, Vec<S>), ChainError> {
        let Unchecked { arcs, payoff, name } = graph;
        let (mut payoffs, bits) = (Vec::new(), Meter::new(weights::ALL_NODES));
        let mut indices = vec![0; arcs.len()];
        let rows = arcs.edited(|node, targets, weights| {
            let (has_arcs, count) = (!targets.is_empty(), drop_zeros(targets, weights));
            let (targets, weights) = (&mut targets[..count], &mut weights[..count]);
            for (&to, weight) in targets.iter().zip(&*weights) {
                weights::check(weight, || [name(node), name(to as usize)])?;
            }
            if targets.iter().all(|&to| to as usize == node)
                && let Some(payoff) = payoff(node)
            {
                payoffs.push(payoff);
                return Ok(0);
            } else if !has_arcs {
                return Err(ChainError::MissingPayoff { node: name(node) });
            }
            let too_long = |cause| ChainError::WeightsTooLong(name(node), cause);
            match weights::normalise(weights, self.row_tolerance, &bits).map_err(too_long)? {
                Some(sum) => Err(ChainError::RowSum { node: name(node), sum }),
                None => Ok(merge_parallel(targets, weights, &mut indices)),
            }
        })?;
        Ok((rows, payoffs))
    }
}

impl<N: Node, S: Scalar> Chain<N, S> {
    /// The chain on a directed graph whose arc weights are probabilities. See
    /// [`ChainBuilder::build`], which also has settings.
    ///
    /// # Errors
    /// As for [`ChainBuilder::build`].
    pub fn from_graph<G>(
        graph: G,
        weight: impl FnMut(G::EdgeRef) -> S,
        payoff: impl FnMut(N) -> Option<S>,
    ) -> Result<Self, ChainError>
    where
        G: IntoEdgeReferences<NodeId = N> + IntoNodeIdentifiers + NodeIndexable,
        G: GraphProp<EdgeType = Directed>,
    {
        ChainBuilder::new().build(graph, weight, payoff)
    }
}

impl<S: Scalar> Unchecked<'_, S> {
    /// Groups `(from, to, weight)` triples by their first node.
    pub(crate) fn arcs(nodes: usize, triples: &[(u32, u32, S)]) -> Result<Rows<S>, ChainError> {
        ITEMS.check(nodes.max(triples.len()) as u64)?;
        Ok(Rows::group(nodes, triples.iter().cloned()))
    }
}

/// A graph's nodes in its own order, and a function that gives the position of each.
pub(crate) fn numbered<G: IntoNodeIdentifiers + NodeIndexable>(
    graph: G,
) -> (Vec<G::NodeId>, impl Fn(G::NodeId) -> u32) {
    let ids: Vec<_> = graph.node_identifiers().collect();
    let mut positions = vec![0; graph.node_bound()];
    ids.iter().enumerate().for_each(|(at, &id)| positions[graph.to_index(id)] = at as u32);
    (ids, move |id| positions[graph.to_index(id)])
}

/// Whether a payoff or a reward is small enough to compute with, and not NaN.
pub(crate) fn is_usable<S: Scalar>(number: &S) -> bool {
    S::EXACT || number.as_f64().abs() <= LARGEST_PAYOFF
}

pub(crate) fn check_payoff<S: Scalar>(
    payoff: &S,
    node: impl Fn() -> String,
) -> Result<(), ChainError> {
    match is_usable(payoff) {
        true => Ok(()),
        false => Err(ChainError::Payoff { node: node(), payoff: payoff.display().to_string() }),
    }
}

/// Moves the arcs of a row that have some weight to its front, and counts them.
fn drop_zeros<S: Scalar>(targets: &mut [u32], weights: &mut [S]) -> usize {
    let mut kept = 0;
    for arc in 0..targets.len() {
        if !weights[arc].is_zero() {
            targets.swap(kept, arc);
            weights.swap(kept, arc);
            kept += 1;
        }
    }
    kept
}

/// Adds each parallel arc of a row to the first of its kind, and counts the arcs that are left at
/// its front. `indices` is room for the index of the arc into each node, and may hold anything.
fn merge_parallel<S: Scalar>(targets: &mut [u32], weights: &mut [S], indices: &mut [u32]) -> usize {
    // Searching a short row is quicker than a miss of the cache for each arc.
    if targets.len() <= 16 && (1..targets.len()).all(|at| !targets[..at].contains(&targets[at])) {
        return targets.len();
    }
    let mut kept = 0;
    for arc in 0..targets.len() {
        let (target, first) = (targets[arc], indices[targets[arc] as usize] as usize);
        if targets[..kept].get(first) == Some(&target) {
            weights[first] = weights[first].plus(&weights[arc]);
        } else {
            (indices[target as usize], targets[kept]) = (kept as u32, target);
            weights.swap(kept, arc);
            kept += 1;
        }
    }
    if kept < targets.len() {
        weights::rescale(&mut weights[..kept]);
    }
    kept
}
