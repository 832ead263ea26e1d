//! A count of leaf changes, which may be infinite.

use std::fmt;

/// The cost of what no changes can bring about. No tree has so many leaves.
pub(crate) const IMPOSSIBLE: u32 = u32::MAX;
/// The advice when even an order is too costly.
pub(crate) const INSTEAD: &str = "no question is cheaper, so raise `work_limit`";

/// A number of leaf changes or of strategies, which may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Order {
    /// So many.
    Finite(u32),
    /// More than any number; it prints as `inf`.
    Infinite,
}

impl Order {
    /// The number, unless it is infinite.
    pub fn finite(self) -> Option<u32> {
        match self {
            Self::Finite(count) => Some(count),
            Self::Infinite => None,
        }
    }

    pub(crate) fn from_cost(cost: u32) -> Self {
        if cost == IMPOSSIBLE { Self::Infinite } else { Self::Finite(cost) }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(count) => count.fmt(f),
            Self::Infinite => f.pad("inf"),
        }
    }
}
