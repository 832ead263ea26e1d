//! Decision processes: chains with rewards, a discount, and interventions that have a price.

mod builder;
mod model;
mod moves;

pub use builder::{EndlessWalks, ProcessBuilder};
pub use model::Process;
pub(crate) use model::{Model, Pick};
pub(crate) use moves::{MoveList, Moves, Row};
