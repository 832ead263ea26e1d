//! The search of one position: all that can settle it before its moves are tried.

use mimav_tree::{Evaluator, Game, Score, Side, Turn, Value};

use super::PLY;
use super::choice::Choice;
use super::move_stack::MoveList;
use super::table::{Entry, Table};
use super::window::{Finding, Window};
use super::worker::{Answer, Halt, Worker};
use crate::MAX_DEPTH;

/// Where a position lies in the search.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// What remains, in parts of a ply. Below one ply the position is at or past the horizon.
    pub(super) depth: i32,
    pub(super) ply: u16,
    /// Whether the best line is needed, which the table cannot supply.
    pub(super) wants_line: bool,
}

impl Node {
    #[inline]
    pub(super) fn child(self) -> Self {
        Self { depth: self.depth - PLY, ply: self.ply + 1, ..self }
    }

    #[inline]
    pub(super) fn without_line(self) -> Self {
        Self { wants_line: false, ..self }
    }

    /// The value of winning with the next move.
    #[inline]
    pub(super) fn quickest_win(self) -> i32 {
        Score::win(Side::Max, u32::from(self.ply) + 1).raw()
    }

    #[inline]
    pub(super) fn is_inside_horizon(self) -> bool {
        self.depth >= PLY && u32::from(self.ply) < MAX_DEPTH
    }
}

impl<G: Game, E: Evaluator<G, Value = Score>> Worker<'_, G, E> {
    /// The value of the current position. The window and the finding are from the side `view`,
    /// whoever is to move.
    pub(super) fn visit(&mut self, view: Side, window: Window, node: Node) -> Answer {
        if !self.budget.take_node() {
            return Err(Halt);
        }
        let side = match self.game.turn() {
            Turn::Max => Side::Max,
            Turn::Min => Side::Min,
            Turn::Chance => return self.average(view, node),
            Turn::Over(outcome) => {
                self.leaves += 1;
                let bounds = self.evaluator.bounds();
                let score = Score::of_outcome(self.game, outcome, node.ply.into(), &bounds);
                let score = score.map_err(|cause| self.fail(cause))?;
                return Ok(Finding::certain(score.for_side(view).raw()));
            }
        };
        let window = if side == view { window } else { -window };
        let (least, most) = self.known_range(side, node);
        let found = if least >= window.beta || most <= window.alpha {
            self.leaves += 1;
            Finding::certain(if least >= window.beta { least } else { most })
        } else if node.is_inside_horizon() {
            self.decide(side, window, node)?
        } else {
            self.quiesce(side, window, node, (least, most))?
        };
        Ok(if side == view { found } else { -found })
    }

    /// The value of a position inside the horizon, for the player to move.
    #[inline(always)]
    fn decide(&mut self, side: Side, mut window: Window, node: Node) -> Answer {
        // 1. Nothing is better than winning with the next move.
        window.beta = window.beta.min(node.quickest_win());
        if window.alpha >= window.beta {
            self.leaves += 1;
            return Ok(Finding::certain(window.beta));
        }

        // 2. A repetition is a draw.
        let hash = self.hash();
        let path = &self.path[self.path_start..];
        if let Some(back) = path.iter().rev().position(|&earlier| Some(earlier) == hash) {
            self.leaves += 1;
            return Ok(Finding { repeats: node.ply - 1 - back as u16, ..Finding::certain(0) });
        }

        // 3. Scoring the last ply in place costs less than a look at the table.
        if self.sweeps && node.depth < 2 * PLY && !node.wants_line {
            return self.sweep(side, window, node);
        }

        // 4. The table may know the answer, or at least a good move.
        let entry = hash.and_then(|hash| self.table.get(hash));
        if let Some(found) = self.recall(entry, window, node) {
            return Ok(found);
        }
        let guide = if node.wants_line { self.task.guide.pop() } else { None };
        let hint = guide.or(entry.and_then(Entry::best));

        // 5. Try the moves.
        self.statistics.expansions += 1;
        let mut list = self.list_moves(node, hint);
        if node.ply == 0 {
            self.sweeps = self.can_sweep(&list);
        }
        let path_len = self.path.len();
        self.path.extend(hash);
        let tried =
            self.try_moves(Choice { side, node, hash }, window, &mut list, Finding::NOTHING);
        self.path.truncate(path_len);
        self.moves.close(&list);
        let (found, best) = tried?;

        // 6. Remember the result, unless moves were left out.
        if let Some(hash) = hash.filter(|_| node.ply > 0 || self.task.excluded.is_empty()) {
            let entry = Entry::new(found, window, (node.depth, node.ply), best.or(hint));
            self.table.store(hash, entry);
        }
        Ok(found)
    }

    /// Leaves out the moves that lose at once, wherever the search would see that they do.
    #[inline(always)]
    fn list_moves(&mut self, node: Node, hint: Option<u16>) -> MoveList {
        if node.ply > 0 && (node.depth >= 2 * PLY || self.rules.quiescence > 0) {
            self.moves.open(self.game.sensible_moves(), hint, |_| true)
        } else {
            self.moves.open(self.game.moves(), hint, |_| true)
        }
    }

    #[inline]
    pub(super) fn hash(&self) -> Option<u64> {
        self.game.key().map(|key| Table::hash(key, self.rules.exact_depth))
    }

    /// What the table's entry says, if that settles the node.
    #[inline]
    pub(super) fn recall(
        &mut self,
        entry: Option<Entry>,
        window: Window,
        node: Node,
    ) -> Option<Finding> {
        let entry = entry.filter(|_| !node.wants_line)?;
        let found = entry.answer(window, (node.depth, node.ply), self.rules.exact_depth)?;
        self.statistics.table_hits += 1;
        self.leaves += 1;
        Some(found)
    }
}
