//! Polynomials with integer coefficients.

use std::ops::{AddAssign, SubAssign};

use dashu_int::IBig;
use mimav_core::integer::gcd;

use super::multiply::product;

/// Up to this many terms, a shift by repeated addition beats one by products.
const SHIFT_BY_ADDING: usize = 512;

/// Coefficients from the constant up. The last one is not 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct IntegerPolynomial(Vec<IBig>);

impl IntegerPolynomial {
    pub(crate) fn new(coefficients: Vec<IBig>) -> Self {
        let mut polynomial = Self(coefficients);
        polynomial.trim();
        polynomial
    }

    pub(crate) fn coefficients(&self) -> &[IBig] {
        &self.0
    }

    pub(crate) fn constant(&self) -> IBig {
        self.0.first().cloned().unwrap_or_default()
    }

    /// The degree, which is 0 for the zero polynomial too.
    pub(crate) fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The words that the coefficients take, at most.
    pub(crate) fn words(&self) -> usize {
        self.0.len() * self.0.iter().map(|c| c.as_sign_words().1.len()).max().unwrap_or(0)
    }

    /// The first `terms` terms of the product.
    pub(crate) fn times(&self, other: &Self, terms: usize) -> Self {
        Self::new(product(&self.0, &other.0, terms))
    }

    /// The polynomial with each coefficient replaced, given its power.
    pub(crate) fn map(&self, mut change: impl FnMut(usize, &IBig) -> IBig) -> Self {
        Self::new(self.0.iter().enumerate().map(|(power, c)| change(power, c)).collect())
    }

    pub(crate) fn derivative(&self) -> Self {
        Self::new(self.0.iter().enumerate().skip(1).map(|(power, c)| c * power).collect())
    }

    /// The greatest divisor of all coefficients and `start`, which are not all 0.
    pub(crate) fn common_divisor(&self, start: IBig) -> IBig {
        let nonzero = self.0.iter().filter(|c| !c.is_zero());
        nonzero.fold(start, |common, c| if common.is_one() { common } else { gcd(&common, c) })
    }

    /// Divides by x − 1, and gives the remainder, which is the value at 1.
    pub(crate) fn divide_at_one(&mut self) -> IBig {
        add_downward(&mut self.0);
        if self.is_zero() { IBig::ZERO } else { self.0.remove(0) }
    }

    /// f(x + 1).
    pub(crate) fn shifted(&self) -> Self {
        if self.0.len() <= SHIFT_BY_ADDING {
            let mut shifted = self.0.clone();
            (0..shifted.len()).for_each(|done| add_downward(&mut shifted[done..]));
            return Self(shifted);
        }
        let half = self.0.len() / 2;
        let [mut low, high] =
            [&self.0[..half], &self.0[half..]].map(|part| Self::new(part.to_vec()).shifted());
        let mut binomials = vec![IBig::ONE];
        (0..half).for_each(|k| binomials.push(&binomials[k] * (half - k) / (k + 1)));
        low += &high.times(&Self(binomials), usize::MAX);
        low
    }

    /// f(1 − x).
    pub(crate) fn reflected(&self) -> Self {
        self.shifted().map(|power, c| if power % 2 == 0 { c.clone() } else { -c })
    }

    /// The value at `above / below`, as a fraction that is not reduced. Its denominator is a power
    /// of `below`. Neighbours are joined in rounds, so the long products are few and balanced.
    pub(crate) fn at(&self, above: &IBig, below: &IBig) -> (IBig, IBig) {
        let (mut values, mut denominator) = (self.0.clone(), IBig::ONE);
        let (mut above, mut below) = (above.clone(), below.clone());
        while values.len() > 1 {
            let join = |pair: &[IBig]| {
                &pair[0] * &below + pair.get(1).map_or(IBig::ZERO, |high| high * &above)
            };
            values = values.chunks(2).map(join).collect();
            denominator *= &below;
            if values.len() > 1 {
                (above, below) = (&above * &above, &below * &below);
            }
        }
        (values.pop().unwrap_or_default(), denominator)
    }

    fn update(&mut self, other: &Self, change: impl Fn(&mut IBig, &IBig)) {
        self.0.resize(self.0.len().max(other.0.len()), IBig::ZERO);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| change(own, other));
        self.trim();
    }

    fn trim(&mut self) {
        while self.0.pop_if(|last| last.is_zero()).is_some() {}
    }
}

impl From<IBig> for IntegerPolynomial {
    fn from(constant: IBig) -> Self {
        Self::new(vec![constant])
    }
}

impl AddAssign<&Self> for IntegerPolynomial {
    fn add_assign(&mut self, other: &Self) {
        self.update(other, |sum, term| *sum += term);
    }
}

impl SubAssign<&Self> for IntegerPolynomial {
    fn sub_assign(&mut self, other: &Self) {
        self.update(other, |difference, term| *difference -= term);
    }
}

/// Adds to each number all those after it: one round of Horner's rule at 1.
fn add_downward(mut numbers: &mut [IBig]) {
    while let Some((last, earlier)) = numbers.split_last_mut() {
        earlier.last_mut().into_iter().for_each(|before| *before += &*last);
        numbers = earlier;
    }
}
