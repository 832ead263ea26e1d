//! Guaranteed bounds on the chance of a goal: patterns of few errors are tried, and the others may
//! go either way.

use mimav_core::Wide;

use super::noise::Noise;
use super::tally::exponential;
use crate::Bracket;
use crate::conspiracy::Conspiracy;

use crate::graph::{Change, Evaluation, Goal, Work, each_hit, ticks_for_patterns};

/// Covers the rounding of sums and products over up to 2^28 leaves.
const SLACK: f64 = 1e-6;
/// No more errors than this are counted one by one.
const MOST_ERRORS: usize = 64;

/// Bounds on the chance of the `aim`, of which `smallest` is the smallest conspiracy.
pub(super) fn bracket(
    values: &mut Evaluation<'_>,
    aim: &Goal,
    noise: &Noise,
    rates: &[f64],
    smallest: &Conspiracy,
    work: &Work,
) -> Bracket<Wide> {
    let leaves = noise.leaves();
    if smallest.floor as usize > leaves.len() {
        return Bracket::at(Wide::ZERO);
    }
    let (graph, none) = (values.graph, exponential(-noise.hazard()));
    // The chance that exactly these errors happen.
    let chance = |changes: &[Change]| {
        changes.iter().fold(none, |chance, &(leaf, level)| {
            let weight: f64 =
                graph.wrong_levels(leaf).filter(|wrong| wrong.0 == level).map(|w| w.1).sum();
            let rate = rates[leaf as usize];
            chance * Wide::from(weight / graph.total_weight(leaf)) * Wide::from(rate / (1.0 - rate))
        })
    };
    // Odds are infinite at a rate of 1.
    let has_odds = leaves.iter().all(|&leaf| rates[leaf as usize] < 1.0);
    let (mut tried, mut errors) = (Wide::ZERO, (smallest.floor as usize).clamp(1, MOST_ERRORS));
    while has_odds && errors <= leaves.len().min(MOST_ERRORS) {
        let mut sum = Wide::ZERO;
        let mut add =
            |changes: &[Change], score: f64| sum = sum + chance(changes) * Wide::from(score);
        if ticks_for_patterns(values, &leaves, errors) >= work.left() / 8
            || each_hit(values, aim, &leaves, errors, work, &mut add).is_err()
        {
            break;
        }
        (tried, errors) = (tried + sum, errors + 1);
    }
    // The smallest attack adds to the lower bound, unless it is among the patterns tried.
    let attack = smallest.changes.as_ref().filter(|changes| has_odds && changes.len() >= errors);
    let attack = attack.map_or(Wide::ZERO, |changes| {
        values.read(changes);
        chance(changes) * Wide::from(values.score(aim))
    });
    let untried = chance_of_at_least(errors, leaves.iter().map(|&leaf| rates[leaf as usize]));
    let high = ((tried + untried) * Wide::from(1.0 + SLACK)).min(Wide::ONE);
    Bracket { low: (tried + attack) * Wide::from(1.0 - SLACK), high }
}

/// The chance that at least `errors` leaves with these rates err.
fn chance_of_at_least(errors: usize, rates: impl Iterator<Item = f64>) -> Wide {
    let mut at_least = vec![Wide::ZERO; errors + 1];
    at_least[0] = Wide::ONE;
    for [wrong, right] in rates.map(|rate| [rate, 1.0 - rate].map(Wide::from)) {
        for count in (1..=errors).rev() {
            at_least[count] = at_least[count] * right + at_least[count - 1] * wrong;
        }
    }
    at_least[errors]
}
