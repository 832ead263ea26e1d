//! Iteration between proven bounds, for components in which a walk soon forgets its start.
//!
//! Elimination fills such a component in completely. But if what a walk collects at step k is,
//! from every start, between `low` and `high` times its chance of ending at step k, then the same
//! holds for all later steps. The bounds close at the rate of mixing, however rare the exits are.

use super::block::Block;
use super::real::Real;

/// The chance of not moving in a step, which keeps a periodic walk from swinging.
const LAZINESS: f64 = 0.125;
/// How many arcs ahead a successor is fetched, so that many cache misses overlap.
const AHEAD: usize = 32;
const MOST_STEPS: usize = 1_000;
/// The steps within which the gap must halve, for the iteration to go on.
const PATIENCE: usize = 64;
/// The gap between the bounds, in rounding units, at which the iteration ends.
const GAP: f64 = 32.0;
/// The relative rounding error that it may gather before it gives up.
const ROUNDING: f64 = 1e-10;

/// What happens at one step of the walk from some node: what it collects, its chance of ending, and
/// its chance of not having ended before.
type Step<T> = [T; 3];

/// Solves x = inflow + Px at the nodes that are not fixed, and bounds the error. If the bounds
/// close too slowly, it leaves `values` as they were.
pub(super) fn solve<T: Real>(
    block: &Block<T>,
    inflow: &[T],
    fixed: &[bool],
    values: &mut [T],
) -> Option<f64> {
    let moving = T::from_f64(1.0 - LAZINESS);
    let first = |node: usize| match fixed[node] {
        true => [values[node].clone(), T::ONE, T::ONE],
        false => [moving.times(&inflow[node]), moving.times(&block.exits[node]), T::ONE],
    };
    let twice = (0..block.len()).chain(0..block.len()).flat_map(first).collect();
    T::with_random_access(twice, |twice| {
        iterate(block, fixed, twice.as_chunks_mut().0.split_at_mut(block.len()), values)
    })
}

fn iterate<'a, T: Real>(
    block: &Block<T>,
    fixed: &[bool],
    (mut steps, mut next): (&'a mut [Step<T>], &'a mut [Step<T>]),
    values: &mut [T],
) -> Option<f64> {
    let mut sums = vec![T::ZERO; block.len()];
    let degree = (0..block.len()).map(|node| block.arcs.span(node).len()).max()?;
    let step_rounding = (degree + 4) as f64 * T::EPSILON;
    let mut earlier_gap = f64::INFINITY;
    for taken in 1..=MOST_STEPS.min((ROUNDING / step_rounding) as usize) {
        if let Some((middle, gap)) = remainder(steps) {
            let estimates =
                sums.iter().zip(&*steps).map(|(sum, [.., alive])| sum.plus(&middle.times(alive)));
            let scale = estimates.clone().map(|value| value.to_f64().abs()).fold(0.0, f64::max);
            if gap <= GAP * T::EPSILON * scale {
                values.iter_mut().zip(estimates).for_each(|(value, estimate)| *value = estimate);
                return Some(gap + taken as f64 * step_rounding * scale);
            }
            if taken % PATIENCE == 0 && std::mem::replace(&mut earlier_gap, gap) < 2.0 * gap {
                return None;
            }
        }
        sums.iter_mut().zip(&*steps).for_each(|(sum, [collected, ..])| sum.increase(collected));
        advance(block, fixed, steps, next);
        std::mem::swap(&mut steps, &mut next);
    }
    None
}

/// Finds the `next` step from every node.
fn advance<T: Real>(block: &Block<T>, fixed: &[bool], steps: &[Step<T>], next: &mut [Step<T>]) {
    let (staying, moving) = (T::from_f64(LAZINESS), T::from_f64(1.0 - LAZINESS));
    let targets = block.arcs.all_targets();
    for (node, next) in next.iter_mut().enumerate() {
        let mut sum = [T::ZERO, T::ZERO, T::ZERO];
        let mut add = |weight: &T, step: &Step<T>| {
            sum.iter_mut().zip(step).for_each(|(sum, part)| sum.accumulate(weight, part));
        };
        if !fixed[node] {
            for arc in block.arcs.span(node) {
                if let Some(&later) = targets.get(arc + AHEAD) {
                    prefetch_index::prefetch_index(steps, later as usize);
                }
                add(&moving.times(&block.arcs.weights[arc]), &steps[targets[arc] as usize]);
            }
            add(&staying, &steps[node]);
        }
        *next = sum;
    }
}

/// What a walk that is still alive will collect, and how far off that can leave any value.
fn remainder<T: Real>(steps: &[Step<T>]) -> Option<(T, f64)> {
    let alive = steps.iter().map(|[.., alive]| alive.to_f64()).fold(0.0, f64::max);
    if alive == 0.0 {
        return Some((T::ZERO, 0.0));
    }
    let mut range = None;
    for [collected, ending, _] in steps.iter().filter(|step| !step[..2].iter().all(T::vanishes)) {
        let rate = (!ending.vanishes()).then(|| collected.over(ending))?;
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
