//! mimav-tree, through its public API.

mod builder;
mod decision;
mod efg;
mod fuzz;
mod notation;
mod oracle;
mod scale;
#[cfg(feature = "serde")]
mod stored;
mod text;
mod unfold;
mod units;

use mimav_tree::{RandomTree, Rational, Tree};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// Ragged trees with every kind of node.
fn recipe() -> RandomTree {
    RandomTree::new(4)
        .branching(1..=3)
        .chance(0.3)
        .weighted()
        .early_leaves(0.2)
        .mixed_turns()
        .leaf_values(5)
}

fn any_tree() -> impl Strategy<Value = Tree<Rational>> {
    any::<u64>().prop_map(|seed| recipe().generate(seed).unwrap())
}

fn on_a_small_stack(job: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(job).unwrap().join().unwrap();
}

fn exact(text: &str) -> Tree<Rational> {
    text.parse().unwrap()
}
