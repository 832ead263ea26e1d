//! Stress cases: error analysis.

use anyhow::{Result, ensure};
use mimav::error::{Analysis, Event, Influences};
use mimav::tree::{Rational, Scalar, SeededRng, Side, Tree, TreeBuilder, ratio};

use super::Case;

const LINEAR: (f64, f64) = (1.0, 1.0);

pub(super) fn cases() -> Vec<Case> {
    [growth(), refusals()].into_iter().flatten().collect()
}

fn growth() -> Vec<Case> {
    vec![
        Case::growth("error/orders-of-a-comb", 50_000, LINEAR, |n| {
            witnesses(&comb(n, "max")?, &Event::AtLeast(1.0))
        }),
        Case::growth("error/orders-of-a-decision", 30_000, LINEAR, |n| {
            witnesses(&bushy(n, 9)?, &Event::BestMove)
        }),
        Case::growth("error/kappa-of-an-average", 500, (2.0, 1.0), |n| {
            done(Analysis::new(&wide(n, "avg")?)?.kappa(&Event::AtLeast(0.5)))
        }),
        Case::growth("error/probability", 300_000, LINEAR, |n| {
            done(Analysis::new(&bushy(n, 9)?)?.at_error_rate(0.01)?.probability(&Event::Correct))
        }),
        Case::growth("error/influences", 30_000, LINEAR, |n| {
            done(Analysis::new(&bushy(n, 9)?)?.at_error_rate(0.01)?.influences(&Event::BestMove))
        }),
        Case::growth("error/bounds", 3_000, LINEAR, |n| {
            let tree = uneven_average(n)?;
            let analysis = Analysis::new(&tree)?.work_limit(300 * n as u64);
            done(analysis.at_error_rate(0.01)?.expectation_bounds())
        }),
        Case::growth("error/break-even", 50_000, LINEAR, |n| {
            done(Analysis::new(&bushy(n, 2)?)?.break_even_error_rate(&Event::Correct))
        }),
        Case::growth("error/series", 30_000, LINEAR, |n| {
            done(Analysis::new(&bushy(n, 9)?)?.series(&Event::Correct, 4))
        }),
        Case::growth("error/serde", 30_000, LINEAR, |n| {
            let tree = wide(n, "max")?;
            let ranking = Analysis::new(&tree)?.at_error_rate(0.01)?.influences(&Event::Correct)?;
            let again: Influences = serde_json::from_str(&serde_json::to_string(&ranking)?)?;
            ensure!(again.ranked().len() == n && again == ranking);
            Ok(())
        }),
        // The answer has n² bits, and a product costs a logarithm more.
        Case::growth("error/polynomial", 1_000, (2.3, 2.0), |n| {
            done(Analysis::new(&bushy(n, 2)?)?.polynomial(&Event::Correct))
        }),
    ]
}

fn refusals() -> Vec<Case> {
    vec![
        Case::refusal("error/degree", "leaves in one polynomial", || {
            done(Analysis::new(&wide(1 << 20, "max")?)?.polynomial(&Event::Correct))
        }),
        Case::refusal("error/series-terms", "terms", || {
            done(Analysis::new(&wide(1 << 16, "max")?)?.series(&Event::Correct, usize::MAX))
        }),
        Case::refusal("error/arithmetic", "steps of exact arithmetic", || {
            done(Analysis::new(&comb(30_000, "max")?)?.polynomial(&Event::Correct))
        }),
        Case::refusal("error/roots", "possible roots", || {
            done(Analysis::new(&wide(4_097, "min")?)?.polynomial(&Event::Correct)?.useful_region())
        }),
        Case::refusal("error/exact-length", "bits in an exact probability", || {
            let tree = wide(1 << 19, "max")?;
            done(Analysis::new(&tree)?.at_error_rate(ratio(1, 10))?.probability(&Event::Correct))
        }),
        Case::refusal("error/answer-size", "bits of exact answers", || {
            let tree = wide(1 << 16, "max")?;
            done(Analysis::new(&tree)?.at_error_rate(ratio(1, 10))?.influences(&Event::Correct))
        }),
        Case::refusal("error/support", "values of an AVG node", || {
            done(Analysis::new(&uneven_average(64)?)?.at_error_rate(0.1)?.distribution())
        }),
        Case::refusal("error/steps", "steps are past", || {
            let tree = wide(100_000, "max")?;
            done(Analysis::new(&tree)?.polynomial(&Event::BestMove))
        }),
        Case::refusal("error/ranking", "leaves to rank", || {
            done(
                Analysis::new(&wide((1 << 21) + 1, "max")?)?
                    .at_error_rate(0.1)?
                    .influences(&Event::Correct),
            )
        }),
        Case::refusal("error/nested-averages", "bits of exact values", || {
            done(Analysis::new(&comb(200_000, "avg")?)?.kappa(&Event::AtLeast(0.5)))
        }),
        Case::refusal("error/denominator", "common denominator", || {
            let leaves: Vec<_> = (1..1_000).map(|k| format!("1/1{k:0100}")).collect();
            let tree: Tree<Rational> = format!("avg(0, max({}))", leaves.join(",")).parse()?;
            done(Analysis::new(&tree)?.kappa(&Event::Correct))
        }),
    ]
}

fn done<T>(answer: Result<T, mimav::error::AnalysisError>) -> Result<()> {
    Ok(answer.map(drop)?)
}

fn witnesses(tree: &Tree, event: &Event) -> Result<()> {
    let analysis = Analysis::new(tree)?;
    analysis.smallest_attack(event)?;
    analysis.essential_leaves(event)?;
    done(analysis.disjoint_proofs(event))
}

fn comb(teeth: usize, kind: &str) -> Result<Tree> {
    Ok(format!("{}1{}", format!("{kind}(1,").repeat(teeth), ")".repeat(teeth)).parse()?)
}

fn wide(leaves: usize, kind: &str) -> Result<Tree> {
    Ok(format!("{kind}({}1)", "1,".repeat(leaves - 1)).parse()?)
}

/// An average of leaves that hardly ever add up alike.
fn uneven_average(leaves: usize) -> Result<Tree> {
    let (mut builder, mut rng) = (Tree::builder(), SeededRng::new(1));
    builder.avg();
    (0..leaves).for_each(|_| _ = builder.leaf(f64::from_ratio(rng.below(1_000_000), 1_000_000)));
    Ok(builder.end().build()?)
}

/// A balanced tree with any number of leaves, which take so many values. The root has a winning
/// move besides, so that there is a decision to break.
fn bushy(leaves: usize, values: u64) -> Result<Tree> {
    fn grow(builder: &mut TreeBuilder, leaves: usize, mover: Side, leaf: &mut dyn FnMut() -> f64) {
        if leaves == 1 {
            builder.leaf(leaf());
            return;
        }
        builder.choice(mover);
        [leaves / 2, leaves.div_ceil(2)]
            .into_iter()
            .for_each(|part| grow(builder, part, mover.opponent(), leaf));
        builder.end();
    }
    let (mut builder, mut rng) = (Tree::builder(), SeededRng::new(1));
    builder.max().leaf(1.0).leaf(0.0);
    grow(&mut builder, leaves, Side::Min, &mut || f64::from_ratio(rng.below(values), values - 1));
    Ok(builder.end().build()?)
}
