//! Measurements on positions.

mod branching;
mod clustering;
mod depth;
mod depth_result;
mod layout;
mod lookahead;
mod mean;
mod quiescence;
mod tally;

pub use branching::{BranchingResult, BranchingStudy};
pub use clustering::{ClusteringResult, ClusteringStudy};
pub use depth::DepthStudy;
pub use depth_result::{DepthResult, Verdict};
pub use quiescence::{Misjudged, QuiescenceResult, QuiescenceStudy};

use crate::Positions;
use crate::census::Census;
use crate::trials::Plan;

const DEFAULT_TRIALS: u64 = 1_000;

/// The plan of a study that has been given no other: a census in full, or else a sample.
fn default_plan<G>(positions: &Positions<G>) -> Plan {
    Plan::new(positions.census.as_ref().map_or(DEFAULT_TRIALS, Census::len))
}
