//! The ways to ask for a solution.

use mimav_core::{BadSetting, OnProgress, Scalar};

use super::levels::LevelSolver;
use super::unlimited::Unlimited;
use crate::backup::Backup;
use crate::{Chain, FuelError, Node, Solution};

/// Below this budget, looking for a short cut costs more than it can save.
const WORTH_A_SEARCH: u32 = 64;

/// Settings for solving a chain. [`Chain::solver`] makes them.
///
/// ```
/// use mimav_fuel::Lattice;
///
/// let line = Lattice::new([101]);
/// let chain = line.chain(|[x]| line.is_border([x]).then_some(x as f64))?;
/// let solution = chain.solver().last_level_only().solve(u32::MAX)?;
/// assert_eq!(solution.value([1], u32::MAX)?, &100.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Solver<'a, N, S = f64> {
    chain: &'a Chain<N, S>,
    keep_all: bool,
    on_progress: OnProgress<'a, Solution<N, S>>,
}

impl<N: Node, S: Scalar> Chain<N, S> {
    /// The optimal values and policy for every amount of fuel up to `fuel`. Once the levels stop
    /// changing, more fuel costs no time and no memory.
    ///
    /// # Errors
    /// If the levels would take more than 1 GiB, or as for
    /// [`harmonic_extension`](Self::harmonic_extension).
    pub fn solve(&self, fuel: u32) -> Result<Solution<N, S>, FuelError> {
        self.solver().solve(fuel)
    }

    /// [`solve`](Self::solve) with settings.
    pub fn solver(&self) -> Solver<'_, N, S> {
        Solver { chain: self, keep_all: true, on_progress: OnProgress::default() }
    }

    /// The least fuel with which a node is worth `target`, or `None` if no amount is enough. An
    /// `f64` value counts if only rounding can explain its gap to the target.
    ///
    /// # Errors
    /// If the node is unknown or the target is NaN, or as for
    /// [`harmonic_extension`](Self::harmonic_extension).
    pub fn least_fuel(&self, node: N, target: &S) -> Result<Option<u32>, FuelError> {
        let rank = self.nodes.rank(node)?;
        BadSetting::unless(!target.as_f64().is_nan(), "the target value", f64::NAN, "a number")?;
        if target.exceeds(Unlimited::new(&self.matrix).value(&self.matrix, rank)) {
            return Ok(None);
        }
        let mut solver = LevelSolver::start(self, false)?;
        loop {
            let Solution { fuel, error_bound, .. } = solver.solution;
            let slack =
                error_bound.min(self.tolerance.0 * (target.as_f64().abs() + self.matrix.noise));
            let value = &solver.solution.level(fuel)?.values[rank];
            if !target.exceeds(&value.plus(&S::from_value(&slack))) {
                return Ok(Some(fuel));
            }
            solver.advance(Backup::optimise)?;
        }
    }
}

impl<'a, N: Node, S: Scalar> Solver<'a, N, S> {
    /// Keeps only the budget's level, and the one below that its actions lead to. Memory then
    /// does not grow with the fuel, and a budget that is ample everywhere is answered at once.
    pub fn last_level_only(self) -> Self {
        Self { keep_all: false, ..self }
    }

    /// Calls `callback` with the solution so far after each level that is computed; its
    /// [`fuel`](Solution::fuel) is that level. No level is passed over until the values have
    /// stopped changing.
    pub fn on_progress(self, callback: impl FnMut(&Solution<N, S>) + Send + 'a) -> Self {
        Self { on_progress: OnProgress::new(callback), ..self }
    }

    /// Solves for a budget of `fuel` units.
    ///
    /// # Errors
    /// As for [`Chain::solve`].
    pub fn solve(self, fuel: u32) -> Result<Solution<N, S>, FuelError> {
        let Self { chain, keep_all, on_progress } = self;
        if !keep_all && !on_progress.is_set() && fuel >= WORTH_A_SEARCH {
            let unlimited = Unlimited::new(&chain.matrix);
            // Then both kept levels have fuel to spare, and so has the one below them.
            if fuel - 2 >= unlimited.enough() {
                return Ok(Solution {
                    chain: chain.clone(),
                    fuel,
                    first: fuel - 1,
                    levels: vec![unlimited.level(&chain.matrix); 2],
                    settled: true,
                    unlimited: unlimited.into(),
                    error_bound: 0.0,
                });
            }
        }
        LevelSolver::start(chain, keep_all)?.finish(fuel, Backup::optimise, &on_progress)
    }
}
