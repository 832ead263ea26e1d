//! Polynomials, series and useful regions.

use mimav_core::integer::common_denominator;
use mimav_core::stored::{FormatVersion, Text};
use mimav_core::work::SizeLimit;
use mimav_core::{Rational, Scalar, Value, ratio};
use num_traits::{One, Zero};
use serde::{Deserialize, Serialize};

use super::{require, stored_as};
use crate::polynomial::{IntegerPolynomial, ROOT_PRECISION};
use crate::{Bracket, Polynomial, Series, UsefulRegion};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Polynomial", deny_unknown_fields)]
struct StoredPolynomial {
    version: FormatVersion,
    coefficients: Vec<Text<Rational>>,
}

stored_as!(
    for Polynomial,
    StoredPolynomial,
    |polynomial| StoredPolynomial {
        version: FormatVersion,
        coefficients: polynomial.coefficients().map(Text).collect(),
    },
    load_polynomial
);

fn load_polynomial(stored: StoredPolynomial) -> Result<Polynomial, &'static str> {
    let fractions: Vec<_> = stored.coefficients.into_iter().map(|text| text.0).collect();
    // Every numerator grows as long as the common denominator. In a tree's polynomial that is about
    // the length of a coefficient; unrelated denominators would take quadratic memory.
    let given: u64 = fractions.iter().map(|f| f.numer().bits() + f.denom().bits()).sum();
    let longest = ((1 << 29) + 8 * given) / fractions.len().max(1) as u64;
    let (common, numerators) =
        common_denominator(fractions.iter(), SizeLimit::new(longest, "bits"))
            .map_err(|_| "the denominators have too little in common")?;
    Ok(Polynomial::new(IntegerPolynomial::new(numerators.collect()), common))
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Series", deny_unknown_fields)]
struct StoredSeries {
    version: FormatVersion,
    coefficients: Vec<Text<Rational>>,
    complete: bool,
}

stored_as!(
    for Series,
    StoredSeries,
    |series| StoredSeries {
        version: FormatVersion,
        coefficients: series.coefficients().iter().cloned().map(Text).collect(),
        complete: series.is_complete(),
    },
    |StoredSeries { coefficients, complete, .. }| {
        let known = (!complete).then_some(coefficients.len());
        Ok(Series::new(coefficients.into_iter().map(|text| text.0).collect(), known))
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "UsefulRegion", deny_unknown_fields)]
struct StoredRegion {
    version: FormatVersion,
    intervals: Vec<[Bracket<Rational>; 2]>,
    holds_zero: bool,
    holds_one: bool,
}

stored_as!(
    for UsefulRegion,
    StoredRegion,
    |region| {
        let UsefulRegion { intervals, holds_ends: [holds_zero, holds_one] } = region.clone();
        StoredRegion { version: FormatVersion, intervals, holds_zero, holds_one }
    },
    load_region
);

fn load_region(stored: StoredRegion) -> Result<UsefulRegion, &'static str> {
    let StoredRegion { intervals, holds_zero, holds_one, .. } = stored;
    let ends = intervals.as_flattened();
    require(ends.iter().all(is_end), "an end is not 0, 1 or a narrow bracket between them")?;
    let precedes = |a: &Bracket<Rational>, b: &Bracket<Rational>| b.low.exceeds(&a.high);
    let is_same = |a: &Bracket<Rational>, b: &Bracket<Rational>| {
        a.low.compare(&b.low).is_eq() && a.high.compare(&b.high).is_eq()
    };
    // Two intervals share an end where q touches the diagonal.
    let rise = intervals.iter().all(|[from, to]| precedes(from, to))
        && intervals.is_sorted_by(|[_, to], [from, _]| precedes(to, from) || is_same(to, from));
    require(rise, "the intervals do not rise")?;
    let reaches_zero = ends.first().is_some_and(|end| end.low.is_zero());
    let reaches_one = ends.last().is_some_and(|end| end.low.is_one());
    let is_reached = (reaches_zero || !holds_zero) && (reaches_one || !holds_one);
    require(is_reached, "the region holds 0 or 1, but no interval ends there")?;
    Ok(UsefulRegion { intervals, holds_ends: [holds_zero, holds_one] })
}

fn is_end(Bracket { low, high }: &Bracket<Rational>) -> bool {
    let (zero, one) = (Rational::zero(), Rational::one());
    let farthest = low.plus(&ratio(1, 1_u128 << ROOT_PRECISION));
    let is_root = low.exceeds(&zero) && one.exceeds(high) && !high.exceeds(&farthest);
    is_root || low.is_zero() && high.is_zero() || low.is_one() && high.is_one()
}
