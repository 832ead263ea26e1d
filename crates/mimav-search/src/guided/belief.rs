//! What the search believes of a value in a game without chance: its distribution, held at a few
//! thresholds, after Baum and Smith's best-play search.
//!
//! Values here are *scaled*: in units of the evaluator's spread, around the centre of the search.

use mimav_core::Side;
use wide::{CmpGt, CmpLe, f32x8};

use super::moments::Moments;

/// A number for each threshold.
pub(super) type Lanes = f32x8;

/// The thresholds lie densest in the middle. None is 0, so a draw falls between two.
const THRESHOLDS: Lanes = Lanes::new([-8.4, -4.6, -2.45, -0.78, 0.78, 2.45, 4.6, 8.4]);
/// Further from a threshold than so many deviations, an estimate would round to a certainty.
const FURTHEST: f32 = 300.0;
/// Chances are kept above this, so that they can be divided by, and their products stay normal.
const LEAST: Lanes = Lanes::new([1e-12; 8]);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Belief {
    /// For each threshold, the chance G that the value is above it.
    pub(super) above: Lanes,
    /// How far the most telling evaluation below this position can be expected to move that chance.
    pub(super) relevance: Lanes,
}

impl Belief {
    /// The belief in an estimate, whose relevance is √(G(1 − G)) unless it is discounted. Its error
    /// has Student's t distribution with two degrees of freedom: evaluators are now and then far off.
    #[inline]
    pub(super) fn of(estimate: &Moments) -> Self {
        let precision = estimate.deviation.recip();
        let z = (estimate.mean - THRESHOLDS) * precision;
        let z = z.fast_min(FURTHEST.into()).fast_max((-FURTHEST).into());
        let doubt = 0.5 / (z * z + 1.0).sqrt();
        Self { above: z * doubt + 0.5, relevance: doubt * (estimate.relevance * precision) }
    }

    #[inline]
    pub(super) fn certain(value: f32) -> Self {
        Self::default().within(value, value)
    }

    /// The same once the value is proved to lie from `low` to `high`.
    #[inline]
    pub(super) fn within(self, low: f32, high: f32) -> Self {
        let is_passed = Lanes::from(low).cmp_gt(THRESHOLDS);
        let is_known = is_passed | Lanes::from(high).cmp_le(THRESHOLDS);
        Self {
            above: is_known.blend(is_passed & Lanes::ONE, self.above),
            relevance: is_known.blend(Lanes::ZERO, self.relevance),
        }
    }

    /// The same with nothing more to be learned.
    #[inline]
    pub(super) fn settled(self) -> Self {
        Self { relevance: Lanes::ZERO, ..self }
    }

    /// For each threshold, the chance that the value is no better than that for `side`.
    #[inline]
    pub(super) fn short_of(&self, side: Side) -> Lanes {
        flipped(side, self.above).fast_max(LEAST)
    }

    /// How much the value matters to a choice by `side`: the others count only if it falls short.
    #[inline]
    pub(super) fn urgency(&self, side: Side) -> Lanes {
        self.relevance / self.short_of(side)
    }

    /// The number of thresholds that `side` can expect to miss.
    #[inline]
    pub(super) fn shortfall(&self, side: Side) -> f32 {
        total(self.short_of(side))
    }
}

/// The sum over the thresholds. Unlike `reduce_add`, it adds in the same order on every processor.
#[inline]
pub(super) fn total(lanes: Lanes) -> f32 {
    lanes.to_array().iter().sum()
}

/// Turns the chances to be above the thresholds into those that `side` falls short, or back.
#[inline]
fn flipped(side: Side, chances: Lanes) -> Lanes {
    if side == Side::Max { 1.0 - chances } else { chances }
}

/// The belief in the best of a player's moves, gathered one move at a time.
pub(super) struct Best {
    side: Side,
    /// How far the moves stand or fall together, from 0 to 1.
    correlation: f32,
    /// The product and the least of the moves' chances to fall short.
    product: Lanes,
    least: Lanes,
    urgency: Lanes,
}

impl Best {
    #[inline]
    pub(super) fn new(side: Side, correlation: f32) -> Self {
        Self { side, correlation, product: Lanes::ONE, least: Lanes::ONE, urgency: Lanes::ZERO }
    }

    #[inline]
    pub(super) fn include(&mut self, belief: &Belief) {
        let short = belief.short_of(self.side);
        self.product = (self.product * short).fast_max(LEAST);
        self.least = self.least.fast_min(short);
        self.urgency = self.urgency.fast_max(belief.relevance / short);
    }

    /// The chance that every move falls short. The product would be right for independent moves,
    /// and the least for moves that stand or fall together. Real siblings lie in between.
    #[inline]
    pub(super) fn short(&self) -> Lanes {
        self.product + (self.least - self.product) * self.correlation
    }

    #[inline]
    pub(super) fn belief(&self) -> Belief {
        let short = self.short();
        Belief {
            above: flipped(self.side, short),
            relevance: (self.urgency * short).fast_max(LEAST),
        }
    }
}
