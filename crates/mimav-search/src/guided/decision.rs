//! What a value-guided search reports.

use std::ops::RangeInclusive;

use mimav_core::{Score, Side, Value};
use rustc_hash::FxHashSet;

use super::backup::Model;
use super::graph::{Node, Visit};
use crate::common::{Budget, ROOT, ScoreRange};

/// The answer of a value-guided search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision<M> {
    /// The move to play, and then its rivals from the strongest down. Moves that the search has not
    /// looked at are left out. It is empty if no player is to move.
    pub candidates: Vec<Candidate<M>>,
    /// The chance that the move is right: that no other has a better result with perfect play.
    /// It is 1 only if that is proved.
    pub confidence: f64,
    /// The value of the position, from Max's view. A win comes within its plies, or sooner.
    pub value: Score,
    /// Whether the value is proved, and owes nothing to an estimate.
    pub is_exact: bool,
    /// The play that the search expects, up to a move of chance.
    pub line: Vec<M>,
    /// The calls of the evaluator.
    pub evaluations: u64,
    /// The positions visited, each as often as the search passed through it.
    pub nodes: u64,
}

/// One of the root's moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate<M> {
    /// The move.
    pub mv: M,
    /// Its minimax value, from Max's view. The order of the moves also weighs how sure that is.
    pub value: Score,
    /// The range in which its true value is proved to lie.
    pub proved: RangeInclusive<Score>,
}

impl<M> Decision<M> {
    /// The move to play; `None` if no player is to move.
    pub fn best_move(&self) -> Option<&M> {
        self.line.first()
    }

    /// The other moves that the search looked at, from the strongest down.
    pub fn rivals(&self) -> &[Candidate<M>] {
        self.candidates.get(1..).unwrap_or_default()
    }
}

impl<M: Clone> Model<M> {
    pub(super) fn decision(&self, budget: &Budget) -> Decision<M> {
        let root = &self.graph[ROOT];
        let candidates = root.mover.map_or_else(Vec::new, |side| self.candidates(side));
        let is_exact = root.proved.is_exact();
        let value =
            candidates.first().filter(|_| !is_exact).map_or(self.value(root), |best| best.value);
        Decision {
            candidates,
            confidence: self.confidence(),
            value,
            is_exact,
            line: self.line(),
            evaluations: budget.evaluations(),
            nodes: budget.nodes(),
        }
    }

    fn value(&self, node: &Node) -> Score {
        let ScoreRange { low, high } = node.proved;
        if node.proved.is_exact() {
            return node.proved.value();
        }
        Score::nearest(self.scale.points(node.moments.mean)).max(low).min(high)
    }

    /// The index of the move to play: the leader, or else one that is not yet known to lose, or
    /// else the one whose loss took longest to show.
    fn choice(&self, visit: Visit) -> Option<usize> {
        let node = &self.graph[visit.node];
        let side = node.mover.filter(|_| !node.edges.is_empty())?;
        let opened = self.graph.opened(node);
        let high = |&index: &usize| self.graph[opened[index].child].proved.for_side(side).high;
        let untried = node.has_unopened().then_some(opened.len());
        self.leader(visit).or(untried).or((0..opened.len()).rev().max_by_key(high))
    }

    fn candidates(&self, side: Side) -> Vec<Candidate<M>> {
        let (root, chosen) = (&self.graph[ROOT], self.choice(Visit::ROOT));
        let opened = self.graph.opened(root);
        let rank = |index| (Some(index) == chosen, self.merit(Visit::ROOT, side, index));
        let mut order: Vec<_> = (0..opened.len()).map(|index| (rank(index), index)).collect();
        order.sort_by(|(a, _), (b, _)| b.partial_cmp(a).unwrap_or(std::cmp::Ordering::Equal));
        let candidate = |mv: &M, value, ScoreRange { low, high }| Candidate {
            mv: mv.clone(),
            value,
            proved: low..=high,
        };
        let exact = root.proved.is_exact().then(|| root.proved.value());
        let own = exact.unwrap_or(Score::nearest(root.estimate));
        let untried = self.graph.unopened(root).first().filter(|_| chosen == Some(opened.len()));
        let untried = untried.map(|edge| candidate(&edge.mv, own, ScoreRange::UNPROVED));
        let tried = order.into_iter().map(|(_, index)| {
            let child = &self.graph[opened[index].child];
            candidate(
                &opened[index].mv,
                self.value(child).later(1),
                child.proved.later(1).results_only(),
            )
        });
        untried.into_iter().chain(tried).collect()
    }

    fn line(&self) -> Vec<M> {
        let (mut line, mut visit, mut seen) = (Vec::new(), Visit::ROOT, FxHashSet::default());
        while let Some(index) = self.choice(visit).filter(|_| seen.insert(visit.node)) {
            let next = self.graph.step(visit, line.len(), index);
            line.push(self.graph.edges[next.edge as usize].mv.clone());
            if index == self.graph[visit.node].opened as usize {
                break;
            }
            visit = next;
        }
        line
    }
}
