//! Lower bounds on the changes that meet a demand, from proofs that share no leaf.
//!
//! A node is *met* if it needs no change, *dead* if it needs more than the cap, and otherwise
//! *live*. One dead child kills a node of the defender, so its other children are never visited.
//! The live nodes that remain are all that an attack within the cap can use. Likewise one child that
//! may fall to a single change settles the floor of an attacker's node.

use mimav_tree::Kind;
use rustc_hash::FxHashSet;

use crate::count::IMPOSSIBLE;
use crate::graph::{Change, Demand, Explorer, Graph, Id, Reading, Step, UNSEEN};

pub(super) struct Floors {
    pub(super) demand: Demand,
    cap: u32,
    /// By node, its floor plus 1, saturating; 0 if that is not known yet.
    floors: Vec<u32>,
    /// By node: `round` if no further proof can use it, and `attempt` if the next proof can.
    /// A round is one count of disjoint proofs, and an attempt is the search for one of them. Both
    /// numbers only grow, so that old marks need no clearing.
    marks: Vec<u32>,
    round: u32,
    attempt: u32,
}

impl Floors {
    pub(super) fn new(demand: Demand, cap: u32) -> Self {
        Self { demand, cap, floors: Vec::new(), marks: Vec::new(), round: 0, attempt: 0 }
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

        Some(match self.demand.is_met_by(graph.level(node)) {
            true => 0,
            false if self.demand.can_be_met_at(graph, node) => 1,
            false => IMPOSSIBLE,
        })
    }

    fn find(&mut self, explorer: &mut Explorer<'_>, node: Id) -> Step<u32> {
        let floor = if explorer.meets(self.demand.at(node), Reading::Right)? {
            0
        } else if self.demand.chooses_at(explorer.graph, node) {
            self.of_any_child(explorer, node)?
        } else {
            self.of_all_children(explorer, node)?
        };
        explorer.work.spend(explorer.graph.edges(node).len())?;
        self.floors.resize(explorer.graph.len(), 0);
        self.floors[node as usize] = floor.saturating_add(1);
        Ok(floor)
    }

    fn of_any_child(&mut self, explorer: &mut Explorer<'_>, node: Id) -> Step<u32> {
        let mut least = IMPOSSIBLE;
        for edge in explorer.edges(node) {
            let child = explorer.child(node, edge)?;
            least = least.min(self.of(explorer, child)?);
            if least == 1 {
                break;
            }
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
            live.push((child, below));
            (sum, floor) = (sum.saturating_add(below), floor.max(below));
            // Children that share no leaf would now be enough. Counting again after each further
            // child would take quadratic time at a wide node.
            if self.is_dead(sum) && live.len() > counted + counted / 8 {
                (floor, counted) = (floor.max(self.disjoint_proofs(explorer, &live)?), live.len());
                if self.is_dead(floor) {
                    return Ok(floor);
                }
            }
        }
        let is_counted = live.len() == counted;
        Ok(if is_counted { floor } else { floor.max(self.disjoint_proofs(explorer, &live)?) })
    }

    /// Takes proofs that one of the nodes misses the demand, until they outnumber the cap. Each node
    /// is asked for as many as its floor. An attack must change a leaf of each proof, unless it pays
    /// for a dead node.
    fn disjoint_proofs(&mut self, explorer: &mut Explorer<'_>, nodes: &[(Id, u32)]) -> Step<u32> {
        self.attempt += 1;
        self.round = self.attempt;
        let mut count = 0;
        for &(node, floor) in nodes {
            for _ in 0..floor {
                self.attempt += 1;
                if self.is_dead(count) || !self.has_proof(explorer, node)? {
                    break;
                }
                self.use_up(explorer.graph, node);
                count += 1;
            }
        }
        Ok(count)
    }

    /// Whether unused leaves show that the node misses the demand.
    fn has_proof(&mut self, explorer: &mut Explorer<'_>, node: Id) -> Step<bool> {
        explorer.work.spend(1)?;
        let mark = self.mark(node);
        if mark == self.round || mark == self.attempt {
            return Ok(mark == self.attempt);
        }
        match self.known(explorer.graph, node) {
            Some(0) => return Ok(false),
            Some(floor) if self.is_dead(floor) => return Ok(true),
            None if explorer.meets(self.demand.at(node), Reading::Right)? => return Ok(false),
            _ => {}
        }
        // The attacker's node needs all its children to hold, and the defender's only one.
        let needs_all = explorer.graph.kind(node) != self.demand.side.opponent().into();
        let mut holds = needs_all;
        for edge in explorer.edges(node) {
            let child = explorer.child(node, edge)?;
            holds = self.has_proof(explorer, child)?;
            if holds != needs_all {
                break;
            }
        }
        self.marks.resize(explorer.graph.len(), 0);
        self.marks[node as usize] = if holds { self.attempt } else { self.round };
        Ok(holds)
    }

    #[inline]
    fn mark(&self, node: Id) -> u32 {
        self.marks.get(node as usize).copied().unwrap_or(0)
    }

    /// The changes that the floors suggest, by the cheapest child of each of the attacker's nodes.
    /// They meet the demand unless they are more than the cap, where the search breaks off.
    pub(super) fn suggestion(&self, graph: &Graph) -> Vec<Change> {
        let floor = |node: Id| (node != UNSEEN).then(|| self.known(graph, node)).flatten();
        let (mut open, mut seen, mut changes) =
            (vec![self.demand.node], FxHashSet::default(), Vec::new());
        while let Some(node) = open.pop().filter(|_| !self.is_dead(changes.len() as u32)) {
            let children = graph.children(node).iter().copied();
            if floor(node) == Some(0) || !seen.insert(node) {
                continue;
            }
            if graph.kind(node) == Kind::Leaf {
                changes.extend(graph.best_error(node, self.demand.side).map(|level| (node, level)));
            } else if self.demand.chooses_at(graph, node) {
                open.extend(children.min_by_key(|&child| floor(child).unwrap_or(IMPOSSIBLE)));
            } else {
                open.extend(children);
            }
        }
        changes
    }

    /// Marks the leaves of the proof that was just found as used.
    fn use_up(&mut self, graph: &Graph, node: Id) {
        if self.mark(node) != self.attempt {
            return;
        }
        self.marks[node as usize] = if graph.kind(node) == Kind::Leaf { self.round } else { 0 };
        let children = graph.children(node);
        if self.demand.chooses_at(graph, node) {
            children.iter().for_each(|&child| self.use_up(graph, child));
        } else if let Some(&child) =
            children.iter().find(|&&child| self.mark(child) == self.attempt)
        {
            self.use_up(graph, child);
        }
    }
}
