//! Alpha-beta, with the three places at which its relatives depart from it.

use mimav_core::{Evaluator, Game, Side, Value};

use super::algorithm::{Algorithm, Run};
use super::last_ply::best_leaf;
use super::observer::Observer;
use super::traversal::{Node, Traversal};
use super::window::Window;
use crate::common::Step;

/// Alpha-beta: the value and move of [`Minimax`](super::Minimax), without searching the moves
/// that cannot change them. It tries moves in the game's order.
///
/// # Complexity
/// With b moves a node and depth d, at best b^⌈d/2⌉ + b^⌊d/2⌋ − 1 leaves (Knuth and Moore, 1975).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AlphaBeta;

impl<V: Value> Algorithm<V> for AlphaBeta {}

impl Pruning for AlphaBeta {}

impl<V: Value, P: Pruning> Run<V> for P {
    fn run<G: Game, E: Evaluator<G, Value = V>, O: Observer<G, V>>(
        &self,
        walk: &mut Traversal<G, E, O>,
        ply: u32,
    ) -> Step<V> {
        P::value(walk, ply, Window::OPEN)
    }
}

/// Fail-soft alpha-beta. A result inside the window is exact. One at or below α is an upper bound
/// on the value, and one at or above β a lower bound.
pub(super) trait Pruning {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
        walk: &mut Traversal<G, E, O>,
        ply: u32,
        window: Window<E::Value>,
    ) -> Step<E::Value> {
        // Unlike `?`, these arms make no copies of a value in the frame of an unoptimised build.
        match walk.enter(ply) {
            Ok(Node::Leaf(value)) => Ok(value),
            Ok(Node::Choice(side)) if ply + 1 == walk.horizon => best_leaf(walk, side, ply, window),
            Ok(Node::Choice(side)) => Self::choice(walk, side, ply, window),
            Ok(Node::Chance) => Self::chance(walk, ply, window),
            Err(halt) => Err(halt),
        }
    }

    /// The value of a node at which `side` chooses, two or more plies above the horizon.
    #[inline(never)]
    fn choice<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
        walk: &mut Traversal<G, E, O>,
        side: Side,
        ply: u32,
        window: Window<E::Value>,
    ) -> Step<E::Value> {
        let moves = walk.game.moves();
        Self::best_of(walk, moves, side, ply, window)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn best_of<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
        walk: &mut Traversal<G, E, O>,
        moves: impl Iterator<Item = G::Move>,
        side: Side,
        ply: u32,
        window: Window<E::Value>,
    ) -> Step<E::Value> {
        let mut best = None;
        for mv in moves {
            let reply = |walk: &mut Traversal<G, E, O>| {
                Self::reply(walk, side, ply + 1, window, best.as_ref())
            };
            let value = walk.after(&mv, reply);
            if update_best(walk, side, ply, window, mv, value, &mut best)? {
                break;
            }
        }
        walk.require_move(best)
    }

    /// The value of the position after a move of `mover`, whose earlier moves reached `best`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reply<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
        walk: &mut Traversal<G, E, O>,
        mover: Side,
        ply: u32,
        window: Window<E::Value>,
        best: Option<&E::Value>,
    ) -> Step<E::Value> {
        Self::value(walk, ply, window.narrowed(mover, best))
    }

    /// The value of a chance node. Any outcome can move the mean, so each needs its exact value.
    #[inline(never)]
    fn chance<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
        walk: &mut Traversal<G, E, O>,
        ply: u32,
        _window: Window<E::Value>,
    ) -> Step<E::Value> {
        walk.expectation(|walk| Self::value(walk, ply + 1, Window::OPEN))
    }
}

/// Keeps a move's value if it is the best so far, and says whether it cuts off the other moves.
#[inline]
fn update_best<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
    walk: &mut Traversal<G, E, O>,
    side: Side,
    ply: u32,
    window: Window<E::Value>,
    mv: G::Move,
    value: Step<E::Value>,
    best: &mut Option<E::Value>,
) -> Step<bool> {
    let value = value?;
    if best.as_ref().is_some_and(|best| !side.prefers(&value, best)) {
        return Ok(false);
    }
    let is_refuted = window.is_refuted(side, &value);
    if is_refuted {
        walk.cutoff(ply, &mv);
    } else if window.is_improved(side, &value)
        && !best
            .as_ref()
            .is_some_and(|best| walk.is_tie(&value, best) && window.is_improved(side, best))
    {
        walk.pv.adopt(ply, mv);
    }
    *best = Some(value);
    Ok(is_refuted)
}
