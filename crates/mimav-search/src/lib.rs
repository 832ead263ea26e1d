//! Game-tree search for any game: textbook algorithms, a tuned engine and solvers.

mod chance;
pub mod conspiracy;
pub mod engine;
mod error;
mod limits;
pub mod mcts;
mod path;
mod play;
mod result;
pub mod solver;
#[cfg(feature = "serde")]
mod stored;
pub mod textbook;

pub use error::{MAX_DEPTH, SearchError};
pub use limits::{Limits, Stop};
pub use play::*;
pub use result::SearchResult;
