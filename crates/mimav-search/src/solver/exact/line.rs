//! Finding the line that leads to a known value.

use std::cmp::Reverse;

use mimav_core::{Game, Score, Side, list_moves};
use rustc_hash::FxHashSet;

use super::search::Search;
use super::threads::SolverThreads;
use crate::common::{Deadline, Region, Step};
use crate::solver::error::SolveError;

impl<G: Game> Search<'_, G> {
    /// The best play from the root, whose value is `value`, to the end or to a drawn repetition.
    pub(in crate::solver) fn principal_variation<T: SolverThreads<G>>(
        &mut self,
        value: Score,
    ) -> Step<Vec<G::Move>> {
        let (line, repeats) = self.follow::<T>(value, None)?;
        let Some(points) = value.points().filter(|&points| points != 0.0 && self.may_cycle) else {
            return Ok(line);
        };
        if !repeats && !Region::near_root(&mut self.walk)?.returns_to_root() {
            return Ok(line);
        }
        let taker = if points > 0.0 { Side::Max } else { Side::Min };
        Ok(self.follow::<T>(value, Some(Deadline::new(taker, value.for_side(taker))))?.0)
    }

    /// Plays moves that keep the value, and says whether that ended in a repetition. A side with a
    /// deadline takes the quickest way to its payoff.
    fn follow<T: SolverThreads<G>>(
        &mut self,
        mut value: Score,
        mut deadline: Option<Deadline>,
    ) -> Step<(Vec<G::Move>, bool)> {
        let (mut seen, mut repeats) = (FxHashSet::default(), false);
        while !repeats && let Some(mover) = self.walk.mover()? {
            let plies_left = self.depth_limit - self.walk.ply();
            seen.extend(self.walk.game.key());
            value = value.sooner(1);
            let mv = match &mut deadline {
                Some(deadline) if deadline.taker == mover => {
                    deadline.quickest_move(&mut self.walk, plies_left)?
                }
                _ if plies_left == 0 => None,
                _ => Some(self.keeping_move::<T>(mover, value)?),
            };
            let mv = mv.ok_or_else(|| self.walk.fail_too_deep())?;
            self.walk.play(mv);
            repeats =
                deadline.is_none() && self.walk.game.key().is_some_and(|key| seen.contains(&key));
        }
        Ok((self.walk.take_line(), repeats))
    }

    /// A move after which the position is worth `value`, the best that `mover` can get.
    fn keeping_move<T: SolverThreads<G>>(&mut self, mover: Side, value: Score) -> Step<G::Move> {
        let threshold = if mover == Side::Max { value } else { value.next_up() };
        let keeps = |bound: Score| (bound >= threshold) == (mover == Side::Max);
        let mut moves = self.walk.check(list_moves(self.walk.game.sensible_moves()))?;
        // The search has most likely met the move already, so what it knows is tried first.
        moves.sort_by_cached_key(|mv| {
            let is_known = self.known_after(mv, threshold).is_some_and(keeps);
            Reverse((is_known, self.walk.game.priority(mv)))
        });
        // No value lies above an immediate win, so every move keeps that for Min.
        let is_hopeless = mover == Side::Min && threshold == value;
        for mv in moves {
            self.walk.play(mv.clone());
            let is_kept = is_hopeless || keeps(T::ask(self, threshold)?);
            self.walk.undo();
            if is_kept {
                return Ok(mv);
            }
        }
        Err(self.walk.fail_with(SolveError::contradiction))
    }
}
