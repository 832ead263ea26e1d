//! Does deeper search decide better? Measures it on one of Nau's three games.
//!
//! ```text
//! cargo run --release -p mimav --example depth_study -- p-game --height 8
//! ```

mod cli;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use mimav::games::synthetic::{Model, WinCount};
use mimav::lab::{DepthStudy, Estimate, Positions};

#[derive(Clone, Copy, clap::ValueEnum)]
#[expect(clippy::enum_variant_names, reason = "they are the names on the command line")]
enum Family {
    PGame,
    NGame,
    GGame,
}

/// Prints the probability of a correct first move at each search depth.
#[derive(clap::Parser)]
struct Args {
    family: Family,
    /// The length of a game, in plies.
    #[arg(long)]
    height: u32,
    /// The number of moves in each position.
    #[arg(long, default_value_t = 2)]
    branching: u32,
    /// How many games to measure. Only those count whose first moves differ in value.
    #[arg(long, default_value_t = 10_000)]
    trials: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> ExitCode {
    cli::run(study)
}

fn study(args: Args, out: &mut dyn Write) -> Result<()> {
    let Args { family, height, branching, trials, seed } = args;
    let model = match family {
        Family::PGame => Model::p_game(branching, height)?,
        Family::NGame => Model::n_game(branching, height)?,
        Family::GGame => {
            ensure!(branching == 2, "the branching factor of a G-game is 2, not {branching}");
            Model::g_game(height)?
        }
    };
    let fits = branching.checked_pow(height).is_some_and(|leaves| leaves <= 1 << 24);
    ensure!(fits, "{branching}^{height} leaves are past the limit of 2^24: lower the height");

    let bar = ProgressBar::new(trials);
    let result = DepthStudy::new(&Positions::from_model(&model), WinCount)
        .depths(1..=height)
        .trials(0..trials)
        .seed(seed)
        .on_progress(move |_| bar.inc(1))
        .run()?;

    for &depth in result.depths() {
        let quality = result.quality(depth).context("--trials must be at least 1")?;
        let Estimate { value, low, high, .. } = quality;
        writeln!(out, "depth_{depth}: {value} (95% interval {low:.4} to {high:.4})")?;
    }
    writeln!(out, "trials: {}", result.trials().count())?;
    Ok(writeln!(out, "verdict: {}", result.verdict())?)
}
