//! Guaranteed bounds on the chance of a goal: patterns of few errors are tried, and the others may
//! go either way.

use mimav_core::Wide;

use super::sampler::Sampler;
use super::tally::exponential;
use crate::Bracket;
use crate::conspiracy::Conspiracy;
use crate::error::Result;
use crate::graph::{Change, each_hit, ticks_for_patterns};

/// Covers the rounding of sums and products over up to 2^28 leaves.
const SLACK: f64 = 1e-6;
/// No more errors than this are counted one by one.
const MOST_ERRORS: usize = 64;

impl Sampler<'_> {
    /// Bounds on the chance that the goal is reached, and on the chance that it is missed.
    pub(crate) fn brackets(&mut self) -> Result<[Bracket<Wide>; 2]> {
        let aim = self.bracket(&self.smallest()?);
        let [down, up] = [1.0 - 4.0 * f64::EPSILON, 1.0 + 4.0 * f64::EPSILON].map(Wide::from);
        let high = ((Wide::ONE - aim.low) * up).min(Wide::ONE);
        Ok(self.in_order([aim, Bracket { low: (Wide::ONE - aim.high) * down, high }]))
    }

    /// Bounds on the chance of the aim, of which `smallest` is the smallest conspiracy.
    pub(super) fn bracket(&mut self, smallest: &Conspiracy) -> Bracket<Wide> {
        let leaves = self.noise.leaves();
        if smallest.floor as usize > leaves.len() {
            return Bracket::at(Wide::ZERO);
        }
        let (graph, rates, none) =
            (self.values.graph, self.rates, exponential(-self.noise.hazard()));
        let chance = |changes: &[Change]| {
            changes.iter().fold(none, |chance, &(leaf, level)| {
                let weight: f64 =
                    graph.wrong_levels(leaf).filter(|wrong| wrong.0 == level).map(|w| w.1).sum();
                let rate = rates[leaf as usize];
                chance
                    * Wide::from(weight / graph.total_weight(leaf))
                    * Wide::from(rate / (1.0 - rate))
            })
        };
        // Odds are infinite at a rate of 1.
        let has_odds = leaves.iter().all(|&leaf| rates[leaf as usize] < 1.0);
        let (mut tried, mut errors) = (Wide::ZERO, (smallest.floor as usize).clamp(1, MOST_ERRORS));
        while has_odds && errors <= leaves.len().min(MOST_ERRORS) {
            let mut sum = Wide::ZERO;
            let mut add =
                |changes: &[Change], score: f64| sum = sum + chance(changes) * Wide::from(score);
            if ticks_for_patterns(&self.values, &leaves, errors) >= self.work.left() / 8
                || each_hit(&mut self.values, &self.aim, &leaves, errors, self.work, &mut add)
                    .is_err()
            {
                break;
            }
            (tried, errors) = (tried + sum, errors + 1);
        }
        let attack =
            smallest.changes.as_ref().filter(|changes| has_odds && changes.len() >= errors);
        let attack = attack.map_or(Wide::ZERO, |changes| {
            self.values.read(changes);
            chance(changes) * Wide::from(self.values.score(&self.aim))
        });
        let untried = chance_of_at_least(errors, leaves.iter().map(|&leaf| rates[leaf as usize]));
        let high = ((tried + untried) * Wide::from(1.0 + SLACK)).min(Wide::ONE);
        Bracket { low: (tried + attack) * Wide::from(1.0 - SLACK), high }
    }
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
