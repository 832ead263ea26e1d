//! Taking a gain in a game with cycles.
//!
//! A win's distance forces progress. A payoff has none, so a player who always keeps it in reach
//! could go round in circles for ever, which is a draw. The quickest way to it cannot circle.

use mimav_core::{Bounds, Game, Score, Side, Turn, Value, check_moves};
use rustc_hash::FxHashMap;

use super::walk::{Step, Walk};
use crate::error::SearchError;

/// Past this many positions no new ones are remembered, which costs time but never the answer.
const MOST_REMEMBERED: usize = 3 << 20;

/// Asks whether a side can force the game to end with some gain, or more, within so many plies.
pub(crate) struct Deadline {
    pub(crate) taker: Side,
    /// From the taker's view.
    pub(crate) gain: Score,
    /// By key: the fewest plies that may be enough, and the fewest that are known to be.
    known: FxHashMap<u64, (u32, u32)>,
}

impl Deadline {
    /// `gain` is from the view of `taker`.
    pub(crate) fn new(taker: Side, gain: Score) -> Self {
        Self { taker, gain, known: FxHashMap::default() }
    }

    /// The taker's move that secures the gain soonest, if any does within `most_plies`.
    pub(crate) fn quickest_move<G: Game, E: From<SearchError>>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        most_plies: u32,
    ) -> Step<Option<G::Move>> {
        for plies in 0..most_plies {
            if let Some(mv) = self.deciding_move(walk, plies, true)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// The first move after which the deadline of `plies` is met, or is not, as `wanted`.
    fn deciding_move<G: Game, E: From<SearchError>>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        plies: u32,
        wanted: bool,
    ) -> Step<Option<G::Move>> {
        walk.check(check_moves(walk.game.sensible_moves()))?;
        for mv in walk.game.sensible_moves() {
            walk.visit()?;
            walk.play(mv.clone());
            let is_met = self.is_met(walk, plies)?;
            walk.undo();
            if is_met == wanted {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    fn is_met<G: Game, E: From<SearchError>>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        plies: u32,
    ) -> Step<bool> {
        let is_taking = match walk.game.turn() {
            Turn::Over(outcome) => {
                let value = Score::of_outcome(walk.game, outcome, 0, &Bounds::default());
                return Ok(walk.check(value)?.for_side(self.taker) >= self.gain);
            }
            Turn::Chance => return Ok(false),
            turn => turn.side() == Some(self.taker),
        };
        let key = walk.game.key();
        let known = key.and_then(|key| self.known.get(&key).copied());
        let (least, enough) = known.unwrap_or((1, u32::MAX));
        if plies < least || plies >= enough {
            return Ok(plies >= enough);
        }
        let is_met = self.deciding_move(walk, plies - 1, is_taking)?.is_some() == is_taking;
        if let Some(key) = key.filter(|_| known.is_some() || self.known.len() < MOST_REMEMBERED) {
            self.known.insert(key, if is_met { (least, plies) } else { (plies + 1, enough) });
        }
        Ok(is_met)
    }
}
