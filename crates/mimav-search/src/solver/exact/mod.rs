//! Exact values, by null-window searches that close in on them.

mod line;
mod listing;
mod narrowing;
mod questions;
mod search;
mod sizes;
mod solution;
mod threads;
mod transpositions;

pub(super) use self::search::Search;
pub use self::solution::Solution;
pub(super) use self::threads::SolverThreads;
