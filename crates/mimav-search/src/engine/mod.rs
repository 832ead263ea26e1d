//! The tuned engine: a strong player for any [`Game`](mimav_core::Game).
//!
//! ```
//! use std::time::Duration;
//! use mimav_games::connect_four::{ConnectFour, Threats};
//! use mimav_search::{Limits, engine::Engine};
//!
//! let mut engine = Engine::new(Threats).limits(Limits::new().time(Duration::from_secs(1)));
//! let result = engine.search(&mut "4455".parse::<ConnectFour>()?)?;
//! assert_eq!(result.value.to_string(), "Max wins in 3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It is a principal-variation search, deepened a ply at a time, with a transposition table,
//! aspiration windows, killer and history ordering, quiescence search, fractional extensions and
//! threads. It needs only the four required methods of a game, and gains from each hint.
//!
//! # What holds
//! - A finished position gives its outcome and no move. Where a player is to move, the answer has
//!   a legal move, even with no time at all.
//! - The answer comes from the last depth that was searched in full. Its line is legal and ends
//!   where the value comes from: at an outcome, an estimate, a chance node, a repetition, or a win
//!   that an earlier search proved.
//! - The quickest win and the slowest loss are preferred, and a payoff that is certain is taken.
//! - Under a depth limit, without quiescence, extensions and reductions, the value is that of
//!   plain expectiminimax at that depth, in a game without cycles. With no depth limit, the engine
//!   also uses what its table knows from deeper searches.
//! - **Repetition.** Inside the horizon, a position is a draw if its key occurred earlier on the
//!   line from the root, with no chance move in between. A small game with cycles and no chance is
//!   solved outright.
//! - With one thread and no clock, an answer depends on the position and the settings alone.

mod builder;
mod chance;
mod cycles;
mod deepening;
mod extensions;
mod last_ply;
mod move_list;
mod node;
mod ordering;
mod pace;
mod search;
mod statistics;
mod task;
mod threads;
mod transpositions;

pub use builder::Engine;
pub use extensions::Extensions;
pub use statistics::Statistics;
