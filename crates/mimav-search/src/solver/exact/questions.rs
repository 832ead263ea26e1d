//! What is known of a value, and which threshold to ask about next.

use mimav_core::{Score, Side, Value};

use crate::common::ScoreRange;

/// Quick wins are looked for up to this many plies, before lines are followed to their end.
pub(super) const QUICK_WIN: u32 = 32;
/// Just over a half. No payoff then lies on a threshold, where the rounding of its unit could tip it.
const HALF: f64 = 0.500_001_7;

impl ScoreRange {
    pub(super) fn is_open(self) -> bool {
        self.low < self.high
    }

    /// The range of the value once that is clamped to a window.
    pub(super) fn within(self, window: Self) -> Self {
        let clamp = |end: Score| end.clamp(window.low, window.high);
        Self { low: clamp(self.low), high: clamp(self.high) }
    }

    /// The bound that answers whether the value is at least `threshold`, if either does.
    #[inline]
    pub(super) fn answer(self, threshold: Score) -> Option<Score> {
        if self.low >= threshold {
            Some(self.low)
        } else {
            (self.high < threshold).then_some(self.high)
        }
    }

    /// Takes in the answer to such a question.
    pub(super) fn learn(&mut self, threshold: Score, bound: Score) {
        if bound >= threshold {
            self.low = self.low.max(bound);
        } else {
            self.high = self.high.min(bound);
        }
    }

    /// The threshold to ask about next, until the value is known.
    ///
    /// A question about a quick win is a shallow search, so those come first, for both sides and
    /// with a horizon that grows to `quick` plies. Then the sign is settled, and the rest is halved.
    pub(super) fn next_question(self, quick: u32, depth_limit: u32) -> Option<Score> {
        self.is_open().then(|| {
            let threshold =
                self.about_a_win(quick, depth_limit).unwrap_or_else(|| self.about_points());
            threshold.clamp(self.low.next_up(), self.high)
        })
    }

    fn about_a_win(self, quick: u32, depth_limit: u32) -> Option<Score> {
        let distance =
            |side, bound: Score| bound.plies_to_win().filter(|_| bound.winner() == Some(side));
        let hopes = [(Side::Max, self.high, self.low), (Side::Min, self.low, self.high)];
        let wins = hopes
            .map(|(side, best, worst)| Some((distance(side, best)?, side, distance(side, worst))));
        let (soonest, side, latest) = wins.into_iter().flatten().min()?;
        let mut horizon = soonest.saturating_add(soonest / 4).min(depth_limit.max(soonest));
        match latest {
            Some(latest) => horizon = horizon.min(soonest.midpoint(latest)),
            None if soonest > quick => return None,
            None => {}
        }
        let win = Score::win(side, horizon);
        Some(if side == Side::Max { win } else { win.next_up() })
    }

    /// With no end of the range in sight, the threshold doubles: only payoffs give the scale.
    fn about_points(self) -> Score {
        let points = match (self.low.points(), self.high.points()) {
            _ if self.low <= Score::ZERO && self.high > Score::ZERO => {
                return Score::ZERO.next_up();
            }
            _ if self.high == Score::ZERO => return Score::ZERO,
            (Some(low), Some(high)) => low + (high - low) * HALF,
            (Some(end), None) | (None, Some(end)) => end / HALF,
            (None, None) => 0.0,
        };
        Score::nearest(points)
    }
}
