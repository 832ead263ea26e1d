//! Solving a game with cycles or long lines, where it is the number of positions that costs.

use mimav_core::Game;

use super::search::Search;
use crate::common::{Region, RegionValues, SMALL_REGION_MOVES, Step};
use crate::solver::error::{SolveError, SolverWalk};

impl<G: Game> Search<'_, G> {
    /// Lists ever more positions, up to `bytes` of them, until retrograde analysis gives an `answer`.
    pub(in crate::solver) fn solve_by_listing<T>(
        &mut self,
        bytes: usize,
        answer: impl Fn(&mut SolverWalk<'_, G>, &RegionValues<'_, G::Move>) -> Step<Option<T>>,
    ) -> Step<T> {
        self.walk.rewind(0);
        let mut region = Region::new(self.walk.game);
        loop {
            let walk = &mut self.walk;
            region.grow(walk, 3 * region.moves() + SMALL_REGION_MOVES, bytes)?;
            if let Some(answer) = answer(walk, &region.solve())? {
                return Ok(answer);
            }
            if region.is_closed() {
                region.go_to_chance(walk);
                return Err(walk.fail_with(SolveError::chance));
            }
            if region.bytes() >= bytes {
                let positions = region.positions();
                return Err(walk.fail_with(|_| SolveError::TooManyPositions { positions }));
            }
            self.report();
        }
    }
}
