//! Depth-first proof-number search (Nagai, 2002) over the graph.
//!
//! Several threads may descend at once. Where the defender moves, every reply must be dealt with
//! anyway, so a thread prefers one that no other is busy with.

use std::collections::VecDeque;
use std::sync::Mutex;

use mimav_core::Game;

use super::access::Access;
use super::expand::{attach, child_of, examine};
use super::graph::{Graph, Numbers, STUCK};
use super::worker::Worker;
use crate::common::{Halt, NodeId, ROOT, Step};
use crate::solver::error::SolveError;

/// Does a share of the work, which grows with the graph. No other thread may be at it.
pub(super) fn advance<G: Game>(
    worker: &mut Worker<'_, G>,
    graph: &Mutex<Graph<G::Move>>,
) -> Step<()> {
    // Cycles can block the descent, or lead it round without end.
    let has_advanced = Descent::round(worker, graph)? || Access::new(graph).verdict().is_some();
    if has_advanced { Ok(()) } else { Descent::new(worker, graph).expand_all() }
}

/// One thread's way down from the root.
pub(super) struct Descent<'a, 'b, G: Game> {
    worker: &'a mut Worker<'b, G>,
    graph: Access<'a, G::Move>,
    /// The nodes that it is below.
    path: Vec<NodeId>,
    steps_left: usize,
}

impl<'a, 'b, G: Game> Descent<'a, 'b, G> {
    fn new(worker: &'a mut Worker<'b, G>, graph: &'a Mutex<Graph<G::Move>>) -> Self {
        worker.walk.rewind(0);
        let graph = Access::new(graph);
        Self { worker, steps_left: 2_000 + graph.nodes.len() / 8, graph, path: Vec::new() }
    }

    /// Searches for a while, and says whether the graph has grown.
    pub(super) fn round(
        worker: &'a mut Worker<'b, G>,
        graph: &'a Mutex<Graph<G::Move>>,
    ) -> Step<bool> {
        let mut descent = Self::new(worker, graph);
        let expansions = descent.graph.expansions;
        descent.descend(ROOT, Numbers { proof: STUCK, disproof: STUCK })?;
        Ok(descent.graph.expansions > expansions)
    }

    /// Works below a node until one of its numbers reaches its limit.
    fn descend(&mut self, id: NodeId, limit: Numbers) -> Step<()> {
        while self.graph.nodes[id].is_being_expanded() {
            self.worker.walk.visit()?;
            self.graph.without(std::thread::yield_now);
        }
        if self.graph.nodes[id].numbers.verdict().is_some() {
            return Ok(());
        }
        if self.graph.nodes[id].edges.is_empty() {
            return self.expand(id);
        }
        if self.path.len() >= self.worker.terms.depth_limit as usize {
            self.graph.update(id, Numbers::BLOCKED);
            return Ok(());
        }
        self.enter(id);
        let numbers = loop {
            self.worker.walk.visit()?;
            self.steps_left = self.steps_left.saturating_sub(1);
            let numbers = self.graph.backed_up(id, &self.path);
            if numbers.proof >= limit.proof
                || numbers.disproof >= limit.disproof
                || self.steps_left == 0
            {
                break numbers;
            }
            let (edge, limit) = self.most_proving(id, numbers, limit);
            let child = child_of(&mut self.graph, &mut self.worker.walk, id, edge);
            if !self.graph.is_on(&self.path, child) {
                self.descend(child, limit)?;
            }
        };
        self.leave();
        self.graph.update(id, numbers);
        Ok(())
    }

    fn enter(&mut self, id: NodeId) {
        self.graph.nodes[id].visitors += 1;
        self.path.push(id);
    }

    /// Gives a leaf its moves, or settles it, unless it lies at the depth limit.
    fn expand(&mut self, id: NodeId) -> Step<()> {
        if self.graph.nodes.depth(id) >= self.worker.terms.depth_limit {
            self.graph.update(id, Numbers::BLOCKED);
            return Ok(());
        }
        self.worker.terms.take_expansion(self.graph.bytes())?;
        self.worker.walk.visit()?;
        self.graph.nodes.go_to(&mut self.worker.walk, id);
        let attacker = self.graph.attacker;
        let parent = self.path.last().filter(|_| self.graph.nodes[id].attacking);
        let killers = parent.map_or_else(Vec::new, |&parent| self.graph.winning_answers(parent));
        self.enter(id);
        let expansion = self.graph.without(|| examine(self.worker, attacker, &killers))?;
        self.leave();
        attach(&mut self.graph, id, expansion, &self.path);
        Ok(())
    }

    /// The mover's most promising edge, and the limits at which another would take its place.
    fn most_proving(&self, id: NodeId, numbers: Numbers, limit: Numbers) -> (u32, Numbers) {
        let node = &self.graph.nodes[id];
        let own = |numbers: Numbers| numbers.for_mover(node.attacking);
        let choose = |avoids_others: bool| {
            let (mut best, mut chosen, mut second) = (0, Numbers::DISPROVED, STUCK);
            for (index, edge) in node.edges.clone().zip(self.graph.edges_of(id)) {
                if avoids_others && edge.child.is_some_and(|id| self.graph.nodes[id].visitors > 0) {
                    continue;
                }
                let numbers = own(self.graph.numbers_of(edge, &self.path));
                second = second.min(numbers.proof.max(chosen.proof));
                if numbers.proof < chosen.proof {
                    (best, chosen) = (index, numbers);
                }
            }
            (best, chosen, second)
        };
        let free = (!node.attacking && self.worker.terms.threads > 1).then(|| choose(true));
        let free = free.filter(|(_, chosen, _)| chosen.proof < own(limit).proof);
        let (best, chosen, second) = free.unwrap_or_else(|| choose(false));
        // The margin over the second best saves switching back and forth (Pawlewicz and Lew).
        let mut limit = own(Numbers {
            proof: own(limit).proof.min(second + second / 100 + 1),
            disproof: own(limit).disproof - own(numbers).disproof + chosen.disproof,
        });
        limit.proof -= u64::from(self.graph.edges[best as usize].penalty);
        (best, limit)
    }

    /// Expands every open leaf that the root can reach, and settles what follows from that. If
    /// there is none, the defender can stay among the open nodes for ever, and so holds them.
    fn expand_all(&mut self) -> Step<()> {
        let open = self.open_nodes()?;
        let (expansions, mut too_deep, mut settled_any) = (self.graph.expansions, false, false);
        for &id in open.iter().rev() {
            self.worker.walk.visit()?;
            if self.graph.nodes[id].edges.is_empty() {
                too_deep |= self.graph.nodes.depth(id) >= self.worker.terms.depth_limit;
                self.expand(id)?;
            } else {
                let numbers = self.graph.backed_up(id, &[]);
                self.graph.update(id, numbers);
            }
            settled_any |= self.graph.nodes[id].numbers.verdict().is_some();
        }
        if self.graph.expansions == expansions && !settled_any {
            if too_deep {
                return Err(self.worker.walk.fail_with(|_| SolveError::TOO_DEEP));
            }
            open.into_iter().for_each(|id| self.graph.update(id, Numbers::DISPROVED));
        }
        Ok(())
    }

    /// The unsettled nodes that the root reaches through others of their kind, the nearest first.
    fn open_nodes(&mut self) -> Step<Vec<NodeId>> {
        let (mut open, mut queue) = (Vec::new(), VecDeque::from([ROOT]));
        let mut seen = rustc_hash::FxHashSet::from_iter([ROOT]);
        while let Some(id) = queue.pop_front() {
            open.push(id);
            for edge in self.graph.nodes[id].edges.clone() {
                self.worker.walk.visit()?;
                if self.graph.bytes() > self.worker.terms.most_bytes {
                    return Err(Halt);
                }
                let child = child_of(&mut self.graph, &mut self.worker.walk, id, edge);
                if self.graph.nodes[child].numbers.verdict().is_none() && seen.insert(child) {
                    queue.push_back(child);
                }
            }
        }
        Ok(open)
    }

    fn leave(&mut self) {
        if let Some(id) = self.path.pop() {
            self.graph.nodes[id].visitors -= 1;
        }
    }
}

/// A thread that halts or panics must not keep others waiting for its nodes.
impl<G: Game> Drop for Descent<'_, '_, G> {
    fn drop(&mut self) {
        self.graph.regain();
        while !self.path.is_empty() {
            self.leave();
        }
    }
}
