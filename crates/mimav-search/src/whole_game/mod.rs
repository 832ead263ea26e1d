//! Perfect play in every position of a small game, dice and cycles included.
//!
//! [`WholeGame`] lists the positions that can be reached, and solves them all. The [`GameTable`]
//! that it returns gives their values and best moves, plays, evaluates, and can be saved.
//! [`WithTable`] lets a search use it for its endgames, and [`BestReply`] adds traps to its play.
//!
//! ```
//! use mimav_games::pig::Pig;
//! use mimav_search::whole_game::WholeGame;
//! use mimav_tree::Side;
//!
//! let mut game = Pig::with_goal(10);
//! let table = WholeGame::new().solve(&mut game)?;
//! let chance = table.win_probability(&game, Side::Max).expect("the start is in the table");
//! assert!((chance - 0.709_424_322_6).abs() < 1e-9);
//! # Ok::<(), mimav_search::whole_game::WholeGameError>(())
//! ```
//!
//! The game needs a [`key`](mimav_core::Game::key). Play that never ends is a draw. Without the
//! default feature `whole-game`, a program can load and use tables, but not make or save them.

#[cfg(feature = "whole-game")]
mod solve;
mod table;

#[cfg(feature = "whole-game")]
pub use solve::{BestReply, Policy, Progress, Reachable, WholeGame, WholeGameError};
pub use table::{GameTable, TableError, TableFirst, WithTable};
