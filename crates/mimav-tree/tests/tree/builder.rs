//! What the builder and the generators refuse.

use mimav_tree::{NodeId, RandomTree, Rational, Side, Tree, TreeBuilder, TreeError, ratio};

fn refusal(build: impl FnOnce(&mut TreeBuilder) -> &mut TreeBuilder) -> String {
    build(&mut Tree::builder()).build().unwrap_err().to_string()
}

#[test]
fn mistakes_name_their_node() {
    assert_eq!(refusal(|b| b), "the tree has no nodes");
    assert_eq!(refusal(|b| b.max().min().end().end()), "inner node 1 has no children");
    assert_eq!(refusal(|b| b.max().leaf(0.0)), "inner node 0 is never ended");
    assert_eq!(refusal(|b| b.max().leaf(0.0).leaf(f64::NAN).end()), "leaf 2 is NaN or infinite");
    assert!(refusal(|b| b.leaf(0.0).leaf(1.0)).contains("after its root"));
    assert!(refusal(|b| b.leaf(0.0).end()).contains("after its root"));
    assert!(refusal(|b| b.max().leaf(0.0).label("lost").end()).contains("after node 1"));
    assert!(refusal(|b| b.max().weight(1.0).leaf(0.0).end()).contains("node 1 has a weight"));
}

#[test]
fn weights_must_be_probabilities() {
    let pair =
        |first, second| refusal(|b| b.avg().weight(first).leaf(0.0).weight(second).leaf(1.0).end());
    assert_eq!(pair(0.5, 0.75), "the weights of AVG node 0 add up to 1.25, not 1");
    assert!(pair(1.5, -0.5).contains("node 2 has the weight -0.5"));
    assert!(pair(f64::NAN, 1.0).contains("node 1 has the weight NaN"));
    assert!(refusal(|b| b.avg().weight(1.0).leaf(0.0).leaf(1.0).end()).contains("only some"));
}

#[test]
fn rounded_float_weights_pass() {
    let mut builder = Tree::builder();
    builder.avg();
    (0..10).for_each(|payoff| _ = builder.weight(0.1).leaf(f64::from(payoff)));
    assert!((builder.end().build().unwrap().value() - 4.5).abs() < 1e-14);
}

#[test]
fn impossible_sizes_are_refused_at_once() {
    let too_many = |tree: Result<Tree, _>| {
        matches!(tree, Err(TreeError::TooManyNodes { limit: 0x1000_0000, .. }))
    };
    for (branching, height) in [(2, 28), (1, u32::MAX), (u32::MAX, u32::MAX)] {
        assert!(too_many(Tree::alternating(Side::Max, branching, height, |_| 0.0)));
        assert!(too_many(RandomTree::new(height).branching(branching..=branching).generate(0)));
    }
}

#[test]
fn bad_settings_are_named() {
    let recipe = || RandomTree::new(2);
    let refusals: [(Result<Tree, _>, _); 5] = [
        (Tree::alternating(Side::Max, 0, 1, |_| 0.0), "branching is 0, but must be at least 1"),
        (recipe().branching(0..=2).generate(0), "branching is 0..=2, but"),
        (recipe().leaf_values(1).generate(0), "leaf_values is 1, but"),
        (recipe().chance(f64::NAN).generate(0), "chance is NaN, but"),
        (recipe().early_leaves(1.5).generate(0), "early_leaves is 1.5, but"),
    ];
    for (refusal, start) in refusals {
        let message = refusal.unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn exact_values_may_not_grow_without_end() {
    let mut builder = Tree::<Rational>::builder();
    let (small, large) = (ratio(1, u64::MAX), ratio(u64::MAX - 1, u64::MAX));
    (0..3_000).for_each(|_| {
        _ = builder.avg().weight(large.clone()).leaf(ratio(0, 1)).weight(small.clone());
    });
    builder.leaf(ratio(1, 1));
    (0..3_000).for_each(|_| _ = builder.end());
    assert!(matches!(builder.build(), Err(TreeError::ValueTooLong { .. })));
}

#[test]
fn mapping_leaves_keeps_the_shape() {
    let tree = crate::exact("top = max(a = 1, avg(1/4: 2, 3/4: b = 3))");
    let mapped: Tree = tree.map_leaves(|node, _| node.index() as f64).unwrap();
    assert_eq!(mapped.to_string(), "top = max(a = 1, avg(0.25: 3, 0.75: b = 4))");
    assert_eq!(mapped.find("top"), Some(NodeId::ROOT));
}
