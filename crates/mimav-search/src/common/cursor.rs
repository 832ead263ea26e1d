//! Bringing a walk from one node of a graph of positions to another.

use mimav_core::Game;

use super::walk::Walk;

pub(crate) type NodeId = u32;

pub(crate) const ROOT: NodeId = 0;

/// How a node was first reached. Its own moves are those of the position at the end of that line,
/// so no move is ever mapped from one image to another.
pub(crate) struct Origin<I, M> {
    parent: Option<(I, M)>,
    /// The length of the line.
    pub(crate) depth: u32,
}

impl<I, M> Origin<I, M> {
    /// That of the root, and of a node that stands for no one position.
    pub(crate) const NONE: Self = Self { parent: None, depth: 0 };

    /// That of the node to which `mv` leads from this one, which is `id`.
    pub(crate) fn then(&self, id: I, mv: M) -> Self {
        Self { parent: Some((id, mv)), depth: self.depth + 1 }
    }
}

/// The nodes from the root to where a walk was last left. By default the walk is at the root, whose
/// id is the default too.
#[derive(Default)]
pub(crate) struct Cursor<I>(Vec<I>);

impl<I: Copy + Default + Eq> Cursor<I> {
    /// Brings the walk to a node's position, by way of their nearest common ancestor.
    pub(crate) fn go_to<'a, G: Game<Move: 'a>, E>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        id: I,
        origin: impl Fn(I) -> &'a Origin<I, G::Move>,
    ) where
        I: 'a,
    {
        let (mut node, mut depth) = (id, origin(id).depth as usize);
        self.0.resize(depth + 1, I::default());
        while let Some((parent, _)) = &origin(node).parent
            && std::mem::replace(&mut self.0[depth], node) != node
        {
            (node, depth) = (*parent, depth - 1);
        }
        walk.rewind(depth as u32);
        let steps = self.0[depth + 1..].iter().flat_map(|&id| &origin(id).parent);
        steps.for_each(|(_, mv)| walk.play(mv.clone()));
    }
}
