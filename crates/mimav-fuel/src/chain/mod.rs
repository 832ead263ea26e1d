//! Markov chains: checking a graph, and putting its nodes in the order of solving.

mod builder;
mod matrix;
mod model;
mod nodes;
mod order;
mod tolerance;
pub(crate) mod weights;

pub use builder::ChainBuilder;
pub(crate) use builder::{ITEMS, Unchecked, check_payoff, is_usable, numbered};
pub(crate) use matrix::Matrix;
pub use model::Chain;
pub use nodes::Node;
pub(crate) use nodes::Nodes;
pub(crate) use order::Segment;
pub(crate) use tolerance::Tolerance;
