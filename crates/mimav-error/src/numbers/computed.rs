//! An analysis at given error rates, and its answers from the passes over the tree.

use dashu_int::IBig;
use mimav_core::integer::fraction;
use mimav_core::work::SizeLimit;
use mimav_core::{Scalar, Wide};
use mimav_tree::NodeId;

use super::number::Number;
use super::rates::{Rates, chances, odds};
use super::results::{Distribution, Probability};
use crate::error::{Result, require_error_rate};
use crate::mass::{DryRun, Outcome, Question, Ratios, Values, log2};
use crate::{Analysis, Event};

/// The most bits in the denominator of an exact probability, before it is reduced.
pub(crate) const LONGEST_EXACT: u64 = 1 << 20;

pub(super) const BOUNDS_INSTEAD: &str = "guaranteed bounds would serve";
pub(super) const FLOATS_INSTEAD: &str = "`f64` error rates would serve";

/// An analysis at given error rates, made by [`Analysis::at_error_rate`].
///
/// Results are exact if the rates are [`Rational`](mimav_core::Rational), and otherwise floats
/// that keep their relative accuracy however small they are. Where shared leaves or AVG nodes put
/// a float out of reach, it is sampled, and carries its [`interval`](Number::interval). An exact
/// number is never sampled: it is refused instead.
///
/// ```
/// use mimav_error::{Analysis, Event};
/// use mimav_tree::{Tree, ratio};
///
/// let tree: Tree = "max(1, 1, 1)".parse()?;
/// let analysis = Analysis::new(&tree)?;
/// let exact = analysis.at_error_rate(ratio(1, 2))?.probability(&Event::Correct)?;
/// assert_eq!(exact.success().to_string(), "7/8");
/// let tiny = analysis.at_error_rate(1e-200)?.probability(&Event::Correct)?;
/// assert_eq!(format!("{:.3}", tiny.error()), "1.000e-600");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Numbers<'a, S: Scalar = f64> {
    pub(super) analysis: &'a Analysis<'a, S>,
    pub(super) floats: Rates<Wide>,
    pub(super) exact: Option<Rates<IBig>>,
}

impl<S: Scalar> Analysis<'_, S> {
    /// The probabilities when each leaf is wrong with probability ε = 1 − p.
    ///
    /// # Errors
    /// If the rate is not between 0 and 1.
    pub fn at_error_rate<P: Scalar>(&self, error_rate: P) -> Result<Numbers<'_, S>> {
        self.numbers([(None, error_rate)])
    }

    /// The probabilities with an error rate for each leaf. A shared leaf gets the rate of its first
    /// copy.
    ///
    /// # Errors
    /// If a rate is not between 0 and 1.
    pub fn at_error_rates<P: Scalar>(
        &self,
        mut error_rate: impl FnMut(NodeId) -> P,
    ) -> Result<Numbers<'_, S>> {
        self.numbers(self.model.tree.leaves().map(|leaf| (Some(leaf), error_rate(leaf))))
    }

    fn numbers<P: Scalar>(
        &self,
        rates: impl IntoIterator<Item = (Option<NodeId>, P)>,
    ) -> Result<Numbers<'_, S>> {
        let (mut floats, mut exact) = (Vec::new(), Vec::<[IBig; 2]>::new());
        for (leaf, rate) in rates {
            require_error_rate(&rate, leaf)?;
            floats.push(chances(&rate));
            exact.extend(P::EXACT.then(|| odds(&rate)));
        }
        for (leaf, &first) in self.model.first_copies.iter().enumerate().take(floats.len()) {
            floats[leaf] = floats[first as usize];
            if P::EXACT {
                exact[leaf] = exact[first as usize].clone();
            }
        }
        Ok(Numbers {
            analysis: self,
            floats: Rates(floats),
            exact: P::EXACT.then_some(Rates(exact)),
        })
    }
}

impl<S: Scalar> Numbers<'_, S> {
    /// The same rates with floating results, for when exact ones are too long.
    #[must_use]
    pub fn rounded(self) -> Self {
        Self { exact: None, ..self }
    }

    pub(super) fn computed_probability(&self, event: &Event<S>) -> Result<Probability> {
        let mut sides = self.answer(FLOATS_INSTEAD, || Outcome::new(self.analysis, event))?;
        let (error, success) = (sides.swap_remove(1).1, sides.swap_remove(0).1);
        Ok(Probability { success, error })
    }

    pub(super) fn computed_distribution(&self) -> Result<Distribution<S>> {
        let outcomes = self.answer(BOUNDS_INSTEAD, || self.analysis.circuit().map(Values))?;
        Ok(Distribution::new(outcomes, self.analysis.fractions()?))
    }

    /// Answers a question in floats, or exactly if the rates are exact and a dry run allows it.
    pub(super) fn answer<Q: Question>(
        &self,
        instead: &'static str,
        question: impl FnOnce() -> Result<Q>,
    ) -> Result<Vec<(Q::Key, Number)>> {
        // A float can be sampled, which is soon quicker than trying every reading.
        let shared = self
            .analysis
            .shared_leaves(if self.exact.is_some() { 1 } else { 8 }, FLOATS_INSTEAD)?;
        let question = question()?;

        let Some(exact) = &self.exact else {
            let Ratios { entries, total } =
                question.ask(self.analysis.pass(&self.floats, instead), &shared)?;
            let divide = |(key, mass)| (key, Number::from_wide(mass / total));
            return Ok(entries.into_iter().map(divide).collect());
        };
        let leaf_bits = |leaf, whole: &IBig| log2(&exact.of(leaf).iter().sum()) + log2(whole);
        let dry_run = DryRun::new(0, &leaf_bits, exact.0.len() == 1);
        let sizes = question.ask(self.analysis.pass(&dry_run, instead), &shared)?;
        let longest = SizeLimit::new(LONGEST_EXACT, "bits in an exact probability");
        longest.instead(FLOATS_INSTEAD).check(sizes.total.bits as u64)?;
        sizes.entries.iter().for_each(|(_, size)| dry_run.reduce(size));
        dry_run.admit(&sizes, self.analysis.step_limit(), FLOATS_INSTEAD)?;

        let Ratios { entries, total } =
            question.ask(self.analysis.pass(exact, instead), &shared)?;
        let divide = |(key, mass)| (key, Number::from_exact(fraction(&mass, &total)));
        Ok(entries.into_iter().map(divide).collect())
    }
}
