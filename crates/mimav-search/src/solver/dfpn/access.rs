//! One thread's hold on the graph.
//!
//! Nearly all the time goes into expansions, which need no graph. So a thread holds the lock while
//! it finds a leaf, and lets go of it while it expands that.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::graph::Graph;
use crate::common::Cursor;

pub(super) struct Access<'a, M> {
    lock: &'a Mutex<Graph<M>>,
    /// `None` only within [`without`](Self::without).
    guard: Option<MutexGuard<'a, Graph<M>>>,
}

impl<'a, M: Clone> Access<'a, M> {
    /// For a thread whose walk is at the root.
    pub(super) fn new(lock: &'a Mutex<Graph<M>>) -> Self {
        let mut access = Self { lock, guard: None };
        access.take_hold(Cursor::default());
        access
    }

    /// Does work during which other threads may change the graph.
    pub(super) fn without<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let cursor = std::mem::take(&mut self.nodes.cursor);
        self.guard = None;
        let done = work();
        self.take_hold(cursor);
        done
    }

    /// Takes the lock again, if a panic has ended the work without it.
    pub(super) fn regain(&mut self) {
        if self.guard.is_none() {
            self.take_hold(Cursor::default());
        }
    }

    fn take_hold(&mut self, cursor: Cursor) {
        // A panic in the game's code is passed on when its thread is joined.
        self.guard = Some(self.lock.lock().unwrap_or_else(PoisonError::into_inner));
        self.nodes.cursor = cursor;
    }
}

impl<M> Deref for Access<'_, M> {
    type Target = Graph<M>;

    fn deref(&self) -> &Graph<M> {
        self.guard.as_ref().expect("the lock is held")
    }
}

impl<M> DerefMut for Access<'_, M> {
    fn deref_mut(&mut self) -> &mut Graph<M> {
        self.guard.as_mut().expect("the lock is held")
    }
}
