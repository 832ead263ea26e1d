//! The generic solver and prover, against solvers that are written for one game.

mod connect_four;
mod othello;
mod qubic;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use mimav::games::{connect_four::ConnectFour, kalah::Kalah, qubic::Qubic};
use mimav::search::solver::{Goal, Prover, Solver};
use mimav::tree::{Score, Side};
use mimav_benches::{Target, report, report_speed_up, timed};

/// In the order of a whole run. Qubic goes first, so that the process's peak memory is the proof's.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Comparison {
    /// The proof of Qubic.
    Qubic,
    /// Sets of Connect Four positions, against `connect-four-ai`.
    Connect4,
    /// The empty Connect Four board.
    Empty,
    /// Othello endgames, against a plain principal-variation search. It needs `--data`.
    Othello,
    /// Kalah(6, 4) from the start.
    Kalah,
    /// Two threads against one.
    Threads,
}

#[derive(Parser)]
struct Args {
    /// Run only this comparison.
    only: Option<Comparison>,
    /// A folder with test sets in `connect4` and `othello`. Without it, Connect Four positions are
    /// drawn at random.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Args { only, data } = Args::parse();
    let data = data.as_deref();
    let wanted = |comparison: &&Comparison| match only {
        Some(only) => **comparison == only,
        None => **comparison != Comparison::Othello || data.is_some(),
    };
    Comparison::value_variants().iter().filter(wanted).try_for_each(|comparison| match comparison {
        Comparison::Qubic => qubic::prove(),
        Comparison::Connect4 => connect_four::compare_sets(data),
        Comparison::Empty => connect_four::solve_empty_board(),
        Comparison::Othello => othello::compare(data.context("othello needs --data")?),
        Comparison::Kalah => kalah(),
        Comparison::Threads => threads(data),
    })
}

/// The margin is that of Irving, Donkers and Uiterwijk (2000).
fn kalah() -> Result<()> {
    let (mut solver, mut game) = (Solver::new(), Kalah::new().margin(true).empty_capture(true));
    let (margin, seconds) = timed(|| solver.value(&mut game));
    ensure!(margin? == Some(Score::new(10)), "the margin of Kalah(6, 4) is wrong");
    let basis = format!("{} nodes", solver.nodes());
    report("Kalah(6, 4) with empty captures, seconds", seconds, Target::AtMost(60.0), &basis);
    Ok(())
}

fn threads(data: Option<&Path>) -> Result<()> {
    const TARGET: f64 = 1.7;
    if let Some(data) = data {
        let (game, _) = othello::positions(data, "40-59")?.swap_remove(0);
        let solve = |threads| Ok(Solver::new().threads(threads).value(&mut game.clone())?);
        report_speed_up("Othello, position 40", TARGET, solve)?;
    }
    report_speed_up("The proof of Qubic", TARGET, |threads| {
        Ok(Prover::new().threads(threads).prove(&mut Qubic::new(), Goal::Win(Side::Max))?.holds())
    })?;
    report_speed_up("The empty Connect Four board", TARGET, |threads| {
        Ok(Solver::new().threads(threads).value(&mut ConnectFour::new())?)
    })
}
