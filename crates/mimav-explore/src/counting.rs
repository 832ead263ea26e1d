//! Whole-number combinatorics.
//!
//! The exact methods count deals, and divide once at the end. They use dashu's integers, which
//! need no allocation below 128 bits.

use dashu_int::{IBig, UBig};
use mimav_tree::{Rational, ratio};
use num_bigint::BigInt;

/// `numerator / denominator` in lowest terms.
pub(crate) fn fraction(numerator: impl Into<IBig>, denominator: impl Into<IBig>) -> Rational {
    let convert = |number: IBig| BigInt::from_signed_bytes_le(&number.to_le_bytes());
    ratio(convert(numerator.into()), convert(denominator.into()))
}

/// The ways to choose `k` things of `n`; 0 if there are too few.
pub(crate) fn binomial(n: u64, k: u64) -> UBig {
    let Some(others) = n.checked_sub(k) else { return UBig::ZERO };
    (0..k.min(others)).fold(UBig::ONE, |ways, i| ways * (n - i) / (i + 1))
}

/// The ways to choose 0, 1, … things of `n`, up to `last` or `n`.
pub(crate) fn binomial_row(n: u64, last: u64) -> Vec<UBig> {
    let mut row = vec![UBig::ONE];
    for k in 0..last.min(n) {
        row.push(&row[k as usize] * (n - k) / (k + 1));
    }
    row
}

/// n (n − 1) … with `k` factors, where `k` is at most `n`.
pub(crate) fn falling(n: u64, k: u64) -> UBig {
    (0..k).fold(UBig::ONE, |product, i| product * (n - i))
}

/// About how many bits [`binomial`] has, and no fewer.
pub(crate) fn binomial_bits(n: u64, k: u64) -> f64 {
    let (fewer, n) = (k.min(n.saturating_sub(k)).max(1) as f64, n as f64);
    n.min(fewer * libm::log2(std::f64::consts::E * n / fewer)).max(1.0)
}
