//! The values of a Markov chain on one strongly connected component: x = inflow + Px.
//!
//! A [`Block`] holds the component. A [`FloatSolver`] or an [`ExactSolver`] solves it again and
//! again, for other inflows and with other nodes held fixed. Nothing is subtracted on the way, so
//! the values keep their digits however rare the exits are.

mod block;
mod double;
mod elimination;
mod entry;
mod exact;
mod float;
mod iteration;
mod once;
mod plan;
mod real;
mod schedule;
mod supernodes;
#[cfg(test)]
mod tests;
mod visits;

pub use block::{Block, magnitude};
pub(crate) use double::Double;
pub use exact::ExactSolver;
pub(crate) use exact::{from_dashu, to_dashu};
pub use float::FloatSolver;
pub(crate) use once::solve_once;
pub(crate) use real::Real;
pub use visits::expected_visits;
