//! Optimistic value iteration: sweep until the values seem to have converged, and then prove that
//! the truth lies within the tolerance on either side.

use mimav_core::Side;

use super::backup::shifted;
use super::component::{Component, Failure, is_huge};
use super::newton;
use super::sweep::Sweeper;
use crate::graph::Kind;
use crate::memory::with_copy;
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
        match prove(component, values, (&feedback, 4), choices) {
            Err(Failure::Unproved) => {}
            result => return result,
        }
    }
    let (mut sweeper, mut sweeps) = (Sweeper::new(component, &feedback), 0);
    loop {
        converge(component, &mut sweeper, budget, &mut sweeps, values)?;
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

/// Sweeps until the rest of the way looks short, or is seen to be past the budget.
fn converge(
    component: &Component<'_, f64>,
    sweeper: &mut Sweeper<'_>,
    budget: usize,
    sweeps: &mut usize,
    values: &mut [f64],
) -> Result<(), Failure> {
    let (mut before, mut earlier, mut checkpoint, mut slowest) = (Vec::new(), None, None, 0.5);
    while *sweeps < budget {
        before.clear();
        before.extend(component.nodes().map(|node| values[node]));
        for _ in 0..ROUND {
            component.check_stop()?;
            *sweeps += 1;
            if !sweeper.sweep(values) {
                return Ok(());
            }
        }
        let change =
            Change::of(component.nodes().zip(&before).map(|(node, old)| values[node] - old));
        let Some(earlier) = earlier.replace(change) else { continue };
        let rate = change.total / earlier.total;
        // The slowest part of the error is the one that remains, even if it was just skipped.
        slowest = if rate < 1.0 { rate.max(slowest) } else { slowest };
        let aim = (1.0 - slowest) * component.allowance(values) / 8.0;
        if change.largest <= aim {
            return Ok(());
        }
        let (then, was) = *checkpoint.get_or_insert((*sweeps, change.largest));
        if *sweeps >= then + budget / 12 {
            let periods = budget.saturating_sub(*sweeps) as f64 / (*sweeps - then) as f64;
            if change.largest * (change.largest / was).powf(periods) > aim {
                break;
            }
            checkpoint = Some((*sweeps, change.largest));
        }
        if change.continues(&earlier) {
            // Aitken's extrapolation: the changes to come are a geometric series.
            let rest = rate / (1.0 - rate);
            component
                .nodes()
                .zip(&before)
                .for_each(|(node, old)| values[node] += rest * (values[node] - old));
        }
    }
    Err(Failure::Unproved)
}

/// How the values changed in a round.
#[derive(Clone, Copy, Default)]
struct Change {
    net: f64,
    total: f64,
    largest: f64,
}

impl Change {
    fn of(differences: impl Iterator<Item = f64>) -> Self {
        differences.fold(Self::default(), |Self { net, total, largest }, by| Self {
            net: net + by,
            total: total + by.abs(),
            largest: largest.max(by.abs()),
        })
    }

    /// Whether this looks like the earlier change made smaller, with all values moving one way.
    fn continues(&self, earlier: &Self) -> bool {
        let rate = self.total / earlier.total;
        let agrees = |other: f64| (other - rate).abs() < (1.0 - rate) / 4.0;
        self.net.abs() > 0.99 * self.total
            && agrees(self.net / earlier.net)
            && agrees(self.largest / earlier.largest)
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
        with_copy(values, |bound| {
            let shift = |node: usize| bound[node] = shifted(&values[node], side, allowance / 2.0);
            component.nodes().for_each(shift);
            component.prove(side, bound, values, effort, choices)
        })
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
