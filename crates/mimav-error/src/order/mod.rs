//! The first tier: how many leaf errors an event survives, and the witnesses.

mod attack;
mod claim;
mod kappa;
mod lambda;
mod packing;
mod proofs;

use std::fmt;

pub use attack::Attack;
pub use proofs::Proofs;

/// The cost of what no changes can do. A tree has fewer leaves.
const IMPOSSIBLE: u32 = u32::MAX;
/// What to say when even this tier is too costly.
const INSTEAD: &str = "no tier is cheaper, so raise `work_limit`";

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
