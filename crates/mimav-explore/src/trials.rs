//! Running the trials of a simulation.

use mimav_tree::{Estimate, Sample, SeededRng};

use crate::error::{ExploreError, Result};

/// The mean score of some games, each played on a random stream of its own.
pub(crate) fn mean_score(
    trials: u64,
    seed: u64,
    mut play: impl FnMut(&mut SeededRng) -> Result<f64>,
) -> Result<Estimate> {
    if trials < 2 {
        return Err(ExploreError::bad_number("the number of trials", trials, "at least 2"));
    }
    let mut sample = Sample::default();
    for trial in 0..trials {
        sample.push(play(&mut SeededRng::for_trial(seed, trial))?);
    }
    let overflow = || ExploreError::bad_number("the variance of the scores", "inf", "finite");
    sample.mean().ok_or_else(overflow)
}
