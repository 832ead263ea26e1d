//! Bounds on a result that is too costly to find exactly.

use std::fmt;

/// Guaranteed bounds: the true result lies between `lower` and `upper`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Bracket<T> {
    /// The true result is no less.
    pub lower: T,
    /// The true result is no greater.
    pub upper: T,
}

impl<T: PartialEq> Bracket<T> {
    /// The result itself, if the bounds meet.
    pub fn exact(&self) -> Option<&T> {
        (self.lower == self.upper).then_some(&self.lower)
    }
}

/// Prints `2` if the bounds meet, and `2..3` otherwise.
impl<T: PartialEq + fmt::Display> fmt::Display for Bracket<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lower.fmt(f)?;
        if self.exact().is_none() {
            f.write_str("..")?;
            self.upper.fmt(f)?;
        }
        Ok(())
    }
}
