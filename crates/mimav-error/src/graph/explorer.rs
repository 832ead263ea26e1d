//! Values of nodes with and without changed leaves, from no more of the graph than they need.
//!
//! This is fail-soft alpha-beta whose table is the graph itself. It differs from a player's search
//! in keeping every edge that it follows, since attacks and proofs are then read from them.

use std::ops::Range;

use mimav_core::Side;
use mimav_tree::Kind;

use super::arena::{Change, Graph, Id, UNSEEN, seen_by};
use super::goal::Demand;
use super::work::{Halt, Step, Work};

/// What it costs to follow an edge for the first time, which plays a move and looks up a position.
const TICKS_TO_REACH: usize = 24;

/// Where the nodes of a graph come from.
pub(crate) trait Source {
    /// The node that an unseen edge of `parent` leads to. It is added to the graph if it is new.
    fn reach(&mut self, graph: &mut Graph, parent: Id, edge: usize) -> Step<Id>;

    /// Notes that this edge of `parent` has caused a cutoff.
    fn reward(&mut self, _parent: Id, _edge: usize) {}
}

/// The source of a graph that has no unseen edge.
pub(crate) struct Complete;

impl Source for Complete {
    fn reach(&mut self, graph: &mut Graph, _parent: Id, edge: usize) -> Step<Id> {
        Ok(graph.target(edge))
    }
}

/// How the leaves are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Right,
    /// With the changes last given to [`Explorer::change`].
    Changed,
}

/// The bounds on a value, which hold while `stamp` is the current one.
#[derive(Clone, Copy, Default)]
struct Known {
    low: f64,
    high: f64,
    stamp: u32,
}

pub(crate) struct Explorer<'a> {
    pub(crate) graph: &'a mut Graph,
    pub(crate) work: &'a Work,
    source: &'a mut dyn Source,
    /// By node, where its entries lie in `tables`. Most nodes are leaves, and need none.
    slots: Vec<u32>,
    /// For each reading.
    tables: [Vec<Known>; 2],
    stamps: [u32; 2],
    /// By slot, which of the node's edges was best when it was last searched.
    best: Vec<u32>,
}

impl<'a> Explorer<'a> {
    pub(crate) fn new(graph: &'a mut Graph, source: &'a mut dyn Source, work: &'a Work) -> Self {
        // Slot 0 is that of all nodes without one, and never holds anything.
        let tables = [vec![Known::default()], vec![Known::default()]];
        Self { graph, work, source, slots: Vec::new(), tables, stamps: [1; 2], best: vec![0] }
    }

    /// The node that an edge of `parent` leads to.
    #[inline]
    pub(crate) fn child(&mut self, parent: Id, edge: usize) -> Step<Id> {
        if self.graph.target(edge) == UNSEEN {
            self.work.spend(TICKS_TO_REACH)?;
            let child = self.source.reach(self.graph, parent, edge)?;
            self.graph.set_target(edge, child);
        }
        Ok(self.graph.target(edge))
    }

    /// The edges of a node, beginning with the best so far.
    #[inline]
    pub(crate) fn edges(&self, node: Id) -> impl Iterator<Item = usize> + use<> {
        let Range { start, end } = self.graph.edges(node);
        let best = start + self.best[self.slot(node)] as usize;
        (start..end).map(move |at| if at == start { best } else { at - usize::from(at <= best) })
    }

    /// Follows every edge that is still unseen.
    pub(crate) fn complete(&mut self) -> Step<()> {
        let mut open: Vec<Id> = (0..self.graph.len() as Id).collect();
        while let Some(node) = open.pop() {
            for edge in self.graph.edges(node) {
                let known = self.graph.len() as Id;
                self.child(node, edge)?;
                open.extend(known..self.graph.len() as Id);
            }
        }
        Ok(())
    }

    /// Sets the changes of [`Reading::Changed`].
    pub(crate) fn change(&mut self, changes: &[Change]) {
        self.stamps[1] += 1;
        for &(leaf, level) in changes {
            let slot = self.claim_slot(leaf);
            self.tables[1][slot] = Known { low: level, high: level, stamp: self.stamps[1] };
        }
    }

    pub(crate) fn value(&mut self, node: Id, reading: Reading) -> Step<f64> {
        self.search(node, reading, f64::NEG_INFINITY, f64::INFINITY)
    }

    #[inline]
    pub(crate) fn meets(&mut self, demand: Demand, reading: Reading) -> Step<bool> {
        if !demand.level.is_finite() {
            return Ok(demand.level < 0.0);
        }
        let [a, b] = [demand.level.next_down(), demand.level].map(|end| seen_by(demand.side, end));
        Ok(demand.is_met_by(self.search(demand.node, reading, a.min(b), a.max(b))?))
    }

    /// The value if it lies between `alpha` and `beta`, and otherwise a bound on it.
    #[inline]
    fn search(&mut self, node: Id, reading: Reading, alpha: f64, beta: f64) -> Step<f64> {
        match self.graph.kind(node) {
            Kind::Leaf if reading == Reading::Right => Ok(self.graph.level(node)),
            Kind::Leaf => {
                Ok(self.known(node, reading).map_or(self.graph.level(node), |known| known.0))
            }
            Kind::Max => self.choose(node, Side::Max, reading, (alpha, beta)),
            Kind::Min => self.choose(node, Side::Min, reading, (alpha, beta)),
            Kind::Avg => Err(Halt::MetChance),
        }
    }

    fn choose(&mut self, node: Id, side: Side, reading: Reading, window: (f64, f64)) -> Step<f64> {
        let (low, high) = self.known(node, reading).unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        if low >= window.1 || low == high {
            return Ok(low);
        } else if high <= window.0 {
            return Ok(high);
        }
        let (alpha, beta) = (window.0.max(low), window.1.min(high));
        let view = |(a, b): (f64, f64)| if side == Side::Max { (a, b) } else { (-b, -a) };
        let ((mut floor, ceiling), mut best, mut best_edge) =
            (view((alpha, beta)), f64::NEG_INFINITY, None);
        let mut tried = 0;
        for edge in self.edges(node) {
            let child = self.child(node, edge)?;
            let mut value = floor.next_up();
            // A later move is expected to be no better, which a null window shows cheaply.
            let scouts = tried > 0 && value < ceiling;
            if scouts {
                let (a, b) = view((floor, value));
                value = seen_by(side, self.search(child, reading, a, b)?);
            }
            if !scouts || floor < value && value < ceiling {
                let (a, b) = view((floor, ceiling));
                value = seen_by(side, self.search(child, reading, a, b)?);
            }
            (best, tried) = (best.max(value), tried + 1);
            if value > floor {
                (floor, best_edge) = (value, Some(edge));
            }
            if value >= ceiling {
                self.source.reward(node, edge);
                break;
            }
        }
        self.work.spend(tried)?;
        let (value, slot) = (seen_by(side, best), self.claim_slot(node));
        if let Some(edge) = best_edge {
            self.best[slot] = (edge - self.graph.edges(node).start) as u32;
        }
        self.tables[reading as usize][slot] = Known {
            low: if value > alpha { value } else { low },
            high: if value < beta { value } else { high },
            stamp: self.stamps[reading as usize],
        };
        Ok(value)
    }

    #[inline]
    fn known(&self, node: Id, reading: Reading) -> Option<(f64, f64)> {
        let Known { low, high, stamp } = self.tables[reading as usize][self.slot(node)];
        (stamp == self.stamps[reading as usize]).then_some((low, high))
    }

    #[inline]
    fn slot(&self, node: Id) -> usize {
        self.slots.get(node as usize).map_or(0, |&slot| slot as usize)
    }

    fn claim_slot(&mut self, node: Id) -> usize {
        if self.slot(node) == 0 {
            self.slots.resize(self.graph.len(), 0);
            self.slots[node as usize] = self.best.len() as u32;
            self.best.push(0);
            self.tables.iter_mut().for_each(|table| table.push(Known::default()));
        }
        self.slot(node)
    }
}
