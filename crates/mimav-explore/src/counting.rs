//! Whole-number combinatorics.
//!
//! A *deal* is one way to share the values out among the leaves. The exact methods count deals, and
//! divide once at the end.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use mimav_core::work::SizeLimit;
use mimav_core::{Rational, Scalar, integer};

use crate::error::Result;
use crate::work::Meters;

/// The longest common denominator that the exact methods work with.
pub(crate) const DENOMINATOR: SizeLimit =
    SizeLimit::new(1 << 14, "bits in the common denominator of the numbers");

/// The share of `all` deals that `some` make up.
pub(crate) fn fraction(some: impl Into<IBig>, all: impl Into<IBig>) -> Rational {
    integer::fraction(&some.into(), &all.into())
}

/// The steps of work that the length of a fraction adds to a sum or a product.
pub(crate) fn length_steps(number: &Rational) -> u64 {
    let words = number.digit_bytes() / 8;
    words * (32 + words) / 8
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

/// The distinct orders of a multiset with these counts.
pub(crate) fn arrangements(counts: &[u32], meters: &Meters) -> Result<UBig> {
    let (mut ways, mut dealt) = (UBig::ONE, 0);
    for count in counts.iter().map(|&count| u64::from(count)) {
        dealt += count;
        let words = (binomial_bits(dealt, count) as u64 + ways.bit_len() as u64) / 256;
        meters.work((1 + count.min(dealt - count)) * (1 + words))?;
        ways *= binomial(dealt, count);
    }
    Ok(ways)
}

/// Steps through the ways to take a number of items from a multiset, as counts of each kind.
pub(crate) struct Draw {
    pub(crate) taken: Vec<u32>,
    pub(crate) left: Vec<u32>,
    /// How many items to take, until the first draw has taken them.
    unstarted: Option<u32>,
}

impl Draw {
    /// The draws of `size` items, which the multiset must have. It stands before the first one.
    pub(crate) fn new(counts: &[u32], size: u32) -> Self {
        Self { taken: vec![0; counts.len()], left: counts.to_vec(), unstarted: Some(size) }
    }

    /// Goes on to the next draw, if there is one.
    pub(crate) fn advance(&mut self) -> bool {
        if let Some(size) = self.unstarted.take() {
            self.take_earliest(size);
            return true;
        }
        let mut returned = 0;
        for kind in 0..self.taken.len() {
            if returned > 0 && self.left[kind] > 0 {
                self.taken[kind] += 1;
                self.left[kind] -= 1;
                self.take_earliest(returned - 1);
                return true;
            }
            returned += self.taken[kind];
            self.left[kind] += std::mem::take(&mut self.taken[kind]);
        }
        false
    }

    fn take_earliest(&mut self, mut wanted: u32) {
        for (taken, left) in self.taken.iter_mut().zip(&mut self.left) {
            let count = wanted.min(*left);
            (*taken, *left, wanted) = (*taken + count, *left - count, wanted - count);
        }
    }
}
