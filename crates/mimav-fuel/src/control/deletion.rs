//! Upton's policy improvement as he states it: the plain oracle for the tuned solver.

use mimav_core::work::TooLarge;
use mimav_core::{OnProgress, Rational, Scalar, Value};

use super::levels::LevelSolver;
use crate::backup::{Backup, Level};
use crate::{Chain, FuelError, Node, Solution};

impl<N: Node> Chain<N, Rational> {
    /// [`solve`](Self::solve) by Upton's own method: at each level, begin by spending everywhere,
    /// and delete the nodes at which drifting is better until there are none.
    ///
    /// The values are the same, but it is slower, and its policy may spend where that only ties.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_by_deletion(&self, fuel: u32) -> Result<Solution<N, Rational>, FuelError> {
        LevelSolver::start(self, true)?.finish(fuel, delete_until_optimal, &OnProgress::default())
    }
}

fn delete_until_optimal(
    backup: &mut Backup<'_, Rational>,
    _previous: &Level<Rational>,
    forced: &mut [Rational],
    Level { values, spends }: &mut Level<Rational>,
) -> Result<bool, TooLarge> {
    let matrix = backup.matrix;
    // Deleting is enough only because the start is every node, not the last level's set.
    spends[matrix.inner()].fill(true);
    values.clone_from_slice(forced);
    loop {
        let drift = |rank| Rational::mean(matrix.jumps.row(rank).map(|(to, p)| (p, &values[to])));
        let better = |&rank: &usize| spends[rank] && drift(rank).exceeds(&forced[rank]);
        let deleted: Vec<_> = matrix.inner().filter(better).collect();
        if deleted.is_empty() {
            return Ok(backup.force(matrix.inner(), values, forced));
        }
        deleted.into_iter().for_each(|rank| spends[rank] = false);
        backup.evaluate(spends, None, values)?;
    }
}
