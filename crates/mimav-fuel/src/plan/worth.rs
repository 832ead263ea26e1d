//! A value that may be unbounded.

use std::fmt;

use mimav_core::Scalar;

/// An expected total. It prints as a number, `inf` or `-inf`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Worth<S = f64> {
    /// Less than any number.
    MinusInfinity,
    /// A number.
    Finite(S),
    /// More than any number.
    Infinity,
}

impl<S: Scalar> Worth<S> {
    /// The number, unless it is unbounded.
    pub fn finite(self) -> Option<S> {
        match self {
            Self::Finite(number) => Some(number),
            _ => None,
        }
    }

    /// The nearest `f64`, which may be infinite.
    pub fn as_f64(&self) -> f64 {
        match self {
            Self::MinusInfinity => f64::NEG_INFINITY,
            Self::Finite(number) => number.as_f64(),
            Self::Infinity => f64::INFINITY,
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::MinusInfinity => Self::Infinity,
            Self::Finite(number) => Self::Finite(S::zero().minus(&number)),
            Self::Infinity => Self::MinusInfinity,
        }
    }

    /// Whether it is larger than `other` by more than the rounding of a short sum.
    #[inline]
    pub(super) fn clearly_exceeds(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) if S::EXACT => a.exceeds(b),
            (Self::Finite(a), Self::Finite(b)) => {
                a.as_f64() - b.as_f64() > 4.0 * f64::EPSILON * a.as_f64().abs()
            }
            _ => self > other,
        }
    }
}

impl<S: Scalar> fmt::Display for Worth<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MinusInfinity => f.pad("-inf"),
            Self::Finite(number) if f.precision().is_some() => {
                fmt::Display::fmt(&number.as_f64(), f)
            }
            Self::Finite(number) => f.pad(&number.display().to_string()),
            Self::Infinity => f.pad("inf"),
        }
    }
}
