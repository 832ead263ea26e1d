//! Iteration between proven bounds, for components in which a walk soon forgets its start.
//!
//! Elimination fills such a component in completely. But if what a walk collects at step k is,
//! from every start, between `low` and `high` times its chance of ending at step k, then the same
//! holds for all later steps. The bounds close at the rate of mixing, however rare the exits are.

use super::block::Block;
use super::real::Real;

/// The chance of not moving in a step, which keeps a periodic walk from swinging.
const LAZINESS: f64 = 0.125;
/// The nodes whose successors are fetched together.
const BATCH: usize = 128;
const MOST_STEPS: usize = 1_000;
/// The steps within which the gap must halve, for the iteration to go on.
const PATIENCE: usize = 64;
/// The gap between the bounds, in rounding units, at which the iteration ends.
const GAP: f64 = 32.0;
/// The relative rounding error that it may gather before it gives up.
const ROUNDING: f64 = 1e-10;

/// What happens at one step of the walk from some node.
#[derive(Clone)]
struct Step<T> {
    collected: T,
    ending: T,
    /// The chance of not having ended before.
    alive: T,
}

/// Solves x = inflow + Px at the nodes that are not fixed, and bounds the error. If the bounds
/// close too slowly, it leaves `values` as they were.
pub(super) fn solve<T: Real>(
    block: &Block<T>,
    inflow: &[T],
    fixed: &[bool],
    values: &mut [T],
) -> Option<f64> {
    let (staying, moving) = (T::from_f64(LAZINESS), T::from_f64(1.0 - LAZINESS));
    let first = |node: usize| match fixed[node] {
        true => Step { collected: values[node].clone(), ending: T::ONE, alive: T::ONE },
        false => Step {
            collected: moving.times(&inflow[node]),
            ending: moving.times(&block.exits[node]),
            alive: T::ONE,
        },
    };
    let mut steps: Vec<_> = (0..block.len()).map(first).collect();
    let (mut next, mut sums) = (steps.clone(), vec![T::ZERO; block.len()]);
    let degree = (0..block.len()).map(|node| block.arcs.span(node).len()).max()?;
    let step_rounding = (degree + 4) as f64 * T::EPSILON;
    let (mut earlier_gap, mut gathered) = (f64::INFINITY, Vec::new());
    for taken in 1..=MOST_STEPS.min((ROUNDING / step_rounding) as usize) {
        if let Some((middle, gap)) = remainder(&steps) {
            let estimates =
                sums.iter().zip(&steps).map(|(sum, step)| sum.plus(&middle.times(&step.alive)));
            let scale = estimates.clone().map(|value| value.to_f64().abs()).fold(0.0, f64::max);
            if gap <= GAP * T::EPSILON * scale {
                values.iter_mut().zip(estimates).for_each(|(value, estimate)| *value = estimate);
                return Some(gap + taken as f64 * step_rounding * scale);
            }
            if taken % PATIENCE == 0 && std::mem::replace(&mut earlier_gap, gap) < 2.0 * gap {
                return None;
            }
        }
        for (first, next) in (0..).step_by(BATCH).zip(next.chunks_mut(BATCH)) {
            // A loop that only gathers lets the processor wait for many cache misses at once.
            let nodes = first..first + next.len();
            gathered.clear();
            gathered.extend(
                block.arcs.targets_of(nodes.clone()).iter().map(|&to| steps[to as usize].clone()),
            );
            let offset = block.arcs.span(first).start;
            for (node, next) in nodes.zip(next) {
                sums[node].increase(&steps[node].collected);
                *next = Step { collected: T::ZERO, ending: T::ZERO, alive: T::ZERO };
                if !fixed[node] {
                    let span = block.arcs.span(node);
                    for (step, weight) in
                        gathered[span.start - offset..].iter().zip(&block.arcs.weights[span])
                    {
                        next.add(&moving.times(weight), step);
                    }
                    next.add(&staying, &steps[node]);
                }
            }
        }
        std::mem::swap(&mut steps, &mut next);
    }
    None
}

impl<T: Real> Step<T> {
    #[inline]
    fn add(&mut self, weight: &T, other: &Self) {
        self.collected.accumulate(weight, &other.collected);
        self.ending.accumulate(weight, &other.ending);
        self.alive.accumulate(weight, &other.alive);
    }
}

/// What a walk that is still alive will collect, and how far off that can leave any value.
fn remainder<T: Real>(steps: &[Step<T>]) -> Option<(T, f64)> {
    let alive = steps.iter().map(|step| step.alive.to_f64()).fold(0.0, f64::max);
    if alive == 0.0 {
        return Some((T::ZERO, 0.0));
    }
    let mut range = None;
    for step in steps.iter().filter(|step| !(step.ending.vanishes() && step.collected.vanishes())) {
        let rate = (!step.ending.vanishes()).then(|| step.collected.over(&step.ending))?;
        let (low, high) = range.get_or_insert_with(|| (rate.clone(), rate.clone()));
        if rate < *low {
            *low = rate;
        } else if rate > *high {
            *high = rate;
        }
    }
    let (low, high) = range?;
    let gap = high.minus(&low).to_f64() * alive;
    gap.is_finite().then(|| (low.plus(&high).times(&T::from_f64(0.5)), gap))
}
