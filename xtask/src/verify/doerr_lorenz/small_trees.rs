//! All small trees, with the facts that many claims need.

use std::sync::OnceLock;

use anyhow::{Context as _, Result, anyhow};
use mimav::error::{Analysis, Event, Order, Polynomial};
use mimav::tree::{Rational, Tree, ratio};

use crate::verify::Context;

pub(super) struct Specimen {
    pub(super) tree: Tree<Rational>,
    /// q(r, τ).
    pub(super) correct: Polynomial,
    /// For γ = 1/4, 1/2, 3/4 and 1.
    pub(super) bounds: Vec<LowerBound>,
}

pub(super) struct LowerBound {
    pub(super) event: Event<Rational>,
    /// q(r, ≥ γ).
    pub(super) q: Polynomial,
    /// The fewest leaves that bring the value below γ when they are set to 0, by trying all sets.
    pub(super) fewest_changes: Order,
}

impl Specimen {
    pub(super) fn new(text: &str) -> Result<Self> {
        let tree: Tree<Rational> = text.parse()?;
        let analysis = Analysis::new(&tree)?;
        let lowered = |set: u32| {
            let is_set = |leaf| tree.leaf_index(leaf).is_some_and(|index| set >> index & 1 == 1);
            let tree = tree
                .map_leaves(|leaf, value| if is_set(leaf) { ratio(0, 1) } else { value.clone() })?;
            Ok((Order::Finite(set.count_ones()), tree.value()))
        };
        let lowered = (0..1 << tree.leaf_count()).map(lowered).collect::<Result<Vec<_>>>()?;
        let bound = |quarters| {
            let gamma = ratio(quarters, 4);
            let breaking =
                lowered.iter().filter(|(_, value)| *value < gamma).map(|(count, _)| *count);
            let (fewest_changes, event) =
                (breaking.min().unwrap_or(Order::Infinite), Event::AtLeast(gamma));
            Ok(LowerBound { q: analysis.polynomial(&event)?, event, fewest_changes })
        };
        let (bounds, correct) =
            ((1..=4).map(bound).collect::<Result<_>>()?, analysis.polynomial(&Event::Correct)?);
        Ok(Self { tree, correct, bounds })
    }

    pub(super) fn analysis(&self) -> Result<Analysis<'_, Rational>> {
        Ok(Analysis::new(&self.tree)?)
    }

    /// The number of leaf-disjoint strategies, which must be known exactly.
    pub(super) fn strategies(&self, event: &Event<Rational>) -> Result<Order> {
        let count = self.analysis()?.disjoint_proofs(event)?.count();
        count.exact().copied().context("the count is not exact")
    }
}

/// Every tree with up to 4 leaves, or 5 in a full run.
pub(super) fn all(context: &Context) -> Result<&'static [Specimen]> {
    static FAMILIES: [OnceLock<Result<Vec<Specimen>>>; 2] = [const { OnceLock::new() }; 2];
    let family = FAMILIES[usize::from(context.full)].get_or_init(|| {
        texts(most_leaves(context)).iter().map(|(_, text)| Specimen::new(text)).collect()
    });
    family.as_deref().map_err(|error| anyhow!("{error:#}"))
}

/// Checks each tree that `chosen` picks, and names the family: "all 99 trees with …".
pub(super) fn check_all(
    context: &Context,
    (kind, chosen): (&str, fn(&Tree<Rational>) -> bool),
    check: fn(&Specimen) -> Result<()>,
) -> Result<String> {
    let mut count = 0;
    for specimen in all(context)?.iter().filter(|specimen| chosen(&specimen.tree)) {
        check(specimen).with_context(|| specimen.tree.to_string())?;
        count += 1;
    }
    Ok(format!("all {count} {kind} with up to {} leaves from 0, 1/2, 1", most_leaves(context)))
}

pub(super) const ANY: (&str, fn(&Tree<Rational>) -> bool) = ("trees", |_| true);
pub(super) const MINIMAX: (&str, fn(&Tree<Rational>) -> bool) =
    ("minimax trees", |tree| !tree.has_chance());

/// q′(1).
pub(super) fn slope_at_one(q: &Polynomial) -> Result<Rational> {
    at(&q.derivative(), &ratio(1, 1))
}

pub(super) fn at(q: &Polynomial, p: &Rational) -> Result<Rational> {
    q.evaluate(p)?.exact().cloned().context("the value is not exact")
}

fn most_leaves(context: &Context) -> usize {
    if context.full { 5 } else { 4 }
}

/// Each tree once up to the order of children, with its number of leaves. Inner nodes have two
/// children or more, and an AVG node over two leaves may also weigh them 1 to 2.
fn texts(most_leaves: usize) -> Vec<(usize, String)> {
    let leaves = ["0", "1/2", "1"];
    let mut trees: Vec<_> = leaves.map(|leaf| (1, leaf.to_owned())).into();
    for size in 2..=most_leaves {
        let families = forests(&trees, size);
        for kind in ["max", "min", "avg"] {
            trees.extend(
                families.iter().map(|children| (size, format!("{kind}({})", children.join(", ")))),
            );
        }
        if size == 2 {
            trees.extend(
                leaves.iter().flat_map(|a| leaves.map(|b| (2, format!("avg(1/3: {a}, 2/3: {b})")))),
            );
        }
    }
    trees
}

/// The multisets of these trees, which are sorted by size, that have so many leaves in all.
fn forests(trees: &[(usize, String)], leaves: usize) -> Vec<Vec<String>> {
    if leaves == 0 {
        return vec![Vec::new()];
    }
    let fitting = trees.iter().enumerate().take_while(|(_, tree)| tree.0 <= leaves);
    let with_last = |(index, (size, text)): (usize, &(usize, String))| {
        let mut forests = forests(&trees[..=index], leaves - size);
        forests.iter_mut().for_each(|forest| forest.push(text.clone()));
        forests
    };
    fitting.flat_map(with_last).collect()
}
