//! On a clock: whether another evaluation is worth making.
//!
//! An evaluation can only gain if the leading move is wrong. So a search may spend in proportion to
//! its doubt, and what a clear decision saves goes to the close ones. Matches set the figures.

use mimav_core::{Allotment, Limits};

use super::backup::Model;
use crate::common::Budget;

/// A search that stays in doubt ends at this multiple of its share.
const OVERRUN: f64 = 2.5;
/// The shares that it may spend, for each unit of its chance to be wrong.
const SHARES_FOR_DOUBT: f64 = 8.0;
/// The confidence means little before this part of the share.
const LEAST_PART: f64 = 0.1;
/// The confidence is worked out after every so many evaluations.
const STRIDE: u64 = 8;

/// The most that a search may spend, and the share by which it stops sooner, if it does.
pub(super) fn spending(allotment: Allotment) -> (Limits, Option<Limits>) {
    // Where every choice counts, a wrong move costs something however clear the game looks.
    if allotment.is_even() {
        return (allotment.times(1.0), None);
    }
    (allotment.times(OVERRUN), Some(allotment.times(1.0)))
}

impl<M: Clone> Model<M> {
    /// Whether the search has spent all that its doubt is worth.
    pub(super) fn is_sure_enough(&self, budget: &Budget, share: &Limits) -> bool {
        budget.evaluations().is_multiple_of(STRIDE)
            && budget.part_of(share) > LEAST_PART.max(SHARES_FOR_DOUBT * (1.0 - self.confidence()))
    }
}
