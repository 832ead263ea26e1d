//! Where to spend a limited search budget: Mutchler's and Upton's models, solved exactly.

mod counting;
mod error;
mod estimate;
mod limit;
mod zero_one;

pub use error::ExploreError;
pub use estimate::Estimate;
pub use zero_one::{Formula, GainTable, Purchase, ZeroOneModel, limiting_gain};
