//! Payoffs with their probabilities.

use mimav_core::{Scalar, Side};

use super::error::{Result, Steps};

/// Distinct payoffs in rising order, each with a positive probability.
pub(super) type Distribution<S> = Vec<(S, S)>;

/// Sorts outcomes, and adds up the probabilities of equal payoffs.
pub(super) fn collected<S: Scalar>(
    mut outcomes: Vec<(S, S)>,
    steps: &Steps,
) -> Result<Distribution<S>> {
    outcomes.sort_by(|a, b| a.0.compare(&b.0));
    let mut merged: Distribution<S> = Vec::new();
    for (payoff, chance) in outcomes.into_iter().filter(|outcome| !outcome.1.is_zero()) {
        match merged.last_mut().filter(|last| last.0.equals(&payoff)) {
            Some(last) => last.1 = steps.paid(last.1.plus(&chance))?,
            None => merged.push((payoff, chance)),
        }
    }
    Ok(merged)
}

/// The distribution of the one that `side` prefers of several independent payoffs.
pub(super) fn best_of<S: Scalar>(
    side: Side,
    options: &mut [Distribution<S>],
    steps: &Steps,
) -> Result<Distribution<S>> {
    if let [only] = options {
        return Ok(std::mem::take(only));
    }
    let (left, right) = options.split_at_mut(options.len() / 2);
    let halves = [best_of(side, left, steps)?, best_of(side, right, steps)?];
    let tagged = halves
        .into_iter()
        .enumerate()
        .flat_map(|(half, all)| all.into_iter().map(move |outcome| (half, outcome)));
    let mut outcomes: Vec<_> = tagged.collect();
    outcomes.sort_by(|a, b| a.1.0.compare(&b.1.0));
    if side == Side::Min {
        outcomes.reverse();
    }
    // From the worst payoff up, an outcome is taken if the other half has been passed already.
    let (mut passed, mut taken) = ([S::zero(), S::zero()], Vec::new());
    for (half, (payoff, chance)) in outcomes {
        taken.push((payoff, steps.paid(chance.times(&passed[1 - half]))?));
        passed[half] = passed[half].plus(&chance);
    }
    collected(taken, steps)
}
