//! Solving a block that will not be met again, in any type of number.

use mimav_core::work::TooLarge;

use super::block::Block;
use super::elimination::Factors;
use super::exact::exact_plan;
use super::iteration;
use super::plan::Plan;
use super::real::Real;
use super::schedule::Schedule;

/// Turns each inflow into its solution of x = inflow + Px. No error bound comes with them, so the
/// caller must check what it concludes.
pub(crate) fn solve_once<T: Real>(
    block: &Block<T>,
    inflows: &mut [Vec<T>],
) -> Result<(), TooLarge> {
    let (arcs, free) = (block.arcs.map(|_| ()), vec![false; block.len()]);
    let mut plan =
        if T::EPSILON == 0.0 { Some(exact_plan(&arcs)?) } else { Plan::unless_iterating(&arcs) };
    let (mut factors, mut schedule) =
        (Factors::new(), plan.is_none().then(|| Schedule::new(block)));
    for values in inflows {
        if let Some(order) = &schedule
            && iteration::solve((block, order), &values.clone(), &free, values).is_none()
        {
            (schedule, plan) = (None, Some(Plan::new(&arcs)?));
        }
        if let Some(plan) = &plan {
            factors.update(plan, block, &free);
            factors.solve(plan, values);
        }
    }
    Ok(())
}
