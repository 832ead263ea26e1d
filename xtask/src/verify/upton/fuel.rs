//! Control with limited fuel.

use anyhow::{Result, ensure};
use mimav::fuel::petgraph::graph::{DiGraph, NodeIndex};
use mimav::fuel::{Action, Chain, ChainBuilder, ChainFile, Lattice};
use mimav::tree::{Rational, SeededRng, ratio};

use crate::verify::{Claim, Context, Verdict};

type Exact<N> = Chain<N, Rational>;

/// The leaves of the binary tree that serves as the example.
const LEAVES: [i32; 8] = [8, 0, 1, 3, 5, 5, 6, 4];

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "upton/theorem-2-8",
            "Theorem 2.8",
            "Optimal play with τ units of fuel pays V_(τ+1).",
            Verdict::Erratum,
            optimal_payoff,
        ),
        Claim::new(
            "upton/corollary-2-9",
            "Corollary 2.9",
            "V*_τ is the optimal payoff with τ + 1 units, if one must be spent at once.",
            Verdict::Reproduced,
            forced_payoff,
        ),
        Claim::new(
            "upton/fuel-tree",
            "Section 2.3",
            "On a tree of height h, h units reach the best leaf, and V_n = V_(n+1) from there on.",
            Verdict::Reproduced,
            height_suffices,
        ),
        Claim::new(
            "upton/fuel-padding",
            "Section 2.3",
            "Dummy branches that have their parent's score make a tree regular at no loss.",
            Verdict::Erratum,
            padding,
        ),
        Claim::new(
            "upton/fuel-dag",
            "Section 2.3, Figure 12",
            "A DAG has the values of the tree that copies its shared nodes.",
            Verdict::Reproduced,
            unfolding,
        ),
        Claim::new(
            "upton/policy-improvement",
            "Section 2.3",
            "On a cyclic graph, deleting nodes from a spend set that starts as all nodes finds V_n.",
            Verdict::Reproduced,
            policy_improvement,
        ),
        Claim::new(
            "upton/theorem-2-10",
            "Theorem 2.10",
            "It is optimal never to spend the last unit in the interior of a lattice.",
            Verdict::Reproduced,
            last_unit_waits,
        ),
        Claim::new(
            "upton/theorem-2-10-proof",
            "Proof of Theorem 2.10",
            "In the interior of a lattice, waiting is as good as spending with any number of units.",
            Verdict::Erratum,
            earlier_units_do_not_wait,
        ),
    ]
}

/// A chain from weighted arcs. The sinks are the last nodes, in the order of `payoffs`.
fn chain(arcs: &[(u32, u32, u64)], payoffs: &[i32]) -> Result<Exact<NodeIndex>> {
    let mut graph = DiGraph::<(), u64>::from_edges(arcs);
    let inner = arcs.iter().map(|arc| arc.0 as usize + 1).max().unwrap_or_default();
    while graph.node_count() < inner + payoffs.len() {
        graph.add_node(());
    }
    let payoff = |sink: NodeIndex| Some(ratio(payoffs[sink.index().checked_sub(inner)?], 1));
    Ok(ChainBuilder::new().normalise().build(&graph, |arc| ratio(*arc.weight(), 1), payoff)?)
}

fn binary_tree(leaves: &[i32]) -> Result<Exact<NodeIndex>> {
    let arcs: Vec<_> = (1..2 * leaves.len() as u32 - 1).map(|to| ((to - 1) / 2, to, 1)).collect();
    chain(&arcs, leaves)
}

/// Arcs from `inner` nodes: for each, one that leads towards three sinks, and others to anywhere
/// or only onward.
fn random_arcs(
    inner: u32,
    extra: usize,
    cyclic: bool,
    rng: &mut SeededRng,
) -> Vec<(u32, u32, u64)> {
    let arc = |(from, index): (u32, usize)| {
        let least = if cyclic && index > 0 { 0 } else { from + 1 };
        (from, least + rng.below((inner + 3 - least).into()) as u32, 1 + rng.below(5))
    };
    (0..inner).flat_map(|from| (0..=extra).map(move |index| (from, index))).map(arc).collect()
}

fn random_payoffs(rng: &mut SeededRng) -> [i32; 3] {
    [(); 3].map(|()| rng.below(21) as i32 - 10)
}

fn fair_walk() -> Result<Exact<[usize; 1]>> {
    let line = Lattice::new([5]);
    Ok(line.chain(|[x]| line.is_border([x]).then(|| ratio(x, 4)))?)
}

fn levels<N: mimav::fuel::Node>(chain: &Exact<N>, node: N, most: u32) -> Result<Vec<Rational>> {
    let solution = chain.solve(most)?;
    (0..=most).map(|fuel| Ok(solution.value(node, fuel)?.clone())).collect()
}

fn list(values: &[Rational]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// The payoff from node 0 of every policy with `fuel` units, and whether it begins by spending.
fn every_policy(chain: &Exact<NodeIndex>, fuel: u32) -> Result<Vec<(Rational, bool)>> {
    let options = |node| {
        let spends = chain.arcs(node).map(|(target, _)| Action::Spend(target));
        spends.chain([Action::Drift]).collect::<Vec<_>>()
    };
    let options: Vec<_> = chain.nodes().map(options).collect();
    let per_level: usize = options.iter().map(Vec::len).product();
    let outcome = |number: usize| {
        let policy = |node: NodeIndex, left: u32| {
            let before: usize = options[..node.index()].iter().map(Vec::len).product();
            let own = &options[node.index()];
            own[number / per_level.pow(left - 1) / before % own.len()]
        };
        let start = NodeIndex::new(0);
        Ok((chain.evaluate(&policy, fuel)?[start].clone(), policy(start, fuel) != Action::Drift))
    };
    (0..per_level.pow(fuel)).map(outcome).collect()
}

fn optimal_payoff(context: &Context) -> Result<String> {
    let (tree, root) = (binary_tree(&LEAVES)?, NodeIndex::new(0));
    let (values, policies) = (levels(&tree, root, 2)?, every_policy(&tree, 1)?);
    let best = policies.iter().map(|policy| &policy.0).max();
    ensure!(best == Some(&values[1]) && values[1] != values[2], "the best policy pays {best:?}");
    let chains = if context.full { 100 } else { 6 };
    for seed in 0..chains {
        let rng = &mut SeededRng::new(seed);
        let chain = chain(&random_arcs(3, 1, true, rng), &random_payoffs(rng))?;
        let best = every_policy(&chain, 2)?.into_iter().map(|policy| policy.0).max();
        ensure!(best == levels(&chain, root, 2)?.pop(), "chain {seed} has a better policy");
    }
    Ok(format!(
        "It pays V_τ. With one unit on the tree with leaves {LEAVES:?}, the best of all {} \
         policies pays V_1 = {}, while V_2 = {}. With two units on {chains} random graphs, cycles \
         allowed, the best policy pays V_2.",
        policies.len(),
        values[1],
        values[2]
    ))
}

fn forced_payoff(context: &Context) -> Result<String> {
    let chains = if context.full { 100 } else { 8 };
    for seed in 0..chains {
        let rng = &mut SeededRng::new(seed);
        let chain = chain(&random_arcs(3, 1, false, rng), &random_payoffs(rng))?;
        let solution = chain.solve(1)?;
        for fuel in 0..=1 {
            let spending = every_policy(&chain, fuel + 1)?.into_iter().filter(|policy| policy.1);
            let (best, forced) = (spending.max(), solution.forced_value(NodeIndex::new(0), fuel)?);
            ensure!(best.is_some_and(|best| best.0 == *forced), "chain {seed}, τ = {fuel}");
        }
    }
    Ok(format!(
        "For τ = 0 and 1 on {chains} random DAGs, V*_τ is the best payoff of all policies that \
         begin by spending."
    ))
}

fn height_suffices(_: &Context) -> Result<String> {
    let root = NodeIndex::new(0);
    let example = levels(&binary_tree(&LEAVES)?, root, 3)?;
    ensure!(list(&example) == "4, 11/2, 7, 8", "the example gives {}", list(&example));
    for height in 1..=8 {
        let mut rng = SeededRng::new(height.into());
        let leaves: Vec<_> = (0..1 << height).map(|_| rng.below(1_000) as i32).collect();
        let values = levels(&binary_tree(&leaves)?, root, height + 1)?;
        let best = ratio(leaves.into_iter().max().unwrap_or_default(), 1);
        ensure!(values[height as usize..].iter().all(|value| *value == best), "height {height}");
    }
    Ok(format!(
        "True on random trees of height 1 to 8. The leaves {LEAVES:?} give V_0 to V_3 = {}.",
        list(&example)
    ))
}

fn padding(_: &Context) -> Result<String> {
    let with_one_unit = |root_arcs: &str| {
        let text = format!("{root_arcs}\na 0 1/2\na 1 1/2\nb 0 1/2\nb 1 1/2\n0 0\n1 1");
        levels(&ChainFile::<Rational>::parse(&text)?.chain()?, 0, 1)
    };
    let plain = with_one_unit("root a 1/2\nroot b 1/2")?;
    let padded = with_one_unit("root a 1/3\nroot b 1/3\nroot dummy 1/3\ndummy 1/2")?;
    let harmless = with_one_unit("root a 1/2\nroot b 1/2\nroot dummy 0\ndummy 1/2")?;
    ensure!(list(&plain) == "1/2, 1" && list(&padded) == "1/2, 5/6" && harmless == plain);
    Ok(format!(
        "A root over two (0, 1) nodes has V_1 = {}; with a dummy leaf that pays 1/2 it has {}. \
         A dummy branch of probability 0 keeps the value.",
        plain[1], padded[1]
    ))
}

fn unfolding(context: &Context) -> Result<String> {
    let graphs = if context.full { 2_000 } else { 100 };
    for seed in 0..graphs {
        let rng = &mut SeededRng::new(seed);
        let dag = chain(&random_arcs(7, 2, false, rng), &random_payoffs(rng))?;
        // Each node of the tree holds the node that it copies.
        let mut tree = DiGraph::<NodeIndex, Rational>::new();
        let root = tree.add_node(NodeIndex::new(0));
        let mut open = vec![root];
        while let Some(copy) = open.pop() {
            for (target, probability) in dag.arcs(tree[copy]) {
                let child = tree.add_node(target);
                tree.add_edge(copy, child, probability.clone());
                open.push(child);
            }
        }
        let payoff = |leaf| dag.payoff(tree[leaf]).cloned();
        let unfolded = Chain::from_graph(&tree, |arc| arc.weight().clone(), payoff)?;
        ensure!(levels(&unfolded, root, 3)? == levels(&dag, tree[root], 3)?, "DAG {seed}");
    }
    Ok(format!("V_0 to V_3 agree exactly on {graphs} random DAGs."))
}

fn policy_improvement(context: &Context) -> Result<String> {
    let graphs = if context.full { 3_000 } else { 100 };
    for seed in 0..graphs {
        let rng = &mut SeededRng::new(seed);
        let chain = chain(&random_arcs(10, 2, true, rng), &random_payoffs(rng))?;
        let (plain, tuned) = (chain.solve_by_deletion(3)?, chain.solve(3)?);
        let top = chain.nodes().filter_map(|node| chain.payoff(node)).max();
        for fuel in 0..=3 {
            let (earned, saturated) = (chain.evaluate(&plain, fuel)?, chain.saturated_set(fuel));
            for node in chain.nodes() {
                let value = plain.value(node, fuel)?;
                ensure!(
                    value == tuned.value(node, fuel)? && *value == earned[node],
                    "graph {seed}"
                );
                ensure!((Some(value) == top) == saturated.contains(&node), "A_n of graph {seed}");
            }
        }
    }
    let walk = fair_walk()?.solve_by_deletion(3)?;
    let walk = (0..=3).map(|fuel| walk.value([2], fuel).cloned()).collect::<Result<Vec<_>, _>>()?;
    ensure!(list(&walk) == "1/2, 3/4, 1, 1", "the fair walk gives {}", list(&walk));
    Ok(format!(
        "On {graphs} random graphs it gives the optimal V_0 to V_3, a policy that earns them, and \
         the sets A_n. The middle of a fair walk on 0..4 is worth {}.",
        list(&walk)
    ))
}

fn last_unit_waits(context: &Context) -> Result<String> {
    const SIDE: usize = 8;
    let (lattices, mut at_the_rim) = (if context.full { 300 } else { 12 }, 0);
    for seed in 0..lattices {
        let mut rng = SeededRng::new(seed);
        let steps = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1]].into_iter();
        let add = |lattice: Lattice<2, _>, step| lattice.step(step, ratio(1 + rng.below(4), 1));
        let lattice = steps.fold(Lattice::new([SIDE; 2]), add);
        let chain =
            lattice.chain(|cell| lattice.is_border(cell).then(|| ratio(rng.below(10), 1)))?;
        for cell in chain.solve(1)?.spend_set(1)? {
            let touches_a_sink = chain.arcs(cell).any(|(next, _)| chain.payoff(next).is_some());
            ensure!(touches_a_sink, "lattice {seed} must spend at {cell:?}");
            at_the_rim += 1;
        }
    }
    ensure!(at_the_rim > 0, "no lattice spends at all");
    Ok(format!(
        "On {lattices} lattices of {SIDE} by {SIDE} cells with random steps and payoffs, spending \
         the last unit is strictly better at {at_the_rim} cells, each of them next to a sink."
    ))
}

fn earlier_units_do_not_wait(_: &Context) -> Result<String> {
    let solution = fair_walk()?.solve(2)?;
    let compare = |fuel: u32| {
        let waiting = (solution.value([1], fuel)? + solution.value([3], fuel)?) / ratio(2, 1);
        anyhow::Ok([solution.forced_value([2], fuel - 1)?.clone(), waiting])
    };
    let (one, two) = (compare(1)?, compare(2)?);
    ensure!(list(&two) == "1, 7/8" && one[0] <= one[1], "two units give {}", list(&two));
    Ok(format!(
        "Only with one unit. In the middle of a fair walk on 0..4 that pays 1 at one end, two \
         units give {} by spending and {} by waiting; one unit gives {} and {}.",
        two[0], two[1], one[0], one[1]
    ))
}
