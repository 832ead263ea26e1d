//! Why a position cannot be solved.

use mimav_core::text::after_moves;
use mimav_core::{BadSetting, Game, Side, Turn};

use crate::common::{Step, Walk};
use crate::error::SearchError;

/// Why a position cannot be solved. The position is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The game broke its contract, its lines are too long, or a setting is out of its range.
    #[error(transparent)]
    Search(#[from] SearchError),
    /// The answer depends on a position in which chance moves.
    #[error("{}chance moves here, and solvers need a game without chance", after_moves(.line))]
    #[non_exhaustive]
    Chance {
        /// The moves from the root to the position, in the game's notation.
        line: Vec<String>,
    },
    /// What the game's keys or hints said turned out to be false.
    #[error("{}the game's keys or hints contradict its rules", after_moves(.line))]
    #[non_exhaustive]
    Contradiction {
        /// The moves from the root to the position, in the game's notation.
        line: Vec<String>,
    },
    /// The game has cycles or long lines, so its positions must be listed, and they do not fit.
    #[error(
        "the game has cycles or long lines, and more than {positions} positions: raise \
         `table_bytes`, or give the game a `key` if it has none"
    )]
    #[non_exhaustive]
    TooManyPositions {
        /// How many were listed before the memory ran out.
        positions: usize,
    },
}

impl SolveError {
    pub(super) const TOO_DEEP: Self = Self::Search(SearchError::TOO_DEEP);

    pub(super) fn chance(line: Vec<String>) -> Self {
        Self::Chance { line }
    }

    pub(super) fn contradiction(line: Vec<String>) -> Self {
        Self::Contradiction { line }
    }
}

impl From<BadSetting> for SolveError {
    fn from(setting: BadSetting) -> Self {
        Self::Search(setting.into())
    }
}

/// The walk of a solver or a prover.
pub(super) type SolverWalk<'a, G> = Walk<'a, G, SolveError>;

impl<G: Game> SolverWalk<'_, G> {
    /// The player to move, or `None` if the game is over. It halts where chance moves.
    pub(super) fn mover(&mut self) -> Step<Option<Side>> {
        match self.game.turn() {
            Turn::Chance => Err(self.fail_with(SolveError::chance)),
            turn => Ok(turn.side()),
        }
    }
}

/// Refuses more memory than a solver's or a prover's table may be given.
pub(super) fn check_table_bytes(bytes: usize) -> Result<(), BadSetting> {
    BadSetting::unless(bytes as u64 <= 1 << 36, "table_bytes", bytes, "at most 64 GiB")
}
