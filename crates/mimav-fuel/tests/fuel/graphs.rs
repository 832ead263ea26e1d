//! Users' graphs, sound and faulty.

use mimav_fuel::petgraph::graphmap::DiGraphMap;
use mimav_fuel::petgraph::stable_graph::StableDiGraph;
use mimav_fuel::{Action, Chain, ChainBuilder, ChainError, FuelError, Lattice};
use mimav_tree::{Rational, ratio};

use crate::support::{levels, walk};

/// The chain on these arcs, in which `w` pays `prize` and `l` pays −1.
fn build(
    builder: ChainBuilder,
    arcs: &[(char, char, f64)],
    prize: f64,
) -> Result<Chain<char>, ChainError> {
    let payoff = |sink| [('w', prize), ('l', -1.0)].iter().find(|p| p.0 == sink).map(|p| p.1);
    builder.build(&DiGraphMap::<_, f64>::from_edges(arcs), |arc| *arc.2, payoff)
}

#[test]
fn a_stable_graph_keeps_its_ids_across_removals() {
    let mut graph = StableDiGraph::<i32, Rational>::new();
    let [gone, start, low, also_gone, high, closed] =
        [0, 0, -4, 0, 2, 9].map(|f| graph.add_node(f));
    let arcs = [(gone, 4), (high, 1), (low, 2), (high, 1), (closed, 0)];
    graph.extend_with_edges(arcs.map(|(to, weight)| (start, to, ratio(weight, 4))));
    graph.remove_node(gone);
    graph.remove_node(also_gone);
    let payoff = |sink| Some(ratio(graph[sink], 1));
    let chain = Chain::from_graph(&graph, |arc| arc.weight().clone(), payoff).unwrap();

    assert!(chain.nodes().eq([start, low, high, closed]));
    assert!(chain.arcs(start).eq([(high, &ratio(1, 2)), (low, &ratio(1, 2))]));
    assert_eq!(levels(&chain, start, 1), ["-1", "2"]);
    let solution = chain.solve(1).unwrap();
    assert_eq!(solution.action(start, 1), Ok(Action::Spend(high)));
    assert!(matches!(solution.value(gone, 1), Err(FuelError::UnknownNode { .. })));
    let along_nothing = |_, _: u32| Action::Spend(closed);
    assert!(matches!(chain.evaluate(&along_nothing, 1), Err(FuelError::IllegalSteering { .. })));
}

#[test]
fn faults_name_their_node() {
    let refusal =
        |arcs: &[_], prize| build(ChainBuilder::new(), arcs, prize).unwrap_err().to_string();
    for (arcs, prize, cause) in [
        (&[('s', 'w', 0.5), ('s', 'l', 0.499_999)][..], 1.0, "node 's' add up to 0.999999,"),
        (&[('s', 'w', 0.0)], 1.0, "node 's' add up to 0,"),
        (&[('s', 'w', 1.5), ('s', 'l', -0.5)], 1.0, "node 's' to 'l' has weight -0.5"),
        (&[('s', 'w', f64::NAN)], 1.0, "node 's' to 'w' has weight NaN"),
        (&[('s', 'w', f64::INFINITY)], 1.0, "node 's' to 'w' has weight inf"),
        (&[('s', 'x', 1.0)], 1.0, "node 'x' has neither arcs nor a payoff"),
        (&[('s', 'w', 1.0)], f64::NAN, "node 'w' has payoff NaN"),
        (&[('s', 'w', 1.0)], 1e308, "node 'w' has payoff 1e308"),
        (&[('s', 'x', 1.0), ('x', 'x', 1.0)], 1.0, "node 'x' cannot reach a sink"),
    ] {
        assert!(refusal(arcs, prize).contains(cause), "{}", refusal(arcs, prize));
    }
}

#[test]
fn exact_probabilities_must_add_up_exactly() {
    let graph =
        DiGraphMap::<_, Rational>::from_edges([(0, 1, ratio(1, 1)), (0, 2, ratio(1, 1u128 << 99))]);
    let chain = Chain::from_graph(&graph, |arc| arc.2.clone(), |_| Some(ratio(0, 1)));
    let message = chain.unwrap_err().to_string();
    assert!(message.contains(&format!("node 0 add up to {}/", (1u128 << 99) + 1)), "{message}");
}

#[test]
fn weights_of_any_size_are_normalised_on_request() {
    for unit in [5e-324, 1.0, 5e307] {
        let arcs = [('s', 'w', 3.0 * unit), ('s', 'l', unit), ('w', 'w', 7.0)];
        let chain = build(ChainBuilder::new().normalise(), &arcs, 1.0).unwrap();
        assert!((chain.harmonic_extension().unwrap()['s'] - 0.5).abs() < 1e-15);
    }
}

#[test]
fn a_chain_may_be_empty_or_all_sinks() {
    let empty = build(ChainBuilder::new(), &[], 1.0).unwrap();
    assert!(empty.solve(u32::MAX).unwrap().spend_set(7).unwrap().is_empty());
    assert!(empty.saturated_set(1).is_empty());
    assert_eq!(levels(&walk(1, [1, 1], [3.0, 4.0]), [1], 1), ["4", "4"]);
}

#[test]
fn a_lattice_reflects_at_its_walls_and_has_a_limit() {
    let chain = Lattice::new([3, 1]).chain(|[x, _]| (x == 2).then(|| ratio(1, 1))).unwrap();
    assert!(chain.arcs([0, 0]).eq([([0, 0], &ratio(3, 4)), ([1, 0], &ratio(1, 4))]));
    assert_eq!(chain.expected_steps().unwrap()[[0, 0]], ratio(12, 1));
    let refusal = Lattice::new([usize::MAX; 3]).chain(|_| Some(0.0)).unwrap_err();
    assert!(matches!(refusal, ChainError::TooLarge { .. }));
}
