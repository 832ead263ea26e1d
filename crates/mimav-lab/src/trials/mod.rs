//! What every experiment shares: running its trials, and adding up their results.

mod plan;
mod set;
mod shard;

pub use plan::Progress;
pub(crate) use plan::{Plan, clone_and_debug, plan_methods};
pub use set::TrialSet;
pub(crate) use shard::{Data, Settings, Shard, same, shard_methods};

/// Trial indices stay below this, so that fixed-point sums over all of them fit 64 bits.
const MAX_TRIALS: u64 = 1 << 32;
