//! Drawing errors, in time that grows with their number and not with that of the leaves.
//!
//! A leaf's *hazard* is minus the logarithm of the chance that it is right. Hazards add up, so one
//! exponential draw skips over all the leaves that are right, to the next one that errs.

use std::ops::Range;
use std::rc::Rc;

use mimav_core::SeededRng;

use crate::graph::{Change, Graph, Id};

/// A hazard that stands for certainty: e to the minus this is lost in rounding.
const CERTAIN: f64 = 40.0;
/// What it costs to draw one error.
pub(super) const TICKS_PER_ERROR: usize = 6;

/// Independent leaves, each with a chance for each of its wrong levels.
#[derive(Clone)]
pub(super) struct Noise {
    /// All errors that can happen, leaf by leaf.
    pub(super) errors: Rc<[Change]>,
    /// Where each leaf's errors begin, and where the last one's end.
    starts: Rc<[usize]>,
    /// By error.
    pub(super) chances: Vec<f64>,
    /// For each leaf, minus the logarithm of the chance that neither it nor an earlier one errs.
    hazards: Vec<f64>,
}

impl Noise {
    /// `rates` holds the error rate of each node that is a leaf.
    pub(super) fn new(graph: &Graph, rates: &[f64]) -> Self {
        let (mut errors, mut starts, mut chances) = (Vec::new(), vec![0], Vec::new());
        for leaf in graph.fallible().filter(|&leaf| rates[leaf as usize] > 0.0) {
            let unit = rates[leaf as usize] / graph.total_weight(leaf);
            for (level, weight) in graph.wrong_levels(leaf) {
                errors.push((leaf, level));
                chances.push((weight * unit).max(f64::MIN_POSITIVE));
            }
            starts.push(errors.len());
        }
        Self::of_errors(errors.into(), starts.into(), chances)
    }

    /// The same errors with other chances.
    pub(super) fn with_chances(&self, chances: Vec<f64>) -> Self {
        Self::of_errors(self.errors.clone(), self.starts.clone(), chances)
    }

    fn of_errors(errors: Rc<[Change]>, starts: Rc<[usize]>, chances: Vec<f64>) -> Self {
        let hazards = starts.array_windows().scan(0.0, |hazard, &[start, end]| {
            let rate: f64 = chances[start..end].iter().sum();
            *hazard += (-libm::log1p(-rate.min(1.0))).min(CERTAIN);
            Some(*hazard)
        });
        Self { hazards: hazards.collect(), errors, starts, chances }
    }

    /// The errors of each leaf.
    pub(super) fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.windows(2).map(|ends| ends[0]..ends[1])
    }

    /// The index of an error, unless it cannot happen.
    pub(super) fn index_of(&self, (leaf, level): Change) -> Option<usize> {
        self.errors
            .binary_search_by(|error| error.0.cmp(&leaf).then(error.1.total_cmp(&level)))
            .ok()
    }

    pub(super) fn leaves(&self) -> Vec<Id> {
        self.groups().map(|errors| self.errors[errors.start].0).collect()
    }

    /// Minus the logarithm of the chance that no leaf errs.
    pub(super) fn hazard(&self) -> f64 {
        self.hazards.last().copied().unwrap_or(0.0)
    }

    /// The chance that some leaf errs.
    pub(super) fn chance_of_any(&self) -> f64 {
        -libm::expm1(-self.hazard())
    }

    /// Shows `take` the index of each error of one trial.
    #[inline]
    pub(super) fn draw(&self, rng: &mut SeededRng, take: impl FnMut(usize)) {
        self.draw_from(-libm::log(1.0 - rng.unit()), rng, take);
    }

    /// The same for a trial in which some leaf errs.
    pub(super) fn draw_some(&self, rng: &mut SeededRng, take: impl FnMut(usize)) {
        self.draw_from(-libm::log1p(-rng.unit() * self.chance_of_any()), rng, take);
    }

    /// Errors are the points of a Poisson process along the hazards, at most one for each leaf.
    #[inline]
    fn draw_from(&self, mut at: f64, rng: &mut SeededRng, mut take: impl FnMut(usize)) {
        let leaves_per_hazard = self.hazards.len() as f64 / self.hazard();
        while at < self.hazard() {
            // The guess is right if all rates are equal.
            let guess = ((at * leaves_per_hazard) as usize).min(self.hazards.len() - 1);
            let is_right =
                at < self.hazards[guess] && self.hazards[..guess].last().is_none_or(|&h| h <= at);
            let leaf = if is_right { guess } else { self.hazards.partition_point(|&h| h <= at) };
            let first = self.starts[leaf];
            take(first + pick(&self.chances[first..self.starts[leaf + 1]], rng));
            at = self.hazards[leaf] - libm::log(1.0 - rng.unit());
        }
    }
}

/// An index, drawn in proportion to the weights. Some weight must be positive.
#[inline]
pub(super) fn pick(weights: &[f64], rng: &mut SeededRng) -> usize {
    let mut ticket = rng.unit() * weights.iter().sum::<f64>();
    let drawn = weights.iter().position(|weight| {
        ticket -= weight;
        ticket < 0.0
    });
    drawn.or_else(|| weights.iter().rposition(|&weight| weight > 0.0)).unwrap_or(0)
}
