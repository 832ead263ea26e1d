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
