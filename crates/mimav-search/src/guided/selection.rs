//! Choosing where to look: down to the evaluation that is most likely to change the decision.

use std::collections::VecDeque;

use mimav_core::Side;

use super::backup::{Branch, Model};
use super::belief::{Belief, Best, Lanes};
use super::graph::{Graph, Node, Visit};
use super::scale::correlation;
use crate::common::{NodeId, ROOT};

/// The threshold to follow when there is no leader to compare with.
const MIDDLE: usize = 4;

/// How much a doubt about the leader counts beside one about a rival, and what it counts even where
/// no rival is near.
const LEADER_WEIGHT: f32 = 0.8;
const LEAST_WEIGHT: f32 = 0.005;

/// Among many replies the small chances add up, so that a move looks the better the fewer good
/// answers it leaves. There a spread of minimax value counts as this many thresholds.
const MINIMAX_WEIGHT: f32 = 0.45;

/// The index of the branch with the highest urgency so far. That of the unopened moves is the
/// number of the opened ones.
struct MostUrgent {
    chosen: Option<usize>,
    urgency: f32,
    next: usize,
}

impl MostUrgent {
    fn new() -> Self {
        Self { chosen: None, urgency: f32::NEG_INFINITY, next: 0 }
    }

    /// Says whether the branch is now the chosen one.
    #[inline]
    fn offer(&mut self, is_open: bool, urgency: f32) -> bool {
        let is_chosen = is_open && urgency > self.urgency;
        if is_chosen {
            (self.chosen, self.urgency) = (Some(self.next), urgency);
        }
        self.next += 1;
        is_chosen
    }
}

impl<M: Clone> Model<M> {
    /// The branch to follow from the root, and the threshold at which it matters most.
    ///
    /// A rival matters where no other move passes the threshold, since it could then take the lead.
    /// The leader matters where another does, since it could then lose it.
    pub(super) fn select_at_root(&self) -> (Option<usize>, usize) {
        let (root, mut urgent) = (&self.graph[ROOT], MostUrgent::new());
        let (Some(side), Some(leader)) = (root.mover, self.leader(Visit::ROOT)) else {
            return (self.select(Visit::ROOT, MIDDLE), MIDDLE);
        };
        if self.graph.has_chance {
            self.weigh_branches(Visit::ROOT, |branch, share| {
                urgent.offer(branch.is_open, branch.value.relevance * share.min(1.0 - share));
            });
            return (urgent.chosen, 0);
        }
        let (leader_short, rivals_short) = self.standings(side, leader);
        let mut threshold = 0;
        for (index, Branch { value, is_open }) in self.beliefs(Visit::ROOT).enumerate() {
            let urgency = match index == leader {
                true => value.relevance * ((1.0 - rivals_short) * LEADER_WEIGHT + LEAST_WEIGHT),
                false => value.urgency(side) * leader_short * rivals_short,
            };
            let urgency = urgency.to_array();
            let best = (1..urgency.len())
                .fold(0, |best, k| if urgency[k] > urgency[best] { k } else { best });
            if urgent.offer(is_open, urgency[best]) {
                threshold = best;
            }
        }
        (urgent.chosen, threshold)
    }

    /// At each threshold, the chance that the root's leader falls short, and that all its rivals do.
    pub(super) fn standings(&self, side: Side, leader: usize) -> (Lanes, Lanes) {
        let (mut leader_short, mut rivals) =
            (Lanes::ONE, Best::new(side, correlation(&self.graph[ROOT])));
        for (index, Branch { value, .. }) in self.beliefs(Visit::ROOT).enumerate() {
            if index == leader {
                leader_short = value.short_of(side);
            } else {
                rivals.include(&value);
            }
        }
        (leader_short, rivals.short())
    }

    /// The branch to follow below the root: the one that can move the node's value most.
    #[inline]
    pub(super) fn select(&self, visit: Visit, threshold: usize) -> Option<usize> {
        let (node, mut urgent) = (&self.graph[visit.node], MostUrgent::new());
        if node.proved.is_exact() {
            return None;
        }
        if node.opened == 0 {
            return Some(0);
        }
        if self.graph.has_chance {
            self.weigh_branches(visit, |branch, share| {
                urgent.offer(branch.is_open, branch.value.relevance * share);
            });
        } else {
            let urgency = |belief: &Belief| belief.urgency(node.actor).as_array_ref()[threshold];
            for edge in self.graph.opened(node) {
                let child = &self.graph[edge.child];
                urgent.offer(self.is_open(node, child), urgency(&child.belief));
            }
            if node.has_unopened() {
                urgent.offer(true, urgency(&Belief::of(&node.unopened)));
            }
        }
        urgent.chosen
    }

    /// What a node's value rests on, in a game without chance: each opened move, and then all the
    /// unopened ones as one.
    #[inline]
    pub(super) fn beliefs(&self, visit: Visit) -> impl Iterator<Item = Branch<Belief>> {
        let node = &self.graph[visit.node];
        let unopened = node
            .has_unopened()
            .then(|| Branch { value: Belief::of(&node.unopened), is_open: true });
        self.graph
            .opened(node)
            .iter()
            .map(move |edge| self.belief_after(visit, edge))
            .chain(unopened)
    }

    /// The opened moves that may still be the best, by index.
    pub(super) fn contenders(&self, node: &Node, side: Side) -> impl Iterator<Item = usize> {
        let low = node.proved.for_side(side).low;
        let opened = self.graph.opened(node);
        (0..opened.len()).filter(move |&index| {
            let high = self.graph[opened[index].child].proved.for_side(side).high;
            let is_secured = node.secured_by == Some(index as u16);
            high.winner() != Some(Side::Min)
                && (is_secured || high > low && !node.proved.is_exact())
        })
    }

    /// How good an opened move looks to `side`. Where the thresholds see no difference, the
    /// minimax value decides.
    pub(super) fn merit(&self, visit: Visit, side: Side, index: usize) -> (f32, f32) {
        let edge = &self.graph.opened(&self.graph[visit.node])[index];
        let mean = side.sign() as f32 * self.moments_after(visit, edge).value.mean;
        if self.graph.has_chance {
            return (0.0, mean);
        }
        let weight = if self.graph[visit.node].is_wide() { MINIMAX_WEIGHT } else { 0.0 };
        let shortfall = self.belief_after(visit, edge).value.shortfall(side);
        (weight * mean.clamp(-20.0, 20.0) - shortfall, mean)
    }

    /// The contender that looks best.
    pub(super) fn leader(&self, visit: Visit) -> Option<usize> {
        let node = &self.graph[visit.node];
        let side = node.mover?;
        let merits =
            self.contenders(node, side).map(|index| (index, self.merit(visit, side, index)));
        merits.reduce(|a, b| if b.1 > a.1 { b } else { a }).map(|(index, _)| index)
    }

    /// Whether the root's best move is known, though its value may not be.
    pub(super) fn is_decided(&self) -> bool {
        let root = &self.graph[ROOT];
        let is_alone = |side| {
            let unopened = self.graph.unopened(root).len();
            unopened <= 1 && unopened + self.contenders(root, side).count() <= 1
        };
        root.proved.is_exact() || root.mover.is_some_and(is_alone)
    }
}

/// The nodes that still have a move to open, for when cycles or the depth limit hide them from a
/// descent. They are found breadth first, so each has a shortest line.
#[derive(Default)]
pub(super) struct Backlog {
    /// For each node that was reached, its parent and the index of the move from there.
    reached_by: Vec<Option<(NodeId, usize)>>,
    nodes: VecDeque<NodeId>,
}

impl Backlog {
    pub(super) fn new<M: Clone>(graph: &Graph<M>, depth: u32) -> Self {
        let mut backlog = Self { reached_by: vec![None; graph.nodes.len()], ..Self::default() };
        let mut queue = VecDeque::from([(ROOT, 0)]);
        while let Some((id, ply)) = queue.pop_front().filter(|(_, ply)| *ply < depth) {
            let node = &graph[id];
            if node.has_unopened() && !node.is_awaited() {
                backlog.nodes.push_back(id);
            }
            for (index, edge) in graph.opened(node).iter().enumerate() {
                let child = &graph[edge.child];
                let reached_by = &mut backlog.reached_by[edge.child as usize];
                if edge.child != ROOT
                    && reached_by.is_none()
                    && !child.proved.is_exact()
                    && node.depends_on(child)
                {
                    *reached_by = Some((id, index));
                    queue.push_back((edge.child, ply + 1));
                }
            }
        }
        backlog
    }

    /// The indices of the moves that lead to the next such node, last first.
    pub(super) fn pop(&mut self) -> Option<Vec<usize>> {
        let last = self.reached_by[self.nodes.pop_front()? as usize];
        let steps = std::iter::successors(last, |(parent, _)| self.reached_by[*parent as usize]);
        Some(steps.map(|(_, index)| index).collect())
    }
}
