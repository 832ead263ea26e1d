//! Connect Four on bitboards: seven columns, six rows.
//!
//! ```
//! use mimav_games::connect_four::ConnectFour;
//! use mimav_tree::{Game, Outcome, Side, Turn};
//!
//! let mut game: ConnectFour = "445566".parse()?;
//! game.try_play(&7)?;
//! assert_eq!(game.turn(), Turn::Over(Outcome::Win(Side::Max)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bitboard;
mod completions;
mod evaluator;
mod knowledge;
mod notation;
mod order;
mod position;
mod rules;

pub use evaluator::Threats;
pub use notation::ParseMovesError;
pub use position::ConnectFour;
