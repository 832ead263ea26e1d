//! Weighted hits, and the intervals that follow from them.

use mimav_core::{Estimate, Wide};
use rustc_hash::FxHashMap;

use crate::graph::{Change, Id};

/// The trials of a first look at a probability.
pub(super) const ROUND: usize = 4_096;
/// A leaf is ranked only if its influence lies at least this many standard errors from 0.
const DISTINCT: f64 = 3.5;

/// An [`Estimate`] with its 95% interval, in floats that cannot underflow.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WideEstimate {
    pub(crate) value: Wide,
    pub(crate) low: Wide,
    pub(crate) high: Wide,
}

impl WideEstimate {
    /// An estimate, in multiples of `unit`.
    pub(super) fn scaled(estimate: Estimate, unit: Wide) -> Self {
        let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(Wide::from);
        Self { value, low, high }.map(|x| x * unit)
    }

    /// The estimate of a function of the number. The function must not fall.
    pub(crate) fn map(self, function: impl Fn(Wide) -> Wide) -> Self {
        Self { value: function(self.value), low: function(self.low), high: function(self.high) }
    }

    /// Wilson's interval for the share of `trials` that `hits` are, in multiples of `unit`. It
    /// holds even if there is no hit, or no miss.
    pub(super) fn of_share(hits: f64, trials: f64, unit: Wide) -> Self {
        let z = Estimate::normal(0.0, 1.0).high;
        let spread = z * (hits * (trials - hits).max(0.0) / trials + z * z / 4.0).sqrt();
        let [low, high] = [-spread, spread].map(|by| (hits + z * z / 2.0 + by) / (trials + z * z));
        let share = (hits / trials).min(1.0);
        let estimate =
            Estimate::normal(share, 0.0).interval(low.clamp(0.0, share), high.clamp(share, 1.0));
        Self::scaled(estimate, unit)
    }

    /// The greater distance to an end, as a share of the value.
    pub(super) fn relative_width(&self) -> f64 {
        let reach = (self.high - self.value).max(self.value - self.low);
        if self.value.is_zero() { f64::INFINITY } else { (reach / self.value.abs()).as_f64() }
    }

    pub(super) fn clamped(self, low: Wide, high: Wide) -> Self {
        self.map(|x| x.max(low).min(high))
    }

    pub(super) fn negated(self) -> Self {
        Self { value: -self.value, low: -self.high, high: -self.low }
    }

    /// The chance of the opposite event.
    pub(super) fn complement(self) -> Self {
        self.negated().map(|x| x + Wide::ONE)
    }
}

/// The sum of some weights, and that of their squares.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    pub(super) weights: Wide,
    squares: Wide,
}

impl Sums {
    pub(super) fn add(&mut self, weight: Wide) {
        self.merge(Self { weights: weight, squares: weight * weight });
    }

    fn merge(&mut self, other: Self) {
        *self =
            Self { weights: self.weights + other.weights, squares: self.squares + other.squares };
    }

    /// How many equal weights would tell as much (Kish's effective sample size).
    pub(super) fn effective_count(&self) -> f64 {
        let Self { weights, squares } = *self;
        if weights.is_zero() { 0.0 } else { (weights * weights / squares).as_f64() }
    }
}

/// The results of independent trials, whose mean estimates a probability.
#[derive(Clone)]
pub(super) struct Tally {
    pub(super) trials: usize,
    pub(super) hits: Sums,
    /// If influences are wanted: for each leaf, the hits in which it is wrong.
    by_leaf: Option<FxHashMap<Id, Sums>>,
}

impl Tally {
    pub(super) fn new(by_leaf: bool) -> Self {
        Self { trials: 0, hits: Sums::default(), by_leaf: by_leaf.then(FxHashMap::default) }
    }

    /// Counts a trial, whose weight is 0 if it missed.
    pub(super) fn add(&mut self, weight: Wide, changes: &[Change]) {
        self.trials += 1;
        if weight.is_zero() {
            return;
        }
        self.hits.add(weight);
        if let Some(by_leaf) = &mut self.by_leaf {
            changes.iter().for_each(|change| by_leaf.entry(change.0).or_default().add(weight));
        }
    }

    pub(super) fn merged(mut self, other: &Self) -> Self {
        self.trials += other.trials;
        self.hits.merge(other.hits);
        if let Some((mine, theirs)) = self.by_leaf.as_mut().zip(other.by_leaf.as_ref()) {
            theirs.iter().for_each(|(&leaf, &sums)| mine.entry(leaf).or_default().merge(sums));
        }
        self
    }

    pub(super) fn mean(&self) -> Wide {
        self.hits.weights / Wide::from(self.trials.max(1) as f64)
    }

    /// The interval of a weighted mean. Its error is skewed upward, so it is taken as normal in
    /// the logarithm.
    pub(super) fn interval(&self) -> WideEstimate {
        let variance = 1.0 / self.hits.effective_count().max(1.0) - 1.0 / (self.trials + 3) as f64;
        let logarithm = Estimate::normal(0.0, variance.sqrt());
        let factor = Estimate::normal(1.0, 0.0)
            .interval(libm::exp(logarithm.low), libm::exp(logarithm.high));
        WideEstimate::scaled(factor, self.mean())
    }

    /// The derivative of the probability in each leaf's error rate ε, where it is distinct from 0.
    /// A hit counts 1/ε for a leaf that is wrong in it, and −1/(1 − ε) for one that is right.
    pub(super) fn influences(&self, rates: &[f64]) -> Vec<(Id, WideEstimate)> {
        let (all, trials) = (self.hits, self.trials as f64);
        // Among n leaves that do not matter, luck alone carries one to about √(2 ln n) errors.
        let tested = self.by_leaf.as_ref().map_or(1, |leaves| leaves.len().max(1));
        let distinct = DISTINCT.max((2.0 * libm::log(tested as f64)).sqrt() + 1.0);
        let influence = |(&leaf, wrong): (&Id, &Sums)| {
            let rate = rates[leaf as usize];
            let odds = rate / (1.0 - rate);
            let share = (wrong.weights / all.weights).as_f64();
            let [here, total] =
                [wrong.squares, all.squares].map(|x| (x / all.weights / all.weights).as_f64());
            let value = share - (1.0 - share) * odds;
            let variance = here + (total - here) * odds * odds - value * value / (trials + 3.0);
            let estimate = Estimate::normal(value, variance.sqrt());
            let is_distinct = value.abs() > distinct * estimate.standard_error;
            let influence = WideEstimate::scaled(estimate, self.mean() / Wide::from(rate));
            is_distinct.then(|| (leaf, influence.clamped(-Wide::ONE, Wide::ONE)))
        };
        self.by_leaf.iter().flatten().filter_map(influence).collect()
    }
}

/// e to this power, which may be beyond the range of `f64`.
pub(super) fn exponential(power: f64) -> Wide {
    let bits = power / std::f64::consts::LN_2;
    Wide::new(libm::exp2(bits - bits.floor()), bits.floor() as i64)
}

/// A way to draw trials in which a rare goal is common, and to weigh them.
pub(super) trait Proposal {
    /// How many trials the first round that counts should have.
    fn round(&self) -> usize {
        ROUND
    }

    /// Adds trials to the tally, learns from them, and returns the ticks that they took. It learns
    /// for error rates that are `heat` times the true ones.
    fn run(&mut self, trials: usize, heat: f64, tally: &mut Tally) -> usize;
}
