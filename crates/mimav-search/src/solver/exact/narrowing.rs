//! Closing in on a value, one question after another.

use mimav_core::{Game, Outcome, Score, Turn};

use super::questions::QUICK_WIN;
use super::search::{Search, known_range};
use super::threads::Ask;
use crate::common::{Region, ScoreRange, Step};
use crate::error::MAX_DEPTH;
use crate::solver::error::{SolveError, SolverWalk};

/// Where a line ends in a payoff, quick wins get about this many nodes.
const NODES_FOR_QUICK_WINS: u64 = 1 << 12;
/// After this many nodes, the search checks whether the game has few positions.
const NODES_BEFORE_LOOK: u64 = 1 << 16;

/// A search, with the way in which one call of the solver puts questions to it.
pub(in crate::solver) struct Inquiry<'a, G: Game> {
    pub(in crate::solver) search: Search<'a, G>,
    /// A pointer keeps the bounds that threads need off every other function.
    pub(in crate::solver) asker: Ask<G>,
    pub(in crate::solver) threads: usize,
    /// Whether the caller set the depth limit.
    pub(in crate::solver) limits_depth: bool,
}

impl<G: Game> Inquiry<'_, G> {
    /// Answers whether the value of the position at hand reaches `threshold`.
    pub(super) fn ask(&mut self, threshold: Score) -> Step<Score> {
        (self.asker)(&mut self.search, threshold, self.threads)
    }

    /// The value of the position at hand, with wins counted from it, or the end of the `window`
    /// that it lies beyond.
    pub(in crate::solver) fn narrow(&mut self, window: ScoreRange) -> Step<Score> {
        let Self { search, limits_depth, .. } = self;
        let (ply, nodes, limits_depth) =
            (search.walk.ply(), search.walk.budget.nodes(), *limits_depth);
        let depth = search.depth_limit.saturating_sub(ply);
        let mut next_look = nodes + NODES_BEFORE_LOOK;
        let mut quick = depth.min(QUICK_WIN);
        search.is_about_points =
            !limits_depth && matches!(sample_end(&mut search.walk), Some(Outcome::Payoff(_)));
        let mut range = search.walk.check(known_range(search.walk.game))?;
        search.range = range.later(ply);
        while let Some(threshold) = range.within(window).next_question(quick, depth) {
            let (answer, search) = (self.ask(threshold), &mut self.search);
            match answer {
                // One line is longer than the caller allows, but another may hold a win that is not.
                Err(_)
                    if limits_depth
                        && quick < depth
                        && search.walk.forgive(&SolveError::TOO_DEEP) =>
                {
                    search.walk.rewind(ply);
                    quick = depth;
                }
                answer => range.learn(threshold, answer?),
            }
            if search.is_about_points && search.walk.budget.nodes() - nodes > NODES_FOR_QUICK_WINS {
                quick = 0;
            }
            search.range = range.later(ply);
            search.report();
            let is_open = range.within(window).is_open();
            if search.may_cycle
                && !limits_depth
                && is_open
                && search.walk.budget.nodes() >= next_look
            {
                next_look = 8 * search.walk.budget.nodes();
                leave_small_game_to_listing(&mut search.walk)?;
            }
        }
        Ok(range.within(window).low)
    }
}

/// Halts as a long line does, if the game has far fewer positions than the search has visited.
/// That is so where cycles lead it to the same positions at every depth.
fn leave_small_game_to_listing<G: Game>(walk: &mut SolverWalk<'_, G>) -> Step<()> {
    let line = walk.take_line();
    if Region::first_look(walk)?.is_closed() {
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
