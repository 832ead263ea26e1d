//! On a clock: whether another depth is worth beginning.
//!
//! A depth that has only just begun tells nothing, so the engine begins none late in its share. One
//! that is well under way has checked the best move, so it may be cut short.

use mimav_core::Limits;

use crate::common::Budget;

/// A depth that has begun may run on to this multiple of the share.
pub(super) const OVERRUN: f64 = 1.6;
/// No depth begins after this part of the share, once the best move has stood for 0, 1, 2 or more.
const LAST_START: [f64; 4] = [OVERRUN, 1.5, 1.17, 0.91];

pub(super) struct Pace<M> {
    share: Limits,
    best_move: Option<M>,
    stable_depths: usize,
}

impl<M: Clone + PartialEq> Pace<M> {
    pub(super) fn new(share: Limits) -> Self {
        Self { share, best_move: None, stable_depths: 0 }
    }

    /// Notes a completed depth, and says whether to begin the next.
    pub(super) fn goes_on(&mut self, budget: &Budget, best_move: Option<&M>) -> bool {
        let is_stable = self.best_move.as_ref() == best_move;
        self.stable_depths = if is_stable { self.stable_depths + 1 } else { 0 };
        self.best_move = best_move.cloned();
        budget.part_of(&self.share) < LAST_START[self.stable_depths.min(LAST_START.len() - 1)]
    }
}
