//! MTD(f): closing in on the value with null windows alone.

use mimav_core::{Evaluator, Game, Side, Value};
use rustc_hash::FxHashMap;

use super::algorithm::{Algorithm, Run};
use super::alpha_beta::{AlphaBeta, Pruning};
use super::null_window::{Memory, Threshold, test, test_choice};
use super::observer::Observer;
use super::traversal::{Node, Traversal};
use super::window::Window;
use crate::common::Step;

/// Past this many positions the table takes no new ones, which costs time but never the answer.
const MOST_ENTRIES: usize = 900_000;

/// MTD(f). From the root's estimate, it tests each bound that the last test returned, until the
/// bounds meet. A table of bounds, kept for one search, spares it from repeating work; in a game
/// without [keys](Game::key) it gives the same answer more slowly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mtdf;

impl<V: Value> Algorithm<V> for Mtdf {}

impl<V: Value> Run<V> for Mtdf {
    fn run<G: Game, E: Evaluator<G, Value = V>, O: Observer<G, V>>(
        &self,
        walk: &mut Traversal<G, E, O>,
        ply: u32,
    ) -> Step<V> {
        let side = match walk.enter(ply)? {
            Node::Leaf(value) => return Ok(value),
            Node::Choice(side) => side,
            Node::Chance => return AlphaBeta::chance(walk, ply, Window::OPEN),
        };
        let table = &mut Table(FxHashMap::default());
        let guess = walk.static_value()?;
        let first = Threshold::to_beat(side, &guess);
        let mut bound = test_choice(walk, side, ply, &first, table)?;
        // The bounds all move one way, and the first that cannot be beaten is the value.
        let gainer = first.winner(&bound);
        loop {
            let next = test_choice(walk, side, ply, &Threshold::to_beat(gainer, &bound), table)?;
            if !gainer.prefers(&next, &bound) {
                break;
            }
            bound = next;
        }
        trace_line(walk, side, ply, &bound, table)?;
        Ok(bound)
    }
}

/// Null windows leave no line, so this follows the first move that keeps the value.
fn trace_line<G: Game, E: Evaluator<G>, O: Observer<G, E::Value>>(
    walk: &mut Traversal<G, E, O>,
    side: Side,
    ply: u32,
    value: &E::Value,
    table: &mut Table<E::Value>,
) -> Step<()> {
    // A move that falls short only by the rounding of a mean keeps the value too.
    let slack = value.as_f64().abs() * -5e-13 * side.sign();
    let eased =
        Some(Value::nearest(value.as_f64() + slack)).filter(|eased| walk.is_tie(eased, value));
    let threshold = Threshold { value: eased.as_ref().unwrap_or(value), tie: side };
    for mv in walk.game.moves() {
        let keeps_value = walk.after(&mv, |walk| {
            let keeps_value = threshold.winner(&test(walk, ply + 1, &threshold, table)?) == side;
            if let Some(next) = walk.game.turn().side()
                && keeps_value
                && ply + 1 < walk.horizon
            {
                trace_line(walk, next, ply + 1, value, table)?;
            }
            Ok(keeps_value)
        })?;
        if keeps_value {
            walk.pv.adopt(ply, mv);
            break;
        }
    }
    Ok(())
}

/// What each side is sure to get, by key and ply. Since the ply is part of the key, every entry
/// has the depth and the distances that plain minimax would give it.
struct Table<V>(FxHashMap<(u64, u32), [Option<V>; 2]>);

impl<V: Value> Memory<V> for Table<V> {
    fn recall(&self, game: &impl Game, ply: u32, threshold: &Threshold<V>) -> Option<V> {
        let bounds = self.0.get(&(game.key()?, ply))?;
        [Side::Max, Side::Min].into_iter().find_map(|side| {
            bounds[side as usize].as_ref().filter(|bound| threshold.winner(bound) == side).cloned()
        })
    }

    fn remember(&mut self, game: &impl Game, ply: u32, side: Side, bound: &V) {
        let Some(key) = game.key().map(|key| (key, ply)) else { return };
        if self.0.len() < MOST_ENTRIES || self.0.contains_key(&key) {
            self.0.entry(key).or_default()[side as usize] = Some(bound.clone());
        }
    }
}
