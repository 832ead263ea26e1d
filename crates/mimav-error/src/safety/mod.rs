//! The safety of a move in a game, at the depth of a real search.
//!
//! Nothing is unfolded. The graph of the search grows only where a question needs it.

mod answers;
mod positions;
mod questions;

pub use answers::{Assessment, Line, WrongEstimate};
pub use questions::Safety;
