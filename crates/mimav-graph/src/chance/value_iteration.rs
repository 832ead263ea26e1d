//! Optimistic value iteration: sweep until the values seem to have converged, and then prove that
//! the truth lies within the tolerance on either side.

use mimav_core::Side;

use super::backup::shifted;
use super::component::{Component, Failure, is_huge};
use super::convergence::converge;
use super::sweep::Sweeper;
use super::{newton, strict};
use crate::graph::Kind;
use crate::memory::Array;
use crate::threads;

/// The sweeps over which the rate of convergence is measured.
const ROUND: usize = 4;

/// Solves a component if that takes no more than about `budget` sweeps, and returns the error.
/// Otherwise it leaves a guess in `values`.
pub(super) fn solve(
    component: &Component<'_, f64>,
    budget: usize,
    values: &mut [f64],
    choices: &mut [u32],
) -> Result<f64, Failure> {
    let feedback = component.feedback();
    if newton::solve(component, &feedback, values) {
        if let Some(error) = strict::prove(component, &feedback, values, choices) {
            return Ok(error);
        }
        match prove(component, values, (&feedback, 4), choices) {
            Err(Failure::Unproved) => {}
            result => return result,
        }
    }
    let (mut sweeper, mut sweeps) = (Sweeper::new(component, &feedback), 0);
    loop {
        let sweep = |values: &mut [f64]| sweeper.sweep(values);
        converge(component, (ROUND, sweep), budget, &mut sweeps, values)?;
        // A cycle can keep a value that an exit had only for a while, or that the start gave it.
        let slack = component.allowance(values) / 4.0;
        let stale = for_both_sides(component, choices, |side, choices| {
            component.stalling(side, values, slack, choices)
        });
        if stale.iter().all(Option::is_none) {
            return prove(component, values, (&feedback, sweeps + 2 * ROUND), choices);
        } else if component.terms.must_end.is_some() {
            return Err(Failure::Unproved);
        }
        for stale in stale.iter().flatten() {
            component.nodes().filter(|&node| stale[node]).for_each(|node| values[node] = 0.0);
        }
    }
}

fn prove(
    component: &Component<'_, f64>,
    values: &[f64],
    effort: (&[bool], usize),
    choices: &mut [u32],
) -> Result<f64, Failure> {
    let allowance = component.allowance(values);
    let [upper, lower] = for_both_sides(component, choices, |side, choices| {
        let bound = &mut Array::copy_of(values)[..];
        let shift = |node: usize| bound[node] = shifted(&values[node], side, allowance / 2.0);
        component.nodes().for_each(shift);
        component.prove(side, bound, values, effort, choices)
    });
    let error = upper?.max(lower?);
    if error <= allowance && error.is_finite() { Ok(error) } else { Err(Failure::Unproved) }
}

/// Runs a job for Max and for Min, side by side if that pays. Each sets its opponent's `choices`.
fn for_both_sides<R: Send>(
    component: &Component<'_, f64>,
    choices: &mut [u32],
    job: impl Fn(Side, &mut [u32]) -> R + Sync,
) -> [R; 2] {
    if component.terms.threads == 1 || !is_huge(component.members) {
        return [Side::Max, Side::Min].map(|side| job(side, choices));
    }
    let mut of_max = choices.to_vec();
    let results = threads::join(2, || job(Side::Max, choices), || job(Side::Min, &mut of_max));
    let is_max = |&node: &usize| component.graph.kinds[node] == Kind::Decision(Side::Max);
    component.nodes().filter(is_max).for_each(|node| choices[node] = of_max[node]);
    results.into()
}
