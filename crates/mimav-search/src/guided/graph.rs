//! The positions that the search has met, and the moves between them.
//!
//! A position is expanded one move at a time. To *open* a move is to add the position after it.

use std::ops::{Index, IndexMut, Range};

use mimav_core::{Score, Side};
use rustc_hash::FxHashMap;

use super::belief::Belief;
use super::moments::Moments;
use crate::common::{NodeId, ROOT, ScoreRange};

/// A search ends when its graph is this large, at about a gigabyte.
const MOST_NODES: usize = 4_000_000;
const MOST_EDGES: usize = 24_000_000;

/// A position with more moves than this is *wide*.
pub(super) const FEW_MOVES: usize = 10;

/// A node's proved range counts wins in plies from the node. Only results matter in it: the search
/// does not prove that a win is the quickest.
impl ScoreRange {
    /// The range of an unfinished position of which nothing is proved.
    pub(super) const UNPROVED: Self =
        Self { low: Score::win(Side::Min, 1), high: Score::win(Side::Max, 1) };

    /// Drops the bounds that only say how soon a side could win, since they prove no result.
    #[inline]
    pub(super) fn results_only(self) -> Self {
        let Self { low, high } = self;
        Self {
            low: if low.winner() == Some(Side::Min) { Self::UNPROVED.low } else { low },
            high: if high.winner() == Some(Side::Max) { Self::UNPROVED.high } else { high },
        }
    }

    /// Whether the result is known. A win may still have a quicker one beside it.
    #[inline]
    pub(super) fn is_exact(self) -> bool {
        self.low >= self.high
            || self.low.winner() == Some(Side::Max)
            || self.high.winner() == Some(Side::Min)
    }

    /// The result, if it is exact. A win is at the distance within which it is sure.
    pub(super) fn value(self) -> Score {
        if self.high.winner() == Some(Side::Min) { self.high } else { self.low }
    }
}

#[derive(Clone)]
pub(super) struct Edge<M> {
    pub(super) mv: M,
    /// Where it leads, once it is opened.
    pub(super) child: NodeId,
    /// The weight of an outcome, or the rank of a player's move. The highest is opened first.
    pub(super) weight: u64,
}

/// Where a node's own estimate comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// It has none: it is proved or forced, or it waits for the evaluator.
    None,
    Evaluator,
    /// The search passed through it, and took a blend of the estimates before and after.
    Neighbours,
}

#[derive(Clone)]
pub(super) struct Node {
    pub(super) belief: Belief,
    /// In a game without chance only the mean is kept, and it is the minimax value.
    pub(super) moments: Moments,
    /// The moves that are not yet opened, as one estimate. At first that is the node's own.
    pub(super) unopened: Moments,
    pub(super) proved: ScoreRange,
    /// Its own estimate in points, and the uncertainty that the evaluator stated or else 0.
    pub(super) estimate: f64,
    pub(super) uncertainty: f64,
    pub(super) source: Source,
    /// The moves, which are listed when the first is opened. The opened ones come first.
    pub(super) edges: Range<u32>,
    pub(super) opened: u32,
    /// The index of the move by which the mover is sure of the proved bound.
    pub(super) secured_by: Option<u16>,
    /// The position's ply, while it is on the line that the search is following.
    pub(super) ply: Option<u16>,
    /// Who chooses here. It is `None` where chance moves or the game is over.
    pub(super) mover: Option<Side>,
    /// The player who chooses here, or else the last who did.
    pub(super) actor: Side,
    /// Whether there was something to open at or below it, when it was last backed up.
    pub(super) is_open: bool,
    /// Whether the order of the moves gives reason to expect less of the next one to open.
    pub(super) is_ranked: bool,
}

impl Node {
    pub(super) fn new(mover: Option<Side>, last_actor: Side, proved: ScoreRange) -> Self {
        Self {
            belief: Belief::default(),
            moments: Moments::default(),
            proved,
            unopened: Moments::default(),
            estimate: 0.0,
            uncertainty: 0.0,
            source: Source::None,
            edges: 0..0,
            opened: 0,
            secured_by: None,
            ply: None,
            mover,
            actor: mover.unwrap_or(last_actor),
            is_open: false,
            is_ranked: false,
        }
    }

    #[inline]
    pub(super) fn is_wide(&self) -> bool {
        self.edges.len() > FEW_MOVES
    }

    /// Whether one of its own moves is still to be opened.
    #[inline]
    pub(super) fn has_unopened(&self) -> bool {
        self.opened == 0 || (self.opened as usize) < self.edges.len()
    }

    #[inline]
    pub(super) fn is_estimated(&self) -> bool {
        self.source != Source::None
    }

    /// Whether its estimate has been asked for, and not yet told.
    #[inline]
    pub(super) fn is_awaited(&self) -> bool {
        self.source == Source::None && self.edges.is_empty() && !self.proved.is_exact()
    }

    /// Whether a child could still give the mover more than is proved.
    #[inline]
    pub(super) fn depends_on(&self, child: &Self) -> bool {
        let is_better = |side| child.proved.for_side(side).high > self.proved.for_side(side).low;
        child.proved == ScoreRange::UNPROVED || self.mover.is_none_or(is_better)
    }
}

/// A node on a line from the root.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) node: NodeId,
    /// The edge that leads to it, as an index into the graph's.
    pub(super) edge: u32,
    /// The first ply after the last move of chance. A return to there or later is a draw.
    pub(super) since_chance: u16,
}

impl Visit {
    pub(super) const ROOT: Self = Self { node: ROOT, edge: 0, since_chance: 0 };
}

/// A ply as a node holds it. No search goes near the limit, but a walk over its graph may.
#[inline]
pub(super) fn ply_mark(ply: usize) -> u16 {
    ply.min(u16::MAX.into()) as u16
}

/// Each position once, by its key. In a game without keys it is a tree.
pub(super) struct Graph<M> {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge<M>>,
    by_key: FxHashMap<u64, NodeId>,
    /// The priors of the nodes whose moves are not yet listed.
    pub(super) priors: FxHashMap<NodeId, Vec<f64>>,
    pub(super) has_chance: bool,
    pub(super) has_cycle: bool,
    /// Whether the game was seen to leave out moves that are not sensible.
    pub(super) has_hints: bool,
    /// The history key of the root, while the graph can serve another search: no estimate is
    /// awaited, and nothing has failed.
    pub(super) reusable_for: Option<u64>,
}

impl<M> Default for Graph<M> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            edges: Vec::new(),
            by_key: FxHashMap::default(),
            priors: FxHashMap::default(),
            has_chance: false,
            has_cycle: false,
            has_hints: false,
            reusable_for: None,
        }
    }
}

impl<M: Clone> Graph<M> {
    pub(super) fn is_full(&self) -> bool {
        self.nodes.len() >= MOST_NODES || self.edges.len() >= MOST_EDGES
    }

    pub(super) fn find(&self, key: Option<u64>) -> Option<NodeId> {
        self.by_key.get(&key?).copied()
    }

    pub(super) fn add(&mut self, node: Node, key: Option<u64>) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.by_key.extend(key.map(|key| (key, id)));
        self.nodes.push(node);
        id
    }

    #[inline]
    pub(super) fn opened(&self, node: &Node) -> &[Edge<M>] {
        &self.edges[node.edges.start as usize..][..node.opened as usize]
    }

    pub(super) fn unopened(&self, node: &Node) -> &[Edge<M>] {
        &self.edges[(node.edges.start + node.opened) as usize..node.edges.end as usize]
    }

    /// Where the opened move of this index leads from a visit at `ply`.
    #[inline]
    pub(super) fn step(&self, from: Visit, ply: usize, index: usize) -> Visit {
        let node = &self[from.node];
        let edge = node.edges.start + index as u32;
        let since_chance = if node.mover.is_some() { from.since_chance } else { ply_mark(ply + 1) };
        Visit { node: self.edges[edge as usize].child, edge, since_chance }
    }

    /// The part that can be reached from `root`, which becomes its root.
    pub(super) fn below(&self, root: NodeId) -> Self {
        let mut kept =
            Self { has_chance: self.has_chance, has_hints: self.has_hints, ..Self::default() };
        let mut new_ids = vec![None; self.nodes.len()];
        new_ids[root as usize] = Some(kept.add(self[root].clone(), None));
        let mut next = ROOT;
        while let Some(node) = kept.nodes.get_mut(next as usize) {
            let (first, opened) = (kept.edges.len(), node.opened as usize);
            kept.edges
                .extend_from_slice(&self.edges[node.edges.start as usize..node.edges.end as usize]);
            node.edges = first as u32..kept.edges.len() as u32;
            for edge in first..first + opened {
                let old = kept.edges[edge].child;
                let new =
                    new_ids[old as usize].get_or_insert_with(|| kept.add(self[old].clone(), None));
                kept.edges[edge].child = *new;
            }
            next += 1;
        }
        let renamed = |id: &NodeId| new_ids[*id as usize];
        kept.by_key.extend(self.by_key.iter().filter_map(|(key, id)| Some((*key, renamed(id)?))));
        kept.priors
            .extend(self.priors.iter().filter_map(|(id, all)| Some((renamed(id)?, all.clone()))));
        kept
    }
}

impl<M> Index<NodeId> for Graph<M> {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl<M> IndexMut<NodeId> for Graph<M> {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}
