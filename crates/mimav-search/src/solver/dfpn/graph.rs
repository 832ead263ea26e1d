//! The graph of a proof-number search, and how numbers are backed up in it.
//!
//! Threads grow it side by side. Each adds nodes to a list of its own, and the keys are spread over
//! so many maps that two threads seldom want the same.

use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use mimav_core::{Game, Side};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::node::{Edge, INFINITY, Node, NodeId, Numbers, STUCK};
use crate::common::{Origin, index};

pub(super) const ROOT: NodeId = 0;
/// Stands for every position that the attacker is seen to win without a node of its own.
pub(super) const WON: NodeId = 1;
/// The same for the positions that the attacker does not win.
pub(super) const HELD: NodeId = 2;

const MAPS_PER_HELPER: usize = 64;

/// Keeps what different threads write in different cache lines.
#[derive(Default)]
#[repr(align(128))]
struct CachePadded<T>(T);

pub(in crate::solver) struct Graph<M> {
    pub(super) attacker: Side,
    nodes: Vec<CachePadded<boxcar::Vec<Node<M>>>>,
    by_key: Vec<CachePadded<Mutex<FxHashMap<u128, NodeId>>>>,
    /// The root's move, if its mover wins by force.
    pub(super) forced_win: OnceLock<M>,
    /// The memory and the expansions that threads have reported so far.
    pub(super) bytes: AtomicUsize,
    pub(super) expansions: AtomicU64,
}

impl<M: Clone + PartialEq> Graph<M> {
    pub(super) fn new<G: Game<Move = M>>(game: &G, attacker: Side, threads: usize) -> Self {
        let nodes = (0..threads).map(|_| CachePadded::default()).collect();
        let by_key =
            (0..=MAPS_PER_HELPER * (threads - 1)).map(|_| CachePadded::default()).collect();
        let (forced_win, bytes, expansions) = Default::default();
        let graph = Self { attacker, nodes, by_key, forced_win, bytes, expansions };
        let attacking = game.turn().side() == Some(attacker);
        graph.insert(0, game.canonical_key(), || {
            Node::new(Origin::NONE, Numbers::UNKNOWN, attacking)
        });
        for end in [Numbers::PROVED, Numbers::DISPROVED] {
            graph.insert(0, None, || Node::new(Origin::NONE, end, false));
        }
        graph
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.iter().map(|list| list.0.count()).sum()
    }

    fn map_of(&self, key: u128) -> MutexGuard<'_, FxHashMap<u128, NodeId>> {
        // A map uses the highest and the lowest bits of the hash itself.
        let map = &self.by_key[index(FxBuildHasher.hash_one(key) << 16, self.by_key.len())];
        // A panic in the game's code is passed on when its thread is joined.
        map.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn find(&self, key: u128) -> Option<NodeId> {
        self.map_of(key).get(&key).copied()
    }

    /// The node with a canonical key. If there is none, or no key, `thread` adds a `new` one.
    pub(super) fn insert(
        &self,
        thread: usize,
        key: Option<u128>,
        new: impl FnOnce() -> Node<M>,
    ) -> NodeId {
        let add = || (thread as u64) << 32 | self.nodes[thread].0.push(new()) as u64;
        match key {
            Some(key) => *self.map_of(key).entry(key).or_insert_with(add),
            None => add(),
        }
    }

    /// Whether the attacker wins, if that is settled.
    pub(super) fn verdict(&self) -> Option<bool> {
        self[ROOT].verdict()
    }

    fn children(&self, id: NodeId) -> impl Iterator<Item = (&M, NodeId)> {
        self[id].edges().iter().filter_map(|edge| Some((&edge.mv, edge.child()?)))
    }

    /// The moves of a node after which the verdict is `won`.
    fn moves_to(&self, id: NodeId, won: bool) -> impl Iterator<Item = (&M, NodeId)> {
        self.children(id).filter(move |&(_, child)| self[child].verdict() == Some(won))
    }

    /// A move by which the root's mover gets what it wants, if the search has found one.
    pub(super) fn best_move(&self) -> Option<M> {
        let good = self.moves_to(ROOT, self[ROOT].attacking);
        let lowest = good.min_by_key(|&(_, child)| self[child].height());
        lowest.map(|(mv, _)| mv).or(self.forced_win.get()).cloned()
    }

    /// The moves with which the attacker has won after the other replies at a defender's node.
    pub(super) fn winning_answers(&self, id: NodeId) -> Vec<M> {
        let answers = self.moves_to(id, true).filter_map(|(_, id)| self.moves_to(id, true).next());
        answers.map(|(mv, _)| mv.clone()).collect()
    }

    /// Whether a node is on one thread's `path`.
    pub(super) fn is_on(&self, path: &[NodeId], id: NodeId) -> bool {
        self[id].is_visited() && path.contains(&id)
    }

    /// Sets the numbers of a node, unless another thread has settled it.
    pub(super) fn update(&self, id: NodeId, numbers: Numbers) {
        let heights = self.children(id).map(|(_, child)| self[child].height());
        self[id].update(numbers, || heights.max().unwrap_or(0));
    }

    /// The numbers of a move. One that returns to the `path` leads nowhere for now.
    pub(super) fn numbers_of(&self, edge: &Edge<M>, path: &[NodeId]) -> Numbers {
        let numbers = match edge.child().map(|child| (child, self[child].numbers())) {
            Some((_, numbers)) if numbers.verdict().is_some() => return numbers,
            Some((child, _)) if self.is_on(path, child) => return Numbers::BLOCKED,
            Some((_, numbers)) => numbers,
            None => Numbers { proof: edge.estimate.into(), disproof: 1 },
        };
        Numbers { proof: (numbers.proof + u64::from(edge.penalty)).min(STUCK), ..numbers }
    }

    /// The numbers of an expanded node, from those of its moves.
    pub(super) fn backed_up(&self, id: NodeId, path: &[NodeId]) -> Numbers {
        let (attacking, edges) = (self[id].attacking, self[id].edges());
        let moves = edges.iter().map(|edge| self.numbers_of(edge, path).for_mover(attacking));
        let (least, sum) = moves.fold((INFINITY, 0), |(least, sum): (u64, u64), numbers| {
            (least.min(numbers.proof), sum.saturating_add(numbers.disproof))
        });
        let disproof = if least == 0 { INFINITY } else { sum.min(STUCK) };
        Numbers { proof: least, disproof }.for_mover(attacking)
    }
}

impl<M> Index<NodeId> for Graph<M> {
    type Output = Node<M>;

    fn index(&self, id: NodeId) -> &Node<M> {
        &self.nodes[(id >> 32) as usize].0[id as u32 as usize]
    }
}
