//! Why a whole game cannot be solved.

use mimav_core::text::after_moves;
use mimav_core::{BadSetting, GameError};
use mimav_graph::GraphError;

use crate::error::SearchError;

/// Why a whole game cannot be solved. The position is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WholeGameError {
    /// A position breaks the contract of a game.
    #[error("{}{cause}", after_moves(.line))]
    #[non_exhaustive]
    Game {
        /// A short line from the start to the position, in the game's notation.
        line: Vec<String>,
        /// What is wrong there.
        cause: GameError,
    },
    /// A position has no [`key`](mimav_core::Game::key).
    #[error("solving a whole game needs a `key` for every position, finished ones included")]
    NoKey,
    /// The outcome depends on earlier moves that the keys leave out.
    #[error(
        "the game's rules look at earlier moves, so a position has no value of its own: solve a \
         game without those rules, such as `Endgame` for `Chess`"
    )]
    History,
    /// Positions that play differently share a key.
    #[error(
        "{}the position shares its key with one that plays differently: a key must hold all that \
         matters, whose turn it is included",
        after_moves(.line)
    )]
    #[non_exhaustive]
    SharedKey {
        /// The moves from the start to the position, in the game's notation.
        line: Vec<String>,
    },
    /// Two canonical keys of more than 64 bits agree in the 64 that a table keeps. Among ten
    /// million such keys, that happens three times in a million.
    #[error("two canonical keys have the same digest: flip any of the upper 64 bits in all keys")]
    Collision,
    /// Chance has to weigh wins against payoffs.
    #[error(
        "the game has chance, wins and payoffs: say what a loss and a win are worth with `bounds`"
    )]
    WinWithoutBounds,
    /// The positions do not fit in the memory that was allowed.
    #[error(
        "{positions} positions, with more to come, pass the limit of {} MiB: raise `memory_limit`, \
         merge symmetric positions with `canonical_key`, or take any move counter out of the `key`",
        .limit >> 20
    )]
    #[non_exhaustive]
    TooLarge {
        /// How many had been found.
        positions: usize,
        /// The limit, in bytes.
        limit: u64,
    },
    /// One of several starts leads to a fault.
    #[error("from start {index}: {cause}")]
    #[non_exhaustive]
    Start {
        /// Which start, counting from 0.
        index: usize,
        /// The fault.
        cause: Box<WholeGameError>,
    },
    /// A [`Policy`](super::Policy) has failed, or has listed no move or an illegal one.
    #[error("{}a policy failed: {cause}", after_moves(.line))]
    #[non_exhaustive]
    Policy {
        /// A short line from the start to the position, in the game's notation.
        line: Vec<String>,
        /// What went wrong there.
        cause: SearchError,
    },
    /// The values cannot be found to the tolerance, or not within the limits on fractions.
    #[error(transparent)]
    Graph(GraphError),
    /// A setting is out of its range.
    #[error(transparent)]
    BadSetting(#[from] BadSetting),
    /// The [`Stop`](mimav_core::Stop) flag was raised.
    #[error("solving was stopped")]
    Stopped,
}

impl From<GraphError> for WholeGameError {
    fn from(error: GraphError) -> Self {
        if error == GraphError::Stopped { Self::Stopped } else { Self::Graph(error) }
    }
}

impl WholeGameError {
    /// Names the start, if that `is_wanted` and the error has a line.
    pub(super) fn at_start(self, is_wanted: bool, index: usize) -> Self {
        let has_line = matches!(self, Self::Game { .. } | Self::SharedKey { .. });
        if is_wanted && has_line { Self::Start { index, cause: Box::new(self) } } else { self }
    }
}
