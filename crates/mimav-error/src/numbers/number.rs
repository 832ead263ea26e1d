//! A result that is exact, floating or sampled.

use std::cmp::Ordering;
use std::fmt;

use mimav_core::{Estimate, Rational, Scalar, Value, Wide};

use crate::Bracket;
use crate::sample::WideEstimate;

/// An exact fraction, a float that neither underflows nor overflows, or a sampled estimate with its
/// [`interval`](Self::interval).
///
/// It prints as `7/8`, or as a float with all its digits, such as `1.8230870e-681`. With a
/// precision, as in `{:.3}`, either kind prints in scientific notation. An estimate prints with
/// its interval, as `8.35e-3 [8.02e-3, 8.69e-3]`.
#[derive(Clone, Debug)]
pub struct Number(pub(crate) Form);

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Exact(Box<Rational>),
    Float(Wide),
    Sampled(Box<WideEstimate>),
}

impl Number {
    /// The fraction, if the number was computed exactly.
    pub fn exact(&self) -> Option<&Rational> {
        match &self.0 {
            Form::Exact(number) => Some(number),
            Form::Float(_) | Form::Sampled(_) => None,
        }
    }

    /// The 95% interval, if the number was estimated by sampling.
    pub fn interval(&self) -> Option<Bracket<Self>> {
        let Form::Sampled(interval) = &self.0 else { return None };
        Some(Bracket { low: Self::from_wide(interval.low), high: Self::from_wide(interval.high) })
    }

    /// The number in `f64`, with its interval. That has no width unless the number was sampled.
    pub fn estimate(&self) -> Estimate {
        let value = self.as_f64();
        let [low, high] =
            self.interval().map_or([value; 2], |ends| [ends.low.as_f64(), ends.high.as_f64()]);
        Estimate::normal(value, (high - low) / 2.0 / Estimate::normal(0.0, 1.0).high)
            .interval(low, high)
    }

    pub(crate) fn sampled(interval: WideEstimate) -> Self {
        Self(Form::Sampled(Box::new(interval)))
    }

    /// The nearest `f64`, which is 0 for a tiny number.
    pub fn as_f64(&self) -> f64 {
        self.exact().map_or_else(|| self.wide().as_f64(), Value::as_f64)
    }

    /// The decimal logarithm of the number's size, however small that is; −∞ for 0.
    pub fn log10(&self) -> f64 {
        self.wide().log10()
    }

    /// Whether it is 0, rather than tiny.
    pub fn is_zero(&self) -> bool {
        self.wide().is_zero()
    }

    pub(crate) fn from_exact(number: Rational) -> Self {
        Self(Form::Exact(Box::new(number)))
    }

    pub(crate) fn from_wide(number: Wide) -> Self {
        Self(Form::Float(number))
    }

    pub(crate) fn wide(&self) -> Wide {
        match &self.0 {
            Form::Exact(number) => Wide::from(&**number),
            Form::Float(number) => *number,
            Form::Sampled(interval) => interval.value,
        }
    }

    /// The order of two numbers of the same kind, exactly; an exact one meets a float as a float.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let (a, b) = (self.wide(), other.wide());
        match self.exact().zip(other.exact()) {
            // Floats settle most cases without multiplying long numbers.
            Some((x, y)) if (a - b).abs() <= a.abs() * Wide::from(1e-14) => x.compare(y),
            _ => a.cmp(&b),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).is_eq()
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.compare(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Form::Sampled(interval) = &self.0 {
            let WideEstimate { value, low, high } = **interval;
            return match f.precision() {
                Some(digits) => write!(f, "{value:.digits$} [{low:.digits$}, {high:.digits$}]"),
                None => write!(f, "{value} [{low}, {high}]"),
            };
        }
        match self.exact().filter(|_| f.precision().is_none()) {
            Some(number) => number.fmt(f),
            None => self.wide().fmt(f),
        }
    }
}
