//! Trying a player's moves: fail-soft alpha-beta with scout windows.

use std::mem;

use mimav_tree::{Evaluator, Game, Score, Side};

use super::PLY;
use super::move_stack::MoveList;
use super::node::Node;
use super::ordering::{self, Killers};
use super::window::{Finding, Window};
use super::worker::{Answer, Halt, Level, Worker};

/// Nearer to the horizon, a reduction would leave too little to judge a move by.
const LEAST_REDUCED_DEPTH: i32 = 3 * PLY;

/// A position in which a player chooses.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) side: Side,
    pub(super) node: Node,
    pub(super) hash: Option<u64>,
}

impl<G: Game, E: Evaluator<G, Value = Score>> Worker<'_, G, E> {
    /// The best of `found` and the listed moves, and the place of the move that beat alpha.
    #[inline(never)]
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
        if let Some(winner) = self.levels[ply].killers.winner.take() {
            let place = self.moves.of(list).iter().position(|mv| *mv == winner);
            list.hint = place.map(|index| index as u16).or(list.hint);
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
            let mv = self.moves.of(list)[usize::from(index)].clone();
            let reply = self.try_move(choice, window, &mv, tried > 0, list.len == 1)?;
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
                // A cutoff rests on its own move alone.
                found = reply;
                self.learn(choice, list, mv, tried, reply.value);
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

    #[inline(always)]
    fn next_move(&mut self, Choice { side, node, .. }: Choice, list: &mut MoveList) -> Option<u16> {
        self.moves.next(list, |moves, ranks| match self.rules.seed {
            Some(seed) if node.ply == 0 => ordering::rank_at_random(seed, ranks),
            _ => {
                let killers = &self.levels[usize::from(node.ply)].killers;
                ordering::rank(self.game, side, moves, killers, &self.history, ranks)
            }
        })
    }

    /// The value of one move. A later move is expected to be no better than alpha, which a scout
    /// window shows cheaply; only if it is better does it get the whole depth and window.
    #[inline(always)]
    fn try_move(
        &mut self,
        Choice { side, node, .. }: Choice,
        window: Window,
        mv: &G::Move,
        is_later: bool,
        is_only: bool,
    ) -> Answer {
        let refund =
            self.may_extend(node).then(|| self.rules.refunds.before(self.game, mv, is_only));
        let scouts = is_later && !self.met_chance;
        let may_reduce = scouts
            && self.rules.reductions
            && node.depth >= LEAST_REDUCED_DEPTH
            && !self.game.is_threatened()
            && !self.game.is_tactical(mv);
        if node.wants_line {
            self.line.clear();
        }
        self.after(mv, |worker| {
            let mut child = node.child();
            if let Some(before) = refund {
                child.depth += worker.refund(before, side, window)?;
            }
            if may_reduce && worker.game.turn().side().is_some() && !worker.game.is_threatened() {
                let shallow = Node { depth: child.depth - PLY, ..child.without_line() };
                let scouted = worker.visit(side, window.scout(), shallow)?;
                if scouted.value <= window.alpha {
                    return Ok(scouted);
                }
            }
            if scouts && child.depth >= PLY && window.alpha + 1 < window.beta {
                let scouted = worker.visit(side, window.scout(), child.without_line())?;
                if !window.contains(scouted.value) {
                    return Ok(scouted);
                }
            }
            worker.visit(side, window, child)
        })
    }

    /// Lets a cutoff by the last of `tried` moves improve the order elsewhere.
    #[inline(always)]
    fn learn(&mut self, choice: Choice, list: &MoveList, mv: G::Move, tried: u32, value: i32) {
        let Choice { side, node, .. } = choice;
        let (plies, killers) = (node.depth / PLY, &mut self.levels[usize::from(node.ply)].killers);
        if plies > 0 {
            self.statistics.cutoffs += 1;
            self.statistics.first_move_cutoffs += u64::from(tried == 1);
        }
        if list.len == 1 {
            return;
        }
        if value == node.quickest_win() {
            killers.winner = Some(mv);
        } else if plies > 0 && !self.game.is_tactical(&mv) {
            killers.remember(&mv);
            self.history.reward(side, self.game.move_id(&mv), plies * plies);
            for failed in self.moves.earlier(list) {
                self.history.reward(side, self.game.move_id(failed), -plies * plies);
            }
        }
    }
}
