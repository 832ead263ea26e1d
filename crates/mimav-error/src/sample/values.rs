//! The distribution and the mean of a value, from plain trials.

use mimav_core::{Estimate, Sample, Wide};

use super::sampler::{FEWEST, Sampler};
use super::tally::WideEstimate;
use crate::graph::Id;

/// So many trials give a share of a tenth to 2%.
const TRIALS: usize = 100_000;

impl Sampler<'_> {
    /// The values that a node took in the trials, in rising order, with their chances. The value
    /// without errors is given as `None`.
    pub(crate) fn distribution(&mut self, node: Id) -> Vec<(Option<f64>, WideEstimate)> {
        let (right, any) = (self.values.right_value(node), self.noise.chance_of_any());
        let mut seen = self.values_with_errors(node);
        let trials = seen.len() as f64;
        let tolerance = self.values.graph.tolerance();
        seen.retain(|value| (value - right).abs() > tolerance);
        seen.sort_unstable_by(f64::total_cmp);
        let share = |hits: usize| WideEstimate::of_share(hits as f64, trials, Wide::from(any));
        let alike = seen.chunk_by(|a, b| b - a <= tolerance);
        let mut outcomes: Vec<_> =
            alike.map(|alike| (Some(alike[0]), share(alike.len()))).collect();
        let unmoved = share(trials as usize - seen.len()).map(|x| x + Wide::from(1.0 - any));
        outcomes
            .insert(outcomes.partition_point(|outcome| outcome.0 < Some(right)), (None, unmoved));
        outcomes
    }

    /// The mean value of a node, which lies between `low` and `high` in every trial.
    pub(crate) fn mean(&mut self, node: Id, low: f64, high: f64) -> WideEstimate {
        let right = self.values.right_value(node);
        let mut sample = Sample::default();
        self.values_with_errors(node).into_iter().for_each(|value| sample.push(value - right));
        let shift = sample.mean().map_or(0.0, |mean| mean.value);
        // One more trial at each end stands for the rare values that no trial has shown.
        [low, high].into_iter().for_each(|end| sample.push(end - right));
        let estimate =
            Estimate::normal(shift, sample.mean().map_or(0.0, |mean| mean.standard_error));
        let shift = WideEstimate::scaled(estimate, Wide::from(self.noise.chance_of_any()));
        shift.map(|x| x + Wide::from(right)).clamped(Wide::from(low), Wide::from(high))
    }

    fn values_with_errors(&mut self, node: Id) -> Vec<f64> {
        let wanted = (TRIALS as f64 * (0.05 / self.precision).powi(2)) as usize;
        let mut seen = Vec::new();
        self.work.with_part(4, || {
            while (self.plain_trial() && seen.len() < wanted) || seen.len() < FEWEST {
                seen.push(self.values.value(node));
            }
        });
        seen
    }
}
