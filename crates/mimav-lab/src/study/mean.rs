//! A running mean that adds up exactly.

use std::ops::Add;

use mimav_core::Estimate;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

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

impl Add for Mean {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (count, sum) = (self.count + other.count, self.sum + other.sum);
        Self { count, sum, squares: self.squares + other.squares }
    }
}

impl Mean {
    /// The mean of one observation.
    pub(super) fn of(value: f64) -> Self {
        let value = value.clamp(0.0, 1.0);
        let [sum, squares] = [value, value * value].map(|x| (x * ONE as f64).round() as u64);
        Self { count: 1, sum, squares }
    }

    /// Whether some observations could have given these sums.
    #[cfg(feature = "serde")]
    pub(super) fn is_possible(&self, trials: u64) -> bool {
        self.count <= trials && self.sum <= self.count * ONE && self.squares <= self.sum
    }

    /// Whether any observation was above 0.
    pub(super) fn has_sum(&self) -> bool {
        self.sum > 0
    }

    /// The number of observations, their sum, and the sum of their squares.
    fn sums(self) -> [f64; 3] {
        [self.count as f64, self.sum as f64 / ONE as f64, self.squares as f64 / ONE as f64]
    }

    /// The mean with an interval that misses at this `risk`; `None` without observations.
    ///
    /// The interval is that of Agresti and Coull, extended to values between 0 and 1. It imagines
    /// z² more observations, half of them 0 and half 1, so that a sample without errors does not
    /// look certain.
    pub(super) fn estimate(self, risk: f64) -> Option<Estimate> {
        (self.count > 0).then(|| {
            let z = Normal::standard().inverse_cdf(1.0 - risk / 2.0);
            let ([count, sum, squares], half) = (self.sums(), z * z / 2.0);
            let (centre, variance) = moments([count + z * z, sum + half, squares + half]);
            let (value, standard_error) = (sum / count, variance.sqrt());
            let low = (centre - z * standard_error).clamp(0.0, value);
            let high = (centre + z * standard_error).clamp(value, 1.0);
            Estimate::normal(value, standard_error).interval(low, high)
        })
    }
}

/// The mean, and the variance of the mean.
fn moments([count, sum, squares]: [f64; 3]) -> (f64, f64) {
    let mean = sum / count;
    (mean, (squares / count - mean * mean).max(0.0) / count)
}

/// The [`sums`](Mean::sums) of all the observations, where each mean counts in its own `unit`.
fn pooled(means: impl IntoIterator<Item = (Mean, f64)>) -> [f64; 3] {
    means.into_iter().fold([0.0; 3], |total, (mean, unit)| {
        let [count, sum, squares] = mean.sums();
        [total[0] + count, total[1] + sum * unit, total[2] + squares * unit * unit]
    })
}

/// The mean of observations that are no sample. Its interval holds the rounding to fixed point.
pub(super) fn exact(means: impl IntoIterator<Item = (Mean, f64)>) -> Option<Estimate> {
    let ([count, sum, _], rounding) = (pooled(means), 1.0 / ONE as f64);
    let value = (count > 0.0).then(|| sum / count)?;
    Some(
        Estimate::normal(value, 0.0)
            .interval((value - rounding).max(0.0), (value + rounding).min(1.0)),
    )
}

/// Student's interval for all the observations. It is `None` below two of them.
pub(super) fn student(means: impl IntoIterator<Item = (Mean, f64)>) -> Option<Estimate> {
    let sums = pooled(means);
    let (freedom, (value, variance)) = (sums[0] - 1.0, moments(sums));
    // Past a thousand degrees of freedom the quantile no longer moves.
    let t = StudentsT::new(0.0, 1.0, freedom.min(1e3)).ok()?.inverse_cdf(1.0 - RISK / 2.0);
    let standard_error = (variance * sums[0] / freedom).sqrt();
    let margin = t * standard_error;
    Some(Estimate::normal(value, standard_error).interval(value - margin, value + margin))
}
