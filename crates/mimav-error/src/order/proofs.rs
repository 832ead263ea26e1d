//! Leaf-disjoint strategies, and the leaves that all strategies share.

use std::collections::LinkedList;
use std::mem;

use dashu_int::IBig;
use mimav_core::{Scalar, Side};
use mimav_tree::{NodeId, Strategy, Tree};

use super::bound::Bound;
use super::packing::{LeafSet, Packing, united};
use crate::analysis::Claim;
use crate::count::{INSTEAD, Order};
use crate::error::Result;
use crate::model::Threshold;
use crate::{Analysis, AnalysisError, Bracket, Event};

/// Proofs of an event that share no leaf, made by [`Analysis::disjoint_proofs`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proofs {
    /// The player whose strategies they are; `None` for a decision.
    pub(crate) side: Option<Side>,
    pub(crate) leaf_sets: Vec<Vec<NodeId>>,
    pub(crate) most: Order,
}

impl Proofs {
    /// The greatest number of leaf-disjoint proofs: no fewer than were found, and no more than can
    /// exist. It is infinite if the event needs no leaf, as with a bound that the range implies.
    pub fn count(&self) -> Bracket<Order> {
        let found = Order::Finite(self.leaf_sets.len() as u32);
        Bracket {
            low: if self.most == Order::Infinite { self.most } else { found },
            high: self.most,
        }
    }

    /// The leaves of each proof, from left to right.
    pub fn leaf_sets(&self) -> &[Vec<NodeId>] {
        &self.leaf_sets
    }

    /// The proofs of a bound on the root of `tree`, as strategies. A decision has none: its proofs
    /// join strategies of both players below different moves.
    pub fn strategies<S: Scalar>(&self, tree: &Tree<S>) -> impl Iterator<Item = Strategy> {
        self.leaf_sets.iter().filter_map(move |leaves| {
            let leads_to_a_leaf = |node: &NodeId| {
                let next = leaves.get(leaves.partition_point(|leaf| leaf < node));
                next.is_some_and(|leaf| leaf.index() - node.index() < tree.descendants(*node).len())
            };
            let (mut nodes, mut open) = (Vec::new(), vec![NodeId::ROOT]);
            while let Some(node) = open.pop() {
                nodes.push(node);
                open.extend(tree.children(node).filter(leads_to_a_leaf));
            }
            Strategy::new(tree, self.side?, nodes).ok()
        })
    }
}

impl<S: Scalar> Analysis<'_, S> {
    /// As many leaf-disjoint strategies as there are for [`Event::AtLeast`] (Max's) or
    /// [`Event::AtMost`] (Min's). For [`Event::BestMove`], a proof is a strategy for a best move
    /// with a refutation of each worse one.
    ///
    /// κ is at least their number (Theorem 1). The two are equal without AVG nodes, if every leaf
    /// can err to both ends of the range (Theorem 2).
    ///
    /// The count is exact without AVG nodes, in linear time for a bound. With them it is exact if
    /// no AVG node, or for the decision the whole tree, has more than 16 leaves below it and the
    /// [`work_limit`](Self::work_limit) allows; beyond that [`Proofs::count`] may be a bracket.
    /// With shared leaves, no two proofs hold copies of one leaf. The count is then exact up to 16
    /// different leaves, and may be a bracket beyond.
    ///
    /// ```
    /// use mimav_error::{Analysis, Event, Order};
    ///
    /// // Figure 3: an AVG node is more robust than its strategies show.
    /// let tree: mimav_tree::Tree = "avg(0.5, 0.5, 0.5)".parse()?;
    /// let (analysis, bound) = (Analysis::new(&tree)?, Event::AtLeast(0.2));
    /// assert_eq!(analysis.disjoint_proofs(&bound)?.count().exact(), Some(&Order::Finite(1)));
    /// assert_eq!(analysis.kappa(&bound)?, Order::Finite(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the event is malformed or has two ends, or the exact values would be too long.
    pub fn disjoint_proofs(&self, event: &Event<S>) -> Result<Proofs> {
        let side = match event {
            Event::AtLeast(_) => Some(Side::Max),
            Event::AtMost(_) => Some(Side::Min),
            Event::BestMove | Event::Move(_) | Event::MoveWithin(..) => None,
            Event::Correct | Event::Equal(_) | Event::Between(..) => {
                return Err(AnalysisError::TwoBounds);
            }
        };
        self.require_a_worst_case()?;
        let Some(Packing { proofs, most }) = self.pack(event)? else {
            return Ok(Proofs { side, leaf_sets: Vec::new(), most: Order::Infinite });
        };
        let sorted = |leaves: LeafSet| {
            let mut leaves = Vec::from_iter(leaves);
            leaves.sort_unstable();
            leaves
        };
        let mut leaf_sets: Vec<_> = proofs.into_iter().map(sorted).collect();
        leaf_sets.sort_unstable();
        Ok(Proofs { side, leaf_sets, most: Order::Finite(most as u32) })
    }

    /// The leaves that every proof of the event needs, from left to right; none if it does not
    /// hold. Under the default model they are those whose error alone can break it (Theorem 4).
    ///
    /// # Errors
    /// If the event is malformed, or the exact values would be too long.
    pub fn essential_leaves(&self, event: &Event<S>) -> Result<Vec<NodeId>> {
        self.require_a_worst_case()?;
        if !self.repeated_leaves().is_empty() {
            return self.essential_shared_leaves(event);
        }
        let bounds = self.bounds_of(&self.claim(event)?)?;
        let mut leaves = Vec::new();
        if bounds.iter().all(Bound::holds) {
            leaves.extend(bounds.iter().flat_map(Bound::essential_leaves));
        }
        leaves.sort_unstable();
        leaves.dedup();
        Ok(leaves)
    }

    /// The disjoint proofs of a bound or a decision; `None` if it holds whatever the leaves are.
    fn pack(&self, event: &Event<S>) -> Result<Option<Packing>> {
        let (claim, is_shared) = (self.claim(event)?, !self.repeated_leaves().is_empty());
        if !is_shared && let Claim::Value(interval) = &claim {
            return interval.thresholds.first().map(|at| self.pack_bound(at)).transpose();
        }
        let bound = self.bounds_of(&claim)?.pop().filter(|bound| bound.need > IBig::ZERO);
        let Some(bound) = bound else { return Ok(None) };
        let first_copies = if is_shared { &*self.model.first_copies } else { &[] };
        let mut packing = bound.pack(first_copies, &self.meter(INSTEAD));
        // An attack must spoil every proof, so there are no more proofs than it has changes.
        if is_shared
            && packing.proofs.len() < packing.most
            && let Order::Finite(kappa) = self.kappa_bounds(event)?.high
        {
            packing.most = packing.most.min(kappa as usize);
        }
        Ok(Some(packing))
    }

    /// The bounds that together make up a claim.
    fn bounds_of(&self, claim: &Claim<'_, S>) -> Result<Vec<Bound>> {
        let bound =
            |threshold: &Threshold<S>| self.bound_below(self.model.top, threshold, threshold.ties);
        match claim {
            Claim::Value(interval) => interval.thresholds.iter().map(bound).collect(),
            Claim::Move(decision) => Ok(Bound::decision(decision).into_iter().collect()),
        }
    }

    /// A proof may leave out a child of an AVG node, which then counts as an end of the range.
    fn require_a_worst_case(&self) -> Result<()> {
        if self.model.range_is_stated || self.model.chance_nodes.is_empty() {
            return Ok(());
        }
        Err(AnalysisError::NeedsBounds("a proof assumes the worst of the outcomes that it omits"))
    }

    fn pack_bound(&self, threshold: &Threshold<S>) -> Result<Packing> {
        let (side, meter) = (threshold.ties, self.meter(INSTEAD));
        let leaf = |node, _, value: &S| match threshold.favours(side, value) {
            true => Packing { proofs: LinkedList::from([LeafSet::from([node])]), most: 1 },
            false => Packing::default(),
        };
        let chance = |node| Ok(self.bound_below(node, threshold, side)?.pack(&[], &meter));
        let join = |mover, packing: &mut Packing, mut other: Packing| {
            if mover == side {
                packing.proofs.append(&mut other.proofs);
                packing.most += other.most;
            } else {
                let pairs = mem::take(&mut packing.proofs).into_iter().zip(other.proofs);
                packing.proofs = pairs.map(|(a, b)| united(a, b)).collect();
                packing.most = packing.most.min(other.most);
            }
        };
        self.model.scan(leaf, chance, join, |_, _| {})
    }
}
