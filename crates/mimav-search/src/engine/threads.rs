//! Several threads on one search.
//!
//! Every thread searches the same tree, and results pass between them through the table. After a
//! node's first move, a thread puts off any move that another is busy with, so they spread over
//! the siblings and meet again in whatever remains. This is the idea of Weill's ABDADA.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use mimav_tree::{Evaluator, Game, Score, SeededRng};

use super::PLY;
use super::choice::Choice;
use super::worker::{Answer, Rules, Task, Worker};
use crate::{Limits, Stop};

pub(super) const MOST_THREADS: usize = 256;
/// A search this small is over before a thread has started.
const SOLO_NODES: u64 = 2_000;
/// Moves nearer to the horizon are finished too soon to be worth a claim.
const LEAST_SHARED_DEPTH: i32 = 3 * PLY;
const CLAIM_SLOTS: usize = 4096;

/// Tags of the moves that are being searched. A lost or stale tag costs only time.
#[derive(Clone)]
pub(super) struct Claims(Arc<[AtomicU64]>);

impl Claims {
    fn new() -> Self {
        Self((0..CLAIM_SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot(&self, tag: u64) -> &AtomicU64 {
        &self.0[tag as usize % CLAIM_SLOTS]
    }
}

/// Another thread is searching the move.
pub(super) struct Busy;

impl<G: Game, E> Worker<'_, G, E> {
    /// Tells the other threads that this one takes a move, and gives the tag to release.
    #[inline]
    pub(super) fn claim(
        &self,
        at: Choice,
        index: u16,
        can_wait: bool,
    ) -> Result<Option<u64>, Busy> {
        let (Some(claims), Some(hash), LEAST_SHARED_DEPTH..) =
            (&self.claims, at.hash, at.node.depth)
        else {
            return Ok(None);
        };
        let tag = SeededRng::derive(hash, index.into());
        match claims.slot(tag).swap(tag, Relaxed) == tag {
            true if can_wait => Err(Busy),
            true => Ok(None),
            false => Ok(Some(tag)),
        }
    }

    #[inline]
    pub(super) fn release(&self, claim: Option<u64>) {
        if let (Some(tag), Some(claims)) = (claim, &self.claims) {
            claims.slot(tag).store(0, Relaxed);
        }
    }
}

/// Stops the helpers when the main thread is done, even if that is by a panic in the game's code.
struct Dismissal(Stop);

impl Drop for Dismissal {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Runs a task with helper threads. The answer is the main worker's own; helpers only fill the
/// table, so a helper that is stopped or cannot start does no harm.
pub(super) fn run_together<G, E>(main: &mut Worker<'_, G, E>, task: &Task) -> Answer
where
    G: Game + Clone + Send,
    E: Evaluator<G, Value = Score> + Sync,
{
    let threads = main.rules.threads as u64;
    if threads == 1 || main.nodes() < SOLO_NODES {
        return main.run(task);
    }
    let unspent = |nodes: u64| nodes - nodes.div_ceil(threads) - main.helpers_nodes;
    let nodes = main.limits.nodes.map(|nodes| unspent(nodes) / (threads - 1));
    let done = Stop::new();
    let limits = &Limits { nodes, ..main.limits.clone().stop(&done) };
    let (evaluator, rules) = (main.evaluator, Rules { threads: 1, ..main.rules });
    main.claims = Some(Claims::new());

    thread::scope(|scope| {
        let dismissal = Dismissal(done);
        let start = |_| {
            let (mut game, table) = (main.game.clone(), main.table.clone());
            let shared = (main.claims.clone(), main.history.clone(), main.met_chance);
            let help = move || {
                let mut helper = Worker::new(&mut game, evaluator, rules, limits, table);
                (helper.claims, helper.history, helper.met_chance) = shared;
                // If a fault that it meets matters, the main worker meets it too.
                let _ = helper.run(task);
                (helper.nodes(), helper.leaves, helper.statistics)
            };
            thread::Builder::new().spawn_scoped(scope, help).ok()
        };
        let helpers: Vec<_> = (1..threads).filter_map(start).collect();
        let answer = main.run(task);
        drop(dismissal);
        for helper in helpers {
            let (nodes, leaves, statistics) =
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            main.helpers_nodes += nodes;
            main.leaves += leaves;
            main.statistics.add(&statistics);
        }
        answer
    })
}
