//! The error that a result in `f64` may have.

use mimav_core::{BadSetting, Scalar};

use crate::error::FuelError;

/// A share of the largest number in a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerance(pub(crate) f64);

impl Tolerance {
    pub(crate) const DEFAULT: Self = Self(1e-9);

    pub(crate) fn new(share: f64) -> Result<Self, BadSetting> {
        BadSetting::unless(share >= 0.0, "the tolerance", share.display(), "at least 0")?;
        // JSON has no infinity.
        Ok(Self(share.min(f64::MAX)))
    }

    /// Passes on the error bound of a result as large as `scale`, if it is allowed.
    pub(crate) fn guarantee<S: Scalar>(self, bound: f64, scale: f64) -> Result<f64, FuelError> {
        if S::EXACT {
            Ok(0.0)
        } else if !bound.is_finite() {
            Err(FuelError::Inaccurate { bound: f64::INFINITY, allowed: self.0 })
        } else if bound == 0.0 || bound <= self.0 * scale {
            Ok(bound)
        } else {
            Err(FuelError::Inaccurate { bound, allowed: self.0 * scale })
        }
    }
}
