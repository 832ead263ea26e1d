//! How the threads of one depth-first search keep out of each other's way.
//!
//! After a node's first move, a thread defers any move that another is busy with, so they spread
//! over the siblings and meet again in whatever remains. This is the idea of Weill's ABDADA. A
//! thread also gives up a position that another has settled in the meantime. Searchers do both
//! only in large subtrees, so the threads touch nothing in common but the table on the hot path.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mimav_core::SeededRng;

use super::walk::{Halt, Step};

const CLAIM_SLOTS: usize = 4096;
/// How many nodes a thread visits before it asks again whether its work is still needed.
const NODES_PER_CHECK: u64 = 128;

/// One thread's part in a shared search, in which a position poses a question `Q` with an
/// answer `A`.
#[derive(Clone)]
pub(crate) struct Sharing<Q, A> {
    /// Tags of the moves that are being searched. A lost or stale tag costs only time.
    claims: Option<Arc<[AtomicU64]>>,
    /// The questions on this thread's line that another might settle first, from the root down.
    open: Vec<Q>,
    next_check: u64,
    /// While the thread unwinds to such a question: its index, and its answer.
    overtaken: Option<(usize, A)>,
}

/// Another thread is searching the move.
pub(crate) struct Busy;

impl<Q, A> Sharing<Q, A> {
    pub(crate) fn alone() -> Self {
        Self { claims: None, open: Vec::new(), next_check: 0, overtaken: None }
    }

    /// The part of the first of several threads. The others get clones.
    pub(crate) fn with_others() -> Self {
        let claims = (0..CLAIM_SLOTS).map(|_| AtomicU64::new(0)).collect();
        Self { claims: Some(claims), ..Self::alone() }
    }

    #[inline]
    pub(crate) fn has_others(&self) -> bool {
        self.claims.is_some()
    }

    fn swap(&self, tag: u64, new: u64) -> Option<u64> {
        Some(self.claims.as_ref()?[tag as usize % CLAIM_SLOTS].swap(new, Relaxed))
    }

    /// Tells the other threads that this one takes a move of the position with this key, and gives
    /// the tag to [`release`](Self::release). Without a key nothing is claimed.
    #[inline]
    pub(crate) fn claim(&self, key: Option<u64>, index: u16) -> Result<Option<u64>, Busy> {
        let Some(key) = key else { return Ok(None) };
        let tag = SeededRng::derive(key, index.into());
        if self.swap(tag, tag) == Some(tag) { Err(Busy) } else { Ok(Some(tag)) }
    }

    #[inline]
    pub(crate) fn release(&self, claim: Option<u64>) {
        if let Some(tag) = claim {
            self.swap(tag, 0);
        }
    }

    /// Notes a question whose moves are about to be tried, until [`close`](Self::close). Halts
    /// instead if an earlier one has come to have an `answer`.
    #[inline]
    pub(crate) fn open(
        &mut self,
        question: Q,
        nodes: u64,
        answer: impl Fn(&Q) -> Option<A>,
    ) -> Step<()> {
        if nodes >= self.next_check {
            self.next_check = nodes + NODES_PER_CHECK;
            let mut open = self.open.iter().enumerate();
            self.overtaken = open.find_map(|(index, question)| Some((index, answer(question)?)));
            if self.overtaken.is_some() {
                return Err(Halt);
            }
        }
        self.open.push(question);
        Ok(())
    }

    /// Forgets the last open question, and gives its answer if another thread found that first.
    #[inline]
    pub(crate) fn close(&mut self) -> Option<A> {
        self.open.pop()?;
        self.overtaken.take_if(|(index, _)| *index == self.open.len()).map(|(_, answer)| answer)
    }
}
