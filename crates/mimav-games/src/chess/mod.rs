//! Chess, on the move generator of the `cozy-chess` crate.
//!
//! ```
//! use mimav_games::chess::Chess;
//! use mimav_tree::{Game, Outcome, Side, Turn};
//!
//! let mut game: Chess = "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1".parse()?;
//! game.play(&game.parse_move("Ra8#")?);
//! assert_eq!(game.turn(), Turn::Over(Outcome::Win(Side::Max)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ending;
mod material;
mod moves;
mod notation;
mod rules;

pub use material::Material;
pub use moves::ChessMove;
pub use notation::FenError;
pub use rules::Chess;
