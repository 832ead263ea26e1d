//! Iteration between proven bounds, for components in which a walk soon forgets its start.
//!
//! Elimination fills such a component in completely. But if what a walk collects at step k is,
//! from every start, between `low` and `high` times its chance of ending at step k, then the same
//! holds for all later steps. The bounds close at the rate of mixing, however rare the exits are.
//!
//! The nodes are cut into a few parts, and a step goes on while each move leads to an earlier part.
//! That is Gauss-Seidel iteration, but with a limit on the moves whose rounding adds up in a step.

use super::block::Block;
use super::real::Real;
use super::schedule::Schedule;

/// The chance that a step ends in place of a move, which keeps a periodic walk from swinging.
const LAZINESS: f64 = 0.0625;
const MOST_STEPS: usize = 1_000;
/// The bounds cost a good part of a step, so they are taken only once in so many.
const STEPS_BETWEEN_BOUNDS: usize = 4;
/// The steps within which the gap must halve, for the iteration to go on.
const PATIENCE: usize = 64;
/// The gap between the bounds, in rounding units, at which the iteration ends.
const GAP: f64 = 32.0;
/// The relative rounding error that it may gather before it gives up.
const ROUNDING: f64 = 1e-10;

/// What the walk from some node collects, and its chance of ending.
type Step<T> = [T; 2];

/// How an iteration ended.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Iterated {
    /// A bound on the error.
    pub(super) error: f64,
    pub(super) steps: usize,
}

/// How many numbers an iteration needs as its `room`. They may hold anything.
pub(super) fn room<T>(block: &Block<T>, schedule: &Schedule<T>) -> usize {
    4 * block.len() + 2 * schedule.parts.first().map_or(0, |part| part.nodes.len())
}

/// The walks from all nodes.
pub(super) struct Walk<'a, T> {
    schedule: &'a Schedule<T>,
    fixed: &'a [bool],
    /// The last step, and all steps so far.
    steps: &'a mut [Step<T>],
    sums: &'a mut [Step<T>],
    /// For the part at hand, the last step from where a move leads. Between parts it is 0.
    onward: &'a mut [Step<T>],
}

/// What a walk that has not ended will collect.
struct Tail<T> {
    rate: T,
    /// How far off that can leave any value, apart from rounding.
    gap: f64,
    /// The largest size that the rate may have.
    largest_rate: f64,
}

impl<'a, T: Real> Walk<'a, T> {
    /// Takes the first step towards x = inflow + Px, where the `fixed` nodes keep their `values`.
    pub(super) fn start(
        (block, schedule): (&Block<T>, &'a Schedule<T>),
        room: &'a mut [T],
        inflow: &[T],
        fixed: &'a [bool],
        values: &[T],
    ) -> Self {
        room.fill(T::ZERO);
        let (steps, rest) = room.as_chunks_mut().0.split_at_mut(block.len());
        let (sums, onward) = rest.split_at_mut(block.len());
        let mut walk = Self { schedule, fixed, steps, sums, onward };
        let moving = T::from_f64(1.0 - LAZINESS);
        walk.advance(|node| match fixed[node] {
            true => [values[node].clone(), T::ONE],
            false => [moving.times(&inflow[node]), moving.times(&block.exits[node])],
        });
        walk
    }

    /// Goes on to the solution. If the bounds close too slowly, it leaves `values` as they were.
    pub(super) fn solve(mut self, values: &mut [T]) -> Option<Iterated> {
        let mut earlier_gap = f64::INFINITY;
        for steps in 2..=MOST_STEPS.min((ROUNDING / self.schedule.rounding) as usize) {
            self.advance(|_| [T::ZERO, T::ZERO]);
            let rounding = steps as f64 * self.schedule.rounding;
            let is_due = steps % STEPS_BETWEEN_BOUNDS == 0;
            let Some(tail) = is_due.then(|| self.tail(rounding)).flatten() else { continue };
            let estimates = self.estimates(&tail.rate);
            let scale = estimates.clone().map(|value| value.to_f64().abs()).fold(0.0, f64::max);
            if tail.gap <= GAP * T::EPSILON * scale && tail.largest_rate <= 16.0 * scale {
                values.iter_mut().zip(estimates).for_each(|(value, estimate)| *value = estimate);
                let error = tail.gap + rounding * (scale + 2.0 * tail.largest_rate);
                return Some(Iterated { error, steps });
            }
            if steps % PATIENCE == 0
                && std::mem::replace(&mut earlier_gap, tail.gap) < 2.0 * tail.gap
            {
                return None;
            }
        }
        None
    }

    /// Takes the next step, which gets `source` from each node that it moves from.
    fn advance(&mut self, source: impl Fn(usize) -> Step<T>) {
        let Self { schedule, fixed, steps, sums, onward } = self;
        let (staying, moving) = (T::from_f64(LAZINESS), T::from_f64(1.0 - LAZINESS));
        let add = |sum: &mut Step<T>, weight: &T, step: &Step<T>| {
            sum.iter_mut().zip(step).for_each(|(sum, term)| sum.accumulate(weight, term));
        };
        for part in &schedule.parts {
            part.gather(steps, onward);
            for (node, onward) in part.nodes.clone().zip(onward.iter_mut()) {
                let (mut step, onward) = (source(node), std::mem::replace(onward, [T::ZERO; 2]));
                if !fixed[node] {
                    add(&mut step, &moving, &onward);
                    add(&mut step, &staying, &steps[node]);
                }
                sums[node].iter_mut().zip(&step).for_each(|(sum, term)| sum.increase(term));
                steps[node] = step;
            }
        }
    }

    /// Bounds the steps to come, if the last one allows that. The chances of having ended may be
    /// off by `rounding`.
    fn tail(&self, rounding: f64) -> Option<Tail<T>> {
        let alive = self.sums.iter().map(|[_, ended]| T::ONE.minus(ended).to_f64());
        let (alive, mut range) = ((alive.fold(0.0, f64::max) - rounding).max(0.0), None);
        for [collected, ending] in self.steps.iter().filter(|step| !step.iter().all(T::vanishes)) {
            let rate = (!ending.vanishes()).then(|| collected.over(ending))?;
            let (low, high) = range.get_or_insert_with(|| (rate.clone(), rate.clone()));
            if rate < *low {
                *low = rate;
            } else if rate > *high {
                *high = rate;
            }
        }
        let (low, high) = range.or((alive == 0.0).then_some((T::ZERO, T::ZERO)))?;
        let (rate, gap) = (low.plus(&high).times(&T::from_f64(0.5)), high.minus(&low).to_f64());
        let largest_rate = low.to_f64().abs().max(high.to_f64().abs());
        gap.is_finite().then_some(Tail { rate, gap: gap * alive, largest_rate })
    }

    fn estimates(&self, rate: &T) -> impl Iterator<Item = T> + Clone {
        self.sums.iter().map(|[collected, ended]| collected.plus(&rate.times(&T::ONE.minus(ended))))
    }
}

impl Walk<'_, f64> {
    /// The solution after only so many steps, and without a bound. The rate is taken over all
    /// starts together, which is near the truth long before the bounds are.
    pub(super) fn estimate(mut self, steps: usize, values: &mut [f64]) {
        (1..steps).for_each(|_| self.advance(|_| [0.0; 2]));
        let [collected, ending] = self.steps.iter().fold([0.0; 2], |[a, b], [c, d]| [a + c, b + d]);
        let rate = Some(collected / ending).filter(|rate| rate.is_finite()).unwrap_or(0.0);
        for (value, estimate) in values.iter_mut().zip(self.estimates(&rate)) {
            *value = estimate;
        }
    }
}
