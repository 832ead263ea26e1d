//! Nodes, edges, and the wrong values of the leaves.

use std::ops::Range;

use mimav_core::{Score, Side};
use mimav_tree::Kind;

/// The index of a node.
pub(crate) type Id = u32;
/// The target of an edge that nobody has followed yet.
pub(crate) const UNSEEN: Id = Id::MAX;
/// A leaf, and the wrong level that it is read as.
pub(crate) type Change = (Id, f64);

/// The most nested choices in a graph without chance, whose searches recurse.
pub(crate) const MOST_HEIGHT: u32 = 1_000;
/// Means that differ by less than this share of the greatest level count as equal.
const ROUNDING: f64 = 1e-13;

/// Turns Max's view of a level into the view of `side`, or back.
#[inline]
pub(crate) fn seen_by(side: Side, level: f64) -> f64 {
    if side == Side::Max { level } else { -level }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    kind: Kind,
    /// The first edge, or for a leaf the index of its list of wrong levels.
    first: u32,
    degree: u32,
    level: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Id>,
    /// By edge, as far as the last AVG node.
    weights: Vec<f64>,
    /// Wrong levels in rising order, with their weights. A leaf skips its own level in its list.
    lists: Vec<Vec<(f64, f64)>>,
    /// How far apart two values may lie and still tie. It is 0 without AVG nodes.
    tolerance: f64,
}

impl Graph {
    pub(crate) fn new(lists: Vec<Vec<(f64, f64)>>) -> Self {
        Self { lists, ..Self::default() }
    }

    pub(crate) fn add_leaf(&mut self, level: f64, list: usize) -> Id {
        self.push(Node { kind: Kind::Leaf, first: list as u32, degree: 0, level })
    }

    pub(crate) fn add_choice(&mut self, side: Side, children: impl IntoIterator<Item = Id>) -> Id {
        self.add_inner(side.into(), children)
    }

    /// Adds an AVG node, whose weights are positive and add up to 1.
    pub(crate) fn add_mean(
        &mut self,
        weights: &[f64],
        children: impl IntoIterator<Item = Id>,
    ) -> Id {
        self.weights.resize(self.edges.len(), 0.0);
        self.weights.extend(weights);
        self.add_inner(Kind::Avg, children)
    }

    fn add_inner(&mut self, kind: Kind, children: impl IntoIterator<Item = Id>) -> Id {
        let first = self.edges.len() as u32;
        self.edges.extend(children);
        self.push(Node { kind, first, degree: self.edges.len() as u32 - first, level: 0.0 })
    }

    fn push(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.nodes.len() as Id - 1
    }

    /// Prepares a graph with AVG nodes: a win counts as an end of the range, and ties allow for
    /// the rounding of means.
    pub(crate) fn average_within(&mut self, low: f64, high: f64) {
        let mut reach = low.abs().max(high.abs());
        for Node { level, .. } in &mut self.nodes {
            *level = if level.abs() > Score::MAX_POINTS { level.clamp(low, high) } else { *level };
            reach = reach.max(level.abs());
        }
        self.tolerance = (ROUNDING * reach).max(f64::MIN_POSITIVE);
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub(crate) fn has_chance(&self) -> bool {
        !self.weights.is_empty()
    }

    /// Whether it has AVG nodes, and is prepared for them.
    pub(crate) fn is_averaged(&self) -> bool {
        self.tolerance > 0.0
    }

    pub(crate) fn tolerance(&self) -> f64 {
        self.tolerance
    }

    #[inline]
    pub(crate) fn kind(&self, node: Id) -> Kind {
        self.nodes[node as usize].kind
    }

    /// The level of a leaf that is read rightly.
    #[inline]
    pub(crate) fn level(&self, leaf: Id) -> f64 {
        self.nodes[leaf as usize].level
    }

    /// The edges of a node, which are none for a leaf.
    #[inline]
    pub(crate) fn edges(&self, node: Id) -> Range<usize> {
        let Node { first, degree, .. } = self.nodes[node as usize];
        if degree == 0 { 0..0 } else { first as usize..(first + degree) as usize }
    }

    #[inline]
    pub(crate) fn target(&self, edge: usize) -> Id {
        self.edges[edge]
    }

    pub(super) fn set_target(&mut self, edge: usize, target: Id) {
        self.edges[edge] = target;
    }

    #[inline]
    pub(crate) fn children(&self, node: Id) -> &[Id] {
        &self.edges[self.edges(node)]
    }

    /// The weights of an AVG node.
    #[inline]
    pub(crate) fn weights(&self, node: Id) -> &[f64] {
        &self.weights[self.edges(node)]
    }

    /// The levels that a leaf can be misread as, in rising order, with their weights.
    #[inline]
    pub(crate) fn wrong_levels(&self, leaf: Id) -> impl DoubleEndedIterator<Item = (f64, f64)> {
        let Node { first, level, .. } = self.nodes[leaf as usize];
        self.lists[first as usize].iter().copied().filter(move |wrong| wrong.0 != level)
    }

    /// The sum of the weights of those levels.
    #[inline]
    pub(crate) fn total_weight(&self, leaf: Id) -> f64 {
        self.wrong_levels(leaf).map(|wrong| wrong.1).sum()
    }

    /// The wrong level that suits `side` best; `None` for a leaf that cannot err.
    #[inline]
    pub(crate) fn best_error(&self, leaf: Id, side: Side) -> Option<f64> {
        let mut wrong = self.wrong_levels(leaf).map(|wrong| wrong.0);
        if side == Side::Max { wrong.next_back() } else { wrong.next() }
    }

    /// The leaves that can err.
    pub(crate) fn fallible(&self) -> impl Iterator<Item = Id> {
        let can_err =
            |&node: &Id| self.kind(node) == Kind::Leaf && self.wrong_levels(node).next().is_some();
        (0..self.len() as Id).filter(can_err)
    }

    /// Every level that a leaf has or can be misread as, in rising order.
    pub(crate) fn all_levels(&self) -> Vec<f64> {
        let leaves = self.nodes.iter().filter(|node| node.kind == Kind::Leaf);
        let wrong = self.lists.iter().flatten().map(|wrong| wrong.0);
        let mut levels: Vec<_> = leaves.map(|leaf| leaf.level).chain(wrong).collect();
        levels.sort_unstable_by(f64::total_cmp);
        levels.dedup();
        levels
    }
}
