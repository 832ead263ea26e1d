//! The positions that a search has met, with one node for all the images of each.

use std::ops::{Index, IndexMut};

use mimav_core::Game;
use rustc_hash::FxHashMap;

use super::walk::Walk;

pub(crate) type NodeId = u32;

pub(crate) const ROOT: NodeId = 0;

struct Node<M, T> {
    /// The node and the move by which it was first reached. Its own moves are those of the
    /// position at the end of that line, so no move is ever mapped from one image to another.
    parent: Option<(NodeId, M)>,
    depth: u32,
    data: T,
}

/// Positions by [canonical key](Game::canonical_key), each with what its searcher knows of it.
/// In a game without keys every position is new, so the graph is a tree.
pub(crate) struct PositionGraph<M, T> {
    nodes: Vec<Node<M, T>>,
    by_key: FxHashMap<u128, NodeId>,
    /// Each thread that has a walk of its own puts its cursor here before it moves that.
    pub(crate) cursor: Cursor,
}

/// The nodes from the root to where [`PositionGraph::go_to`] last left a walk. By default the walk
/// is at the root.
#[derive(Default)]
pub(crate) struct Cursor(Vec<NodeId>);

impl<M: Clone, T> PositionGraph<M, T> {
    pub(crate) fn new<G: Game<Move = M>>(game: &G, root: T) -> Self {
        let by_key = game.canonical_key().map(|key| (key, ROOT)).into_iter().collect();
        Self {
            nodes: vec![Node { parent: None, depth: 0, data: root }],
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

    /// The length of the line by which a node was first reached.
    pub(crate) fn depth(&self, id: NodeId) -> u32 {
        self.nodes[id as usize].depth
    }

    pub(crate) fn find(&self, key: u128) -> Option<NodeId> {
        self.by_key.get(&key).copied()
    }

    /// The node of `game`, which `mv` has led to from `parent`. If it is new, it gets `data`.
    pub(crate) fn node_of<G: Game>(&mut self, game: &G, parent: NodeId, mv: &M, data: T) -> NodeId {
        self.node_with_key(game.canonical_key(), parent, mv, data)
    }

    /// The same for a position of which only the canonical key is at hand.
    pub(crate) fn node_with_key(
        &mut self,
        key: Option<u128>,
        parent: NodeId,
        mv: &M,
        data: T,
    ) -> NodeId {
        let new = self.len() as NodeId;
        let id = key.map_or(new, |key| *self.by_key.entry(key).or_insert(new));
        if id == new {
            let (parent, depth) = (Some((parent, mv.clone())), self.depth(parent) + 1);
            self.nodes.push(Node { parent, depth, data });
        }
        id
    }

    /// Adds a node that stands for a kind of result instead of one position.
    pub(crate) fn add_end(&mut self, data: T) -> NodeId {
        self.nodes.push(Node { parent: None, depth: 0, data });
        self.len() as NodeId - 1
    }

    /// Brings the walk to the root. Call it whenever something else may have moved the walk.
    pub(crate) fn go_to_root<G: Game<Move = M>, E>(&mut self, walk: &mut Walk<'_, G, E>) {
        self.cursor.0.clear();
        walk.rewind(0);
    }

    /// Brings the walk to a node's position, by way of their nearest common ancestor.
    pub(crate) fn go_to<G: Game<Move = M>, E>(&mut self, walk: &mut Walk<'_, G, E>, id: NodeId) {
        let (mut node, mut depth) = (id, self.depth(id) as usize);
        self.cursor.0.resize(depth + 1, ROOT);
        while let Some((parent, _)) = &self.nodes[node as usize].parent
            && std::mem::replace(&mut self.cursor.0[depth], node) != node
        {
            (node, depth) = (*parent, depth - 1);
        }
        walk.rewind(depth as u32);
        let steps = self.cursor.0[depth + 1..].iter().map(|&id| &self.nodes[id as usize].parent);
        steps.flatten().for_each(|(_, mv)| walk.play(mv.clone()));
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
