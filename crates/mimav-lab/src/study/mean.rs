//! A running mean that adds up exactly.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::Estimate;

/// The probability that an interval misses the true value.
pub(super) const RISK: f64 = 0.05;

/// An observation of 1, in fixed point.
const ONE: u64 = 1 << 30;

/// Observations from 0 to 1. The sums are whole numbers, so their order cannot change them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(crate) struct Mean {
    pub(super) count: u64,
    sum: u64,
    squares: u64,
}

impl Mean {
    pub(super) fn observe(&mut self, value: impl Into<f64>) {
        let value = value.into().clamp(0.0, 1.0);
        let [sum, squares] = [value, value * value].map(|x| (x * ONE as f64).round() as u64);
        *self = self.plus(Self { count: 1, sum, squares });
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let (count, sum) = (self.count + other.count, self.sum + other.sum);
        Self { count, sum, squares: self.squares + other.squares }
    }

    /// Whether some observations could have given these sums.
    #[cfg(feature = "serde")]
    pub(super) fn is_possible(&self, trials: u64) -> bool {
        self.count <= trials && self.sum <= self.count * ONE && self.squares <= self.sum
    }

    /// The mean and its variance, with `imagined` more observations: half of them 0 and half 1.
    fn moments(&self, imagined: f64) -> (f64, f64) {
        let count = self.count as f64 + imagined;
        let [mean, square] =
            [self.sum, self.squares].map(|sum| (sum as f64 / ONE as f64 + imagined / 2.0) / count);
        (mean, (square - mean * mean).max(0.0) / count)
    }

    /// The mean with its 95% interval; `None` without observations.
    pub(super) fn estimate(self) -> Option<Estimate> {
        self.estimate_at(RISK)
    }

    /// The interval of Agresti and Coull, extended to values between 0 and 1. Its z² imagined
    /// observations keep a sample in which nothing went wrong from looking certain.
    pub(super) fn estimate_at(self, risk: f64) -> Option<Estimate> {
        (self.count > 0).then(|| {
            let z = Normal::standard().inverse_cdf(1.0 - risk / 2.0);
            let ((value, _), (centre, variance)) = (self.moments(0.0), self.moments(z * z));
            let standard_error = variance.sqrt();
            let low = (centre - z * standard_error).clamp(0.0, value);
            let high = (centre + z * standard_error).clamp(value, 1.0);
            Estimate::normal(value, standard_error).interval(low, high)
        })
    }

    /// Student's interval, for values that never come near 0 or 1; `None` below two observations.
    pub(super) fn estimate_unbounded(self) -> Option<Estimate> {
        let freedom = self.count as f64 - 1.0;
        // Past a thousand degrees of freedom the quantile no longer moves.
        let t = StudentsT::new(0.0, 1.0, freedom.min(1e3)).ok()?.inverse_cdf(1.0 - RISK / 2.0);
        let (value, variance) = self.moments(0.0);
        let standard_error = (variance * (freedom + 1.0) / freedom).sqrt();
        let margin = t * standard_error;
        Some(Estimate::normal(value, standard_error).interval(value - margin, value + margin))
    }
}
