//! Estimates and guaranteed bounds from the graph of a tree, where its passes do not serve.

use mimav_core::{Scalar, Side, Wide};
use mimav_tree::NodeId;

use super::{Distribution, Number, Numbers, Probability};
use crate::error::Result;
use crate::graph::{Goal, Graph};
use crate::sample::{Interval, Sampler};
use crate::{AnalysisError, Bracket, Event};

/// Covers the rounding of a mixture of floats over all readings of the shared leaves.
const SLACK: f64 = 1e-11;

impl<S: Scalar> Numbers<'_, S> {
    pub(super) fn sampled_probability(&self, event: &Event<S>) -> Result<Probability> {
        let [error, success] = self
            .sample(self.analysis.breaking(event)?, |sampler| sampler.chances())?
            .map(Number::sampled);
        Ok(Probability { success, error })
    }

    pub(super) fn sampled_influences(&self, event: &Event<S>) -> Result<Vec<(NodeId, Number)>> {
        let (found, merged) = (
            self.sample(self.analysis.breaking(event)?, |sampler| sampler.influences())?,
            self.analysis.merged()?,
        );
        Ok(found
            .into_iter()
            .map(|(leaf, influence)| (merged.original(leaf), Number::sampled(influence)))
            .collect())
    }

    pub(super) fn sampled_distribution(&self) -> Result<Distribution<S>> {
        let merged = self.analysis.merged()?;
        let found =
            self.sample(self.without_goal()?, |sampler| Ok(sampler.distribution(merged.top)))?;
        let truth = self.analysis.value();
        let outcome = |(level, chance): (Option<f64>, Interval)| {
            (
                level.map_or_else(|| truth.clone(), |level| merged.value_at(level)),
                Number::sampled(chance),
            )
        };
        Ok(Distribution {
            outcomes: found
                .into_iter()
                .map(outcome)
                .filter(|outcome| !outcome.1.is_zero())
                .collect(),
        })
    }

    pub(super) fn sampled_expectation(&self) -> Result<Number> {
        let (merged, bounds) = (self.analysis.merged()?, self.analysis.bounds());
        let [low, high] = [bounds.low(), bounds.high()].map(|end| merged.level_of(end));
        let mean =
            self.sample(self.without_goal()?, |sampler| Ok(sampler.mean(merged.top, low, high)))?;
        let [value, low, high] =
            [mean.value, mean.low, mean.high].map(|level| level * wide(merged.unit()));
        Ok(Number::sampled(Interval { value, low, high }))
    }

    /// Guaranteed bounds on success and on failure.
    pub(super) fn shared_bounds(&self, event: &Event<S>) -> Result<[Bracket<Wide>; 2]> {
        match self.clone().rounded().computed_probability(event) {
            Err(AnalysisError::TooLarge(_)) => {
                let [error, success] =
                    self.sample(self.analysis.breaking(event)?, |sampler| sampler.brackets())?;
                Ok([success, error])
            }
            computed => Ok([computed.clone()?.success, computed?.error]
                .map(|chance| around(chance.wide(), chance.wide()))),
        }
    }

    /// Past the limits, the value is either at least the true one or at the end of the range.
    pub(super) fn shared_distribution_bounds(&self) -> Result<Bracket<Distribution<S>>> {
        match self.clone().rounded().computed_distribution() {
            Err(AnalysisError::TooLarge(_)) => {}
            computed => return computed.map(|exact| Bracket { low: exact.clone(), high: exact }),
        }
        let truth = self.analysis.value();
        let rounded = |side: Side, bound: Event<S>| -> Result<_> {
            let [_, crosses] = self.shared_bounds(&bound)?;
            let end = self.analysis.bounds().best_for(side);
            let mut outcomes =
                vec![(truth.clone(), Wide::ONE - crosses.high), (end.clone(), crosses.high)];
            outcomes.sort_by(|a, b| a.0.compare(&b.0));
            let outcomes = outcomes.into_iter().filter(|outcome| !outcome.1.is_zero());
            Ok(Distribution {
                outcomes: outcomes
                    .map(|(value, chance)| (value, Number::from_wide(chance)))
                    .collect(),
            })
        };
        let low = rounded(Side::Min, Event::AtLeast(truth.clone()))?;
        Ok(Bracket { low, high: rounded(Side::Max, Event::AtMost(truth.clone()))? })
    }

    pub(super) fn shared_expectation_bounds(&self) -> Result<Bracket<Number>> {
        let Bracket { low, high } = self.shared_distribution_bounds()?;
        let [low, high] = [low, high].map(|distribution| {
            let terms =
                distribution.outcomes.iter().map(|(value, chance)| wide(value) * chance.wide());
            let (mean, size) = terms.fold((Wide::ZERO, Wide::ZERO), |(mean, size), term| {
                (mean + term, size + term.abs())
            });
            around(mean, size)
        });
        Ok(Bracket { low: Number::from_wide(low.low), high: Number::from_wide(high.high) })
    }

    fn without_goal(&self) -> Result<(Graph, Goal)> {
        Ok((self.analysis.merged()?.graph.clone(), Goal::Any(Vec::new())))
    }

    fn sample<T>(
        &self,
        (graph, goal): (Graph, Goal),
        ask: impl FnOnce(&mut Sampler<'_>) -> Result<T>,
    ) -> Result<T> {
        let (analysis, work) = (self.analysis, self.analysis.work());
        let merged = analysis.merged()?;
        let rate = |leaf| self.floats.of(merged.leaf_index(leaf))[1].as_f64();
        let rates: Vec<_> = merged.leaves().map(rate).collect();
        ask(&mut Sampler::new(&graph, &goal, &rates, analysis.sampling, &work)?)
    }
}

fn wide<S: Scalar>(value: &S) -> Wide {
    value.as_exact().map_or_else(|| Wide::from(value.as_f64()), Wide::from)
}

/// Bounds on a float whose terms have this size.
fn around(value: Wide, size: Wide) -> Bracket<Wide> {
    Bracket { low: value - size * Wide::from(SLACK), high: value + size * Wide::from(SLACK) }
}
