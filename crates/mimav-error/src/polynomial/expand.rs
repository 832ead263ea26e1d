//! The polynomials of a tree.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use mimav_core::Scalar;
use mimav_core::integer::fraction;
use mimav_core::work::SizeLimit;

use super::{IntegerPolynomial, Polynomial, Series};
use crate::denominators::common_multiple;
use crate::error::Result;
use crate::mass::{
    Cumulative, DryRun, Expectation, Outcome, Question, Ratios, Read, Ring, Semiring, Values, log2,
};
use crate::{Analysis, Event};

/// The greatest degree of a polynomial or series.
const DEGREE: SizeLimit =
    SizeLimit::new(1 << 15, "leaves in one polynomial").instead(SERIES_INSTEAD);

const BOUNDS_INSTEAD: &str = "guaranteed bounds at one error rate would serve";
const SERIES_INSTEAD: &str = "`series`, or numbers at one error rate, would serve";
const NUMBERS_INSTEAD: &str = "fewer terms, or numbers at one error rate, would serve";

/// Masses as integer polynomials.
enum Variable {
    /// In p. A leaf's masses are scaled by the sum of its weights.
    P,
    /// In ε / `unit`, cut off after some terms. The unit is a multiple of each leaf's sum of
    /// weights, so that nothing is scaled and the coefficients do not grow with the tree.
    ScaledErrorRate { unit: IBig, terms: usize },
}

impl Semiring for Variable {
    type Mass = IntegerPolynomial;

    fn zero(&self) -> IntegerPolynomial {
        IntegerPolynomial::default()
    }

    fn one(&self) -> IntegerPolynomial {
        self.integer(&IBig::ONE)
    }

    fn leaf(&self, _: usize, read: Read, share: &IBig, whole: &IBig) -> IntegerPolynomial {
        IntegerPolynomial::new(match (self, read) {
            (Self::P, Read::Rightly) => vec![IBig::ZERO, share.clone()],
            (Self::P, Read::Wrongly) => vec![share.clone(), -share],
            // Only influences ask for a part of being right, and a series has none.
            (Self::ScaledErrorRate { unit, .. }, Read::Rightly) => {
                vec![share / whole, -(unit * share / whole)]
            }
            (Self::ScaledErrorRate { unit, .. }, Read::Wrongly) => {
                vec![IBig::ZERO, unit * share / whole]
            }
        })
    }

    fn add(&self, sum: &mut IntegerPolynomial, term: &IntegerPolynomial) {
        *sum += term;
    }

    fn mul(&self, a: &IntegerPolynomial, b: &IntegerPolynomial) -> IntegerPolynomial {
        a.times(b, if let Self::ScaledErrorRate { terms, .. } = self { *terms } else { usize::MAX })
    }

    fn both_at(
        &self,
        cumulative: &mut Cumulative<IntegerPolynomial>,
        a: &IntegerPolynomial,
        b: &IntegerPolynomial,
    ) -> IntegerPolynomial {
        self.both_at_by_difference(cumulative, a, b)
    }
}

impl Ring for Variable {
    fn integer(&self, number: &IBig) -> IntegerPolynomial {
        number.clone().into()
    }

    fn minus(&self, mut a: IntegerPolynomial, b: &IntegerPolynomial) -> IntegerPolynomial {
        a -= b;
        a
    }
}

impl<S: Scalar> Analysis<'_, S> {
    /// The probability of the event as a polynomial in p, the chance that a leaf is right: the
    /// paper's q(v, γ), q(v, ≥ γ), q(v, ≤ γ) and q(v, [a, b]).
    ///
    /// # Complexity
    /// The answer has about n² bits for n leaves, and a balanced tree without AVG nodes takes
    /// little more than that.
    ///
    /// # Errors
    /// If the event is malformed, more than 2^15 leaves can affect it, or a limit is reached.
    /// Every reading of the shared leaves is tried, so only about ten of them fit the limit.
    pub fn polynomial(&self, event: &Event<S>) -> Result<Polynomial> {
        let question = Outcome::new(self, event)?;
        Ok(self.expand(&question, 1)?.swap_remove(0).1)
    }

    /// q(v, γ) for every value γ that the root can be evaluated as, in rising order.
    ///
    /// # Errors
    /// Those of [`polynomial`](Self::polynomial).
    pub fn value_polynomials(&self) -> Result<Vec<(S, Polynomial)>> {
        self.check_degree()?;
        let (all, fractions) =
            (self.expand(&Values(self.circuit()?), usize::MAX)?, self.fractions()?);
        // Shared leaves rule out some values that independent ones could lead to.
        let possible = all.into_iter().filter(|(_, q)| !q.numerators.is_zero());
        Ok(possible.map(|(value, q)| (fractions.rounded(&value), q)).collect())
    }

    /// The expected evaluation of the root as a polynomial in p: the paper's q_e.
    ///
    /// # Errors
    /// Those of [`polynomial`](Self::polynomial).
    pub fn expectation_polynomial(&self) -> Result<Polynomial> {
        self.require_a_mean()?;
        self.check_degree()?;
        Ok(self.expand(&Expectation(self.circuit()?), 1)?.swap_remove(0).1)
    }

    /// The first terms of the event's probability in powers of the error rate ε = 1 − p. It takes
    /// linear time for a given number of terms, so it serves trees of any size. κ + 1 terms reach
    /// the first one that is not constant, and `usize::MAX` gives all. With many shared leaves,
    /// every pattern of κ or more errors is tried, so only a term or two beyond κ are in reach.
    ///
    /// # Errors
    /// If the event is malformed, the degree would be above 2^15, or a limit is reached.
    pub fn series(&self, event: &Event<S>, terms: usize) -> Result<Series> {
        let question = Outcome::new(self, event)?;
        let shared = match self.shared_leaves(1, NUMBERS_INSTEAD) {
            Err(_) if self.model.chance_nodes.is_empty() => {
                return self.series_by_patterns(event, terms, NUMBERS_INSTEAD);
            }
            shared => shared?,
        };
        let model = &self.model;
        let totals = model.leaves_below(model.top).map(|leaf| model.total_weight(leaf));
        let unit = common_multiple(totals.filter(|total| *total > IBig::ONE))?;

        let bits_per_leaf = log2(&unit) + 1.0;
        let bits_per_term = bits_per_leaf + libm::log2(model.tree.leaf_count() as f64);
        let leaf_bits = |_, _: &IBig| bits_per_leaf;
        let dry_run =
            DryRun::new(1, &leaf_bits, true).truncated(terms as u64, terms as f64 * bits_per_term);
        let sizes = question.ask(self.pass(&dry_run, NUMBERS_INSTEAD), &shared)?;
        let is_complete = terms as u64 >= sizes.total.terms;
        let terms = if is_complete { sizes.total.terms as usize } else { terms };
        SizeLimit::new(DEGREE.most() + 1, "terms").instead(NUMBERS_INSTEAD).check(terms as u64)?;
        // Powers of two cancel at no cost.
        if unit.trailing_zeros() != Some(unit.bit_len() - 1) {
            dry_run.reduce(&sizes.total);
        }
        dry_run.admit(&sizes, self.step_limit(), NUMBERS_INSTEAD)?;

        // The total is read from the constant term, so that is always computed.
        let variable = Variable::ScaledErrorRate { unit: unit.clone(), terms: terms.max(1) };
        let Ratios { entries, total } =
            question.ask(self.pass(&variable, NUMBERS_INSTEAD), &shared)?;
        let mut denominator = total.constant();
        let coefficients = entries[0].1.coefficients().iter().map(|numerator| {
            let coefficient = fraction(numerator, &denominator);
            denominator *= &unit;
            coefficient
        });
        Ok(Series::new(coefficients.collect(), (!is_complete).then_some(terms)))
    }

    /// The first `wanted` answers to a question.
    fn expand<Q: Question>(
        &self,
        question: &Q,
        wanted: usize,
    ) -> Result<Vec<(Q::Key, Polynomial)>> {
        let shared = self.shared_leaves(1, SERIES_INSTEAD)?;
        let dry_run = DryRun::new(1, &|_, whole| log2(whole) + 1.0, true);
        let mut sizes = question.ask(self.pass(&dry_run, BOUNDS_INSTEAD), &shared)?;
        DEGREE.check(sizes.total.terms - 1)?;
        sizes.entries.truncate(wanted);
        dry_run.admit(&sizes, self.step_limit(), SERIES_INSTEAD)?;

        let Ratios { entries, total } =
            question.ask(self.pass(&Variable::P, BOUNDS_INSTEAD), &shared)?;
        let entries = entries.into_iter().take(wanted);
        Ok(entries.map(|(key, mass)| (key, Polynomial::new(mass, total.constant()))).collect())
    }

    /// Refuses too many leaves that can err, before a circuit is built for them.
    fn check_degree(&self) -> Result<()> {
        let can_err =
            self.model.leaves_below(self.model.top).filter(|&leaf| self.model.can_err(leaf));
        Ok(DEGREE.check(can_err.count() as u64)?)
    }
}
