//! Policies, and what any one of them is worth.

use mimav_core::Scalar;
use mimav_core::work::SizeLimit;

use crate::backup::Backup;
use crate::{Chain, FuelError, Node, Values};

const VISITS: SizeLimit =
    SizeLimit::new(1 << 32, "visits to nodes and arcs in evaluating a policy")
        .instead("give it less fuel");

/// What to do at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Action<N> {
    /// Keep the fuel, and let chance pick the arc.
    Drift,
    /// Spend one unit to move to this successor.
    Spend(N),
}

/// A rule for spending fuel. A [`Solution`](crate::Solution) is one, and so is any closure from a
/// node and the fuel left to an [`Action`].
///
/// ```
/// use mimav_fuel::{Action, Lattice};
///
/// let line = Lattice::new([5]);
/// let chain = line.chain(|[x]| line.is_border([x]).then_some(x as f64 / 4.0))?;
/// let at_the_brink = |[x]: [usize; 1], _fuel| if x == 1 { Action::Spend([2]) } else { Action::Drift };
/// assert!((chain.evaluate(&at_the_brink, 2)?[[2]] - 7.0 / 9.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Policy<N> {
    /// The action at a node that is not a sink, with `fuel` ≥ 1 units left. The same question
    /// must always get the same answer.
    ///
    /// # Errors
    /// If the policy does not cover this node or this much fuel.
    fn action(&self, node: N, fuel: u32) -> Result<Action<N>, FuelError>;

    /// The most fuel that the policy has a use for. A walk leaves the rest behind at its start.
    fn useful_fuel(&self) -> u32 {
        u32::MAX
    }

    /// The fuel that the policy was made for, if any. Simulated walks start with it by default.
    fn budget(&self) -> Option<u32> {
        None
    }
}

impl<N, F: Fn(N, u32) -> Action<N>> Policy<N> for F {
    fn action(&self, node: N, fuel: u32) -> Result<Action<N>, FuelError> {
        Ok(self(node, fuel))
    }
}

/// The policy that never spends: the plain Markov chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AlwaysDrift;

impl<N> Policy<N> for AlwaysDrift {
    fn action(&self, _node: N, _fuel: u32) -> Result<Action<N>, FuelError> {
        Ok(Action::Drift)
    }

    fn useful_fuel(&self) -> u32 {
        0
    }

    fn budget(&self) -> Option<u32> {
        Some(0)
    }
}

impl<N: Node, S: Scalar> Chain<N, S> {
    /// The expected payoff of a policy from each node, with `fuel` units at the start.
    ///
    /// # Errors
    /// If the policy fails or steers where no arc leads, if levels times nodes and arcs exceed
    /// 2³², or as for [`harmonic_extension`](Self::harmonic_extension).
    pub fn evaluate(
        &self,
        policy: &(impl Policy<N> + ?Sized),
        fuel: u32,
    ) -> Result<Values<N, S>, FuelError> {
        let (matrix, fuel) = (&*self.matrix, fuel.min(policy.useful_fuel()));
        let size = (matrix.len() + matrix.jumps.arc_count()).max(64) as u64;
        VISITS.check(size * u64::from(fuel))?;

        let mut backup = Backup::new(matrix);
        let (mut values, mut spends) = (matrix.boundary(), vec![false; matrix.len()]);
        let mut previous = values.clone();
        backup.evaluate(&spends, None, &mut values)?;
        for left in 1..=fuel {
            std::mem::swap(&mut values, &mut previous);
            for rank in matrix.inner() {
                let target = self.steering(rank, policy.action(self.nodes.id(rank), left)?)?;
                spends[rank] =
                    target.map(|target| values[rank] = previous[target].clone()).is_some();
            }
            backup.evaluate(&spends, None, &mut values)?;
        }
        Values::checked(self, values, fuel, backup.error)
    }

    /// The rank that an action steers to, if it spends.
    pub(crate) fn steering(
        &self,
        rank: usize,
        action: Action<N>,
    ) -> Result<Option<usize>, FuelError> {
        let Action::Spend(target) = action else { return Ok(None) };
        let found = self.matrix.given().targets(rank).find(|&to| self.nodes.id(to) == target);
        found.map(Some).ok_or_else(|| FuelError::IllegalSteering {
            node: format!("{:?}", self.nodes.id(rank)),
            target: format!("{target:?}"),
        })
    }
}
