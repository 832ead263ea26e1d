//! Seeded walks under a policy.

use std::ops::Range;

use mimav_core::{BadSetting, Estimate, Sample, Scalar, SeededRng};
use mimav_graph::Rows;
use mimav_graph::linear::magnitude;

use crate::{Chain, FuelError, Node, Policy};

/// The moves after which a walk is given up.
pub(crate) const MOST_MOVES: u64 = 100_000_000;

/// Settings for simulated walks from one node. [`Chain::simulation`] makes them.
///
/// ```
/// use mimav_fuel::Lattice;
///
/// let line = Lattice::new([5]);
/// let chain = line.chain(|[x]| line.is_border([x]).then_some(x as f64 / 4.0))?;
/// let walks = chain.simulation([2]).fuel(1).seed(7).run(&chain.solve(1)?)?;
/// assert!(walks.payoff.agrees_with(0.75, 4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Simulation<'a, N, S = f64> {
    chain: &'a Chain<N, S>,
    start: N,
    fuel: Option<u32>,
    trials: Range<u64>,
    seed: u64,
    max_moves: u64,
}

/// The averages of simulated walks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walks {
    /// How many there were.
    pub trials: u64,
    /// Their payoff.
    pub payoff: Estimate,
    /// Their number of steps. A stay in a self-loop counts at its expected length.
    pub steps: Estimate,
    /// The fuel that they spent.
    pub fuel: Estimate,
}

impl Walks {
    /// The averages of the samples of payoffs, steps and fuel. The payoffs are multiples of `unit`.
    pub(crate) fn of(trials: u64, samples: [Sample; 3], unit: f64) -> Result<Self, FuelError> {
        match samples.map(|sample| sample.mean()) {
            [Some(payoff), Some(steps), Some(fuel)] if unit.is_finite() => {
                Ok(Self { trials, payoff: payoff.rescaled(unit, 0.0), steps, fuel })
            }
            _ => Err(FuelError::Overflow),
        }
    }
}

/// The number of trials, if it is enough for an error bar.
pub(crate) fn count_trials(trials: &Range<u64>) -> Result<u64, BadSetting> {
    let (count, range) = (trials.end.saturating_sub(trials.start), format_args!("{trials:?}"));
    BadSetting::unless(count >= 2, "the range of trials", range, "at least two long")
        .map(|()| count)
}

/// How one walk ended.
struct Walk {
    sink: usize,
    steps: f64,
    spent: u32,
}

/// A chain in the form that is quick to draw from.
struct Sampler {
    /// The running sums of each row's probabilities.
    thresholds: Rows<f64>,
    holding_times: Vec<f64>,
}

impl<N: Node, S: Scalar> Chain<N, S> {
    /// Walks from `start`: by default trials `0..10_000`, from seed 0.
    pub fn simulation(&self, start: N) -> Simulation<'_, N, S> {
        Simulation {
            chain: self,
            start,
            fuel: None,
            trials: 0..10_000,
            seed: 0,
            max_moves: MOST_MOVES,
        }
    }
}

impl<N: Node, S: Scalar> Simulation<'_, N, S> {
    /// The fuel with which each walk starts. The default is the policy's
    /// [`budget`](Policy::budget); a closure has none, so it needs this setting.
    pub fn fuel(self, fuel: u32) -> Self {
        Self { fuel: Some(fuel), ..self }
    }

    /// The indices of the walks. A walk depends only on its index and the seed.
    pub fn trials(self, trials: Range<u64>) -> Self {
        Self { trials, ..self }
    }

    /// The seed of all the walks.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The moves after which a walk is given up, by default 10⁸. Drifting round a self-loop
    /// takes none.
    pub fn max_moves(self, max_moves: u64) -> Self {
        Self { max_moves, ..self }
    }

    /// Runs the walks. [`AlwaysDrift`](crate::AlwaysDrift) gives the plain chain.
    ///
    /// # Errors
    /// If the start or the fuel is unknown, there are under two trials, the policy fails or steers
    /// where no arc leads, a walk is given up, or an average does not fit an `f64`.
    pub fn run(&self, policy: &(impl Policy<N> + ?Sized)) -> Result<Walks, FuelError> {
        let trials = count_trials(&self.trials)?;
        let (sampler, payoffs) = (self.sampler(), &self.chain.matrix.payoffs);
        // In this unit no square of a payoff overflows.
        let unit = magnitude(payoffs).max(f64::MIN_POSITIVE);
        let [mut payoff, mut steps, mut fuel] = [Sample::default(); 3];
        for trial in self.trials.clone() {
            let walk = self.walk(&sampler, policy, trial, |_| ())?;
            payoff.push(payoffs[walk.sink].as_f64() / unit);
            steps.push(walk.steps);
            fuel.push(walk.spent.into());
        }
        Walks::of(trials, [payoff, steps, fuel], unit)
    }

    /// The nodes of one trial's walk, from the start to its sink. Drifting round a self-loop is
    /// left out.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn path(
        &self,
        policy: &(impl Policy<N> + ?Sized),
        trial: u64,
    ) -> Result<Vec<N>, FuelError> {
        let (sampler, mut path) = (self.sampler(), vec![self.start]);
        // A first run shows that the walk ends, before memory is spent on it.
        self.walk(&sampler, policy, trial, |_| ())?;
        self.walk(&sampler, policy, trial, |rank| path.push(self.chain.nodes.id(rank)))?;
        Ok(path)
    }

    fn sampler(&self) -> Sampler {
        let matrix = &self.chain.matrix;
        let mut thresholds = matrix.jumps.map(S::as_f64);
        let mut holding_times = vec![0.0; matrix.len()];
        for rank in matrix.inner() {
            holding_times[rank] = matrix.holding_time(rank).as_f64();
            for arc in thresholds.span(rank).skip(1) {
                thresholds.weights[arc] += thresholds.weights[arc - 1];
            }
        }
        Sampler { thresholds, holding_times }
    }

    fn walk(
        &self,
        sampler: &Sampler,
        policy: &(impl Policy<N> + ?Sized),
        trial: u64,
        mut visit: impl FnMut(usize),
    ) -> Result<Walk, FuelError> {
        let unset =
            || BadSetting::new("the fuel", "not set", "given for a policy without a budget");
        let fuel = self.fuel.or(policy.budget()).ok_or_else(unset)?;
        let (chain, fuel) = (self.chain, fuel.min(policy.useful_fuel()));
        let mut rng = SeededRng::for_trial(self.seed, trial);
        let (mut rank, mut left, mut steps, mut moves) =
            (chain.nodes.rank(self.start)?, fuel, 0.0, 0);
        while rank >= chain.matrix.payoffs.len() {
            if moves == self.max_moves {
                return Err(FuelError::EndlessWalk { trial, moves });
            }
            let steered = match left {
                0 => None,
                _ => chain.steering(rank, policy.action(chain.nodes.id(rank), left)?)?,
            };
            (rank, left, steps) = match steered {
                Some(target) => (target, left - 1, steps + 1.0),
                None => (sampler.roll(rank, &mut rng), left, steps + sampler.holding_times[rank]),
            };
            moves += 1;
            visit(rank);
        }
        Ok(Walk { sink: rank, steps, spent: fuel - left })
    }
}

impl Sampler {
    fn roll(&self, rank: usize, rng: &mut SeededRng) -> usize {
        let (span, draw) = (self.thresholds.span(rank), rng.unit());
        // The last arc takes whatever rounding has left over.
        let bounds = &self.thresholds.weights[span.start..span.end - 1];
        self.thresholds.target_ids(rank)[bounds.partition_point(|&bound| bound <= draw)] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_arc_takes_what_rounding_leaves_over() {
        let thresholds = Rows::group(1, [(0, 7, 0.0), (0, 9, 0.0)].into_iter());
        assert_eq!(
            Sampler { thresholds, holding_times: Vec::new() }.roll(0, &mut SeededRng::new(0)),
            9
        );
    }
}
