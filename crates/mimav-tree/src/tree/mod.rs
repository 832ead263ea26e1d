//! Explicit trees of MAX, MIN and AVG nodes.

mod alternating;
mod arena;
mod as_game;
mod builder;
mod choice;
mod copy;
mod error;
mod random;
mod strategy;
mod values;
mod weights;

pub use arena::{Children, Kind, NodeId, Tree};
pub use as_game::TreeGame;
pub use builder::TreeBuilder;
pub(crate) use choice::Choices;
pub use error::TreeError;
pub use random::RandomTree;
pub use strategy::Strategy;
pub use values::NodeValues;
pub(crate) use values::{LONGEST_VALUE, is_too_long};
pub(crate) use weights::exact_shares;
