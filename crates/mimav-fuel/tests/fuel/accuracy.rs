//! `f64` results against exact ones, and against their own error bounds.

use mimav_fuel::petgraph::graph::NodeIndex;
use mimav_fuel::{Chain, FuelError, Lattice, Node};
use mimav_tree::{Rational, SeededRng, Value};
use proptest::prelude::*;

use crate::support::{Sample, assert_close, assert_refused, grid, levels, listed, seeded, walk};

/// The values are within their bound, and so is what the `f64` policy really earns.
#[track_caller]
fn assert_bounded<N: Node>((float, exact): (Chain<N>, Chain<N, Rational>), fuel: u32) {
    let (found, truth) = (float.solve(fuel).unwrap(), exact.solve(fuel).unwrap());
    let (bound, earned) = (found.error_bound(), exact.evaluate(&found, fuel).unwrap());
    for node in float.nodes() {
        for fuel in 0..=fuel {
            let gap = found.value(node, fuel).unwrap() - truth.value(node, fuel).unwrap().as_f64();
            assert!(gap.abs() <= bound, "{node:?}, fuel {fuel}: off by {gap}, not {bound}");
        }
        let loss = truth.value(node, fuel).unwrap().as_f64() - earned[node].as_f64();
        assert!(loss <= 2.0 * bound, "the policy loses {loss} at {node:?}, not {bound}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn floats_keep_their_bound(seed: u64, inner in 1..=25usize) {
        assert_bounded(Sample::random(seed, inner, 3).both(), 3);
    }

    #[test]
    fn rare_arcs_are_solved_too(seed: u64, inner in 2..=14usize) {
        let (float, exact) = Sample::random(seed, inner, 2).with_rare_arcs(seed).both();
        let (steps, truth) = (float.expected_steps().unwrap(), exact.expected_steps().unwrap());
        steps.iter().for_each(|(node, steps)| assert_close(*steps, truth[node].as_f64()));
        assert_bounded((float, exact), 3);
    }
}

#[test]
fn a_gain_that_one_move_hides_is_found() {
    // Waiting at a or b gains about 1e-15 a move, and nearly 0.9 in the end.
    let arcs = "a b .999999999999999\na c 1e-15\nb a .999999999999999999\nb lose 1e-18\n\
                c win .1\nc lose .9";
    assert_close(*listed::<f64>(arcs).solve(1).unwrap().value(0, 1).unwrap(), 1_000.0 / 1_001.0);
    assert_bounded((listed(arcs), listed(arcs)), 2);
}

#[test]
fn grids_have_their_known_values() {
    assert_eq!(levels(&grid::<Rational>(7), [3, 3], 2)[2], "5282776600369/6414792384000");
    assert_bounded((grid(11), grid(11)), 3);
    for (side, fuel, value) in [(31, 4, 0.912_059_731_699), (101, 8, 0.979_789_871_891)] {
        let solution = grid::<f64>(side).solve(fuel).unwrap();
        assert_close(*solution.value([side / 2; 2], fuel).unwrap(), value);
        assert!(solution.error_bound() < 1e-10);
    }
}

#[test]
fn exits_below_the_range_of_floats_keep_their_odds() {
    // A walk on 0..=2001 that is pushed to the middle nine to one. The right exit is one step
    // further from there, so it is nine times as rare, and both are near 1e-954.
    let mut arcs = vec![(2, 0, 1), (2, 3, 9), (2_001, 1, 1), (2_001, 2_000, 9)];
    for node in 3..2_001 {
        let [left, right] = [[1, 9], [1, 1], [9, 1]][(node.cmp(&1_001) as i8 + 1) as usize];
        arcs.extend([(node, node - 1, left), (node, node + 1, right)]);
    }
    let chain = Sample { payoffs: vec![0, 1], nodes: 2_002, arcs }.chain::<f64>();
    assert_close(chain.harmonic_extension().unwrap()[NodeIndex::new(1_001)], 0.1);
    // One unit saves the last step on the right, which evens the odds.
    assert_close(*chain.solve(1).unwrap().value(NodeIndex::new(1_001), 1).unwrap(), 0.5);
    assert!(matches!(chain.expected_steps(), Err(FuelError::Inaccurate { .. })));
}

#[test]
fn a_large_random_graph_is_solved_by_iteration() {
    // Every node leaves with odds 1 : 2 between the sinks, so each is worth 2/3 without fuel.
    let (nodes, mut rng) = (4_000, SeededRng::new(1));
    let mut arcs = Vec::new();
    for node in 2..nodes {
        let rate = 1 + rng.below(5);
        arcs.extend([(node, 0, rate), (node, 1, 2 * rate)]);
        arcs.extend([(); 5].map(|()| (node, 2 + rng.below(3_998) as u32, 1_000_000_000_000_000)));
    }
    let rare = Sample { payoffs: vec![0, 1], nodes: nodes as usize, arcs }.chain::<f64>();
    assert_close(rare.harmonic_extension().unwrap()[NodeIndex::new(77)], 2.0 / 3.0);

    let chain = Sample::random(1, 4_000, 8).chain::<f64>();
    let solution = chain.solve(2).unwrap();
    let value = |node, fuel| *solution.value(node, fuel).unwrap();
    for node in chain.nodes().filter(|&node| chain.payoff(node).is_none()) {
        let drift = chain.arcs(node).map(|(to, p)| p * value(to, 2)).sum();
        let best = chain.arcs(node).map(|(to, _)| value(to, 1)).fold(drift, f64::max);
        assert!((best - value(node, 2)).abs() < 1e-11);
    }
}

#[test]
fn a_biased_lattice_is_full_of_near_ties() {
    let weights = [([1, 0], 9), ([-1, 0], 1), ([0, 1], 1), ([0, -1], 1)];
    fn biased<S: mimav_tree::Scalar>(weights: [([isize; 2], i32); 4]) -> Chain<[usize; 2], S> {
        let add = |lattice: Lattice<2, S>, (step, w)| lattice.step(step, S::from_points(w));
        let lattice = weights.into_iter().fold(Lattice::new([24, 5]), add);
        lattice
            .chain(|[x, y]| (x % 23 == 0).then(|| S::from_points((x + y % 2).min(9) as i32)))
            .unwrap()
    }
    assert_bounded((biased(weights), biased(weights)), 3);
    assert_bounded(
        (walk(60, [3, 7], [0.0, 1.0]), walk(60, [3, 7], [0, 1].map(Rational::from_points))),
        4,
    );
}

#[test]
fn a_tolerance_that_cannot_be_met_is_refused() {
    let refusal = grid::<f64>(11).tolerance(1e-17).unwrap().solve(1).unwrap_err();
    assert!(matches!(refusal, FuelError::Inaccurate { bound, allowed, .. } if bound > allowed));
    assert_eq!(grid::<Rational>(5).tolerance(0.0).unwrap().solve(1).unwrap().error_bound(), 0.0);
    for bad in [f64::NAN, -0.5] {
        let message = format!("the tolerance is {bad}, but must be at least 0");
        assert_refused(grid::<f64>(3).tolerance(bad), &message);
    }
}

#[test]
fn rounding_lifts_no_mean_above_its_terms() {
    for ways in 2..30 {
        let arcs: String =
            (0..ways).map(|sink| format!("s {sink} 1/{ways}\n{sink} .7\n")).collect();
        assert_eq!(levels(&listed::<f64>(&format!("{arcs}r win .5\nr lose .5")), 0, 1), ["0.7"; 2]);
    }
}

#[test]
fn a_long_fair_walk_gathers_little_error_at_each_level() {
    let solution = walk(20_000, [1, 1], [0.0, 1.0]).solve(2).unwrap();
    assert!(solution.error_bound() < 5e-12, "{}", solution.error_bound());
    let gap = |x: usize| (solution.value([x], 0).unwrap() - x as f64 / 20_000.0).abs();
    assert!((0..=20_000).all(|x| gap(x) <= solution.error_bound()));
}
