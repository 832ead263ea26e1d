//! The questions that numbers and polynomials both answer.

use mimav_core::{Rational, Scalar};

use super::{Argmax, Conditions, Pins, PmfLimits, Ratios, Ring};
use crate::analysis::Claim;
use crate::circuit::Circuit;
use crate::denominators::over_one_denominator;
use crate::error::Result;
use crate::{Analysis, Event};

/// Something to compute in any ring, so that numbers, polynomials and the dry run share its code.
pub(crate) trait Question {
    type Key;

    /// The answer if the shared leaves are read as `pins` says. Its keys and its total do not
    /// depend on those readings.
    fn given<A: Ring>(
        &self,
        semiring: &A,
        limits: &PmfLimits,
        pins: Pins<'_>,
    ) -> Result<Ratios<Self::Key, A::Mass>>;

    /// The answer over all readings of the shared leaves.
    fn ask<A: Ring>(
        &self,
        semiring: &A,
        limits: &PmfLimits,
        shared: &Conditions<'_>,
    ) -> Result<Ratios<Self::Key, A::Mass>> {
        shared.mix(semiring, &|pins| self.given(semiring, limits, pins))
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

    fn given<A: Ring>(
        &self,
        semiring: &A,
        limits: &PmfLimits,
        pins: Pins<'_>,
    ) -> Result<Ratios<(), A::Mass>> {
        let masses = match &self.claim {
            Claim::Value(interval) => {
                let exact =
                    |circuit: &Circuit| circuit.pmf(circuit.whole(), semiring, limits, pins);
                let mut zones = self.analysis.zones(interval, semiring, pins, &exact)?;
                [zones.remove(interval.inside()), semiring.sum(&zones)]
            }
            Claim::Move(decision) => {
                let circuit = &decision.circuit;
                let pmfs =
                    circuit.subtrees().map(|gates| circuit.pmf(gates, semiring, limits, pins));
                let pmfs = pmfs.collect::<Result<Vec<_>>>()?;
                Argmax::new(decision, &pmfs, semiring, limits)?.outcome()
            }
        };
        Ok(Ratios { total: semiring.sum(&masses), entries: masses.map(|mass| ((), mass)).into() })
    }
}

/// The chance of each value, in rising order.
pub(crate) struct Values<'a>(pub(crate) &'a Circuit);

impl Question for Values<'_> {
    type Key = Rational;

    fn given<A: Ring>(
        &self,
        semiring: &A,
        limits: &PmfLimits,
        pins: Pins<'_>,
    ) -> Result<Ratios<Rational, A::Mass>> {
        let pmf = self.0.pmf(self.0.whole(), semiring, limits, pins)?;
        let total = semiring.sum(pmf.iter().map(|(_, mass)| mass));
        let entries = pmf.into_iter().map(|(point, mass)| (self.0.value_of(&point), mass));
        Ok(Ratios { entries: entries.collect(), total })
    }
}

/// The expected value.
pub(crate) struct Expectation<'a>(pub(crate) &'a Circuit);

impl Question for Expectation<'_> {
    type Key = ();

    fn given<A: Ring>(
        &self,
        semiring: &A,
        limits: &PmfLimits,
        pins: Pins<'_>,
    ) -> Result<Ratios<(), A::Mass>> {
        let Ratios { entries, total } = Values(self.0).given(semiring, limits, pins)?;
        let (values, masses): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let (numerators, denominator) = over_one_denominator(&values)?;
        let mut sum = semiring.zero();
        for (numerator, mass) in numerators.iter().zip(&masses) {
            semiring.add(&mut sum, &semiring.mul(&semiring.integer(numerator), mass));
        }
        let total = semiring.mul(&semiring.integer(&denominator), &total);
        Ok(Ratios { entries: vec![((), sum)], total })
    }
}
