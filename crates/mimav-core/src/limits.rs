//! When to stop searching.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A flag that stops long work from another thread or from a callback. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that watches this flag to return what it has.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Takes the request back, so that the same flag can stop the next piece of work.
    pub fn lower(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the flag is raised.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How much a search may spend. It stops at the first limit that it meets.
///
/// ```
/// use std::time::Duration;
/// use mimav_core::Limits;
///
/// let limits = Limits::new().depth(12).time(Duration::from_millis(100));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct Limits {
    /// The most plies to look ahead.
    pub depth: Option<u32>,
    /// The most positions to visit.
    pub nodes: Option<u64>,
    /// The most calls of the evaluator.
    pub evaluations: Option<u64>,
    /// The longest time to take.
    pub time: Option<Duration>,
    /// The flag that ends the search.
    pub stop: Option<Stop>,
}

impl Limits {
    /// No limits yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks at most this many plies ahead, extensions aside.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Visits at most this many positions.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Calls the evaluator at most this many times. A playout of Monte Carlo search counts as a
    /// call. The solvers make none.
    pub fn evaluations(self, evaluations: u64) -> Self {
        Self { evaluations: Some(evaluations), ..self }
    }

    /// Takes at most this long. Unlike the others, this limit makes results vary between runs.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Stops when the flag is raised.
    pub fn stop(self, stop: &Stop) -> Self {
        Self { stop: Some(stop.clone()), ..self }
    }

    /// The tighter of each limit. Of two stop flags it keeps its own.
    pub fn and(self, other: Self) -> Self {
        fn least<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.into_iter().chain(b).min()
        }
        Self {
            depth: least(self.depth, other.depth),
            nodes: least(self.nodes, other.nodes),
            evaluations: least(self.evaluations, other.evaluations),
            time: least(self.time, other.time),
            stop: self.stop.or(other.stop),
        }
    }

    /// Whether anything but the depth can end a search.
    pub fn can_interrupt(&self) -> bool {
        self.nodes.or(self.evaluations).is_some() || self.time.is_some() || self.stop.is_some()
    }
}
