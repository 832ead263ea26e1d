//! Deep and large trees: no recursion, and little memory.

use mimav_tree::{Bounds, Constant, Extent, Side, Tree, Unfolding, unfold};

use crate::on_a_small_stack;

const MILLION: u32 = 1_000_000;

#[test]
fn a_chain_a_million_deep_needs_no_stack() {
    on_a_small_stack(|| {
        let chain = Tree::alternating(Side::Max, 1, MILLION, |_| 0.5).unwrap();
        assert_eq!((chain.value(), chain.best_line().len()), (0.5, chain.node_count()));
        assert_eq!(chain.optimal_strategy(Side::Min).guarantee(&chain, &Bounds::unit()), 0.5);
        assert!(chain.to_string().parse::<Tree>().unwrap() == chain);
        assert!(Tree::read(chain.to_efg().to_string().as_bytes()).unwrap() == chain);

        let extent = Extent::Nodes(2 * MILLION as usize);
        let again: Unfolding<_> =
            unfold(&mut chain.game().unwrap(), &Constant(0.0), extent).unwrap();
        assert!(*again.tree() == chain);
    });
}

#[test]
fn a_node_costs_at_most_40_bytes_at_the_peak() {
    let shapes = [(1, MILLION), (2, 19), (1_000, 2), (MILLION + 50_000, 1)];
    for (branching, height) in shapes {
        let build = || Tree::alternating(Side::Max, branching, height, |leaf| (leaf % 7) as f64);
        let (nodes, text) = build().map(|tree| (tree.node_count(), tree.to_string())).unwrap();
        let jobs: [&dyn Fn() -> f64; 3] = [
            &|| build().unwrap().value(),
            &|| build().unwrap().values()[mimav_tree::NodeId::ROOT],
            &|| text.parse::<Tree>().unwrap().value(),
        ];
        for job in jobs {
            let peak = allocation_counter::measure(|| assert!(job() <= 6.0)).bytes_max;
            assert!(peak <= 40 * nodes as u64, "{} a node at {branching}", peak / nodes as u64);
        }
    }
}
