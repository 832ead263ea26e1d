//! Why a search gave no answer.

use mimav_tree::GameError;

/// The deepest that any search goes, in plies.
pub const MAX_DEPTH: u32 = 1_000;

/// Why a search gave no answer. The position is as it was before the search.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The game or the evaluator broke its contract.
    #[error("after the moves [{}]: {cause}", .line.join(" "))]
    Game {
        /// The moves from the root to the position, in the game's notation.
        line: Vec<String>,
        /// What is wrong there.
        cause: GameError,
    },
    /// The search would have to go deeper than it can.
    #[error("depth {depth} is past the limit of {limit} plies")]
    TooDeep {
        /// The depth that was asked for or reached.
        depth: u32,
        /// The limit.
        limit: u32,
    },
    /// A player was asked to move where the game is over or chance moves.
    #[error("no player is to move in this position")]
    NobodyToMove,
    /// A setting is out of its range.
    #[error("{name} is {value}, but must be {expected}")]
    BadSetting {
        /// Which setting.
        name: &'static str,
        /// Its value.
        value: String,
        /// What it may be.
        expected: &'static str,
    },
}

impl From<GameError> for SearchError {
    /// A fault at the root.
    fn from(cause: GameError) -> Self {
        Self::Game { line: Vec::new(), cause }
    }
}
