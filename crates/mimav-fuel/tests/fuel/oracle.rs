//! The solver against brute force over all policies, on dense textbook elimination.

use mimav_fuel::Action;
use mimav_fuel::petgraph::graph::NodeIndex;
use mimav_tree::{Rational, Scalar, ratio};
use proptest::prelude::*;

use crate::support::{Sample, seeded};

/// Solves x = `fixed` where that is given, and x = `cost` + Px elsewhere.
fn gauss(sample: &Sample, fixed: &[Option<Rational>], cost: u8) -> Vec<Rational> {
    let size = sample.nodes;
    let mut rows = vec![vec![ratio(0, 1); size + 1]; size];
    for &(from, to, weight) in &sample.arcs {
        let row = &mut rows[from as usize];
        row[from as usize] += ratio(weight, 1);
        row[to as usize] -= ratio(weight, 1);
        row[size] += ratio(weight * u64::from(cost), 1);
    }
    for (node, value) in fixed.iter().enumerate() {
        if let Some(value) = value {
            rows[node].fill(ratio(0, 1));
            (rows[node][node], rows[node][size]) = (ratio(1, 1), value.clone());
        }
    }
    for node in 0..size {
        let pivot = rows[node].clone();
        for row in (0..size).filter(|&row| row != node) {
            let factor = -&rows[row][node] / &pivot[node];
            rows[row].iter_mut().zip(&pivot).for_each(|(entry, p)| entry.add_product(&factor, p));
        }
    }
    rows.iter().enumerate().map(|(node, row)| &row[size] / &row[node]).collect()
}

fn at_sinks(sample: &Sample, value: impl Fn(usize) -> i32) -> Vec<Option<Rational>> {
    (0..sample.nodes).map(|n| (n < sample.payoffs.len()).then(|| ratio(value(n), 1))).collect()
}

/// The best value of each node over all ways to act on one level, given the level below.
fn best_level(sample: &Sample, below: &[Rational]) -> Vec<Rational> {
    let mut policies = vec![at_sinks(sample, |sink| sample.payoffs[sink])];
    for node in sample.payoffs.len()..sample.nodes {
        let arcs = sample.arcs.iter().filter(|arc| arc.0 as usize == node && arc.2 > 0);
        let drifting = policies.clone();
        for (_, target, _) in arcs {
            policies.extend(drifting.iter().cloned().map(|mut policy| {
                policy[node] = Some(below[*target as usize].clone());
                policy
            }));
        }
    }
    let higher =
        |a: Vec<Rational>, b: Vec<_>| a.into_iter().zip(b).map(|(a, b)| a.max(b)).collect();
    policies.iter().map(|policy| gauss(sample, policy, 0)).reduce(higher).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_policy_is_better(seed: u64, inner in 1..=4usize) {
        let sample = Sample::random(seed, inner, 2);
        let solution = sample.chain::<Rational>().solve(3).unwrap();
        let mut expected = gauss(&sample, &at_sinks(&sample, |sink| sample.payoffs[sink]), 0);
        for fuel in 0..=3 {
            for (node, value) in expected.iter().enumerate() {
                prop_assert_eq!(solution.value(NodeIndex::new(node), fuel).unwrap(), value);
            }
            expected = best_level(&sample, &expected);
        }
    }

    #[test]
    fn the_plain_chain_matches_dense_elimination(seed: u64, inner in 1..=24usize) {
        let sample = Sample::random(seed, inner, 3);
        let chain = sample.chain::<Rational>();
        let is_one = |sink: NodeIndex| chain.payoff(sink).map(|_| sink.index() == 1).unwrap();
        let cases = [
            (chain.harmonic_extension(), at_sinks(&sample, |sink| sample.payoffs[sink]), 0),
            (chain.absorption_probabilities(is_one), at_sinks(&sample, |s| (s == 1).into()), 0),
            (chain.expected_steps(), at_sinks(&sample, |_| 0), 1),
        ];
        for (found, fixed, cost) in cases {
            let found: Vec<_> = found.unwrap().iter().map(|(_, value)| value.clone()).collect();
            prop_assert_eq!(found, gauss(&sample, &fixed, cost));
        }
    }

    #[test]
    fn every_query_agrees_with_the_definitions(seed: u64, inner in 1..=20usize) {
        let chain = Sample::random(seed, inner, 3).chain::<Rational>();
        let (solution, plain) = (chain.solve(7).unwrap(), chain.solve_by_deletion(7).unwrap());
        let top = chain.nodes().filter_map(|node| chain.payoff(node)).max().unwrap();
        for fuel in 1..=7 {
            let earned = chain.evaluate(&solution, fuel).unwrap();
            let (spending, saturated) = (solution.spend_set(fuel).unwrap(), chain.saturated_set(fuel));
            for node in chain.nodes() {
                let value = |node, fuel| solution.value(node, fuel).unwrap();
                prop_assert_eq!(value(node, fuel), plain.value(node, fuel).unwrap());
                prop_assert_eq!(value(node, fuel), &earned[node]);
                prop_assert_eq!(saturated.contains(&node), value(node, fuel) == top);
                let worth = value(node, fuel) - value(node, fuel - 1);
                prop_assert_eq!(solution.marginal_worth(node, fuel).unwrap(), worth);

                let Some(forced) = chain.arcs(node).map(|(to, _)| value(to, fuel - 1)).max() else { continue };
                prop_assert_eq!(solution.forced_value(node, fuel - 1).unwrap(), forced);
                let drift = Rational::mean(chain.arcs(node).map(|(to, p)| (p, value(to, fuel))));
                prop_assert_eq!(spending.contains(&node), *forced > drift);
                prop_assert_eq!(solution.action(node, fuel).unwrap() != Action::Drift, *forced > drift);
            }
        }
        let start = chain.nodes().last().unwrap();
        let target = solution.value(start, 2).unwrap();
        let least = (0..).find(|&fuel| solution.value(start, fuel).unwrap() >= target);
        prop_assert_eq!(chain.least_fuel(start, target).unwrap(), least);
    }
}
