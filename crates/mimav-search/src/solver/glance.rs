//! Quick looks at a position's moves.

use mimav_tree::Game;

/// Looks at the position after `mv`.
#[inline(always)]
pub(super) fn peek<G: Game, T>(game: &mut G, mv: &G::Move, look: impl FnOnce(&mut G) -> T) -> T {
    game.play(mv);
    let seen = look(game);
    game.undo(mv);
    seen
}

/// The first sensible move of the highest priority, if a player is to move.
pub(super) fn likeliest_move<G: Game>(game: &G) -> Option<G::Move> {
    game.turn().side()?;
    game.sensible_moves().min_by_key(|mv| std::cmp::Reverse(game.priority(mv)))
}
