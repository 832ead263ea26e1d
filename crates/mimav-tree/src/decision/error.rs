//! Why a question about a decision is refused, and the limit on its work.

use mimav_core::Scalar;
use mimav_core::text::excerpt;
use mimav_core::work::{Meter, SizeLimit, TooLarge};

/// Steps that do not count against the limit, so that size alone refuses nothing.
const FREE_STEPS_PER_NODE: u64 = 32;

/// Why a risk profile or the worth of information was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecisionError {
    /// Several events depend on each other, and some option shows one of them without the others.
    #[error(
        "the chances of `{}` depend on other events, but some option leaves those out: \
         give all options the same chance nodes",
        excerpt(.0)
    )]
    Entangled(String),
    /// The answer takes too many steps.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

pub(super) type Result<T> = std::result::Result<T, DecisionError>;

/// Counts operations on numbers, and long fractions by their length.
pub(super) struct Steps(Meter);

impl Steps {
    pub(super) fn for_nodes(nodes: usize) -> Self {
        let most = (1 << 22) + FREE_STEPS_PER_NODE * nodes as u64;
        Self(Meter::new(SizeLimit::new(most, "steps of arithmetic")))
    }

    pub(super) fn spend(&self, steps: usize) -> Result<()> {
        Ok(self.0.spend(steps as u64)?)
    }

    /// Pays for a number that has just been computed.
    pub(super) fn paid<S: Scalar>(&self, number: S) -> Result<S> {
        self.0.spend(1 + number.digit_bytes() / 8)?;
        Ok(number)
    }
}
