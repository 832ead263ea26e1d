//! The experiments of `docs/findings.md`. All are seeded, and none uses a clock.

mod equal_effort;
mod fragility;
mod pig;
mod ply;
mod quiescence;
mod solved;

use anyhow::Result;
use clap::{Parser, ValueEnum};

const SEED: u64 = 1;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Experiment {
    /// Elo per ply in four games.
    Ply,
    /// The exact worth of a ply in Pig.
    Pig,
    /// Kaindl's assumptions 6 and 7.
    Quiescence,
    /// Whether κ predicts wrong decisions.
    Fragility,
    /// The searchers at an equal number of evaluations. It also draws its figure.
    EqualEffort,
}

#[derive(Parser)]
struct Args {
    /// Run only this experiment.
    experiment: Option<Experiment>,
}

fn main() -> Result<()> {
    let chosen = Args::parse().experiment;
    for experiment in chosen.as_ref().map_or(Experiment::value_variants(), std::slice::from_ref) {
        println!("\n== {experiment:?}");
        match experiment {
            Experiment::Ply => ply::run(),
            Experiment::Pig => pig::run(),
            Experiment::Quiescence => quiescence::run(),
            Experiment::Fragility => fragility::run(),
            Experiment::EqualEffort => equal_effort::run(),
        }?;
    }
    Ok(())
}
