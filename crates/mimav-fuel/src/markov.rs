//! What happens without fuel.

use mimav_core::Scalar;

use crate::backup::Backup;
use crate::{Chain, FuelError, Node, Values};

impl<N: Node, S: Scalar> Chain<N, S> {
    /// The expected payoff of drifting from each node: V₀, the harmonic extension of the payoffs.
    ///
    /// # Errors
    /// If a component is past the limits on size, or the [tolerance](Self::tolerance) is not met.
    pub fn harmonic_extension(&self) -> Result<Values<N, S>, FuelError> {
        self.extend(self.matrix.boundary(), None)
    }

    /// The probability, from each node, of drifting into one of the sinks that `counts` picks.
    ///
    /// # Errors
    /// As for [`harmonic_extension`](Self::harmonic_extension).
    pub fn absorption_probabilities(
        &self,
        mut counts: impl FnMut(N) -> bool,
    ) -> Result<Values<N, S>, FuelError> {
        let picked = |rank| rank < self.matrix.payoffs.len() && counts(self.nodes.id(rank));
        let values = (0..self.matrix.len()).map(picked).map(|picked| S::from_points(picked.into()));
        self.extend(values.collect(), None)
    }

    /// The expected number of steps from each node to a sink. A turn of a self-loop is a step.
    ///
    /// # Errors
    /// As for [`harmonic_extension`](Self::harmonic_extension).
    pub fn expected_steps(&self) -> Result<Values<N, S>, FuelError> {
        let times =
            Vec::from_iter((0..self.matrix.len()).map(|rank| self.matrix.holding_time(rank)));
        self.extend(vec![S::zero(); times.len()], Some(&times))
    }

    fn extend(&self, mut values: Vec<S>, running: Option<&[S]>) -> Result<Values<N, S>, FuelError> {
        let mut backup = Backup::new(&self.matrix);
        backup.evaluate(&vec![false; values.len()], running, &mut values)?;
        Values::checked(self, values, 0, backup.error)
    }
}
