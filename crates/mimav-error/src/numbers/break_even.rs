//! How accurate the leaves must be before the search helps.

use std::cell::Cell;

use mimav_core::roots::find_root;
use mimav_core::{Scalar, Wide};

use crate::error::Result;
use crate::{Analysis, Event};

/// The least error rate that is tried is 2 to the minus this.
const FINEST: i32 = 40;
/// The search ends when the logarithm of the rate is known this well.
const TOLERANCE: f64 = 1e-9;
/// Odds whose logarithms differ by less may differ by rounding alone.
const EVEN: f64 = 1e-12;

impl<S: Scalar> Analysis<'_, S> {
    /// The error rate up to which the search helps: below it the event fails less often than a
    /// single leaf does. It is `None` if the search does not help even with nearly perfect leaves,
    /// and 1 if it always does.
    ///
    /// This is the numerical answer for trees of any size. It steps up from a rate of 2^−40 to the
    /// first one that is too high and then closes in, so it can step over a narrow stretch in which
    /// search hurts. [`Polynomial::useful_region`](crate::Polynomial::useful_region) is exact.
    /// Where the probabilities are sampled, the rate is only about as precise as they are.
    ///
    /// ```
    /// use mimav_error::{Analysis, Event};
    ///
    /// let tree: mimav_tree::Tree = "min(max(1, 1), max(1, 1))".parse()?;
    /// let rate = Analysis::new(&tree)?.break_even_error_rate(&Event::Correct)?.unwrap();
    /// assert!((rate - 0.618_033_988).abs() < 1e-8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Numbers::probability`](crate::Numbers::probability).
    pub fn break_even_error_rate(&self, event: &Event<S>) -> Result<Option<f64>> {
        let tolerance = Cell::new(TOLERANCE);
        // The logarithm of the root's odds of failure over a leaf's. Against the logarithm of the
        // rate it is nearly a straight line, so the root finder needs few steps.
        let harm = |rate: f64| -> Result<f64> {
            let root = self.at_error_rate(rate)?.probability(event)?;
            if root.error().interval().is_some() {
                tolerance.set(self.sampling.precision / 10.0);
            }
            let worse = root.error().wide() * Wide::from(1.0 - rate);
            let better = root.success().wide() * Wide::from(rate);
            let harm = if better.is_zero() { f64::INFINITY } else { (worse / better).log10() };
            Ok(harm.clamp(-1e3, 1e3))
        };
        let tiny = [FINEST, 24, 16, 12, 10, 8, 6, 5, 4].map(|power| libm::ldexp(1.0, -power));
        let nearly_all = tiny.iter().rev().step_by(4).map(|rate| 1.0 - rate);
        let rates = tiny.into_iter().chain((1..8).map(|eighths| f64::from(eighths) / 8.0));
        let mut helpful = None;
        for rate in rates.chain(nearly_all) {
            let point = (libm::log10(rate), harm(rate)?);
            if point.1 > EVEN {
                let Some(helpful) = helpful else { return Ok(None) };
                let root =
                    find_root([helpful, point], tolerance.get(), |log| harm(libm::exp10(log)))?;
                return Ok(Some(libm::exp10(root)));
            }
            if point.1 < -EVEN {
                helpful = Some(point);
            }
        }
        Ok(helpful.map(|_| 1.0))
    }
}
