//! The result of a simulation.

use mimav_tree::SeededRng;

use crate::error::{ExploreError, Result};

/// A mean over seeded trials, with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean result of a trial.
    pub mean: f64,
    /// The standard error of that mean.
    pub standard_error: f64,
    /// The number of trials.
    pub trials: u64,
}

impl Estimate {
    /// Runs each trial on a stream of its own.
    pub(crate) fn from_trials(
        trials: u64,
        seed: u64,
        mut trial: impl FnMut(&mut SeededRng) -> Result<f64>,
    ) -> Result<Self> {
        if trials < 2 {
            return Err(ExploreError::bad_number("the number of trials", trials, "at least 2"));
        }
        // Welford's update does not cancel when the spread is small beside the mean.
        let (mut mean, mut squares) = (0.0, 0.0);
        for index in 0..trials {
            let result = trial(&mut SeededRng::for_trial(seed, index))?;
            let deviation = result - mean;
            mean += deviation / (index + 1) as f64;
            squares += deviation * (result - mean);
            if !f64::is_finite(squares) {
                let what = format!("the score of trial {index}");
                return Err(ExploreError::bad_number(what, result, "small enough to square"));
            }
        }
        let standard_error = (squares / (trials - 1) as f64 / trials as f64).sqrt();
        Ok(Self { mean, standard_error, trials })
    }

    /// Whether `value` lies within this many standard errors of the mean.
    pub fn agrees_with(&self, value: f64, standard_errors: f64) -> bool {
        let rounding = 1e-12 * value.abs();
        (self.mean - value).abs() <= standard_errors * self.standard_error + rounding
    }
}
