//! Measuring exact work before doing it.
//!
//! Other work is counted as it runs. Exact arithmetic is not, because its limit must allow for a
//! large polynomial, and a meter would then take tens of seconds to refuse what this pass refuses
//! in milliseconds.

use std::cell::Cell;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use mimav_core::work::SizeLimit;

use super::{Cumulative, Ratios, Read, Ring, Semiring};
use crate::error::Result;

/// The operations on single words that count as one step.
const WORDS_PER_STEP: f64 = 512.0;
/// The most bits in all the numbers of one answer.
const ANSWER: SizeLimit = SizeLimit::new(1 << 32, "bits of exact answers");

/// The binary logarithm of a positive number, for estimates of size.
pub(crate) fn log2(number: &IBig) -> f64 {
    u64::try_from(number).map_or(number.bit_len() as f64, |short| libm::log2(short as f64))
}

/// An estimate of a polynomial's size. A number is a polynomial of degree 0.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    /// The degree plus 1, before any truncation; 0 for zero.
    pub(crate) terms: u64,
    /// Of the longest coefficient.
    pub(crate) bits: f64,
}

/// Computes with sizes instead of numbers, and adds up what the numbers would cost.
pub(crate) struct DryRun<'a> {
    leaf_degree: u64,
    /// The bits that a leaf brings, given its index and the sum of its weights.
    leaf_bits: &'a dyn Fn(usize, &IBig) -> f64,
    is_uniform: bool,
    most_terms: u64,
    most_bits: f64,
    words: Cell<f64>,
}

impl<'a> DryRun<'a> {
    pub(crate) fn new(
        leaf_degree: u64,
        leaf_bits: &'a dyn Fn(usize, &IBig) -> f64,
        is_uniform: bool,
    ) -> Self {
        let (most_terms, most_bits, words) = (u64::MAX, f64::INFINITY, Cell::new(0.0));
        Self { leaf_degree, leaf_bits, is_uniform, most_terms, most_bits, words }
    }

    /// For series that keep so many terms, whose coefficients stay below so many bits.
    pub(crate) fn truncated(self, most_terms: u64, most_bits: f64) -> Self {
        Self { most_terms, most_bits, ..self }
    }

    /// Counts the work of bringing each coefficient into lowest terms.
    pub(crate) fn reduce(&self, size: &Size) {
        let (terms, words) = self.extent(size);
        self.charge(4.0 * terms * words * (words + 100.0));
    }

    /// Refuses the answer if it, or the work for it, is too large.
    pub(crate) fn admit<K>(
        &self,
        answer: &Ratios<K, Size>,
        work_limit: u64,
        instead: &'static str,
    ) -> Result<()> {
        let bits: f64 =
            answer.entries.iter().map(|(_, size)| self.extent(size).0 * size.bits).sum();
        ANSWER.instead(instead).check(bits as u64)?;
        let steps = (self.words.get() / WORDS_PER_STEP) as u64;
        Ok(SizeLimit::new(work_limit, "steps of exact arithmetic").instead(instead).check(steps)?)
    }

    /// The terms that are kept, and the words in each.
    fn extent(&self, size: &Size) -> (f64, f64) {
        (size.terms.min(self.most_terms) as f64, 1.0 + size.bits / 64.0)
    }

    fn charge(&self, words: f64) {
        self.words.set(self.words.get() + words);
    }
}

impl Semiring for DryRun<'_> {
    type Mass = Size;

    fn zero(&self) -> Size {
        Size::default()
    }

    fn one(&self) -> Size {
        Size { terms: 1, bits: 0.0 }
    }

    fn leaf(&self, leaf: usize, _: Read, _: &IBig, whole: &IBig) -> Size {
        Size { terms: 1 + self.leaf_degree, bits: (self.leaf_bits)(leaf, whole) }
    }

    fn is_uniform(&self) -> bool {
        self.is_uniform
    }

    fn add(&self, sum: &mut Size, term: &Size) {
        *sum = Size { terms: sum.terms.max(term.terms), bits: sum.bits.max(term.bits) };
        let (terms, words) = self.extent(term);
        self.charge(terms * (2.0 * words + 10.0));
    }

    fn mul(&self, a: &Size, b: &Size) -> Size {
        if a.terms == 0 || b.terms == 0 {
            return Size::default();
        }
        let ((a_terms, a_words), (b_terms, b_words)) = (self.extent(a), self.extent(b));
        let by_terms = a_terms * b_terms * (a_words * b_words + a_words + b_words + 20.0);
        let packed = (a_terms + b_terms - 1.0) * (a_words + b_words);
        self.charge(50.0 + by_terms.min(150.0 * packed));
        Size { terms: a.terms + b.terms - 1, bits: (a.bits + b.bits).min(self.most_bits) }
    }

    fn both_at(&self, cumulative: &mut Cumulative<Size>, a: &Size, b: &Size) -> Size {
        self.both_at_by_difference(cumulative, a, b)
    }
}

impl Ring for DryRun<'_> {
    fn integer(&self, number: &IBig) -> Size {
        Size { terms: u64::from(!number.is_zero()), bits: number.bit_len() as f64 }
    }

    fn minus(&self, mut a: Size, b: &Size) -> Size {
        self.add(&mut a, b);
        a
    }
}
