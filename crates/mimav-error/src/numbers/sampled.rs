//! Estimates from the graph of a tree, where the passes over the tree are past their limits.

use mimav_core::{Scalar, Wide};
use mimav_tree::NodeId;

use super::{Distribution, Number, Numbers, Probability};
use crate::Event;
use crate::error::Result;
use crate::graph::Goal;
use crate::sample::{Sampler, WideEstimate};

impl<S: Scalar> Numbers<'_, S> {
    pub(super) fn sampled_probability(&self, event: &Event<S>) -> Result<Probability> {
        self.sample(Some(event), |sampler| sampler.chances()).map(Probability::sampled)
    }

    pub(super) fn sampled_influences(&self, event: &Event<S>) -> Result<Vec<(NodeId, Number)>> {
        let found = self.sample(Some(event), |sampler| sampler.influences())?;
        let merged = self.analysis.merged()?;
        let in_tree = |(leaf, influence)| (merged.original(leaf), Number::sampled(influence));
        Ok(found.into_iter().map(in_tree).collect())
    }

    pub(super) fn sampled_distribution(&self) -> Result<Distribution<S>> {
        let (merged, truth) = (self.analysis.merged()?, self.analysis.value());
        let outcome = |(level, chance): (Option<f64>, WideEstimate)| {
            let value = level.map_or_else(|| truth.clone(), |level| merged.value_at(level));
            (!chance.value.is_zero()).then(|| (value, Number::sampled(chance)))
        };
        let found = self.sample(None, |sampler| Ok(sampler.distribution(merged.top)))?;
        Ok(Distribution { outcomes: found.into_iter().filter_map(outcome).collect() })
    }

    pub(super) fn sampled_expectation(&self) -> Result<Number> {
        let (merged, bounds) = (self.analysis.merged()?, self.analysis.bounds());
        let [low, high] = [bounds.low(), bounds.high()].map(|end| merged.level_of(end));
        let mean = self.sample(None, |sampler| Ok(sampler.mean(merged.top, low, high)))?;
        Ok(Number::sampled(mean.map(|level| level * wide(merged.unit()))))
    }

    /// Asks a sampler whose goal is to break the event, if there is one.
    pub(super) fn sample<T>(
        &self,
        event: Option<&Event<S>>,
        ask: impl FnOnce(&mut Sampler<'_>) -> Result<T>,
    ) -> Result<T> {
        let (graph, goal) = match event {
            Some(event) => self.analysis.breaking(event)?,
            None => (self.analysis.merged()?.graph.clone(), Goal::Any(Vec::new())),
        };
        let (merged, work) = (self.analysis.merged()?, self.analysis.work());
        let rate = |leaf| self.floats.of(merged.leaf_index(leaf))[1].as_f64();
        let rates: Vec<_> = merged.leaves().map(rate).collect();
        ask(&mut Sampler::new(&graph, &goal, &rates, self.analysis.sampling, &work)?)
    }
}

/// A value as a float, even if it is a fraction beyond the range of `f64`.
pub(super) fn wide<S: Scalar>(value: &S) -> Wide {
    value.as_exact().map_or_else(|| Wide::from(value.as_f64()), Wide::from)
}
