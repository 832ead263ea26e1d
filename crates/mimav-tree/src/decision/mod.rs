//! A tree as a decision problem: what the best strategy risks, and what information is worth.

mod distribution;
mod error;
mod events;
mod information;
mod risk;

pub use error::DecisionError;
pub use information::Information;
