//! Graphs with chance: stochastic games, and Markov decision processes with rewards.
//!
//! `solve` prepares the graph, and `layers` takes its strongly connected components from the
//! terminal nodes upward. A cyclic one is tried by `value_iteration`, and failing that by
//! `strategy_iteration` in ever more digits. Both only propose values. A proof decides
//! whether they are right, and yields the strategies: that of `strict` where it serves, and else
//! that of `bounds`. A huge component whose arcs lead anywhere is first tried by `scattered`.

mod attractor;
mod backup;
mod bounds;
mod chain;
mod component;
mod convergence;
mod end_components;
mod infinite;
mod layers;
mod newton;
mod objective;
mod precision;
mod response;
mod scattered;
mod solution;
mod solve;
mod step;
mod strategy_iteration;
mod strict;
mod sweep;
mod tiles;
mod value_iteration;

pub use objective::{Endless, Objective};
pub use solution::Solution;
