//! Listing a position's moves, and drawing from those of a chance node.

use crate::{Game, GameError, MAX_MOVES, SeededRng, Turn};

/// Checks the number of a position's moves.
///
/// # Errors
/// If there are no moves, or more than [`MAX_MOVES`].
#[inline]
pub fn check_move_count(count: usize) -> Result<(), GameError> {
    match count {
        0 => Err(GameError::NoMoves),
        1..=MAX_MOVES => Ok(()),
        _ => Err(GameError::TooManyMoves),
    }
}

/// Counts a position's moves. It ends even if they do not.
///
/// # Errors
/// If there are no moves, or more than [`MAX_MOVES`].
#[inline]
pub fn check_moves(moves: impl Iterator) -> Result<(), GameError> {
    check_move_count(moves.take(MAX_MOVES + 1).count())
}

/// Collects a position's moves. It ends even if they do not.
///
/// # Errors
/// If there are no moves, or more than [`MAX_MOVES`].
pub fn list_moves<M>(moves: impl Iterator<Item = M>) -> Result<Vec<M>, GameError> {
    let moves: Vec<_> = moves.take(MAX_MOVES + 1).collect();
    check_move_count(moves.len()).map(|()| moves)
}

/// The sum of a chance node's weights.
///
/// # Errors
/// If there are no weights, or they add up to 0 or overflow.
#[inline]
pub fn total_weight(weights: impl Iterator<Item = u64>) -> Result<u64, GameError> {
    let (mut count, mut total) = (0, 0_u64);
    for weight in weights {
        count += 1;
        // An error that was made in advance would have to be dropped for each weight.
        let Some(sum) = total.checked_add(weight) else { return Err(GameError::WeightsTooLarge) };
        total = sum;
    }
    match (count, total) {
        (0, _) => Err(GameError::NoMoves),
        (_, 0) => Err(GameError::ZeroWeights),
        _ => Ok(total),
    }
}

/// The sum of the weights at a game's chance node.
///
/// # Errors
/// As for [`check_moves`] and [`total_weight`].
pub fn weight_of_all<G: Game>(game: &G) -> Result<u64, GameError> {
    check_moves(game.moves())?;
    total_weight(game.moves().map(|mv| game.weight(&mv)))
}

/// Draws a move at a chance node, in proportion to its weight.
///
/// # Errors
/// If there are no moves or too many, or the weights add up to 0 or overflow.
pub fn draw_outcome<G: Game>(game: &G, rng: &mut SeededRng) -> Result<G::Move, GameError> {
    let mut ticket = rng.below(weight_of_all(game)?);
    for mv in game.moves() {
        match ticket.checked_sub(game.weight(&mv)) {
            Some(rest) => ticket = rest,
            None => return Ok(mv),
        }
    }
    Err(GameError::NoMoves)
}

/// Draws a move: by its weight where chance moves, and uniformly where a player does. It is `None`
/// if the game is over.
///
/// # Errors
/// As for [`draw_outcome`].
pub fn random_move<G: Game>(game: &G, rng: &mut SeededRng) -> Result<Option<G::Move>, GameError> {
    match game.turn() {
        Turn::Over(_) => Ok(None),
        Turn::Chance => draw_outcome(game, rng).map(Some),
        Turn::Max | Turn::Min => {
            let count = game.moves().take(MAX_MOVES + 1).count();
            check_move_count(count).map(|()| game.moves().nth(rng.index(count)))
        }
    }
}
