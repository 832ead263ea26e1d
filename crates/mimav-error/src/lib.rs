//! Exact error analysis of MAX/MIN/AVG game trees.

mod bracket;
mod budget;
mod circuit;
mod error;
mod integer;
mod mass;
mod model;
mod order;

pub use bracket::Bracket;
pub use error::AnalysisError;
pub use model::{Analysis, Event};
pub use order::{Attack, Order, Proofs};
