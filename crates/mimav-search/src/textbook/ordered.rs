//! Alpha-beta that tries the most promising move first.

use mimav_core::{Evaluator, Game, Side, Value, list_moves};

use super::algorithm::Algorithm;
use super::alpha_beta::Pruning;
use super::observer::Observer;
use super::traversal::Traversal;
use super::window::Window;
use crate::common::Step;

/// [`AlphaBeta`](super::AlphaBeta) that sorts the moves by the estimate after each, best first,
/// wherever two or more plies remain. Ties keep the game's order. The positions seen while sorting
/// are not counted as nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OrderedAlphaBeta;

impl<V: Value> Algorithm<V> for OrderedAlphaBeta {}

impl Pruning for OrderedAlphaBeta {
    #[inline(never)]
    fn choice<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
        walk: &mut Traversal<G, E, O>,
        side: Side,
        ply: u32,
        window: Window<E::Value>,
    ) -> Step<E::Value> {
        let moves = sorted_moves(walk, side)?;
        Self::best_of(walk, moves, side, ply, window)
    }
}

fn sorted_moves<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
    walk: &mut Traversal<G, E, O>,
    side: Side,
) -> Step<impl Iterator<Item = G::Move> + use<G, E, O>> {
    let mut moves = Vec::new();
    let listed = list_moves(walk.game.moves());
    for mv in walk.check(listed)? {
        moves.push((walk.after(&mv, |walk| walk.static_value())?, mv));
    }
    moves.sort_by(|(a, _), (b, _)| side.prefers(b, a).cmp(&side.prefers(a, b)));
    Ok(moves.into_iter().map(|(_, mv)| mv))
}
