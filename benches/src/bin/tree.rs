//! Explicit trees: time against size, for a bushy tree and for a chain.

use anyhow::{Result, ensure};
use mimav::tree::{Side, Tree};
use mimav_benches::{Target, best_of, report_ratio};

/// The seconds that it takes to build, evaluate, print, parse and drop a tree.
fn life(branching: u32, height: u32) -> Result<f64> {
    let (result, seconds) = best_of(3, || -> Result<()> {
        let tree = Tree::alternating(Side::Max, branching, height, |leaf| (leaf % 9) as f64 / 8.0)?;
        ensure!(tree.to_string().parse::<Tree>()?.value() == tree.value());
        Ok(())
    });
    result.map(|()| seconds)
}

fn main() -> Result<()> {
    // Ten times the nodes should take ten times as long; the rest is for the caches.
    let linear = Target::AtMost(15.0);
    report_ratio("11 million nodes over 1.1 million", life(10, 7)?, life(10, 6)?, linear);
    report_ratio("a million deep over 100,000", life(1, 1_000_000)?, life(1, 100_000)?, linear);
    Ok(())
}
