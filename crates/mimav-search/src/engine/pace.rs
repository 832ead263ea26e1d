//! On a clock: whether another depth is worth beginning.
//!
//! A depth that has only just begun tells nothing, so the engine begins one late in its share only
//! if the best move is in doubt. One that is well under way has checked that move, and may be cut
//! short.

use mimav_core::Limits;

use crate::common::Budget;

/// A depth that has begun may run on to this multiple of the share.
pub(super) const OVERRUN: f64 = 1.6;
/// No depth begins after this part of the share, once the best move has stood for 0, 1, 2 or more.
const LAST_START: [f64; 4] = [OVERRUN, 1.5, 1.17, 0.91];

/// For a move that has stood, that part is scaled from the first factor to the second, as more of
/// the last depth went into refuting its rivals. A rival that is hard to refute is close.
const SCALE: [f64; 2] = [0.4, 1.9];

/// The count of nodes at three moments of a search of the root.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    start: u64,
    pub(super) best_found: u64,
    pub(super) end: u64,
}

impl Effort {
    pub(super) fn starting_at(nodes: u64) -> Self {
        Self { start: nodes, best_found: nodes, end: nodes }
    }

    fn part_of_rivals(self) -> f64 {
        (self.end - self.best_found) as f64 / (self.end - self.start).max(1) as f64
    }
}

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
    pub(super) fn goes_on(
        &mut self,
        budget: &Budget,
        best_move: Option<&M>,
        effort: Effort,
    ) -> bool {
        let is_stable = self.best_move.as_ref() == best_move;
        self.stable_depths = if is_stable { self.stable_depths + 1 } else { 0 };
        self.best_move = best_move.cloned();
        let [low, high] = SCALE;
        let scale = if is_stable { low + (high - low) * effort.part_of_rivals() } else { 1.0 };
        let last_start = LAST_START[self.stable_depths.min(LAST_START.len() - 1)];
        budget.part_of(&self.share) < scale * last_start
    }
}
