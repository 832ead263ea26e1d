//! The search of one position: fail-soft alpha-beta with scout windows.

use std::mem;

use mimav_tree::{Evaluator, Game, Score, SeededRng, Side, Turn, Value};

use super::PLY;
use super::builder::bad_setting;
use super::ordering::{Killers, MOST_MOVES, MoveList, merit};
use super::table::{Entry, Table};
use super::window::{Finding, Window};
use super::worker::{Answer, Halt, Level, Worker};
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

    #[inline]
    pub(super) fn is_inside_horizon(self) -> bool {
        self.depth >= PLY && u32::from(self.ply) < MAX_DEPTH
    }
}

/// A position in which a player chooses.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) side: Side,
    pub(super) node: Node,
    pub(super) hash: Option<u64>,
}

impl<G: Game, E: Evaluator<G, Value = Score>> Worker<'_, G, E> {
    /// The value of the current position. The window and the finding are from the side `view`,
    /// whoever is to move.
    #[inline]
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
        let found = if node.is_inside_horizon() {
            self.decide(side, window, node)?
        } else {
            self.quiesce(side, window, node)?
        };
        Ok(if side == view { found } else { -found })
    }

    /// The value of a position inside the horizon, for the player to move.
    fn decide(&mut self, side: Side, mut window: Window, node: Node) -> Answer {
        // 1. Nothing is better than winning with the next move.
        window.beta = window.beta.min(Score::win(Side::Max, u32::from(node.ply) + 1).raw());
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
        let mut list = self.moves.open(self.game.moves(), hint);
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

    /// The best of `found` and the listed moves, and the place of the move that beat alpha.
    #[inline]
    pub(super) fn try_moves(
        &mut self,
        choice: Choice,
        mut window: Window,
        list: &mut MoveList,
        mut found: Finding,
    ) -> Result<(Finding, Option<u16>), Halt> {
        let (node, ply) = (choice.node, usize::from(choice.node.ply));
        self.check_len(list.len)?;
        while self.levels.len() <= ply {
            self.levels.push(Level { killers: Killers::NONE, best_line: Vec::new() });
        }
        let (mut best, mut tried) = (None, 0);
        while let Some(index) = self.next_move(choice, list) {
            if ply == 0 && self.task.excluded.contains(&index) {
                continue;
            }
            let Ok(claim) = self.claim(choice, index, tried > 0 && !list.is_second_pass()) else {
                self.moves.put_off(index);
                continue;
            };
            let mv = self.moves.get(list, index).clone();
            let reply = self.try_move(choice, window, &mv, tried == 0, list.len == 1)?;
            self.release(claim);
            tried += 1;
            found = found.max(reply);
            if reply.value <= window.alpha {
                continue;
            }
            (window.alpha, best) = (reply.value, Some(index));
            if node.wants_line {
                self.line.push((index, mv.clone()));
                mem::swap(&mut self.line, &mut self.levels[ply].best_line);
            }
            if reply.value >= window.beta {
                self.learn(choice, list, &mv, tried);
                // A cutoff rests on its own move alone.
                found = reply;
                break;
            }
        }
        if node.wants_line {
            self.line.clear();
            if best.is_some() {
                mem::swap(&mut self.line, &mut self.levels[ply].best_line);
            }
        }
        Ok((found, best))
    }

    #[inline]
    pub(super) fn check_len(&mut self, moves: usize) -> Result<(), Halt> {
        match moves {
            0 => Err(self.fail_without_moves()),
            1..=MOST_MOVES => Ok(()),
            _ => Err(self.fail(bad_setting("the number of moves", "too large", "at most 65536"))),
        }
    }

    #[inline]
    fn next_move(&mut self, choice: Choice, list: &mut MoveList) -> Option<u16> {
        let Choice { side, node, .. } = choice;
        let (game, history) = (&*self.game, &self.history);
        let killers = &self.levels[usize::from(node.ply)].killers;
        match self.rules.seed {
            Some(seed) if node.ply == 0 => {
                self.moves.next(list, |index, _| SeededRng::derive(seed, index.into()) as i64 >> 16)
            }
            _ => self.moves.next(list, |_, mv| merit(game, side, mv, killers, history)),
        }
    }

    /// The value of one move. A later move is expected to be no better than alpha, which a scout
    /// window shows cheaply; only if it is better does it get the whole window.
    #[inline(always)]
    fn try_move(
        &mut self,
        Choice { side, node, .. }: Choice,
        window: Window,
        mv: &G::Move,
        is_first: bool,
        is_only: bool,
    ) -> Answer {
        let refunds = &self.rules.refunds;
        let reach = i32::from(node.ply) * PLY + node.depth;
        let extends =
            refunds.any() && node.depth >= PLY && reach < 2 * self.task.plies as i32 * PLY;
        let refund = extends.then(|| refunds.before(self.game, mv, is_only));
        if node.wants_line {
            self.line.clear();
        }
        self.after(mv, |worker| {
            let mut child = node.child();
            if let Some(before) = refund {
                child.depth += worker.refund(before, side, window)?;
            }
            let is_wide = window.alpha + 1 < window.beta;
            if is_wide && !is_first && child.depth >= PLY && !worker.met_chance {
                let scouted = worker.scout(side, window, child)?;
                if !window.contains(scouted.value) {
                    return Ok(scouted);
                }
            }
            worker.visit(side, window, child)
        })
    }

    /// Kept out of line, because few nodes have a wide window.
    #[inline(never)]
    fn scout(&mut self, view: Side, window: Window, node: Node) -> Answer {
        self.visit(view, window.scout(), node.without_line())
    }

    /// Lets a cutoff by the last of `tried` moves improve the order elsewhere.
    #[inline]
    fn learn(&mut self, choice: Choice, list: &MoveList, mv: &G::Move, tried: u32) {
        let Choice { side, node, .. } = choice;
        let plies = node.depth / PLY;
        if plies < 1 {
            return;
        }
        self.statistics.cutoffs += 1;
        self.statistics.first_move_cutoffs += u64::from(tried == 1);
        if self.game.is_tactical(mv) {
            return;
        }
        self.levels[usize::from(node.ply)].killers.remember(mv);
        self.history.reward(side, self.game.move_id(mv), plies * plies);
        for failed in self.moves.earlier(list) {
            self.history.reward(side, self.game.move_id(failed), -plies * plies);
        }
    }
}
