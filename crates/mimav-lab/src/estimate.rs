//! Measured numbers with their error bars.

use std::fmt;

use statrs::distribution::{ContinuousCDF, Normal};

/// The probability that an interval misses the true value.
pub(crate) const RISK: f64 = 0.05;

/// The standard normal deviate that is exceeded, either way, with probability `risk`.
pub(crate) fn deviate(risk: f64) -> f64 {
    Normal::standard().inverse_cdf(1.0 - risk / 2.0)
}

/// A measured number with its 95% confidence interval.
///
/// It prints as `0.7306 [0.7251, 0.7360]`, with the precision of the format if there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The best estimate.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// The standard deviation of `value` over repeated experiments, for other confidence levels.
    pub standard_error: f64,
}

impl Estimate {
    /// An estimate whose error is normally distributed.
    pub(crate) fn normal(value: f64, standard_error: f64) -> Self {
        let margin = deviate(RISK) * standard_error;
        Self { value, low: value - margin, high: value + margin, standard_error }
    }

    /// The estimate of `scale · x + shift`, for a positive scale.
    pub(crate) fn rescaled(self, scale: f64, shift: f64) -> Self {
        let [value, low, high] = [self.value, self.low, self.high].map(|x| scale * x + shift);
        Self { value, low, high, standard_error: scale * self.standard_error }
    }

    /// Whether the interval holds `value`.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { value, low, high, .. }, digits) = (self, f.precision().unwrap_or(4));
        write!(f, "{value:.digits$} [{low:.digits$}, {high:.digits$}]")
    }
}
