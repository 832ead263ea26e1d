//! A budget on a square grid, against Storm on the product of cell and fuel.

use anyhow::{Result, ensure};
use mimav::fuel::{Chain, Lattice, ProcessBuilder};
use mimav::tree::{Rational, Scalar};
use mimav_benches::{Target, best_of, python_peer, report_ratio};

use crate::Storm;

/// Upton's model.
pub(crate) fn run(without_storm: bool) -> Result<()> {
    let (small, small_seconds) = best_of(5, || grid::<f64>(101, 8));
    let (large, large_seconds) = best_of(2, || grid::<f64>(301, 8));
    let (exact, exact_seconds) = best_of(5, || grid::<Rational>(11, 3));
    let (small, large, exact) = (small?, large?, exact?);
    ensure!((small - 0.979_789_871_891).abs() < 1e-9, "GRID(101, 8) gave {small}");
    ensure!((large - 0.976_339_659_83).abs() < 1e-9, "GRID(301, 8) gave {large}");
    let what = "fuel: time of GRID(301, 8) over GRID(101, 8)";
    report_ratio(what, large_seconds, small_seconds, Target::AtMost(25.0));
    if without_storm {
        return Ok(());
    }

    let storm: Storm = python_peer("storm_grid.py", &["11", "3", "exact"])?;
    ensure!(Rational::parse(&storm.value)? == exact, "Storm's GRID(11, 3) is {}", storm.value);
    let what = "fuel: exact GRID(11, 3), Storm's time over ours";
    report_ratio(what, storm.seconds, exact_seconds, Target::AtLeast(1.0));

    let storm: Storm = python_peer("storm_grid.py", &["101", "8"])?;
    let gap = (f64::parse(&storm.value)? - small).abs();
    ensure!(gap < 2e-6, "Storm's GRID(101, 8) is {}", storm.value);
    let what = "fuel: GRID(101, 8), Storm's time (to 1e-6) over ours (to 1e-9)";
    report_ratio(what, storm.seconds, small_seconds, Target::AtLeast(25.0));
    Ok(())
}

/// GRID(101, 8) where a unit buys a push that may fail.
pub(crate) fn run_listed(without_storm: bool) -> Result<()> {
    let (value, seconds) = best_of(5, || pushed(101, 8));
    let value = value?;
    if without_storm {
        println!("fuel: GRID(101, 8) with pushes: {value} in {seconds:.4} s");
        return Ok(());
    }
    let storm: Storm = python_peer("storm_grid.py", &["101", "8", "listed"])?;
    ensure!((f64::parse(&storm.value)? - value).abs() < 2e-6, "Storm has {}", storm.value);
    let what = "fuel: GRID(101, 8) with pushes, Storm's time (to 1e-6) over ours (to 1e-9)";
    report_ratio(what, storm.seconds, seconds, Target::AtLeast(50.0));
    Ok(())
}

fn square<S: Scalar>(side: usize) -> Result<Chain<[usize; 2], S>> {
    let lattice = Lattice::new([side; 2]);
    let payoff = |[x, y]: [usize; 2]| S::from_ratio((7 * x + 13 * y) as u64 % 101, 100);
    Ok(lattice.chain(|cell| lattice.is_border(cell).then(|| payoff(cell)))?)
}

/// Builds and solves GRID(`side`, `fuel`), and returns the value of its centre.
fn grid<S: Scalar>(side: usize, fuel: u32) -> Result<S> {
    Ok(square::<S>(side)?.solve(fuel)?.value([side / 2; 2], fuel)?.clone())
}

/// The same with four pushes at each cell, which go their way 17 times in 20.
fn pushed(side: usize, fuel: u32) -> Result<f64> {
    let chain = square::<f64>(side)?;
    let mut builder = ProcessBuilder::from_chain(&chain, |_, _| 0.0);
    for cell in chain.nodes() {
        for ((aim, _), name) in chain.arcs(cell).zip(["west", "east", "south", "north"]) {
            let outcome = |(to, _)| (to, if to == aim { 0.85 } else { 0.05 }, 0.0);
            builder = builder.intervention(cell, name, 1, chain.arcs(cell).map(outcome));
        }
    }
    Ok(builder.build()?.solve(fuel)?.value([side / 2; 2], fuel)?.as_f64())
}
