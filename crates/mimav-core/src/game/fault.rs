//! What the conformance kit can find.

use crate::GameError;
use crate::text::after_moves;

/// A way in which an implementation breaks the contract of [`Game`](crate::Game).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The moves, the weights or the payoff are invalid.
    #[error(transparent)]
    Rules(#[from] GameError),
    /// Two of the position's moves are written alike.
    #[error("the move `{0}` is listed twice")]
    RepeatedMove(String),
    /// This name of a move is empty, holds white space, or parses to something else.
    #[error("the move `{0}` is not one word that parses back to itself")]
    Notation(String),
    /// Playing and undoing this move changed the turn, the key, the moves or their weights.
    #[error("undoing `{0}` does not restore the position")]
    Undo(String),
    /// The same moves led somewhere else the second time.
    #[error("the position differs on a second visit: `undo` leaves something changed")]
    Replay,
    /// Two positions that play differently have one key.
    #[error(
        "the key {key:#x} also belongs to a different position, after the moves [{}]",
        .other_line.join(" ")
    )]
    #[non_exhaustive]
    SharedKey {
        /// The key.
        key: u64,
        /// The moves that lead to the other position.
        other_line: Vec<String>,
    },
    /// Only some positions have a key.
    #[error("some positions have a key and others have none")]
    MissingKey,
    /// A hint for solvers says something that the rules contradict.
    #[error("`{method}` {problem}")]
    #[non_exhaustive]
    Hint {
        /// The method of [`Game`](crate::Game).
        method: &'static str,
        /// What it gets wrong.
        problem: String,
    },
}

/// A fault, with the line of play that shows it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{fault}", after_moves(.line))]
#[non_exhaustive]
pub struct CheckError {
    /// The moves from the given position to the faulty one, in the game's notation.
    pub line: Vec<String>,
    /// What is wrong there.
    pub fault: Fault,
}
