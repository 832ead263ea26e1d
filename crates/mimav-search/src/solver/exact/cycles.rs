//! Repetitions, without letting the path to a position leak into the table.
//!
//! Endless play is a draw, so a repeated position is assumed to answer the question as a draw
//! would. An answer of the other kind never rests on that, and is firm. One of the same kind is
//! only *presumed* until every repeated position has confirmed it.

use rustc_hash::FxHashSet;

/// A position on the current path.
struct Visit {
    key: u64,
    repeated: bool,
    assumptions_before: u64,
    presumed_before: usize,
}

#[derive(Default)]
pub(super) struct Cycles {
    path: Vec<Visit>,
    presumed: FxHashSet<u64>,
    /// The presumed positions, oldest first.
    order: Vec<u64>,
    most_presumed: usize,
    assumptions: u64,
}

impl Cycles {
    pub(super) fn new(most_presumed: usize) -> Self {
        Self { most_presumed, ..Self::default() }
    }

    /// Whether the game has been seen to cycle.
    pub(super) fn seen(&self) -> bool {
        self.assumptions > 0
    }

    /// Steps into a position, unless it is to be taken for a draw.
    #[inline]
    pub(super) fn enter(&mut self, key: u64) -> bool {
        if let Some(visit) = self.path.iter_mut().find(|visit| visit.key == key) {
            visit.repeated = true;
        } else if self.order.is_empty() || !self.presumed.contains(&key) {
            let (assumptions_before, presumed_before) = (self.assumptions, self.order.len());
            self.path.push(Visit { key, repeated: false, assumptions_before, presumed_before });
            return true;
        }
        self.assumptions += 1;
        false
    }

    /// Steps out of a position, and says whether its answer is firm.
    #[inline]
    pub(super) fn leave(&mut self, answered_as_draw: bool) -> bool {
        let Some(visit) = self.path.pop() else { return true };
        if visit.assumptions_before == self.assumptions {
            return true;
        }
        if !answered_as_draw && visit.repeated {
            for refuted in self.order.drain(visit.presumed_before..) {
                self.presumed.remove(&refuted);
            }
        } else if answered_as_draw && self.order.len() < self.most_presumed {
            self.presumed.insert(visit.key);
            self.order.push(visit.key);
        }
        !answered_as_draw
    }

    /// Ends a question. If it was answered, the positions still presumed are now confirmed.
    pub(super) fn finish(&mut self) -> impl Iterator<Item = u64> {
        self.path.clear();
        self.presumed.clear();
        self.order.drain(..)
    }
}
