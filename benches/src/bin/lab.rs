//! How the lab's work spreads over threads. This is wall time, so it needs two idle cores.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::lab::synthetic::{Model, WinCount};
use mimav::lab::{DepthStudy, LabError, Positions, Tournament};
use mimav::search::textbook::{AlphaBeta, Searcher};
use mimav_benches::{Target, report_ratio};

const RUNS: usize = 5;

/// Compares two threads with one, on a depth study and on a match.
#[derive(Parser)]
struct Args {
    /// Accepted as by the other comparisons; this one needs no data.
    #[arg(long, value_name = "DIR")]
    data: Option<std::path::PathBuf>,
}

fn main() -> Result<()> {
    Args::parse();
    let positions = Positions::from_model(&Model::p_game(2, 8)?);
    let study = DepthStudy::new(&positions, WinCount).depths(1..=8).trials(0..20_000);
    compare("depth study, two threads over one", |threads| study.clone().threads(threads).run())?;

    let openings = Positions::from_start(ConnectFour::new()).random_plies(4);
    let games = Tournament::new(&openings)
        .player("4 plies", || Searcher::new(AlphaBeta, Threats).depth(4))
        .player("3 plies", || Searcher::new(AlphaBeta, Threats).depth(3))
        .trials(0..1_000);
    compare("match, two threads over one", |threads| games.clone().threads(threads).run())
}

/// The runs take turns, so that a drift of the machine reaches both.
fn compare<T: PartialEq>(what: &str, run: impl Fn(usize) -> Result<T, LabError>) -> Result<()> {
    let expected = run(2)?;
    let mut best = [f64::INFINITY; 2];
    for turn in 0..2 * RUNS {
        let start = Instant::now();
        let result = run(1 + turn % 2)?;
        best[turn % 2] = best[turn % 2].min(start.elapsed().as_secs_f64());
        ensure!(result == expected, "{what}: the result depends on the threads");
    }
    report_ratio(what, best[0], best[1], Target::AtLeast(1.8));
    Ok(())
}
