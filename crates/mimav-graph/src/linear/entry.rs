//! What elimination needs of a number. Subtraction is not on the list.

use dashu_ratio::RBig;
use mimav_core::Wide;

/// Adds `left · right` to `sum`. All three are stored row by row: `left` tightly, with `inner`
/// columns, and the others with `stride` entries from row to row, of which `columns` count.
#[cfg_attr(not(feature = "dense"), expect(dead_code))]
pub(crate) struct Product<'a, T> {
    pub(super) sum: &'a mut [T],
    pub(super) left: &'a [T],
    pub(super) right: &'a [T],
    pub(super) inner: usize,
    pub(super) columns: usize,
    pub(super) stride: usize,
}

pub(crate) trait Entry: Clone {
    const ZERO: Self;
    const ONE: Self;
    /// A matrix product that beats plain loops, if there is one.
    const KERNEL: Option<fn(Product<'_, Self>)> = None;

    fn vanishes(&self) -> bool;
    fn increase(&mut self, by: &Self);
    /// Adds `a * b`.
    fn accumulate(&mut self, a: &Self, b: &Self);
    fn divide(&mut self, by: &Self);
}

impl Entry for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    #[cfg(feature = "dense")]
    const KERNEL: Option<fn(Product<'_, Self>)> = Some(dense_product);

    #[inline]
    fn vanishes(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn increase(&mut self, by: &Self) {
        *self += by;
    }

    #[inline]
    fn accumulate(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    #[inline]
    fn divide(&mut self, by: &Self) {
        *self /= by;
    }
}

/// dashu's fractions keep short numbers off the heap and have a quick gcd.
impl Entry for RBig {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    fn vanishes(&self) -> bool {
        self.is_zero()
    }

    fn increase(&mut self, by: &Self) {
        if self.is_zero() {
            self.clone_from(by);
        } else if !by.is_zero() {
            *self += by;
        }
    }

    fn accumulate(&mut self, a: &Self, b: &Self) {
        if !a.is_zero() && !b.is_zero() {
            self.increase(&(a * b));
        }
    }

    fn divide(&mut self, by: &Self) {
        if !self.is_zero() {
            *self /= by;
        }
    }
}

/// A walk that is pushed away from its exits for a thousand steps leaves with a probability far
/// below the range of `f64`, yet the odds between its exits are an ordinary number.
impl Entry for Wide {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    fn vanishes(&self) -> bool {
        self.is_zero()
    }

    fn increase(&mut self, by: &Self) {
        *self = *self + *by;
    }

    fn accumulate(&mut self, a: &Self, b: &Self) {
        *self = *self + *a * *b;
    }

    fn divide(&mut self, by: &Self) {
        *self = *self / *by;
    }
}

#[cfg(feature = "dense")]
fn dense_product(Product { sum, left, right, inner, columns, stride }: Product<'_, f64>) {
    use ndarray::{ArrayView2, ArrayViewMut2, ShapeBuilder, linalg::general_mat_mul};

    const FITS: &str = "a front holds its blocks";
    let rows = left.len() / inner;
    let left = ArrayView2::from_shape((rows, inner), left).expect(FITS);
    let right = ArrayView2::from_shape((inner, columns).strides((stride, 1)), right).expect(FITS);
    let sum = ArrayViewMut2::from_shape((rows, columns).strides((stride, 1)), sum);
    general_mat_mul(1.0, &left, &right, 1.0, &mut sum.expect(FITS));
}
