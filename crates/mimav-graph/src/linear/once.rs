//! Solving a block that will not be met again, in any type of number.

use mimav_core::work::TooLarge;

use super::block::Block;
use super::elimination::Factors;
use super::exact::exact_plan;
use super::iteration::{self, Walk};
use super::plan::Plan;
use super::real::Real;
use super::schedule::Schedule;

/// Turns each inflow into its solution of x = inflow + Px. No error bound comes with them, so the
/// caller must check what it concludes.
pub(crate) fn solve_once<T: Real>(
    block: &Block<T>,
    mut inflows: &mut [Vec<T>],
) -> Result<(), TooLarge> {
    let (arcs, free) = (&block.arcs, vec![false; block.len()]);
    let plan = if T::EPSILON == 0.0 {
        exact_plan(arcs)?
    } else if let Some(plan) = Plan::unless_iterating(arcs) {
        plan
    } else {
        let schedule = Schedule::new(block);
        let stalled = T::with_zeros(iteration::room(block, &schedule), |room| {
            inflows.iter_mut().position(|values| {
                Walk::start((block, &schedule), room, values, &free, values).solve(values).is_none()
            })
        });
        let Some(stalled) = stalled else { return Ok(()) };
        inflows = &mut inflows[stalled..];
        Plan::new(arcs)?
    };
    let mut factors = Factors::new();
    factors.update(&plan, block, &free);
    inflows.iter_mut().for_each(|values| factors.solve(&plan, values));
    Ok(())
}
