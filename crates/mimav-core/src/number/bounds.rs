//! A stated range of values.

use crate::Side;

/// A closed range of plain, finite values. A loss counts as its lower end and a win as its upper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds<V> {
    pub(super) low: V,
    pub(super) high: V,
    pub(super) stated: bool,
}

impl<V> Bounds<V> {
    /// Whether somebody chose these ends. Those of the [default](Self::default) mean nothing.
    #[inline]
    pub fn is_stated(&self) -> bool {
        self.stated
    }

    /// The lower end.
    #[inline]
    pub fn low(&self) -> &V {
        &self.low
    }

    /// The upper end.
    #[inline]
    pub fn high(&self) -> &V {
        &self.high
    }

    /// The end that a win for `side` counts as.
    #[inline]
    pub fn best_for(&self, side: Side) -> &V {
        match side {
            Side::Max => &self.high,
            Side::Min => &self.low,
        }
    }
}
