//! Trees and their formats.

use anyhow::{Result, ensure};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::tree::{Extent, Rational, Scalar, Side, Tree, Unfolding, unfold};

use super::Case;

const LINEAR: (f64, f64) = (1.0, 1.0);

pub(super) fn cases() -> Vec<Case> {
    vec![
        Case::growth("tree/bushy", 1_000_000, LINEAR, |leaves| {
            round_trip::<f64>(10, leaves.ilog10())
        }),
        Case::growth("tree/deep", 1_000_000, LINEAR, |depth| round_trip::<f64>(1, depth as u32)),
        Case::growth("tree/wide", 1_000_000, LINEAR, |width| round_trip::<f64>(width as u32, 1)),
        Case::growth("tree/exact", 100_000, LINEAR, |leaves| {
            round_trip::<Rational>(10, leaves.ilog10())
        }),
        Case::growth("tree/efg", 100_000, LINEAR, |leaves| {
            let tree = sample::<f64>(10, leaves.ilog10())?;
            ensure!(Tree::from_efg(&tree.to_efg().to_string())? == tree);
            Ok(())
        }),
        Case::growth("tree/unfold", 1_000_000, LINEAR, |nodes| {
            let chain = sample::<f64>(1, nodes as u32)?;
            let top: Unfolding<_> =
                unfold(&mut chain.game()?, &|_: &_| 0.0, Extent::Depth(u32::MAX))?;
            ensure!(*top.tree() == chain);
            Ok(())
        }),
        Case::refusal("tree/too-many-nodes", "more than", || sample::<f64>(2, 28).map(drop)),
        Case::refusal("tree/unfold-too-deep", "more than", || {
            unfold::<f64, _, _>(&mut Qubic::new(), &LineEvaluator, Extent::Depth(9))?;
            Ok(())
        }),
        Case::refusal("tree/huge-exponent", "past the limit", || read(b"max(1e999999999)")),
        Case::refusal("tree/endless-digits", "past the limit", || read(&vec![b'7'; 50_000_000])),
        Case::refusal("tree/exact-value-too-long", "use f64", || {
            read(format!("{}1{}", "avg(0,".repeat(1_000_000), ")".repeat(1_000_000)).as_bytes())
        }),
    ]
}

fn sample<S: Scalar>(branching: u32, height: u32) -> Result<Tree<S>> {
    Ok(Tree::alternating(Side::Max, branching, height, |leaf| S::from_ratio(leaf as u64 % 9, 8))?)
}

/// Builds, evaluates, prints, parses and drops.
fn round_trip<S: Scalar>(branching: u32, height: u32) -> Result<()> {
    let (value, text) =
        sample::<S>(branching, height).map(|tree| (tree.value(), tree.to_string()))?;
    ensure!(text.parse::<Tree<S>>()?.value() == value);
    Ok(())
}

fn read(bytes: &[u8]) -> Result<()> {
    Tree::<Rational>::read(bytes)?;
    Ok(())
}
