//! A chain's numbers, by rank.

use std::ops::Range;

use mimav_core::Scalar;
use mimav_graph::Rows;
use mimav_graph::linear::magnitude;

use super::order::{Order, Segment};
use super::weights::rescale;

#[derive(Debug)]
pub(crate) struct Matrix<S> {
    /// The jump chain: where a walk goes once it leaves a node. Waiting in a self-loop changes no
    /// payoff.
    pub(crate) jumps: Rows<S>,
    /// The probabilities as given, if self-loops make them differ from `jumps`.
    with_loops: Option<Rows<S>>,
    /// The sinks' payoffs, which also says how many sinks there are.
    pub(crate) payoffs: Vec<S>,
    pub(crate) segments: Vec<Segment>,
    /// The size of number whose rounding reaches even the values near 0. That is the largest payoff
    /// if payoffs of both signs can cancel, and otherwise 0.
    pub(crate) noise: f64,
    /// The relative rounding error that means over successors gather along the worst walk.
    worst_rounding: f64,
    /// The same along a walk that drifts, in expectation.
    drifting_rounding: f64,
}

impl<S: Scalar> Matrix<S> {
    /// Renumbers `rows`, and drops the arcs of the sinks.
    pub(super) fn new(rows: &Rows<S>, payoffs: Vec<S>, order: &Order) -> Self {
        let renumbered = |keep_loops: bool| {
            let mut ranked = Rows::with_capacity(rows.len(), rows.arc_count());
            for (rank, node) in order.nodes.iter().map(|&node| node as usize).enumerate() {
                let arcs = rows.row(node).filter(|&(target, _)| keep_loops || target != node);
                for (target, weight) in arcs.filter(|_| rank >= payoffs.len()) {
                    ranked.push(target, weight.clone());
                }
                let weights = ranked.end_row();
                if (1..rows.span(node).len()).contains(&weights.len()) {
                    rescale(weights);
                }
            }
            ranked.renumber_targets(&order.ranks);
            ranked
        };
        let has_loops = rows.pairs().any(|(from, to)| from == to);
        let (jumps, with_loops) = (renumbered(false), has_loops.then(|| renumbered(true)));
        let segments = order.segments.clone();
        let (worst_rounding, drifting_rounding) = rounding(&jumps, &segments);
        let cancels = payoffs.iter().any(S::is_negative) && payoffs.iter().any(S::is_positive);
        let noise = if cancels && !S::EXACT { magnitude(&payoffs) } else { 0.0 };
        Self { jumps, with_loops, payoffs, segments, noise, worst_rounding, drifting_rounding }
    }

    pub(crate) fn len(&self) -> usize {
        self.jumps.len()
    }

    /// The ranks of the nodes that are not sinks.
    pub(crate) fn inner(&self) -> Range<usize> {
        self.payoffs.len()..self.len()
    }

    /// The probabilities with their self-loops.
    pub(crate) fn given(&self) -> &Rows<S> {
        self.with_loops.as_ref().unwrap_or(&self.jumps)
    }

    /// The expected steps until the walk leaves a node that is not a sink. The chance of
    /// leaving is a sum, since 1 minus the chance of staying can lose all its digits.
    pub(crate) fn holding_time(&self, rank: usize) -> S {
        let leaving = self.given().row(rank).filter(|arc| arc.0 != rank).map(|arc| arc.1);
        let stays = self.given().span(rank).len() != self.jumps.span(rank).len();
        if stays { S::one().divided_by(&S::total(leaving)) } else { S::one() }
    }

    /// A value for each node: the payoffs, and 0 for the rest.
    pub(crate) fn boundary(&self) -> Vec<S> {
        let mut values = self.payoffs.clone();
        values.resize(self.len(), S::zero());
        values
    }

    /// Whether `a` is larger than `b` by more than the rounding of a short sum.
    #[inline]
    pub(crate) fn clearly_exceeds(&self, a: &S, b: &S) -> bool {
        if S::EXACT {
            a.exceeds(b)
        } else {
            a.as_f64() - b.as_f64() > 4.0 * f64::EPSILON * (a.as_f64().abs() + self.noise)
        }
    }

    /// The relative error that rounding outside the linear solves can cause with this much fuel.
    pub(crate) fn rounding(&self, fuel: u32) -> f64 {
        self.worst_rounding.min(self.drifting_rounding * (f64::from(fuel) + 1.0))
    }
}

/// The worst and the expected rounding error that a walk gathers, over all starts.
fn rounding<S: Scalar>(jumps: &Rows<S>, segments: &[Segment]) -> (f64, f64) {
    if S::EXACT {
        return (0.0, 0.0);
    }
    let own = |rank| match jumps.span(rank).len() {
        1 => f64::EPSILON / 2.0,
        terms => (terms + 1) as f64 * f64::EPSILON,
    };
    let larger = |a: (f64, f64), b: (f64, f64)| (a.0.max(b.0), a.1.max(b.1));
    let mut errors = vec![(0.0, 0.0); jumps.len()];
    for segment in segments {
        match segment {
            Segment::Acyclic(ranks) => ranks.clone().for_each(|rank| {
                let add = |(worst, mean): (f64, f64), (target, weight): (usize, &S)| {
                    (worst.max(errors[target].0), mean + weight.as_f64() * errors[target].1)
                };
                let (worst, mean) = jumps.row(rank).fold((0.0, 0.0), add);
                errors[rank] = (worst + own(rank), mean + own(rank));
            }),
            Segment::Cyclic { ranks, .. } => {
                let targets = ranks.clone().flat_map(|rank| jumps.targets(rank));
                let exits = targets.filter(|&target| target < ranks.start);
                let (worst, mean) = exits.map(|exit| errors[exit]).fold((0.0, 0.0), larger);
                let leaving = ranks.clone().map(own).fold(0.0, f64::max);
                errors[ranks.clone()].fill((worst + leaving, mean + leaving));
            }
        }
    }
    errors.into_iter().fold((0.0, 0.0), larger)
}
