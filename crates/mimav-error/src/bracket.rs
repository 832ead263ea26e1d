//! Bounds on a result that is too costly to find exactly.

use std::fmt;

/// Guaranteed bounds: the true result lies between `low` and `high`, both included.
///
/// The `serde` feature stores every kind of bracket that this crate returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bracket<T> {
    /// The true result is no less.
    pub low: T,
    /// The true result is no greater.
    pub high: T,
}

impl<T: Clone> Bracket<T> {
    /// Bounds that meet at the result.
    pub(crate) fn at(result: T) -> Self {
        Self { low: result.clone(), high: result }
    }
}

impl<T: PartialEq> Bracket<T> {
    /// The result itself, if the bounds meet.
    pub fn exact(&self) -> Option<&T> {
        (self.low == self.high).then_some(&self.low)
    }
}

/// Prints `2` if the bounds meet, and `2..3` otherwise.
impl<T: PartialEq + fmt::Display> fmt::Display for Bracket<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.low.fmt(f)?;
        if self.exact().is_none() {
            f.write_str("..")?;
            self.high.fmt(f)?;
        }
        Ok(())
    }
}
