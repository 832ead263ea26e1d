//! What a search needs of a value.

use std::fmt::{Debug, Display};

use num_bigint::BigInt;
use num_traits::{Float, One, ToPrimitive, Zero};

use super::{parse, rational};
use crate::{Bounds, Game, GameError, Outcome, Rational, Score, Side, ratio, total_weight};

/// A mean of floats below this share of its terms' size is what rounding has left of 0.
const CANCELLED: f64 = 64.0 * f64::EPSILON;
/// Means of floats that differ by less than this share of their size may be equal in truth.
const ROUNDING: f64 = 1e-12;

mod sealed {
    pub trait Sealed {}
    impl Sealed for f64 {}
    impl Sealed for crate::Rational {}
    impl Sealed for crate::Score {}
}

/// What a position is worth to Max: a [`Score`], an `f64` or a [`Rational`].
pub trait Value:
    sealed::Sealed + Clone + PartialOrd + Debug + Display + Send + Sync + 'static
{
    /// Whether a mean of such values may be rounded, as that of fractions never is.
    const ROUNDS: bool = true;

    /// A whole number of points.
    fn from_points(points: i32) -> Self;

    /// `±`[`Score::MAX_POINTS`], which `side` prefers to any payoff or estimate.
    fn most_points(side: Side) -> Self;

    /// The value nearest to a finite number of points. A [`Score`] saturates.
    fn nearest(points: f64) -> Self;

    /// The value of a finished position that lies `ply` moves below the root of a search.
    /// A [`Score`] keeps a win with that distance; the other types count it as a bound.
    ///
    /// # Errors
    /// If a payoff is not finite, or too large for a [`Score`].
    fn of_outcome<G: Game>(
        game: &G,
        outcome: Outcome,
        ply: u32,
        bounds: &Bounds<Self>,
    ) -> Result<Self, GameError>;

    /// The value of a chance node, from the weight and value of each outcome.
    ///
    /// A [`Score`] is a win only if every possible outcome is one for the same side, at the
    /// longest of their distances. Otherwise a win counts as an end of the bounds.
    ///
    /// # Errors
    /// If there are no outcomes, or their weights add up to 0 or overflow. Also if only some
    /// outcomes are a side's win, and the bounds that say what that is worth were not stated.
    fn average(outcomes: &[(u64, Self)], bounds: &Bounds<Self>) -> Result<Self, GameError>;

    /// `self > other`. For long fractions it is quicker than the operator, and does not recurse.
    #[inline]
    fn exceeds(&self, other: &Self) -> bool {
        self > other
    }

    /// Whether the two are equal but for the rounding of means, to one part in 10^12. Searches of a
    /// game with chance treat such moves as tied, so that the unit of the payoffs cannot decide.
    /// Fractions and wins are never rounded.
    #[inline]
    fn is_within_rounding(&self, other: &Self) -> bool {
        if !(Self::ROUNDS && self.is_plain() && other.is_plain()) {
            return !self.exceeds(other) && !other.exceeds(self);
        }
        (self.as_f64() - other.as_f64()).abs() <= ROUNDING * self.as_f64().abs()
    }

    /// Whether this is an ordinary number: not NaN, infinite or a proven win.
    fn is_plain(&self) -> bool;

    /// The nearest `f64`. A won [`Score`] lies just beyond [`Score::MAX_POINTS`].
    fn as_f64(&self) -> f64;

    /// The value as a fraction. An `f64` is read as its shortest decimal, so 0.1 gives 1/10; one
    /// that is not finite gives 0.
    fn as_rational(&self) -> Rational;
}

impl Side {
    /// Whether this player strictly prefers the value `this` to `that`.
    #[inline]
    pub fn prefers<V: Value>(self, this: &V, that: &V) -> bool {
        match self {
            Self::Max => this.exceeds(that),
            Self::Min => that.exceeds(this),
        }
    }
}

#[inline]
fn scalar_outcome<S: Value>(outcome: Outcome, bounds: &Bounds<S>) -> Result<S, GameError> {
    match outcome {
        Outcome::Win(side) => Ok(bounds.best_for(side).clone()),
        Outcome::Draw => Ok(S::from_points(0)),
        Outcome::Payoff(points) if points.is_finite() => Ok(S::nearest(points)),
        Outcome::Payoff(points) => Err(GameError::BadPayoff(points)),
    }
}

/// Refuses to mix a win with other values, unless the bounds say what a win is worth.
fn check_wins<V: Value>(outcomes: &[(u64, V)], bounds: &Bounds<V>) -> Result<(), GameError> {
    let possible = || outcomes.iter().filter(|(weight, _)| *weight > 0).map(|(_, value)| value);
    let is_mixed = |side: Side| {
        let is_won = |value| !side.prefers(bounds.best_for(side), value);
        let is_win = |value: &V| !value.is_plain() || value == bounds.best_for(side);
        possible().any(|value| is_win(value) && is_won(value)) && !possible().all(is_won)
    };
    if !bounds.is_stated() && (is_mixed(Side::Max) || is_mixed(Side::Min)) {
        return Err(GameError::WinWithoutBounds);
    }
    Ok(())
}

/// The mean of floats. It is exact for whole numbers if it can be, and rises with each term.
fn float_mean(outcomes: impl Iterator<Item = (u64, f64)> + Clone) -> Result<f64, GameError> {
    let total = total_weight(outcomes.clone().map(|(weight, _)| weight))?;
    // Scaling the weights by a power of two rounds nothing, and keeps the sum from overflowing.
    let scale = f64::from_bits(u64::from(1023 - total.ilog2() - 1) << 52);
    let (mut sum, mut size, mut least, mut greatest) = (0.0, 0.0, f64::MAX, f64::MIN);
    for (weight, value) in outcomes.filter(|(weight, _)| *weight > 0) {
        let term = weight as f64 * scale * value;
        (sum, size) = (sum + term, size + term.abs());
        (least, greatest) = (least.min(value), greatest.max(value));
    }
    let mean = if sum.abs() <= CANCELLED * size { 0.0 } else { sum / (total as f64 * scale) };
    Ok(mean.max(least).min(greatest))
}

impl Value for f64 {
    #[inline]
    fn from_points(points: i32) -> Self {
        points.into()
    }

    #[inline]
    fn most_points(side: Side) -> Self {
        Score::most_points(side).0
    }

    fn nearest(points: f64) -> Self {
        points
    }

    #[inline]
    fn of_outcome<G: Game>(
        _game: &G,
        outcome: Outcome,
        _ply: u32,
        bounds: &Bounds<Self>,
    ) -> Result<Self, GameError> {
        scalar_outcome(outcome, bounds)
    }

    fn average(outcomes: &[(u64, Self)], bounds: &Bounds<Self>) -> Result<Self, GameError> {
        check_wins(outcomes, bounds)?;
        float_mean(outcomes.iter().copied())
    }

    #[inline]
    fn is_plain(&self) -> bool {
        Float::is_finite(*self)
    }

    #[inline]
    fn as_f64(&self) -> f64 {
        *self
    }

    fn as_rational(&self) -> Rational {
        parse::exact(&format!("{self:e}")).unwrap_or_else(|_| Rational::zero())
    }
}

impl Value for Rational {
    const ROUNDS: bool = false;

    fn from_points(points: i32) -> Self {
        Self::from_integer(points.into())
    }

    fn most_points(side: Side) -> Self {
        let most = Self::from_integer(BigInt::one() << 1000);
        if side == Side::Max { most } else { -most }
    }

    fn nearest(points: f64) -> Self {
        points.as_rational()
    }

    fn of_outcome<G: Game>(
        game: &G,
        outcome: Outcome,
        _ply: u32,
        bounds: &Bounds<Self>,
    ) -> Result<Self, GameError> {
        let exact = matches!(outcome, Outcome::Payoff(_)).then(|| game.exact_payoff()).flatten();
        exact.map_or_else(|| scalar_outcome(outcome, bounds), Ok)
    }

    fn average(outcomes: &[(u64, Self)], bounds: &Bounds<Self>) -> Result<Self, GameError> {
        check_wins(outcomes, bounds)?;
        let total = total_weight(outcomes.iter().map(|(weight, _)| *weight))?;
        let terms = outcomes.iter().map(|(weight, x)| rational::product(&ratio(*weight, total), x));
        Ok(terms.reduce(|sum, term| rational::sum(&sum, &term)).unwrap_or_default())
    }

    fn exceeds(&self, other: &Self) -> bool {
        rational::compare(self, other).is_gt()
    }

    fn is_plain(&self) -> bool {
        true
    }

    fn as_f64(&self) -> f64 {
        self.to_f64().unwrap_or_default()
    }

    fn as_rational(&self) -> Rational {
        self.clone()
    }
}

impl Value for Score {
    #[inline]
    fn from_points(points: i32) -> Self {
        Self::new(points)
    }

    #[inline]
    fn most_points(side: Side) -> Self {
        Self(Self::MAX_POINTS).for_side(side)
    }

    fn nearest(points: f64) -> Self {
        Self::from_f64(points).unwrap_or_default()
    }

    #[inline]
    fn of_outcome<G: Game>(
        _game: &G,
        outcome: Outcome,
        ply: u32,
        _bounds: &Bounds<Self>,
    ) -> Result<Self, GameError> {
        match outcome {
            Outcome::Win(side) => Ok(Self::win(side, ply)),
            Outcome::Draw => Ok(Self::ZERO),
            Outcome::Payoff(points) if points.abs() <= Self::MAX_POINTS => Ok(Self(points)),
            Outcome::Payoff(points) => Err(GameError::BadPayoff(points)),
        }
    }

    fn average(outcomes: &[(u64, Self)], bounds: &Bounds<Self>) -> Result<Self, GameError> {
        let possible = || outcomes.iter().filter(|(weight, _)| *weight > 0).map(|(_, x)| *x);
        let counted = |score: Self| score.winner().map_or(score, |side| *bounds.best_for(side));
        let mean = float_mean(outcomes.iter().map(|&(weight, score)| (weight, counted(score).0)))?;
        check_wins(outcomes, bounds)?;
        Ok(match (possible().min(), possible().max()) {
            (Some(slowest), _) if slowest.winner() == Some(Side::Max) => slowest,
            (_, Some(slowest)) if slowest.winner() == Some(Side::Min) => slowest,
            _ => Self(mean),
        })
    }

    #[inline]
    fn is_plain(&self) -> bool {
        self.winner().is_none()
    }

    #[inline]
    fn as_f64(&self) -> f64 {
        self.0 + 0.0
    }

    fn as_rational(&self) -> Rational {
        self.0.as_rational()
    }
}
