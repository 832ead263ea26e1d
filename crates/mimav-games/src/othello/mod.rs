//! Othello on bitboards. Max plays black, X, and begins.
//!
//! A disc must enclose some of the opponent's in a line, and turns them over. A player who has no
//! such move must [pass](PASS). When neither has one, the game ends in a payoff: Max's discs minus
//! Min's, with the empty squares going to the winner.
//!
//! ```
//! use mimav_games::othello::Othello;
//! use mimav_tree::{Game, Side};
//!
//! let mut game = Othello::new();
//! game.play(&game.parse_move("f5")?);
//! assert_eq!([Side::Max, Side::Min].map(|side| game.discs(side).count_ones()), [4, 1]);
//! # Ok::<(), mimav_tree::GameError>(())
//! ```

mod bitboard;
mod evaluator;
mod knowledge;
mod notation;
mod order;
mod position;
mod rules;

pub use evaluator::Mobility;
pub use notation::ParseBoardError;
pub use position::{Othello, PASS};
