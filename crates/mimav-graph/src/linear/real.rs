//! The numbers in which values are compared and bounded.

use dashu_ratio::RBig;

use super::entry::Entry;

/// An [`Entry`] that also has an order and a difference.
pub(crate) trait Real: Entry + PartialOrd + Send + Sync {
    /// Twice the largest relative error of one operation. It is 0 for fractions.
    const EPSILON: f64;

    /// The same number, without rounding.
    fn from_f64(number: f64) -> Self;
    fn to_f64(&self) -> f64;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        sum.increase(other);
        sum
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        let mut quotient = self.clone();
        quotient.divide(other);
        quotient
    }

    /// Runs `job` on so many zeros, in the memory that best suits reading them at random.
    fn with_zeros<R>(len: usize, job: impl FnOnce(&mut [Self]) -> R) -> R {
        job(&mut vec![Self::ZERO; len])
    }
}

impl Real for f64 {
    const EPSILON: f64 = f64::EPSILON;

    #[inline]
    fn from_f64(number: f64) -> Self {
        number
    }

    #[inline]
    fn to_f64(&self) -> f64 {
        *self
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn with_zeros<R>(len: usize, job: impl FnOnce(&mut [Self]) -> R) -> R {
        job(&mut crate::Array::zeroed(len))
    }
}

impl Real for RBig {
    const EPSILON: f64 = 0.0;

    /// What is not finite gives 0. That happens to a rounding margin of 0 times a huge number.
    fn from_f64(number: f64) -> Self {
        number.try_into().unwrap_or_default()
    }

    fn to_f64(&self) -> f64 {
        Self::to_f64(self).value()
    }

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }
}
