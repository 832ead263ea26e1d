//! Lower bounds on the changes that meet a demand, from proofs that share no leaf.
//!
//! A node is *met* if it needs no change, *dead* if it needs more than the cap, and otherwise
//! *live*. One dead child kills a node of the defender, so its other children are never visited.
//! The live nodes that remain are all that an attack within the cap can use.

use mimav_tree::Kind;

use crate::count::IMPOSSIBLE;
use crate::graph::{Demand, Explorer, Graph, Id, Reading, Step};

pub(super) struct Floors {
    pub(super) demand: Demand,
    cap: u32,
    /// By node, its floor plus 1, saturating; 0 if that is not known yet.
    floors: Vec<u32>,
    /// By node: `round` if no further proof can use it, and `attempt` if the next proof can.
    marks: Vec<u32>,
    round: u32,
    attempt: u32,
    /// The edges looked at while proofs were sought, which are not yet paid for.
    ticks: usize,
}

impl Floors {
    pub(super) fn new(demand: Demand, cap: u32) -> Self {
        Self { demand, cap, floors: Vec::new(), marks: Vec::new(), round: 0, attempt: 0, ticks: 0 }
    }

    pub(super) fn is_dead(&self, floor: u32) -> bool {
        floor > self.cap
    }

    /// A lower bound on the changes with which the node meets the demand. It is 0 only if none are
    /// needed.
    #[inline]
    pub(super) fn of(&mut self, explorer: &mut Explorer<'_>, node: Id) -> Step<u32> {
        match self.known(explorer.graph, node) {
            Some(floor) => Ok(floor),
            None => self.find(explorer, node),
        }
    }

    #[inline]
    fn known(&self, graph: &Graph, node: Id) -> Option<u32> {
        if graph.kind(node) != Kind::Leaf {
            let stored = *self.floors.get(node as usize)?;
            return if stored == IMPOSSIBLE { Some(stored) } else { stored.checked_sub(1) };
        }
        let can_help = || {
            graph
                .best_error(node, self.demand.side)
                .is_some_and(|level| self.demand.is_met_by(level))
        };
        Some(match self.demand.is_met_by(graph.level(node)) {
            true => 0,
            false if can_help() => 1,
            false => IMPOSSIBLE,
        })
    }

    fn find(&mut self, explorer: &mut Explorer<'_>, node: Id) -> Step<u32> {
        let floor = if explorer.meets(self.demand.at(node), Reading::Right)? {
            0
        } else if explorer.graph.kind(node) == self.demand.side.into() {
            self.of_any_child(explorer, node)?
        } else {
            self.of_all_children(explorer, node)?
        };
        explorer.work.spend(explorer.graph.edges(node).len() + std::mem::take(&mut self.ticks))?;
        self.floors.resize(explorer.graph.len(), 0);
        self.floors[node as usize] = floor.saturating_add(1);
        Ok(floor)
    }

    fn of_any_child(&mut self, explorer: &mut Explorer<'_>, node: Id) -> Step<u32> {
        let mut least = IMPOSSIBLE;
        for edge in explorer.graph.edges(node) {
            let child = explorer.child(node, edge)?;
            least = least.min(self.of(explorer, child)?);
        }
        Ok(least)
    }

    fn of_all_children(&mut self, explorer: &mut Explorer<'_>, node: Id) -> Step<u32> {
        let (mut live, mut sum, mut floor, mut counted) = (Vec::new(), 0_u32, 0, 1);
        for edge in explorer.edges(node) {
            let child = explorer.child(node, edge)?;
            let below = self.of(explorer, child)?;
            if self.is_dead(below) {
                return Ok(below);
            } else if below == 0 {
                continue;
            }
            live.push(child);
            (sum, floor) = (sum.saturating_add(below), floor.max(below));
            // Children that share no leaf would now be enough. Counting again after each further
            // child would take quadratic time at a wide node.
            if self.is_dead(sum) && live.len() > counted + counted / 8 {
                (floor, counted) =
                    (floor.max(self.disjoint_proofs(explorer.graph, &live)), live.len());
                if self.is_dead(floor) {
                    return Ok(floor);
                }
            }
        }
        let is_counted = live.len() == counted;
        Ok(if is_counted { floor } else { floor.max(self.disjoint_proofs(explorer.graph, &live)) })
    }

    /// Takes proofs that one of the nodes misses the demand, until they outnumber the cap. An
    /// attack must change a leaf of each, unless it pays for a dead node.
    fn disjoint_proofs(&mut self, graph: &Graph, nodes: &[Id]) -> u32 {
        self.marks.resize(graph.len(), 0);
        self.attempt += 1;
        self.round = self.attempt;
        let mut count = 0;
        for &node in nodes {
            while !self.is_dead(count) {
                self.attempt += 1;
                if !self.has_proof(graph, node) {
                    break;
                }
                self.use_up(graph, node);
                count += 1;
            }
        }
        count
    }

    /// Whether unused leaves show that the node misses the demand.
    fn has_proof(&mut self, graph: &Graph, node: Id) -> bool {
        self.ticks += 1;
        let mark = self.marks[node as usize];
        if mark == self.round || mark == self.attempt {
            return mark == self.attempt;
        }
        let mut children = graph.children(node).iter();
        let holds = match (self.known(graph, node).unwrap_or(0), graph.kind(node)) {
            (0, _) => return false,
            (floor, _) if self.is_dead(floor) => return true,
            (_, Kind::Leaf) => true,
            (_, kind) if kind == self.demand.side.into() => {
                children.all(|&child| self.has_proof(graph, child))
            }
            _ => children.any(|&child| self.has_proof(graph, child)),
        };
        self.marks[node as usize] = if holds { self.attempt } else { self.round };
        holds
    }

    /// Marks the leaves of the proof that was just found as used.
    fn use_up(&mut self, graph: &Graph, node: Id) {
        if self.marks[node as usize] != self.attempt {
            return;
        }
        self.marks[node as usize] = if graph.kind(node) == Kind::Leaf { self.round } else { 0 };
        let children = graph.children(node);
        if graph.kind(node) == self.demand.side.into() {
            children.iter().for_each(|&child| self.use_up(graph, child));
        } else if let Some(&child) =
            children.iter().find(|&&child| self.marks[child as usize] == self.attempt)
        {
            self.use_up(graph, child);
        }
    }
}
