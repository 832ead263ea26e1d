//! Optimal control, one fuel level after another.

mod ascent;
mod deletion;
mod plenty;
mod solution;
mod solver;

#[cfg(feature = "serde")]
pub(crate) use plenty::Plenty;
pub use solution::Solution;
pub use solver::Solver;
