//! Ready-made games for mimav: board games, a dice game and the classic synthetic models.
//!
//! ```
//! use mimav_games::tic_tac_toe::TicTacToe;
//! use mimav_tree::{Game, Outcome, Side, Turn};
//!
//! let mut game = TicTacToe::new();
//! for cell in [1, 4, 2, 5, 3] {
//!     game.try_play(&cell)?;
//! }
//! assert_eq!(game.turn(), Turn::Over(Outcome::Win(Side::Max)));
//! # Ok::<(), mimav_tree::GameError>(())
//! ```
//!
//! | Game | Shows |
//! |---|---|
//! | [`tic_tac_toe`] | The least that a game must implement |
//! | [`qubic`], [`connect_four`] | Bitboards, and every hint for the engine and the solvers |
//! | [`kalah`] | Extra turns, and a margin as the payoff |
//! | [`othello`] | Passes, and the hints for a game that ends in a score |
//! | [`l_game`] | Cycles |
//! | [`pig`], [`einstein`] | Chance |
//! | `chess`, behind its feature | Captures, checks and repetition, and endings that can be solved whole |
//! | [`synthetic`] | The models in which deeper search can decide worse |
//!
//! In the board and dice games Max moves first, and `Display` draws the position.

mod bits;
#[cfg(feature = "chess")]
pub mod chess;
pub mod connect_four;
pub mod einstein;
pub mod kalah;
pub mod l_game;
mod notation;
pub mod othello;
pub mod pig;
pub mod qubic;
pub mod synthetic;
pub mod tic_tac_toe;

pub use mimav_tree as tree;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
