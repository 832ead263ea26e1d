//! Merging neighbouring points of a pmf, where the exact one would have too many.

use dashu_int::IBig;
use mimav_core::Scalar;
use mimav_core::work::{Meter, SizeLimit};

use super::{Pass, Pmf, Semiring};
use crate::Analysis;
use crate::circuit::{Circuit, Gates, Op};
use crate::error::Result;

/// Below this a pmf could not keep its true point and both its sides.
const FEWEST_POINTS: usize = 6;
const NO_LIMIT: SizeLimit = SizeLimit::new(u64::MAX, "steps");

/// How many points the inputs of each gate may keep. A gate gets steps in proportion to the leaves
/// below it, so the top gates, which matter most, are the finest.
pub(crate) struct Coarsening<'a, A> {
    steps_per_leaf: f64,
    most_points: usize,
    /// Counts the steps, and never refuses.
    pub(crate) pass: Pass<'a, A>,
}

/// A gate's pmf, true point and number of leaves.
struct Input<M> {
    pmf: Pmf<M>,
    truth: IBig,
    leaves: usize,
}

impl<S: Scalar> Analysis<'_, S> {
    pub(crate) fn coarsening<'a, A>(&'a self, semiring: &'a A) -> Coarsening<'a, A> {
        let mut pass = self.pass(semiring, "");
        (pass.steps, pass.support) = (Meter::new(NO_LIMIT), NO_LIMIT);
        // A bracket takes two passes, and sums with few repeats are slow steps.
        let steps = self.work_limit.min(1 << 36) as f64 / 8.0;
        Coarsening {
            steps_per_leaf: steps / self.model.tree.leaf_count() as f64,
            most_points: self.support_limit.max(FEWEST_POINTS),
            pass,
        }
    }
}

impl<A: Semiring> Coarsening<'_, A> {
    /// The pmf of a subtree, where `coarsen` reduces a pmf to about a given number of points,
    /// knowing the true one.
    pub(crate) fn pmf(
        &self,
        circuit: &Circuit,
        gates: Gates<'_>,
        coarsen: impl Fn(&mut Pmf<A::Mass>, usize, &IBig),
    ) -> Result<Pmf<A::Mass>> {
        // The number of leaves, and the sum of their depths.
        let (_, depths) = gates
            .fold(|_| Ok((1, 0)), |_, a: (u64, u64), b| Ok((a.0 + b.0, a.1 + b.1 + a.0 + b.0)))?;
        let mean_depth = depths.max(1) as f64 / gates.leaf_count() as f64;
        let share = self.steps_per_leaf / mean_depth / circuit.step() as f64;
        let limit = |input: &mut Input<A::Mass>, points: usize| {
            let points = points.clamp(FEWEST_POINTS, self.most_points);
            if input.pmf.len() > points {
                coarsen(&mut input.pmf, points, &input.truth);
            }
        };
        let mut top = gates.fold(
            |leaf| {
                let truth = circuit.classes[leaf.class as usize].truth.clone();
                Ok(Input { pmf: self.pass.leaf(&circuit.classes, leaf), truth, leaves: 1 })
            },
            |op, a, b| {
                let (truth, leaves) = (op.apply(&a.truth, &b.truth), a.leaves + b.leaves);
                let steps = (share * leaves as f64) as usize;
                let (mut short, mut long) = if a.pmf.len() < b.pmf.len() { (a, b) } else { (b, a) };
                limit(&mut short, if op == Op::Sum { steps.isqrt() } else { steps / 2 });
                limit(&mut long, steps / if op == Op::Sum { short.pmf.len() } else { 2 });
                let pmf = self.pass.join(circuit, op, &short.pmf, &long.pmf)?;
                Ok(Input { pmf, truth, leaves })
            },
        )?;
        limit(&mut top, self.most_points);
        Ok(top.pmf)
    }
}

/// Splits a pmf into runs no wider than its `parts`th part. The true point stands alone, so
/// that the absence of errors is never rounded. `is_full` may end a run early, given the next
/// mass and whether that begins a run anyway.
pub(crate) fn runs<'a, M>(
    pmf: &'a [(IBig, M)],
    parts: usize,
    truth: &'a IBig,
    mut is_full: impl FnMut(&M, bool) -> bool,
) -> Vec<&'a [(IBig, M)]> {
    let width = (&pmf[pmf.len() - 1].0 - &pmf[0].0) / parts;
    let (mut runs, mut start) = (Vec::new(), 0);
    for (at, (point, mass)) in pmf.iter().enumerate() {
        let first = &pmf[start].0;
        let begins = at == 0 || first == truth || point == truth || point - first > width;
        if (is_full(mass, begins) || begins) && at > 0 {
            runs.push(&pmf[start..at]);
            start = at;
        }
    }
    runs.push(&pmf[start..]);
    runs
}
