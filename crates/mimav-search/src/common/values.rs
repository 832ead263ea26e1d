//! Values from either side's view, and ranges of them.

use std::ops::RangeInclusive;

use mimav_core::{Score, Side};

/// The least and the greatest that a position's value can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScoreRange {
    pub(crate) low: Score,
    pub(crate) high: Score,
}

impl ScoreRange {
    /// Nothing is known of the value.
    pub(crate) const ANY: Self =
        Self { low: Score::win(Side::Min, 0), high: Score::win(Side::Max, 0) };

    #[inline]
    pub(crate) fn exactly(value: Score) -> Self {
        Self { low: value, high: value }
    }

    /// Turns Max's view into the view of `side`, or back.
    #[inline]
    pub(crate) fn for_side(self, side: Side) -> Self {
        if side == Side::Max { self } else { Self { low: -self.high, high: -self.low } }
    }

    /// The range as it looks from so many plies earlier, when its wins are further away.
    #[inline]
    pub(crate) fn later(self, plies: u32) -> Self {
        Self { low: self.low.later(plies), high: self.high.later(plies) }
    }
}

impl From<RangeInclusive<Score>> for ScoreRange {
    #[inline]
    fn from(range: RangeInclusive<Score>) -> Self {
        Self { low: *range.start(), high: *range.end() }
    }
}
