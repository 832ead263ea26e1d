//! Scoring the moves of the last ply without playing them, where most of a search's nodes lie.

use mimav_core::{Evaluator, Game, Score, Side};

use super::node::Window;

/// Raises `best`, the highest estimate for `side`, until there is a cutoff or a move that must be
/// played. Gives how many moves it has scored, and that move. Nothing here changes the position,
/// which can thus stay in registers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn score_in_place<G: Game, E: Evaluator<G, Value = Score>>(
    game: &G,
    evaluator: &E,
    moves: &mut impl Iterator<Item = G::Move>,
    (side, window): (Side, Window),
    best: &mut Score,
) -> (usize, Option<G::Move>) {
    let (bounds, mut scored) = (evaluator.bounds(), 0);
    for mv in moves {
        let Some(score) = evaluator.evaluate_after(game, &mv) else { return (scored, Some(mv)) };
        scored += 1;
        *best = bounds.clamp(score).for_side(side).max(*best);
        if *best >= window.beta {
            break;
        }
    }
    (scored, None)
}
