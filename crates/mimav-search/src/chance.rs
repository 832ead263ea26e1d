//! Reading a chance node.

use mimav_tree::{Game, GameError, add_weight};

/// The moves that can happen, with their weights: at least one, and the total fits a `u64`.
pub(crate) fn possible_outcomes<G: Game>(game: &G) -> Result<Vec<(G::Move, u64)>, GameError> {
    let weighted = |mv| {
        let weight = game.weight(&mv);
        (mv, weight)
    };
    let mut outcomes: Vec<_> = game.moves().map(weighted).collect();
    match outcomes.iter().try_fold(0, |total, (_, weight)| add_weight(total, *weight))? {
        0 if outcomes.is_empty() => Err(GameError::NoMoves),
        0 => Err(GameError::ZeroWeights),
        _ => {
            outcomes.retain(|(_, weight)| *weight > 0);
            Ok(outcomes)
        }
    }
}
