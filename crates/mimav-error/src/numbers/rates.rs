//! Masses at given error rates: floats, and integers for exact results.

use dashu_int::IBig;
use mimav_core::integer::terms;
use mimav_core::{Scalar, Wide};

use crate::mass::{Cumulative, Read, Ring, Semiring};

/// A difference below this part of its terms is nothing but their rounding.
const NOISE: f64 = 1e-15;

/// The masses of being right and of being wrong, for each leaf by index, or once for all.
#[derive(Clone, Debug)]
pub(super) struct Rates<M>(pub(super) Vec<[M; 2]>);

impl<M> Rates<M> {
    #[inline]
    pub(super) fn of(&self, leaf: usize) -> &[M; 2] {
        self.0.get(leaf).unwrap_or(&self.0[0])
    }
}

/// Integers in the proportion of 1 − ε to ε.
pub(super) fn odds<P: Scalar>(error_rate: &P) -> [IBig; 2] {
    let (wrong, whole) = terms(&error_rate.as_rational());
    [whole - &wrong, wrong]
}

pub(super) fn chances<P: Scalar>(error_rate: &P) -> [Wide; 2] {
    if !P::EXACT {
        return [1.0 - error_rate.as_f64(), error_rate.as_f64()].map(Wide::from);
    }
    let [right, wrong] = odds(error_rate).each_ref().map(Wide::from);
    [right, wrong].map(|mass| mass / (right + wrong))
}

impl Semiring for Rates<Wide> {
    type Mass = Wide;

    #[inline]
    fn zero(&self) -> Wide {
        Wide::ZERO
    }

    fn one(&self) -> Wide {
        Wide::ONE
    }

    fn leaf(&self, leaf: usize, read: Read, share: &IBig, whole: &IBig) -> Wide {
        let part = if share == whole { Wide::ONE } else { Wide::from(share) / Wide::from(whole) };
        self.of(leaf)[read as usize] * part
    }

    fn is_uniform(&self) -> bool {
        self.0.len() == 1
    }

    #[inline]
    fn add(&self, sum: &mut Wide, term: &Wide) {
        *sum = *sum + *term;
    }

    #[inline]
    fn mul(&self, a: &Wide, b: &Wide) -> Wide {
        *a * *b
    }
}

impl Ring for Rates<Wide> {
    fn integer(&self, number: &IBig) -> Wide {
        Wide::from(number)
    }

    fn minus(&self, a: Wide, b: &Wide) -> Wide {
        if (a - *b).abs() > b.abs() * Wide::from(NOISE) { a - *b } else { Wide::ZERO }
    }
}

impl Semiring for Rates<IBig> {
    type Mass = IBig;

    fn zero(&self) -> IBig {
        IBig::ZERO
    }

    fn one(&self) -> IBig {
        IBig::ONE
    }

    fn leaf(&self, leaf: usize, read: Read, share: &IBig, _: &IBig) -> IBig {
        &self.of(leaf)[read as usize] * share
    }

    fn is_uniform(&self) -> bool {
        self.0.len() == 1
    }

    fn add(&self, sum: &mut IBig, term: &IBig) {
        *sum += term;
    }

    fn mul(&self, a: &IBig, b: &IBig) -> IBig {
        a * b
    }

    fn both_at(&self, cumulative: &mut Cumulative<IBig>, a: &IBig, b: &IBig) -> IBig {
        self.both_at_by_difference(cumulative, a, b)
    }
}

impl Ring for Rates<IBig> {
    fn integer(&self, number: &IBig) -> IBig {
        number.clone()
    }

    fn minus(&self, a: IBig, b: &IBig) -> IBig {
        a - b
    }
}
