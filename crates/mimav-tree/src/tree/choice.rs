//! Choosing a best move, where rounding must not break a tie.

use mimav_core::Scalar;

use super::arena::{Kind, NodeId, Tree};
use super::values::NodeValues;

/// The values of all nodes, and how far rounding can have moved each.
///
/// In floats, `avg(0.2, 0.4)` is a little more than 0.3, and in another unit it may be a little
/// less. Values that differ by no more than their rounding count as equal, so the choice is the
/// same in every unit. Leaves carry no rounding, so distinct payoffs never tie.
pub(crate) struct Choices<'a, S: Scalar> {
    tree: &'a Tree<S>,
    values: NodeValues<S>,
    /// By node; empty if nothing is rounded.
    rounding: Vec<f64>,
}

impl<'a, S: Scalar> Choices<'a, S> {
    pub(crate) fn new(tree: &'a Tree<S>) -> Self {
        let mut choices = Self { tree, values: tree.values(), rounding: Vec::new() };
        if !S::EXACT && tree.has_chance() {
            choices.rounding = vec![0.0; tree.node_count()];
            for node in tree.nodes().rev() {
                choices.rounding[node.index()] = choices.rounding_at(node);
            }
        }
        choices
    }

    /// The first best child of a MAX or MIN node.
    pub(crate) fn best_child(&self, node: NodeId) -> Option<NodeId> {
        self.tree.children(node).find(|&child| self.is_tied(child, node))
    }

    fn is_tied(&self, child: NodeId, parent: NodeId) -> bool {
        let (value, best) = (&self.values[child], &self.values[parent]);
        if self.rounding.is_empty() {
            return value.equals(best);
        }
        let allowed = self.rounding[child.index()] + self.rounding[parent.index()];
        (value.as_f64() - best.as_f64()).abs() <= allowed
    }

    fn rounding_at(&self, node: NodeId) -> f64 {
        let children = self.tree.children(node);
        if self.tree.kind(node) != Kind::Avg {
            let best = children.filter(|&child| self.values[child] == self.values[node]);
            return best.map(|child| self.rounding[child.index()]).fold(0.0, f64::max);
        }
        // One rounding for each term of the sum, and a few for the weights and the leaves.
        let share = (children.len() + 4) as f64 * f64::EPSILON;
        let of_term = |(child, weight): (NodeId, &S)| {
            let own = share * self.values[child].as_f64().abs();
            weight.as_f64() * (self.rounding[child.index()] + own)
        };
        children.zip(self.tree.weights(node).iter()).map(of_term).sum()
    }
}

impl<S: Scalar> Tree<S> {
    /// The nodes from the root to a leaf under best play, following the likeliest child of an AVG
    /// node. Of equals it takes the first, and means that differ only by rounding are equal.
    pub fn best_line(&self) -> Vec<NodeId> {
        let choices = Choices::new(self);
        let next = |&node: &NodeId| match self.kind(node) {
            Kind::Avg => {
                let weights = self.weights(node);
                let outcomes = self.children(node).zip(weights.iter());
                let likeliest = outcomes.reduce(|a, b| if b.1.exceeds(a.1) { b } else { a });
                likeliest.map(|(child, _)| child)
            }
            _ => choices.best_child(node),
        };
        std::iter::successors(Some(NodeId::ROOT), next).collect()
    }
}
