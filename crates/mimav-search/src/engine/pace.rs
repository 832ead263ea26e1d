//! On a clock: whether another depth is worth beginning.
//!
//! A depth that is cut short tells little, so the engine stops between depths. It begins one if it
//! would then end nearer to its share of the clock than it is now, in proportion.

use mimav_core::Limits;

use crate::common::Budget;

/// A depth that has begun may run on to this multiple of the share.
pub(super) const OVERRUN: f64 = 4.0;
/// The share is stretched by these factors once the best move has stood for 0, 1, 2 or more depths.
const BY_STABILITY: [f64; 5] = [1.8, 1.3, 1.0, 0.8, 0.65];
/// Each depth is taken to multiply the work by a factor in this range. The table makes early
/// depths nearly free, so what they show can be far off.
const GROWTH: (f64, f64) = (1.5, 6.0);

pub(super) struct Pace<M> {
    share: Limits,
    /// The part of the share that was spent by the end of each depth.
    spent: Vec<f64>,
    best_move: Option<M>,
    stable_depths: usize,
}

impl<M: Clone + PartialEq> Pace<M> {
    pub(super) fn new(share: Limits) -> Self {
        Self { share, spent: Vec::new(), best_move: None, stable_depths: 0 }
    }

    /// Notes a completed depth, and says whether to begin the next.
    pub(super) fn goes_on(&mut self, budget: &Budget, best_move: Option<&M>) -> bool {
        let is_stable = self.best_move.as_ref() == best_move;
        self.stable_depths = if is_stable { self.stable_depths + 1 } else { 0 };
        self.best_move = best_move.cloned();

        let spent = budget.part_of(&self.share);
        // Odd and even depths grow unlike each other, so the growth is taken over two.
        let growth = match self.spent[..] {
            [.., earlier, _] if earlier > 0.0 => (spent / earlier).sqrt(),
            _ => GROWTH.1,
        };
        self.spent.push(spent);
        let stretch = BY_STABILITY[self.stable_depths.min(BY_STABILITY.len() - 1)];
        spent * growth.clamp(GROWTH.0, GROWTH.1).sqrt() < stretch
    }
}
