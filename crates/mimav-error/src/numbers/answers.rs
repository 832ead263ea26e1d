//! The questions that can be asked at given error rates. Each is computed if the limits allow, and
//! otherwise sampled.

use mimav_core::Scalar;
use mimav_core::work::SizeLimit;

use super::computed::{BOUNDS_INSTEAD, FLOATS_INSTEAD, Numbers};
use super::number::Number;
use super::results::{Distribution, Influences, Probability};
use crate::error::Result;
use crate::mass::{Expectation, InfluenceOn, Outcome};
use crate::{AnalysisError, Event};

const ORDERS_INSTEAD: &str = "`smallest_attack` or `essential_leaves` would serve";

impl<S: Scalar> Numbers<'_, S> {
    /// How likely the event is.
    ///
    /// # Complexity
    /// In floats, linear for a value without AVG nodes. An AVG node, and each move of a decision,
    /// takes its whole distribution. A few shared leaves are tried in all their readings. Past
    /// those limits the answer is sampled, to the set [`precision`](crate::Analysis::precision).
    ///
    /// # Errors
    /// If the event is malformed, or the rates are exact and a limit is reached.
    pub fn probability(&self, event: &Event<S>) -> Result<Probability> {
        self.or_sampled(self.computed_probability(event), true, || self.sampled_probability(event))
    }

    /// The probability of each value that the root can be evaluated as. With many shared leaves it
    /// is sampled, and lacks the values that no trial has shown.
    ///
    /// # Errors
    /// If a limit is reached. Then [`distribution_bounds`](Self::distribution_bounds) serves.
    pub fn distribution(&self) -> Result<Distribution<S>> {
        let is_shared = self.analysis.has_shared_errors();
        self.or_sampled(self.computed_distribution(), is_shared, || self.sampled_distribution())
    }

    /// The expected evaluation of the root: the paper's q_e. With many shared leaves it is sampled.
    ///
    /// # Errors
    /// If a limit is reached. Then [`expectation_bounds`](Self::expectation_bounds) serves.
    pub fn expectation(&self) -> Result<Number> {
        self.analysis.require_a_mean()?;
        let computed = self.answer(BOUNDS_INSTEAD, || self.analysis.circuit().map(Expectation));
        let computed = computed.map(|mut answers| answers.swap_remove(0).1);
        self.or_sampled(computed, self.analysis.has_shared_errors(), || self.sampled_expectation())
    }

    /// The leaves ranked by how much the event depends on them: those to evaluate again.
    ///
    /// All are found in one backward pass. In floats, an influence on a decision or through an AVG
    /// node is a difference, and is accurate to about 1e-15 of the probability of failure. Where
    /// the [`probability`](Self::probability) is sampled, so are the influences, and a leaf is
    /// ranked only if the trials tell its influence from 0.
    ///
    /// # Errors
    /// If the event is malformed, there are more than 2^21 different leaves, or the rates are exact
    /// and a limit is reached.
    pub fn influences(&self, event: &Event<S>) -> Result<Influences> {
        let model = &self.analysis.model;
        let leaves =
            model.leaves_below(model.top).filter(|&leaf| model.first_copy(leaf) == leaf).count();
        SizeLimit::new(1 << 21, "leaves to rank").instead(ORDERS_INSTEAD).check(leaves as u64)?;
        let computed =
            self.answer(FLOATS_INSTEAD, || Outcome::new(self.analysis, event).map(InfluenceOn));
        let mut ranked = self.or_sampled(computed, true, || self.sampled_influences(event))?;
        ranked.retain(|(_, influence)| !influence.is_zero());
        ranked.sort_by(|a, b| b.1.compare(&a.1));
        Ok(Influences { ranked })
    }

    /// Samples a float that is past a limit, if it `may` be sampled.
    fn or_sampled<T>(
        &self,
        computed: Result<T>,
        may: bool,
        sample: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        match computed {
            Err(AnalysisError::TooLarge(_)) if may && self.exact.is_none() => sample(),
            computed => computed,
        }
    }
}
