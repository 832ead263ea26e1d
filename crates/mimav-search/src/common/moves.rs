//! What can be read from one position and its moves, with no search.

use std::cmp::Reverse;

use mimav_core::{Game, GameError, MAX_MOVES, list_moves, total_weight};

/// Looks at the position after `mv`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn peek<G: Game, T>(game: &mut G, mv: &G::Move, look: impl FnOnce(&mut G) -> T) -> T {
    game.play(mv);
    let seen = look(game);
    game.undo(mv);
    seen
}

/// The first sensible move of the highest priority, if a player is to move.
pub(crate) fn likeliest_move<G: Game>(game: &G) -> Option<G::Move> {
    game.turn().side()?;
    game.sensible_moves().take(MAX_MOVES).min_by_key(|mv| Reverse(game.priority(mv)))
}

/// The moves of a chance node that can happen, with their weights. There is at least one, and the
/// weights add up to a `u64`.
pub(crate) fn possible_outcomes<G: Game>(game: &G) -> Result<Vec<(G::Move, u64)>, GameError> {
    let mut outcomes = list_moves(game.moves().map(|mv| {
        let weight = game.weight(&mv);
        (mv, weight)
    }))?;
    total_weight(outcomes.iter().map(|(_, weight)| *weight))?;
    outcomes.retain(|(_, weight)| *weight > 0);
    Ok(outcomes)
}
