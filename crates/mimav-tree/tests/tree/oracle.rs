//! Values, lines and strategies against their recursive definitions.

use mimav_tree::{Bounds, Kind, NodeId, Rational, Side, Strategy, Tree, TreeError, Value, ratio};
use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

use crate::{any_tree, exact, recipe, seeded};

fn mimav(tree: &Tree<Rational>, node: NodeId) -> Rational {
    let below = tree.children(node).map(|child| mimav(tree, child));
    match tree.kind(node) {
        Kind::Leaf => tree.leaf_value(node).unwrap().clone(),
        Kind::Max => below.max().unwrap(),
        Kind::Min => below.min().unwrap(),
        Kind::Avg => below.zip(tree.weights(node).iter()).map(|(value, w)| value * w).sum(),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn values_follow_the_definition(tree in any_tree()) {
        let values = tree.values();
        for node in tree.nodes() {
            prop_assert_eq!(&values[node], &mimav(&tree, node));
        }
        prop_assert_eq!(&tree.value(), &values[NodeId::ROOT]);
    }

    #[test]
    fn floats_agree_with_fractions(seed in any::<u64>()) {
        let exact = recipe().generate::<Rational>(seed).unwrap().value();
        let float = recipe().generate::<f64>(seed).unwrap().value();
        prop_assert!((exact.as_f64() - float).abs() < 1e-14);
    }

    #[test]
    fn the_best_line_gives_nothing_away(tree in any_tree()) {
        let line = tree.best_line();
        let leaf = *line.last().unwrap();
        prop_assert_eq!(tree.kind(leaf), Kind::Leaf);
        prop_assert_eq!(&tree.path_to(leaf), &line);
        for step in line.windows(2) {
            if tree.kind(step[0]) == Kind::Avg {
                let weights = tree.weights(step[0]);
                let taken = tree.children(step[0]).position(|child| child == step[1]).unwrap();
                prop_assert_eq!(Some(&weights[taken]), weights.iter().max());
            } else {
                prop_assert_eq!(mimav(&tree, step[0]), mimav(&tree, step[1]));
            }
        }
    }

    #[test]
    fn optimal_strategies_prove_the_value(tree in any_tree()) {
        for side in [Side::Max, Side::Min] {
            let strategy = tree.optimal_strategy(side);
            prop_assert_eq!(strategy.guarantee(&tree, &Bounds::unit()), mimav(&tree, NodeId::ROOT));
            let rebuilt = Strategy::new(&tree, side, strategy.nodes().iter().rev().copied());
            prop_assert_eq!(rebuilt, Ok(strategy));
        }
    }

    #[test]
    fn a_subtree_keeps_its_value(tree in any_tree(), pick in any::<usize>()) {
        let top = tree.node(pick % tree.node_count()).unwrap();
        let part = Tree::builder().subtree(&tree, top).build().unwrap();
        prop_assert_eq!(part.value(), mimav(&tree, top));
        prop_assert_eq!(part.node_count(), tree.descendants(top).len());
    }
}

fn strategy(tree: &Tree<Rational>, side: Side, nodes: &[usize]) -> Result<Strategy, TreeError> {
    Strategy::new(tree, side, nodes.iter().map(|&index| tree.node(index).unwrap()))
}

#[test]
fn omitted_outcomes_count_as_the_worst() {
    let tree = exact("avg(1/2, 1/2, 1/2)");
    let bound = |side| strategy(&tree, side, &[0, 1, 2]).unwrap().guarantee(&tree, &Bounds::unit());
    assert_eq!((bound(Side::Max), bound(Side::Min)), (ratio(1, 3), ratio(2, 3)));
}

#[test]
fn other_sets_of_nodes_are_not_strategies() {
    let tree = exact("max(min(0, 1), 1)");
    let culprit = |nodes| strategy(&tree, Side::Max, nodes).unwrap_err().node().unwrap().index();
    assert_eq!(culprit(&[4]), 0);
    assert_eq!(culprit(&[0, 1, 2, 3, 4]), 0);
    assert_eq!(culprit(&[0, 1, 2]), 1);
    assert_eq!(culprit(&[0, 2, 4]), 2);
}

#[test]
fn leaf_bounds_span_the_leaves() {
    let bounds = exact("max(2, min(-3, 7), 0)").leaf_bounds();
    assert_eq!((bounds.low(), bounds.high()), (&ratio(-3, 1), &ratio(7, 1)));
}

#[test]
fn a_mean_stays_between_its_values() {
    for value in [0.1, f64::MAX] {
        let text = format!("avg({})", vec![format!("{value:e}"); 11].join(","));
        assert_eq!(text.parse::<Tree>().unwrap().value(), value);
    }
}
