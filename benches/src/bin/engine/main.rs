//! The tuned engine against the `minimax` crate, against the clock, on two threads and on chess.

mod chess;
mod connect_four;
mod einstein;
mod peer;
mod qubic;
mod real_time;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Comparison {
    /// Qubic to depth 7, against the `minimax` crate.
    Qubic,
    /// A Connect Four match at equal time, against the `minimax` crate.
    Match,
    /// The nodes that pruning at chance nodes saves.
    Dice,
    /// Two threads against one.
    Threads,
    /// How far a clock limit is overrun.
    Clock,
    /// The "Win at Chess" problems, which need `--data`.
    Chess,
}

#[derive(Parser)]
struct Args {
    /// Run only this comparison.
    only: Option<Comparison>,
    /// A folder that holds `chess/wac.epd`.
    #[arg(long)]
    data: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Args { only, data } = Args::parse();
    let wanted = |comparison: &&Comparison| match only {
        Some(only) => **comparison == only,
        None => **comparison != Comparison::Chess || data.is_some(),
    };
    Comparison::value_variants().iter().filter(wanted).try_for_each(|comparison| match comparison {
        Comparison::Qubic => qubic::compare(),
        Comparison::Match => connect_four::compare(),
        Comparison::Dice => einstein::count(),
        Comparison::Threads => real_time::threads(),
        Comparison::Clock => real_time::clock(),
        Comparison::Chess => chess::count(data.as_deref().context("chess needs --data")?),
    })
}
