//! What one thread has added to a graph, against the limits on expansions and memory.
//!
//! It updates the shared totals in batches, so that threads do not queue for a counter.

use std::sync::atomic::Ordering::Relaxed;

use super::graph::Graph;
use super::worker::Context;
use crate::common::{Halt, ScoreRange, Step};
use crate::solver::progress::Progress;

const BATCH_EXPANSIONS: u64 = 32;
const BATCH_BYTES: usize = 32 << 10;
/// Progress is reported each time that about this many more nodes have been expanded.
const REPORT_INTERVAL: u64 = 256;

pub(super) struct Quota<'a, M> {
    graph: &'a Graph<M>,
    context: &'a Context<'a>,
    /// The expansions that it has made, and those that it may still make without asking.
    pub(super) expansions: u64,
    granted: u64,
    /// The memory that it has not yet reported.
    bytes: usize,
}

impl<'a, M> Quota<'a, M> {
    pub(super) fn new(graph: &'a Graph<M>, context: &'a Context<'a>) -> Self {
        Self { graph, context, expansions: 0, granted: 0, bytes: 0 }
    }

    pub(super) fn add_bytes(&mut self, bytes: usize) {
        self.bytes += bytes;
        if self.bytes >= BATCH_BYTES {
            self.graph.bytes.fetch_add(std::mem::take(&mut self.bytes), Relaxed);
        }
    }

    /// Halts if the graph is full.
    pub(super) fn check_memory(&self) -> Step<()> {
        let bytes = self.graph.bytes.load(Relaxed) + self.bytes;
        if bytes <= self.context.most_bytes { Ok(()) } else { Err(Halt) }
    }

    pub(super) fn take_expansion(&mut self) -> Step<()> {
        self.check_memory()?;
        if self.granted == 0 {
            let Context { expansions, most_expansions, progress, .. } = self.context;
            let batch = |done: u64| BATCH_EXPANSIONS.min(most_expansions - done);
            let (Ok(done) | Err(done)) =
                expansions.fetch_update(Relaxed, Relaxed, |done| Some(done + batch(done)));
            self.granted = batch(done);
            if done % REPORT_INTERVAL < BATCH_EXPANSIONS {
                progress.report(&Progress::new(done, ScoreRange::ANY));
            }
        }
        self.granted = self.granted.checked_sub(1).ok_or(Halt)?;
        self.expansions += 1;
        Ok(())
    }
}

impl<M> Drop for Quota<'_, M> {
    fn drop(&mut self) {
        self.context.expansions.fetch_sub(self.granted, Relaxed);
        self.graph.expansions.fetch_add(self.expansions, Relaxed);
        self.graph.bytes.fetch_add(self.bytes, Relaxed);
    }
}
