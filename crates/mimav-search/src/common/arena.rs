//! A search tree in one vector.

use std::ops::{Deref, DerefMut, Range};

/// A node, which dereferences to what its searcher knows of it.
#[derive(Clone, Debug)]
pub(crate) struct ArenaNode<M, T> {
    /// The move that leads here; `None` at the root.
    pub(crate) mv: Option<M>,
    children: Range<u32>,
    data: T,
}

impl<M, T> ArenaNode<M, T> {
    /// The indices of its children, which lie side by side. It has none until it is expanded.
    pub(crate) fn children(&self) -> Range<usize> {
        self.children.start as usize..self.children.end as usize
    }
}

impl<M, T> Deref for ArenaNode<M, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<M, T> DerefMut for ArenaNode<M, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.data
    }
}

/// A tree that dereferences to the slice of its nodes. The root is the first.
#[derive(Clone, Debug)]
pub(crate) struct Arena<M, T>(Vec<ArenaNode<M, T>>);

impl<M, T> Arena<M, T> {
    pub(crate) fn new(root: T) -> Self {
        Self(vec![ArenaNode { mv: None, children: 0..0, data: root }])
    }

    /// Gives a leaf its children.
    pub(crate) fn expand(&mut self, leaf: usize, children: impl IntoIterator<Item = (M, T)>) {
        let first = self.0.len() as u32;
        let node = |(mv, data)| ArenaNode { mv: Some(mv), children: 0..0, data };
        self.0.extend(children.into_iter().map(node));
        self.0[leaf].children = first..self.0.len() as u32;
    }
}

impl<M, T> Deref for Arena<M, T> {
    type Target = [ArenaNode<M, T>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<M, T> DerefMut for Arena<M, T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
