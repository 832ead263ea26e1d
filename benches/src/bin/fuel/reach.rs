//! Large chains: a long walk with many levels, and random chains from their file to the answer.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use mimav::fuel::{ChainFile, Lattice};
use mimav::tree::SeededRng;
use mimav_benches::{Target, means_in_turns, own_means_in_turns, report, report_ratio, timed};

const SINKS: usize = 10;
const ROUNDS: u32 = 5;
/// The runs of the small chain in a round.
const REPEATS: u32 = 10;

pub(crate) fn run() -> Result<()> {
    let line = Lattice::new([100_001]);
    let chain = line.chain(|[x]| line.is_border([x]).then_some(x as f64 / 1e5))?;
    let (solution, seconds) = timed(|| chain.solver().last_level_only().solve(120));
    let what = "fuel: a fair walk on 100,000 nodes with 120 units, error bound in 1e-9";
    report(what, solution?.error_bound() * 1e9, Target::AtMost(1.0), &format!("{seconds:.1} s"));

    for nodes in [100_000, 1_000_000] {
        let (small, large) = (random(nodes / 10)?, random(nodes)?);
        let what = format!("fuel: a random chain of {nodes} nodes, over a tenth of that");
        let [short, long] = from_files([&small, &large])?;
        report_ratio(&format!("{what}, from a file"), long, short, Target::AtMost(15.0));

        // Here the small chain gets memory that was used before, and only the large one new pages.
        let again = |text| answer(&ChainFile::parse(text)?);
        let [short, long] = means_in_turns(ROUNDS, REPEATS, || again(&small), || again(&large))?;
        report_ratio(&format!("{what}, in one process"), long, short, Target::AtMost(15.0));
    }
    Ok(())
}

/// The mean times of a small chain and of a large one, which take turns, each in a new process.
fn from_files(texts: [&str; 2]) -> Result<[f64; 2]> {
    let folder = tempfile::tempdir()?;
    let paths = ["small.txt", "large.txt"].map(|name| folder.path().join(name));
    paths.iter().zip(texts).try_for_each(|(path, text)| std::fs::write(path, text))?;
    let seconds = |path| -> Result<f64> {
        let output = Command::new(std::env::current_exe()?).arg("--time").arg(path).output()?;
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    };
    own_means_in_turns(ROUNDS, REPEATS, || seconds(&paths[0]), || seconds(&paths[1]))
}

/// Prints the seconds from opening a file to the answer.
pub(crate) fn time(path: &Path) -> Result<()> {
    let (result, seconds) = timed(|| answer(&ChainFile::open(path)?));
    result.map(|()| println!("{seconds}"))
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

fn answer(file: &ChainFile<f64>) -> Result<()> {
    let plan = file.process()?.build()?.solve(2)?;
    ensure!((0.0..=1.0).contains(&plan.value(0, 2)?.as_f64()));
    Ok(())
}
