//! The proof of Qubic from the empty board.

use anyhow::{Context, Result};
use mimav::games::qubic::Qubic;
use mimav::search::solver::{Goal, Prover};
use mimav::tree::Side;
use mimav_benches::{Target, peak_memory, report, timed};

pub(crate) fn prove() -> Result<()> {
    let mut game = Qubic::new();
    let (attempt, seconds) = timed(|| Prover::new().prove(&mut game, Goal::Win(Side::Max)));
    let attempt = attempt?;
    let proof = attempt.proof().context("Qubic was not proved")?;
    let (checked, check_seconds) = timed(|| proof.check(&mut game));
    checked?;
    let basis = format!("{} moves, checked in {check_seconds:.1} s", proof.size());
    report("Qubic, expansions", attempt.expansions() as f64, Target::AtMost(25_000.0), &basis);
    report("Qubic, seconds to prove", seconds, Target::AtMost(30.0), &basis);
    match peak_memory().map(|bytes| bytes / 1e6) {
        Some(peak) => report("Qubic, MB to prove and check", peak, Target::AtMost(512.0), &basis),
        None => println!("Qubic, MB to prove and check: measured only on Linux"),
    }
    Ok(())
}
