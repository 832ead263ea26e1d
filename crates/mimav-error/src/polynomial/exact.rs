//! A polynomial with exact coefficients.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use mimav_core::integer::{fraction, terms};
use mimav_core::work::SizeLimit;
use mimav_core::{BadSetting, Fractions, Rational, Scalar, Wide};
use num_traits::{One, Signed, Zero};

use super::integer::IntegerPolynomial;
use crate::error::Result;
use crate::numbers::LONGEST_EXACT;
use crate::{Number, Order};

/// The most bits in the exact value that a floating result is rounded from.
const LONGEST_ROUNDED: u64 = 1 << 26;

/// A polynomial with exact coefficients in p, the probability that a leaf is right.
///
/// ```
/// use mimav_error::{Analysis, Event};
///
/// let tree: mimav_tree::Tree = "min(max(1, 1), max(1, 1))".parse()?;
/// let q = Analysis::new(&tree)?.polynomial(&Event::Correct)?;
/// assert_eq!(q.to_string(), "4p^2 - 4p^3 + p^4");
/// assert_eq!(q.in_error_rate().to_string(), "1 - 2ε^2 + ε^4");
/// assert_eq!(q.evaluate(&0.5)?.as_f64(), 0.5625);
/// assert_eq!(format!("{:.4}", q.useful_region()?), "(0.3820, 1)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Polynomial {
    pub(crate) numerators: IntegerPolynomial,
    /// Positive, and without a factor that all numerators have.
    pub(crate) denominator: IBig,
}

impl Polynomial {
    /// The denominator must be positive.
    pub(crate) fn new(numerators: IntegerPolynomial, denominator: IBig) -> Self {
        match numerators.common_divisor(denominator.clone()) {
            common if common.is_one() => Self { numerators, denominator },
            common => Self {
                numerators: numerators.map(|_, c| c / &common),
                denominator: denominator / common,
            },
        }
    }

    /// The degree, which is 0 for any constant.
    pub fn degree(&self) -> usize {
        self.numerators.degree()
    }

    /// The coefficients of 1, p, p², … up to the last one that is not 0.
    pub fn coefficients(&self) -> impl DoubleEndedIterator<Item = Rational> + ExactSizeIterator {
        self.numerators
            .coefficients()
            .iter()
            .map(|numerator| fraction(numerator, &self.denominator))
    }

    /// 1 − q: the probability of the opposite event.
    #[must_use]
    pub fn complement(&self) -> Self {
        let mut numerators = IntegerPolynomial::from(self.denominator.clone());
        numerators -= &self.numerators;
        Self::new(numerators, self.denominator.clone())
    }

    /// The derivative in p.
    #[must_use]
    pub fn derivative(&self) -> Self {
        Self::new(self.numerators.derivative(), self.denominator.clone())
    }

    /// The value at p. It is computed exactly, since the terms cancel, and rounded if p is an
    /// `f64`.
    ///
    /// # Errors
    /// If p is not finite, or the exact value would be too long.
    pub fn evaluate<P: Scalar>(&self, p: &P) -> Result<Number> {
        BadSetting::unless(p.is_plain(), "the argument", p, "finite")?;
        let (above, below) = terms(&Fractions::alone(p));
        let bits = self.degree() as u64 * above.bit_len().max(below.bit_len()) as u64;
        let limit = if P::EXACT { LONGEST_EXACT } else { LONGEST_ROUNDED };
        SizeLimit::new(limit, "bits in an exact value")
            .instead("a rounder argument would serve")
            .check(bits)?;
        let (above, below) = self.numerators.at(&above, &below);
        let below = below * &self.denominator;
        Ok(match P::EXACT {
            true => Number::from_exact(fraction(&above, &below)),
            false => Number::from_wide(Wide::from(&above) / Wide::from(&below)),
        })
    }

    /// κ(q): how often p − 1 divides q − 1 (Lemma 2).
    pub fn kappa(&self) -> Order {
        self.complement().lambda()
    }

    /// λ(q): how often p − 1 divides q.
    pub fn lambda(&self) -> Order {
        lowest_term_at_one(self.numerators.clone())
            .map_or(Order::Infinite, |term| Order::Finite(term.0))
    }

    /// How this polynomial compares with the other for all p just below 1. Of two trees, the one
    /// whose q is greater there is the better one for a good evaluator.
    pub fn cmp_near_one(&self, other: &Self) -> Ordering {
        let mut difference = self.numerators.map(|_, c| c * &other.denominator);
        difference -= &other.numerators.map(|_, c| c * &self.denominator);
        lowest_term_at_one(difference).map_or(Ordering::Equal, |term| term.1.cmp(&IBig::ZERO))
    }
}

/// The power and coefficient of the first term in 1 − x; `None` for zero.
fn lowest_term_at_one(mut polynomial: IntegerPolynomial) -> Option<(u32, IBig)> {
    let remainders = (0..)
        .map_while(|power| (!polynomial.is_zero()).then(|| (power, polynomial.divide_at_one())));
    let (power, coefficient) =
        remainders.into_iter().find(|(_, remainder)| !remainder.is_zero())?;
    Some((power, if power % 2 == 0 { coefficient } else { -coefficient }))
}

/// Prints rising powers, as in `(1/2)p + 3p^2 - 2p^3`.
impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if write_terms(f, self.coefficients(), 'p')? { Ok(()) } else { f.write_str("0") }
    }
}

/// Writes the terms that are not 0, and says whether there were any.
pub(super) fn write_terms(
    f: &mut fmt::Formatter<'_>,
    coefficients: impl IntoIterator<Item = impl Borrow<Rational>>,
    variable: char,
) -> Result<bool, fmt::Error> {
    let mut has_begun = false;
    for (power, coefficient) in coefficients.into_iter().enumerate() {
        let (size, is_negative) = (coefficient.borrow().abs(), coefficient.borrow().is_negative());
        if size.is_zero() {
            continue;
        }
        f.write_str([["", "-"], [" + ", " - "]][usize::from(has_begun)][usize::from(is_negative)])?;
        has_begun = true;
        match power {
            0 => write!(f, "{size}")?,
            _ if size.is_one() => write!(f, "{variable}")?,
            _ if size.is_integer() => write!(f, "{size}{variable}")?,
            _ => write!(f, "({size}){variable}")?,
        }
        if power > 1 {
            write!(f, "^{power}")?;
        }
    }
    Ok(has_begun)
}
