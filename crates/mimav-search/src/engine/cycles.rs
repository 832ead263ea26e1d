//! What the engine adds to depth-first search in a game with cycles.
//!
//! The table cannot hold a value that rests on a repetition, so a search may follow every path
//! through a tangle of cycles. Retrograde analysis needs each position once. So as repetitions turn
//! up, a growing share of the work goes into listing the positions, which solves a small game.

use mimav_core::{Game, Score, Side};

use super::statistics::Statistics;
use crate::common::{Deadline, REGION_BYTES, ROOT, Region, SMALL_REGION_MOVES, Step, Walk};

/// The region gets one move for so many of the search's, and so many for each repetition.
const NODES_PER_MOVE: u64 = 64;
const MOVES_PER_REPETITION: u64 = 8;

/// A move's value from Max's view, and the line that it begins.
type ExactLine<M> = (Score, Vec<M>);

pub(super) struct Cycles<M> {
    region: Option<Region<M>>,
    deadline: Option<Deadline>,
}

impl<M: Clone + PartialEq> Cycles<M> {
    pub(super) fn new() -> Self {
        Self { region: None, deadline: None }
    }

    fn grown<G: Game<Move = M>>(&mut self, walk: &mut Walk<'_, G>, moves: u64) -> Step<&Region<M>> {
        let region = self.region.get_or_insert_with(|| Region::new(walk.game));
        region.grow(walk, moves, REGION_BYTES)?;
        Ok(region)
    }

    /// The exact values and lines of the `count` best moves, if the game proves to be small enough.
    /// Under a depth limit it must be so small that no line passes the horizon without repeating.
    pub(super) fn solve<G: Game<Move = M>>(
        &mut self,
        walk: &mut Walk<'_, G>,
        statistics: &Statistics,
        depth_limit: Option<u32>,
        count: usize,
    ) -> Step<Option<Vec<ExactLine<M>>>> {
        if statistics.repetitions == 0 || walk.game.turn().side().is_none() {
            return Ok(None);
        }
        let nodes = walk.budget.nodes();
        let moves = nodes / NODES_PER_MOVE + statistics.repetitions * MOVES_PER_REPETITION;
        let region = self.grown(walk, moves.min(nodes))?;
        if !region.is_closed() || depth_limit.is_some_and(|d| region.positions() >= d as usize) {
            return Ok(None);
        }
        let values = region.solve();
        let mut children = values.ranked_children(walk, ROOT)?;
        children.truncate(count);
        let mut lines = Vec::new();
        for (mv, child) in children {
            let Some(value) = values.value(ROOT).and(values.value(child)) else {
                return Ok(None);
            };
            walk.play(mv);
            lines.push((value.later(1), values.best_line(walk, child)?));
        }
        Ok(Some(lines))
    }

    /// The move by which `side` secures `gain` soonest, if it can within `plies`, and if the root
    /// lies on a cycle. Elsewhere any move that keeps the gain makes progress.
    pub(super) fn quickest_gain<G: Game<Move = M>>(
        &mut self,
        walk: &mut Walk<'_, G>,
        (side, gain): (Side, Score),
        plies: u32,
        is_last_chance: bool,
    ) -> Step<Option<M>> {
        let least = if is_last_chance { SMALL_REGION_MOVES } else { 0 };
        let moves =
            (walk.budget.nodes() / NODES_PER_MOVE).max(least).max(walk.budget.nodes().min(256));
        if !self.grown(walk, moves)?.returns_to_root() {
            return Ok(None);
        }
        self.deadline.take_if(|earlier| earlier.gain != gain);
        self.deadline.get_or_insert_with(|| Deadline::new(side, gain)).quickest_move(walk, plies)
    }
}
