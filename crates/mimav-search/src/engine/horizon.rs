//! The last ply, and the quiescence search beyond it.

use mimav_tree::{Evaluator, Game, Score, Side};

use super::PLY;
use super::node::{Choice, Node};
use super::ordering::{MOST_MOVES, MoveList};
use super::window::{Finding, INFINITY, Window};
use super::worker::{Answer, Halt, Worker};
use crate::MAX_DEPTH;

impl<G: Game, E: Evaluator<G, Value = Score>> Worker<'_, G, E> {
    /// The value of a position at or past the horizon, for the player to move. Unless threatened,
    /// that player may rest on the estimate or try a tactical move.
    #[inline]
    pub(super) fn quiesce(&mut self, side: Side, window: Window, node: Node) -> Answer {
        let node = Node { depth: node.depth.min(0), ..node };
        let goes_on = node.depth > -self.rules.quiescence * PLY && u32::from(node.ply) < MAX_DEPTH;
        if goes_on && self.game.is_threatened() {
            return self.resolve(side, window, node, None);
        }
        let estimate = self.estimate(side)?;
        if goes_on && estimate < window.beta {
            return self.resolve(side, window, node, Some(estimate));
        }
        self.leaves += 1;
        Ok(Finding::estimate(estimate))
    }

    /// Tries the tactical moves against an `estimate`, or all moves if there is none to rest on.
    fn resolve(&mut self, side: Side, window: Window, node: Node, estimate: Option<i32>) -> Answer {
        let (game, mut legal) = (&*self.game, 0);
        let moves = game.moves().take(MOST_MOVES + 1).inspect(|_| legal += 1);
        let moves = moves.filter(|mv| estimate.is_none() || game.is_tactical(mv));
        let mut list = self.moves.open(moves, None);
        self.check_len(legal)?;

        let rest = estimate.map_or(Finding::NOTHING, Finding::estimate);
        if list.len == 0 {
            self.leaves += 1;
            return Ok(rest);
        }
        let beta = window.beta.min(Score::win(Side::Max, u32::from(node.ply) + 1).raw());
        let window = Window { alpha: window.alpha.max(rest.value).min(beta - 1), beta };
        let tried = self.try_moves(Choice { side, node, hash: None }, window, &mut list, rest);
        self.moves.close(&list);
        Ok(tried?.0)
    }

    /// Whether nothing looks past the last ply, and the evaluator foresees one of the root's moves.
    pub(super) fn can_sweep(&self, root: &MoveList) -> bool {
        let foreseen = |index| {
            let mv = self.moves.get(root, index as u16);
            self.evaluator.evaluate_after(self.game, mv).is_some()
        };
        self.rules.quiescence == 0 && !self.rules.refunds.any() && (0..root.len).any(foreseen)
    }

    /// The value of a position one ply from the horizon, with no move list and few moves played.
    pub(super) fn sweep(&mut self, side: Side, window: Window, node: Node) -> Answer {
        let bounds = self.evaluator.bounds();
        let (mut played, mut best, mut legal) = (Finding::NOTHING, -INFINITY, 0);
        for mv in self.game.moves().take(MOST_MOVES + 1) {
            legal += 1;
            let value = match self.evaluator.evaluate_after(self.game, &mv) {
                Some(score) if self.budget.take_node() => {
                    self.leaves += 1;
                    let value = bounds.clamp(score).for_side(side).raw();
                    best = best.max(value);
                    value
                }
                Some(_) => return Err(Halt),
                None => {
                    let reply = self.play_out(side, &mv, node)?;
                    played = played.max(reply);
                    reply.value
                }
            };
            if value >= window.beta {
                break;
            }
        }
        self.check_len(legal)?;
        let is_foreseen = best > -INFINITY && played.value < window.beta;
        Ok(if is_foreseen { played.max(Finding::estimate(best)) } else { played })
    }

    #[inline(never)]
    fn play_out(&mut self, side: Side, mv: &G::Move, node: Node) -> Answer {
        self.after(mv, |worker| worker.visit(side, Window::FULL, node.child()))
    }
}
