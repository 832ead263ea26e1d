//! The questions that numbers and polynomials both answer.

use mimav_core::{Rational, Scalar};

use super::{Argmax, Pass, Ratios, Ring, SharedLeaves};
use crate::analysis::Claim;
use crate::circuit::Circuit;
use crate::denominators::over_one_denominator;
use crate::error::Result;
use crate::{Analysis, Event};

/// Something to compute in any ring, so that numbers, polynomials and the dry run share its code.
pub(crate) trait Question {
    type Key;

    /// The answer if the shared leaves are read as the pass has pinned them. Its keys and its total
    /// do not depend on those readings.
    fn given<A: Ring>(&self, pass: &Pass<'_, A>) -> Result<Ratios<Self::Key, A::Mass>>;

    /// The answer over all readings of the shared leaves.
    fn ask<A: Ring>(
        &self,
        mut pass: Pass<'_, A>,
        shared: &SharedLeaves,
    ) -> Result<Ratios<Self::Key, A::Mass>> {
        shared.mix(&mut pass, &|pass| self.given(pass))
    }
}

/// The chance that an event holds, and then that it fails.
pub(crate) struct Outcome<'a, S: Scalar> {
    pub(crate) analysis: &'a Analysis<'a, S>,
    pub(crate) claim: Claim<'a, S>,
}

impl<'a, S: Scalar> Outcome<'a, S> {
    pub(crate) fn new(analysis: &'a Analysis<'a, S>, event: &Event<S>) -> Result<Self> {
        Ok(Self { analysis, claim: analysis.claim(event)? })
    }
}

impl<S: Scalar> Question for Outcome<'_, S> {
    type Key = ();

    fn given<A: Ring>(&self, pass: &Pass<'_, A>) -> Result<Ratios<(), A::Mass>> {
        let semiring = pass.semiring;
        let masses = match &self.claim {
            Claim::Value(interval) => {
                let exact = |circuit: &Circuit| pass.pmf(circuit, circuit.whole());
                let mut zones = self.analysis.zones(interval, pass, &exact)?;
                [zones.remove(interval.inside()), semiring.sum(&zones)]
            }
            Claim::Move(decision) => {
                let circuit = &decision.circuit;
                let pmfs = circuit.subtrees().map(|gates| pass.pmf(circuit, gates));
                let pmfs = pmfs.collect::<Result<Vec<_>>>()?;
                Argmax::new(decision, &pmfs, pass)?.outcome()
            }
        };
        Ok(Ratios { total: semiring.sum(&masses), entries: masses.map(|mass| ((), mass)).into() })
    }
}

/// The chance of each value, in rising order.
pub(crate) struct Values<'a>(pub(crate) &'a Circuit);

impl Question for Values<'_> {
    type Key = Rational;

    fn given<A: Ring>(&self, pass: &Pass<'_, A>) -> Result<Ratios<Rational, A::Mass>> {
        let pmf = pass.pmf(self.0, self.0.whole())?;
        let total = pass.semiring.sum(pmf.iter().map(|(_, mass)| mass));
        let entries = pmf.into_iter().map(|(point, mass)| (self.0.value_of(&point), mass));
        Ok(Ratios { entries: entries.collect(), total })
    }
}

/// The expected value.
pub(crate) struct Expectation<'a>(pub(crate) &'a Circuit);

impl Question for Expectation<'_> {
    type Key = ();

    fn given<A: Ring>(&self, pass: &Pass<'_, A>) -> Result<Ratios<(), A::Mass>> {
        let (semiring, Ratios { entries, total }) = (pass.semiring, Values(self.0).given(pass)?);
        let (values, masses): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let (numerators, denominator) = over_one_denominator(&values)?;
        let mut sum = semiring.zero();
        for (numerator, mass) in numerators.iter().zip(&masses) {
            semiring.add_product(&mut sum, &semiring.integer(numerator), mass);
        }
        let total = semiring.mul(&semiring.integer(&denominator), &total);
        Ok(Ratios { entries: vec![((), sum)], total })
    }
}
