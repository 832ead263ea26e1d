//! Making [`Bounds`] of values, and keeping values within them.

use crate::{Bounds, Scalar, Side, Value};

/// Two values that do not make a range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{low} to {high} is not a range: it needs finite numbers, the lower one first")]
#[non_exhaustive]
pub struct BoundsError {
    /// The lower end, as given.
    pub low: String,
    /// The upper end, as given.
    pub high: String,
}

impl<V: Value> Bounds<V> {
    /// The range from `low` to `high`.
    ///
    /// # Errors
    /// If `low` is above `high`, or either is NaN, infinite or a won [`Score`](crate::Score).
    pub fn new(low: V, high: V) -> Result<Self, BoundsError> {
        if low.is_plain() && high.is_plain() && !low.exceeds(&high) {
            Ok(Self { low, high, stated: true })
        } else {
            Err(BoundsError { low: low.to_string(), high: high.to_string() })
        }
    }

    /// The range from 0 to 1.
    #[inline]
    pub fn unit() -> Self {
        Self { low: V::from_points(0), high: V::from_points(1), stated: true }
    }

    /// The range from `-points` to `points`.
    #[inline]
    pub fn symmetric(points: u32) -> Self {
        let end = |sign: i32| match i32::try_from(points) {
            Ok(points) => V::from_points(sign * points),
            Err(_) => V::nearest(f64::from(sign) * f64::from(points)),
        };
        Self { low: end(-1), high: end(1), stated: true }
    }

    /// The smallest range that holds all the values, which must be plain.
    pub fn spanning<'a>(first: &'a V, others: impl IntoIterator<Item = &'a V>) -> Self {
        let (low, high) = others.into_iter().fold((first, first), |(low, high), value| {
            let low = if low.exceeds(value) { value } else { low };
            (low, if value.exceeds(high) { value } else { high })
        });
        Self { low: low.clone(), high: high.clone(), stated: true }
    }

    /// Whether the value lies in the range.
    #[inline]
    pub fn contains(&self, value: &V) -> bool {
        value.is_plain() && !self.low.exceeds(value) && !value.exceeds(&self.high)
    }

    /// The value in the range that is nearest to `value`.
    #[inline]
    pub fn clamp(&self, value: V) -> V {
        let value = if self.low.exceeds(&value) { self.low.clone() } else { value };
        if value.exceeds(&self.high) { self.high.clone() } else { value }
    }

    /// The same range in another number type.
    pub fn convert<S: Scalar>(&self) -> Bounds<S> {
        if !self.stated {
            return Bounds::default();
        }
        Bounds { low: S::from_value(&self.low), high: S::from_value(&self.high), stated: true }
    }
}

impl<V: Value> Default for Bounds<V> {
    /// The bounds of an evaluator that states none. They hold every number that a
    /// [`Score`](crate::Score) does, so they clamp nothing, and no mean may rest on them.
    #[inline]
    fn default() -> Self {
        Self { low: V::most_points(Side::Min), high: V::most_points(Side::Max), stated: false }
    }
}
