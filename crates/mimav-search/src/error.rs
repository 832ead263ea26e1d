//! Why a search gave no answer.

use mimav_core::text::after_moves;
use mimav_core::{GameError, Limits};

/// The deepest that any search goes, in plies.
pub const MAX_DEPTH: u32 = 1_000;

/// Why a search gave no answer. The position is as it was before the search.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The game or the evaluator broke its contract.
    #[error("{}{cause}", after_moves(.line))]
    #[non_exhaustive]
    Game {
        /// The moves from the root to the position, in the game's notation.
        line: Vec<String>,
        /// What is wrong there.
        cause: GameError,
    },
    /// A back-up rule returned NaN.
    #[error("{}the back-up rule returned NaN", after_moves(.line))]
    #[non_exhaustive]
    RuleGaveNan {
        /// The moves from the root to the position, in the game's notation.
        line: Vec<String>,
    },
    /// The search would have to go deeper than it can.
    #[error("depth {depth} is past the limit of {limit} plies")]
    #[non_exhaustive]
    TooDeep {
        /// The depth that was asked for or reached.
        depth: u32,
        /// The limit.
        limit: u32,
    },
    /// A player was asked to move where the game is over or chance moves.
    #[error("no player is to move in this position")]
    NobodyToMove,
    /// A player took more for a move than was left on its [clock](crate::OnClock).
    #[error("the move took more than was left on the clock")]
    OutOfTime,
    /// A setting is out of its range.
    #[error(transparent)]
    BadSetting(#[from] mimav_core::BadSetting),
}

impl SearchError {
    /// A line has grown longer than any search follows.
    pub(crate) const TOO_DEEP: Self = Self::TooDeep { depth: MAX_DEPTH + 1, limit: MAX_DEPTH };
}

impl From<GameError> for SearchError {
    /// A fault at the root.
    fn from(cause: GameError) -> Self {
        Self::Game { line: Vec::new(), cause }
    }
}

/// The depth that the limits allow, which is [`MAX_DEPTH`] if they state none.
pub(crate) fn checked_depth(limits: &Limits) -> Result<u32, SearchError> {
    match limits.depth.unwrap_or(MAX_DEPTH) {
        depth if depth > MAX_DEPTH => Err(SearchError::TooDeep { depth, limit: MAX_DEPTH }),
        depth => Ok(depth),
    }
}
