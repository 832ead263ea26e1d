//! Kalah, the sowing game, in which a move can earn another.
//!
//! A move empties one of the mover's pits and sows its seeds anticlockwise, one each into the
//! following pits and the mover's own store. If the last seed falls into that store, the player
//! moves again. If it falls into an empty pit of the mover's, opposite one that holds seeds, both
//! pits go to the store. Once a row is empty, the other row goes to its owner's store, and the
//! fuller store wins. [`Kalah::margin`] and [`Kalah::empty_capture`] choose other rules.
//!
//! ```
//! use mimav_games::kalah::Kalah;
//! use mimav_tree::{Game, Side, Turn};
//!
//! let mut game = Kalah::new();
//! game.try_play(&3)?;
//! assert_eq!((game.store(Side::Max), game.turn()), (1, Turn::Max));
//! # Ok::<(), mimav_tree::GameError>(())
//! ```

mod board;
mod evaluator;
mod position;
mod rules;

pub use evaluator::StoreLead;
pub use position::{Kalah, SizeError};
