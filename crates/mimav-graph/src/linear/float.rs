//! Linear solves in `f64`, each with a bound on its error.

use mimav_core::Wide;
use mimav_core::work::TooLarge;
use prefetch_index::prefetch_index;

use super::block::{Block, magnitude};
use super::double::Double;
use super::elimination::Factors;
use super::iteration::{self, Iterated, Walk};
use super::plan::Plan;
use super::real::Real;
use super::schedule::Schedule;
use crate::Array;

/// A walk of more expected moves than this could be steered by what underflows.
const LONGEST_WALK: f64 = 1e250;
/// A relative error bound that is not worth sharpening.
const NEGLIGIBLE: f64 = 1e-13;
/// One that a few hundred solves would add up to more than the usual tolerance.
const NOTICEABLE: f64 = 1e-12;
/// The longest row that is searched for equal weights.
const MOST_POOLED: usize = 16;

#[derive(Debug)]
enum Method {
    /// Iteration, with its room and how it last ended.
    Iteration(Schedule<f64>, Array<f64>, Iterated),
    /// Elimination, and whether underflow is known to be harmless for all fixed sets.
    Plain(Plan, Factors<f64>, bool),
    /// Elimination in numbers that cannot underflow.
    Wide(Plan, Factors<Wide>, Block<Wide>),
}

/// Solves a [`Block`] in `f64`: by elimination, or by iteration where that would fill in.
#[derive(Debug)]
pub struct FloatSolver {
    pub(super) block: Block<f64>,
    method: Method,
}

impl FloatSolver {
    /// Chooses the method, and plans it.
    pub fn new(block: Block<f64>) -> Self {
        let plan = Plan::unless_iterating(&block.arcs);
        let method = plan.map_or_else(|| Method::iteration(&block), Method::plain);
        Self { block, method }
    }

    /// How many sweeps over the arcs are worth trying, if they may save a solve.
    pub fn sweeps_between_solves(&self) -> u64 {
        match &self.method {
            // Where a walk mixes quickly, a few sweeps tell all that more would.
            Method::Iteration(..) => 4,
            // Large fronts multiply faster than a sweep does, so the factors' size is the guide.
            Method::Plain(plan, ..) | Method::Wide(plan, ..) => {
                3 * plan.entries / self.block.arcs.arc_count() as u64
            }
        }
    }

    /// Whether tiny values keep their relative accuracy.
    pub fn is_direct(&self) -> bool {
        !matches!(self.method, Method::Iteration(..))
    }

    /// The value of one random move from `node`: its row of inflow + Px.
    #[inline(always)]
    pub fn mean(&self, node: usize, inflow: &[f64], values: &[f64]) -> f64 {
        self.block.mean(node, inflow, values)
    }

    /// Asks for the `values` that the [`mean`](Self::mean) of a node will soon read, if it exists.
    #[inline]
    pub fn prefetch(&self, node: usize, values: &[f64]) {
        if node < self.block.len() {
            self.block.arcs.targets(node).for_each(|target| prefetch_index(values, target));
        }
    }

    /// Solves x = inflow + Px at the nodes that are not `fixed`; the others keep their `values`.
    ///
    /// # Errors
    /// If the block mixes slowly, and its factors would have more than 2²⁷ entries.
    pub fn solve(
        &mut self,
        inflow: &[f64],
        fixed: &[bool],
        values: &mut [f64],
    ) -> Result<(), TooLarge> {
        while !self.try_method(inflow, fixed, values) {
            self.method = match &mut self.method {
                Method::Iteration(..) => Method::plain(Plan::new(&self.block.arcs)?),
                Method::Plain(plan, ..) | Method::Wide(plan, ..) => {
                    let wide = self.block.map(|&p| p.into());
                    Method::Wide(std::mem::take(plan), Factors::new(), wide)
                }
            };
        }
        Ok(())
    }

    /// Does what [`solve`](Self::solve) does to a few digits, for a small part of its cost. Returns
    /// whether the method has such a shortcut.
    pub fn estimate(&mut self, inflow: &[f64], fixed: &[bool], values: &mut [f64]) -> bool {
        let Method::Iteration(schedule, room, Iterated { steps: steps @ 24.., .. }) =
            &mut self.method
        else {
            return false;
        };
        Walk::start((&self.block, schedule), room, inflow, fixed, values)
            .estimate(*steps / 8, values);
        true
    }

    fn try_method(&mut self, inflow: &[f64], fixed: &[bool], values: &mut [f64]) -> bool {
        match &mut self.method {
            Method::Iteration(schedule, room, last) => {
                let walk = Walk::start((&self.block, schedule), room, inflow, fixed, values);
                return walk.solve(values).map(|found| *last = found).is_some();
            }
            Method::Plain(plan, factors, safe) => {
                factors.update(plan, &self.block, fixed);
                if !*safe {
                    let mut moves = vec![1.0; values.len()];
                    factors.solve(plan, &mut moves);
                    if magnitude(&moves) > LONGEST_WALK {
                        return false;
                    }
                    // Fixing nodes only shortens walks.
                    *safe = !fixed.contains(&true);
                }
            }
            Method::Wide(plan, factors, block) => factors.update(plan, block, fixed),
        }
        (0..values.len()).filter(|&node| !fixed[node]).for_each(|node| values[node] = inflow[node]);
        self.method.substitute(values);
        true
    }

    /// A bound on the error of the last solve: the better of one known in advance and one measured.
    /// It is infinite if a value has overflowed.
    pub fn error_bound(&self, inflow: &[f64], fixed: &[bool], values: &[f64]) -> f64 {
        // Each multiplier disturbs one row by a few roundings, and by the Markov chain tree
        // theorem that moves the solution by no more than twice as much.
        let relative =
            |plan: &Plan| 2.0 * f64::EPSILON * (plan.entries + values.len() as u64) as f64;
        let plan = match &self.method {
            Method::Iteration(.., last) => return last.error,
            Method::Plain(plan, ..) | Method::Wide(plan, ..) => plan,
        };
        let (size, mut measured) = (magnitude(values), f64::INFINITY);
        if let Method::Plain(plan, factors, _) = &self.method {
            let solve = |values: &mut [f64]| factors.solve(plan, values);
            for (worth, pooled) in [(NEGLIGIBLE, 1), (NOTICEABLE, MOST_POOLED)] {
                if measured.min(relative(plan) * size) > worth * size {
                    measured = self.measure(solve, inflow, fixed, values, pooled).min(measured);
                }
            }
        }
        if measured <= relative(plan) * size {
            return measured;
        }
        measured.min(relative(plan) * self.size_without_cancelling(inflow, fixed, values, size))
    }

    /// The largest value, which is `size`, as it would be if all that is collected were a gain.
    /// Rounding errors are in proportion to that.
    fn size_without_cancelling(
        &self,
        inflow: &[f64],
        fixed: &[bool],
        values: &[f64],
        size: f64,
    ) -> f64 {
        let sources =
            (0..values.len()).map(|node| if fixed[node] { values[node] } else { inflow[node] });
        let is_payoff = |(inflow, exit): (&f64, &f64)| inflow.abs() <= exit * size;
        if !(sources.clone().any(|x| x < 0.0) && sources.clone().any(|x| x > 0.0))
            || inflow.iter().zip(&self.block.exits).all(is_payoff)
        {
            return size;
        }
        let mut gains: Vec<_> = sources.map(f64::abs).collect();
        self.method.substitute(&mut gains);
        magnitude(&gains).max(size)
    }

    /// The error is the solution for the residual. That solution is not exact either, so what it
    /// leaves over, and all rounding in the residuals, is sent through the system in full.
    pub(super) fn measure(
        &self,
        solve: impl Fn(&mut [f64]),
        inflow: &[f64],
        fixed: &[bool],
        values: &[f64],
        pooled: usize,
    ) -> f64 {
        let mut rounding = vec![0.0; values.len()];
        let residual = self.residual(inflow, fixed, values, pooled, &mut rounding);
        let mut error = residual.clone();
        solve(&mut error);
        let left_over = self.residual(&residual, fixed, &error, 1, &mut rounding);
        rounding.iter_mut().zip(left_over).for_each(|(rounding, left)| *rounding += left.abs());
        solve(&mut rounding);
        magnitude(&error) + magnitude(&rounding)
    }

    /// inflow + Px − x, formed from differences between neighbours so that its rounding is small
    /// where the walk lingers. A bound on that rounding is added to `rounding`.
    ///
    /// In a row of up to `pooled` arcs, those of equal weight make one term. Equal weights were
    /// rounded alike, so a fair walk stays fair however long it is.
    fn residual(
        &self,
        inflow: &[f64],
        fixed: &[bool],
        x: &[f64],
        pooled: usize,
        rounding: &mut [f64],
    ) -> Vec<f64> {
        let mut residual = vec![0.0; x.len()];
        for node in (0..x.len()).filter(|&node| !fixed[node]) {
            let (arcs, mut sum, mut error) = (self.block.arcs.row(node), 0.0, 0.0);
            let mut add = |term: f64| {
                sum += term;
                // The weight, the difference and the product are rounded, and then the sum.
                error += 3.0 * term.abs() + f64::abs(sum);
            };
            if arcs.len() > pooled {
                arcs.for_each(|(target, weight)| add(weight * (x[target] - x[node])));
            } else {
                let rise = |to: usize| Double::from_f64(x[to]).minus(&Double::from_f64(x[node]));
                for (index, (_, weight)) in arcs.clone().enumerate() {
                    if arcs.clone().take(index).all(|arc| arc.1 != weight) {
                        let rises =
                            arcs.clone().filter(|arc| arc.1 == weight).map(|arc| rise(arc.0));
                        add(weight * rises.fold(Double::from_f64(0.0), |a, b| a.plus(&b)).to_f64());
                    }
                }
            }
            add(inflow[node]);
            add(-self.block.exits[node] * x[node]);
            residual[node] = sum;
            rounding[node] += f64::EPSILON / 2.0 * error;
        }
        residual
    }
}

impl Method {
    /// Turns a right-hand side into its solution, by the factors that are at hand.
    fn substitute(&self, values: &mut [f64]) {
        match self {
            Self::Iteration(..) => {}
            Self::Plain(plan, factors, _) => factors.solve(plan, values),
            Self::Wide(plan, factors, _) => {
                let mut wide: Vec<_> = values.iter().map(|&value| value.into()).collect();
                factors.solve(plan, &mut wide);
                values.iter_mut().zip(wide).for_each(|(value, wide)| *value = wide.as_f64());
            }
        }
    }

    fn iteration(block: &Block<f64>) -> Self {
        let schedule = Schedule::new(block);
        let room = Array::zeroed(iteration::room(block, &schedule));
        Self::Iteration(schedule, room, Iterated::default())
    }

    fn plain(plan: Plan) -> Self {
        Self::Plain(plan, Factors::new(), false)
    }
}
