//! Optimistic value iteration on a huge component whose arcs lead anywhere.
//!
//! Only `tiles` can sweep such a graph quickly, so they also make the proof, which is that of
//! `strict`.

use super::backup::{lead, prefers, shifted};
use super::component::{Component, Failure};
use super::convergence::converge;
use super::strict::{Margins, SIDES};
use super::tiles::Tiles;
use crate::giant::branches_like_a_tree;
use crate::memory::Array;

/// In such a graph all parts of the error but one die away within so many sweeps.
const ROUND: usize = 2;

pub(super) fn suits(component: &Component<'_, f64>) -> bool {
    let mut sample = component.members.iter().step_by(component.members.len().div_ceil(4));
    sample.any(|&node| branches_like_a_tree(node, |node| component.graph.successors(node)))
}

/// Brings `values` near a fixed point within about `budget` sweeps. Returns the error, if it can be
/// proved in this way.
pub(super) fn solve(
    component: &Component<'_, f64>,
    budget: usize,
    values: &mut [f64],
    choices: &mut [u32],
) -> Result<Option<f64>, Failure> {
    let (mut tiles, mut sweeps) = (Tiles::new(component), 0);
    let sweep = |values: &mut [f64]| tiles.sweep(values, |new, _| new, |new, old| new != old);
    converge(component, (ROUND, sweep), budget, &mut sweeps, values)?;

    let margins = Margins::of(component, values);
    // Beside what the exits take off a bound in each sweep, this is still small.
    let spare = margins.spare.max(margins.allowance / 4_096.0);
    let (mut bound, mut error) = (Array::copy_of(values), 0.0);
    let bound = &mut bound[..];
    for side in SIDES {
        let shift = |node| bound[node] = shifted(&values[node], side, margins.allowance / 2.0);
        component.nodes().for_each(shift);
        let adjust = |value, is_mean| component.with_spare(side, value, is_mean, spare);
        // Once no value has moved outward, each is beyond what follows from the final ones.
        let mut tries = 0..sweeps;
        while tiles.sweep(bound, adjust, |new, old| prefers(side, &new, &old)) {
            component.check_stop()?;
            let Some(_) = tries.next() else { return Ok(None) };
        }
        tiles.choose(component.graph, side.opponent(), bound, choices);
        let gaps = component.nodes().map(|node| lead(side, &bound[node], &values[node]));
        let Some(gap) = margins.error(gaps) else { return Ok(None) };
        error = gap.max(error);
    }
    Ok(Some(error))
}

#[cfg(test)]
mod tests {
    use mimav_core::{Rational, Scalar, SeededRng, Side, Stop, Value};

    use super::*;
    use crate::chance::component::Terms;
    use crate::{Endless, Graph, Objective, Solver};

    const ENDS: u32 = 4;
    const NODES: u32 = 24;

    /// A small graph with ties and cycles. With one side, moves cost something and play must end.
    /// A node with a `forced` move has no other.
    fn random<S: Scalar>(
        seed: u64,
        sides: &[Side],
        forced: impl Fn(u32) -> Option<u32>,
    ) -> Graph<S> {
        let (mut rng, mut graph) = (SeededRng::new(seed), Graph::new());
        for payoff in [-2, 0, 1, 3] {
            graph.push_terminal(S::from_points(payoff)).unwrap();
        }
        for node in ENDS..NODES {
            let count = 2 + rng.index(3);
            let arcs = [(); 4].map(|()| (rng.below(NODES.into()) as u32, 1 + rng.below(3)));
            let (arcs, cost) = (&arcs[..count], S::from_points(i32::from(sides.len() == 1)));
            let real = |&(to, weight): &_| (to, S::from_ratio(weight, 1), cost.clone());
            match rng.index(4) {
                0 => graph.push_chance(arcs),
                1 => graph.push_transitions(&Vec::from_iter(arcs.iter().map(real))),
                kind => {
                    let kept = forced(node).map_or(arcs, |arc| &arcs[arc as usize..][..1]);
                    graph.push_decision(sides[kind % sides.len()], kept.iter().map(|arc| arc.0))
                }
            }
            .unwrap();
        }
        graph
    }

    /// Only a huge component comes here, so the public tests can afford few cases.
    #[test]
    fn what_is_proved_is_true_of_the_values_and_of_both_strategies() {
        let (stop, members, mut proved) = (Stop::new(), Vec::from_iter((ENDS..NODES).rev()), 0);
        for seed in 0..400 {
            let (sides, must_end, endless) = match seed % 4 {
                0 => (&[Side::Min][..], Some(Side::Min), Endless::Favours(Side::Max)),
                _ => (&[Side::Max, Side::Min][..], None, Endless::Zero),
            };
            let graph = &random::<f64>(seed, sides, |_| None);
            let terms = Terms { must_end, tolerance: 1e-9, scale: 3.0, threads: 1, stop: &stop };
            // A wild guess leaves values on cycles that no play can get.
            let guess = |node| graph.payoff(node).copied().unwrap_or((seed % 3) as f64 - 1.0);
            let (mut values, mut choices) =
                (Vec::from_iter((0..NODES).map(guess)), [0; NODES as usize]);
            let component = Component { graph, members: &members, terms };
            let Ok(Some(error)) = solve(&component, 600, &mut values, &mut choices) else {
                continue;
            };
            proved += 1;
            for bound in [None, Some(Side::Max), Some(Side::Min)] {
                let is_bound = |&node: &u32| {
                    bound.is_some_and(|side| {
                        graph.kinds[node as usize] == crate::graph::Kind::Decision(side)
                    })
                };
                let forced = |node| Some(node).filter(is_bound).map(|node| choices[node as usize]);
                let exact = random::<Rational>(seed, sides, forced);
                let truth =
                    Solver::new().solve_for(&exact, &Objective::new().endless(endless)).unwrap();
                for (node, value) in (0..).zip(&values) {
                    let gap = (truth.value(node).unwrap().as_f64() - value).abs();
                    assert!(gap <= error && error < 1e-7, "seed {seed}, node {node}, {bound:?}");
                }
            }
        }
        assert!((100..400).contains(&proved), "{proved} were proved");
    }
}
