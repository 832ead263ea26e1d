//! A proof that needs no attractor.
//!
//! Its first condition is that of `bounds`. For the second, a bound must fall strictly at each node
//! where play may not stay for ever: being bounded, it cannot do that without end. The proof fails
//! where such nodes tie on a cycle, but elsewhere it costs no more than a sweep.

use mimav_core::Side;

use super::backup::{lead, prefers, shifted, size, widest};
use super::component::Component;
use crate::graph::Kind;

pub(super) const SIDES: [Side; 2] = [Side::Max, Side::Min];

/// The sizes in a proof.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    /// How far a bound may be from the values. It begins half as far.
    pub(super) allowance: f64,
    /// What a bound keeps in hand at a node. It is above the rounding of any mean.
    pub(super) spare: f64,
}

impl Margins {
    pub(super) fn of(component: &Component<'_, f64>, values: &[f64]) -> Self {
        let arcs = component.nodes().map(|node| component.graph.arcs.span(node).len());
        let scale = size(component.nodes().map(|node| &values[node])).max(component.terms.scale);
        let (allowance, terms) = (component.terms.allowance(scale), arcs.max().unwrap_or(0) + 2);
        let spare = 2.0 * terms as f64 * f64::EPSILON * (scale + allowance) + f64::MIN_POSITIVE;
        Self { allowance, spare }
    }

    /// The error, if the `gaps` between the values and the bounds are all allowed.
    pub(super) fn error(&self, gaps: impl Iterator<Item = f64>) -> Option<f64> {
        Some(widest(gaps.map(f64::abs))).filter(|&gap| gap <= self.allowance && gap.is_finite())
    }
}

impl Component<'_, f64> {
    /// A node's bound for `side`, from the mean or the best of those of its successors.
    #[inline]
    pub(super) fn with_spare(&self, side: Side, bound: f64, is_mean: bool, spare: f64) -> f64 {
        shifted(
            &bound,
            side,
            if is_mean | self.must_leave(side, &bound, 0.0) { spare } else { 0.0 },
        )
    }
}

/// Tries to prove both bounds in one sweep, and returns the error. That suits values in which all
/// follows from a few `feedback` nodes.
pub(super) fn prove(
    component: &Component<'_, f64>,
    feedback: &[bool],
    values: &[f64],
    choices: &mut [u32],
) -> Option<f64> {
    let (graph, margins) = (component.graph, Margins::of(component, values));
    let start = |value: &f64| SIDES.map(|side| shifted(value, side, margins.allowance / 2.0));
    let mut bounds = Vec::from_iter(values.iter().map(|&value| [value; 2]));
    component.nodes().for_each(|node| bounds[node] = start(&values[node]));
    for node in component.nodes() {
        let next = match graph.kinds[node] {
            Kind::Decision(Side::Max) => best(component, node, Side::Max, &bounds, choices),
            Kind::Decision(Side::Min) => best(component, node, Side::Min, &bounds, choices),
            _ => {
                let (mut sums, reward) = ([0.0; 2], graph.reward(node).copied().unwrap_or(0.0));
                let total = graph.visit_outcomes(node, |target, weight| {
                    sums.iter_mut().zip(bounds[target]).for_each(|(sum, x)| *sum += weight * x);
                });
                sums.map(|sum| sum / total + reward)
            }
        };
        for (lane, side) in SIDES.into_iter().enumerate() {
            let bound =
                component.with_spare(side, next[lane], graph.is_chance(node), margins.spare);
            if feedback[node] && prefers(side, &bound, &bounds[node][lane]) {
                return None;
            }
            bounds[node][lane] = bound;
        }
    }
    let gaps =
        |node: usize| [0, 1].map(|lane| lead(SIDES[lane], &bounds[node][lane], &values[node]));
    margins.error(component.nodes().flat_map(gaps))
}

/// The best of each bound for the `mover`, whose choice is made by the one that is against them.
#[inline(always)]
fn best(
    component: &Component<'_, f64>,
    node: usize,
    mover: Side,
    bounds: &[[f64; 2]],
    choices: &mut [u32],
) -> [f64; 2] {
    let against = usize::from(mover == Side::Max);
    let (mut best, mut choice) = ([shifted(&0.0, mover.opponent(), f64::INFINITY); 2], 0);
    for (arc, target) in (0..).zip(component.graph.arcs.targets(node)) {
        let next = bounds[target];
        choice = if prefers(mover, &next[against], &best[against]) { arc } else { choice };
        best =
            [0, 1].map(|at| if prefers(mover, &next[at], &best[at]) { next[at] } else { best[at] });
    }
    choices[node] = choice;
    best
}
