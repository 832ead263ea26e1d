//! Closing in on a value, one question after another.

use mimav_core::{Game, Outcome, Score, Turn};

use super::questions::QUICK_WIN;
use super::search::{Search, known_range};
use super::threads::SolverThreads;
use crate::common::{Region, ScoreRange, Step};
use crate::error::MAX_DEPTH;
use crate::solver::error::{SolveError, SolverWalk};

/// Where a line ends in a payoff, quick wins get about this many nodes.
const NODES_FOR_QUICK_WINS: u64 = 1 << 12;
/// After this many nodes, the search checks whether the game has few positions.
const NODES_BEFORE_CHECK: u64 = 1 << 16;

impl<G: Game> Search<'_, G> {
    /// Notes what is known, for reports. Its ends must not cross, even if the game's hints are false.
    fn set_range(&mut self, ScoreRange { low, high }: ScoreRange) {
        self.range = ScoreRange { low, high: high.max(low) };
    }

    /// The value of the current position, with wins counted from it, or the end of the `window`
    /// that it lies beyond.
    pub(in crate::solver) fn narrow<T: SolverThreads<G>>(
        &mut self,
        window: ScoreRange,
    ) -> Step<Score> {
        let (ply, nodes) = (self.walk.ply(), self.walk.budget.nodes());
        let depth = self.depth_limit.saturating_sub(ply);
        let mut next_check = nodes + NODES_BEFORE_CHECK;
        let mut quick = depth.min(QUICK_WIN);
        self.is_about_points =
            !self.limits_depth && matches!(sample_end(&mut self.walk), Some(Outcome::Payoff(_)));
        let mut range = self.walk.check(known_range(self.walk.game))?;
        self.set_range(range.later(ply));
        while let Some(threshold) = range.within(window).next_question(quick, depth) {
            let may_retry = self.limits_depth && quick < depth;
            match T::ask(self, threshold) {
                // One line is longer than the caller allows, but another may hold a win that is not.
                Err(_) if may_retry && self.walk.forgive(&SolveError::TOO_DEEP) => {
                    self.walk.rewind(ply);
                    quick = depth;
                }
                answer => range.learn(threshold, answer?),
            }
            let nodes_now = self.walk.budget.nodes();
            if self.is_about_points && nodes_now - nodes > NODES_FOR_QUICK_WINS {
                quick = 0;
            }
            self.set_range(range.later(ply));
            self.report();
            let is_open = range.within(window).is_open();
            if self.may_cycle && !self.limits_depth && is_open && nodes_now >= next_check {
                next_check = 8 * nodes_now;
                leave_small_game_to_listing(&mut self.walk)?;
            }
        }
        Ok(range.within(window).low)
    }
}

/// Halts as a long line does, if the game has far fewer positions than the search has visited.
/// That is so where cycles lead it to the same positions at every depth.
fn leave_small_game_to_listing<G: Game>(walk: &mut SolverWalk<'_, G>) -> Step<()> {
    let line = walk.take_line();
    if Region::near_root(walk)?.is_closed() {
        return Err(walk.fail_too_deep());
    }
    line.into_iter().for_each(|mv| walk.play(mv));
    Ok(())
}

/// How the game ends if each side takes its first move, unless that leads to chance or nowhere.
fn sample_end<G: Game>(walk: &mut SolverWalk<'_, G>) -> Option<Outcome> {
    let start = walk.ply();
    while walk.ply() < MAX_DEPTH
        && matches!(walk.game.turn(), Turn::Max | Turn::Min)
        && let Some(mv) = walk.game.sensible_moves().next()
    {
        walk.play(mv);
    }
    let end = walk.game.turn().outcome();
    walk.rewind(start);
    end
}
