//! What a search found.

use mimav_core::{Game, GameError, Score};

/// The answer of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchResult<M, V = Score> {
    /// The value of the position, from Max's view.
    pub value: V,
    /// Whether the value is proved, and owes nothing to an estimate. A win then comes within its
    /// plies, though there may be a quicker one.
    pub is_exact: bool,
    /// The principal variation: best play for both sides, which leads to the value.
    pub line: Vec<M>,
    /// The depth that was searched in full; for Monte Carlo search, the length of the line.
    pub depth: u32,
    /// The positions visited, the root included.
    pub nodes: u64,
    /// How many of them were scored without looking further.
    pub leaves: u64,
}

impl<M, V> SearchResult<M, V> {
    /// The move to play; `None` if no player is to move.
    pub fn best_move(&self) -> Option<&M> {
        self.line.first()
    }

    /// Gives a search that had no time the position's first move, if a player is to move.
    pub(crate) fn or_first_move(mut self, game: &impl Game<Move = M>) -> Result<Self, GameError> {
        if self.line.is_empty() && game.turn().side().is_some() {
            self.line.push(game.moves().next().ok_or(GameError::NoMoves)?);
        }
        Ok(self)
    }
}
