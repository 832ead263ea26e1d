//! Climbing from one fuel level to the next.

use std::sync::OnceLock;

use mimav_core::work::{Meter, SizeLimit, TooLarge};
use mimav_core::{OnProgress, Scalar};
use mimav_graph::linear::magnitude;

use super::unlimited::Unlimited;
use crate::backup::{Backup, Level};
use crate::{Chain, FuelError, Node, Solution};

const KEPT_LEVELS: SizeLimit =
    SizeLimit::new(1 << 30, "bytes for all fuel levels").instead("ask for the last level only");

/// A value and a flag for each node, without the digits of fractions.
fn level_bytes<S>(nodes: usize) -> u64 {
    nodes as u64 * (size_of::<S>() as u64 + 1)
}

/// How to get a level from the one before; see [`Backup::optimise`].
pub(super) type Step<'a, S> =
    fn(&mut Backup<'a, S>, &Level<S>, &mut [S], &mut Level<S>) -> Result<bool, TooLarge>;

/// A solution that grows by one level at a time.
pub(super) struct LevelSolver<'a, N, S> {
    pub(super) solution: Solution<N, S>,
    backup: Backup<'a, S>,
    /// V* of the last level.
    forced: Vec<S>,
    /// Whether the next level will differ from the last.
    rises: bool,
    /// The memory of the levels, if all are kept.
    kept_bytes: Option<Meter>,
    scale: f64,
}

impl<'a, N: Node, S: Scalar> LevelSolver<'a, N, S> {
    /// Solves level 0.
    pub(super) fn start(chain: &'a Chain<N, S>, keep_all: bool) -> Result<Self, FuelError> {
        let matrix = &*chain.matrix;
        let mut backup = Backup::new(matrix);
        let (mut level, mut forced) = (Level::blank(matrix), matrix.boundary());
        backup.evaluate(&level.spends, None, &mut level.values)?;
        let rises = backup.force(matrix.inner(), &level.values, &mut forced);
        let solution = Solution {
            chain: chain.clone(),
            fuel: 0,
            first: 0,
            levels: vec![level],
            settled: false,
            unlimited: OnceLock::new(),
            error_bound: 0.0,
        };
        let (kept_bytes, scale) =
            (keep_all.then(|| Meter::new(KEPT_LEVELS)), magnitude(&matrix.payoffs));
        let mut solver = Self { solution, backup, forced, rises, kept_bytes, scale };
        solver.account()?;
        Ok(solver)
    }

    /// Climbs to `fuel`, and reports the solution at each level that it computes.
    pub(super) fn finish(
        mut self,
        fuel: u32,
        step: Step<'a, S>,
        on_progress: &OnProgress<'_, Solution<N, S>>,
    ) -> Result<Solution<N, S>, FuelError> {
        self.check_room(fuel)?;
        on_progress.report(&self.solution);
        while self.solution.fuel < fuel && !self.solution.settled {
            self.advance(step)?;
            on_progress.report(&self.solution);
        }
        Ok(Solution { fuel, ..self.solution })
    }

    pub(super) fn advance(&mut self, step: Step<'a, S>) -> Result<(), FuelError> {
        let Solution { chain, levels, first, settled, .. } = &mut self.solution;
        let recycled = (self.kept_bytes.is_none() && levels.len() == 2).then(|| levels.remove(0));
        *first += u32::from(recycled.is_some());
        if self.rises {
            let mut next = recycled.unwrap_or_else(|| Level::blank(&chain.matrix));
            let previous = &levels[levels.len() - 1];
            self.rises = step(&mut self.backup, previous, &mut self.forced, &mut next)?;
            levels.push(next);
        } else {
            *settled = true;
            levels.push(Unlimited::new(&chain.matrix).level(&chain.matrix));
        }
        self.solution.fuel += 1;
        self.account()
    }

    /// Checks the new level against the limits on error and memory.
    fn account(&mut self) -> Result<(), FuelError> {
        let Solution { chain, levels, fuel, error_bound, .. } = &mut self.solution;
        let bound = self.backup.error + chain.matrix.rounding(*fuel) * self.scale;
        *error_bound = chain.tolerance.guarantee::<S>(bound, self.scale)?;
        if let (Some(bytes), Some(Level { values, .. })) = (&self.kept_bytes, levels.last()) {
            let digits: u64 = values.iter().map(S::digit_bytes).sum();
            bytes.spend(level_bytes::<S>(values.len()) + digits)?;
        }
        Ok(())
    }

    /// Refuses at level 0 if the graph alone shows that too many levels will differ. The meter
    /// would refuse only after seconds, and with a gigabyte spent.
    fn check_room(&self, fuel: u32) -> Result<(), TooLarge> {
        let matrix = &self.solution.chain.matrix;
        let bytes = |levels: u32| level_bytes::<S>(matrix.len()).saturating_mul(levels.into());
        if self.kept_bytes.is_none() || bytes(fuel) <= KEPT_LEVELS.most() {
            return Ok(());
        }
        KEPT_LEVELS.check(bytes(fuel.min(self.solution.unlimited().needed(matrix))))
    }
}

#[cfg(test)]
mod tests {
    use mimav_core::Rational;
    use petgraph::graph::DiGraph;

    use super::*;
    use crate::ChainFile;

    #[test]
    fn kept_levels_are_counted_with_their_digits() {
        let chain = ChainFile::<Rational>::parse("s a 1/2\ns b 1/2\na 0\nb 1e24").unwrap().chain();
        let mut solver = LevelSolver::start(chain.as_ref().unwrap(), true).unwrap();
        solver.advance(Backup::optimise).unwrap();
        // Of the six values, four have about 80 bits.
        let expected = 6 * (size_of::<Rational>() as u64 + 1) + 4 * 10;
        assert_eq!(solver.kept_bytes.unwrap().spent(), expected);
        assert!(LevelSolver::start(chain.as_ref().unwrap(), false).unwrap().kept_bytes.is_none());
    }

    #[test]
    fn room_is_asked_only_for_levels_that_are_kept() {
        // Each rung of the ladder may drop its climber, so every level differs.
        let arcs = (2..12_000).flat_map(|rung| [(rung, rung - 1), (rung, 0)]);
        let ladder = DiGraph::<(), ()>::from_edges(arcs);
        let chain = Chain::from_graph(&ladder, |_| 0.5, |sink| Some(sink.index() as f64)).unwrap();
        let fits =
            |keep_all, fuel| LevelSolver::start(&chain, keep_all).unwrap().check_room(fuel).is_ok();
        let most = (1 << 30) / (9 * 12_000);
        assert!(fits(true, most) && !fits(true, most + 1) && fits(false, most + 1));
    }
}
