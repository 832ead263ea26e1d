//! Depth-first proof-number search (Nagai, 2002) over the graph.
//!
//! Several threads may descend at once. Where the defender moves, every reply must be dealt with
//! anyway, so a thread prefers one that no other is busy with.

use std::collections::VecDeque;

use mimav_core::Game;

use super::expand::{Expansion, Reply, examine};
use super::graph::{Graph, ROOT};
use super::node::{Edge, Node, NodeId, Numbers, STUCK};
use super::quota::Quota;
use super::worker::Worker;
use crate::common::{Cursor, Step};

/// Does a share of the work, which grows with the graph. No other thread may be at it.
pub(super) fn advance<G: Game>(worker: &mut Worker<'_, G>, graph: &Graph<G::Move>) -> Step<()> {
    // Cycles can block the descent, or lead it round without end.
    let has_advanced = Descent::round(worker, graph)? || graph.verdict().is_some();
    if has_advanced { Ok(()) } else { Descent::new(worker, graph).expand_all() }
}

/// One thread's way down from the root.
pub(super) struct Descent<'a, 'b, G: Game> {
    worker: &'a mut Worker<'b, G>,
    graph: &'a Graph<G::Move>,
    quota: Quota<'a, G::Move>,
    cursor: Cursor<NodeId>,
    /// The nodes that it is below.
    path: Vec<NodeId>,
    steps_left: usize,
}

impl<'a, 'b, G: Game> Descent<'a, 'b, G> {
    fn new(worker: &'a mut Worker<'b, G>, graph: &'a Graph<G::Move>) -> Self {
        worker.walk.rewind(0);
        let (quota, steps_left) = (Quota::new(graph, worker.context), 2_000 + graph.len() / 8);
        Self { worker, graph, quota, cursor: Cursor::default(), path: Vec::new(), steps_left }
    }

    /// Searches for a while, and says whether it has expanded a node.
    pub(super) fn round(worker: &'a mut Worker<'b, G>, graph: &'a Graph<G::Move>) -> Step<bool> {
        let mut descent = Self::new(worker, graph);
        descent.descend(ROOT, Numbers { proof: STUCK, disproof: STUCK })?;
        Ok(descent.quota.expansions > 0)
    }

    /// Works below a node until one of its numbers reaches its limit.
    fn descend(&mut self, id: NodeId, limit: Numbers) -> Step<()> {
        let graph = self.graph;
        if graph[id].is_leaf() {
            return self.expand(id);
        }
        if graph[id].verdict().is_some() {
            return Ok(());
        }
        if self.path.len() >= self.worker.context.depth_limit as usize {
            graph.update(id, Numbers::BLOCKED);
            return Ok(());
        }
        self.enter(id);
        let numbers = loop {
            self.worker.walk.visit()?;
            self.steps_left = self.steps_left.saturating_sub(1);
            let numbers = graph.backed_up(id, &self.path);
            if numbers.proof >= limit.proof
                || numbers.disproof >= limit.disproof
                || self.steps_left == 0
            {
                break numbers;
            }
            let Some((edge, limit)) = self.most_proving(id, numbers, limit) else { continue };
            let child = self.child_of(id, edge);
            if !graph.is_on(&self.path, child) {
                self.descend(child, limit)?;
            }
        };
        self.leave();
        graph.update(id, numbers);
        Ok(())
    }

    /// The mover's most promising edge, and the limits at which another would take its place. There
    /// is none if other threads have overtaken the node's `numbers`.
    fn most_proving(
        &self,
        id: NodeId,
        numbers: Numbers,
        limit: Numbers,
    ) -> Option<(&'a Edge<G::Move>, Numbers)> {
        let (graph, node) = (self.graph, &self.graph[id]);
        let own = |numbers: Numbers| numbers.for_mover(node.attacking);
        let choose = |avoids_others: bool| {
            let (mut best, mut chosen, mut second) = (None, Numbers::DISPROVED, STUCK);
            for edge in node.edges() {
                if avoids_others && edge.child().is_some_and(|id| graph[id].is_visited()) {
                    continue;
                }
                let numbers = own(graph.numbers_of(edge, &self.path));
                second = second.min(numbers.proof.max(chosen.proof));
                if numbers.proof < chosen.proof {
                    (best, chosen) = (Some(edge), numbers);
                }
            }
            Some((best?, chosen, second)).filter(|_| (1..own(limit).proof).contains(&chosen.proof))
        };
        let is_shared = !node.attacking && self.worker.context.threads > 1;
        let (best, chosen, second) =
            is_shared.then(|| choose(true)).flatten().or_else(|| choose(false))?;
        // The margin over the second best saves switching back and forth (Pawlewicz and Lew).
        let mut limit = own(Numbers {
            proof: own(limit).proof.min(second + second / 100 + 1),
            disproof: own(limit).disproof - own(numbers).disproof + chosen.disproof,
        });
        limit.proof = limit.proof.saturating_sub(best.penalty.into());
        Some((best, limit))
    }

    /// Gives a leaf its moves, or settles it, unless it lies at the depth limit. If another thread
    /// is at it, this one waits for that.
    fn expand(&mut self, id: NodeId) -> Step<()> {
        let (graph, node) = (self.graph, &self.graph[id]);
        if node.origin.depth >= self.worker.context.depth_limit {
            graph.update(id, Numbers::BLOCKED);
            return Ok(());
        }
        let parent = self.path.last().copied().filter(|_| node.attacking);
        if self.enter(id) && node.is_leaf() {
            self.quota.take_expansion()?;
            self.worker.walk.visit()?;
            self.go_to(id);
            let killers = parent.map_or_else(Vec::new, |parent| graph.winning_answers(parent));
            let expansion = examine(self.worker, graph.attacker, &killers)?;
            self.attach(id, expansion);
        }
        self.leave();
        while node.is_leaf() && node.is_visited() {
            self.worker.walk.visit()?;
            std::thread::yield_now();
        }
        Ok(())
    }

    /// Gives a leaf its moves, one for each set of images among the defender's, or settles it.
    fn attach(&mut self, id: NodeId, expansion: Expansion<G::Move>) {
        let (graph, mut edges) = (self.graph, Vec::new());
        match expansion {
            Expansion::Win(mv) => {
                if let Some(mv) = mv.filter(|_| id == ROOT) {
                    graph.forced_win.get_or_init(|| mv);
                }
                return graph.update(id, Numbers::PROVED.for_mover(graph[id].attacking));
            }
            Expansion::Attacks(attacks) => edges = attacks,
            Expansion::Defences(replies) => {
                for (mv, reply) in replies {
                    let child = Some(match reply {
                        Reply::End(end) => end,
                        Reply::Open { key, attacking } => {
                            self.node_after(id, &mv, key, Numbers::UNKNOWN, attacking)
                        }
                    });
                    if edges.iter().all(|edge| edge.child() != child) {
                        edges.push(Edge::new(mv, child, 1));
                    }
                }
            }
        }
        self.quota.add_bytes(size_of_val(&edges[..]));
        graph[id].set_edges(edges);
        graph.update(id, graph.backed_up(id, &self.path));
    }

    /// Finds the node that an edge of `id` leads to.
    fn child_of(&mut self, id: NodeId, edge: &Edge<G::Move>) -> NodeId {
        edge.child().unwrap_or_else(|| {
            self.go_to(id);
            self.worker.walk.play(edge.mv.clone());
            let game = &*self.worker.walk.game;
            let attacking = game.turn().side() == Some(self.graph.attacker);
            let numbers = Numbers { proof: edge.estimate.into(), disproof: 1 };
            edge.lead_to(self.node_after(id, &edge.mv, game.canonical_key(), numbers, attacking))
        })
    }

    /// The node with this key, to which `mv` leads from `id`. If it is new, it gets `numbers`.
    fn node_after(
        &mut self,
        id: NodeId,
        mv: &G::Move,
        key: Option<u128>,
        numbers: Numbers,
        attacking: bool,
    ) -> NodeId {
        self.graph.insert(self.worker.thread, key, || {
            // Lists and maps keep as much room spare as they fill.
            self.quota.add_bytes(2 * (size_of::<Node<G::Move>>() + size_of::<(u128, NodeId)>()));
            Node::new(self.graph[id].origin.then(id, mv.clone()), numbers, attacking)
        })
    }

    /// Expands every open leaf that the root can reach, and settles what follows from that. If
    /// there is none, the defender can stay among the open nodes for ever, and so holds them.
    fn expand_all(&mut self) -> Step<()> {
        let (graph, open) = (self.graph, self.open_nodes()?);
        let (mut too_deep, mut settled_any) = (false, false);
        for &id in open.iter().rev() {
            self.worker.walk.visit()?;
            if graph[id].edges().is_empty() {
                too_deep |= graph[id].origin.depth >= self.worker.context.depth_limit;
                self.expand(id)?;
            } else {
                graph.update(id, graph.backed_up(id, &[]));
            }
            settled_any |= graph[id].verdict().is_some();
        }
        if self.quota.expansions == 0 && !settled_any {
            if too_deep {
                return Err(self.worker.walk.fail_too_deep());
            }
            open.into_iter().for_each(|id| graph.update(id, Numbers::DISPROVED));
        }
        Ok(())
    }

    /// The unsettled nodes that the root reaches through others of their kind, the nearest first.
    fn open_nodes(&mut self) -> Step<Vec<NodeId>> {
        let (graph, mut open, mut queue) = (self.graph, Vec::new(), VecDeque::from([ROOT]));
        let mut seen = rustc_hash::FxHashSet::from_iter([ROOT]);
        while let Some(id) = queue.pop_front() {
            open.push(id);
            for edge in graph[id].edges() {
                self.worker.walk.visit()?;
                self.quota.check_memory()?;
                let child = self.child_of(id, edge);
                if graph[child].verdict().is_none() && seen.insert(child) {
                    queue.push_back(child);
                }
            }
        }
        Ok(open)
    }

    fn go_to(&mut self, id: NodeId) {
        self.cursor.go_to(&mut self.worker.walk, id, |id| &self.graph[id].origin);
    }

    /// Says whether no other thread is at the node.
    fn enter(&mut self, id: NodeId) -> bool {
        self.path.push(id);
        self.graph[id].enter()
    }

    fn leave(&mut self) {
        if let Some(id) = self.path.pop() {
            self.graph[id].leave();
        }
    }
}

/// A thread that halts or panics must not keep others waiting for its nodes.
impl<G: Game> Drop for Descent<'_, '_, G> {
    fn drop(&mut self) {
        self.path.iter().for_each(|&id| self.graph[id].leave());
    }
}
