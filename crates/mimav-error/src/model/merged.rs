//! A tree as a graph, in which the copies of a leaf are one node, and so are equal subtrees.

use std::convert::Infallible;
use std::ops::Range;
use std::vec::Drain;

use mimav_core::work::SizeLimit;
use mimav_core::{Fractions, Scalar, Side, Wide};
use mimav_tree::NodeId;
use rustc_hash::FxHashMap;

use super::leaves::Model;
use super::threshold::{Interval, Threshold};
use crate::error::Result;
use crate::graph::{
    Change, Demand, Evaluation, Goal, Graph, Id, Lead, MOST_HEIGHT, UNSEEN, seen_by,
};

/// The graph of a tree, and the way back from its leaves and levels to the tree's own.
#[derive(Clone, Debug)]
pub(crate) struct Merged<S> {
    pub(crate) graph: Graph,
    pub(crate) top: Id,
    /// The node of each of the top's children.
    moves: Vec<Id>,
    /// For each leaf of the graph, its first copy in the tree, as a node and as the index of a
    /// leaf. The leaves are the first nodes of the graph.
    originals: Vec<(NodeId, usize)>,
    /// All values in rising order, each with its level.
    levels: Vec<(S, f64)>,
    /// The value whose level is 1. Levels are scaled so that fractions of any size fit a float.
    unit: S,
}

impl<S: Scalar> Merged<S> {
    pub(crate) fn new(model: &Model<'_, S>) -> Result<Self> {
        let ends = [model.range.low(), model.range.high()];
        let reach =
            ends.map(S::abs).into_iter().max_by(S::compare).filter(|reach| !reach.is_zero());
        let unit = reach.unwrap_or_else(S::one);
        let mut values: Vec<_> = model.all_values().chain(ends).collect();
        values.sort_unstable_by(|a, b| a.compare(b));
        values.dedup_by(|a, b| a.equals(b));
        // Distinct values keep distinct levels, even where floats could not tell them apart.
        let levels = values.into_iter().scan(f64::NEG_INFINITY, |last, value| {
            *last = value.divided_by(&unit).as_f64().max(last.next_up());
            Some((value.clone(), *last))
        });
        let (graph, moves, originals) = Default::default();
        let mut this = Self { graph, top: 0, moves, originals, levels: levels.collect(), unit };

        let lists = model.lists.iter().map(|list| {
            let weights = list.outcomes().iter().map(|(_, weight)| Wide::from(weight));
            let greatest = weights.max().unwrap_or(Wide::ONE);
            let weight = |weight| (Wide::from(weight) / greatest).as_f64().max(f64::MIN_POSITIVE);
            list.outcomes().iter().map(|(value, w)| (this.level_of(value), weight(w))).collect()
        });
        this.graph = Graph::new(lists.collect());
        let height = this.add_nodes(model);
        if this.graph.has_chance() {
            this.graph.average_within(this.levels[0].1, this.levels[this.levels.len() - 1].1);
        } else {
            let limit = SizeLimit::new(MOST_HEIGHT.into(), "nested choices");
            limit.instead("`independent_leaves` would serve").check(height.into())?;
        }
        Ok(this)
    }

    /// Returns the height of the top.
    fn add_nodes(&mut self, model: &Model<'_, S>) -> u32 {
        let tree = model.tree;
        let mut leaves = vec![UNSEEN; tree.leaf_count()];
        for node in tree.descendants(model.top) {
            let Some(index) = tree.leaf_index(node) else { continue };
            if leaves[model.first_copy(index)] == UNSEEN {
                let level = self.level_of(&tree.leaf_values()[index]);
                leaves[model.first_copy(index)] = self.graph.add_leaf(level, model.list_of(index));
                self.originals.push((node, index));
            }
        }
        let mut known = FxHashMap::default();
        let leaf = |node, _: &S| {
            Ok((tree.leaf_index(node).map_or(0, |index| leaves[model.first_copy(index)]), 0))
        };
        let inner = |node: NodeId, below: Drain<'_, (Id, u32)>| {
            let (mut children, heights): (Vec<_>, Vec<_>) = below.unzip();
            if node == model.top {
                self.moves.clone_from(&children);
            }
            if children.len() == 1 {
                return Ok::<_, Infallible>((children[0], heights[0]));
            }
            let mut weights: Vec<_> = tree.weights(node).iter().map(S::as_f64).collect();
            if !weights.is_empty() {
                let total: f64 = weights.iter().sum();
                let possible = children.into_iter().zip(weights).filter(|outcome| outcome.1 > 0.0);
                (children, weights) =
                    possible.map(|(child, weight)| (child, weight / total)).unzip();
            }
            let bits: Vec<_> = weights.iter().map(|weight| weight.to_bits()).collect();
            let id = known.entry((tree.kind(node), children, bits)).or_insert_with_key(
                |(kind, children, _)| match kind.side() {
                    Some(side) => self.graph.add_choice(side, children.iter().copied()),
                    None => self.graph.add_mean(&weights, children.iter().copied()),
                },
            );
            Ok((*id, 1 + heights.into_iter().max().unwrap_or(0)))
        };
        let Ok((top, height)) = tree.try_fold_subtree(model.top, leaf, inner);
        self.top = top;
        height
    }

    /// The level of a value of the model.
    pub(crate) fn level_of(&self, value: &S) -> f64 {
        self.levels[self.levels.partition_point(|entry| value.exceeds(&entry.0))].1
    }

    /// The value that a level stands for.
    pub(crate) fn value_at(&self, level: f64) -> S {
        match self.levels.get(self.levels.partition_point(|entry| entry.1 < level)) {
            Some((value, at)) if *at == level => value.clone(),
            _ => S::nearest(level).times(&self.unit),
        }
    }

    pub(crate) fn unit(&self) -> &S {
        &self.unit
    }

    /// The leaves of the graph, from left to right.
    pub(crate) fn leaves(&self) -> Range<Id> {
        0..self.originals.len() as Id
    }

    /// The first copy of a leaf in the tree.
    pub(crate) fn original(&self, leaf: Id) -> NodeId {
        self.originals[leaf as usize].0
    }

    /// The index of that copy among the tree's leaves.
    pub(crate) fn leaf_index(&self, leaf: Id) -> usize {
        self.originals[leaf as usize].1
    }

    /// Changes as leaves of the tree with their values, from left to right.
    pub(crate) fn in_tree(&self, changes: &[Change]) -> Vec<(NodeId, S)> {
        let mut changes: Vec<_> = changes
            .iter()
            .map(|&(leaf, level)| (self.original(leaf), self.value_at(level)))
            .collect();
        changes.sort_by_key(|change| change.0);
        changes
    }

    /// The goal that the top's value leaves an interval.
    pub(crate) fn leaving(&self, interval: &Interval<S>, fractions: &Fractions) -> (Graph, Goal) {
        let crossing = |threshold: &Threshold<S>| {
            let side = threshold.ties.opponent();
            let level = if self.graph.has_chance() {
                let at = fractions.rounded::<S>(&threshold.at).divided_by(&self.unit).as_f64();
                (seen_by(side, at) + self.graph.tolerance()).next_up()
            } else {
                let beyond = self.levels.iter().filter(|entry| threshold.favours(side, &entry.0));
                beyond.map(|entry| seen_by(side, entry.1)).fold(f64::INFINITY, f64::min)
            };
            Demand { node: self.top, side, level }
        };
        (self.graph.clone(), Goal::Any(interval.thresholds.iter().map(crossing).collect()))
    }

    /// The goal that a named move, given by its index and margin, is overtaken; or else all the
    /// best moves.
    pub(crate) fn overtaking(&self, mover: Side, named: Option<(usize, S)>) -> (Graph, Goal) {
        let mut graph = self.graph.clone();
        let (is_chosen, lead): (Vec<_>, _) = match named {
            Some((index, margin)) => {
                // No two levels lie further apart than 2.
                let margin = margin.divided_by(&self.unit).as_f64().min(4.0);
                ((0..self.moves.len()).map(|at| at == index).collect(), Lead::Beyond(margin))
            }
            None => {
                let values = Evaluation::new(&graph);
                let worth = |node| seen_by(mover, values.value(node));
                let least = worth(self.top) - graph.tolerance();
                (self.moves.iter().map(|&mv| worth(mv) >= least).collect(), Lead::Tie)
            }
        };
        let group = |chosen| {
            self.moves.iter().zip(&is_chosen).filter(|mv| *mv.1 == chosen).map(|mv| *mv.0).collect()
        };
        let goal = Goal::overtake(&mut graph, mover, [true, false].map(group), lead);
        (graph, goal)
    }
}
