//! Graphs with chance: stochastic games, and Markov decision processes with rewards.
//!
//! `solve` prepares the graph, and `layers` takes its strongly connected components from the
//! terminal nodes upward. A cyclic one is tried by `value_iteration`, and failing that by
//! `strategy_iteration` in ever more digits. Both only propose values. `bounds` alone decides
//! whether they are right, and takes the strategies from its proof.

mod attractor;
mod backup;
mod bounds;
mod chain;
mod component;
mod end_components;
mod infinite;
mod layers;
mod newton;
mod objective;
mod precision;
mod response;
mod solution;
mod solve;
mod step;
mod strategy_iteration;
mod sweep;
mod value_iteration;

pub use objective::{Endless, Objective};
pub use solution::Solution;
