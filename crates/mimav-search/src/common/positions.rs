//! The positions that a search has met, with one node for all the images of each.

use std::ops::{Index, IndexMut};

use mimav_core::Game;
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Origin};
use super::walk::Walk;

pub(crate) type NodeId = u32;

pub(crate) const ROOT: NodeId = 0;

struct Node<M, T> {
    origin: Origin<NodeId, M>,
    data: T,
}

/// Positions by [canonical key](Game::canonical_key), each with what its searcher knows of it.
/// In a game without keys every position is new, so the graph is a tree.
pub(crate) struct PositionGraph<M, T> {
    nodes: Vec<Node<M, T>>,
    by_key: FxHashMap<u128, NodeId>,
    cursor: Cursor<NodeId>,
}

impl<M: Clone, T> PositionGraph<M, T> {
    pub(crate) fn new<G: Game<Move = M>>(game: &G, root: T) -> Self {
        let by_key = game.canonical_key().map(|key| (key, ROOT)).into_iter().collect();
        Self {
            nodes: vec![Node { origin: Origin::NONE, data: root }],
            by_key,
            cursor: Cursor::default(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// About how much memory it needs, counting the room that vectors and maps keep spare.
    pub(crate) fn bytes(&self) -> usize {
        2 * self.len() * (size_of::<Node<M, T>>() + size_of::<(u128, NodeId)>())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.nodes.iter().map(|node| &node.data)
    }

    pub(crate) fn find(&self, key: u128) -> Option<NodeId> {
        self.by_key.get(&key).copied()
    }

    /// The node of `game`, which `mv` has led to from `parent`. If it is new, it gets `data`.
    pub(crate) fn node_of<G: Game>(&mut self, game: &G, parent: NodeId, mv: &M, data: T) -> NodeId {
        let new = self.len() as NodeId;
        let id = game.canonical_key().map_or(new, |key| *self.by_key.entry(key).or_insert(new));
        if id == new {
            let origin = self.nodes[parent as usize].origin.then(parent, mv.clone());
            self.nodes.push(Node { origin, data });
        }
        id
    }

    /// Adds a node that stands for a kind of result instead of one position.
    pub(crate) fn add_end(&mut self, data: T) -> NodeId {
        self.nodes.push(Node { origin: Origin::NONE, data });
        self.len() as NodeId - 1
    }

    /// Brings the walk to the root. Call it whenever something else may have moved the walk.
    pub(crate) fn go_to_root<G: Game<Move = M>, E>(&mut self, walk: &mut Walk<'_, G, E>) {
        self.cursor = Cursor::default();
        walk.rewind(0);
    }

    /// Brings the walk to a node's position.
    pub(crate) fn go_to<G: Game<Move = M>, E>(&mut self, walk: &mut Walk<'_, G, E>, id: NodeId) {
        self.cursor.go_to(walk, id, |id| &self.nodes[id as usize].origin);
    }
}

impl<M, T> Index<NodeId> for PositionGraph<M, T> {
    type Output = T;

    fn index(&self, id: NodeId) -> &T {
        &self.nodes[id as usize].data
    }
}

impl<M, T> IndexMut<NodeId> for PositionGraph<M, T> {
    fn index_mut(&mut self, id: NodeId) -> &mut T {
        &mut self.nodes[id as usize].data
    }
}
