//! Passes over a tree, and the mimav values that they compute.

use std::convert::Infallible;
use std::ops::Index;
use std::vec::Drain;

use mimav_core::{Bounds, Scalar};

use crate::{Kind, NodeId, Tree, TreeError};

/// The most bits in the denominator of an exact value. Each nested AVG node can add a few, and
/// without a limit a long chain of them would take quadratic time and memory.
pub(crate) const LONGEST_VALUE: u64 = 1 << 17;

/// The mimav value of every node of a tree, indexed by [`NodeId`].
#[derive(Clone, Debug, PartialEq)]
pub struct NodeValues<S>(Vec<S>);

impl<S> Index<NodeId> for NodeValues<S> {
    type Output = S;

    #[inline]
    fn index(&self, node: NodeId) -> &S {
        &self.0[node.index()]
    }
}

impl<S: Scalar> Tree<S> {
    /// The mimav value of the root: minimax, with a weighted mean at AVG nodes.
    ///
    /// # Complexity
    /// Linear time, and memory for the children along one path.
    pub fn value(&self) -> S {
        self.fold(
            |_, value| value.clone(),
            |node, children| self.back_up(node, children.as_slice().iter()),
        )
    }

    /// The mimav value of every node.
    pub fn values(&self) -> NodeValues<S> {
        let mut values = NodeValues(vec![S::zero(); self.node_count()]);
        for node in self.nodes().rev() {
            values.0[node.index()] = self.back_up(node, self.children(node).map(|c| &values[c]));
        }
        values
    }

    /// The range from the least leaf to the greatest.
    pub fn leaf_bounds(&self) -> Bounds<S> {
        Bounds::spanning(&self.leaves[0], &self.leaves)
    }

    /// Computes something for the root from the leaves up, without recursion. `inner` gets the
    /// results of a node's children from left to right.
    ///
    /// ```
    /// let tree: mimav_tree::Tree = "max(1, min(0, avg(1, 0)))".parse()?;
    /// let height = tree.fold(|_, _| 0, |_, below| 1 + below.max().unwrap_or(0));
    /// assert_eq!(height, 3);
    /// # Ok::<(), mimav_tree::ParseError>(())
    /// ```
    #[inline]
    pub fn fold<T>(
        &self,
        mut leaf: impl FnMut(NodeId, &S) -> T,
        mut inner: impl FnMut(NodeId, Drain<'_, T>) -> T,
    ) -> T {
        let Ok(result) = self.try_fold_subtree::<T, Infallible>(
            NodeId::ROOT,
            |node, value| Ok(leaf(node, value)),
            |node, children| Ok(inner(node, children)),
        );
        result
    }

    /// [`fold`](Self::fold) over the subtree of `top`, with steps that may fail.
    ///
    /// # Errors
    /// The first error of a step.
    #[inline]
    pub fn try_fold_subtree<T, E>(
        &self,
        top: NodeId,
        mut leaf: impl FnMut(NodeId, &S) -> Result<T, E>,
        mut inner: impl FnMut(NodeId, Drain<'_, T>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (mut open, mut results) = (Vec::new(), Vec::new());
        let mut node = top;
        loop {
            let next = NodeId(node.0 + 1);
            if let Some(value) = self.leaf_value(node) {
                let mut result = leaf(node, value)?;
                while let Some(done) = open.pop_if(|above| self.span(*above).end == next.0) {
                    results.push(result);
                    let first = results.len() - self.degrees[done.index()] as usize;
                    result = inner(done, results.drain(first..))?;
                }
                if open.is_empty() {
                    return Ok(result);
                }
                results.push(result);
            } else {
                open.push(node);
                results.reserve(self.degrees[node.index()] as usize);
            }
            node = next;
        }
    }

    /// The subtree of `top` in the order of the notation: `Some` for each node, with its stated
    /// weight, and `None` for the end of each inner node.
    pub(crate) fn walk(&self, top: NodeId) -> impl Iterator<Item = Option<(NodeId, Option<&S>)>> {
        // The open nodes, each with the number of its children that have been visited.
        let mut open: Vec<(NodeId, u32)> = Vec::new();
        let mut nodes = self.descendants(top);
        std::iter::from_fn(move || {
            if open.pop_if(|(node, seen)| *seen == self.degrees[node.index()]).is_some() {
                return Some(None);
            }
            let node = nodes.next()?;
            let weight = open.last_mut().and_then(|(parent, seen)| {
                *seen += 1;
                Some(&self.stated_weights(*parent)?[*seen as usize - 1])
            });
            if self.kind(node) != Kind::Leaf {
                open.push((node, 0));
            }
            Some(Some((node, weight)))
        })
    }

    /// A node's value from those of its children.
    #[inline]
    pub(crate) fn back_up<'a>(&self, node: NodeId, children: impl Iterator<Item = &'a S>) -> S {
        let best = match self.kind(node) {
            Kind::Leaf => self.leaf_value(node),
            Kind::Max => children.reduce(|a, b| if b.exceeds(a) { b } else { a }),
            Kind::Min => children.reduce(|a, b| if a.exceeds(b) { b } else { a }),
            Kind::Avg => return self.mean(node, children),
        };
        best.cloned().unwrap_or_else(S::zero)
    }

    fn mean<'a>(&self, node: NodeId, children: impl Iterator<Item = &'a S>) -> S {
        if let Some(weights) = self.stated_weights(node) {
            return S::mean(weights.iter().zip(children));
        }
        let share = S::from_ratio(1, self.degrees[node.index()].into());
        S::mean(children.map(|value| (&share, value)))
    }

    /// Refuses an exact tree whose values grow too long, before any analysis meets them.
    pub(super) fn check_value_lengths(&self) -> Result<(), TreeError> {
        if !(S::EXACT && self.has_chance()) {
            return Ok(());
        }
        let inner = |node, children: Drain<'_, S>| {
            if self.kind(node) != Kind::Avg {
                return Ok(self.back_up(node, children.as_slice().iter()));
            }
            let mut sum = S::zero();
            for (weight, value) in self.weights(node).iter().zip(children) {
                sum.add_product(weight, &value);
                check_length(node, &sum)?;
            }
            Ok(sum)
        };
        self.try_fold_subtree(NodeId::ROOT, |_, value| Ok(value.clone()), inner).map(drop)
    }
}

pub(crate) fn is_too_long<S: Scalar>(value: &S) -> bool {
    value.as_exact().is_some_and(|value| value.denom().bits() > LONGEST_VALUE)
}

pub(super) fn check_length<S: Scalar>(node: NodeId, value: &S) -> Result<(), TreeError> {
    if is_too_long(value) {
        return Err(TreeError::ValueTooLong { node, limit: LONGEST_VALUE });
    }
    Ok(())
}
