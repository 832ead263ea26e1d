//! Exact answers: the value of a position, and proofs that anyone can check.
//!
//! [`Solver`] finds the value with its distance to the end, and the line that leads to it.
//!
//! ```
//! use mimav_games::connect_four::ConnectFour;
//! use mimav_search::solver::Solver;
//! use mimav_tree::{Score, Side};
//!
//! let mut game: ConnectFour = "4455".parse()?;
//! let solution = Solver::new().solve(&mut game)?;
//! assert_eq!(solution.value(), Some(Score::win(Side::Max, 3)));
//! assert_eq!(solution.line().len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Prover`] asks only who wins, which reaches much further where threats narrow the play. Its
//! [`Proof`] can be written out, read back, and checked against the bare rules.
//!
//! ```
//! use mimav_games::tic_tac_toe::TicTacToe;
//! use mimav_search::solver::{Goal, Proof, Prover};
//! use mimav_tree::Side;
//!
//! let mut game = TicTacToe::new();
//! let attempt = Prover::new().prove(&mut game, Goal::AvoidLoss(Side::Min))?;
//! let text = attempt.proof().expect("O holds the draw").write(&mut game)?;
//! Proof::read(&mut game, &text)?.check(&mut game)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Both take any [`Game`](mimav_core::Game) without chance, and are much faster with its hints.
//! Play that never ends is a draw; a game needs a key for its repetitions to be seen.

mod dfpn;
mod error;
mod exact;
mod progress;
mod proof;
mod prover;
mod threading;
mod values;

pub use dfpn::{Attempt, Decision};
pub use error::SolveError;
pub use exact::Solution;
pub use progress::Progress;
pub use proof::{Flaw, Goal, Proof, ProofError};
pub use prover::Prover;
pub use threading::Threading;
pub use values::Solver;

pub use crate::common::{ManyThreads, OneThread};
