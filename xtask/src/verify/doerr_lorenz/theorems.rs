//! Theorems 1 to 4, and Figure 3.

use anyhow::{Result, ensure};
use mimav::error::{Event, Order};
use mimav::tree::{Bounds, Kind, NodeId, Rational, Side, Strategy, Tree, ratio};

use super::claim;
use super::small_trees::{ANY, MINIMAX, Specimen, check_all, slope_at_one};
use crate::verify::{Claim, Context, Verdict};

pub(super) fn claims() -> Vec<Claim> {
    vec![
        claim(
            "Theorem 1",
            "k leaf-disjoint strategies for a bound give κ ≥ k, with AVG nodes too.",
            Verdict::Reproduced,
            strategies_suffice,
        ),
        claim(
            "Theorem 2",
            "In a minimax tree, κ(q(≥ γ)) is the number of leaf-disjoint strategies for γ.",
            Verdict::Erratum,
            strategies_count,
        ),
        claim(
            "Theorem 3",
            "In a minimax tree, q([τ − δ, τ + δ]) has κ ≥ k exactly if Max has k leaf-disjoint strategies with a value in that interval.",
            Verdict::Erratum,
            intervals,
        ),
        claim(
            "Theorem 4",
            "These are equivalent: two minimal strategies part at an AVG node above each leaf that they share; q′(≥ γ)(1) = 0; no single change breaks the bound.",
            Verdict::Erratum,
            single_changes,
        ),
        claim(
            "Figure 3",
            "avg(1/2, 1/2, 1/2) has no two leaf-disjoint strategies for γ = 0.2, yet q′(1) = 0.",
            Verdict::Reproduced,
            figure_3,
        ),
    ]
}

fn strategies_suffice(context: &Context) -> Result<String> {
    let family = check_all(context, ANY, |specimen| {
        specimen.bounds.iter().try_for_each(|bound| {
            ensure!(bound.q.kappa() >= specimen.strategies(&bound.event)?);
            Ok(())
        })
    })?;
    Ok(format!("It holds for γ = 1/4, 1/2, 3/4 and 1 in {family}."))
}

fn strategies_count(context: &Context) -> Result<String> {
    let leaf = Specimen::new("1")?;
    let kappa = leaf.analysis()?.polynomial(&Event::AtLeast(ratio(0, 1)))?.kappa();
    let strategies = all_strategies(&leaf.tree).len();
    ensure!(kappa > Order::Finite(strategies as u32));
    let family = check_all(context, MINIMAX, |specimen| {
        specimen.bounds.iter().try_for_each(|bound| {
            ensure!(bound.q.kappa() == specimen.strategies(&bound.event)?);
            Ok(())
        })
    })?;
    Ok(format!(
        "It needs γ > 0: a lone leaf has {strategies} strategy and κ(q(≥ 0)) = {kappa}. It holds for γ = 1/4, 1/2, 3/4 and 1 in {family}."
    ))
}

fn intervals(context: &Context) -> Result<String> {
    let pair = Specimen::new("max(1/2, 1/2)")?;
    let (strategies, kappa) =
        (pair.strategies(&Event::AtLeast(ratio(1, 2)))?, pair.correct.kappa());
    ensure!(kappa < strategies);
    let family = check_all(context, MINIMAX, |specimen| {
        let (analysis, value) = (specimen.analysis()?, specimen.tree.value());
        for delta in [0, 1, 2].map(|quarters| ratio(quarters, 4)) {
            let (from, to) = (&value - &delta, &value + &delta);
            let kappa = analysis.polynomial(&Event::Between(from.clone(), to.clone()))?.kappa();
            ensure!(
                kappa
                    == specimen
                        .strategies(&Event::AtLeast(from))?
                        .min(specimen.strategies(&Event::AtMost(to))?)
            );
        }
        Ok(())
    })?;
    Ok(format!(
        "max(1/2, 1/2) has {strategies} such strategies for δ = 0, but κ = {kappa}. κ is the smaller of \
         Max's count for ≥ τ − δ and Min's for ≤ τ + δ, for δ = 0, 1/4 and 1/2 in {family}."
    ))
}

fn single_changes(context: &Context) -> Result<String> {
    for (text, kappa) in [("avg(1/2, 1/2, 1)", 1), ("avg(avg(1, 1), 1/2)", 2)] {
        let specimen = Specimen::new(text)?;
        ensure!(specimen.bounds[1].q.kappa() == Order::Finite(kappa));
        ensure!(has_parting_strategies(&specimen.tree, &ratio(1, 2))? == (kappa == 1));
    }
    let family = check_all(context, ANY, |specimen| {
        for bound in specimen.bounds.iter().filter(|bound| bound.fewest_changes > Order::Finite(0))
        {
            let survives = bound.fewest_changes > Order::Finite(1);
            ensure!(survives == (slope_at_one(&bound.q)? == ratio(0, 1)));
            ensure!(survives == specimen.analysis()?.essential_leaves(&bound.event)?.is_empty());
        }
        Ok(())
    })?;
    Ok(format!(
        "At γ = 1/2, avg(1/2, 1/2, 1) has such strategies and κ = 1, while avg(avg(1, 1), 1/2) has none \
         and κ = 2. The other two statements hold exactly if no leaf lies in every proving strategy, in {family}."
    ))
}

/// The theorem's first statement, word for word.
fn has_parting_strategies(tree: &Tree<Rational>, gamma: &Rational) -> Result<bool> {
    let proves = |strategy: &Strategy, tree: &Tree<Rational>| {
        strategy.guarantee(tree, &Bounds::unit()) >= *gamma
    };
    let zeroed = |zero| {
        tree.map_leaves(|leaf, value| if leaf == zero { ratio(0, 1) } else { value.clone() })
    };
    let changed = tree.leaves().map(zeroed).collect::<Result<Vec<_>, _>>()?;
    let mut minimal = all_strategies(tree);
    minimal.retain(|strategy| {
        proves(strategy, tree) && changed.iter().any(|tree| !proves(strategy, tree))
    });
    let part_above = |leaf, a: &Strategy, b: &Strategy| {
        let only_in = |node, a: &Strategy, b: &Strategy| {
            tree.children(node).any(|c| a.contains(c) && !b.contains(c))
        };
        let parts = |node: NodeId| {
            tree.kind(node) == Kind::Avg && only_in(node, a, b) && only_in(node, b, a)
        };
        tree.path_to(leaf).into_iter().any(parts)
    };
    let part = |a: &Strategy, b: &Strategy| {
        a.leaves(tree).all(|leaf| !b.contains(leaf) || part_above(leaf, a, b))
    };
    Ok(minimal.iter().any(|a| minimal.iter().any(|b| part(a, b))))
}

fn all_strategies(tree: &Tree<Rational>) -> Vec<Strategy> {
    let nodes = |set: u32| tree.nodes().filter(move |node| set >> node.index() & 1 == 1);
    (0..1 << tree.node_count())
        .filter_map(|set| Strategy::new(tree, Side::Max, nodes(set)).ok())
        .collect()
}

fn figure_3(_: &Context) -> Result<String> {
    let (figure, bound) = (Specimen::new("avg(1/2, 1/2, 1/2)")?, Event::AtLeast(ratio(1, 5)));
    let (q, strategies) = (figure.analysis()?.polynomial(&bound)?, figure.strategies(&bound)?);
    ensure!(strategies == Order::Finite(1) && q.kappa() == Order::Finite(2));
    Ok(format!(
        "It has {strategies} such strategy, and q = {} with ε = 1 − p, so κ = 2.",
        q.in_error_rate()
    ))
}
