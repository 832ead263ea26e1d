//! Adding up and drawing from the weights of a chance node.

use crate::{Game, GameError, SeededRng};

/// Adds the weight of one outcome to a chance node's running total.
///
/// # Errors
/// If the total no longer fits.
#[inline]
pub fn add_weight(total: u64, weight: u64) -> Result<u64, GameError> {
    total.checked_add(weight).ok_or(GameError::WeightsTooLarge)
}

/// The sum of the weights at a chance node, which is at least 1.
pub(crate) fn total_weight<G: Game>(game: &G) -> Result<u64, GameError> {
    let mut moves = game.moves().peekable();
    moves.peek().ok_or(GameError::NoMoves)?;
    match moves.try_fold(0, |total, mv| add_weight(total, game.weight(&mv)))? {
        0 => Err(GameError::ZeroWeights),
        total => Ok(total),
    }
}

/// Draws a move at a chance node, in proportion to its weight.
///
/// # Errors
/// If there are no moves, or the weights add up to 0 or overflow.
pub fn draw_outcome<G: Game>(game: &G, rng: &mut SeededRng) -> Result<G::Move, GameError> {
    let mut ticket = rng.below(total_weight(game)?);
    for mv in game.moves() {
        match ticket.checked_sub(game.weight(&mv)) {
            Some(rest) => ticket = rest,
            None => return Ok(mv),
        }
    }
    Err(GameError::NoMoves)
}
