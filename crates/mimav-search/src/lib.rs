//! Game-tree search for any game: textbook algorithms, a tuned engine and solvers.
//!
//! ```
//! use mimav_games::kalah::{Kalah, StoreLead};
//! use mimav_search::engine::Engine;
//! use mimav_search::{Limits, RandomPlayer, play_game};
//! use mimav_tree::{Outcome, Side};
//!
//! let mut engine = Engine::new(StoreLead).limits(Limits::new().depth(6));
//! let record = play_game(&mut Kalah::new(), &mut engine, &mut RandomPlayer::new(0), 200, 1)?;
//! assert_eq!(record.outcome, Some(Outcome::Win(Side::Max)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | play well under a clock | [`engine`] |
//! | get the most from a slow evaluator, and know how sure the move is | [`guided`] |
//! | find the exact value, or a proof | [`solver`] |
//! | play a small game perfectly, dice and cycles included | [`whole_game`] |
//! | count nodes, compute in fractions, or try a back-up rule | [`textbook`] |
//! | search until the answer survives k leaf errors | [`conspiracy`] |
//! | play without an evaluator | [`mcts`] |
//! | play a game | [`play_game`], between two [`Player`]s; [`OnClock`] gives one a [`Clock`] |
//!
//! Every search takes [`Limits`], gives values from Max's view, and leaves the position as it was.

mod common;
pub mod conspiracy;
pub mod engine;
mod error;
pub mod guided;
pub mod mcts;
mod play;
mod result;
mod session;
pub mod solver;
#[cfg(feature = "serde")]
mod stored;
pub mod textbook;
pub mod whole_game;

pub use error::{MAX_DEPTH, SearchError};
pub use mimav_core::{Allotment, Clock, Limits, Stop};
pub use mimav_tree as tree;
pub use play::*;
pub use result::SearchResult;
pub use session::Session;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
