//! Backing up: what a position's moves prove of it, and what they lead the search to believe.

use mimav_core::{Bounds, GameError, Score, Side, Value};

use super::belief::{Belief, Best};
use super::graph::{Edge, Graph, Node, Visit, ply_mark};
use super::moments::{Moments, NARROWING};
use super::scale::{FURTHEST, Scale, correlation};
use crate::common::{NodeId, ROOT, ScoreRange};

/// A graph with the scale in which its beliefs are held.
pub(super) struct Model<M> {
    pub(super) graph: Graph<M>,
    pub(super) scale: Scale,
}

/// One of the things that a position's value rests on: an opened move, or all the others together.
#[derive(Clone, Copy)]
pub(super) struct Branch<T> {
    pub(super) value: T,
    /// Whether a descent that takes it can find something to open.
    pub(super) is_open: bool,
}

impl<M: Clone> Model<M> {
    /// Brings a node up to date with its children. The nodes above it must be marked with their
    /// plies.
    pub(super) fn back_up(&mut self, visit: Visit) -> Result<(), GameError> {
        let node = &self.graph[visit.node];
        if node.is_awaited() {
            return Ok(());
        }
        let is_proved = |edge: &Edge<M>| self.graph[edge.child].proved != ScoreRange::UNPROVED;
        if self.graph.opened(node).iter().any(is_proved) {
            let (proved, secured_by) = match node.mover {
                Some(side) => self.proved_choice(node, side),
                None => (self.proved_chance(node)?, None),
            };
            let node = &mut self.graph[visit.node];
            (node.proved, node.secured_by) = (proved, secured_by);
        }
        let node = &self.graph[visit.node];
        let (belief, moments, is_open) = if node.proved.is_exact() {
            let value = node.proved.value();
            let moments = Moments::estimate(self.scale.scaled_in_mean(value), 0.0);
            (Belief::certain(self.scale.scaled_score(value)), moments, false)
        } else if self.graph.has_chance {
            let (moments, is_open) = self.moments(visit);
            (node.belief, moments, is_open)
        } else {
            self.belief(visit)
        };
        let node = &mut self.graph[visit.node];
        (node.belief, node.moments, node.is_open) = (belief, moments, is_open);
        Ok(())
    }

    /// Call this when a node's estimate or its opened moves change.
    #[inline]
    pub(super) fn update_unopened(&mut self, id: NodeId) {
        if self.graph[id].has_unopened() {
            self.graph[id].unopened =
                self.scale.estimate_unopened(&self.graph[id], self.graph.has_chance);
        }
    }

    /// Backs up every node that the root leads to, children first. Backing up along a line leaves
    /// a node's other parents behind, and a new scale outdates them all.
    pub(super) fn refresh(&mut self) -> Result<(), GameError> {
        let mut is_seen = vec![false; self.graph.nodes.len()];
        let (mut stack, mut result) = (vec![(Visit::ROOT, 0)], Ok(()));
        (is_seen[ROOT as usize], self.graph[ROOT].ply) = (true, Some(0));
        while let Some((visit, index)) = stack.pop() {
            if index == self.graph[visit.node].opened as usize {
                self.update_unopened(visit.node);
                result = result.and(self.back_up(visit));
                self.graph[visit.node].ply = None;
                continue;
            }
            let next = self.graph.step(visit, stack.len(), index);
            stack.push((visit, index + 1));
            self.graph.has_cycle |= self.graph[next.node].ply.is_some();
            if !std::mem::replace(&mut is_seen[next.node as usize], true) {
                self.graph[next.node].ply = Some(ply_mark(stack.len()));
                stack.push((next, 0));
            }
        }
        result
    }

    #[inline]
    fn proved_choice(&self, node: &Node, side: Side) -> (ScoreRange, Option<u16>) {
        let (ScoreRange { mut low, high }, mut secured_by) =
            (node.proved.for_side(side), node.secured_by);
        let mut hope = if node.has_unopened() { high } else { low };
        for (index, edge) in self.graph.opened(node).iter().enumerate() {
            let child = self.graph[edge.child].proved.for_side(side).later(1).results_only();
            // Only a strict gain changes the move, so following such moves cannot go in circles.
            if child.low > low {
                (low, secured_by) = (child.low, Some(index as u16));
            }
            hope = hope.max(child.high);
        }
        (ScoreRange { low, high: high.min(hope).max(low) }.for_side(side), secured_by)
    }

    fn proved_chance(&self, node: &Node) -> Result<ScoreRange, GameError> {
        let outcomes =
            self.graph.opened(node).iter().map(|e| (e.weight, self.graph[e.child].proved));
        let exact = outcomes.clone().filter(|(_, proved)| proved.is_exact());
        if exact.clone().count() == node.edges.len() {
            let values: Vec<_> = exact.map(|(w, proved)| (w, proved.value().later(1))).collect();
            let Scale { bounds, .. } = &self.scale;
            let stated = Bounds::new(Score::nearest(*bounds.low()), Score::nearest(*bounds.high()));
            let bounds = stated.ok().filter(|_| bounds.is_stated()).unwrap_or_default();
            return Score::average(&values, &bounds).map(ScoreRange::exactly);
        }
        let mut winners =
            outcomes.map(|(_, proved)| proved.value().winner().filter(|_| proved.is_exact()));
        let first = winners.next();
        if !self.scale.bounds.is_stated() && winners.any(|winner| Some(winner) != first) {
            return Err(GameError::WinWithoutBounds);
        }
        Ok(node.proved)
    }

    /// Whether the move leads back to a position on the line, with no chance in between.
    #[inline]
    fn is_repetition(&self, from: Visit, child: &Node) -> bool {
        child.ply.is_some_and(|ply| ply >= from.since_chance)
            && self.graph[from.node].mover.is_some()
            && !child.proved.is_exact()
    }

    #[inline]
    pub(super) fn is_open(&self, node: &Node, child: &Node) -> bool {
        child.is_open && child.ply.is_none() && node.depends_on(child)
    }

    #[inline]
    pub(super) fn belief_after(&self, from: Visit, edge: &Edge<M>) -> Branch<Belief> {
        let child = &self.graph[edge.child];
        let is_open = self.is_open(&self.graph[from.node], child);
        let value = match is_open {
            true => child.belief,
            false if self.is_repetition(from, child) => {
                Belief::certain(self.scale.scaled_score(Score::ZERO))
            }
            false => child.belief.settled(),
        };
        Branch { value, is_open }
    }

    #[inline]
    pub(super) fn moments_after(&self, from: Visit, edge: &Edge<M>) -> Branch<Moments> {
        let child = &self.graph[edge.child];
        let is_open = self.is_open(&self.graph[from.node], child);
        let value = match is_open {
            true => child.moments,
            false if self.is_repetition(from, child) => {
                Moments::estimate(self.scale.scaled(0.0), 0.0)
            }
            false => Moments { relevance: 0.0, ..child.moments },
        };
        Branch { value, is_open }
    }

    /// The belief in an unproved node of a game without chance, and its minimax value.
    #[inline]
    fn belief(&self, visit: Visit) -> (Belief, Moments, bool) {
        let node = &self.graph[visit.node];
        let (mut best, sign) = (Best::new(node.actor, correlation(node)), node.actor.sign() as f32);
        let (mut value, mut is_open) = (-FURTHEST, node.has_unopened());
        if is_open {
            best.include(&Belief::of(&node.unopened));
            value = sign * node.unopened.mean;
        }
        for edge in self.graph.opened(node) {
            let child = &self.graph[edge.child];
            let mean = if self.is_open(node, child) {
                best.include(&child.belief);
                is_open = true;
                child.moments.mean
            } else {
                best.include(&self.belief_after(visit, edge).value);
                self.moments_after(visit, edge).value.mean
            };
            value = if sign * mean > value { sign * mean } else { value };
        }
        let (mut belief, mut value) = (best.belief(), sign * value);
        let ScoreRange { low, high } = node.proved;
        if node.proved != ScoreRange::UNPROVED {
            let [low, high] = [low, high].map(|bound| self.scale.scaled_score(bound));
            (belief, value) = (belief.within(low, high), value.max(low).min(high));
        }
        (belief, Moments::estimate(value, 0.0), is_open)
    }

    /// What a node's value rests on, in a game with chance: each opened move, and then all the
    /// unopened ones as one.
    pub(super) fn branches(&self, visit: Visit) -> impl Iterator<Item = Branch<Moments>> + Clone {
        let node = &self.graph[visit.node];
        let unopened =
            node.has_unopened().then_some(Branch { value: node.unopened, is_open: true });
        self.graph
            .opened(node)
            .iter()
            .map(move |edge| self.moments_after(visit, edge))
            .chain(unopened)
    }

    /// Calls `weigh` with each of the [`branches`](Self::branches) and the share that it has in
    /// the node's value: its probability, or its chance to beat the best of the others.
    pub(super) fn weigh_branches(&self, visit: Visit, mut weigh: impl FnMut(Branch<Moments>, f32)) {
        let node = &self.graph[visit.node];
        let Some(side) = node.mover else {
            let weights = self.graph.opened(node).iter().map(|edge| edge.weight as f32);
            let unopened: f32 =
                self.graph.unopened(node).iter().map(|edge| edge.weight as f32).sum();
            let total = weights.clone().sum::<f32>() + unopened;
            let shares =
                weights.chain([unopened]).map(|w| if total > 0.0 { w / total } else { 1.0 });
            let branches = self.branches(visit).zip(shares);
            return branches.for_each(|(branch, share)| weigh(branch, share));
        };
        let worst = Moments::estimate(-2.0 * side.sign() as f32 * FURTHEST, 0.0);
        let (mut leader, mut first, mut second) = (0, worst, worst);
        for (index, Branch { value, .. }) in self.branches(visit).enumerate() {
            if side.prefers(&f64::from(value.mean), &first.mean.into()) {
                (leader, first, second) = (index, value, first);
            } else if side.prefers(&f64::from(value.mean), &second.mean.into()) {
                second = value;
            }
        }
        for (index, branch) in self.branches(visit).enumerate() {
            let above = branch.value.chance_above(if index == leader { &second } else { &first });
            weigh(branch, if side == Side::Max { above } else { 1.0 - above });
        }
    }

    /// The moments of an unproved node of a game with chance.
    fn moments(&self, visit: Visit) -> (Moments, bool) {
        let node = &self.graph[visit.node];
        if node.opened == 0 {
            return (node.unopened, true);
        }
        let (mut sum, mut shares, mut is_open) = (Moments::default(), 0.0, false);
        let (mut best, mut last_share) = (-node.actor.sign() as f32 * FURTHEST, 0.0);
        self.weigh_branches(visit, |branch, share| {
            sum.add(&branch.value, share);
            last_share = share;
            (shares, is_open) = (shares + share, is_open | branch.is_open);
            if node.actor.prefers(&f64::from(branch.value.mean), &best.into()) {
                best = branch.value.mean;
            }
        });
        if node.mover.is_some() {
            (sum.mean, sum.deviation) = (best, sum.deviation / shares / NARROWING);
        } else if node.has_unopened() && node.is_estimated() {
            // The first outcomes are no fair sample: in Pig the very first is the one that loses
            // the stake. So the node's own estimate stands until nearly all are opened.
            let cube = (1.0 - last_share) * (1.0 - last_share) * (1.0 - last_share);
            sum.mean = node.unopened.mean + (sum.mean - node.unopened.mean) * cube * cube;
        }
        if node.mover.is_none() && node.is_estimated() {
            sum.damp(&self.scale.own(node));
        }
        let ScoreRange { low, high } = node.proved;
        let limit = |bound: Score| self.scale.scaled_score(bound);
        (Moments { mean: sum.mean.max(limit(low)).min(limit(high)), ..sum }, is_open)
    }
}
