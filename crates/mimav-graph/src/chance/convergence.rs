//! Sweeping until the values seem to have converged. That proves nothing.

use super::component::{Component, Failure};
use crate::threads;

/// The nodes whose changes a thread sums at a time.
const SHARE: usize = 1 << 17;

/// Sweeps until the rest of the way looks short, or is seen to be past the budget. A `sweep` says
/// whether it changed a value. The rate of convergence is measured over `round` of them.
pub(super) fn converge(
    component: &Component<'_, f64>,
    (round, mut sweep): (usize, impl FnMut(&mut [f64]) -> bool),
    budget: usize,
    sweeps: &mut usize,
    values: &mut [f64],
) -> Result<(), Failure> {
    let (members, threads) = (component.members, component.terms.threads);
    let (mut before, mut earlier, mut checkpoint, mut slowest) =
        (vec![0.0; members.len()], None, None, 0.5);
    while *sweeps < budget {
        let shares = before.chunks_mut(SHARE).zip(members.chunks(SHARE));
        threads::for_each(threads, shares, |(before, nodes)| {
            before.iter_mut().zip(nodes).for_each(|(old, &node)| *old = values[node as usize]);
        });
        for _ in 0..round {
            component.check_stop()?;
            *sweeps += 1;
            if !sweep(values) {
                return Ok(());
            }
        }
        let mut change = Change::default();
        threads::in_order(
            threads,
            before.chunks(SHARE).zip(members.chunks(SHARE)),
            |(before, nodes)| {
                let each =
                    nodes.iter().zip(before).map(|(&n, &old)| Change::of(values[n as usize], old));
                each.fold(Change::default(), Change::and)
            },
            |share| change = change.and(share),
        );
        let Some(earlier) = earlier.replace(change) else { continue };
        let rate = change.total / earlier.total;
        // The slowest part of the error is the one that remains, even if it was just skipped.
        slowest = if rate < 1.0 { rate.max(slowest) } else { slowest };
        let aim = (1.0 - slowest) * component.terms.allowance(change.size) / 8.0;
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
    /// The size of the largest value.
    size: f64,
}

impl Change {
    fn of(new: f64, old: f64) -> Self {
        let net = new - old;
        Self { net, total: net.abs(), largest: net.abs(), size: new.abs() }
    }

    fn and(self, other: Self) -> Self {
        let larger = |this: f64, that: f64| if that > this { that } else { this };
        Self {
            net: self.net + other.net,
            total: self.total + other.total,
            largest: larger(self.largest, other.largest),
            size: larger(self.size, other.size),
        }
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
