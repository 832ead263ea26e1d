//! A tree together with the wrong values of each leaf.

use std::borrow::Cow;
use std::hash::Hash;

use dashu_int::IBig;
use mimav_core::{Bounds, Fractions, Scalar};
use mimav_tree::{Kind, NodeId, Tree, Unfolding, bounds_beyond};
use rustc_hash::FxHashMap;

use super::wrong_values::WrongValues;
use crate::error::{AVERAGED_ERROR, AnalysisError, Result, quoted};

/// The index of the list for all leaves that have none of their own.
pub(crate) const COMMON_LIST: usize = 0;
/// The index of the empty list, for finished positions.
const EMPTY_LIST: u32 = 1;

/// All that an answer depends on, apart from the event and the error rates.
#[derive(Clone, Debug)]
pub(crate) struct Model<'t, S: Scalar> {
    pub(crate) tree: &'t Tree<S>,
    /// The node that questions are about.
    pub(crate) top: NodeId,
    /// The AVG nodes at or below the top that have no other above them.
    pub(crate) chance_nodes: Vec<NodeId>,
    pub(crate) lists: Vec<WrongValues<S>>,
    /// For each leaf, an index into `lists`; empty if all have the common list.
    list_of_leaf: Vec<u32>,
    /// For each leaf, whether it is a finished position; empty if the tree is no unfolding.
    finished: Vec<bool>,
    /// For each leaf, the index of the first one that shares its estimate; empty if none does.
    pub(crate) first_copies: Cow<'t, [u32]>,
    pub(crate) range: Bounds<S>,
    /// If not, the ends of the range only stand for "beyond every number".
    pub(crate) range_is_stated: bool,
}

impl<'t, S: Scalar> Model<'t, S> {
    /// Every leaf can be misread as either end of the range, which must hold them all.
    pub(crate) fn new(tree: &'t Tree<S>, range: Bounds<S>) -> Result<Self> {
        // The first pass has no branches, since it nearly always finds nothing.
        let strays = |value: &S| range.low().exceeds(value) | value.exceeds(range.high());
        if tree.leaf_values().iter().fold(false, |found, value| found | strays(value)) {
            for (leaf, value) in tree.leaves().zip(tree.leaf_values()) {
                ensure_in_range(value, &range, Some(leaf))?;
            }
        }
        Ok(Self::unchecked(tree, range))
    }

    /// Every estimate can be misread as either end of the range, which is widened to hold the
    /// payoffs. Finished positions are certain.
    pub(crate) fn of_unfolding<M>(unfolding: &'t Unfolding<M, S>) -> Self {
        let (tree, bounds) = (unfolding.tree(), unfolding.bounds());
        let range =
            Bounds::spanning(bounds.low(), tree.leaf_values().iter().chain([bounds.high()]));
        let mut model = Self {
            finished: tree.leaves().map(|leaf| unfolding.is_finished(leaf)).collect(),
            first_copies: unfolding.first_copies().unwrap_or_default().into(),
            range_is_stated: unfolding.has_stated_bounds(),
            ..Self::unchecked(tree, range)
        };
        model.use_common_list();
        model
    }

    fn unchecked(tree: &'t Tree<S>, range: Bounds<S>) -> Self {
        Self {
            tree,
            top: NodeId::ROOT,
            chance_nodes: topmost_chance_nodes(tree, NodeId::ROOT),
            lists: vec![WrongValues::ends(&range), WrongValues::NONE],
            list_of_leaf: Vec::new(),
            finished: Vec::new(),
            first_copies: Cow::Borrowed(&[]),
            range_is_stated: range.is_stated(),
            range,
        }
    }

    pub(crate) fn set_top(&mut self, top: NodeId) {
        (self.top, self.chance_nodes) = (top, topmost_chance_nodes(self.tree, top));
    }

    /// Makes leaves with equal names copies of one leaf.
    pub(crate) fn share_by<K: Hash + Eq>(
        &mut self,
        mut name: impl FnMut(NodeId) -> Option<K>,
    ) -> Result<()> {
        let (mut named, mut firsts, values) =
            (FxHashMap::default(), Vec::new(), self.tree.leaf_values());
        for (index, leaf) in self.tree.leaves().enumerate() {
            let (first, node) = name(leaf)
                .map_or((index, leaf), |name| *named.entry(name).or_insert((index, leaf)));
            if !values[first].equals(&values[index]) {
                return Err(AnalysisError::UnequalCopies(node, leaf));
            }
            firsts.push(first as u32);
        }
        self.first_copies = firsts.into();
        Ok(())
    }

    /// The index of the first copy of the leaf with this index.
    #[inline]
    pub(crate) fn first_copy(&self, leaf: usize) -> usize {
        self.first_copies.get(leaf).map_or(leaf, |first| *first as usize)
    }

    /// The leaves that have more than one copy below the top, each by the first of those.
    pub(crate) fn repeated_leaves(&self) -> Vec<NodeId> {
        if self.first_copies.is_empty() {
            return Vec::new();
        }
        let mut seen = vec![(0_u8, self.top); self.first_copies.len()];
        for node in self.tree.descendants(self.top).rev() {
            if let Some(leaf) = self.tree.leaf_index(node) {
                let entry = &mut seen[self.first_copy(leaf)];
                *entry = (entry.0.saturating_add(1), node);
            }
        }
        seen.into_iter().filter(|entry| entry.0 > 1).map(|entry| entry.1).collect()
    }

    /// The wrong values of a leaf, with their weights.
    pub(crate) fn errors_of(&self, leaf: usize) -> impl Iterator<Item = &(S, IBig)> {
        self.lists[self.list_of(leaf)].besides(&self.tree.leaf_values()[leaf])
    }

    pub(crate) fn can_err(&self, leaf: usize) -> bool {
        self.errors_of(leaf).next().is_some()
    }

    /// The sum of the weights of a leaf's wrong values.
    pub(crate) fn total_weight(&self, leaf: usize) -> IBig {
        self.errors_of(leaf).map(|(_, weight)| weight).sum()
    }

    /// Gives one list of wrong values to all leaves but the finished positions.
    pub(crate) fn set_common_list(&mut self, list: impl IntoIterator<Item = (S, S)>) -> Result<()> {
        self.lists[COMMON_LIST] = self.checked_list(list, None, self.can_widen())?;
        self.use_common_list();
        self.widen_for_lists();
        Ok(())
    }

    /// Gives each leaf a list of wrong values of its own.
    pub(crate) fn set_own_lists<L: IntoIterator<Item = (S, S)>>(
        &mut self,
        mut list_for: impl FnMut(NodeId, &S) -> L,
    ) -> Result<()> {
        (self.lists, self.list_of_leaf) = (vec![WrongValues::NONE; 2], Vec::new());
        let can_widen = self.can_widen();
        for (leaf, value) in self.tree.leaves().zip(self.tree.leaf_values()) {
            let list = self.checked_list(list_for(leaf, value), Some(leaf), can_widen)?;
            if self.lists.last() != Some(&list) {
                self.lists.push(list);
            }
            self.list_of_leaf.push(self.lists.len() as u32 - 1);
        }
        self.widen_for_lists();
        Ok(())
    }

    /// The index into `lists` for the leaf with this index.
    #[inline]
    pub(crate) fn list_of(&self, leaf: usize) -> usize {
        if self.list_of_leaf.is_empty() {
            COMMON_LIST
        } else {
            self.list_of_leaf[self.first_copy(leaf)] as usize
        }
    }

    /// The indices of the leaves below a node.
    pub(crate) fn leaves_below(&self, node: NodeId) -> impl Iterator<Item = usize> {
        self.tree.descendants(node).filter_map(|node| self.tree.leaf_index(node))
    }

    /// The fractions that the values stand for in sums at AVG nodes. Without such nodes only the
    /// order of values matters, and each is read on its own.
    pub(crate) fn fractions(&self) -> Result<Fractions> {
        for &node in self.chance_nodes.iter().filter(|_| !self.range_is_stated) {
            if self.leaves_below(node).any(|leaf| self.can_err(leaf)) {
                self.require_stated_ends(node, AVERAGED_ERROR)?;
            }
        }
        Ok(if self.chance_nodes.is_empty() {
            Fractions::default()
        } else {
            Fractions::new(self.all_values().chain([self.range.low(), self.range.high()]))
        })
    }

    /// Refuses a question, for this `reason`, if the range was not stated and some leaf below the
    /// node is a win or can be misread as an end of the range.
    pub(crate) fn require_stated_ends(&self, node: NodeId, reason: &'static str) -> Result<()> {
        let has_an_end = |leaf: usize| {
            let wrong = self.errors_of(leaf).map(|(value, _)| value);
            wrong.chain([&self.tree.leaf_values()[leaf]]).any(|value| self.is_end(value))
        };
        if !self.range_is_stated && self.leaves_below(node).any(has_an_end) {
            return Err(AnalysisError::NeedsBounds(reason));
        }
        Ok(())
    }

    fn is_end(&self, value: &S) -> bool {
        value.equals(self.range.low()) || value.equals(self.range.high())
    }

    pub(crate) fn all_values(&self) -> impl Iterator<Item = &S> {
        self.tree.leaf_values().iter().chain(self.lists.iter().flat_map(WrongValues::values))
    }

    fn use_common_list(&mut self) {
        self.lists.truncate(EMPTY_LIST as usize + 1);
        let list = |&finished: &bool| if finished { EMPTY_LIST } else { COMMON_LIST as u32 };
        self.list_of_leaf = self.finished.iter().map(list).collect();
    }

    /// A range that nobody stated makes room for any wrong value, unless wins lie at its ends.
    fn can_widen(&self) -> bool {
        !self.range_is_stated && !self.tree.leaf_values().iter().any(|value| self.is_end(value))
    }

    fn widen_for_lists(&mut self) {
        if self.can_widen() {
            self.range = bounds_beyond(self.all_values().chain([self.range.high()]));
        }
    }

    fn checked_list(
        &self,
        list: impl IntoIterator<Item = (S, S)>,
        leaf: Option<NodeId>,
        can_widen: bool,
    ) -> Result<WrongValues<S>> {
        WrongValues::new(list, leaf, |value| match ensure_in_range(value, &self.range, leaf) {
            Err(_) if value.is_plain() && can_widen => Ok(()),
            Err(_) if value.is_plain() && !self.range_is_stated => {
                Err(AnalysisError::NeedsBounds("a wrong value must be compared with a win"))
            }
            checked => checked,
        })
    }
}

fn ensure_in_range<S: Scalar>(value: &S, range: &Bounds<S>, leaf: Option<NodeId>) -> Result<()> {
    if range.contains(value) {
        return Ok(());
    }
    let [value, low, high] = [value, range.low(), range.high()].map(quoted);
    Err(AnalysisError::OutOfRange { leaf, value, low, high })
}

fn topmost_chance_nodes<S: Scalar>(tree: &Tree<S>, top: NodeId) -> Vec<NodeId> {
    let mut found = Vec::new();
    if tree.has_chance() {
        let mut covered = 0;
        for node in tree.descendants(top).filter(|&node| tree.kind(node) == Kind::Avg) {
            if node.index() >= covered {
                covered = node.index() + tree.descendants(node).len();
                found.push(node);
            }
        }
    }
    found
}
