//! Large chains: a long walk with many levels, and random chains from their text to the answer.

use std::fmt::Write;

use anyhow::{Result, ensure};
use mimav::fuel::{ChainFile, Lattice};
use mimav::tree::SeededRng;
use mimav_benches::{Target, means_in_turns, report, report_ratio, timed};

const SINKS: usize = 10;

pub(crate) fn run() -> Result<()> {
    let line = Lattice::new([100_001]);
    let chain = line.chain(|[x]| line.is_border([x]).then_some(x as f64 / 1e5))?;
    let (solution, seconds) = timed(|| chain.solver().last_level_only().solve(120));
    let what = "fuel: a fair walk on 100,000 nodes with 120 units, error bound in 1e-9";
    report(what, solution?.error_bound() * 1e9, Target::AtMost(1.0), &format!("{seconds:.1} s"));

    for nodes in [100_000, 1_000_000] {
        let (small, large) = (random(nodes / 10)?, random(nodes)?);
        let [small, large] = means_in_turns(3, 10, || answer(&small), || answer(&large))?;
        let what = format!("fuel: a random chain of {nodes} nodes, over a tenth of that");
        report_ratio(&what, large, small, Target::AtMost(15.0));
    }
    Ok(())
}

/// An arc list in which each node has four arcs to anywhere.
fn random(nodes: usize) -> Result<String> {
    let (mut text, mut rng) = (String::new(), SeededRng::new(1));
    for node in (0..nodes).flat_map(|node| [node; 4]) {
        writeln!(text, "{node} {} 0.25", rng.index(nodes + SINKS))?;
    }
    (0..SINKS).try_for_each(|sink| writeln!(text, "{} {sink}/{SINKS}", nodes + sink))?;
    Ok(text)
}

fn answer(text: &str) -> Result<()> {
    let plan = ChainFile::<f64>::parse(text)?.process()?.build()?.solve(2)?;
    ensure!((0.0..=1.0).contains(&plan.value(0, 2)?.as_f64()));
    Ok(())
}
